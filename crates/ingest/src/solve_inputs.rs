//! The inputs of the lineup engine other than the plays.

use onfloor_core::{OfficialGame, RepairLevel};

use crate::{Correction, CountingRules, InputLimits, MinutesTolerance, PlayerNameIndex};

/// Everything other than its plays that affects how a game is solved.
#[derive(Clone, Copy)]
pub struct SolveInputs<'a> {
    /// The league's counting rules.
    pub rules: &'a CountingRules,
    /// The limits, of which the engine reads `lineup_search_steps`.
    pub limits: &'a InputLimits,
    /// The game's reference data. The engine never reads its plus-minus, which the audit checks.
    pub official: Option<&'a OfficialGame>,
    /// The accuracy of the official minutes of the game's season.
    pub minutes_tolerance: MinutesTolerance,
    /// The index that maps names to player ids.
    pub name_index: &'a PlayerNameIndex,
    /// The game's corrections.
    pub corrections: &'a [Correction],
    /// Which repairs and corrections are allowed.
    pub repair_level: RepairLevel,
}
