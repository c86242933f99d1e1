//! Builds a [`Fit`] from posterior draws.

use onfloor_core::{OffenseDefense, Phase};
use rand::rngs::ChaCha8Rng;

use super::{draws::PosteriorDraws, runner::SamplerOutput};
use crate::{
    design::DesignMatrix,
    estimate::Estimate,
    fit::{Fit, ParameterTrace, SummaryStatistic},
    fit_options::UncertaintyOutput,
    joint_draws::JointDraws,
    rating::PlayerRating,
    rng::create_rng,
    scoring::{RatingUnit, ScoringFunction},
};

/// The maximum number of joint draws in a fit. Longer chains are thinned.
const MAX_JOINT_DRAWS: usize = 4000;

/// Builds a fit with ratings, diagnostics, and a statistic and a trace for each hyperparameter.
pub(crate) fn build_fit(
    output: &SamplerOutput,
    design: &DesignMatrix,
    unit: RatingUnit,
    scoring: ScoringFunction,
    uncertainty: UncertaintyOutput,
) -> Fit {
    let SamplerOutput { draws, summaries } = output;
    let net_offset = draws.stored_parameter_count();
    let hyperparameter_count = net_offset - design.column_count();
    let mut fit = Fit::new(unit, scoring, Vec::with_capacity(design.players.len()));
    for (player_index, &(id, exposure)) in design.players.iter().enumerate() {
        let estimates = OffenseDefense::from_fn(|phase| {
            summaries[hyperparameter_count + design.column_index(phase, player_index)].0
        });
        let (net, _) = summaries[net_offset + player_index];
        fit.ratings
            .push(PlayerRating::new(id, exposure, estimates, net));
    }
    for (name, &(estimate, diagnostics)) in draws.names.iter().zip(summaries) {
        fit.diagnostics
            .push((SummaryStatistic::new(name, estimate), diagnostics));
    }
    for (index, name) in draws.names[..hyperparameter_count].iter().enumerate() {
        add_trace(
            &mut fit,
            name,
            &draws.collect_parameter(index),
            draws.chain_count,
        );
    }
    match uncertainty {
        UncertaintyOutput::Marginal => {}
        UncertaintyOutput::Covariance => {
            fit.covariance = thin_net_draws(draws).compute_covariance()
        }
        UncertaintyOutput::Draws => fit.joint_draws = thin_net_draws(draws),
    }
    fit
}

/// Adds to `fit` the posterior predictive distribution of a new player's ratings.
///
/// The first two parameters of `draws` must govern the spread of the offensive and the defensive
/// ratings. `sample_rating` draws one rating from a phase and a value of that phase's parameter.
pub(crate) fn add_new_player_traces(
    fit: &mut Fit,
    draws: &PosteriorDraws,
    seed: u64,
    sample_rating: impl Fn(Phase, f64, &mut ChaCha8Rng) -> f64,
) {
    let mut rng = create_rng(seed, 0);
    let OffenseDefense { offense, defense } = OffenseDefense::from_fn(|phase| -> Vec<f64> {
        draws
            .collect_parameter(phase as usize)
            .into_iter()
            .map(|hyperparameter| sample_rating(phase, hyperparameter, &mut rng))
            .collect()
    });
    let net: Vec<f64> = offense
        .iter()
        .zip(&defense)
        .map(|(offense, defense)| offense + defense)
        .collect();
    add_trace(fit, "new_player_offense", &offense, draws.chain_count);
    add_trace(fit, "new_player_defense", &defense, draws.chain_count);
    add_trace(fit, "new_player_net", &net, draws.chain_count);
}

/// Adds a statistic and a trace called `name`. `values` must be contiguous by chain.
fn add_trace(fit: &mut Fit, name: &str, values: &[f64], chain_count: usize) {
    fit.statistics
        .push(SummaryStatistic::new(name, Estimate::from_draws(values)));
    fit.traces.push(ParameterTrace {
        name: name.into(),
        chains: values
            .chunks(values.len() / chain_count)
            .map(<[f64]>::to_vec)
            .collect(),
    });
}

/// Thins the draws of the net ratings to at most [`MAX_JOINT_DRAWS`].
fn thin_net_draws(draws: &PosteriorDraws) -> JointDraws {
    let total_count = draws.chain_count * draws.chain_length;
    let stride = total_count.div_ceil(MAX_JOINT_DRAWS);
    let net = (draws.stored_parameter_count()..draws.names.len())
        .flat_map(|index| draws.collect_parameter(index).into_iter().step_by(stride))
        .map(|draw| draw as f32)
        .collect();
    JointDraws {
        draw_count: total_count.div_ceil(stride),
        net,
    }
}
