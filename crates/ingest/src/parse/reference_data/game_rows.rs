//! Groups the rows of a schedule or a log by game, so that an invalid row affects only its game.

use std::collections::BTreeMap;

use onfloor_core::{ColumnRole, GameId, OfficialGame};
use onfloor_io::{
    ColumnIndex, DateCandidates, DateColumn, ParseError, RowSink, SkippedRows, TableHeader,
    TableRow,
};

use super::team_columns::is_undecided;
use crate::parse::{
    error::add_game_context,
    parsed_file::ParsedFile,
    table_parser::{ParseContext, TableParser},
};

/// The part of a table's parser that depends on what its rows describe.
pub(super) trait GameRowParser {
    /// Merges `row` into its `game`, and returns `false` if an earlier row supersedes it.
    fn merge_row(
        &mut self,
        row: &TableRow<'_>,
        game: &mut OfficialGame,
    ) -> Result<bool, ParseError>;

    /// Returns the games that are invalid in the light of the whole table.
    fn take_invalid_games(&mut self) -> BTreeMap<GameId, ParseError> {
        BTreeMap::new()
    }

    /// Builds the result from the valid `games` of `file`, which are sorted by id.
    fn finish(self, games: Vec<OfficialGame>, file: &str) -> Result<ParsedFile, ParseError>;
}

/// A table with a game id, and optionally a date, in each row.
pub(super) struct GameRows<'a, P> {
    parser: P,
    file: &'a str,
    id_column: ColumnIndex,
    dates: DateColumn,
    games: BTreeMap<GameId, (OfficialGame, Option<DateCandidates>)>,
    /// The first error in the rows of each invalid game.
    errors_by_id: BTreeMap<GameId, ParseError>,
    /// The rows that belong to no game, such as those with a placeholder id.
    skipped_rows: SkippedRows,
}

/// Finds the column of the games' dates or start times.
pub(super) fn find_date_column(header: &TableHeader, context: ParseContext<'_>) -> DateColumn {
    DateColumn::from_date_or_utc_time(
        header.find_role(context.columns, ColumnRole::Date),
        header.find_role(context.columns, ColumnRole::StartTimeUtc),
    )
}

impl<'a, P: GameRowParser> GameRows<'a, P> {
    pub fn new(header: &TableHeader, context: ParseContext<'a>, parser: P) -> Self {
        GameRows {
            parser,
            file: context.file,
            id_column: header.find_role(context.columns, ColumnRole::GameId),
            dates: find_date_column(header, context),
            games: BTreeMap::new(),
            errors_by_id: BTreeMap::new(),
            skipped_rows: SkippedRows::default(),
        }
    }

    fn parse_game_id(&self, row: &TableRow<'_>) -> Result<GameId, ParseError> {
        row.require_value(self.id_column, row.parse_value(self.id_column))
    }

    fn merge_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let id = self.parse_game_id(row)?;
        let row_date = if is_undecided(row.text(self.dates.column)) {
            None
        } else {
            self.dates.parse_cell(row)?
        };
        let (game, date) = self.games.entry(id).or_insert_with_key(|id| {
            let game = OfficialGame {
                played: None,
                ..OfficialGame::new(id.clone())
            };
            (game, None)
        });
        if self.parser.merge_row(row, game)? {
            *date = row_date.or(*date);
        }
        Ok(())
    }
}

impl<P: GameRowParser> RowSink for GameRows<'_, P> {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        self.merge_row(row)
            .or_else(|error| self.reject_row(row, error))
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        match self.parse_game_id(row) {
            Ok(id) if !row.is_summary() => {
                self.errors_by_id.entry(id).or_insert(error);
            }
            _ => self.skipped_rows.record(row, error),
        }
        Ok(())
    }
}

impl<P: GameRowParser> TableParser for GameRows<'_, P> {
    fn finish(mut self: Box<Self>) -> Result<ParsedFile, ParseError> {
        let mut errors_by_id = self.parser.take_invalid_games();
        errors_by_id.append(&mut self.errors_by_id);
        self.games.retain(|id, _| !errors_by_id.contains_key(id));
        // If most games are invalid, the table was misunderstood and the rest may be wrong.
        if errors_by_id.len() > self.games.len()
            && let Some((_, error)) = errors_by_id.pop_first()
        {
            return Err(error);
        }
        let max_skipped_count = if self.games.is_empty() { 0 } else { usize::MAX };
        let warning = self.skipped_rows.finish(max_skipped_count)?;
        let convention = self.dates.resolve_convention()?;
        let games = self.games.into_values().map(|(game, date)| OfficialGame {
            date: date.map(|candidates| convention.select_date(candidates)),
            ..game
        });
        let mut parsed = self.parser.finish(games.collect(), self.file)?;
        for (id, error) in errors_by_id {
            parsed.errors.push(add_game_context(error, id));
        }
        if let Some(warning) = warning {
            parsed.add_warning(warning, self.file);
        }
        Ok(parsed)
    }
}
