//! Reference records, each tagged with the input that contains it.

use onfloor_core::{GameId, OfficialGame};
use onfloor_ingest::RosterEntry;

use super::input_file::InputKey;

/// A value with the key of the input that it came from.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sourced<T> {
    pub input_key: InputKey,
    pub value: T,
}

impl<T> Sourced<T> {
    pub fn new(input_key: &str, value: T) -> Self {
        Self {
            input_key: input_key.into(),
            value,
        }
    }
}

/// The appearance of a player for a team in one game.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RosterObservation {
    /// The game, or `None` if the observation was migrated from format 1.
    pub game_id: Option<GameId>,
    pub entry: RosterEntry,
}

/// The reference records of one season, from all inputs.
#[derive(Debug, Clone, Default)]
pub(crate) struct SeasonRecords {
    pub games: Vec<Sourced<OfficialGame>>,
    pub roster_observations: Vec<Sourced<RosterObservation>>,
}
