//! Simulated players.

use onfloor_core::{OffenseDefense, Player};

/// A simulated player, with the ground-truth ratings that models estimate.
#[derive(Debug, Clone, PartialEq)]
pub struct SimulatedPlayer {
    /// The player's name and biographical data.
    pub bio: Player,
    /// The true ratings in the current season, in points per 100 possessions. Higher is better.
    pub ability: OffenseDefense<f64>,
}
