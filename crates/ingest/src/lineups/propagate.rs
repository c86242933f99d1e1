//! One pass over a team's period in time order, which finds its starters and every conflict.

use onfloor_core::{Clock, ParticipantIndex};

use super::{
    constraints::{LineupConstraints, Movement},
    rotation::SubstitutionBatch,
};
use crate::player_set::PlayerSet;

/// The part of a period in which an error can explain one conflict of `player`. The error is either
/// a wrong row of that player, or a movement that no row logs.
#[derive(Debug, Clone, Copy)]
pub(super) struct ErrorWindow {
    pub player: ParticipantIndex,
    /// The movement that would explain the conflict. `None` if either could.
    pub movement: Option<Movement>,
    pub start: Clock,
    pub end: Clock,
}

impl ErrorWindow {
    /// Returns whether `clock` is in the window, which includes both ends.
    pub fn contains_clock(&self, clock: Clock) -> bool {
        (self.end..=self.start).contains(&clock)
    }

    /// Returns whether `movement` would explain the conflict.
    pub fn accepts_movement(&self, movement: Movement) -> bool {
        self.movement.is_none_or(|expected| expected == movement)
    }
}

/// The result of [`propagate_constraints`].
#[derive(Default)]
pub(super) struct Propagation {
    /// The players who must have started. There may be fewer or more than five.
    pub starters: PlayerSet,
    /// Every player that the period's rows put on the floor or on the bench.
    pub observed: PlayerSet,
    /// The players whose rows are ambiguous or contradictory, so that their time is unknown.
    pub undetermined: PlayerSet,
    /// The players who first cannot be where the rows put them, and the clock of those rows.
    pub first_conflict: Option<(PlayerSet, Clock)>,
    /// One for each two consecutive rows of a player that contradict each other.
    pub contradictions: Vec<ErrorWindow>,
    /// If there are more than five starters, the entry that would remove each from their number.
    pub starter_entries: Vec<ErrorWindow>,
    /// The index of the first substitution that has several candidate pairs of players.
    pub ambiguous_index: Option<usize>,
}

impl Propagation {
    /// Returns windows of which every solution has an error in at least one.
    pub fn select_error_windows(&self) -> &[ErrorWindow] {
        let shortest =
            (self.contradictions.iter()).min_by_key(|window| window.start.0 - window.end.0);
        shortest.map_or(&self.starter_entries, std::slice::from_ref)
    }

    /// Returns a lower bound on the number of errors that explain the conflicts, other than those
    /// for which `is_explained` is true. One error changes the rows of at most two players.
    pub fn compute_min_errors(&self, is_explained: impl Fn(&ErrorWindow) -> bool) -> usize {
        let contradicted: PlayerSet = (self.contradictions.iter())
            .filter(|window| !is_explained(window))
            .map(|window| window.player)
            .collect();
        let entry_count = (self.starter_entries.iter())
            .filter(|window| is_explained(window))
            .count();
        let excess_starter_count = self.starters.len().saturating_sub(5 + entry_count);
        contradicted.len().max(excess_starter_count).div_ceil(2)
    }
}

/// Infers the starters: a player who must be on the floor before entering is a starter.
///
/// The candidates of an ambiguous substitution may be anywhere after it, so every conflict holds
/// for each choice among them.
pub(super) fn propagate_constraints(constraints: &LineupConstraints) -> Propagation {
    let mut result = Propagation {
        starters: constraints.starters,
        observed: constraints.starters,
        ..Propagation::default()
    };
    let mut on_floor = constraints.starters;
    let mut on_bench = PlayerSet::default();
    // Players whose first row on some clock is a substitution out.
    let mut leaving_first = PlayerSet::default();
    // The clocks of each starter's first row, and of each player's latest row.
    let mut first_clocks = [constraints.period_length; PlayerSet::CAPACITY];
    let mut latest_clocks = first_clocks;
    let mut presences = constraints.presences.iter().peekable();
    let mut next_index = 0;

    loop {
        let remaining = &constraints.substitutions[next_index..];
        let presence_clock = presences.peek().map(|presence| presence.clock);
        // The clock counts down, so the earlier time is the larger.
        let Some(clock) = presence_clock.max(remaining.first().map(|next| next.clock)) else {
            break;
        };
        let batch_size = remaining
            .iter()
            .take_while(|next| next.clock == clock)
            .count();
        let substitutions = &remaining[..batch_size];
        let mut undetermined = PlayerSet::default();
        for (index, substitution) in (next_index..).zip(substitutions) {
            for candidates in [substitution.leaving, substitution.entering] {
                if candidates.get_single().is_none() {
                    undetermined |= candidates;
                    result.ambiguous_index.get_or_insert(index);
                }
            }
        }
        let batch = SubstitutionBatch::from_substitutions(substitutions);
        let present = presences
            .next_if(|presence| presence.clock == clock)
            .map_or_else(PlayerSet::default, |presence| presence.players);

        // A player who is substituted on this clock may have acted before or after the
        // substitution.
        let required = ((present - batch.involved) | batch.leaving) - undetermined;
        let entering = batch.entering - undetermined;
        let must_enter = (required & on_bench) | (batch.leaving_twice - undetermined);
        let must_leave = (entering & on_floor) | (batch.entering_twice - undetermined);
        for (players, movement) in [(must_enter, Movement::Enter), (must_leave, Movement::Leave)] {
            for player in players.iter() {
                result.contradictions.push(ErrorWindow {
                    player,
                    movement: Some(movement),
                    start: latest_clocks[usize::from(player)],
                    end: clock,
                });
            }
        }
        for player in (required - result.observed).iter() {
            result.starters |= player.into();
            first_clocks[usize::from(player)] = clock;
        }
        if !(must_enter | must_leave).is_empty() {
            (result.first_conflict).get_or_insert((must_enter | must_leave, clock));
        } else if result.starters.len() > 5 {
            (result.first_conflict).get_or_insert((result.starters, clock));
        }

        undetermined |= batch.leaving_twice | batch.entering_twice;
        on_floor = batch.apply_to_lineup(on_floor | required) - undetermined;
        on_bench = ((on_bench - required) | batch.leaving) - entering - undetermined;
        for player in (required | entering).iter() {
            latest_clocks[usize::from(player)] = clock;
        }
        result.observed |= required | entering | undetermined;
        result.undetermined |= undetermined | must_enter | must_leave;
        leaving_first |= batch.leaving_first;
        next_index += batch_size;
    }

    // Leaving and re-entering on one clock is weak evidence, used only to complete the lineup.
    let with_probable = result.starters | (leaving_first - result.observed);
    if with_probable.len() == 5 {
        result.starters = with_probable;
    } else if result.starters.len() > 5 {
        let create_entry = |player| ErrorWindow {
            player,
            movement: Some(Movement::Enter),
            start: constraints.period_length,
            end: first_clocks[usize::from(player)],
        };
        let inferred_starters = result.starters - constraints.starters;
        result.starter_entries = inferred_starters.iter().map(create_entry).collect();
    }
    result
}
