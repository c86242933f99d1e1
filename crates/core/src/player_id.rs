//! Player identifiers.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The league's id for a player, or a negative id derived from a name or from an ESPN id.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PlayerId(pub i64);

impl PlayerId {
    /// The exclusive upper bound of ESPN ids. Ids derived from names have a far larger magnitude.
    const ESPN_ID_LIMIT: i64 = 100_000_000;

    /// Creates the id of a player who has only an ESPN id, by negating `espn_id`. Returns `None` if
    /// `espn_id` is outside the range that ESPN uses.
    pub fn from_espn_id(espn_id: i64) -> Option<Self> {
        (1..Self::ESPN_ID_LIMIT)
            .contains(&espn_id)
            .then(|| Self(-espn_id))
    }

    /// Returns whether this id is in the range of [`PlayerId::from_espn_id`].
    pub fn is_espn_id(self) -> bool {
        (1 - Self::ESPN_ID_LIMIT..0).contains(&self.0)
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
