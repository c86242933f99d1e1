//! The number of possessions that each lineup plays.

use std::collections::BTreeMap;

use onfloor_core::{Game, Lineup, PlayerId, Side, Team};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{lineup_filter::LineupFilter, team_games::TeamGames};

/// The usage of one team's lineups.
struct TeamLineupUsage {
    /// Each lineup's offensive plus defensive possessions.
    possessions: FxHashMap<Lineup, u32>,
    /// The possession-weighted mean of the logarithms of `possessions`.
    mean_log_possessions: f64,
}

impl TeamLineupUsage {
    fn from_games(games: &[(&Game, Side)]) -> Self {
        let mut possessions = FxHashMap::<Lineup, u32>::default();
        for &(game, side) in games {
            for stint in &game.stints {
                *possessions.entry(stint.players[side]).or_default() +=
                    u32::from(stint.possessions.home + stint.possessions.away);
            }
        }
        let weighted_log_sum: f64 = possessions
            .values()
            .map(|&count| f64::from(count) * compute_log_count(count))
            .sum();
        let total_count: u32 = possessions.values().sum();
        Self {
            possessions,
            mean_log_possessions: weighted_log_sum / f64::from(total_count.max(1)),
        }
    }
}

/// The usage of every team's lineups.
pub(crate) struct LineupUsage {
    by_team: FxHashMap<Team, TeamLineupUsage>,
}

impl LineupUsage {
    pub fn from_games(games: &[&Game]) -> Self {
        let team_games = TeamGames::new(games, &[]);
        let by_team = LineupFilter::default()
            .group_games_by_team(&team_games)
            .into_par_iter()
            .map(|(team, games)| (team, TeamLineupUsage::from_games(&games)))
            .collect();
        Self { by_team }
    }

    /// Computes the log of the possessions of `lineup`, centered on the mean for `team`. Returns 0
    /// for a lineup that has not played.
    pub fn compute_log_usage(&self, team: Team, lineup: &Lineup) -> f64 {
        let Some(usage) = self.by_team.get(&team) else {
            return 0.0;
        };
        usage.possessions.get(lineup).map_or(0.0, |&count| {
            compute_log_count(count) - usage.mean_log_possessions
        })
    }

    /// Computes each player's share of the possessions of all players.
    pub fn compute_player_shares(&self) -> BTreeMap<PlayerId, f64> {
        let mut counts = FxHashMap::<PlayerId, u32>::default();
        for (lineup, count) in self.by_team.values().flat_map(|usage| &usage.possessions) {
            for &id in lineup {
                *counts.entry(id).or_default() += count;
            }
        }
        let total_count = counts
            .values()
            .copied()
            .map(f64::from)
            .sum::<f64>()
            .max(1.0);
        counts
            .into_iter()
            .map(|(id, count)| (id, f64::from(count) / total_count))
            .collect()
    }
}

/// Computes the natural logarithm of `count`, treating 0 as 1.
fn compute_log_count(count: u32) -> f64 {
    f64::from(count.max(1)).ln()
}
