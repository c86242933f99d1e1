//! The home and away sides, and a pair of values indexed by them.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

/// One of the two teams in a game.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The home team.
    Home = 0,
    /// The away team.
    Away = 1,
}

impl Side {
    /// Both sides, home first.
    pub const BOTH: [Self; 2] = [Self::Home, Self::Away];

    /// Returns the opponent's side.
    pub fn opposite(self) -> Self {
        match self {
            Self::Home => Self::Away,
            Self::Away => Self::Home,
        }
    }

    /// Returns 1 for home and -1 for away: the factor that converts a home margin into this side's
    /// margin.
    pub fn sign(self) -> f64 {
        match self {
            Self::Home => 1.0,
            Self::Away => -1.0,
        }
    }
}

/// One value for each [`Side`].
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct HomeAway<T> {
    /// The value for the home team.
    pub home: T,
    /// The value for the away team.
    pub away: T,
}

impl<T> HomeAway<T> {
    /// Creates a pair by calling `get_value` for home, then for away.
    pub fn from_fn(mut get_value: impl FnMut(Side) -> T) -> Self {
        Self {
            home: get_value(Side::Home),
            away: get_value(Side::Away),
        }
    }

    /// Applies `convert` to the home value, then to the away value.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> HomeAway<U> {
        HomeAway {
            home: convert(self.home),
            away: convert(self.away),
        }
    }

    /// Returns the first side, home before away, whose value satisfies `predicate`.
    pub fn find_side(&self, mut predicate: impl FnMut(&T) -> bool) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| predicate(&self[side]))
    }
}

impl<T> HomeAway<Option<T>> {
    /// Converts a pair of options into an optional pair, which is `Some` if both values are.
    pub fn transpose(self) -> Option<HomeAway<T>> {
        Some(HomeAway {
            home: self.home?,
            away: self.away?,
        })
    }
}

impl<T> Index<Side> for HomeAway<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Home => &self.home,
            Side::Away => &self.away,
        }
    }
}

impl<T> IndexMut<Side> for HomeAway<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Home => &mut self.home,
            Side::Away => &mut self.away,
        }
    }
}
