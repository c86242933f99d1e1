//! The interface between file formats and table parsers.

use onfloor_core::{ColumnNames, LeagueId};
use onfloor_io::{ColumnIndex, InputBudget, LimitedSink, ParseError, RowSink, TableRow};

use super::{error::ContentError, parsed_file::ParsedFile};
use crate::InputLimits;

/// The information that a parser may need in addition to the rows.
#[derive(Clone, Copy)]
pub(super) struct ParseContext<'a> {
    pub file: &'a str,
    /// The game id in the enclosing JSON response.
    pub game_id: Option<&'a str>,
    /// The season in the enclosing JSON response.
    pub season: Option<&'a str>,
    /// The league in the enclosing JSON response, or the NBA if there is none.
    pub league: LeagueId,
    /// Whether the table is a result set of the league's stats API.
    pub is_result_set: bool,
    pub columns: &'a ColumnNames,
    pub limits: &'a InputLimits,
    pub budget: &'a InputBudget,
}

/// A row sink that produces a [`ParsedFile`].
pub(super) trait TableParser: RowSink {
    fn finish(self: Box<Self>) -> Result<ParsedFile, ParseError>;
}

impl<'a> TableParser for LimitedSink<'a, Box<dyn TableParser + 'a>> {
    fn finish(self: Box<Self>) -> Result<ParsedFile, ParseError> {
        self.into_inner().finish()
    }
}

/// A parser for a recognized header, or the reason for which the header is rejected.
pub(super) type ParserResult<'a> = Result<Box<dyn TableParser + 'a>, ParseError>;

/// Creates an error stating that the cell in `column` is not what `expected` describes.
pub(super) fn create_value_error(
    row: &TableRow<'_>,
    column: ColumnIndex,
    expected: &'static str,
) -> ParseError {
    let text = row.text(column).into();
    row.create_error(column, ContentError::UnexpectedValue { text, expected })
}
