//! Possessions.

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

use crate::{clock::Clock, home_away::Side};

/// The makes and attempts of one shot type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ShotCounts {
    /// The number of shots made.
    pub made: u8,
    /// The number of shots attempted.
    pub attempted: u8,
}

impl ShotCounts {
    /// Counts one attempt, and one make if `made` is true.
    pub fn record_attempt(&mut self, made: bool) {
        self.made = self.made.saturating_add(made.into());
        self.attempted = self.attempted.saturating_add(1);
    }
}

/// How a possession started, classified by the event that ended the previous one.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum PossessionStart {
    /// A made field goal or final free throw.
    Make,
    /// A miss that a player rebounded.
    Miss,
    /// A steal.
    LiveTurnover,
    /// The start of a period, a held ball, or a miss or turnover that left the ball dead.
    #[default]
    DeadBall,
}

/// One team's uninterrupted control of the ball.
#[derive(Debug, Clone, PartialEq)]
pub struct Possession {
    /// The index in [`Game::stints`](crate::Game::stints) of the stint that contains the
    /// possession's last shot, turnover or foul.
    pub stint: u16,
    /// The side that has the ball.
    pub offense: Side,
    /// The clock at the start of the possession.
    pub start: Clock,
    /// The clock at the end of the possession.
    pub end: Clock,
    /// The lead of `offense` at the start of the possession.
    pub lead: i16,
    /// The event that ended the previous possession.
    pub began_after: PossessionStart,
    /// The points scored by `offense`.
    pub points: u8,
    /// The three-point makes and attempts.
    pub threes: ShotCounts,
    /// The free-throw makes and attempts.
    pub free_throws: ShotCounts,
}
