//! Betting lines. They are evaluated as a candidate, and are never an input to a model.

use std::collections::BTreeMap;

use onfloor_core::GameId;

/// The betting market's prediction of one game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BettingLine {
    /// The home margin, which is the negated home spread.
    pub margin: f64,
    /// The sum of both teams' points.
    pub total: Option<f64>,
}

/// Betting lines by game.
pub type BettingLines = BTreeMap<GameId, BettingLine>;
