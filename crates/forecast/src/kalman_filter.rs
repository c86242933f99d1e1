//! A Kalman filter on one team's offensive or defensive residuals.
//!
//! A player's ability is θ = f·w + r: the features times their weights, plus a drifting residual r.
//! The filter is linear, so the estimate of r is linear in w. It is therefore stored as a
//! [`FeatureVector`], and one pass over the games is valid for any weights. Teammates' residuals
//! are correlated because they share stints; opponents' residuals are assumed independent.
//!
//! Variances are in units of one possession's variance, so a precision is a number of possessions.

use faer::{
    Accum, Mat, MatMut, MatRef, Par,
    linalg::{matmul::matmul, solvers::Solve},
};
use serde::{Deserialize, Serialize};

use crate::features::{FeatureVector, VECTOR_LENGTH, add_scaled};

/// The marginal distribution of one residual.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ResidualMarginal {
    pub mean: FeatureVector,
    pub variance: f64,
    /// The stationary variance, to which `variance` reverts without observations.
    pub prior_variance: f64,
}

impl ResidualMarginal {
    pub fn from_prior(variance: f64) -> ResidualMarginal {
        ResidualMarginal {
            mean: [0.0; VECTOR_LENGTH],
            variance,
            prior_variance: variance,
        }
    }
}

/// One game's sufficient statistics for a subset of a filter's residuals.
pub(crate) struct FilterMeasurement<'a> {
    /// The indices of the observed residuals.
    pub indices: &'a [usize],
    /// G = Z'WZ: the possessions that each pair of players shared.
    pub gram: MatRef<'a, f64>,
    /// h = Z'Wy: each player's on-court sums.
    pub sums: &'a [FeatureVector],
    /// F: each player's features before the game.
    pub features: &'a [FeatureVector],
    /// δ: the change in `features` due to the game's box score.
    pub feature_changes: &'a [FeatureVector],
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct KalmanFilter {
    means: Vec<FeatureVector>,
    #[serde(with = "crate::matrix_serde")]
    covariance: Mat<f64>,
    prior_variances: Vec<f64>,
}

fn as_matrix(rows: &[FeatureVector]) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(rows.as_flattened(), rows.len(), VECTOR_LENGTH)
}

impl KalmanFilter {
    pub fn new(first_residual: ResidualMarginal) -> KalmanFilter {
        let mut filter = KalmanFilter {
            means: Vec::new(),
            covariance: Mat::new(),
            prior_variances: Vec::new(),
        };
        filter.push(first_residual);
        filter
    }

    pub fn get_mean(&self, index: usize) -> &FeatureVector {
        &self.means[index]
    }

    pub fn covariance(&self) -> MatRef<'_, f64> {
        self.covariance.as_ref()
    }

    /// Appends a residual that is independent of the others.
    pub fn push(&mut self, residual: ResidualMarginal) {
        let size = self.means.len() + 1;
        self.covariance.resize_with(
            size,
            size,
            |i, j| if i == j { residual.variance } else { 0.0 },
        );
        self.means.push(residual.mean);
        self.prior_variances.push(residual.prior_variance);
    }

    /// Removes the residual at `index`, and returns its marginal distribution.
    pub fn remove(&mut self, index: usize) -> ResidualMarginal {
        let residual = ResidualMarginal {
            mean: self.means.remove(index),
            variance: self.covariance[(index, index)],
            prior_variance: self.prior_variances.remove(index),
        };
        let size = self.means.len();
        let to_old_index = |new_index: usize| new_index + usize::from(new_index >= index);
        self.covariance = Mat::from_fn(size, size, |i, j| {
            self.covariance[(to_old_index(i), to_old_index(j))]
        });
        residual
    }

    /// Applies the transition r ← φr + noise: r̂ ← φr̂ and P ← φ²P + (1 − φ²)Σ.
    pub fn apply_drift(&mut self, phi: f64) {
        for mean in self.means.as_flattened_mut() {
            *mean *= phi;
        }
        self.covariance *= phi * phi;
        for (index, prior_variance) in self.prior_variances.iter().enumerate() {
            self.covariance[(index, index)] += (1.0 - phi * phi) * prior_variance;
        }
    }

    /// Applies the measurement update in information form. With `o` the observed indices, and
    /// X = F + r̂ the complete rating vectors:
    ///
    /// ```text
    /// K = P[:, o] (I + G P[o, o])⁻¹
    /// X ← X + K (h − G X[o] + Σ⁻¹δ)
    /// P ← P − K G P[o, :]
    /// ```
    ///
    /// The term Σ⁻¹δ shifts the prior mean by δ. Its effect is small where P is small, that is,
    /// where plus-minus already determines the player's ability.
    pub fn apply_measurement(&mut self, measurement: &FilterMeasurement<'_>) {
        let FilterMeasurement {
            indices,
            gram,
            sums,
            features,
            feature_changes,
        } = *measurement;
        let size = self.means.len();
        let observed_count = indices.len();
        let cross_covariance = Mat::from_fn(size, observed_count, |i, j| {
            self.covariance[(i, indices[j])]
        });
        let observed_covariance = Mat::from_fn(observed_count, observed_count, |i, j| {
            cross_covariance[(indices[i], j)]
        });
        let system =
            observed_covariance * gram + Mat::<f64>::identity(observed_count, observed_count);
        // P and G are symmetric, so this solve yields the transpose of K.
        let gain_transpose = system.partial_piv_lu().solve(cross_covariance.transpose());
        let gain = gain_transpose.transpose();

        let ratings = Mat::from_fn(observed_count, VECTOR_LENGTH, |i, column| {
            features[i][column] + self.means[indices[i]][column]
        });
        let prior_shift = Mat::from_fn(observed_count, VECTOR_LENGTH, |i, column| {
            feature_changes[i][column] / self.prior_variances[indices[i]]
        });
        let innovation = prior_shift + as_matrix(sums) - gram * ratings;
        let means =
            MatMut::from_row_major_slice_mut(self.means.as_flattened_mut(), size, VECTOR_LENGTH);
        matmul(means, Accum::Add, gain, innovation, 1.0, Par::Seq);
        // r̂ = X − F, and F has increased by δ.
        for (&index, change) in indices.iter().zip(feature_changes) {
            add_scaled(&mut self.means[index], -1.0, change);
        }
        matmul(
            &mut self.covariance,
            Accum::Add,
            gain,
            gram * cross_covariance.transpose(),
            -1.0,
            Par::Seq,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns vectors that have `values` in column 0 and zeros elsewhere.
    fn build_vectors(values: &[f64]) -> Vec<FeatureVector> {
        values
            .iter()
            .map(|&value| std::array::from_fn(|column| if column == 0 { value } else { 0.0 }))
            .collect()
    }

    /// Without drift, the posterior mean is the ridge solution around the latest prior mean m:
    /// (G + λI)⁻¹(h + λm).
    #[test]
    fn sequential_updates_equal_batch_ridge_regression() {
        let penalty = 50.0;
        let prior = ResidualMarginal::from_prior(1.0 / penalty);
        let mut filter = KalmanFilter::new(prior);
        filter.push(prior);
        filter.push(prior);
        let mut features = [1.0, -2.0, 0.5];
        let mut gram = Mat::<f64>::zeros(3, 3);
        let mut rhs = [0.0; 3];
        for (indices, game_gram, sums, changes) in [
            (
                [0, 1],
                [[40.0, 30.0], [30.0, 35.0]],
                [200.0, 120.0],
                [0.5, -0.25],
            ),
            (
                [2, 1],
                [[20.0, 5.0], [5.0, 60.0]],
                [-90.0, 10.0],
                [1.0, 0.75],
            ),
        ] {
            filter.apply_measurement(&FilterMeasurement {
                indices: &indices,
                gram: Mat::from_fn(2, 2, |i, j| game_gram[i][j]).as_ref(),
                sums: &build_vectors(&sums),
                features: &build_vectors(&indices.map(|index| features[index])),
                feature_changes: &build_vectors(&changes),
            });
            for i in 0..2 {
                features[indices[i]] += changes[i];
                rhs[indices[i]] += sums[i];
                for j in 0..2 {
                    gram[(indices[i], indices[j])] += game_gram[i][j];
                }
            }
        }
        let precision = gram + Mat::<f64>::identity(3, 3) * penalty;
        let expected = precision
            .partial_piv_lu()
            .solve(Mat::from_fn(3, 1, |i, _| rhs[i] + penalty * features[i]));
        for (index, feature) in features.iter().enumerate() {
            assert!((feature + filter.get_mean(index)[0] - expected[(index, 0)]).abs() < 1e-12);
        }
        assert!((precision * filter.covariance() - Mat::<f64>::identity(3, 3)).norm_max() < 1e-12);
    }
}
