//! Skips ESPN games that cannot be identified, or whose teams are in no supported league, such as
//! All-Star games.

use std::collections::BTreeMap;

use onfloor_io::{ColumnIndex, InputLocation, ParseError, RowSink, TableHeader, TableRow};

use super::game_columns::EspnGameColumns;
use crate::parse::{
    error::{ContentError, add_game_context},
    parsed_file::ParsedFile,
    table_parser::{ParserResult, TableParser},
};

/// Wraps `parser` so that it receives only the rows of identifiable games in a supported league.
pub(super) fn filter_by_league<'a>(
    header: &TableHeader,
    parser: Box<dyn TableParser + 'a>,
    file: &'a str,
) -> ParserResult<'a> {
    Ok(Box::new(LeagueFilter {
        inner: parser,
        file,
        game_columns: EspnGameColumns::new(header)?,
        id_column: header.require_column("game_id")?,
        current_game: None,
        has_accepted_rows: false,
        skipped_games: BTreeMap::new(),
        errors_by_id: BTreeMap::new(),
    }))
}

struct LeagueFilter<'a> {
    inner: Box<dyn TableParser + 'a>,
    file: &'a str,
    game_columns: EspnGameColumns,
    id_column: ColumnIndex,
    /// The ESPN game id of the previous row, and whether that game was accepted.
    current_game: Option<(String, bool)>,
    has_accepted_rows: bool,
    /// The first row of each game with unknown teams, keyed by `(away, home)` names.
    skipped_games: BTreeMap<(String, String), InputLocation>,
    /// The error in each game's season, date or season type, keyed by ESPN game id.
    errors_by_id: BTreeMap<String, ParseError>,
}

impl LeagueFilter<'_> {
    /// Returns whether to accept the game that starts at `row`, and records the reason if not.
    fn check_game(&mut self, espn_id: &str, row: &TableRow<'_>) -> bool {
        if let Ok(None) = self.game_columns.parse_season_and_teams(row) {
            let names = self.game_columns.format_team_names(row);
            self.skipped_games
                .entry((names.away.trim().into(), names.home.trim().into()))
                .or_insert_with(|| row.locate_cell(ColumnIndex::default()));
            return false;
        }
        if let Err(error) = self.game_columns.parse_game_id(row) {
            self.errors_by_id.entry(espn_id.into()).or_insert(error);
        }
        !self.errors_by_id.contains_key(espn_id)
    }
}

impl RowSink for LeagueFilter<'_> {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let espn_id = row.text(self.id_column);
        let is_accepted = match &self.current_game {
            Some((current_id, is_accepted)) if current_id == espn_id => *is_accepted,
            _ => {
                let is_accepted = self.check_game(espn_id, row);
                self.current_game = Some((espn_id.into(), is_accepted));
                is_accepted
            }
        };
        if is_accepted {
            self.has_accepted_rows = true;
            self.inner.write_row(row)?;
        }
        Ok(())
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        self.inner.reject_row(row, error)
    }
}

impl TableParser for LeagueFilter<'_> {
    fn finish(mut self: Box<Self>) -> Result<ParsedFile, ParseError> {
        if !self.has_accepted_rows {
            if let Some((espn_id, error)) = self.errors_by_id.pop_first() {
                return Err(add_game_context(error, espn_id));
            }
            if let Some(((away, home), location)) = self.skipped_games.pop_first() {
                let cause = ContentError::UnsupportedLeague { away, home };
                return Err(ParseError::from(cause).with_location(location));
            }
        }
        let mut parsed = self.inner.finish()?;
        for ((away, home), location) in self.skipped_games {
            let cause = ContentError::UnknownTeams { away, home };
            parsed.add_warning(ParseError::from(cause).with_location(location), self.file);
        }
        for (espn_id, error) in self.errors_by_id {
            parsed.errors.push(add_game_context(error, espn_id));
        }
        Ok(parsed)
    }
}
