//! Split R-hat and effective sample size.

use crate::{
    estimate::{center_values, compute_moments},
    linalg::dot,
};

/// Chains split in half, with each half centered on its own mean.
pub(super) struct SplitChains {
    halves: Vec<Vec<f64>>,
    half_length: usize,
    /// The variance of the halves' means.
    between_variance: f64,
    /// The mean of the halves' variances.
    within_variance: f64,
}

impl SplitChains {
    /// Splits `draws`, which must be contiguous by chain.
    pub fn new(draws: &[f64], chain_count: usize) -> Self {
        let half_length = draws.len() / (2 * chain_count);
        let (means, halves): (Vec<f64>, _) =
            draws.chunks_exact(half_length).map(center_values).unzip();
        let (_, between_variance) = compute_moments(&means);
        let mut chains = Self {
            halves,
            half_length,
            between_variance,
            within_variance: 0.0,
        };
        chains.within_variance =
            chains.compute_autocovariance(0) * half_length as f64 / (half_length - 1) as f64;
        chains
    }

    /// Computes the potential scale reduction factor.
    pub fn compute_r_hat(&self) -> f64 {
        (self.compute_pooled_variance() / self.within_variance).sqrt()
    }

    /// Computes the effective sample size with Geyer's initial monotone sequence: autocorrelations
    /// are summed in pairs while the pair sums are positive, and forced to be non-increasing.
    pub fn compute_ess(&self) -> f64 {
        let draw_count = (self.half_length * self.halves.len()) as f64;
        let pooled_variance = self.compute_pooled_variance();
        if pooled_variance == 0.0 {
            return draw_count;
        }
        let compute_autocorrelation =
            |lag| 1.0 - (self.within_variance - self.compute_autocovariance(lag)) / pooled_variance;
        let mut even_term = 1.0;
        let mut odd_term = compute_autocorrelation(1);
        let mut lag = 1;
        let mut sum = 0.0;
        let mut min_pair_sum = f64::INFINITY;
        while lag + 3 < self.half_length && even_term + odd_term > 0.0 {
            min_pair_sum = min_pair_sum.min(even_term + odd_term);
            sum += min_pair_sum;
            even_term = compute_autocorrelation(lag + 1);
            odd_term = compute_autocorrelation(lag + 2);
            lag += 2;
        }
        let last_term = if even_term > 0.0 || even_term + odd_term >= 0.0 {
            even_term
        } else {
            0.0
        };
        draw_count / (2.0 * sum + last_term - 1.0).max(1.0 / draw_count.log10())
    }

    fn compute_autocovariance(&self, lag: usize) -> f64 {
        let product_sum: f64 = self.halves.iter().map(|half| dot(half, &half[lag..])).sum();
        product_sum / (self.half_length * self.halves.len()) as f64
    }

    fn compute_pooled_variance(&self) -> f64 {
        self.within_variance * (self.half_length - 1) as f64 / self.half_length as f64
            + self.between_variance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn r_hat_matches_worked_example() {
        // The halves have means 2.5, 4.5, 3.5 and 5.5. Each half, and the means, have variance 5/3.
        let draws = [
            1., 2., 3., 4., 3., 4., 5., 6., 2., 3., 4., 5., 4., 5., 6., 7.,
        ];
        let within_variance = 5.0 / 3.0;
        let between_variance = 5.0 / 3.0;
        let expected =
            f64::sqrt((within_variance * 3.0 / 4.0 + between_variance) / within_variance);
        assert!((SplitChains::new(&draws, 2).compute_r_hat() - expected).abs() < 1e-12);
    }
}
