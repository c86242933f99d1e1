//! Selects stints by the players on the court.

use std::{collections::BTreeMap, ops::AddAssign};

use onfloor_core::{Game, PlayerId, Side, Stint, Team};

use crate::{team_games::TeamGames, totals::StintTotals};

/// Selects `(stint, side)` pairs by team and by the players on the court.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LineupFilter {
    /// The side's team, or `None` for every team.
    pub team: Option<Team>,
    /// The players who must all be in the side's lineup.
    pub on: Vec<PlayerId>,
    /// The players who must not be in the side's lineup. If one of them played for the team in a
    /// season, its games outside that player's tenure are excluded.
    pub off: Vec<PlayerId>,
    /// The players who must all be in the opposing lineup.
    pub against: Vec<PlayerId>,
}

impl LineupFilter {
    /// Lists the sides of `games` that match `team`, and tracks the tenures of the `off` players.
    pub fn select_team_games<'g>(&self, games: &[&'g Game]) -> TeamGames<'g> {
        TeamGames::new(games, &self.off)
            .filter(|game, side| self.matches_team(game.header.teams[side]))
    }

    /// Sums the matching stints of each team. `compute_by_stint` returns one value for each stint
    /// of a game, from the perspective of a side.
    pub fn sum_by_team<T: Default + for<'t> AddAssign<&'t T>>(
        &self,
        team_games: &TeamGames<'_>,
        compute_by_stint: impl Fn(&Game, Side) -> Vec<T>,
    ) -> BTreeMap<Team, T> {
        let mut sums = BTreeMap::<Team, T>::new();
        for (game, side) in self.iter_games(team_games) {
            if !game
                .stints
                .iter()
                .any(|stint| self.matches_stint(stint, side))
            {
                continue;
            }
            let sum = sums.entry(game.header.teams[side]).or_default();
            for (stint, value) in game.stints.iter().zip(compute_by_stint(game, side)) {
                if self.matches_stint(stint, side) {
                    *sum += &value;
                }
            }
        }
        sums
    }

    /// Computes the totals of all matching stints.
    pub fn compute_totals(&self, team_games: &TeamGames<'_>) -> StintTotals {
        self.sum_by_team(team_games, StintTotals::compute_by_stint)
            .values()
            .sum()
    }

    /// Groups by team the `(game, side)` pairs that can contain a matching stint.
    pub(crate) fn group_games_by_team<'a>(
        &self,
        team_games: &'a TeamGames<'_>,
    ) -> BTreeMap<Team, Vec<(&'a Game, Side)>> {
        let mut games_by_team = BTreeMap::<Team, Vec<_>>::new();
        for (game, side) in self.iter_games(team_games) {
            games_by_team
                .entry(game.header.teams[side])
                .or_default()
                .push((game, side));
        }
        games_by_team
    }

    /// Returns whether `side` of `stint` matches `on`, `off` and `against`.
    pub(crate) fn matches_stint(&self, stint: &Stint, side: Side) -> bool {
        let lineup = &stint.players[side];
        let opposing_lineup = &stint.players[side.opposite()];
        self.on.iter().all(|id| lineup.contains(id))
            && !self.off.iter().any(|id| lineup.contains(id))
            && self.against.iter().all(|id| opposing_lineup.contains(id))
    }

    fn matches_team(&self, team: Team) -> bool {
        self.team.is_none_or(|expected| expected == team)
    }

    /// Iterates over the `(game, side)` pairs that can contain a matching stint.
    fn iter_games<'a>(
        &self,
        team_games: &'a TeamGames<'_>,
    ) -> impl Iterator<Item = (&'a Game, Side)> {
        team_games.iter().filter(|&(game, side)| {
            let team = game.header.teams[side];
            let tenures = &team_games.tenures;
            let is_off_roster = |&id: &PlayerId| {
                tenures.has_played_for(id, team, game.season())
                    && tenures.is_off_roster(id, team, game)
            };
            self.matches_team(team) && !self.off.iter().any(is_off_roster)
        })
    }
}
