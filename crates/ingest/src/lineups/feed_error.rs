//! The kinds of error that one row of a feed can have.

use onfloor_core::{Clock, ParticipantIndex, Team};

use crate::participants::ParticipantTable;

/// One error in the feed, which the search may assume in order to resolve a conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FeedError {
    /// A play is attributed to `player`, who was on the bench.
    MisattributedPlay {
        player: ParticipantIndex,
        clock: Clock,
    },
    /// A logged substitution did not happen.
    SpuriousSubstitution { clock: Clock },
    /// A substitution names the wrong player, or has its two players reversed.
    WrongSubstitute { clock: Clock },
    /// A substitution logged at `clock` happened at `actual_clock`.
    MistimedSubstitution { clock: Clock, actual_clock: Clock },
    /// A substitution of `player` was not logged.
    MissingSubstitution {
        player: ParticipantIndex,
        clock: Clock,
    },
}

impl FeedError {
    pub fn clock(&self) -> Clock {
        match *self {
            Self::MisattributedPlay { clock, .. }
            | Self::SpuriousSubstitution { clock }
            | Self::WrongSubstitute { clock }
            | Self::MistimedSubstitution { clock, .. }
            | Self::MissingSubstitution { clock, .. } => clock,
        }
    }

    /// Formats the text of the finding.
    pub fn format_message(
        &self,
        team: Team,
        period: u8,
        participants: &ParticipantTable,
    ) -> String {
        let description = match *self {
            Self::MisattributedPlay { player, .. } => {
                let name = participants.format_name(player);
                format!("a play names {name}, who was on the bench")
            }
            Self::SpuriousSubstitution { .. } => {
                format!("a substitution logged for {team} never happened")
            }
            Self::WrongSubstitute { .. } => {
                format!("a substitution of {team}'s names the wrong player")
            }
            Self::MistimedSubstitution { actual_clock, .. } => {
                format!("a substitution of {team}'s belongs at {actual_clock}")
            }
            Self::MissingSubstitution { player, .. } => {
                let name = participants.format_name(player);
                format!("a substitution of {name} was not logged")
            }
        };
        format!("period {period} at {}: {description}", self.clock())
    }
}
