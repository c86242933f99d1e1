//! Incremental Bayesian linear regression.

use std::mem;

use faer::{Mat, MatRef, Side::Lower, linalg::solvers::Solve};
use serde::{Deserialize, Serialize};

/// A normal prior on one weight.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NormalPrior {
    pub mean: f64,
    pub sd: f64,
}

impl NormalPrior {
    /// A prior that fixes the weight at zero, to numerical precision.
    pub const ZERO: NormalPrior = NormalPrior::new(0.0, 1e-12);

    pub const fn new(mean: f64, sd: f64) -> NormalPrior {
        NormalPrior { mean, sd }
    }
}

/// The posterior of the weights w in y ~ Normal(x·w, σ²), stored as the precision
/// Λ = Λ₀ + Σ xx'/σ² and the product of Λ and the mean.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct BayesianRegression {
    #[serde(with = "crate::matrix_serde")]
    precision: Mat<f64>,
    #[serde(with = "crate::matrix_serde")]
    rhs: Mat<f64>,
    /// The rows added since the last refit, each divided by its σ. One matrix product is much
    /// faster than a rank-one update per row.
    pending_rows: Vec<f64>,
    pending_targets: Vec<f64>,
    /// The posterior mean at the last refit.
    pub weights: Vec<f64>,
}

impl BayesianRegression {
    pub fn new(priors: &[NormalPrior]) -> BayesianRegression {
        let size = priors.len();
        let get_precision = |index: usize| priors[index].sd.powi(-2);
        BayesianRegression {
            precision: Mat::from_fn(
                size,
                size,
                |i, j| if i == j { get_precision(i) } else { 0.0 },
            ),
            rhs: Mat::from_fn(size, 1, |i, _| priors[i].mean * get_precision(i)),
            pending_rows: Vec::new(),
            pending_targets: Vec::new(),
            weights: priors.iter().map(|prior| prior.mean).collect(),
        }
    }

    /// Adds a `row` whose `target` has `precision` 1/σ². `weights` changes only at the next refit.
    pub fn add_row(&mut self, row: &[f64], target: f64, precision: f64) {
        let scale = precision.sqrt();
        self.pending_rows
            .extend(row.iter().map(|value| value * scale));
        self.pending_targets.push(target * scale);
    }

    /// Adds the pending rows to the posterior, and solves for `weights`.
    pub fn refit(&mut self) {
        let rows = mem::take(&mut self.pending_rows);
        let targets = mem::take(&mut self.pending_targets);
        let rows = MatRef::from_row_major_slice(&rows, targets.len(), self.weights.len());
        self.precision += rows.transpose() * rows;
        self.rhs += rows.transpose() * MatRef::from_column_major_slice(&targets, targets.len(), 1);
        // The priors keep the precision positive definite.
        if let Ok(cholesky) = self.precision.llt(Lower) {
            self.weights = cholesky.solve(&self.rhs).col_as_slice(0).into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn posterior_mean_is_precision_weighted_average_of_prior_and_data() {
        let priors = [NormalPrior::new(1.0, 0.5), NormalPrior::ZERO];
        let mut regression = BayesianRegression::new(&priors);
        regression.add_row(&[2.0, 1.0], 10.0, 3.0);
        assert_eq!(regression.weights, [1.0, 0.0]);
        regression.refit();
        // The prior mean is 1 with precision 4, and the row implies 5 with precision 3 × 2².
        assert!((regression.weights[0] - 4.0).abs() < 1e-9);
        assert!(regression.weights[1].abs() < 1e-9);
    }
}
