//! The collapsed block Gibbs sampler for Gaussian effects, which `hier` and `poisson` share.
//!
//! Given the defensive effects, the offensive effects are independent in the eigenbasis of their
//! diagonal block of the Gram matrix, and vice versa. A phase's prior standard deviation can
//! therefore be sampled with its effects integrated out, in time linear in the number of players,
//! and the effects then sampled exactly. Offensive and defensive columns overlap only for
//! opponents, so the two blocks are nearly orthogonal and successive sweeps are nearly independent.

use faer::{Mat, MatRef, Side::Lower};
use onfloor_core::{OffenseDefense, Phase};
use rand::RngExt;
use rand_distr::{Distribution, StandardNormal};

use super::{
    chain_group::{LANE_COUNT, LaneRngs, LaneValues},
    slice::sample_slice,
};
use crate::{
    error::ModelError,
    linalg::{PanelMatrix, dot},
    settings::ParameterBounds,
};

/// The prior of a phase's log standard deviation: its log-density is linear within `bounds`.
#[derive(Clone, Copy)]
pub(crate) struct LogSdPrior {
    pub bounds: ParameterBounds,
    /// The slope of the log-density.
    pub slope: f64,
}

/// The current parameter values of one chain group.
#[derive(Clone)]
pub(crate) struct GibbsState {
    /// Each phase's effects in its eigenbasis, with one column per chain.
    coordinates: OffenseDefense<Mat<f64>>,
    /// The log of each phase's prior standard deviation.
    pub log_sd: OffenseDefense<LaneValues>,
    /// The variance of one observation.
    pub noise_variance: LaneValues,
}

impl GibbsState {
    /// Creates an overdispersed initial state: zero effects, and each log standard deviation
    /// uniform within `log_sd_bounds`.
    pub fn new(
        player_count: usize,
        log_sd_bounds: ParameterBounds,
        noise_variance: f64,
        rngs: &mut LaneRngs,
    ) -> Self {
        let ParameterBounds { low, high } = log_sd_bounds;
        Self {
            coordinates: OffenseDefense::from_fn(|_| Mat::zeros(player_count, LANE_COUNT)),
            log_sd: OffenseDefense::from_fn(|_| {
                rngs.each_mut().map(|rng| rng.random_range(low..high))
            }),
            noise_variance: [noise_variance; LANE_COUNT],
        }
    }

    /// Copies the effects and the log standard deviations of the chain `lane` from `source`.
    pub fn copy_lane(&mut self, source: &Self, lane: usize) {
        for phase in Phase::BOTH {
            self.coordinates[phase]
                .col_mut(lane)
                .copy_from(source.coordinates[phase].col(lane));
            self.log_sd[phase][lane] = source.log_sd[phase][lane];
        }
    }
}

/// The eigendecomposition of one phase's diagonal block of the Gram matrix.
struct EigenBlock {
    eigenvectors: PanelMatrix,
    transposed_eigenvectors: PanelMatrix,
    eigenvalues: Vec<f64>,
    /// The phase's part of the right-hand side, in the eigenbasis.
    rhs: Vec<f64>,
    /// The phase's part of the direction of [`BlockGibbsSampler::sample_shift`], in the eigenbasis.
    shift_direction: Vec<f64>,
}

/// A sampler for effects `x` with log-likelihood `(rhs · x - x · gram · x / 2) / noise_variance`
/// and a zero-mean normal prior for each phase.
pub(crate) struct BlockGibbsSampler {
    blocks: OffenseDefense<EigenBlock>,
    /// The off-diagonal block of the Gram matrix in the two eigenbases, with each phase's effects
    /// as its rows.
    cross_blocks: OffenseDefense<PanelMatrix>,
}

impl BlockGibbsSampler {
    /// Diagonalizes both blocks of `gram`. `gram` and `rhs` are in the design's column order.
    pub fn new(gram: MatRef<'_, f64>, rhs: &[f64]) -> Result<Self, ModelError> {
        let player_count = rhs.len() / 2;
        let diagonalize_block = |start: usize| {
            let decomposition = gram
                .submatrix(start, start, player_count, player_count)
                .self_adjoint_eigen(Lower)
                .map_err(|_| ModelError::DecompositionFailed {
                    dimension: player_count,
                })?;
            let eigenvalues = decomposition.S().column_vector();
            let block = EigenBlock {
                eigenvectors: PanelMatrix::new(decomposition.U()),
                transposed_eigenvectors: PanelMatrix::new(decomposition.U().transpose()),
                eigenvalues: eigenvalues.iter().map(|value| value.max(0.0)).collect(),
                rhs: Vec::new(),
                shift_direction: Vec::new(),
            };
            Ok::<_, ModelError>((block, decomposition))
        };
        let (offense, defense) =
            rayon::join(|| diagonalize_block(0), || diagonalize_block(player_count));
        let (offense, offense_decomposition) = offense?;
        let (defense, defense_decomposition) = defense?;
        let cross_block = offense_decomposition.U().transpose()
            * gram.submatrix(0, player_count, player_count, player_count)
            * defense_decomposition.U();
        let mut sampler = Self {
            blocks: OffenseDefense { offense, defense },
            cross_blocks: OffenseDefense {
                offense: PanelMatrix::new(cross_block.as_ref()),
                defense: PanelMatrix::new(cross_block.transpose()),
            },
        };
        sampler.set_rhs(rhs);
        Ok(sampler)
    }

    /// Replaces the right-hand side. `rhs` is in the design's column order.
    pub fn set_rhs(&mut self, rhs: &[f64]) {
        let OffenseDefense { offense, defense } = self.transform_to_eigenbasis(rhs);
        self.blocks.offense.rhs = offense;
        self.blocks.defense.rhs = defense;
    }

    /// Sets the direction of [`Self::sample_shift`]. Adding the offensive half of `direction` to
    /// the effects and subtracting the defensive half must leave every row's prediction unchanged.
    pub fn set_shift_direction(&mut self, direction: &[f64]) {
        let OffenseDefense { offense, defense } = self.transform_to_eigenbasis(direction);
        self.blocks.offense.shift_direction = offense;
        self.blocks.defense.shift_direction = defense;
    }

    /// Samples the standard deviation and the effects of `phase` given the other phase's effects,
    /// and returns the new value of [`Self::compute_log_likelihood`]. The step is reversible.
    pub fn sample_phase(
        &self,
        phase: Phase,
        state: &mut GibbsState,
        prior: LogSdPrior,
        rngs: &mut LaneRngs,
    ) -> LaneValues {
        let EigenBlock {
            transposed_eigenvectors,
            eigenvalues,
            rhs,
            ..
        } = &self.blocks[phase];
        let cross_term = self.compute_cross_term(phase, state);
        // Noise is sampled per player and then rotated, so that a draw does not depend on the
        // orientation of the eigenvectors, which differs between processors.
        let noise = Mat::<f64>::from_fn(eigenvalues.len(), LANE_COUNT, |_, lane| {
            StandardNormal.sample(&mut rngs[lane])
        });
        let noise = transposed_eigenvectors.multiply_columns(noise.as_ref());
        for (lane, rng) in rngs.iter_mut().enumerate() {
            let noise_precision = 1.0 / state.noise_variance[lane];
            let conditional_rhs: Vec<f64> = rhs
                .iter()
                .zip(cross_term.col_as_slice(lane))
                .map(|(rhs, cross_term)| (rhs - cross_term) * noise_precision)
                .collect();
            let log_density = |log_sd: f64| {
                let variance = (2.0 * log_sd).exp();
                prior.slope * log_sd
                    + compute_log_evidence(eigenvalues, noise_precision, &conditional_rhs, variance)
            };
            let log_sd = sample_slice(
                state.log_sd[phase][lane],
                0.4,
                prior.bounds,
                log_density,
                rng,
            );
            state.log_sd[phase][lane] = log_sd;

            let prior_precision = (-2.0 * log_sd).exp();
            let coordinates = state.coordinates[phase].col_as_slice_mut(lane);
            let inputs = eigenvalues
                .iter()
                .zip(&conditional_rhs)
                .zip(noise.col_as_slice(lane));
            for (coordinate, ((eigenvalue, rhs), noise)) in coordinates.iter_mut().zip(inputs) {
                let variance = 1.0 / (eigenvalue * noise_precision + prior_precision);
                *coordinate = variance * rhs + variance.sqrt() * noise;
            }
        }
        self.compute_log_likelihood_from_cross_term(phase, &cross_term, state)
    }

    /// Samples a shift that raises every offensive effect and lowers every defensive effect.
    ///
    /// The shift changes no row's prediction, so in a model without an intercept
    /// [`Self::sample_phase`] alone would mix slowly along it. The step is reversible.
    pub fn sample_shift(&self, state: &mut GibbsState, rngs: &mut LaneRngs) {
        for (lane, rng) in rngs.iter_mut().enumerate() {
            let mut precision = 0.0;
            let mut gradient = 0.0;
            for phase in Phase::BOTH {
                let EigenBlock {
                    shift_direction,
                    rhs,
                    ..
                } = &self.blocks[phase];
                let coordinates = state.coordinates[phase].col_as_slice(lane);
                let prior_precision = (-2.0 * state.log_sd[phase][lane]).exp();
                precision += prior_precision * dot(shift_direction, shift_direction);
                gradient += phase.sign()
                    * (dot(shift_direction, rhs) / state.noise_variance[lane]
                        - prior_precision * dot(shift_direction, coordinates));
            }
            let noise: f64 = StandardNormal.sample(rng);
            let shift = gradient / precision + noise / precision.sqrt();
            for phase in Phase::BOTH {
                let coordinates = state.coordinates[phase].col_as_slice_mut(lane);
                let shift_direction = &self.blocks[phase].shift_direction;
                for (coordinate, direction) in coordinates.iter_mut().zip(shift_direction) {
                    *coordinate += phase.sign() * shift * direction;
                }
            }
        }
    }

    /// Computes `rhs · x - x · gram · x / 2` for each chain's effects `x`.
    pub fn compute_log_likelihood(&self, state: &GibbsState) -> LaneValues {
        let cross_term = self.compute_cross_term(Phase::Offense, state);
        self.compute_log_likelihood_from_cross_term(Phase::Offense, &cross_term, state)
    }

    /// Computes the effects of `state` in the design's column order.
    pub fn compute_effects(&self, state: &GibbsState) -> Vec<LaneValues> {
        let matrices = Phase::BOTH.map(|phase| {
            self.blocks[phase]
                .eigenvectors
                .multiply_columns(state.coordinates[phase].as_ref())
        });
        matrices
            .iter()
            .flat_map(|matrix| {
                matrix
                    .row_iter()
                    .map(|row| std::array::from_fn(|lane| row[lane]))
            })
            .collect()
    }

    /// Sets the effects of `state` to `effects`, which are in the design's column order.
    pub fn set_effects(&self, state: &mut GibbsState, effects: &[LaneValues]) {
        for (phase, effects) in Phase::BOTH
            .into_iter()
            .zip(effects.chunks(effects.len() / 2))
        {
            let matrix =
                MatRef::from_row_major_slice(effects.as_flattened(), effects.len(), LANE_COUNT);
            state.coordinates[phase] = self.blocks[phase]
                .transposed_eigenvectors
                .multiply_columns(matrix);
        }
    }

    /// Transforms each half of `vector` from the design's column order to its phase's eigenbasis.
    fn transform_to_eigenbasis(&self, vector: &[f64]) -> OffenseDefense<Vec<f64>> {
        let (offense, defense) = vector.split_at(vector.len() / 2);
        let halves = OffenseDefense { offense, defense };
        OffenseDefense::from_fn(|phase| {
            let column = MatRef::from_column_major_slice(halves[phase], halves[phase].len(), 1);
            let product = self.blocks[phase]
                .transposed_eigenvectors
                .multiply_columns(column);
            product.col_as_slice(0).to_vec()
        })
    }

    /// Computes the part of the right-hand side of `phase` that the other phase's effects explain.
    fn compute_cross_term(&self, phase: Phase, state: &GibbsState) -> Mat<f64> {
        self.cross_blocks[phase].multiply_columns(state.coordinates[phase.opposite()].as_ref())
    }

    /// Computes the log-likelihood, reusing the result of [`Self::compute_cross_term`] for `phase`.
    fn compute_log_likelihood_from_cross_term(
        &self,
        phase: Phase,
        cross_term: &Mat<f64>,
        state: &GibbsState,
    ) -> LaneValues {
        std::array::from_fn(|lane| {
            let sum_diagonal_terms = |phase: Phase| -> f64 {
                let EigenBlock {
                    eigenvalues, rhs, ..
                } = &self.blocks[phase];
                let coordinates = state.coordinates[phase].col_as_slice(lane);
                coordinates
                    .iter()
                    .zip(eigenvalues)
                    .zip(rhs)
                    .map(|((x, eigenvalue), rhs)| x * (rhs - 0.5 * eigenvalue * x))
                    .sum()
            };
            let interaction = dot(
                cross_term.col_as_slice(lane),
                state.coordinates[phase].col_as_slice(lane),
            );
            sum_diagonal_terms(Phase::Offense) + sum_diagonal_terms(Phase::Defense) - interaction
        })
    }
}

/// Computes the log marginal likelihood of `prior_variance` v, with the effects integrated out.
///
/// For `eigenvalues` λ, `noise_precision` τ and `conditional_rhs` r, it is
/// Σ (v r² / (1 + λτv) − ln(1 + λτv)) / 2.
fn compute_log_evidence(
    eigenvalues: &[f64],
    noise_precision: f64,
    conditional_rhs: &[f64],
    prior_variance: f64,
) -> f64 {
    // Takes one logarithm per eight factors, whose product is far from overflowing an `f64`.
    let sum_chunk = |(eigenvalues, conditional_rhs): (&[f64], &[f64])| {
        let mut determinant = 1.0;
        let mut quadratic_form = 0.0;
        for (eigenvalue, rhs) in eigenvalues.iter().zip(conditional_rhs) {
            let factor = 1.0 + eigenvalue * noise_precision * prior_variance;
            determinant *= factor;
            quadratic_form += rhs * rhs / factor;
        }
        quadratic_form * prior_variance - determinant.ln()
    };
    0.5 * eigenvalues
        .chunks(8)
        .zip(conditional_rhs.chunks(8))
        .map(sum_chunk)
        .sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        estimate::Estimate, gaussian::GaussianSolution, sampling::chain_group::create_lane_rngs,
    };

    #[test]
    fn draws_match_closed_form_when_prior_variance_is_fixed() {
        let design = Mat::from_fn(9, 6, |row, column| {
            f64::from((row * 7 + column * column) % 4 < 2)
        });
        let gram = design.transpose() * &design;
        let rhs = [1.0, -2.0, 0.5, 3.0, 0.0, -1.0];
        let precision = &gram + Mat::<f64>::identity(6, 6);
        let posterior = GaussianSolution::solve_posterior(&precision, &rhs).unwrap();

        let sampler = BlockGibbsSampler::new(gram.as_ref(), &rhs).unwrap();
        let mut rngs = create_lane_rngs(1, 0);
        let prior = LogSdPrior {
            bounds: [0.0, 1e-9].into(),
            slope: 0.0,
        };
        let mut state = GibbsState::new(3, prior.bounds, 1.0, &mut rngs);
        let mut sweeps = Vec::new();
        for _ in 0..10_000 {
            for phase in Phase::BOTH {
                let log_likelihood = sampler.sample_phase(phase, &mut state, prior, &mut rngs);
                let expected = sampler.compute_log_likelihood(&state);
                assert!((log_likelihood[0] - expected[0]).abs() < 1e-9);
            }
            sweeps.push(sampler.compute_effects(&state));
        }
        for column in 0..6 {
            let draws: Vec<f64> = sweeps.iter().flat_map(|effects| effects[column]).collect();
            let actual = Estimate::from_draws(&draws);
            let expected = posterior.estimate_contrast(&[(column, 1.0)]).unwrap();
            let context = format!("actual {actual:?}, expected {expected:?}");
            assert!(
                (actual.mean - expected.mean).abs() < 0.05 * expected.sd,
                "{context}"
            );
            assert!((actual.sd / expected.sd - 1.0).abs() < 0.03, "{context}");
        }
    }
}
