//! Selects the tables and columns that are loaded for a game.

#[cfg(doc)]
use onfloor_core::Game;

/// The parts of a game to load in addition to its header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Projection {
    /// Whether to load [`Game::stints`].
    pub stints: bool,
    /// Whether to load [`Game::possessions`]. Implies `stints`.
    pub possessions: bool,
    /// Whether to load [`Game::players`].
    pub players: bool,
    /// Whether to load [`Game::plays`], and `began_after` in possessions. Implies `stints`.
    pub plays: bool,
    /// Whether to leave at zero the box-score counts of stints, and the clocks, lead and shot
    /// counts of possessions.
    pub points_only: bool,
}

impl Projection {
    /// Loads headers only.
    pub const HEADERS: Self = Self {
        stints: false,
        possessions: false,
        players: false,
        plays: false,
        points_only: false,
    };
    /// Loads headers and stints.
    pub const STINTS: Self = Self {
        stints: true,
        ..Self::HEADERS
    };
    /// Loads every table that exists in all format versions.
    pub const ALL_EXCEPT_PLAYS: Self = Self {
        possessions: true,
        players: true,
        ..Self::STINTS
    };

    /// Returns whether stints are loaded, either on request or because another part needs them.
    pub fn includes_stints(self) -> bool {
        self.stints || self.possessions || self.plays
    }
}
