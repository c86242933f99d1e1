//! A CSV reader that detects the delimiter, and skips titles, totals, blank rows and repeated
//! headers.

use std::{cell::Cell, io::Read};

use csv::StringRecord;

use crate::{
    error::{InputLocation, ParseCause, ParseError},
    stream::{InspectingReader, read_prefix},
    table::{
        header::TableHeader,
        row::{CellStorage, RowSink, TableRow, is_summary_label},
    },
};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header must be within this many records, and this many bytes, of the start of the file.
const HEADER_SEARCH_RECORDS: usize = 20;
const HEADER_SEARCH_BYTES: usize = 1 << 15;
const MAX_ROW_MB: u64 = 1;
const MAX_ROW_BYTES: u64 = MAX_ROW_MB << 20;

/// The header that a sink accepted, and the layout that it implies.
struct CsvLayout {
    header: TableHeader,
    header_record: StringRecord,
    header_index: usize,
    delimiter: u8,
}

/// Reads the UTF-8 CSV in `reader` into the sink that `create_sink` returns for its header.
///
/// `create_sink` returns `None` for a record that is not the header. `expected` describes the
/// header in error messages.
///
/// # Errors
///
/// Fails if no header matches, there are no rows, the file ends within a row, or the sink fails.
pub fn read_csv<S: RowSink>(
    mut reader: impl Read,
    expected: &str,
    create_sink: impl Fn(&TableHeader) -> Option<Result<S, ParseError>>,
) -> Result<S, ParseError> {
    let prefix = read_prefix(&mut reader, HEADER_SEARCH_BYTES)?;
    let Some((sink, layout)) = find_header(&prefix, create_sink) else {
        return Err(create_header_error(&prefix, expected));
    };
    let mut sink = sink?;

    let ends_with_newline = Cell::new(false);
    let reader = InspectingReader::new(prefix.as_slice().chain(reader), |chunk: &[u8]| {
        if let Some(byte) = chunk.last() {
            ends_with_newline.set(matches!(byte, b'\n' | b'\r'));
        }
        Ok(())
    });
    // The limit is reset after each record, so that it bounds the length of one row.
    let limited_reader = reader.take(MAX_ROW_BYTES);
    let mut csv_reader = create_reader(limited_reader, layout.delimiter);
    let mut record = StringRecord::new();
    let mut has_rows = false;
    let mut last_row_error = None;
    for index in 0.. {
        let start_line = csv_reader.position().line();
        let has_record = match csv_reader.read_record(&mut record) {
            Ok(has_record) => has_record,
            Err(error) => return Err(convert_csv_error(error, start_line)),
        };
        if csv_reader.get_ref().limit() == 0 {
            let limit_mb = MAX_ROW_MB;
            let cause = ParseCause::RowTooLong { limit_mb };
            return Err(create_line_error(start_line, cause));
        }
        csv_reader.get_mut().set_limit(MAX_ROW_BYTES);
        if !has_record {
            break;
        }
        last_row_error = None;
        let mut cells = record.iter().map(str::trim_ascii);
        if index <= layout.header_index
            || cells
                .find(|cell| !cell.is_empty())
                .is_none_or(is_summary_label)
            || record.as_slice() == layout.header_record.as_slice()
        {
            continue;
        }
        // The `csv` crate counts only line feeds, and a file with CR line endings has none.
        let line = record
            .position()
            .map_or(0, csv::Position::line)
            .max(index as u64 + 1);
        has_rows = true;
        let row = TableRow {
            number: line as u32,
            cells: CellStorage::Csv(&record),
            header: &layout.header,
        };
        match check_field_count(&record, layout.header.column_count()) {
            Ok(()) => sink.write_row(&row)?,
            Err(cause) => {
                let error = create_line_error(line, cause);
                last_row_error = Some(error.clone());
                sink.reject_row(&row, error)?;
            }
        }
    }
    // The file was cut, so any number of rows may be missing.
    if let Some(error) = last_row_error.filter(|_| !ends_with_newline.get()) {
        return Err(error);
    }
    if !has_rows {
        return Err(ParseCause::NoRows.into());
    }
    Ok(sink)
}

fn create_reader<R: Read>(reader: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(reader)
}

/// Tries each delimiter on the first records of `prefix`, until `create_sink` accepts one.
fn find_header<T>(
    prefix: &[u8],
    create_sink: impl Fn(&TableHeader) -> Option<T>,
) -> Option<(T, CsvLayout)> {
    for delimiter in DELIMITERS {
        let records = create_reader(prefix, delimiter)
            .into_byte_records()
            .map_while(Result::ok)
            .take(HEADER_SEARCH_RECORDS);
        for (header_index, record) in records.enumerate() {
            let Ok(header_record) = StringRecord::from_byte_record(record) else {
                continue;
            };
            let header = TableHeader::new(&header_record);
            if let Some(sink) = create_sink(&header) {
                let layout = CsvLayout {
                    header,
                    header_record,
                    header_index,
                    delimiter,
                };
                return Some((sink, layout));
            }
        }
    }
    None
}

/// Checks that `record` has `column_count` fields, ignoring extra fields that are blank.
#[inline]
fn check_field_count(record: &StringRecord, column_count: usize) -> Result<(), ParseCause> {
    let field_count = record.len();
    if field_count < column_count {
        return Err(ParseCause::TooFewFields {
            field_count,
            column_count,
        });
    }
    let mut extra_fields = record.iter().skip(column_count);
    if field_count > column_count && extra_fields.any(|field| !field.trim().is_empty()) {
        return Err(ParseCause::TooManyFields {
            field_count,
            column_count,
        });
    }
    Ok(())
}

fn create_header_error(prefix: &[u8], expected: &str) -> ParseError {
    let excerpt: String = String::from_utf8_lossy(prefix)
        .trim_start()
        .chars()
        .take_while(|character| !character.is_control())
        .take(60)
        .collect();
    ParseError::from(ParseCause::HeaderNotFound {
        expected: expected.into(),
        prefix: excerpt.into(),
    })
}

fn convert_csv_error(error: csv::Error, line: u64) -> ParseError {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => ParseError::from_stream_error(error),
        _ => create_line_error(line, ParseCause::InvalidUtf8),
    }
}

fn create_line_error(number: u64, cause: ParseCause) -> ParseError {
    ParseError::from(cause).with_location(InputLocation::Line {
        number,
        column: None,
    })
}
