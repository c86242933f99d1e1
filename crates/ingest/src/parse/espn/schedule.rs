//! ESPN's schedule, with one row for each game.

use std::collections::BTreeMap;

use onfloor_core::{GameId, HomeAway, OfficialGame};
use onfloor_io::{ColumnIndex, ParseError, RowSink, TableHeader, TableRow};

use super::game_columns::EspnGameColumns;
use crate::parse::{
    error::add_game_context,
    parsed_file::ParsedFile,
    reference_data::schedule::merge_result,
    table_parser::{ParserResult, TableParser},
};

/// The statuses of a game that does not take place on its date. If it is rescheduled, it has
/// another row, and so another id.
const VOID_STATUSES: [&str; 4] = [
    "STATUS_POSTPONED",
    "STATUS_CANCELED",
    "STATUS_SUSPENDED",
    "STATUS_FORFEIT",
];
const FINAL_STATUS_PREFIX: &str = "STATUS_FINAL";

struct EspnScheduleParser {
    game: EspnGameColumns,
    status: ColumnIndex,
    score: HomeAway<ColumnIndex>,
    games: BTreeMap<GameId, OfficialGame>,
    errors: Vec<ParseError>,
}

pub(super) fn create_parser(header: &TableHeader) -> ParserResult<'static> {
    Ok(Box::new(EspnScheduleParser {
        game: EspnGameColumns::new(header)?,
        status: header.require_column("status_type_name")?,
        score: HomeAway {
            home: header.find_column("home_score"),
            away: header.find_column("away_score"),
        },
        games: BTreeMap::new(),
        errors: Vec::new(),
    }))
}

impl EspnScheduleParser {
    fn parse_score(&self, row: &TableRow<'_>) -> Result<HomeAway<Option<u16>>, ParseError> {
        Ok(HomeAway {
            home: row.parse_integer(self.score.home)?,
            away: row.parse_integer(self.score.away)?,
        })
    }
}

impl RowSink for EspnScheduleParser {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        if VOID_STATUSES.contains(&row.text(self.status)) {
            return Ok(());
        }
        let id = self.game.parse_game_id(row)?;
        let Some((date, venue)) = id.parse_date_and_teams() else {
            return Ok(());
        };
        let score = match self.parse_score(row) {
            Ok(score) => score,
            Err(error) => {
                self.errors.push(add_game_context(error, id));
                return Ok(());
            }
        };
        let mut game = OfficialGame {
            date: Some(date),
            venue: Some(venue),
            ..OfficialGame::new(id.clone())
        };
        let is_unfinished = !row.text(self.status).starts_with(FINAL_STATUS_PREFIX);
        if self.score.home.is_present() || is_unfinished {
            merge_result(&mut game, score, is_unfinished);
        }
        if game.is_played() || !self.games.contains_key(&id) {
            self.games.insert(id, game);
        }
        Ok(())
    }
}

impl TableParser for EspnScheduleParser {
    fn finish(self: Box<Self>) -> Result<ParsedFile, ParseError> {
        Ok(ParsedFile {
            official: self.games.into_values().collect(),
            errors: self.errors,
            ..ParsedFile::default()
        })
    }
}
