//! Selects the combinations of one rotation for each period that best match the official minutes.
//!
//! This is branch and bound: a partial combination is abandoned once too many players cannot reach
//! their official time, whichever rotations the remaining periods take. All times are in tenths of
//! a second.

use std::ops::RangeInclusive;

use onfloor_core::ParticipantIndex;

use super::{rotation::Rotation, search::SearchBudget, unresolved_reason::UnresolvedReason};
use crate::player_set::PlayerSet;

/// Requires one player's time on the floor to be within `tolerance` of `official_time`.
pub(super) struct TimeConstraint {
    pub player: ParticipantIndex,
    pub official_time: i32,
    pub tolerance: i32,
    /// The rounding error of `official_time`. `None` if the reference data omits the player.
    pub rounding_error: Option<i32>,
    /// A player whose side is unknown may have played only for the other team.
    pub is_side_unknown: bool,
}

impl TimeConstraint {
    /// Returns the distance from the official time to the nearest time in `range`.
    fn compute_distance(&self, range: TimeRange) -> i32 {
        if self.is_side_unknown && range.min == 0 {
            return 0;
        }
        let nearest_time = self.official_time.clamp(range.min, range.max);
        self.official_time
            .saturating_sub(nearest_time)
            .saturating_abs()
    }
}

/// The bounds on one player's time.
#[derive(Clone, Copy)]
struct TimeRange {
    min: i32,
    max: i32,
}

impl TimeRange {
    fn add_times(self, min: i32, max: i32) -> Self {
        Self {
            min: self.min + min,
            max: self.max + max,
        }
    }
}

/// The combinations that have the fewest mismatched players.
pub(super) struct BestCombinations {
    /// The number of mismatched players in each combination.
    pub mismatch_count: usize,
    /// The players who are mismatched in any of the combinations.
    pub mismatched: PlayerSet,
    /// For each period and candidate rotation, whether any of the combinations contains it.
    pub is_selected: Vec<Vec<bool>>,
}

/// The times of one period's candidate rotations.
struct PeriodTimes {
    period_index: usize,
    /// For each rotation, the time of each constrained player.
    rotation_times: Vec<Vec<i32>>,
}

/// The search over one team's candidate rotations.
pub(super) struct CombinationSearch<'a> {
    constraints: &'a [TimeConstraint],
    candidates: &'a [&'a [Rotation]],
    /// The periods that have candidates, in ascending order of their number.
    periods: Vec<PeriodTimes>,
    /// For each depth, each constrained player's time in `periods[depth..]` and dropped periods.
    remaining_ranges: Vec<Vec<TimeRange>>,
}

impl<'a> CombinationSearch<'a> {
    /// `candidates` has the rotations of each period. `dropped_time` is the length of the periods
    /// that have none, of which any player may have played any part.
    pub fn new(
        constraints: &'a [TimeConstraint],
        candidates: &'a [&'a [Rotation]],
        dropped_time: i32,
    ) -> Self {
        let sum_times = |rotation: &Rotation| {
            let players = constraints.iter().map(|constraint| constraint.player);
            Vec::from_iter(players.map(|player| rotation.sum_player_time(player)))
        };
        let mut periods: Vec<PeriodTimes> = candidates
            .iter()
            .enumerate()
            .filter(|(_, rotations)| !rotations.is_empty())
            .map(|(period_index, rotations)| PeriodTimes {
                period_index,
                rotation_times: rotations.iter().map(sum_times).collect(),
            })
            .collect();
        periods.sort_by_key(|period| period.rotation_times.len());

        let dropped_range = TimeRange {
            min: 0,
            max: dropped_time,
        };
        let mut ranges = vec![dropped_range; constraints.len()];
        let mut remaining_ranges = vec![ranges.clone()];
        for period in periods.iter().rev() {
            for (index, range) in ranges.iter_mut().enumerate() {
                let times = period.rotation_times.iter().map(|times| times[index]);
                *range =
                    range.add_times(times.clone().min().unwrap_or(0), times.max().unwrap_or(0));
            }
            remaining_ranges.push(ranges.clone());
        }
        remaining_ranges.reverse();
        Self {
            constraints,
            candidates,
            periods,
            remaining_ranges,
        }
    }

    /// Returns the largest distance, beyond its rounding error, from an official time to the times
    /// that the candidates allow. Returns `None` if no player has an official time.
    pub fn compute_max_error(&self) -> Option<i32> {
        self.constraints
            .iter()
            .zip(&self.remaining_ranges[0])
            .filter_map(|(constraint, &range)| {
                Some((constraint.compute_distance(range) - constraint.rounding_error?).max(0))
            })
            .max()
    }

    /// Returns the time that each player may have in one more period, and still match.
    pub fn list_allowed_times(&self) -> Vec<(ParticipantIndex, RangeInclusive<i32>)> {
        self.constraints
            .iter()
            .zip(&self.remaining_ranges[0])
            .filter(|(constraint, _)| !constraint.is_side_unknown)
            .map(|(constraint, range)| {
                let time = constraint.official_time;
                let min = time.saturating_sub(range.max + constraint.tolerance);
                let max = time.saturating_add(constraint.tolerance - range.min);
                (constraint.player, min..=max)
            })
            .collect()
    }

    /// Returns the best combinations, unless they have more than `max_mismatch_count` mismatched
    /// players.
    pub fn find_best(
        &self,
        max_mismatch_count: usize,
        budget: &mut SearchBudget,
    ) -> Result<Option<BestCombinations>, UnresolvedReason> {
        let zero_times = vec![0; self.constraints.len()];
        let mut best = BestCombinations {
            mismatch_count: 0,
            mismatched: PlayerSet::default(),
            is_selected: self
                .candidates
                .iter()
                .map(|rotations| vec![false; rotations.len()])
                .collect(),
        };
        while best.mismatch_count <= max_mismatch_count {
            if self.explore_period(0, &zero_times, &mut best, budget)? {
                return Ok(Some(best));
            }
            best.mismatch_count += 1;
        }
        Ok(None)
    }

    /// Adds to `best` every completion of `times`, the sum over `periods[..depth]`, that has at
    /// most `best.mismatch_count` mismatched players. Returns whether there is any.
    fn explore_period(
        &self,
        depth: usize,
        times: &[i32],
        best: &mut BestCombinations,
        budget: &mut SearchBudget,
    ) -> Result<bool, UnresolvedReason> {
        budget.consume_step()?;
        let mismatched: PlayerSet = self
            .constraints
            .iter()
            .zip(times.iter().zip(&self.remaining_ranges[depth]))
            .filter(|&(constraint, (&time, range))| {
                constraint.compute_distance(range.add_times(time, time)) > constraint.tolerance
            })
            .map(|(constraint, _)| constraint.player)
            .collect();
        if mismatched.len() > best.mismatch_count {
            return Ok(false);
        }
        let Some(period) = self.periods.get(depth) else {
            best.mismatched |= mismatched;
            return Ok(true);
        };
        let mut has_completion = false;
        let mut sums = Vec::with_capacity(times.len());
        for (rotation_index, rotation_times) in period.rotation_times.iter().enumerate() {
            sums.clear();
            sums.extend(times.iter().zip(rotation_times).map(|(a, b)| a + b));
            if self.explore_period(depth + 1, &sums, best, budget)? {
                best.is_selected[period.period_index][rotation_index] = true;
                has_completion = true;
            }
        }
        Ok(has_completion)
    }
}
