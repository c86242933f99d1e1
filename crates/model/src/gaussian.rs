//! Solves normal equations, and converts their Gaussian solution to ratings.

use faer::{
    Col, ColRef, Mat, Par, Side::Lower, linalg::triangular_inverse::invert_lower_triangular,
};
use onfloor_core::OffenseDefense;

use crate::{
    covariance::RatingCovariance,
    design::DesignMatrix,
    error::ModelError,
    estimate::Estimate,
    fit::Fit,
    fit_options::{FitOptions, UncertaintyOutput},
    joint_draws::{GAUSSIAN_DRAW_COUNT, JointDraws, sample_multivariate_normal},
    linalg::dot,
    rating::PlayerRating,
    rng::create_rng,
    scoring::{RatingUnit, ScoringFunction},
};

/// A contrast is unidentifiable if the squared norm of its null-space component exceeds this
/// fraction of its largest squared weight. Rounding error and the small weight of rare players in
/// the league mean give far less; two perfectly collinear teammates give 0.5.
const NULL_SPACE_TOLERANCE: f64 = 1e-4;

/// A linear combination of coefficients, as `(coefficient index, weight)` pairs.
pub(crate) type LinearContrast = [(usize, f64)];

/// Jointly normal coefficients. Coefficient `i` is `mean[i] + covariance_factor.col(i) · z`, where
/// `z` is standard normal.
#[derive(Debug, Clone)]
pub(crate) struct GaussianSolution {
    pub mean: Vec<f64>,
    covariance_factor: Mat<f64>,
    /// The rows are a basis of the Gram matrix's null space.
    null_space: Mat<f64>,
}

impl GaussianSolution {
    /// Computes the minimum-norm solution of `gram · x = rhs`, with the pseudo-inverse of `gram` as
    /// its covariance. Only the lower triangle of `gram` is read.
    pub fn solve_minimum_norm(gram: &Mat<f64>, rhs: &[f64]) -> Result<Self, ModelError> {
        let dimension = rhs.len();
        let decomposition = gram
            .self_adjoint_eigen(Lower)
            .map_err(|_| ModelError::DecompositionFailed { dimension })?;
        let eigenvalues = decomposition.S().column_vector();
        let eigenvectors = decomposition.U();
        let tolerance = eigenvalues[dimension - 1] * dimension as f64 * f64::EPSILON;
        let nullity = eigenvalues
            .iter()
            .take_while(|&&value| value <= tolerance)
            .count();
        let covariance_factor = Mat::from_fn(dimension - nullity, dimension, |row, column| {
            eigenvectors[(column, nullity + row)] / eigenvalues[nullity + row].sqrt()
        });
        let null_space = eigenvectors.subcols(0, nullity).transpose().to_owned();
        Ok(Self::from_factor(covariance_factor, null_space, rhs))
    }

    /// Solves `precision · x = rhs`, with the inverse of `precision` as the covariance.
    pub fn solve_posterior(precision: &Mat<f64>, rhs: &[f64]) -> Result<Self, ModelError> {
        let dimension = rhs.len();
        let cholesky = precision
            .llt(Lower)
            .map_err(|_| ModelError::DecompositionFailed { dimension })?;
        let mut covariance_factor = Mat::zeros(dimension, dimension);
        invert_lower_triangular(covariance_factor.as_mut(), cholesky.L(), Par::Seq);
        Ok(Self::from_factor(
            covariance_factor,
            Mat::zeros(0, dimension),
            rhs,
        ))
    }

    fn from_factor(covariance_factor: Mat<f64>, null_space: Mat<f64>, rhs: &[f64]) -> Self {
        let mean: Col<f64> =
            covariance_factor.transpose() * (&covariance_factor * ColRef::from_slice(rhs));
        Self {
            mean: mean.iter().copied().collect(),
            covariance_factor,
            null_space,
        }
    }

    /// Returns the rank of the normal equations.
    pub fn rank(&self) -> usize {
        self.covariance_factor.nrows()
    }

    /// Scales the covariance by the residual variance, and returns the residual standard deviation.
    pub fn apply_residual_variance(
        &mut self,
        residual_sum_of_squares: f64,
        degrees_of_freedom: f64,
    ) -> Result<f64, ModelError> {
        if degrees_of_freedom < 1.0 {
            return Err(ModelError::NoDegreesOfFreedom { degrees_of_freedom });
        }
        let residual_sd = (residual_sum_of_squares.max(0.0) / degrees_of_freedom).sqrt();
        self.covariance_factor *= faer::Scale(residual_sd);
        Ok(residual_sd)
    }

    /// Centers the `weights.len()` coefficients from index `start` on their weighted mean, and
    /// returns that mean.
    pub fn center_coefficients(&mut self, start: usize, weights: &[f64]) -> f64 {
        let count = weights.len();
        let total_weight: f64 = weights.iter().sum();
        let normalized_weights = Col::from_fn(count, |index| weights[index] / total_weight);
        for matrix in [&mut self.covariance_factor, &mut self.null_space] {
            let mean_column: Col<f64> = matrix.subcols(start, count) * &normalized_weights;
            for mut column in matrix.subcols_mut(start, count).col_iter_mut() {
                column -= &mean_column;
            }
        }
        let weighted_mean = dot(&self.mean[start..], weights) / total_weight;
        for value in &mut self.mean[start..start + count] {
            *value -= weighted_mean;
        }
        weighted_mean
    }

    /// Estimates `contrast`, or returns `None` if it is not identifiable.
    pub fn estimate_contrast(&self, contrast: &LinearContrast) -> Option<Estimate> {
        let compute_squared_norm = |matrix| {
            let combination = combine_columns(matrix, contrast);
            dot(&combination, &combination)
        };
        let max_squared_weight = contrast
            .iter()
            .map(|(_, weight)| weight * weight)
            .fold(0.0, f64::max);
        let is_identifiable =
            compute_squared_norm(&self.null_space) <= NULL_SPACE_TOLERANCE * max_squared_weight;
        is_identifiable.then(|| {
            let sd = compute_squared_norm(&self.covariance_factor).sqrt();
            Estimate::from_normal(self.compute_contrast_mean(contrast), sd)
        })
    }

    fn compute_contrast_mean(&self, contrast: &LinearContrast) -> f64 {
        contrast
            .iter()
            .map(|&(index, weight)| weight * self.mean[index])
            .sum()
    }

    /// Builds a fit with ratings per 100 from coefficients per observation, which are in the
    /// column order of `design`. Defensive coefficients act on the opponents' score, so they are
    /// negated.
    pub fn build_fit(
        &self,
        design: &DesignMatrix,
        scoring: ScoringFunction,
        options: FitOptions,
    ) -> Fit {
        let mut ratings = Vec::with_capacity(design.players.len());
        let mut net_contrasts = Vec::with_capacity(design.players.len());
        for (player_index, &(id, exposure)) in design.players.iter().enumerate() {
            let terms = OffenseDefense::from_fn(|phase| {
                (
                    design.column_index(phase, player_index),
                    100.0 * phase.sign(),
                )
            });
            let net_contrast = [terms.offense, terms.defense];
            let offense = self.estimate_contrast(&[terms.offense]);
            let defense = self.estimate_contrast(&[terms.defense]);
            ratings.push(PlayerRating {
                id,
                offense,
                defense,
                net: offense
                    .and(defense)
                    .and_then(|_| self.estimate_contrast(&net_contrast)),
                effects: terms.map(|term| self.compute_contrast_mean(&[term])),
                exposure,
                last_appearance: None,
            });
            net_contrasts.push(net_contrast);
        }
        let mut fit = Fit::new(RatingUnit::PerHundred(options.target), scoring, ratings);
        self.add_joint_uncertainty(&mut fit, &net_contrasts, options);
        fit
    }

    /// Adds to `fit` the joint uncertainty that `options` requests. `net_contrasts` defines each
    /// player's net rating.
    pub fn add_joint_uncertainty(
        &self,
        fit: &mut Fit,
        net_contrasts: &[impl AsRef<LinearContrast>],
        options: FitOptions,
    ) {
        match options.uncertainty {
            UncertaintyOutput::Marginal => {}
            UncertaintyOutput::Covariance => {
                let factor = self.compute_contrast_factor(net_contrasts);
                fit.covariance = RatingCovariance::from_factor(factor.as_ref());
            }
            UncertaintyOutput::Draws => {
                fit.joint_draws = self.sample_contrasts(net_contrasts, options.seed);
            }
        }
    }

    /// Computes R such that RᵀR is the covariance of `contrasts`.
    fn compute_contrast_factor(&self, contrasts: &[impl AsRef<LinearContrast>]) -> Mat<f64> {
        let mut factor = Mat::zeros(self.rank(), contrasts.len());
        for (column, contrast) in contrasts.iter().enumerate() {
            let combination = combine_columns(&self.covariance_factor, contrast.as_ref());
            factor
                .col_as_slice_mut(column)
                .copy_from_slice(&combination);
        }
        factor
    }

    fn sample_contrasts(&self, contrasts: &[impl AsRef<LinearContrast>], seed: u64) -> JointDraws {
        // The Cholesky factor of the covariance is unique, so sampling through it makes the draws
        // independent of the orientation of the eigenvectors.
        let factor = self.compute_contrast_factor(contrasts);
        let mut covariance = factor.transpose() * &factor;
        let max_variance = covariance.diagonal().column_vector().max().unwrap_or(1.0);
        let jitter = 1e-9 * max_variance.max(1e-9);
        for variance in covariance.diagonal_mut().column_vector_mut().iter_mut() {
            *variance += jitter;
        }
        let means: Vec<f64> = contrasts
            .iter()
            .map(|contrast| self.compute_contrast_mean(contrast.as_ref()))
            .collect();
        let draw_count = GAUSSIAN_DRAW_COUNT;
        let mut rng = create_rng(seed, 0);
        sample_multivariate_normal(&means, covariance.as_ref(), 1.0, draw_count, &mut rng)
            .map_or_else(JointDraws::default, |net| JointDraws { draw_count, net })
    }
}

/// Sums the columns of `matrix` with the weights in `contrast`.
fn combine_columns(matrix: &Mat<f64>, contrast: &LinearContrast) -> Vec<f64> {
    let mut sums = vec![0.0; matrix.nrows()];
    for &(column, weight) in contrast {
        for (sum, value) in sums.iter_mut().zip(matrix.col_as_slice(column)) {
            *sum += weight * value;
        }
    }
    sums
}
