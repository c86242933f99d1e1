//! Box-score statistics, and an array indexed by them.

use std::ops::{AddAssign, Index, IndexMut};

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

/// A box-score statistic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Stat {
    /// Points.
    Points,
    /// Field goals made, including three-pointers.
    Fgm,
    /// Field goals attempted, including three-pointers.
    Fga,
    /// Three-pointers made.
    Fg3m,
    /// Three-pointers attempted.
    Fg3a,
    /// Free throws made.
    Ftm,
    /// Free throws attempted.
    Fta,
    /// Offensive rebounds, excluding team rebounds.
    Oreb,
    /// Defensive rebounds, excluding team rebounds.
    Dreb,
    /// Turnovers.
    Tov,
    /// Assists.
    Ast,
    /// Steals.
    Stl,
    /// Blocks.
    Blk,
    /// Personal fouls.
    Pf,
}

impl Stat {
    /// Every statistic, in column order.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The statistics stored for each stint: points, and the inputs of the four factors.
    pub const STINT_STATS: &[Self] = Self::VARIANTS.split_at(Self::Ast as usize).0;

    /// Returns the statistic's column name in the store.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// One value for each [`Stat`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BoxScoreLine<T = u16>([T; Stat::COUNT]);

impl<T> BoxScoreLine<T> {
    /// Creates a line by calling `get_value` for each of [`Stat::ALL`], in order.
    pub fn from_fn(mut get_value: impl FnMut(Stat) -> T) -> Self {
        Self(std::array::from_fn(|index| get_value(Stat::ALL[index])))
    }
}

impl<T> Index<Stat> for BoxScoreLine<T> {
    type Output = T;

    fn index(&self, stat: Stat) -> &T {
        &self.0[stat as usize]
    }
}

impl<T> IndexMut<Stat> for BoxScoreLine<T> {
    fn index_mut(&mut self, stat: Stat) -> &mut T {
        &mut self.0[stat as usize]
    }
}

impl AddAssign<&BoxScoreLine> for BoxScoreLine<f64> {
    fn add_assign(&mut self, other: &BoxScoreLine) {
        for (total, &count) in self.0.iter_mut().zip(&other.0) {
            *total += f64::from(count);
        }
    }
}
