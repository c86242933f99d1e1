//! Convergence diagnostics, following Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021) and
//! Brooks and Gelman (1998).

use serde::{Deserialize, Serialize};

use super::{
    ranks::{compute_normal_scores, normalize_ranks, sort_draws},
    split_chains::SplitChains,
};
use crate::{
    estimate::{Estimate, center_values, compute_moments, compute_quantile},
    linalg::dot,
};

/// The convergence diagnostics of one parameter.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ConvergenceDiagnostics {
    /// The rank-normalized split R-hat: the maximum of the values for location and for scale.
    pub r_hat: f64,
    /// The effective sample size of the rank-normalized draws.
    pub ess_bulk: f64,
    /// The minimum of the effective sample sizes of the 5% and 95% quantiles.
    pub ess_tail: f64,
    /// The Monte Carlo standard error of the mean.
    pub mcse: f64,
    /// Brooks and Gelman's corrected scale reduction factor.
    pub brooks_gelman: f64,
}

impl ConvergenceDiagnostics {
    /// Computes the diagnostics of `draws`, which are contiguous by chain.
    ///
    /// `chain_count` must be at least 2, and the chains must have the same even length, at least 8.
    ///
    /// ```
    /// use onfloor_model::ConvergenceDiagnostics;
    ///
    /// let compute_r_hat = |offset: f64| {
    ///     let first_chain = (0..200).map(|index| (f64::from(index) * 0.7).sin());
    ///     let second_chain = first_chain.clone().map(|draw| draw + offset);
    ///     let draws: Vec<f64> = first_chain.chain(second_chain).collect();
    ///     ConvergenceDiagnostics::from_draws(&draws, 2).r_hat
    /// };
    /// assert!(compute_r_hat(0.0) < 1.01);
    /// // Chains with disjoint ranges have not converged.
    /// assert!(compute_r_hat(5.0) > 1.5);
    /// ```
    pub fn from_draws(draws: &[f64], chain_count: usize) -> Self {
        let normal_scores = compute_normal_scores(draws.len());
        let (_, diagnostics) = summarize_parameter(draws, chain_count, &normal_scores);
        diagnostics
    }

    /// Returns the minimum of the bulk and tail effective sample sizes.
    pub(crate) fn min_ess(&self) -> f64 {
        self.ess_bulk.min(self.ess_tail)
    }
}

/// Computes the estimate and the diagnostics of one parameter, sorting `draws` only once.
/// `normal_scores` must be the result of [`compute_normal_scores`] for `draws.len()`.
pub(super) fn summarize_parameter(
    draws: &[f64],
    chain_count: usize,
    normal_scores: &[f64],
) -> (Estimate, ConvergenceDiagnostics) {
    let mut sorted_draws = sort_draws(draws);
    let sorted_values: Vec<f64> = sorted_draws.iter().map(|&(value, _)| value).collect();
    let estimate = Estimate::from_sorted_draws(&sorted_values);
    let bulk_chains = SplitChains::new(&normalize_ranks(&sorted_draws, normal_scores), chain_count);

    // The distances from the median form two sorted runs, which a stable sort merges in one pass.
    let midpoint = sorted_values.len() / 2;
    let median = (sorted_values[midpoint - 1] + sorted_values[midpoint]) / 2.0;
    sorted_draws[..midpoint].reverse();
    for (value, _) in &mut sorted_draws {
        *value = (*value - median).abs();
    }
    sorted_draws.sort_by_key(|&(distance, _)| distance.to_bits());
    let folded_chains =
        SplitChains::new(&normalize_ranks(&sorted_draws, normal_scores), chain_count);

    let compute_quantile_ess = |probability: f64| {
        let quantile = compute_quantile(&sorted_values, probability);
        let indicators: Vec<f64> = draws
            .iter()
            .map(|&draw| f64::from(draw <= quantile))
            .collect();
        SplitChains::new(&indicators, chain_count).compute_ess()
    };
    let r_hat = if estimate.mean.is_finite() {
        bulk_chains
            .compute_r_hat()
            .max(folded_chains.compute_r_hat())
    } else {
        f64::NAN
    };
    let diagnostics = ConvergenceDiagnostics {
        r_hat,
        ess_bulk: bulk_chains.compute_ess(),
        ess_tail: compute_quantile_ess(0.05).min(compute_quantile_ess(0.95)),
        mcse: estimate.sd / SplitChains::new(draws, chain_count).compute_ess().sqrt(),
        brooks_gelman: compute_brooks_gelman(draws, chain_count),
    };
    (estimate, diagnostics)
}

/// Computes the corrected scale reduction factor for `m` chains of `n` draws.
fn compute_brooks_gelman(draws: &[f64], chain_count: usize) -> f64 {
    let chain_length = draws.len() / chain_count;
    let m = chain_count as f64;
    let n = chain_length as f64;
    let (means, variances): (Vec<f64>, Vec<f64>) =
        draws.chunks(chain_length).map(compute_moments).unzip();
    let (within, variance_of_variances) = compute_moments(&variances);
    let (_, variance_of_means) = compute_moments(&means);
    let between = n * variance_of_means;

    let (_, mean_deviations) = center_values(&means);
    let squared_deviations: Vec<f64> = mean_deviations
        .iter()
        .map(|deviation| deviation * deviation)
        .collect();
    let covariance = dot(
        &center_values(&variances).1,
        &center_values(&squared_deviations).1,
    ) / (m - 1.0);

    let within_weight = (n - 1.0) / n;
    let between_weight = (m + 1.0) / (m * n);
    let pooled = within_weight * within + between_weight * between;
    let variance_of_pooled = within_weight * within_weight * variance_of_variances / m
        + between_weight * between_weight * 2.0 * between * between / (m - 1.0)
        + 2.0 * within_weight * between_weight * n / m * covariance;
    let degrees_of_freedom = 2.0 * pooled * pooled / variance_of_pooled;
    ((degrees_of_freedom + 3.0) / (degrees_of_freedom + 1.0) * pooled / within).sqrt()
}

#[cfg(test)]
mod tests {
    use rand_distr::{Distribution, StandardNormal};

    use super::*;
    use crate::rng::create_rng;

    fn sample_standard_normal(seed: u64, count: usize) -> Vec<f64> {
        StandardNormal
            .sample_iter(create_rng(seed, 0))
            .take(count)
            .collect()
    }

    #[test]
    fn ess_of_autoregressive_process_matches_closed_form() {
        let mut draws = sample_standard_normal(1, 40_000);
        for index in 1..draws.len() {
            draws[index] += 0.5 * draws[index - 1];
        }
        let diagnostics = ConvergenceDiagnostics::from_draws(&draws, 4);
        let expected_ess = 40_000.0 * (1.0 - 0.5) / (1.0 + 0.5);
        let expected_mcse = f64::sqrt(4.0 / 3.0 / expected_ess);
        assert!(
            (diagnostics.ess_bulk / expected_ess - 1.0).abs() < 0.06,
            "{diagnostics:?}"
        );
        assert!(
            (diagnostics.mcse / expected_mcse - 1.0).abs() < 0.06,
            "{diagnostics:?}"
        );
        assert!(diagnostics.r_hat < 1.002, "{diagnostics:?}");
        assert!(diagnostics.brooks_gelman < 1.002, "{diagnostics:?}");
    }

    #[test]
    fn brooks_gelman_matches_worked_example() {
        // Two chains of four: W = 5/3 and B = 8, so V = 3/4 W + 3/8 B, with variance (3/8)² · 2B².
        let within = 5.0 / 3.0;
        let pooled = 4.25;
        let variance_of_pooled = 18.0;
        let degrees_of_freedom = 2.0 * pooled * pooled / variance_of_pooled;
        let correction = (degrees_of_freedom + 3.0) / (degrees_of_freedom + 1.0);
        let expected = f64::sqrt(correction * pooled / within);
        let actual = compute_brooks_gelman(&[1., 2., 3., 4., 3., 4., 5., 6.], 2);
        assert!((actual - expected).abs() < 1e-12);
    }

    #[test]
    fn tail_ess_of_independent_draws_equals_draw_count() {
        let diagnostics = ConvergenceDiagnostics::from_draws(&sample_standard_normal(3, 40_000), 4);
        assert!(
            (diagnostics.ess_tail / 40_000.0 - 1.0).abs() < 0.1,
            "{diagnostics:?}"
        );
        assert!(
            (diagnostics.mcse / 0.005 - 1.0).abs() < 0.03,
            "{diagnostics:?}"
        );
    }

    #[test]
    fn r_hat_detects_chains_with_different_scales() {
        let mut draws = sample_standard_normal(2, 2000);
        for draw in &mut draws[1000..] {
            *draw *= 4.0;
        }
        assert!(ConvergenceDiagnostics::from_draws(&draws, 2).r_hat > 1.1);
    }
}
