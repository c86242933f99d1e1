//! Conversion of Excel worksheets to CSV, so that only the CSV reader handles titles and blank
//! rows.

use std::{fmt::Display, io::Cursor};

use calamine::{DataRef, Reader, Xlsx};

use crate::{
    budget::InputBudget,
    error::{ParseCause, ParseError},
};

/// Excel stores times in days. A smaller value is a duration, and any other is a date.
const MAX_DURATION_DAYS: f64 = 366.0;
/// Excel's limit on the width of a worksheet.
const MAX_COLUMNS: u32 = 16_384;
/// The cost of a [`WorksheetCell`] in addition to its text.
const CELL_COST_BYTES: u64 = 32;
/// The cost of one XML tag in the style sheet, for which `calamine` can allocate an entire style.
const STYLE_TAG_COST_BYTES: u64 = 256;

struct WorksheetCell {
    row: u32,
    column: u32,
    text: String,
}

/// Returns the memory that `calamine` needs for `chunk` of the part at `path`, beyond its text.
pub(crate) fn compute_part_overhead(path: &str, chunk: &[u8]) -> u64 {
    if !path.to_ascii_lowercase().ends_with("styles.xml") {
        return 0;
    }
    chunk.iter().filter(|&&byte| byte == b'<').count() as u64 * STYLE_TAG_COST_BYTES
}

/// Returns the name and CSV text of each non-empty worksheet. Line numbers equal row numbers.
pub(crate) fn convert_worksheets(
    bytes: &[u8],
    budget: &InputBudget,
) -> Result<Vec<(String, Vec<u8>)>, ParseError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(convert_workbook_error)?;
    let mut worksheets = Vec::new();
    for sheet_name in workbook.sheet_names() {
        // A chart sheet has no cells.
        let Ok(mut reader) = workbook.worksheet_cells_reader(&sheet_name) else {
            continue;
        };
        let mut cells = Vec::new();
        while let Some(cell) = reader.next_cell().map_err(convert_workbook_error)? {
            let text = format_cell(cell.get_value());
            // The text is stored twice: in `cells`, and in the CSV.
            let text_bytes = text.len() as u64;
            budget.charge_cost(text_bytes, text_bytes + CELL_COST_BYTES)?;
            if !text.is_empty() {
                let (row, column) = cell.get_position();
                cells.push(WorksheetCell { row, column, text });
            }
        }
        cells.sort_by_key(|cell| (cell.row, cell.column));
        let Some(last_row) = cells.last().map(|cell| cell.row) else {
            continue;
        };
        let row_count = last_row.saturating_add(1);
        let last_column = cells.iter().map(|cell| cell.column).fold(0, u32::max);
        let column_count = last_column.saturating_add(1);
        // Every cell of the grid costs one delimiter, even if it is empty. So does a line ending.
        let grid_bytes = u64::from(row_count) * (u64::from(column_count) + 1);
        if column_count > MAX_COLUMNS || budget.charge_cost(grid_bytes, 0).is_err() {
            return Err(ParseError::from(ParseCause::WorksheetTooLarge {
                sheet_name,
                row_count,
                column_count,
            }));
        }
        worksheets.push((
            sheet_name,
            write_csv(&cells, last_row, column_count as usize)?,
        ));
    }
    Ok(worksheets)
}

/// Writes rows `0..=last_row` from `cells`, which must be sorted by row.
fn write_csv(
    cells: &[WorksheetCell],
    last_row: u32,
    column_count: usize,
) -> Result<Vec<u8>, ParseError> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut cells = cells.iter().peekable();
    for row in 0..=last_row {
        let mut record = vec![""; column_count];
        while let Some(cell) = cells.next_if(|cell| cell.row == row) {
            record[cell.column as usize] = &cell.text;
        }
        writer
            .write_record(record)
            .map_err(convert_workbook_error)?;
    }
    writer.into_inner().map_err(convert_workbook_error)
}

/// Formats `value` as Excel's CSV export does, but without rounding numbers.
fn format_cell(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(time) if time.as_f64() < MAX_DURATION_DAYS => {
            let total_seconds = (time.as_f64() * 86_400.0).round() as u64;
            let hours = total_seconds / 3600;
            let minutes = total_seconds / 60 % 60;
            let seconds = total_seconds % 60;
            format!("{hours}:{minutes:02}:{seconds:02}")
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            if (hour, minute, second) == (0, 0, 0) {
                date
            } else {
                format!("{date} {hour:02}:{minute:02}:{second:02}")
            }
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn convert_workbook_error(error: impl Display) -> ParseError {
    let detail = error.to_string();
    ParseCause::InvalidWorkbook { detail }.into()
}
