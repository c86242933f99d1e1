//! Generates Metropolis-Hastings proposals from the [Gaussian approximation](super::approximation).

use onfloor_core::{OffenseDefense, Phase};
use rand::{RngExt, rngs::ChaCha8Rng};

use crate::{
    rng::create_rng,
    sampling::{
        block_gibbs::{BlockGibbsSampler, GibbsState, LogSdPrior},
        chain_group::{LaneRngs, LaneValues, create_lane_rngs},
    },
    settings::ParameterBounds,
};

/// One chain group's state in the Gaussian approximation, and its random number generators.
pub(super) struct ProposalGenerator {
    pub state: GibbsState,
    pub rngs: LaneRngs,
    pub prior: LogSdPrior,
    /// Selects the phase to update first. A uniform choice makes the sweep reversible.
    order_rng: ChaCha8Rng,
}

impl ProposalGenerator {
    /// Creates the generator of the chain group `group_index`, in an overdispersed initial state.
    pub fn new(player_count: usize, prior: LogSdPrior, seed: u64, group_index: usize) -> Self {
        let mut rngs = create_lane_rngs(seed, group_index);
        Self {
            state: GibbsState::new(player_count, prior.bounds, 1.0, &mut rngs),
            rngs,
            prior,
            order_rng: create_rng(seed, u64::MAX - group_index as u64),
        }
    }

    /// Advances every chain by one sweep, and returns the log-likelihood of `approximation` at the
    /// new state.
    pub fn run_sweep(&mut self, approximation: &BlockGibbsSampler) -> LaneValues {
        let first_phase = if self.order_rng.random() {
            Phase::Defense
        } else {
            Phase::Offense
        };
        let Self {
            state, rngs, prior, ..
        } = self;
        approximation.sample_phase(first_phase, state, *prior, rngs);
        approximation.sample_shift(state, rngs);
        approximation.sample_phase(first_phase.opposite(), state, *prior, rngs)
    }

    /// Computes αθ and αδ from the current state.
    pub fn compute_alphas(&self) -> OffenseDefense<LaneValues> {
        self.state
            .log_sd
            .map(|lanes| lanes.map(|log_sd| (-2.0 * log_sd).exp()))
    }
}

/// Converts the prior 1/α on `alpha_bounds` to the approximation's scale. There σ = α^(-1/2), so
/// the prior is flat in log σ.
pub(super) fn convert_alpha_prior(alpha_bounds: ParameterBounds) -> LogSdPrior {
    LogSdPrior {
        bounds: ParameterBounds {
            low: -0.5 * alpha_bounds.high.ln(),
            high: -0.5 * alpha_bounds.low.ln(),
        },
        slope: 0.0,
    }
}
