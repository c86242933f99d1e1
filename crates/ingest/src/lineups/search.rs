//! Finds every rotation that satisfies a team's constraints in a period, assuming as few feed
//! errors as possible.
//!
//! This is iterative deepening on the number of errors. Each step
//! [propagates](propagate_constraints) the constraints, and then:
//!
//! - if they conflict, branches on each single error that can explain one of the conflicts;
//! - if a substitution has several candidate pairs of players, branches on each pair;
//! - otherwise records the rotation, completing a short lineup in every possible way.
//!
//! The conflicts bound the search. An error is tried only within a conflict's window, and only if
//! the errors that may still be assumed can explain all the other conflicts. Neither rule excludes
//! a solution. The step limit is a safeguard against corrupt input.

use std::collections::BTreeMap;

use super::{
    constraints::{LineupConstraints, Substitution},
    error_hypotheses::{ConstraintEdit, ErrorHypotheses},
    feed_error::FeedError,
    propagate::{Propagation, propagate_constraints},
    rotation::{LineupSpan, Rotation},
    time_target::{TimeTarget, iter_period_windows},
    unresolved_reason::UnresolvedReason,
};
use crate::player_set::PlayerSet;

/// The maximum number of feed errors assumed in one team's period.
pub(super) const MAX_FEED_ERRORS: usize = 2;

/// The number of rotations beyond which a period is ambiguous even with official minutes.
pub(super) const MAX_ROTATIONS_WITH_MINUTES: usize = 20_000;

/// The number of rotations that suffices to describe an ambiguity that no minutes can resolve.
pub(super) const MAX_ROTATIONS_WITHOUT_MINUTES: usize = 64;

/// The limit on the steps of one search.
pub(super) struct SearchBudget {
    remaining_steps: u64,
}

impl SearchBudget {
    pub fn new(max_steps: u64) -> Self {
        Self {
            remaining_steps: max_steps,
        }
    }

    pub fn consume_step(&mut self) -> Result<(), UnresolvedReason> {
        self.remaining_steps = self
            .remaining_steps
            .checked_sub(1)
            .ok_or(UnresolvedReason::BudgetExhausted)?;
        Ok(())
    }
}

/// Returns the rotations that assume the fewest errors, up to `max_errors`. The period is
/// ambiguous if there are more than `max_rotations`.
pub(super) fn find_simplest_rotations(
    constraints: &LineupConstraints,
    max_errors: usize,
    max_rotations: usize,
    budget: &mut SearchBudget,
) -> Result<Vec<Rotation>, UnresolvedReason> {
    let mut search = RotationSearch::new(max_rotations, budget);
    for error_count in 0..=max_errors {
        search.explore_branches(constraints, error_count)?;
        if !search.solutions.is_empty() {
            return Ok(search.solutions.into_values().collect());
        }
    }
    Err(search
        .first_conflict
        .unwrap_or(UnresolvedReason::MissingStarter {
            known_starters: constraints.starters,
        }))
}

/// Returns the rotations that assume up to `max_errors` errors and may satisfy `target`.
pub(super) fn find_rotations_for_target(
    constraints: &LineupConstraints,
    target: &TimeTarget,
    max_errors: usize,
    budget: &mut SearchBudget,
) -> Result<Vec<Rotation>, UnresolvedReason> {
    let mut search = RotationSearch {
        target: Some(target),
        ..RotationSearch::new(MAX_ROTATIONS_WITH_MINUTES, budget)
    };
    search.explore_branches(constraints, max_errors)?;
    Ok(search.solutions.into_values().collect())
}

struct RotationSearch<'a> {
    budget: &'a mut SearchBudget,
    max_rotations: usize,
    /// The errors assumed on the path to the current step.
    assumed_errors: Vec<FeedError>,
    /// The first rotation found for each distinct list of spans.
    solutions: BTreeMap<Vec<LineupSpan>, Rotation>,
    /// The times to reach, if the search is for a repair that the official minutes require.
    target: Option<&'a TimeTarget>,
    first_conflict: Option<UnresolvedReason>,
}

impl<'a> RotationSearch<'a> {
    fn new(max_rotations: usize, budget: &'a mut SearchBudget) -> Self {
        Self {
            budget,
            max_rotations,
            assumed_errors: Vec::new(),
            solutions: BTreeMap::new(),
            target: None,
            first_conflict: None,
        }
    }

    /// Explores every resolution of the ambiguous substitutions, with up to `max_errors` more
    /// errors.
    fn explore_branches(
        &mut self,
        constraints: &LineupConstraints,
        max_errors: usize,
    ) -> Result<(), UnresolvedReason> {
        // An explicit stack, since a corrupt game can have thousands of consecutive branches.
        let mut pending_branches = Vec::new();
        self.run_step(constraints, max_errors, &mut pending_branches)?;
        let mut branch = None;
        while let Some(substitutions) = pending_branches.pop() {
            let branch = branch.get_or_insert_with(|| constraints.clone());
            branch.substitutions = substitutions;
            self.run_step(branch, max_errors, &mut pending_branches)?;
        }
        Ok(())
    }

    fn run_step(
        &mut self,
        constraints: &LineupConstraints,
        max_errors: usize,
        pending_branches: &mut Vec<Vec<Substitution>>,
    ) -> Result<(), UnresolvedReason> {
        self.budget.consume_step()?;
        let mut propagation = propagate_constraints(constraints);
        let mut suspects = PlayerSet::default();
        if let Some((players, clock)) = propagation.first_conflict {
            self.first_conflict
                .get_or_insert(UnresolvedReason::Conflict { players, clock });
            suspects = players;
        }
        if let Some(target) = self.target {
            let players = target.find_violations(constraints, &propagation);
            (propagation.contradictions).extend(iter_period_windows(players, constraints));
            suspects |= players;
        }
        if !suspects.is_empty() {
            let hypotheses = ErrorHypotheses {
                constraints,
                windows: propagation.select_error_windows(),
                teammates: constraints.eligible | suspects,
            };
            return self.explore_errors(&hypotheses, &propagation, max_errors);
        }
        if let Some(index) = propagation.ambiguous_index {
            pending_branches.extend(expand_substitution(&constraints.substitutions, index));
            return Ok(());
        }
        self.record_rotations(constraints, &propagation)?;
        // Times that are allowed one by one may still match in no combination with other periods.
        let Some(&TimeTarget { mismatched, .. }) = self.target else {
            return Ok(());
        };
        let hypotheses = ErrorHypotheses {
            constraints,
            windows: &Vec::from_iter(iter_period_windows(mismatched, constraints)),
            teammates: constraints.eligible | mismatched,
        };
        self.explore_errors(&hypotheses, &propagation, max_errors)
    }

    /// Records the rotations of consistent `constraints`. Without official minutes, a lineup of
    /// fewer than five cannot be completed, and the period is unresolved whatever else is found.
    fn record_rotations(
        &mut self,
        constraints: &LineupConstraints,
        propagation: &Propagation,
    ) -> Result<(), UnresolvedReason> {
        let known_starters = propagation.starters;
        if known_starters.len() == 5 || constraints.has_minutes {
            let unobserved = constraints.eligible - propagation.observed - known_starters;
            return self.complete_starters(constraints, known_starters, unobserved);
        }
        if self.target.is_some() {
            return Ok(());
        }
        let conflict = self
            .first_conflict
            .filter(|_| !self.assumed_errors.is_empty());
        Err(conflict.unwrap_or(UnresolvedReason::MissingStarter { known_starters }))
    }

    /// Records a rotation for every way to complete `starters` from the `unobserved` players.
    fn complete_starters(
        &mut self,
        constraints: &LineupConstraints,
        starters: PlayerSet,
        mut unobserved: PlayerSet,
    ) -> Result<(), UnresolvedReason> {
        if starters.len() == 5 {
            let rotation = Rotation::new(starters, constraints, &self.assumed_errors);
            self.solutions
                .entry(rotation.spans.clone())
                .or_insert(rotation);
            if self.solutions.len() > self.max_rotations {
                return Err(UnresolvedReason::from_difference(self.solutions.values()));
            }
            return Ok(());
        }
        for player in unobserved.iter().map(PlayerSet::from) {
            self.budget.consume_step()?;
            unobserved = unobserved - player;
            self.complete_starters(constraints, starters | player, unobserved)?;
        }
        Ok(())
    }

    /// Explores the constraints after undoing each of `hypotheses` with which `max_errors` errors
    /// can explain every conflict of `propagation`.
    fn explore_errors(
        &mut self,
        hypotheses: &ErrorHypotheses<'_>,
        propagation: &Propagation,
        max_errors: usize,
    ) -> Result<(), UnresolvedReason> {
        if max_errors == 0 || propagation.compute_min_errors(|_| false) > max_errors {
            return Ok(());
        }
        let max_extra_errors = max_errors - 1;
        let constraints = hypotheses.constraints;
        let is_sufficient = |edit: &ConstraintEdit| {
            propagation.compute_min_errors(|window| edit.can_explain(window, constraints))
                <= max_extra_errors
        };
        let mut edited = None;
        for (error, edit) in hypotheses.list_errors(is_sufficient) {
            let edited = edited.get_or_insert_with(|| constraints.clone());
            edited.presences.clone_from(&constraints.presences);
            edited.substitutions.clone_from(&constraints.substitutions);
            edit.apply_to_constraints(edited);
            self.assumed_errors.push(error);
            let result = self.explore_branches(edited, max_extra_errors);
            self.assumed_errors.pop();
            result?;
        }
        Ok(())
    }
}

/// Returns a copy of `substitutions` for each candidate pair of players of the one at `index`.
fn expand_substitution(
    substitutions: &[Substitution],
    index: usize,
) -> impl Iterator<Item = Vec<Substitution>> {
    let ambiguous = substitutions[index];
    ambiguous
        .leaving
        .iter()
        .flat_map(move |leaving| {
            ambiguous
                .entering
                .iter()
                .map(move |entering| (leaving, entering))
        })
        .filter(|(leaving, entering)| leaving != entering)
        .map(move |(leaving, entering)| {
            let mut substitutions = substitutions.to_vec();
            substitutions[index] = Substitution {
                leaving: leaving.into(),
                entering: entering.into(),
                ..ambiguous
            };
            substitutions
        })
}
