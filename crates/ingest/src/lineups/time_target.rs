//! The playing times that a repair of one period must reach.

use std::ops::RangeInclusive;

use onfloor_core::{Clock, ParticipantIndex};

use super::{
    constraints::LineupConstraints,
    propagate::{ErrorWindow, Propagation},
};
use crate::player_set::PlayerSet;

/// What the official minutes require of one period, given the team's other periods.
pub(super) struct TimeTarget {
    /// The players whose times do not match without a repair.
    pub mismatched: PlayerSet,
    /// Each player's allowed time in the period, in tenths of a second.
    pub allowed_times: Vec<(ParticipantIndex, RangeInclusive<i32>)>,
}

impl TimeTarget {
    /// Returns the players whose own rows give them a time that is not allowed. `propagation` must
    /// be that of `constraints`.
    pub fn find_violations(
        &self,
        constraints: &LineupConstraints,
        propagation: &Propagation,
    ) -> PlayerSet {
        let period_time = i32::from(constraints.period_length.0);
        let is_allowed = |player, allowed: &RangeInclusive<i32>| {
            // A player with no row plays either all of the period or none of it.
            if !propagation.observed.contains(player) {
                return allowed.contains(&0) || allowed.contains(&period_time);
            }
            let mut time = period_time * i32::from(propagation.starters.contains(player));
            for substitution in &constraints.substitutions {
                let net_entries = i32::from(substitution.entering.contains(player))
                    - i32::from(substitution.leaving.contains(player));
                time += net_entries * i32::from(substitution.clock.0);
            }
            allowed.contains(&time)
        };
        let violations: PlayerSet = (self.allowed_times.iter())
            .filter(|(player, allowed)| !is_allowed(*player, allowed))
            .map(|&(player, _)| player)
            .collect();
        violations - propagation.undetermined
    }
}

/// Iterates over the windows in which an error can change the time of each of `players`.
pub(super) fn iter_period_windows(
    players: PlayerSet,
    constraints: &LineupConstraints,
) -> impl Iterator<Item = ErrorWindow> {
    players.iter().map(|player| ErrorWindow {
        player,
        movement: None,
        start: constraints.period_length,
        end: Clock(0),
    })
}
