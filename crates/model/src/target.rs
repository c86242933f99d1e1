//! The quantities that players can be rated on.

use serde::{Deserialize, Serialize};

/// The quantity that players are rated on: points, one of the four factors, or shots at the rim.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum RatingTarget {
    /// Points per possession.
    #[default]
    Points,
    /// Effective field-goal percentage.
    Shooting,
    /// Turnovers per possession, negated so that higher is better.
    Turnovers,
    /// The offense's share of the rebounds credited to players.
    Rebounding,
    /// Free-throw attempts per possession.
    FreeThrows,
    /// Shots at the rim per possession.
    RimAttempts,
    /// Field-goal percentage at the rim.
    RimAccuracy,
}

impl RatingTarget {
    /// Returns whether the target is computed from [`Game::plays`](onfloor_core::Game::plays).
    pub fn requires_plays(self) -> bool {
        matches!(self, Self::RimAttempts | Self::RimAccuracy)
    }
}
