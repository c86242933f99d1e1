//! ESPN's box scores, with one row for each player or each team in each game.

use std::collections::BTreeMap;

use onfloor_core::{
    BoxScoreLine, GameId, OfficialGame, OfficialPlayer, OfficialTeam, PlayerId, Stat,
};
use onfloor_io::{ColumnIndex, ParseError, RowSink, TableHeader, TableRow};

use super::game_columns::EspnGameColumns;
use crate::{
    RosterEntry,
    parse::{
        error::add_game_context,
        parsed_file::ParsedFile,
        reference_data::{
            minutes::parse_minutes,
            stat_columns::{get_stat_aliases, merge_team_points, parse_stat_cells},
            validation::validate_games,
        },
        table_parser::{ParserResult, TableParser, create_value_error},
    },
};

struct EspnBoxScoreParser<'a> {
    file: &'a str,
    game: EspnGameColumns,
    espn_game_id: ColumnIndex,
    team_score: ColumnIndex,
    opponent_score: ColumnIndex,
    /// Absent from team box scores.
    player_id: ColumnIndex,
    player_name: ColumnIndex,
    minutes: ColumnIndex,
    starter: ColumnIndex,
    plus_minus: ColumnIndex,
    stats: BoxScoreLine<ColumnIndex>,
    games: BTreeMap<GameId, OfficialGame>,
    rosters: Vec<(GameId, RosterEntry)>,
    /// The error of each row that was skipped.
    row_errors: Vec<ParseError>,
    /// The game of each ESPN game id.
    game_ids: BTreeMap<String, GameId>,
    /// The first error of the rows with a wrong cell count, keyed by ESPN game id. The date and the
    /// teams of such a row may be in other columns.
    malformed_rows: BTreeMap<String, ParseError>,
}

pub(super) fn create_parser<'a>(header: &TableHeader, file: &'a str) -> ParserResult<'a> {
    Ok(Box::new(EspnBoxScoreParser {
        file,
        game: EspnGameColumns::new(header)?,
        espn_game_id: header.find_column("game_id"),
        team_score: header.require_column("team_score")?,
        opponent_score: header.require_column("opponent_team_score")?,
        player_id: header.find_column("athlete_id"),
        player_name: header.find_column("athlete_display_name"),
        minutes: header.find_column("minutes"),
        starter: header.find_column("starter"),
        plus_minus: header.find_column("plus_minus"),
        stats: BoxScoreLine::from_fn(|stat| header.find_column(get_espn_stat_aliases(stat))),
        games: BTreeMap::new(),
        rosters: Vec::new(),
        row_errors: Vec::new(),
        game_ids: BTreeMap::new(),
        malformed_rows: BTreeMap::new(),
    }))
}

fn get_espn_stat_aliases(stat: Stat) -> &'static str {
    match stat {
        Stat::Points => "points|team_score",
        Stat::Fg3m => "three_point_field_goals_made",
        Stat::Fg3a => "three_point_field_goals_attempted",
        Stat::Oreb => "offensive_rebounds",
        Stat::Dreb => "defensive_rebounds",
        Stat::Tov => "total_turnovers|turnovers",
        Stat::Pf => "fouls",
        _ => get_stat_aliases(stat),
    }
}

impl RowSink for EspnBoxScoreParser<'_> {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        if let Err(error) = self.parse_row(row) {
            self.row_errors.push(error);
        }
        Ok(())
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        let espn_id = row.text(self.espn_game_id);
        self.malformed_rows.entry(espn_id.into()).or_insert(error);
        Ok(())
    }
}

impl EspnBoxScoreParser<'_> {
    fn parse_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let game_id = self.game.parse_game_id(row)?;
        let Some((date, venue)) = game_id.parse_date_and_teams() else {
            return Ok(());
        };
        self.game_ids
            .insert(row.text(self.espn_game_id).into(), game_id.clone());
        let side = self.game.parse_side(row);
        let team = venue[side];
        let opponent = venue[side.opposite()];
        let game = self
            .games
            .entry(game_id.clone())
            .or_insert_with(|| OfficialGame {
                date: Some(date),
                venue: Some(venue),
                ..OfficialGame::new(game_id.clone())
            });
        merge_team_points(game, team, row.parse_integer(self.team_score)?);
        merge_team_points(game, opponent, row.parse_integer(self.opponent_score)?);

        // A player who did not play has no minutes.
        let minutes_text = row.text(self.minutes);
        if self.player_id.is_present() && matches!(minutes_text, "" | "--") {
            return Ok(());
        }
        let box_score = parse_stat_cells(row, &self.stats)?;
        if !self.player_id.is_present() {
            game.merge_team(OfficialTeam { team, box_score });
            return Ok(());
        }
        let espn_id = row.parse_integer(self.player_id)?;
        let id = row.require_value(self.player_id, Ok(espn_id.and_then(PlayerId::from_espn_id)))?;
        let minutes = parse_minutes(minutes_text)
            .ok_or_else(|| create_value_error(row, self.minutes, "minutes such as 34"))?;
        game.merge_player(OfficialPlayer {
            id,
            team: Some(team),
            starter: self.starter.is_present().then(|| row.is_true(self.starter)),
            minutes: Some(minutes),
            // ESPN writes `--` for a missing value.
            plus_minus: row.parse_integer(self.plus_minus).ok().flatten(),
            box_score,
        });
        let entry = RosterEntry::new(game_id.season(), team, id, row.text(self.player_name));
        self.rosters.push((game_id, entry));
        Ok(())
    }
}

impl TableParser for EspnBoxScoreParser<'_> {
    fn finish(mut self: Box<Self>) -> Result<ParsedFile, ParseError> {
        let mut game_errors = Vec::new();
        for (espn_id, error) in self.malformed_rows {
            match self.game_ids.get(&espn_id) {
                Some(id) => {
                    self.games.remove(id);
                    game_errors.push(add_game_context(error, id));
                }
                None => self.row_errors.push(error),
            }
        }
        self.rosters.retain(|(id, _)| self.games.contains_key(id));
        if game_errors.len() > self.games.len() {
            return Err(game_errors.swap_remove(0));
        }
        // An error in most rows is the file's, such as a column in the wrong format.
        if self.row_errors.len() > self.rosters.len().max(self.games.len()) {
            return Err(self.row_errors.swap_remove(0));
        }
        let mut parsed = validate_games(self.games.into_values().collect(), self.rosters)?;
        parsed.errors.append(&mut game_errors);
        for error in self.row_errors {
            parsed.add_warning(error, self.file);
        }
        Ok(parsed)
    }
}
