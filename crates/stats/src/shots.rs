//! Shot counts by zone, for a side and for its opponents.

use std::ops::AddAssign;

use onfloor_core::{Game, OffenseDefense, Phase, PlayOutcome, ShotZone, Side};
use onfloor_model::Estimate;

/// The field-goal counts of one zone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ZoneShotCounts {
    /// The number of attempts.
    pub attempted: u32,
    /// The number of made shots.
    pub made: u32,
    /// The number of made shots with an assist.
    pub assisted: u32,
}

impl ZoneShotCounts {
    /// Estimates the field-goal percentage.
    pub fn estimate_accuracy(self) -> Estimate {
        Estimate::from_proportion(self.made, self.attempted)
    }

    /// Estimates the percentage of made shots that were assisted.
    pub fn estimate_assisted_share(self) -> Estimate {
        Estimate::from_proportion(self.assisted, self.made)
    }
}

impl AddAssign for ZoneShotCounts {
    fn add_assign(&mut self, other: Self) {
        self.attempted += other.attempted;
        self.made += other.made;
        self.assisted += other.assisted;
    }
}

/// The shot counts of one offense, by zone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ShotChart {
    /// Indexed by [`get_zone_index`].
    zones: [ZoneShotCounts; ShotZone::ALL.len() + 1],
    /// The number of threes without coordinates, which may or may not be corner threes.
    pub unlocated_threes: u32,
}

impl ShotChart {
    /// Returns the counts of `zone`. `None` selects the twos of unknown distance.
    pub fn get_zone(&self, zone: Option<ShotZone>) -> ZoneShotCounts {
        self.zones[get_zone_index(zone)]
    }

    /// Estimates the percentage of all attempts that are from `zone`.
    pub fn estimate_zone_share(&self, zone: Option<ShotZone>) -> Estimate {
        Estimate::from_proportion(self.get_zone(zone).attempted, self.sum_zones().attempted)
    }

    /// Sums the counts of all zones.
    pub fn sum_zones(&self) -> ZoneShotCounts {
        let mut sum = ZoneShotCounts::default();
        for counts in self.zones {
            sum += counts;
        }
        sum
    }
}

/// Returns the discriminant of `zone`, or the following index for a two of unknown distance.
fn get_zone_index(zone: Option<ShotZone>) -> usize {
    zone.map_or(ShotZone::ALL.len(), |zone| zone as usize)
}

/// A side's own shots in `offense`, and its opponents' shots in `defense`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ShotProfile(pub OffenseDefense<ShotChart>);

impl ShotProfile {
    /// Computes the profile of `side` in each stint of `game`, whose plays must be loaded.
    pub fn compute_by_stint(game: &Game, side: Side) -> Vec<Self> {
        let mut profiles = vec![Self::default(); game.stints.len()];
        for play in &game.plays {
            let PlayOutcome::Shot {
                zone,
                has_location,
                made,
                assisted,
            } = play.outcome
            else {
                continue;
            };
            let phase = if play.side == side {
                Phase::Offense
            } else {
                Phase::Defense
            };
            let chart = &mut profiles[usize::from(play.stint)].0[phase];
            chart.zones[get_zone_index(zone)] += ZoneShotCounts {
                attempted: 1,
                made: made.into(),
                assisted: assisted.into(),
            };
            chart.unlocated_threes += u32::from(zone == Some(ShotZone::Three) && !has_location);
        }
        profiles
    }
}

impl AddAssign<&ShotProfile> for ShotProfile {
    fn add_assign(&mut self, other: &Self) {
        for phase in Phase::BOTH {
            let chart = &mut self.0[phase];
            let other_chart = &other.0[phase];
            for (sum, counts) in chart.zones.iter_mut().zip(other_chart.zones) {
                *sum += counts;
            }
            chart.unlocated_threes += other_chart.unlocated_threes;
        }
    }
}
