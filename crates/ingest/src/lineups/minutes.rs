//! Filters a team's rotations by its official minutes. All times are in tenths of a second.
//!
//! Minutes select among the rotations that the plays allow. They replace a period's only rotation
//! only if one more feed error, and no other, makes every time match. They never drop a period.

use std::collections::BTreeMap;

use onfloor_core::{Diagnostic, LineupSource, ParticipantIndex, PlayByPlay, Severity, Side, Team};

use super::{
    combinations::{BestCombinations, CombinationSearch, TimeConstraint},
    constraints::LineupConstraints,
    rotation::{LineupSpan, Rotation},
    search::{MAX_FEED_ERRORS, SearchBudget, find_rotations_for_target},
    time_target::TimeTarget,
    unresolved_reason::UnresolvedReason,
};
use crate::{participants::ParticipantTable, player_set::PlayerSet, solve_inputs::SolveInputs};

/// The maximum error of a time that is rounded to whole minutes.
const ROUNDING_TOLERANCE: i32 = 300;

/// The largest number of mismatched players for which a repair is searched. One feed error moves
/// time between two players, and can change an inferred starter too.
const MAX_REPAIRABLE_MISMATCHES: usize = 4;

/// For each period, its distinct rotations by their spans.
type RotationSets = Vec<BTreeMap<Vec<LineupSpan>, Rotation>>;

/// One team's period, and its remaining candidate rotations.
pub(super) struct TeamPeriod {
    pub constraints: LineupConstraints,
    pub rotations: Result<Vec<Rotation>, UnresolvedReason>,
    pub source: LineupSource,
}

/// The time constraints of one team's players.
pub(super) struct MinutesFilter {
    team: Team,
    constraints: Vec<TimeConstraint>,
    is_complete: bool,
    max_steps: u64,
}

impl MinutesFilter {
    /// Returns `None` if the team has no official minutes.
    pub fn new(
        game: &PlayByPlay,
        side: Side,
        period_count: u8,
        participants: &ParticipantTable,
        inputs: &SolveInputs<'_>,
    ) -> Option<Self> {
        let official = inputs.official?;
        let to_tenths = |seconds: f64| (seconds * 10.0).round() as i32;
        let slack = to_tenths(inputs.rules.minutes_tolerance_seconds);
        let rounded_tolerance = 10 * i32::from(inputs.minutes_tolerance.rounded_seconds);
        let exact_tolerance = 10 * i32::from(inputs.minutes_tolerance.exact_seconds);
        let mut constraints = Vec::new();
        let mut unlisted_constraints = Vec::new();
        let mut max_total_time = 0;
        for (player, participant) in (0..=ParticipantIndex::MAX).zip(&participants.entries) {
            if participant.side == Some(side.opposite()) {
                continue;
            }
            let zero_time = TimeConstraint {
                player,
                official_time: 0,
                tolerance: exact_tolerance,
                rounding_error: None,
                is_side_unknown: participant.side.is_none(),
            };
            let Some(line) = participant.id.and_then(|id| official.get_player(id)) else {
                unlisted_constraints.push(zero_time);
                continue;
            };
            let Some(minutes) = line.minutes else {
                continue;
            };
            let (rounding, season_tolerance) = if minutes.rounded {
                (ROUNDING_TOLERANCE, rounded_tolerance)
            } else {
                (0, exact_tolerance)
            };
            max_total_time += i64::from(minutes.tenths) + i64::from(rounding + slack);
            constraints.push(TimeConstraint {
                official_time: minutes.tenths,
                tolerance: rounding + slack.max(season_tolerance),
                rounding_error: Some(to_tenths(minutes.tolerance_seconds())),
                ..zero_time
            });
        }
        // Only a log that covers the whole game shows that the players missing from it did not
        // play.
        let game_time = to_tenths(game.id.league().compute_game_seconds(period_count));
        let is_complete = max_total_time >= 5 * i64::from(game_time);
        if is_complete {
            constraints.append(&mut unlisted_constraints);
        }
        (!constraints.is_empty()).then_some(Self {
            team: game.teams[side],
            constraints,
            is_complete,
            max_steps: inputs.limits.lineup_search_steps,
        })
    }

    /// Returns whether the official minutes cover the whole game.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Returns the largest error of the official minutes in seconds, beyond their rounding, if the
    /// plays of every period are consistent. Call it before [`Self::filter_rotations`].
    pub fn measure_error(&self, team_periods: &[TeamPeriod]) -> Option<u16> {
        let candidates = list_candidates(team_periods);
        let is_consistent = |rotations: &&[Rotation]| {
            (rotations.first()).is_some_and(|rotation| rotation.assumed_errors.is_empty())
        };
        if !candidates.iter().all(is_consistent) {
            return None;
        }
        let tenths =
            CombinationSearch::new(&self.constraints, &candidates, 0).compute_max_error()?;
        Some(u16::try_from(tenths / 10).unwrap_or(u16::MAX))
    }

    /// Retains the rotations that best match the minutes. Returns a note if they do not match every
    /// player.
    pub fn filter_rotations(
        &self,
        team_periods: &mut [TeamPeriod],
        participants: &ParticipantTable,
    ) -> Option<Diagnostic> {
        let mismatched = self.retain_best_rotations(team_periods)?;
        if mismatched.is_empty() {
            return None;
        }
        let team = self.team;
        let names = participants.format_names(mismatched);
        let text = format!("{team}'s plays disagree with the official minutes of {names}");
        let advice = "The plays were used. If they are wrong, add a correction.";
        Some(Diagnostic::new(Severity::Note, text).with_advice(advice))
    }

    /// Retains each period's best rotations, and returns the players whose time still mismatches.
    /// Returns `None`, and changes nothing, if the search exceeds its step limit.
    fn retain_best_rotations(&self, team_periods: &mut [TeamPeriod]) -> Option<PlayerSet> {
        let candidates = list_candidates(team_periods);
        let dropped_time: i32 = team_periods
            .iter()
            .filter(|team_period| team_period.rotations.is_err())
            .map(|team_period| i32::from(team_period.constraints.period_length.0))
            .sum();
        let best = CombinationSearch::new(&self.constraints, &candidates, dropped_time)
            .find_best(
                self.constraints.len(),
                &mut SearchBudget::new(self.max_steps),
            )
            .ok()??;
        let repairs = self.find_repairs(team_periods, &best, dropped_time);

        for (team_period, is_selected) in team_periods.iter_mut().zip(best.is_selected) {
            team_period.retain_rotations(is_selected, best.mismatched);
        }
        let Some(repairs) = repairs else {
            return Some(best.mismatched);
        };
        let mut is_repaired = true;
        for (team_period, rotations) in team_periods.iter_mut().zip(repairs) {
            is_repaired &= team_period.apply_repair(rotations.into_values().collect());
        }
        Some(if is_repaired {
            PlayerSet::default()
        } else {
            best.mismatched
        })
    }

    /// Assumes one more feed error in each period in turn, and returns the rotations of every
    /// combination under which all times match. Returns `None` if there is none, or if a search was
    /// incomplete, since that cannot show a repair to be the only one.
    fn find_repairs(
        &self,
        team_periods: &[TeamPeriod],
        best: &BestCombinations,
        dropped_time: i32,
    ) -> Option<RotationSets> {
        // Consistent plays can still be wrong, which appears as time moved between two players.
        if best.mismatched.len() < 2 || best.mismatch_count > MAX_REPAIRABLE_MISMATCHES {
            return None;
        }
        let mut repairs: Option<RotationSets> = None;
        for (period_index, TeamPeriod { constraints, .. }) in team_periods.iter().enumerate() {
            let mut candidates = list_candidates(team_periods);
            let error_count = candidates[period_index]
                .first()
                .map(|rotation| rotation.assumed_errors.len());
            let Some(error_count) = error_count.filter(|&count| count < MAX_FEED_ERRORS) else {
                continue;
            };
            let budget = &mut SearchBudget::new(self.max_steps);
            candidates[period_index] = &[];
            let other_periods =
                CombinationSearch::new(&self.constraints, &candidates, dropped_time);
            let target = TimeTarget {
                mismatched: best.mismatched,
                allowed_times: other_periods.list_allowed_times(),
            };
            let alternatives =
                find_rotations_for_target(constraints, &target, error_count + 1, budget).ok()?;
            if alternatives.is_empty() {
                continue;
            }
            candidates[period_index] = &alternatives;
            let search = CombinationSearch::new(&self.constraints, &candidates, dropped_time);
            if let Some(matching) = search.find_best(0, budget).ok()? {
                let sets = repairs.get_or_insert_with(|| vec![BTreeMap::new(); candidates.len()]);
                collect_rotations(&candidates, &matching, sets);
            }
        }
        repairs
    }
}

impl TeamPeriod {
    /// Retains the rotations for which `is_selected` is true. Retains all if they differ in the
    /// time of a `mismatched` player, whose minutes are then no evidence for any of them.
    fn retain_rotations(&mut self, is_selected: Vec<bool>, mismatched: PlayerSet) {
        let Ok(rotations) = &mut self.rotations else {
            return;
        };
        let has_ambiguous_time = |player| {
            let first_time = rotations[0].sum_player_time(player);
            (rotations.iter()).any(|rotation| rotation.sum_player_time(player) != first_time)
        };
        if rotations.len() > 1 && !mismatched.iter().any(has_ambiguous_time) {
            let mut flags = is_selected.into_iter();
            rotations.retain(|_| flags.next() == Some(true));
            self.source = LineupSource::Minutes;
        }
    }

    /// Replaces the rotations with `repaired`, unless that would make a resolved period ambiguous.
    /// Returns whether the period now agrees with `repaired`.
    fn apply_repair(&mut self, repaired: Vec<Rotation>) -> bool {
        match (self.rotations.as_deref(), repaired.as_slice()) {
            (Err(_), _) => true,
            (Ok([current]), [only]) if current.spans == only.spans => true,
            (Ok([_]), [_, _, ..]) => false,
            (Ok(_), _) => {
                self.rotations = Ok(repaired);
                self.source = LineupSource::Minutes;
                true
            }
        }
    }
}

/// Returns the rotations of each period. A dropped period has none.
fn list_candidates(team_periods: &[TeamPeriod]) -> Vec<&[Rotation]> {
    team_periods
        .iter()
        .map(|team_period| team_period.rotations.as_deref().unwrap_or(&[]))
        .collect()
}

/// Adds to each period of `sets` the `candidates` that `combinations` selects.
fn collect_rotations(
    candidates: &[&[Rotation]],
    combinations: &BestCombinations,
    sets: &mut RotationSets,
) {
    for ((set, rotations), flags) in sets
        .iter_mut()
        .zip(candidates)
        .zip(&combinations.is_selected)
    {
        for (rotation, _) in rotations.iter().zip(flags).filter(|(_, flag)| **flag) {
            set.entry(rotation.spans.clone())
                .or_insert_with(|| rotation.clone());
        }
    }
}
