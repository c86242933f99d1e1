//! Draws from the joint distribution of the net ratings.

use faer::{Mat, MatRef, Side::Lower};
use rand::Rng;
use rand_distr::{Distribution, StandardNormal};
use serde::{Deserialize, Serialize};

use crate::covariance::RatingCovariance;

/// The number of joint draws generated from a Gaussian fit.
pub const GAUSSIAN_DRAW_COUNT: usize = 2000;

/// Draws from the joint distribution of all net ratings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct JointDraws {
    /// The number of draws per player, or 0 for a model without uncertainty.
    pub draw_count: usize,
    /// The draws, contiguous by player, in the order of [`Fit::ratings`](crate::Fit::ratings).
    pub net: Vec<f32>,
}

impl JointDraws {
    /// Computes the sample covariance of the draws.
    pub(crate) fn compute_covariance(&self) -> RatingCovariance {
        let draw_count = self.draw_count;
        let means: Vec<f64> = self
            .net
            .chunks(draw_count)
            .map(|draws| draws.iter().copied().map(f64::from).sum::<f64>() / draw_count as f64)
            .collect();
        let scale = (draw_count as f64 - 1.0).sqrt();
        let deviations = Mat::from_fn(draw_count, means.len(), |draw_index, player_index| {
            let draw = self.net[player_index * draw_count + draw_index];
            (f64::from(draw) - means[player_index]) / scale
        });
        RatingCovariance::from_factor(deviations.as_ref())
    }
}

/// Samples the normal distribution with mean `means` and covariance `scale² · covariance`.
///
/// Returns `draw_count` draws of each variable, contiguous by variable, or `None` if `covariance`
/// is not positive definite. `draw_count` must be even.
pub fn sample_multivariate_normal(
    means: &[f64],
    covariance: MatRef<'_, f64>,
    scale: f64,
    draw_count: usize,
    rng: &mut impl Rng,
) -> Option<Vec<f32>> {
    let cholesky = covariance.llt(Lower).ok()?;
    let noise = Mat::<f64>::from_fn(draw_count / 2, means.len(), |_, _| {
        StandardNormal.sample(rng)
    });
    let offsets = noise * cholesky.L().transpose();
    let mut draws = Vec::with_capacity(draw_count * means.len());
    for (column, mean) in means.iter().enumerate() {
        // Antithetic pairs make the sample mean exact.
        draws.extend(offsets.col_as_slice(column).iter().flat_map(|offset| {
            [mean + scale * offset, mean - scale * offset].map(|draw| draw as f32)
        }));
    }
    Some(draws)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::estimate::compute_moments;

    #[test]
    fn variance_of_weighted_sum_matches_its_sample_variance() {
        let net = vec![1.0, 2.0, 3.0, 6.0, 4.0, 1.0, 0.0, -1.0, 5.0, 5.0, 7.0, 3.0];
        let sums: Vec<f64> = (0..4)
            .map(|index| f64::from(2.0 * net[index] + net[4 + index] - net[8 + index]))
            .collect();
        let (_, expected) = compute_moments(&sums);
        let covariance = JointDraws { draw_count: 4, net }.compute_covariance();
        let actual = covariance.compute_variance(&[(2, -1.0), (0, 2.0), (1, 1.0)]);
        assert!((actual - expected).abs() < 1e-5);
    }
}
