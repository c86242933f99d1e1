//! The official record of a game, merged from schedules, game logs and box scores.

use jiff::civil::Date;
use serde::Serialize;

use crate::{
    box_score::{BoxScoreLine, Stat},
    game_id::GameId,
    home_away::HomeAway,
    minutes::{OfficialMinutes, TeamMinutes},
    player_id::PlayerId,
    team::Team,
};

/// The largest number of overtime periods that any game has had.
const MAX_OVERTIME_PERIODS: u8 = 6;

/// A player's official statistics in one game. Any value may be missing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct OfficialPlayer {
    /// The player's id.
    pub id: PlayerId,
    /// The player's team.
    pub team: Option<Team>,
    /// Whether the player started the game.
    pub starter: Option<bool>,
    /// The player's playing time.
    pub minutes: Option<OfficialMinutes>,
    /// The player's plus-minus.
    pub plus_minus: Option<i16>,
    /// The player's box-score counts.
    pub box_score: BoxScoreLine<Option<u16>>,
}

/// A team's official totals in one game.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct OfficialTeam {
    /// The team's tricode.
    pub team: Team,
    /// The team's box-score totals.
    pub box_score: BoxScoreLine<Option<u16>>,
}

/// The reference data of one game.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct OfficialGame {
    /// The game's id.
    pub id: GameId,
    /// The game's date.
    pub date: Option<Date>,
    /// The home and away teams. A game log omits them for a game at a neutral site.
    pub venue: Option<HomeAway<Team>>,
    /// Whether the game has been played. `None` if the source is a schedule without scores.
    pub played: Option<bool>,
    /// The team totals, sorted by team.
    pub teams: Vec<OfficialTeam>,
    /// The player statistics, sorted by player id.
    pub players: Vec<OfficialPlayer>,
}

impl OfficialGame {
    /// Creates the record of a played game with no other data.
    pub fn new(id: GameId) -> Self {
        Self {
            id,
            date: None,
            venue: None,
            played: Some(true),
            teams: Vec::new(),
            players: Vec::new(),
        }
    }

    /// Returns whether the game is known to have been played.
    pub fn is_played(&self) -> bool {
        self.played == Some(true)
    }

    /// Removes and returns the date, if it is outside the game's season.
    pub fn take_invalid_date(&mut self) -> Option<Date> {
        let season = self.id.season();
        // An exhibition game can precede the first month of its season.
        let is_exhibition = !self.id.season_type().is_competitive();
        self.date.take_if(|date| {
            let is_early_exhibition = is_exhibition && date.year() == season.0;
            !season.league().get_date_range(season).contains(date) && !is_early_exhibition
        })
    }

    /// Returns whether this record is at least as complete as `other`: in evidence of play, date,
    /// player lines and team box scores.
    pub fn is_as_complete_as(&self, other: &Self) -> bool {
        let measure = |game: &Self| {
            let teams = game.teams.iter();
            let team_box_scores = teams.filter(|totals| totals.box_score[Stat::Fga].is_some());
            [
                game.is_played().into(),
                game.date.is_some().into(),
                game.players.len(),
                team_box_scores.count(),
            ]
        };
        measure(self)
            .into_iter()
            .zip(measure(other))
            .all(|(count, other_count)| count >= other_count)
    }

    /// Returns the distinct teams in `venue`, `teams` and `players`, sorted.
    pub fn collect_teams(&self) -> Vec<Team> {
        let mut teams: Vec<Team> = self
            .venue
            .into_iter()
            .flat_map(|venue| [venue.home, venue.away])
            .chain(self.teams.iter().map(|totals| totals.team))
            .chain(self.players.iter().filter_map(|player| player.team))
            .collect();
        teams.sort_unstable();
        teams.dedup();
        teams
    }

    pub(crate) fn iter_team_players(&self, team: Team) -> impl Iterator<Item = &OfficialPlayer> {
        self.players
            .iter()
            .filter(move |player| player.team == Some(team))
    }

    fn iter_team_players_mut(&mut self, team: Team) -> impl Iterator<Item = &mut OfficialPlayer> {
        self.players
            .iter_mut()
            .filter(move |player| player.team == Some(team))
    }

    /// Iterates over the playing times of the players of `team` who entered the game.
    fn iter_played_minutes(&self, team: Team) -> impl Iterator<Item = OfficialMinutes> {
        self.iter_team_players(team)
            .filter_map(|player| player.minutes)
            .filter(|minutes| minutes.has_played())
    }

    /// Sums the playing times of the players of `team`.
    pub fn sum_team_minutes(&self, team: Team) -> TeamMinutes {
        let mut total = TeamMinutes::default();
        for minutes in self.iter_played_minutes(team) {
            total.player_count += 1;
            total.seconds += minutes.seconds();
            total.tolerance_seconds += minutes.tolerance_seconds();
        }
        total
    }

    /// Returns whether the playing times of `team` sum to a valid game length, which indicates that
    /// they belong to this game and that no player is missing.
    pub fn has_complete_minutes(&self, team: Team) -> bool {
        let league = self.id.league();
        let total = self.sum_team_minutes(team);
        (league.periods..=league.periods + MAX_OVERTIME_PERIODS).any(|period_count| {
            total.matches_game_length(league.compute_game_seconds(period_count))
        })
    }

    /// Marks a team's playing times as rounded if more than five players played and all their times
    /// are whole minutes. Exact times do that in about one of 60⁴ games.
    pub fn detect_rounded_minutes(&mut self) {
        for team in self.collect_teams() {
            let is_rounded = self
                .iter_played_minutes(team)
                .all(OfficialMinutes::is_whole_minutes)
                && self.iter_played_minutes(team).count() > 5;
            if !is_rounded {
                continue;
            }
            for player in self.iter_team_players_mut(team) {
                if let Some(minutes) = &mut player.minutes
                    && minutes.has_played()
                {
                    minutes.rounded = true;
                }
            }
        }
    }

    /// Returns the official total of `stat` for `team`.
    pub fn get_team_total(&self, team: Team, stat: Stat) -> Option<u16> {
        self.teams
            .iter()
            .find(|totals| totals.team == team)?
            .box_score[stat]
    }

    /// Returns the final points of `teams`.
    pub fn get_score(&self, teams: HomeAway<Team>) -> Option<HomeAway<u16>> {
        let get_points = |teams: HomeAway<Team>| {
            teams
                .map(|team| self.get_team_total(team, Stat::Points))
                .transpose()
        };
        // A schedule from another provider may use a different tricode for one of the teams.
        get_points(teams).or_else(|| {
            self.venue
                .filter(|venue| venue.home == teams.home || venue.away == teams.away)
                .and_then(get_points)
        })
    }

    /// Returns the statistics of `player_id`.
    pub fn get_player(&self, player_id: PlayerId) -> Option<&OfficialPlayer> {
        self.players.iter().find(|player| player.id == player_id)
    }

    /// Merges `newer`, a later record of the same game. Values missing from `newer` are retained.
    ///
    /// Playing times that sum to a valid game length take precedence over conflicting ones that do
    /// not.
    pub fn merge(&mut self, mut newer: Self) {
        self.played = newer.played.or(self.played);
        self.date = newer.date.or(self.date);
        self.venue = newer.venue.or(self.venue);
        if !self.players.is_empty() {
            for team in newer.collect_teams() {
                match (
                    self.has_complete_minutes(team),
                    newer.has_complete_minutes(team),
                ) {
                    (true, false) => newer.clear_conflicting_minutes(self, team),
                    (false, true) => self.clear_conflicting_minutes(&newer, team),
                    _ => {}
                }
            }
        }
        for totals in newer.teams {
            self.merge_team(totals);
        }
        for player in newer.players {
            self.merge_player(player);
        }
    }

    /// Clears every playing time of `team` if any conflicts with `reference`, because the others
    /// then agree only by coincidence.
    fn clear_conflicting_minutes(&mut self, reference: &Self, team: Team) {
        let has_conflict = self.iter_team_players(team).any(|player| {
            let expected = reference
                .get_player(player.id)
                .and_then(|other| other.minutes);
            player
                .minutes
                .zip(expected)
                .is_some_and(|(actual, expected)| {
                    (actual.seconds() - expected.seconds()).abs()
                        > actual.tolerance_seconds() + expected.tolerance_seconds()
                })
        });
        if has_conflict {
            for player in self.iter_team_players_mut(team) {
                player.minutes = None;
            }
        }
    }

    /// Merges `newer`, a later record of one team's totals.
    pub fn merge_team(&mut self, newer: OfficialTeam) {
        match self
            .teams
            .binary_search_by_key(&newer.team, |totals| totals.team)
        {
            Ok(index) => {
                let older = &mut self.teams[index];
                older.box_score =
                    BoxScoreLine::from_fn(|stat| newer.box_score[stat].or(older.box_score[stat]));
            }
            Err(index) => self.teams.insert(index, newer),
        }
    }

    /// Merges `newer`, a later record of one player's statistics. A rounded playing time never
    /// replaces an exact one.
    pub fn merge_player(&mut self, newer: OfficialPlayer) {
        match self
            .players
            .binary_search_by_key(&newer.id, |player| player.id)
        {
            Ok(index) => {
                let older = &self.players[index];
                self.players[index] = OfficialPlayer {
                    id: newer.id,
                    team: newer.team.or(older.team),
                    starter: newer.starter.or(older.starter),
                    minutes: [newer.minutes, older.minutes]
                        .into_iter()
                        .flatten()
                        .min_by_key(|minutes| minutes.rounded),
                    plus_minus: newer.plus_minus.or(older.plus_minus),
                    box_score: BoxScoreLine::from_fn(|stat| {
                        newer.box_score[stat].or(older.box_score[stat])
                    }),
                };
            }
            Err(index) => self.players.insert(index, newer),
        }
    }
}
