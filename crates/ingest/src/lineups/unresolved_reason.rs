//! The reasons for which a period is dropped.

use std::cmp::Reverse;

use onfloor_core::{Clock, ParticipantIndex, Team};

use super::rotation::Rotation;
use crate::{participants::ParticipantTable, player_set::PlayerSet};

/// Why a team's period has no unique rotation.
#[derive(Debug, Clone, Copy)]
pub(super) enum UnresolvedReason {
    /// A starter has no play, and there are no official minutes to identify the player.
    MissingStarter { known_starters: PlayerSet },
    /// No rotation satisfies the constraints, even with assumed errors.
    Conflict { players: PlayerSet, clock: Clock },
    /// Several rotations satisfy the constraints. They first differ in `players` at `clock`.
    Ambiguous { players: PlayerSet, clock: Clock },
    /// A player on the floor has a name but no id.
    UnidentifiedPlayer { player: ParticipantIndex },
    /// There are no plays from `start` to `end`.
    EventGap { start: Clock, end: Clock },
    /// The search reached `lineup_search_steps`.
    BudgetExhausted,
}

impl UnresolvedReason {
    /// Finds the first player without an id in `rotations`, or else their first difference.
    pub fn from_rotations(rotations: &[Rotation], participants: &ParticipantTable) -> Self {
        let all_players = rotations
            .iter()
            .fold(PlayerSet::default(), |players, rotation| {
                players | rotation.collect_players()
            });
        if let Some(player) = all_players
            .iter()
            .find(|&player| participants[player].id.is_none())
        {
            return Self::UnidentifiedPlayer { player };
        }
        Self::from_difference(rotations.iter())
    }

    /// Finds the first difference between `rotations`, of which there must be at least two.
    pub fn from_difference<'a>(rotations: impl Iterator<Item = &'a Rotation> + Clone) -> Self {
        let mut clocks: Vec<Clock> = rotations
            .clone()
            .flat_map(|rotation| &rotation.spans)
            .map(|span| span.start)
            .collect();
        clocks.sort_by_key(|&clock| Reverse(clock));
        clocks.dedup();
        let first_difference = clocks.into_iter().find_map(|clock| {
            let lineups = rotations
                .clone()
                .map(|rotation| rotation.get_lineup_after(clock));
            let players = lineups.clone().reduce(|a, b| a | b)? - lineups.reduce(|a, b| a & b)?;
            (!players.is_empty()).then_some(Self::Ambiguous { players, clock })
        });
        first_difference.unwrap_or(Self::BudgetExhausted)
    }

    pub fn clock(self) -> Option<Clock> {
        match self {
            Self::Conflict { clock, .. }
            | Self::Ambiguous { clock, .. }
            | Self::EventGap { start: clock, .. } => Some(clock),
            _ => None,
        }
    }

    /// Formats the text of the finding.
    pub fn format_message(self, team: Team, participants: &ParticipantTable) -> String {
        match self {
            Self::MissingStarter { known_starters } => {
                let starter_count = known_starters.len();
                let names = participants.format_names(known_starters);
                format!("the plays show only {starter_count} of {team}'s starters ({names})")
            }
            Self::Conflict { players, clock } => {
                let names = participants.format_names(players);
                format!("{team}'s plays contradict each other at {clock} ({names})")
            }
            Self::Ambiguous { players, clock } => {
                let names = participants.format_names(players);
                format!("{team}'s lineup is ambiguous from {clock} ({names})")
            }
            Self::UnidentifiedPlayer { player } => {
                let name = participants.format_name(player);
                format!("no id is known for {team}'s `{name}`")
            }
            Self::EventGap { start, end } => format!("there are no plays from {start} to {end}"),
            Self::BudgetExhausted => {
                format!("the search for {team}'s lineups exceeded limits.lineup_search_steps")
            }
        }
    }

    pub fn get_advice(self) -> &'static str {
        match self {
            Self::MissingStarter { .. } => {
                "Ingest the player game log or box score, or add an `on_floor` correction."
            }
            Self::UnidentifiedPlayer { .. } => {
                "Ingest the box score, the player game log, or more of the team's games."
            }
            Self::EventGap { .. } => "Rows are missing. Ingest the game from another feed.",
            _ => "Ingest the box score, whose minutes are to the second, or correct the wrong row.",
        }
    }
}
