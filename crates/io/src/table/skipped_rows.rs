//! The invalid rows of a table whose other rows remain usable.

use super::row::TableRow;
use crate::error::{ParseCause, ParseError};

/// Counts the rows that a parser skipped, and retains the error of the first.
#[derive(Default)]
pub struct SkippedRows {
    first_error: Option<ParseError>,
    row_count: usize,
}

impl SkippedRows {
    /// Records that `row` was skipped because of `error`, unless it only summarizes other rows.
    pub fn record(&mut self, row: &TableRow<'_>, error: ParseError) {
        if !row.is_summary() {
            self.record_error(error);
        }
    }

    /// Records that a row was skipped because of `error`.
    pub fn record_error(&mut self, error: ParseError) {
        self.first_error.get_or_insert(error);
        self.row_count += 1;
    }

    /// Returns a warning about the skipped rows, if there are any.
    ///
    /// # Errors
    ///
    /// Returns the first row's error if more than `max_row_count` rows were skipped, which
    /// indicates that the table as a whole was misunderstood.
    pub fn finish(self, max_row_count: usize) -> Result<Option<ParseError>, ParseError> {
        let row_count = self.row_count;
        match self.first_error {
            Some(error) if row_count > max_row_count => Err(error),
            Some(error) => {
                let cause = Box::new(error.cause);
                Ok(Some(ParseError {
                    cause: ParseCause::RowsSkipped { cause, row_count },
                    ..error
                }))
            }
            None => Ok(None),
        }
    }
}
