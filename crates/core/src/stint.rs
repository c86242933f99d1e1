//! Lineups and stints.

use strum::{Display, EnumString, IntoStaticStr};

use crate::{
    box_score::{BoxScoreLine, Stat},
    clock::Clock,
    home_away::{HomeAway, Side},
    player_id::PlayerId,
};

/// Five distinct players, sorted by id.
pub type Lineup = [PlayerId; 5];

/// How a lineup was determined, from the most direct method to the least.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum LineupSource {
    /// A feed or box score lists the period's starters.
    Logged,
    /// The lineup was inferred from the period's events and substitutions.
    Inferred,
    /// The events admit several lineups, of which one matches the official minutes.
    Minutes,
    /// A correction applies to the period.
    Corrected,
}

/// An interval of one period during which neither lineup changes.
#[derive(Debug, Clone, PartialEq)]
pub struct Stint {
    /// The period, starting from 1.
    pub period: u8,
    /// The clock at the start of the stint.
    pub start: Clock,
    /// The clock at the end of the stint, which is always less than `start`.
    pub end: Clock,
    /// The lineup of each side.
    pub players: HomeAway<Lineup>,
    /// The less direct of the two lineups' sources.
    pub lineup_source: LineupSource,
    /// The number of each side's possessions attributed to this stint.
    pub possessions: HomeAway<u16>,
    /// Each side's counts of [`Stat::STINT_STATS`].
    pub counts: HomeAway<BoxScoreLine>,
}

impl Stint {
    /// Returns the stint's duration in seconds.
    pub fn seconds(&self) -> f64 {
        Clock(self.start.0.saturating_sub(self.end.0)).seconds()
    }

    /// Returns the points scored by `side`.
    pub fn points(&self, side: Side) -> u16 {
        self.counts[side][Stat::Points]
    }

    /// Returns the points of `side` minus the opponent's.
    pub fn margin(&self, side: Side) -> i32 {
        i32::from(self.points(side)) - i32::from(self.points(side.opposite()))
    }
}
