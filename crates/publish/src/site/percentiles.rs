//! Ranks and percentiles of a statistic, and the minutes that qualify a player to be ranked.

use onfloor_model::{Fit, PlayerRating};
use serde::{Deserialize, Serialize};

const QUALIFYING_MINUTES_OPTIONS: [u32; 5] = [250, 100, 50, 25, 10];

/// Returns the largest threshold that is at most a tenth of the maximum of `minutes`, or 0.
pub fn select_qualifying_minutes(minutes: impl Iterator<Item = f64>) -> u32 {
    let max_minutes = minutes.fold(0.0, f64::max);
    QUALIFYING_MINUTES_OPTIONS
        .into_iter()
        .find(|&threshold| f64::from(10 * threshold) <= max_minutes)
        .unwrap_or(0)
}

/// Applies [`select_qualifying_minutes`] to every player of `fit`.
pub fn compute_qualifying_minutes(fit: &Fit) -> u32 {
    select_qualifying_minutes(fit.ratings.iter().map(round_minutes))
}

/// Returns the minutes of `rating` as tables display them, so that a table's minutes filter selects
/// exactly the qualified players.
pub fn round_minutes(rating: &PlayerRating) -> f64 {
    (rating.exposure.seconds / 60.0).round()
}

/// The value of a statistic, with the percentage of qualified players whose value is no higher.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PercentileRank {
    label: String,
    value: f64,
    percentile: f64,
}

/// The finite values of one statistic, in ascending order.
pub struct EmpiricalDistribution(Vec<f64>);

impl EmpiricalDistribution {
    pub fn new(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
        values.sort_by(f64::total_cmp);
        Self(values)
    }

    pub fn sample_count(&self) -> usize {
        self.0.len()
    }

    fn count_greater(&self, value: f64) -> usize {
        self.0.len() - self.0.partition_point(|&other| other <= value)
    }

    /// Returns the rank of `value`, where the maximum has rank 1.
    pub fn compute_rank(&self, value: f64) -> usize {
        self.count_greater(value) + 1
    }

    /// Returns `None` if `value` is not finite or the distribution is empty.
    pub fn compute_percentile(&self, label: &str, value: f64) -> Option<PercentileRank> {
        let percentile = 100.0 * (1.0 - self.count_greater(value) as f64 / self.0.len() as f64);
        (value.is_finite() && percentile.is_finite()).then(|| PercentileRank {
            label: label.into(),
            value,
            percentile,
        })
    }
}
