//! Tables with a row for each player or team in a game: player logs, team logs and v2 box scores.

use std::collections::BTreeMap;

use onfloor_core::{
    BoxScoreLine, ColumnRole, GameId, OfficialGame, OfficialMinutes, OfficialPlayer, OfficialTeam,
    PlayerId, Stat, Team,
};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

use super::{
    game_rows::{GameRowParser, GameRows},
    minutes::{parse_duration, parse_minutes},
    name_columns::NameColumns,
    stat_columns::{get_stat_aliases, parse_stat_cells},
    team_columns::TeamColumns,
    validation::{PartialTeamRows, validate_games},
};
use crate::{
    RosterEntry,
    parse::{
        error::ContentError,
        parsed_file::ParsedFile,
        table_parser::{ParseContext, ParserResult, create_value_error},
    },
};

/// A repeated row counts as a correction if its minutes and points differ by at most these amounts.
const MAX_CORRECTION_SECONDS: f64 = 60.0;
const MAX_CORRECTION_POINTS: u16 = 3;

struct GameLogParser {
    teams: TeamColumns,
    player_id: ColumnIndex,
    names: NameColumns,
    minutes: ColumnIndex,
    start_position: ColumnIndex,
    plus_minus: ColumnIndex,
    win_loss: ColumnIndex,
    stats: BoxScoreLine<ColumnIndex>,
    /// Whether the table is the league's own log, which lists only games that were played.
    is_league_log: bool,
    rosters: Vec<(GameId, RosterEntry)>,
    /// Each player's minutes parsed as `0:MM:SS`, or `None` once a cell has another format.
    durations: Option<BTreeMap<(GameId, PlayerId), OfficialMinutes>>,
    partial_team_rows: PartialTeamRows,
}

/// Returns the parser for a log or box score, or `None` if the rows are not of players or teams.
pub(in crate::parse) fn detect_parser<'a>(
    header: &TableHeader,
    context: ParseContext<'a>,
) -> Option<ParserResult<'a>> {
    let find_role = |role| header.find_role(context.columns, role);
    let has_role = |role| find_role(role).is_present();
    let teams = TeamColumns::new(header, context.columns);
    // A schedule can have a matchup too, beside the columns of its home team.
    let has_team_rows = teams.team.is_present()
        || teams.matchup.is_present() && !teams.has_venue() && !has_role(ColumnRole::HomePoints);
    if !has_role(ColumnRole::PlayerId) {
        if header.has_column("PLAYER_NAME|player|familyName|nameI") {
            return Some(Err(ContentError::MissingPlayerIds.into()));
        }
        if !has_team_rows {
            return None;
        }
    }
    let parser = GameLogParser {
        teams,
        player_id: find_role(ColumnRole::PlayerId),
        names: NameColumns::new(header, context.columns),
        minutes: find_role(ColumnRole::Minutes),
        start_position: header.find_column("START_POSITION"),
        plus_minus: find_role(ColumnRole::PlusMinus),
        win_loss: header.find_column("WL"),
        stats: BoxScoreLine::from_fn(|stat| header.find_column(get_stat_aliases(stat))),
        is_league_log: context.is_result_set,
        rosters: Vec::new(),
        durations: Some(BTreeMap::new()),
        partial_team_rows: PartialTeamRows::default(),
    };
    Some(Ok(Box::new(GameRows::new(header, context, parser))))
}

impl GameLogParser {
    /// Parses the minutes of `player_id`, and updates `self.durations`.
    fn parse_player_minutes(
        &mut self,
        row: &TableRow<'_>,
        game_id: &GameId,
        player_id: PlayerId,
    ) -> Result<Option<OfficialMinutes>, ParseError> {
        let text = row.text(self.minutes);
        if text.is_empty() {
            // A box score leaves the minutes blank for a player who did not play.
            let is_box_score = self.start_position.is_present() && self.minutes.is_present();
            return Ok(parse_minutes("0:00").filter(|_| is_box_score));
        }
        if let Some(durations) = &mut self.durations
            && let Some(duration) = parse_duration(text)
        {
            durations.insert((game_id.clone(), player_id), duration);
        } else {
            self.durations = None;
        }
        parse_minutes(text)
            .map(Some)
            .ok_or_else(|| create_value_error(row, self.minutes, "minutes such as 34 or 34:12"))
    }

    fn merge_player_row(
        &mut self,
        row: &TableRow<'_>,
        game: &mut OfficialGame,
        team: Option<Team>,
        box_score: BoxScoreLine<Option<u16>>,
    ) -> Result<(), ParseError> {
        let id = PlayerId(row.require_value(self.player_id, row.parse_integer(self.player_id))?);
        let minutes = self.parse_player_minutes(row, &game.id, id)?;
        let previous_minutes = game.get_player(id).and_then(|player| player.minutes);
        if let Some((previous, current)) = previous_minutes.zip(minutes)
            && (previous.seconds() - current.seconds()).abs() > MAX_CORRECTION_SECONDS
        {
            let cause = ContentError::ConflictingMinutes {
                player_id: id,
                game_id: game.id.clone(),
            };
            return Err(row.create_error(self.minutes, cause));
        }
        let has_position = !row.text(self.start_position).is_empty();
        game.merge_player(OfficialPlayer {
            id,
            team,
            starter: self.start_position.is_present().then_some(has_position),
            minutes,
            plus_minus: row.parse_integer(self.plus_minus)?,
            box_score,
        });
        if let Some(team) = team {
            let entry = RosterEntry::new(game.id.season(), team, id, &self.names.format_name(row));
            self.rosters.push((game.id.clone(), entry));
        }
        Ok(())
    }

    fn merge_team_row(
        &mut self,
        row: &TableRow<'_>,
        game: &mut OfficialGame,
        team: Team,
        box_score: BoxScoreLine<Option<u16>>,
    ) -> Result<(), ParseError> {
        let points_column = self.stats[Stat::Points];
        let points = box_score[Stat::Points];
        if let Some((previous_points, points)) = game.get_team_total(team, Stat::Points).zip(points)
            && previous_points.abs_diff(points) > MAX_CORRECTION_POINTS
        {
            let cause = ContentError::ConflictingPoints {
                team,
                game_id: game.id.clone(),
                points,
                previous_points,
            };
            return Err(row.create_error(points_column, cause));
        }
        // The league's log lists a game in progress without a winner, and a cancelled or forfeited
        // one without points.
        let has_no_winner = self.win_loss.is_present() && row.text(self.win_loss).is_empty();
        if has_no_winner || points_column.is_present() && points.unwrap_or(0) == 0 {
            game.played = Some(!game.teams.is_empty());
            return Ok(());
        }
        let minutes =
            parse_minutes(row.text(self.minutes)).map_or(0.0, |time| time.seconds() / 60.0);
        self.partial_team_rows
            .check_row(&game.id, minutes, points, || {
                let cause = ContentError::PartialGameMinutes {
                    team,
                    total_minutes: minutes,
                };
                row.create_error(self.minutes, cause)
            });
        // Any other table without results may be a schedule.
        let has_result = points.is_some() || self.win_loss.is_present() || minutes > 0.0;
        game.played = (has_result || self.is_league_log).then_some(true);
        game.merge_team(OfficialTeam { team, box_score });
        Ok(())
    }
}

impl GameRowParser for GameLogParser {
    fn merge_row(
        &mut self,
        row: &TableRow<'_>,
        game: &mut OfficialGame,
    ) -> Result<bool, ParseError> {
        let season = game.id.season();
        let team = self.teams.parse_team(row, season)?;
        let venue = self.teams.parse_venue(row, season, false)?;
        let box_score = parse_stat_cells(row, &self.stats)?;
        if self.player_id.is_present() {
            self.merge_player_row(row, game, team, box_score)?;
            game.played = Some(true);
        } else if let Some(team) = team {
            self.merge_team_row(row, game, team, box_score)?;
        } else if game.teams.is_empty() {
            game.played = Some(false);
        }
        game.venue = venue.or(game.venue);
        Ok(true)
    }

    fn take_invalid_games(&mut self) -> BTreeMap<GameId, ParseError> {
        std::mem::take(&mut self.partial_team_rows).into_errors()
    }

    fn finish(
        mut self,
        mut games: Vec<OfficialGame>,
        _file: &str,
    ) -> Result<ParsedFile, ParseError> {
        if let Some(durations) = &self.durations {
            for game in &mut games {
                for player in &mut game.players {
                    let duration = durations.get(&(game.id.clone(), player.id));
                    player.minutes = duration.copied().or(player.minutes);
                }
            }
        }
        self.rosters
            .retain(|(id, _)| games.binary_search_by(|game| game.id.cmp(id)).is_ok());
        validate_games(games, self.rosters)
    }
}
