//! Table rows and cell parsing.
//!
//! The accessors run once for each cell and are called from other crates, so they are `#[inline]`.

use std::{error::Error, str::FromStr};

use super::header::{ColumnIndex, TableHeader};
use crate::error::{InputLocation, ParseCause, ParseError};

/// A consumer of a table's rows.
pub trait RowSink {
    /// Consumes the next row.
    ///
    /// # Errors
    ///
    /// An error stops the reader, which returns it.
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError>;

    /// Handles a `row` with the wrong number of cells, which `error` describes.
    ///
    /// # Errors
    ///
    /// An error stops the reader. The default implementation returns `error`.
    fn reject_row(&mut self, _row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        Err(error)
    }
}

impl<S: RowSink + ?Sized> RowSink for Box<S> {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        (**self).write_row(row)
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        (**self).reject_row(row, error)
    }
}

/// The labels of rows that summarize other rows.
const SUMMARY_LABELS: [&str; 10] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "team total",
    "team totals",
    "sum",
    "mean",
    "average",
    "league average",
];

/// Returns whether `text` labels a row that summarizes other rows.
#[inline]
pub(crate) fn is_summary_label(text: &str) -> bool {
    let label = text.trim_end_matches(':');
    SUMMARY_LABELS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(label))
}

/// The `[start, end]` byte offsets of a cell's text.
pub(crate) type CellSpan = [u32; 2];

pub(crate) enum CellStorage<'a> {
    Csv(&'a csv::StringRecord),
    /// `spans` are offsets into the concatenation of the two `buffers`.
    Spans {
        buffers: [&'a str; 2],
        spans: &'a [CellSpan],
    },
}

/// One row of a table in any format.
pub struct TableRow<'a> {
    pub(crate) number: u32,
    pub(crate) cells: CellStorage<'a>,
    pub(crate) header: &'a TableHeader,
}

impl<'a> TableRow<'a> {
    /// Returns the line number in a CSV file, or the row number in other formats, starting at 1.
    #[inline]
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Returns the trimmed text of the cell in `column`. The missing-value markers of R, pandas and
    /// Excel, such as `NA`, are returned as the empty string.
    #[inline]
    pub fn text(&self, column: ColumnIndex) -> &'a str {
        let cell = match self.cells {
            CellStorage::Csv(record) => record.get(column.0),
            CellStorage::Spans {
                buffers: [first, second],
                spans,
            } => spans.get(column.0).and_then(|span| {
                let [start, end] = span.map(|offset| offset as usize);
                if start < first.len() {
                    first.get(start..end)
                } else {
                    second.get(start - first.len()..end - first.len())
                }
            }),
        };
        let cell = cell.unwrap_or_default();
        // Testing the outer bytes is cheaper than the Unicode-aware `trim`.
        let is_graphic = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
        let is_trimmed = is_graphic(cell.as_bytes().first()) && is_graphic(cell.as_bytes().last());
        let trimmed = if is_trimmed { cell } else { cell.trim() };
        match trimmed {
            "NA" | "NaN" | "nan" | "null" | "NULL" | "None" | "N/A" | "n/a" | "#N/A" | "<NA>"
            | "NaT" | "-" | "--" | "–" | "—" => "",
            text => text,
        }
    }

    /// Returns whether any cell labels the row as a summary of others, as `Total` does.
    pub fn is_summary(&self) -> bool {
        (0..self.header.column_count()).any(|index| is_summary_label(self.text(ColumnIndex(index))))
    }

    /// Returns the location of the cell in `column`, or of the row if `column` is absent.
    pub fn locate_cell(&self, column: ColumnIndex) -> InputLocation {
        let number = self.number.into();
        let column = self.header.get_name(column).map(Box::from);
        match self.cells {
            CellStorage::Csv(_) => InputLocation::Line { number, column },
            CellStorage::Spans { .. } => InputLocation::Row { number, column },
        }
    }

    /// Creates an error with `cause`, located at the cell in `column`.
    #[cold]
    pub fn create_error(
        &self,
        column: ColumnIndex,
        cause: impl Into<Box<dyn Error + Send + Sync>>,
    ) -> ParseError {
        ParseError::new(cause).with_location(self.locate_cell(column))
    }

    /// Returns whether the cell in `column` is boolean true as R, pandas or a spreadsheet writes
    /// it.
    #[inline]
    pub fn is_true(&self, column: ColumnIndex) -> bool {
        let text = self.text(column);
        ["true", "t", "1", "1.0"]
            .iter()
            .any(|literal| text.eq_ignore_ascii_case(literal))
    }

    /// Parses the cell in `column` as a number with a decimal point or a decimal comma. An empty
    /// cell yields `None`.
    ///
    /// # Errors
    ///
    /// Returns [`ParseCause::InvalidNumber`] if the cell is not a finite number.
    #[inline]
    pub fn parse_float(&self, column: ColumnIndex) -> Result<Option<f64>, ParseError> {
        let text = self.text(column);
        if text.is_empty() {
            return Ok(None);
        }
        match text.parse().ok().or_else(|| parse_localized_float(text)) {
            Some(number) if number.is_finite() => Ok(Some(number)),
            _ => Err(self.create_error(column, ParseCause::InvalidNumber { text: text.into() })),
        }
    }

    /// Parses the cell in `column` as an integer, which may be formatted as a float (`12.0`). An
    /// empty cell yields `None`.
    ///
    /// # Errors
    ///
    /// Returns [`ParseCause::InvalidInteger`] if the cell is not an integer in the range of `T`.
    #[inline]
    pub fn parse_integer<T: TryFrom<i64>>(
        &self,
        column: ColumnIndex,
    ) -> Result<Option<T>, ParseError> {
        let text = self.text(column);
        if text.is_empty() {
            return Ok(None);
        }
        let integer = text.parse().ok().or_else(|| parse_formatted_integer(text));
        match integer.and_then(|integer| T::try_from(integer).ok()) {
            Some(value) => Ok(Some(value)),
            None => Err(self.create_integer_error(column, text)),
        }
    }

    #[cold]
    fn create_integer_error(&self, column: ColumnIndex, text: &str) -> ParseError {
        self.create_error(column, ParseCause::InvalidInteger { text: text.into() })
    }

    /// Parses the cell in `column` with [`FromStr`]. An empty cell yields `None`.
    ///
    /// # Errors
    ///
    /// Returns the error of `T::from_str`, located at the cell.
    #[inline]
    pub fn parse_value<T>(&self, column: ColumnIndex) -> Result<Option<T>, ParseError>
    where
        T: FromStr<Err: Into<Box<dyn Error + Send + Sync>>>,
    {
        let text = self.text(column);
        if text.is_empty() {
            return Ok(None);
        }
        text.parse()
            .map(Some)
            .map_err(|cause| self.create_error(column, cause))
    }

    /// Unwraps `parsed`, the result of parsing the cell in `column`.
    ///
    /// # Errors
    ///
    /// Returns the error in `parsed`, or [`ParseCause::MissingValue`] if it is `Ok(None)`.
    #[inline]
    pub fn require_value<T>(
        &self,
        column: ColumnIndex,
        parsed: Result<Option<T>, ParseError>,
    ) -> Result<T, ParseError> {
        parsed?.ok_or_else(|| self.create_error(column, ParseCause::MissingValue))
    }
}

/// Parses a number with a decimal comma, a half as in `7½`, or another form of minus sign.
#[cold]
fn parse_localized_float(text: &str) -> Option<f64> {
    normalize_sign(text)
        .replace(',', ".")
        .replace('½', ".5")
        .parse()
        .ok()
}

/// Converts a Unicode minus sign, or the parentheses of a spreadsheet's accounting format, to `-`.
fn normalize_sign(text: &str) -> String {
    match text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        Some(magnitude) => format!("-{magnitude}"),
        None => text.replace('−', "-"),
    }
}

/// Parses an integer with a zero fraction, another form of minus sign or an exponent.
#[cold]
fn parse_formatted_integer(text: &str) -> Option<i64> {
    // `1,000` and `1.000` could mean one thousand, so no more than two zeros are removed.
    let digits = [".0", ",0", ".00", ",00"]
        .iter()
        .find_map(|suffix| text.strip_suffix(suffix))
        .unwrap_or(text);
    let integer = normalize_sign(digits).parse().ok();
    integer.or_else(|| parse_scientific_integer(text))
}

/// Parses an integer in scientific notation, unless digits have been lost.
///
/// R writes 100000 as `1e+05`. Any other mantissa with fewer digits than its value is an id that a
/// spreadsheet has rounded.
fn parse_scientific_integer(text: &str) -> Option<i64> {
    let (mantissa, _) = text.split_once(['e', 'E'])?;
    let number: f64 = text.parse().ok()?;
    let digit_count = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    let has_all_digits = digit_count == 1 || number.abs() < 10f64.powi(digit_count);
    (number.fract() == 0.0 && has_all_digits).then_some(number as i64)
}
