//! A team's rotation through one period.

use onfloor_core::{Clock, ParticipantIndex};

use super::{
    constraints::{LineupConstraints, Substitution},
    feed_error::FeedError,
};
use crate::player_set::PlayerSet;

/// One team's lineup, from `start` until the next substitution.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LineupSpan {
    pub start: Clock,
    pub lineup: PlayerSet,
}

/// One solution for a team's period: its starters and substitutions.
#[derive(Debug, Clone)]
pub(super) struct Rotation {
    pub starters: PlayerSet,
    /// Each has exactly one player leaving and one entering.
    pub substitutions: Vec<Substitution>,
    /// Each lineup with nonzero time. Rotations with equal spans are the same solution.
    pub spans: Vec<LineupSpan>,
    pub assumed_errors: Vec<FeedError>,
}

impl Rotation {
    pub fn new(
        starters: PlayerSet,
        constraints: &LineupConstraints,
        assumed_errors: &[FeedError],
    ) -> Self {
        let mut spans = vec![LineupSpan {
            start: constraints.period_length,
            lineup: starters,
        }];
        let mut lineup = starters;
        for substitutions in constraints
            .substitutions
            .chunk_by(|a, b| a.clock == b.clock)
        {
            let start = substitutions[0].clock;
            if start == Clock(0) {
                continue;
            }
            let previous_lineup = lineup;
            lineup = SubstitutionBatch::from_substitutions(substitutions).apply_to_lineup(lineup);
            if start == constraints.period_length {
                spans[0].lineup = lineup;
            } else if lineup != previous_lineup {
                spans.push(LineupSpan { start, lineup });
            }
        }
        Self {
            starters,
            substitutions: constraints.substitutions.clone(),
            spans,
            assumed_errors: assumed_errors.to_vec(),
        }
    }

    pub fn collect_players(&self) -> PlayerSet {
        self.substitutions
            .iter()
            .fold(self.starters, |players, substitution| {
                players | substitution.entering
            })
    }

    /// Returns the lineup at the end of the period, after any substitutions at 0:00.
    pub fn compute_final_lineup(&self) -> PlayerSet {
        self.substitutions
            .chunk_by(|a, b| a.clock == b.clock)
            .map(SubstitutionBatch::from_substitutions)
            .fold(self.starters, |lineup, batch| batch.apply_to_lineup(lineup))
    }

    pub fn get_lineup_after(&self, clock: Clock) -> PlayerSet {
        self.spans
            .iter()
            .rfind(|span| span.start >= clock)
            .map_or(self.starters, |span| span.lineup)
    }

    /// Returns the substitutions at `clock`.
    pub fn get_substitutions_at(&self, clock: Clock) -> &[Substitution] {
        let start = self
            .substitutions
            .partition_point(|next| next.clock > clock);
        let end = self
            .substitutions
            .partition_point(|next| next.clock >= clock);
        &self.substitutions[start..end]
    }

    /// Returns the time that `player` is on the floor, in tenths of a second.
    pub fn sum_player_time(&self, player: ParticipantIndex) -> i32 {
        self.iter_durations()
            .filter(|(lineup, _)| lineup.contains(player))
            .map(|(_, tenths)| tenths)
            .sum()
    }

    /// Iterates over each lineup and its duration in tenths of a second.
    pub fn iter_durations(&self) -> impl Iterator<Item = (PlayerSet, i32)> {
        let ends = self
            .spans
            .iter()
            .skip(1)
            .map(|span| span.start)
            .chain([Clock(0)]);
        self.spans
            .iter()
            .zip(ends)
            .map(|(span, end)| (span.lineup, i32::from(span.start.0) - i32::from(end.0)))
    }
}

/// The net effect of one team's substitutions on one clock, regardless of their logged order.
#[derive(Default)]
pub(super) struct SubstitutionBatch {
    pub leaving: PlayerSet,
    pub entering: PlayerSet,
    /// The players who leave at least twice more than they enter.
    pub leaving_twice: PlayerSet,
    /// The players who enter at least twice more than they leave.
    pub entering_twice: PlayerSet,
    /// Every player in any of the substitutions.
    pub involved: PlayerSet,
    /// The players whose first row is a substitution out.
    pub leaving_first: PlayerSet,
}

impl SubstitutionBatch {
    pub fn from_substitutions(substitutions: &[Substitution]) -> Self {
        let mut batch = Self::default();
        for substitution in substitutions {
            batch.leaving_first |= substitution.leaving - batch.involved;
            batch.involved |= substitution.leaving | substitution.entering;
        }
        for player in batch.involved.iter() {
            let net_entries: i32 = substitutions
                .iter()
                .map(
                    |Substitution {
                         entering, leaving, ..
                     }| {
                        i32::from(entering.contains(player)) - i32::from(leaving.contains(player))
                    },
                )
                .sum();
            match net_entries {
                0 => {}
                1 => batch.entering |= player.into(),
                -1 => batch.leaving |= player.into(),
                2.. => batch.entering_twice |= player.into(),
                ..-1 => batch.leaving_twice |= player.into(),
            }
        }
        batch
    }

    pub fn apply_to_lineup(&self, lineup: PlayerSet) -> PlayerSet {
        (lineup - self.leaving) | self.entering
    }
}
