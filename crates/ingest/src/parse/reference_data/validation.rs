//! Validates a file's official minutes as a whole, because the lineup engine relies on them.

use std::collections::BTreeMap;

use onfloor_core::{GameId, OfficialGame, OfficialMinutes, PlayerId, Team, TeamMinutes};
use onfloor_io::ParseError;

use crate::{
    RosterEntry,
    parse::{
        error::{ContentError, add_game_context},
        parsed_file::ParsedFile,
    },
};

/// The largest deviation of a team's total that a scorekeeping error can explain.
const MAX_SCORER_ERROR_SECONDS: f64 = 300.0;

/// No team has scored at this rate over a whole game.
const MAX_POINTS_PER_MINUTE: f64 = 3.5;
/// No team has scored as slowly as this over a whole game of the play-by-play era.
const MIN_POINTS_PER_MINUTE: f64 = 0.8;

/// The rows of a team log whose minutes are those of part of a game.
#[derive(Default)]
pub(super) struct PartialTeamRows {
    errors_by_id: BTreeMap<GameId, ParseError>,
    points: f64,
    clock_minutes: f64,
}

impl PartialTeamRows {
    /// Records the error from `create_error` if a team's `minutes` are too few for a whole game.
    pub fn check_row(
        &mut self,
        game_id: &GameId,
        minutes: f64,
        points: Option<u16>,
        create_error: impl FnOnce() -> ParseError,
    ) {
        // A team's minutes equal the game length in some logs, and five times that in others. In
        // between, only the points distinguish a game with overtime from five players' quarter.
        let game_minutes = game_id.league().compute_regulation_minutes();
        let has_few_points =
            points.is_some_and(|points| f64::from(points) < MIN_POINTS_PER_MINUTE * game_minutes);
        let clock_minutes = match minutes / game_minutes {
            ..=0.0 | 4.5.. => return,
            ..0.9 => minutes,
            ..2.0 if !has_few_points || minutes == game_minutes => return,
            _ => minutes / 5.0,
        };
        self.points += f64::from(points.unwrap_or(0));
        self.clock_minutes += clock_minutes;
        self.errors_by_id
            .entry(game_id.clone())
            .or_insert_with(create_error);
    }

    /// Returns an error for each partial game. There are none if the rows have too many points for
    /// their minutes, which are then wrong: the WNBA's log of 2004 has 12 for whole games.
    pub fn into_errors(mut self) -> BTreeMap<GameId, ParseError> {
        if self.points > MAX_POINTS_PER_MINUTE * self.clock_minutes {
            self.errors_by_id.clear();
        }
        self.errors_by_id
    }
}

/// Validates the minutes in `games`, which must be sorted by id, and builds the parsed file.
///
/// An isolated partial game is removed with its `rosters` entries and reported in
/// [`ParsedFile::errors`]. A systematic problem rejects the entire file.
pub(in crate::parse) fn validate_games(
    mut games: Vec<OfficialGame>,
    mut rosters: Vec<(GameId, RosterEntry)>,
) -> Result<ParsedFile, ParseError> {
    infer_rounding(&mut games);
    if has_averaged_minutes(&games) {
        return Err(ContentError::AveragedMinutes.into());
    }
    let totals = collect_team_totals(&games);
    check_systematic_errors(&games, &totals)?;
    let errors_by_id = find_partial_games(&totals);
    if !errors_by_id.is_empty() {
        games.retain(|game| !errors_by_id.contains_key(&game.id));
        rosters.retain(|(id, _)| games.binary_search_by(|game| game.id.cmp(id)).is_ok());
    }
    Ok(ParsedFile {
        official: games,
        rosters,
        errors: errors_by_id.into_values().collect(),
        ..ParsedFile::default()
    })
}

fn iter_played_minutes(games: &[OfficialGame]) -> impl Iterator<Item = OfficialMinutes> {
    games
        .iter()
        .flat_map(|game| &game.players)
        .filter_map(|player| player.minutes)
        .filter(|minutes| minutes.has_played())
}

/// Marks whole minutes as rounded if at least 90% of the values are whole, regardless of their
/// format. An exact time is a whole minute with probability 1/60.
fn infer_rounding(games: &mut [OfficialGame]) {
    let whole_count = iter_played_minutes(games)
        .filter(|minutes| minutes.is_whole_minutes())
        .count();
    if 10 * whole_count >= 9 * iter_played_minutes(games).count() {
        for player in games.iter_mut().flat_map(|game| &mut game.players) {
            // A log has no starter flag and lists only those who played, so its zeros are rounded.
            if let Some(minutes) = &mut player.minutes {
                minutes.rounded |= minutes.is_whole_minutes()
                    && (minutes.has_played() || player.starter.is_none());
            }
        }
    }
    for game in games {
        game.detect_rounded_minutes();
    }
}

/// Returns whether the majority of players with over three games have identical minutes in all.
fn has_averaged_minutes(games: &[OfficialGame]) -> bool {
    let mut tenths_by_player = BTreeMap::<PlayerId, Vec<i32>>::new();
    for player in games.iter().flat_map(|game| &game.players) {
        if let Some(minutes) = player.minutes.filter(|minutes| minutes.tenths > 0) {
            let values = tenths_by_player.entry(player.id).or_default();
            values.push(minutes.tenths);
        }
    }
    tenths_by_player.retain(|_, values| values.len() > 3);
    let constant_count = tenths_by_player
        .values()
        .filter(|values| values.iter().all(|&value| value == values[0]))
        .count();
    2 * constant_count > tenths_by_player.len()
}

/// The total minutes of one team in one game.
struct TeamGameTotal<'a> {
    game: &'a OfficialGame,
    team: Team,
    minutes: TeamMinutes,
}

impl TeamGameTotal<'_> {
    /// Returns the expected total of five players in a game without overtime.
    fn compute_regulation_seconds(&self) -> f64 {
        let league = self.game.id.league();
        5.0 * league.compute_game_seconds(league.periods)
    }

    fn is_too_short(&self) -> bool {
        self.minutes.seconds + self.minutes.tolerance_seconds + MAX_SCORER_ERROR_SECONDS
            < self.compute_regulation_seconds()
    }

    fn is_too_long(&self) -> bool {
        let excess_seconds = self.minutes.seconds
            - self.minutes.tolerance_seconds
            - self.compute_regulation_seconds();
        excess_seconds > MAX_SCORER_ERROR_SECONDS && !self.game.has_complete_minutes(self.team)
    }

    /// Returns whether the total covers part of a game, as opposed to a subset of the players. It
    /// does if it equals a whole number of periods, or equals the opponent's total to the second.
    fn is_partial_game(&self) -> bool {
        let league = self.game.id.league();
        let is_whole_periods = (1..league.periods).any(|period_count| {
            self.minutes
                .matches_game_length(league.compute_game_seconds(period_count))
        });
        let is_exact = self.minutes.tolerance_seconds <= self.minutes.player_count as f64;
        let opponent = self
            .game
            .collect_teams()
            .into_iter()
            .find(|&team| team != self.team);
        let matches_opponent = opponent.is_some_and(|opponent| {
            self.minutes
                .matches_game_length(self.game.sum_team_minutes(opponent).seconds / 5.0)
        });
        self.is_too_short() && (is_whole_periods || is_exact && matches_opponent)
    }

    /// Creates an error for this game. `create_cause` receives the team and its total minutes.
    fn create_error(&self, create_cause: fn(Team, f64) -> ContentError) -> ParseError {
        let cause = create_cause(self.team, self.minutes.seconds / 60.0);
        add_game_context(cause.into(), &self.game.id)
    }

    fn create_partial_game_error(&self) -> ParseError {
        self.create_error(|team, total_minutes| ContentError::PartialGameMinutes {
            team,
            total_minutes,
        })
    }
}

/// Returns the totals of the teams that have minutes for at least five players, in game order.
fn collect_team_totals(games: &[OfficialGame]) -> Vec<TeamGameTotal<'_>> {
    let mut totals = Vec::new();
    for game in games {
        for team in game.collect_teams() {
            let minutes = game.sum_team_minutes(team);
            if minutes.player_count >= 5 {
                totals.push(TeamGameTotal {
                    game,
                    team,
                    minutes,
                });
            }
        }
    }
    totals
}

/// Returns the fraction of `totals` that satisfy `predicate`, or NaN if there are none.
fn compute_fraction<T>(totals: &[T], predicate: impl Fn(&T) -> bool) -> f64 {
    totals.iter().filter(|total| predicate(total)).count() as f64 / totals.len() as f64
}

fn check_systematic_errors(
    games: &[OfficialGame],
    totals: &[TeamGameTotal<'_>],
) -> Result<(), ParseError> {
    if compute_fraction(totals, TeamGameTotal::is_partial_game) > 0.5
        && let Some(total) = totals.iter().find(|total| total.is_partial_game())
    {
        return Err(total.create_partial_game_error());
    }
    if compute_fraction(totals, TeamGameTotal::is_too_long) > 0.1
        && let Some(total) = totals.iter().find(|total| total.is_too_long())
    {
        return Err(
            total.create_error(|team, total_minutes| ContentError::ExcessiveMinutes {
                team,
                total_minutes,
            }),
        );
    }
    // A spreadsheet converts 35:12 to the time of day 11:12, or to the number of days 1.47.
    let max_player_seconds = iter_played_minutes(games)
        .map(OfficialMinutes::seconds)
        .fold(0.0, f64::max);
    let half_game_seconds = games.first().map_or(0.0, |game| {
        30.0 * game.id.league().compute_regulation_minutes()
    });
    let is_short_with_full_roster =
        |total: &TeamGameTotal<'_>| total.is_too_short() && total.minutes.player_count > 6;
    if max_player_seconds < half_game_seconds
        && compute_fraction(totals, is_short_with_full_roster) > 0.9
        && let Some(total) = totals.first()
    {
        return Err(total.create_error(|team, total_minutes| {
            ContentError::ImplausiblyLowMinutes {
                team,
                total_minutes,
            }
        }));
    }
    Ok(())
}

/// Returns an error for each game whose two totals cover the same part of the game, provided that
/// fewer than half of all `totals` are too short.
fn find_partial_games(totals: &[TeamGameTotal<'_>]) -> BTreeMap<GameId, ParseError> {
    let mut errors_by_id = BTreeMap::new();
    if compute_fraction(totals, TeamGameTotal::is_too_short) < 0.5 {
        for (first, second) in totals.iter().zip(totals.iter().skip(1)) {
            if first.game.id == second.game.id
                && first.is_partial_game()
                && second.is_partial_game()
                && first
                    .minutes
                    .matches_game_length(second.minutes.seconds / 5.0)
            {
                errors_by_id.insert(first.game.id.clone(), first.create_partial_game_error());
            }
        }
    }
    errors_by_id
}
