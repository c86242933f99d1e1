//! Offense and defense, and a pair of values indexed by them.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::home_away::Side;

/// A team's phase of play: offense or defense.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    /// The team has possession.
    Offense,
    /// The opponent has possession.
    Defense,
}

impl Phase {
    /// Both phases, offense first.
    pub const BOTH: [Self; 2] = [Self::Offense, Self::Defense];

    /// Returns the opponent's phase.
    pub fn opposite(self) -> Self {
        match self {
            Self::Offense => Self::Defense,
            Self::Defense => Self::Offense,
        }
    }

    /// Returns 1 for offense and -1 for defense: the factor that converts an effect on points
    /// scored into a rating where higher is better.
    pub fn sign(self) -> f64 {
        match self {
            Self::Offense => 1.0,
            Self::Defense => -1.0,
        }
    }

    /// Returns the side that has possession while `side` is in this phase.
    pub fn get_offense_side(self, side: Side) -> Side {
        match self {
            Self::Offense => side,
            Self::Defense => side.opposite(),
        }
    }
}

/// One value for each [`Phase`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OffenseDefense<T> {
    /// The value for offense.
    pub offense: T,
    /// The value for defense.
    pub defense: T,
}

impl<T> OffenseDefense<T> {
    /// Creates a pair by calling `get_value` for offense, then for defense.
    pub fn from_fn(mut get_value: impl FnMut(Phase) -> T) -> Self {
        Self {
            offense: get_value(Phase::Offense),
            defense: get_value(Phase::Defense),
        }
    }

    /// Applies `convert` to the offense value, then to the defense value.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> OffenseDefense<U> {
        OffenseDefense {
            offense: convert(self.offense),
            defense: convert(self.defense),
        }
    }
}

impl OffenseDefense<f64> {
    /// Splits the rating `net` equally between offense and defense.
    pub fn from_net(net: f64) -> Self {
        Self {
            offense: net / 2.0,
            defense: net / 2.0,
        }
    }

    /// Returns the net rating, `offense + defense`. Higher is better for both components.
    pub fn net(self) -> f64 {
        self.offense + self.defense
    }
}

impl<T> Index<Phase> for OffenseDefense<T> {
    type Output = T;

    fn index(&self, phase: Phase) -> &T {
        match phase {
            Phase::Offense => &self.offense,
            Phase::Defense => &self.defense,
        }
    }
}

impl<T> IndexMut<Phase> for OffenseDefense<T> {
    fn index_mut(&mut self, phase: Phase) -> &mut T {
        match phase {
            Phase::Offense => &mut self.offense,
            Phase::Defense => &mut self.defense,
        }
    }
}
