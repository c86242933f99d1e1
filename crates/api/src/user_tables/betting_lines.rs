//! Reads the betting lines of an evaluation.

use onfloor_core::{ColumnNames, Game, GameHeader, Severity};
use onfloor_eval::BettingLines;
use onfloor_io::{ParseError, RowSink, TableHeader, TableRow, pluralize};

use super::{
    line_matching::{MatchedLines, match_quotes},
    line_quote::{BettingLineError, ParsedQuotes},
    lines_parser::LinesParser,
    paired_lines_parser::PairedLinesParser,
    user_table::UserTable,
};
use crate::{error::Result, store::Store};

/// With this many games, favorites that lose on average mean that the sign is reversed.
const MIN_GAMES_FOR_SIGN_CHECK: usize = 100;
/// With fewer, they must lose by this many standard errors of an uninformative line.
const MIN_REVERSED_Z_SCORE: f64 = 2.5;
/// The standard deviation of a game's margin.
const MARGIN_DEVIATION: f64 = 13.0;

/// The parser for either layout of a table of lines.
enum LayoutParser {
    Rows(Box<LinesParser>),
    Pairs(Box<PairedLinesParser>),
}

impl LayoutParser {
    fn from_header(
        header: &TableHeader,
        columns: &ColumnNames,
    ) -> Option<Result<Self, ParseError>> {
        match PairedLinesParser::from_header(header) {
            Some(parser) => Some(Ok(Self::Pairs(parser.into()))),
            None => Some(
                LinesParser::from_header(header, columns)?.map(|parser| Self::Rows(parser.into())),
            ),
        }
    }

    fn get_sink(&mut self) -> &mut dyn RowSink {
        match self {
            Self::Rows(parser) => parser,
            Self::Pairs(parser) => parser,
        }
    }

    fn finish(self) -> Result<ParsedQuotes, ParseError> {
        match self {
            Self::Rows(parser) => parser.finish(),
            Self::Pairs(parser) => parser.finish(),
        }
    }
}

impl RowSink for LayoutParser {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        self.get_sink().write_row(row)
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        self.get_sink().reject_row(row, error)
    }
}

/// Parses the lines in `table`, and matches them to `games`.
pub(super) fn parse_lines(
    table: &UserTable,
    columns: &ColumnNames,
    games: &[&GameHeader],
) -> Result<MatchedLines> {
    let parser = table.read_rows(
        "lines (home_spread, and game_id or date, home and away; see the settings [columns])",
        |header| LayoutParser::from_header(header, columns),
    )?;
    let result = parser.finish().and_then(|parsed| {
        let mut matched = match_quotes(&parsed.quotes, games)?;
        validate_sign(&matched.lines, games)?;
        let warning = parsed
            .warning
            .map(|warning| (Severity::Warning, warning.to_string()));
        matched.diagnostics.extend(warning);
        Ok(matched)
    });
    result.map_err(|error| table.locate_error(error))
}

/// Fails if the expected margins of `lines` correlate negatively with the margins of `games`.
fn validate_sign(lines: &BettingLines, games: &[&GameHeader]) -> Result<(), ParseError> {
    let mut product_sum = 0.0;
    let mut square_sum = 0.0;
    for game in games {
        if let Some(line) = lines.get(&game.id) {
            product_sum += line.margin * (f64::from(game.score.home) - f64::from(game.score.away));
            square_sum += line.margin * line.margin;
        }
    }
    let game_count = lines.len();
    let threshold = if game_count >= MIN_GAMES_FOR_SIGN_CHECK {
        0.0
    } else {
        -MIN_REVERSED_Z_SCORE * MARGIN_DEVIATION * square_sum.sqrt()
    };
    if product_sum < threshold {
        return Err(ParseError::new(BettingLineError::ReversedSign {
            game_count,
        }));
    }
    Ok(())
}

impl Store {
    /// Reads the betting lines in `table`, and logs how many of `games` have none.
    pub(crate) fn read_betting_lines(
        &self,
        table: &UserTable,
        games: &[&Game],
    ) -> Result<BettingLines> {
        let headers: Vec<&GameHeader> = games.iter().map(|game| &game.header).collect();
        let MatchedLines { lines, diagnostics } =
            parse_lines(table, &self.settings().columns, &headers)?;
        for (severity, message) in diagnostics {
            self.log(severity, format!("{table}: {message}"));
        }
        let missing_count = games.len().saturating_sub(lines.len());
        if missing_count > 0 {
            let total = pluralize(games.len(), "game");
            self.log(
                Severity::Note,
                format!(
                    "{table} has no line for {missing_count} of the {total}, so no candidate is \
                     scored on those"
                ),
            );
        }
        Ok(lines)
    }
}
