//! The Metropolis-Hastings sampler of the Poisson model.
//!
//! The posterior is very close to its [Gaussian approximation](super::approximation), which
//! [`BlockGibbsSampler`] samples almost independently. The proposal is one reversible sweep of the
//! approximation, and accepting it by the ratio of the two posteriors makes the draws exact.

use std::array::from_fn;

use onfloor_core::{OffenseDefense, Phase};
use rand::RngExt;

use super::{
    likelihood::PoissonLikelihood,
    proposal::ProposalGenerator,
    transform::{TransformedFactor, transform_factor},
};
use crate::sampling::{
    block_gibbs::BlockGibbsSampler,
    chain_group::{ChainGroup, LANE_COUNT, LaneValues},
    slice::sample_slice,
};

/// The names of αθ and αδ.
pub(super) const HYPERPARAMETER_NAMES: [&str; 2] = ["alpha_offense", "alpha_defense"];
/// The number of steps over which the acceptance rate is measured.
const TRIAL_STEP_COUNT: usize = 12;
/// With fewer rows, the posterior has mass at small α, where the tails of the approximation are too
/// light, so Gibbs sweeps are always added.
const MIN_ROWS_WITHOUT_GIBBS: usize = 4000;

/// A group of chains for the Poisson model.
pub(super) struct PoissonChainGroup<'a> {
    likelihood: &'a PoissonLikelihood<'a>,
    approximation: &'a BlockGibbsSampler,
    points_per_game: f64,
    generator: ProposalGenerator,
    /// Every θ, then every δ.
    factors: Vec<LaneValues>,
    /// The log of the ratio of the posterior to the approximation, up to a constant.
    log_weight: LaneValues,
    /// The row indices of each column. `Some` if every step is followed by a Gibbs sweep, which
    /// moves a chain out of regions where proposals are rejected.
    rows_by_column: Option<Vec<Vec<u32>>>,
    /// The buffer for [`PoissonLikelihood::sum_expected_points`].
    lineup_products: Vec<OffenseDefense<LaneValues>>,
}

impl<'a> PoissonChainGroup<'a> {
    /// Starts chains at the state of `generator`, and enables Gibbs sweeps if the design is small
    /// or less than a third of the trial proposals are accepted.
    pub fn new(
        likelihood: &'a PoissonLikelihood<'a>,
        approximation: &'a BlockGibbsSampler,
        generator: ProposalGenerator,
        points_per_game: f64,
    ) -> Self {
        let mut group = Self {
            likelihood,
            approximation,
            points_per_game,
            generator,
            factors: Vec::new(),
            log_weight: LaneValues::default(),
            rows_by_column: None,
            lineup_products: Vec::new(),
        };
        group.load_generator_state();
        let mut accepted_count = 0;
        for _ in 0..TRIAL_STEP_COUNT {
            accepted_count += group.run_metropolis_step();
        }
        if likelihood.design.rows.len() < MIN_ROWS_WITHOUT_GIBBS
            || 3 * accepted_count < TRIAL_STEP_COUNT * LANE_COUNT
        {
            group.rows_by_column = Some(likelihood.list_rows_by_column());
        }
        group
    }

    /// Recomputes `factors` and `log_weight` from the generator's state.
    fn load_generator_state(&mut self) {
        let log_likelihood = self
            .approximation
            .compute_log_likelihood(&self.generator.state);
        (self.factors, self.log_weight) = self.evaluate_generator_state(log_likelihood);
    }

    /// Computes the factors and the log weight of the generator's state.
    fn evaluate_generator_state(
        &mut self,
        approximate_log_likelihood: LaneValues,
    ) -> (Vec<LaneValues>, LaneValues) {
        let PoissonLikelihood {
            design,
            column_points,
            ..
        } = self.likelihood;
        let effects = self.approximation.compute_effects(&self.generator.state);
        let transformed_factors: Vec<_> = effects
            .iter()
            .map(|lanes| lanes.map(TransformedFactor::from_z))
            .collect();
        let factors: Vec<_> = transformed_factors
            .iter()
            .map(|lanes| lanes.map(TransformedFactor::value))
            .collect();
        let expected_points = self
            .likelihood
            .sum_expected_points(&factors, &mut self.lineup_products);
        let alphas = self.generator.compute_alphas();
        let player_count = design.players.len();
        let log_weight = from_fn(|lane| {
            let sum_phase_terms = |phase: Phase| {
                let alpha = alphas[phase][lane];
                // Each term is the factor's part of the log-likelihood, plus the log ratio of its
                // gamma prior to the normal prior, both as densities of z.
                let terms = (0..player_count).map(|player_index| {
                    let column = design.column_index(phase, player_index);
                    let z = effects[column][lane];
                    let factor = transformed_factors[column][lane];
                    column_points[column] * factor.log_value
                        + alpha * (1.0 + factor.log_value - factors[column][lane] + 0.5 * z * z)
                        + factor.compute_log_jacobian()
                });
                let log_normalizer = compute_gamma_log_normalizer(alpha) - 0.5 * alpha.ln();
                terms.sum::<f64>() + player_count as f64 * log_normalizer
            };
            sum_phase_terms(Phase::Offense) + sum_phase_terms(Phase::Defense)
                - expected_points[lane]
                - approximate_log_likelihood[lane]
        });
        (factors, log_weight)
    }

    /// Runs one Metropolis-Hastings step in every chain, and returns the number of acceptances.
    fn run_metropolis_step(&mut self) -> usize {
        let previous_state = self.generator.state.clone();
        let log_likelihood = self.generator.run_sweep(self.approximation);
        let (proposed_factors, proposed_log_weight) = self.evaluate_generator_state(log_likelihood);
        let mut accepted_count = 0;
        for (lane, rng) in self.generator.rngs.iter_mut().enumerate() {
            let log_acceptance_ratio = proposed_log_weight[lane] - self.log_weight[lane];
            if rng.random::<f64>().ln() < log_acceptance_ratio {
                for (factor, proposed) in self.factors.iter_mut().zip(&proposed_factors) {
                    factor[lane] = proposed[lane];
                }
                self.log_weight[lane] = proposed_log_weight[lane];
                accepted_count += 1;
            } else {
                self.generator.state.copy_lane(&previous_state, lane);
            }
        }
        accepted_count
    }

    /// Samples every factor and then both α from their exact conditionals, if Gibbs sweeps are
    /// enabled.
    fn run_gibbs_sweep(&mut self) {
        let Some(rows_by_column) = &self.rows_by_column else {
            return;
        };
        let alphas = self.generator.compute_alphas();
        let ProposalGenerator {
            state, rngs, prior, ..
        } = &mut self.generator;
        self.likelihood
            .sample_factors(rows_by_column, &mut self.factors, alphas, rngs);

        let player_count = self.factors.len() / 2;
        for (phase, factors) in Phase::BOTH
            .into_iter()
            .zip(self.factors.chunks(player_count))
        {
            for (lane, rng) in rngs.iter_mut().enumerate() {
                let sufficient_statistic: f64 = factors
                    .iter()
                    .map(|factor| 1.0 + factor[lane].ln() - factor[lane])
                    .sum();
                let log_density = |log_sd: f64| {
                    let alpha = (-2.0 * log_sd).exp();
                    player_count as f64 * compute_gamma_log_normalizer(alpha)
                        + alpha * sufficient_statistic
                };
                let log_sd = &mut state.log_sd[phase][lane];
                *log_sd = sample_slice(*log_sd, 0.2, prior.bounds, log_density, rng);
            }
        }
        let effects: Vec<_> = self
            .factors
            .iter()
            .map(|lanes| lanes.map(transform_factor))
            .collect();
        self.approximation.set_effects(state, &effects);
        self.load_generator_state();
    }
}

impl ChainGroup for PoissonChainGroup<'_> {
    fn sample_next(&mut self, output: &mut [LaneValues]) {
        self.run_metropolis_step();
        self.run_gibbs_sweep();
        let (hyperparameters, ratings) = output.split_at_mut(HYPERPARAMETER_NAMES.len());
        let alphas = self.generator.compute_alphas();
        hyperparameters.copy_from_slice(&[alphas.offense, alphas.defense]);
        for (column, (rating, lanes)) in ratings.iter_mut().zip(&self.factors).enumerate() {
            let sign = self.likelihood.design.get_phase(column).sign();
            *rating = lanes.map(|factor| sign * self.points_per_game * (factor - 1.0));
        }
    }
}

/// Computes c(α) such that the prior log-density of log θ is c(α) + α(1 + log θ - θ).
fn compute_gamma_log_normalizer(alpha: f64) -> f64 {
    alpha * alpha.ln() - alpha - libm::lgamma(alpha)
}
