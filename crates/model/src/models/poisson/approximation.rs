//! Fits a Gaussian hierarchical model to the posterior of the
//! [transformed factors](super::transform).

use std::array::from_fn;

use faer::{ColRef, Mat};
use onfloor_core::OffenseDefense;
use rayon::prelude::*;

use super::{
    likelihood::PoissonLikelihood,
    proposal::ProposalGenerator,
    transform::{TransformedFactor, transform_factor},
};
use crate::{
    error::ModelError,
    sampling::{
        block_gibbs::BlockGibbsSampler,
        chain_group::{LANE_COUNT, LaneValues},
    },
};

/// The number of sweeps in each refinement of the approximation. The first half is warmup.
const PILOT_SWEEP_COUNT: usize = 8;
/// The curvature is recomputed while the weighted root-mean-square change of the rows' log rates
/// exceeds this. A real season needs one recomputation.
const RATE_TOLERANCE: f64 = 0.04;
const MAX_REFINEMENTS: usize = 12;

/// Fits the approximation, advancing `generators` through the pilot sweeps.
///
/// Its curvature and gradient match the posterior's on average over the pilot draws. Matching them
/// at the mode would offset the overall rate by about one standard deviation.
pub(super) fn fit_approximation(
    likelihood: &PoissonLikelihood<'_>,
    generators: &mut [ProposalGenerator],
) -> Result<BlockGibbsSampler, ModelError> {
    let initial_means = PilotMeans::from_overall_rate(likelihood);
    let (mut gram, mut approximation) = initial_means.build_approximation(likelihood)?;
    let mut expected_points = initial_means.expected_points;
    let mut stable_count = 0;
    for _ in 0..MAX_REFINEMENTS {
        let means = run_pilot_sweeps(likelihood, &approximation, generators);
        let squared_change: f64 = expected_points
            .iter()
            .zip(&means.expected_points)
            .map(|(old, new)| old * (new / old).ln().powi(2))
            .sum();
        if squared_change > RATE_TOLERANCE * RATE_TOLERANCE * expected_points.iter().sum::<f64>() {
            let effects_by_group: Vec<_> = generators
                .iter()
                .map(|generator| approximation.compute_effects(&generator.state))
                .collect();
            (gram, approximation) = means.build_approximation(likelihood)?;
            for (generator, effects) in generators.iter_mut().zip(effects_by_group) {
                approximation.set_effects(&mut generator.state, &effects);
            }
            expected_points = means.expected_points;
            stable_count = 0;
        } else {
            approximation.set_rhs(&means.compute_rhs(&gram));
            stable_count += 1;
        }
        if stable_count == 2 {
            break;
        }
    }
    Ok(approximation)
}

/// Runs [`PILOT_SWEEP_COUNT`] sweeps of every chain, and averages the second half.
fn run_pilot_sweeps(
    likelihood: &PoissonLikelihood<'_>,
    approximation: &BlockGibbsSampler,
    generators: &mut [ProposalGenerator],
) -> PilotMeans {
    let draw_weight = 1.0 / (generators.len() * LANE_COUNT * PILOT_SWEEP_COUNT / 2) as f64;
    let partial_sums: Vec<PilotMeans> = generators
        .par_iter_mut()
        .map(|generator| {
            let mut partial_sum = PilotMeans::new(likelihood);
            for sweep_index in 0..PILOT_SWEEP_COUNT {
                generator.run_sweep(approximation);
                if sweep_index >= PILOT_SWEEP_COUNT / 2 {
                    let effects = approximation.compute_effects(&generator.state);
                    let alphas = generator.compute_alphas();
                    partial_sum.add_draws(likelihood, &effects, alphas, draw_weight);
                }
            }
            partial_sum
        })
        .collect();
    // Summing in group order makes the rounding independent of the thread count.
    let mut means = PilotMeans::new(likelihood);
    for partial_sum in &partial_sums {
        means.merge(partial_sum);
    }
    means
}

/// Means over the pilot draws.
struct PilotMeans {
    /// Each factor's z.
    effects: Vec<f64>,
    /// Each row's expected points.
    expected_points: Vec<f64>,
    /// The log-posterior's gradient in z, minus the gradient of the approximation's normal prior.
    gradient: Vec<f64>,
}

impl PilotMeans {
    /// Creates zeroed accumulators.
    fn new(likelihood: &PoissonLikelihood<'_>) -> Self {
        let design = likelihood.design;
        Self {
            effects: vec![0.0; design.column_count()],
            expected_points: vec![0.0; design.rows.len()],
            gradient: vec![0.0; design.column_count()],
        }
    }

    /// Creates initial values in which all factors are equal and reproduce the total points.
    fn from_overall_rate(likelihood: &PoissonLikelihood<'_>) -> Self {
        let PoissonLikelihood {
            design,
            baseline_points,
            column_points,
            ..
        } = likelihood;
        // Every point is counted in ten columns.
        let total_points = column_points.iter().sum::<f64>().max(1.0) / 10.0;
        let relative_rate = total_points / baseline_points.iter().sum::<f64>();
        let z = transform_factor(relative_rate.powf(0.1));
        let factor = TransformedFactor::from_z(z);
        let expected_points: Vec<f64> = baseline_points
            .iter()
            .map(|baseline| baseline * relative_rate)
            .collect();
        let expected_by_column =
            design.sum_by_column(design.rows.iter().zip(expected_points.iter().copied()));
        let gradient = column_points
            .iter()
            .zip(expected_by_column)
            .map(|(observed, expected)| factor.transform_gradient(observed - expected))
            .collect();
        Self {
            effects: vec![z; design.column_count()],
            expected_points,
            gradient,
        }
    }

    /// Adds one draw of each chain with `draw_weight`.
    fn add_draws(
        &mut self,
        likelihood: &PoissonLikelihood<'_>,
        effects: &[LaneValues],
        alphas: OffenseDefense<LaneValues>,
        draw_weight: f64,
    ) {
        let design = likelihood.design;
        let sum_lanes = |values: LaneValues| draw_weight * values.iter().sum::<f64>();
        let factors: Vec<LaneValues> = effects
            .iter()
            .map(|lanes| lanes.map(|z| TransformedFactor::from_z(z).value()))
            .collect();
        let mut expected_by_column = vec![LaneValues::default(); effects.len()];
        let rows = design.rows.iter().zip(&mut self.expected_points);
        for ((row, mean), expected) in rows.zip(likelihood.iter_expected_points(&factors)) {
            *mean += sum_lanes(expected);
            for column in design.compute_column_indices(row) {
                expected_by_column[column] =
                    from_fn(|lane| expected_by_column[column][lane] + expected[lane]);
            }
        }
        for (column, z) in effects.iter().enumerate() {
            // The gradient in log θ is points − expected points + α(1 − θ). The gradient of the
            // normal prior in z is −αz.
            let gradient = from_fn(|lane| {
                let alpha = alphas[design.get_phase(column)][lane];
                let log_scale_gradient = likelihood.column_points[column]
                    - expected_by_column[column][lane]
                    + alpha * (1.0 - factors[column][lane]);
                let factor = TransformedFactor::from_z(z[lane]);
                factor.transform_gradient(log_scale_gradient) + alpha * z[lane]
            });
            self.effects[column] += sum_lanes(*z);
            self.gradient[column] += sum_lanes(gradient);
        }
    }

    /// Adds the accumulators of `other`.
    fn merge(&mut self, other: &Self) {
        for (sums, values) in [
            (&mut self.effects, &other.effects),
            (&mut self.expected_points, &other.expected_points),
            (&mut self.gradient, &other.gradient),
        ] {
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += value;
            }
        }
    }

    /// Builds the likelihood's curvature in z, and the sampler with that Gram matrix. In log θ the
    /// curvature is ZᵀWZ, where W is each row's expected points.
    fn build_approximation(
        &self,
        likelihood: &PoissonLikelihood<'_>,
    ) -> Result<(Mat<f64>, BlockGibbsSampler), ModelError> {
        let derivatives: Vec<f64> = self
            .effects
            .iter()
            .map(|&z| TransformedFactor::from_z(z).derivative)
            .collect();
        let mut gram = likelihood
            .design
            .compute_weighted_gram(self.expected_points.iter().copied());
        for (column, column_derivative) in derivatives.iter().enumerate() {
            let entries = gram.col_as_slice_mut(column);
            for (entry, row_derivative) in entries.iter_mut().zip(&derivatives) {
                *entry /= row_derivative * column_derivative;
            }
        }
        let mut approximation = BlockGibbsSampler::new(gram.as_ref(), &self.compute_rhs(&gram))?;
        approximation.set_shift_direction(&derivatives);
        Ok((gram, approximation))
    }

    /// Computes the right-hand side for which a model with `gram` has `gradient` at `effects`.
    fn compute_rhs(&self, gram: &Mat<f64>) -> Vec<f64> {
        let product = gram * ColRef::from_slice(&self.effects);
        product
            .iter()
            .zip(&self.gradient)
            .map(|(product, gradient)| product + gradient)
            .collect()
    }
}
