//! Enumerates the single feed errors that could explain a conflict, each with the edit that undoes
//! it.

use std::cmp::Reverse;

use onfloor_core::Clock;

use super::{
    constraints::{LineupConstraints, Movement, PlayTime, Substitution},
    feed_error::FeedError,
    propagate::ErrorWindow,
};
use crate::player_set::PlayerSet;

/// An edit of [`LineupConstraints`]. Each `index` refers to its presences or its substitutions.
pub(super) enum ConstraintEdit {
    RemovePresence {
        index: usize,
        player: PlayerSet,
    },
    ReplaceSubstitution {
        index: usize,
        replacement: Substitution,
    },
    RemoveSubstitution {
        index: usize,
    },
    InsertSubstitution(Substitution),
}

impl ConstraintEdit {
    pub fn apply_to_constraints(self, constraints: &mut LineupConstraints) {
        let LineupConstraints {
            presences,
            substitutions,
            ..
        } = constraints;
        match self {
            Self::RemovePresence { index, player } => {
                presences[index].players = presences[index].players - player
            }
            Self::ReplaceSubstitution { index, replacement } => substitutions[index] = replacement,
            Self::RemoveSubstitution { index } => {
                substitutions.remove(index);
            }
            Self::InsertSubstitution(substitution) => substitutions.push(substitution),
        }
        substitutions
            .sort_by_key(|substitution| (Reverse(substitution.clock), substitution.play_index));
    }

    /// Returns whether this edit of `constraints` changes a row of the player of `window` within
    /// it, or adds its movement there.
    pub fn can_explain(&self, window: &ErrorWindow, constraints: &LineupConstraints) -> bool {
        let is_in_window = |players: PlayerSet, clock| {
            players.contains(window.player) && window.contains_clock(clock)
        };
        let removes_row = |index: usize| {
            let logged = &constraints.substitutions[index];
            is_in_window(logged.leaving | logged.entering, logged.clock)
        };
        let adds_movement = |added: &Substitution| {
            let players = (window.movement).map_or(added.leaving | added.entering, |movement| {
                added.get_players(movement)
            });
            is_in_window(players, added.clock)
        };
        match self {
            Self::RemovePresence { index, player } => {
                is_in_window(*player, constraints.presences[*index].clock)
            }
            Self::ReplaceSubstitution { index, replacement } => {
                removes_row(*index) || adds_movement(replacement)
            }
            Self::RemoveSubstitution { index } => removes_row(*index),
            Self::InsertSubstitution(substitution) => adds_movement(substitution),
        }
    }
}

/// The single errors that can explain at least one of `windows`.
pub(super) struct ErrorHypotheses<'a> {
    pub constraints: &'a LineupConstraints,
    pub windows: &'a [ErrorWindow],
    /// The players that an error may involve in addition to the player of a window.
    pub teammates: PlayerSet,
}

impl ErrorHypotheses<'_> {
    /// Returns each error whose edit satisfies `predicate`, with that edit.
    pub fn list_errors(
        &self,
        predicate: impl Fn(&ConstraintEdit) -> bool,
    ) -> Vec<(FeedError, ConstraintEdit)> {
        let mut hypotheses = Vec::new();
        let mut visit = |error, edit| {
            if predicate(&edit) {
                hypotheses.push((error, edit));
            }
        };
        self.visit_misattributed_plays(&mut visit);
        for index in 0..self.constraints.substitutions.len() {
            self.visit_wrong_substitutes(index, &mut visit);
            self.visit_mistimed_substitutions(index, &mut visit);
        }
        self.visit_missing_substitutions(&mut visit);
        hypotheses
    }

    /// Returns the players whose windows contain `clock`, and accept `movement` if it is given.
    fn collect_players(&self, clock: Clock, movement: Option<Movement>) -> PlayerSet {
        self.windows
            .iter()
            .filter(|window| window.contains_clock(clock))
            .filter(|window| movement.is_none_or(|movement| window.accepts_movement(movement)))
            .map(|window| window.player)
            .collect()
    }

    fn iter_stoppages(&self) -> impl Iterator<Item = &PlayTime> {
        (self.constraints.play_times.iter()).filter(|time| time.is_stoppage)
    }

    /// A play may belong to another player.
    fn visit_misattributed_plays(&self, visit: &mut impl FnMut(FeedError, ConstraintEdit)) {
        for (index, presence) in self.constraints.presences.iter().enumerate() {
            let clock = presence.clock;
            for player in (presence.players & self.collect_players(clock, None)).iter() {
                let edit = ConstraintEdit::RemovePresence {
                    index,
                    player: player.into(),
                };
                visit(FeedError::MisattributedPlay { player, clock }, edit);
            }
        }
    }

    /// The substitution at `index` may name a wrong player, or have its players reversed.
    fn visit_wrong_substitutes(
        &self,
        index: usize,
        visit: &mut impl FnMut(FeedError, ConstraintEdit),
    ) {
        let logged = self.constraints.substitutions[index];
        let clock = logged.clock;
        let conflicting = self.collect_players(clock, None);
        // Anyone can replace a conflicting player; only such a player can replace anyone else.
        let iter_alternatives = |movement| {
            let named = logged.get_players(movement);
            let pool = if named.intersects(conflicting) {
                self.teammates
            } else {
                self.collect_players(clock, Some(movement))
            };
            (pool - named).iter().map(PlayerSet::from)
        };
        let reversed = (logged.leaving | logged.entering)
            .intersects(conflicting)
            .then_some((logged.entering, logged.leaving));
        let pairs = iter_alternatives(Movement::Leave)
            .map(|leaving| (leaving, logged.entering))
            .chain(iter_alternatives(Movement::Enter).map(|entering| (logged.leaving, entering)))
            .chain(reversed);
        for (leaving, entering) in pairs.filter(|(leaving, entering)| leaving != entering) {
            let replacement = Substitution {
                leaving,
                entering,
                ..logged
            };
            let edit = ConstraintEdit::ReplaceSubstitution { index, replacement };
            visit(FeedError::WrongSubstitute { clock }, edit);
        }
    }

    /// The substitution at `index` may have happened at another stoppage, or not at all.
    fn visit_mistimed_substitutions(
        &self,
        index: usize,
        visit: &mut impl FnMut(FeedError, ConstraintEdit),
    ) {
        let logged = self.constraints.substitutions[index];
        let clock = logged.clock;
        let named = logged.leaving | logged.entering;
        if !(self.windows.iter()).any(|window| named.contains(window.player)) {
            return;
        }
        let mut visit_if_relevant = |error, edit: ConstraintEdit| {
            if (self.windows.iter()).any(|window| edit.can_explain(window, self.constraints)) {
                visit(error, edit);
            }
        };
        for stoppage in self.iter_stoppages().filter(|time| time.clock != clock) {
            let error = FeedError::MistimedSubstitution {
                clock,
                actual_clock: stoppage.clock,
            };
            let replacement = Substitution {
                clock: stoppage.clock,
                play_index: stoppage.last_play_index,
                ..logged
            };
            visit_if_relevant(
                error,
                ConstraintEdit::ReplaceSubstitution { index, replacement },
            );
        }
        visit_if_relevant(
            FeedError::SpuriousSubstitution { clock },
            ConstraintEdit::RemoveSubstitution { index },
        );
    }

    /// The movement of a window may have happened at any of its stoppages, with any teammate.
    fn visit_missing_substitutions(&self, visit: &mut impl FnMut(FeedError, ConstraintEdit)) {
        let windows = self.windows.iter();
        let pairs = windows.flat_map(|window| Movement::BOTH.map(|movement| (window, movement)));
        for (window, movement) in
            pairs.filter(|&(window, movement)| window.accepts_movement(movement))
        {
            let player = window.player;
            let subject = PlayerSet::from(player);
            for stoppage in (self.iter_stoppages()).filter(|time| window.contains_clock(time.clock))
            {
                let clock = stoppage.clock;
                for teammate in (self.teammates - subject).iter().map(PlayerSet::from) {
                    let (leaving, entering) = match movement {
                        Movement::Leave => (subject, teammate),
                        Movement::Enter => (teammate, subject),
                    };
                    let edit = ConstraintEdit::InsertSubstitution(Substitution {
                        clock,
                        leaving,
                        entering,
                        play_index: stoppage.last_play_index,
                    });
                    visit(FeedError::MissingSubstitution { player, clock }, edit);
                }
            }
        }
    }
}
