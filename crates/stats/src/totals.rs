//! Sums of stint counts, and the rates derived from them.

use std::{iter::Sum, ops::AddAssign};

use onfloor_core::{BoxScoreLine, Game, OffenseDefense, Phase, Side, Stat, Stint};

/// One side's sums over a set of stints. `offense` holds its own counts, and `defense` holds its
/// opponents'.
///
/// A rate with a zero denominator is NaN, which tables show as missing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StintTotals {
    /// The seconds played.
    pub seconds: f64,
    /// The number of possessions.
    pub possessions: OffenseDefense<u32>,
    /// The points, and the counts that the four factors need.
    pub counts: OffenseDefense<BoxScoreLine<u32>>,
}

impl StintTotals {
    /// Computes the totals of `side` in each stint of `game`.
    pub fn compute_by_stint(game: &Game, side: Side) -> Vec<Self> {
        let compute_stint = |stint| {
            let mut totals = Self::default();
            totals.add_stint(stint, side);
            totals
        };
        game.stints.iter().map(compute_stint).collect()
    }

    /// Adds `stint` from the perspective of `side`.
    pub fn add_stint(&mut self, stint: &Stint, side: Side) {
        self.seconds += stint.seconds();
        for phase in Phase::BOTH {
            let offense_side = phase.get_offense_side(side);
            self.possessions[phase] += u32::from(stint.possessions[offense_side]);
            for &stat in Stat::STINT_STATS {
                self.counts[phase][stat] += u32::from(stint.counts[offense_side][stat]);
            }
        }
    }

    /// Returns the minutes played.
    pub fn minutes(&self) -> f64 {
        self.seconds / 60.0
    }

    /// Computes the points per 100 possessions: scored on offense, or allowed on defense.
    pub fn compute_rating(&self, phase: Phase) -> f64 {
        compute_percentage(
            self.get_count(phase, Stat::Points),
            self.possessions[phase].into(),
        )
    }

    /// Computes the offensive rating minus the defensive rating.
    pub fn compute_net_rating(&self) -> f64 {
        self.compute_rating(Phase::Offense) - self.compute_rating(Phase::Defense)
    }

    /// Computes the four factors in percent: effective field-goal percentage, turnovers per
    /// possession, the offense's share of player rebounds, and free-throw attempts per field-goal
    /// attempt.
    pub fn compute_four_factors(&self, phase: Phase) -> [f64; 4] {
        let get_count = |stat| self.get_count(phase, stat);
        let effective_makes = get_count(Stat::Fgm) + 0.5 * get_count(Stat::Fg3m);
        let rebounds = get_count(Stat::Oreb) + self.get_count(phase.opposite(), Stat::Dreb);
        [
            compute_percentage(effective_makes, get_count(Stat::Fga)),
            compute_percentage(get_count(Stat::Tov), self.possessions[phase].into()),
            compute_percentage(get_count(Stat::Oreb), rebounds),
            compute_percentage(get_count(Stat::Fta), get_count(Stat::Fga)),
        ]
    }

    fn get_count(&self, phase: Phase, stat: Stat) -> f64 {
        self.counts[phase][stat].into()
    }
}

impl AddAssign<&StintTotals> for StintTotals {
    fn add_assign(&mut self, other: &Self) {
        self.seconds += other.seconds;
        for phase in Phase::BOTH {
            self.possessions[phase] += other.possessions[phase];
            for &stat in Stat::STINT_STATS {
                self.counts[phase][stat] += other.counts[phase][stat];
            }
        }
    }
}

impl<'a> Sum<&'a StintTotals> for StintTotals {
    fn sum<I: Iterator<Item = &'a Self>>(iter: I) -> Self {
        let mut sum = Self::default();
        for totals in iter {
            sum += totals;
        }
        sum
    }
}

fn compute_percentage(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 {
        100.0 * numerator / denominator
    } else {
        f64::NAN
    }
}
