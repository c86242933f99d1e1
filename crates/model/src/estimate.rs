//! Point estimates with intervals, and the sample statistics that produce them.

use serde::{Deserialize, Serialize};

use crate::linalg::dot;

/// The standard normal quantile for a two-sided 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;
/// The standard normal quantile for a two-sided 90% interval.
pub const Z90: f64 = 1.644_853_626_951_472;

/// A point estimate with its standard deviation and 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The posterior mean, or the point estimate.
    pub mean: f64,
    /// The posterior standard deviation, or the standard error.
    pub sd: f64,
    /// The lower bound of the 95% interval.
    pub low: f64,
    /// The upper bound of the 95% interval.
    pub high: f64,
}

impl Estimate {
    /// Creates the estimate of a normally distributed quantity.
    pub fn from_normal(mean: f64, sd: f64) -> Self {
        Self {
            mean,
            sd,
            low: mean - Z95 * sd,
            high: mean + Z95 * sd,
        }
    }

    /// Creates an estimate without uncertainty.
    pub fn from_exact_value(value: f64) -> Self {
        Self::from_normal(value, 0.0)
    }

    /// Estimates `successes / trials` as a percentage, which is NaN if `trials` is 0.
    ///
    /// The interval is Wilson's, which stays between 0 and 100 for any number of trials.
    pub fn from_proportion(successes: u32, trials: u32) -> Self {
        let n = f64::from(trials);
        let p = f64::from(successes) / n;
        let z_squared = Z95 * Z95;
        let denominator = 1.0 + z_squared / n;
        let center = (p + z_squared / (2.0 * n)) / denominator;
        let variance = p * (1.0 - p) / n;
        let half_width = Z95 * (variance + z_squared / (4.0 * n * n)).sqrt() / denominator;
        Self {
            mean: 100.0 * p,
            sd: 100.0 * variance.sqrt(),
            low: 100.0 * (center - half_width).clamp(0.0, 1.0),
            high: 100.0 * (center + half_width).clamp(0.0, 1.0),
        }
    }

    /// Summarizes `draws`, which must have at least two values.
    pub fn from_draws(draws: &[f64]) -> Self {
        let mut sorted_draws = draws.to_vec();
        sorted_draws.sort_unstable_by(f64::total_cmp);
        Self::from_sorted_draws(&sorted_draws)
    }

    /// Summarizes `sorted_draws`, which must be ascending and have at least two values.
    pub(crate) fn from_sorted_draws(sorted_draws: &[f64]) -> Self {
        let (mean, variance) = compute_moments(sorted_draws);
        Self {
            mean,
            sd: variance.sqrt(),
            low: compute_quantile(sorted_draws, 0.025),
            high: compute_quantile(sorted_draws, 0.975),
        }
    }

    /// Estimates `self - other`, assuming that both are normal and independent.
    pub fn subtract(self, other: Self) -> Self {
        Self::from_normal(self.mean - other.mean, self.sd.hypot(other.sd))
    }

    /// Computes the probability that a normal variable with this `mean` and `sd` is positive.
    /// Returns 0.5 if `sd` is not positive.
    pub fn compute_positive_probability(&self) -> f64 {
        if self.sd > 0.0 {
            0.5 * libm::erfc(-self.mean / self.sd / 2f64.sqrt())
        } else {
            0.5
        }
    }
}

/// Computes a quantile by linear interpolation between order statistics, as R and NumPy do.
pub(crate) fn compute_quantile(sorted_values: &[f64], probability: f64) -> f64 {
    let position = probability * (sorted_values.len() - 1) as f64;
    let lower = sorted_values[position.floor() as usize];
    let upper = sorted_values[position.ceil() as usize];
    lower + (upper - lower) * position.fract()
}

/// Computes the mean and the sample variance of `values`.
pub(crate) fn compute_moments(values: &[f64]) -> (f64, f64) {
    let (mean, deviations) = center_values(values);
    (
        mean,
        dot(&deviations, &deviations) / (values.len() - 1) as f64,
    )
}

/// Computes the mean of `values` and each value's deviation from it.
pub(crate) fn center_values(values: &[f64]) -> (f64, Vec<f64>) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| value - mean).collect())
}
