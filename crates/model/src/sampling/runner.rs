//! Runs chains until every parameter passes the convergence checks.

use rayon::prelude::*;

use super::{
    chain_group::{ChainGroup, LANE_COUNT, LaneValues},
    convergence::{ConvergenceDiagnostics, summarize_parameter},
    draws::PosteriorDraws,
    ranks::compute_normal_scores,
};
use crate::{
    design::DesignMatrix, error::ModelError, estimate::Estimate, settings::SamplingSettings,
};

/// Limits the stored draws of all parameters to 4 GB.
const MAX_STORED_VALUES: usize = 500_000_000;

/// The output of chains that have converged.
pub(crate) struct SamplerOutput {
    pub draws: PosteriorDraws,
    /// Each parameter's summary, in the order of `draws.names`.
    pub summaries: Vec<(Estimate, ConvergenceDiagnostics)>,
}

/// Runs `groups` through warmup, then extends them until they meet the thresholds in `settings`.
pub(crate) fn run_chains(
    mut groups: Vec<impl ChainGroup>,
    hyperparameter_names: &[&str],
    design: &DesignMatrix,
    settings: &SamplingSettings,
    heartbeat: &(dyn Fn() + Sync),
) -> Result<SamplerOutput, ModelError> {
    let mut draws = PosteriorDraws {
        names: list_parameter_names(hyperparameter_names, design),
        chain_count: settings.chains,
        chain_length: 0,
        player_count: design.players.len(),
        group_values: vec![Vec::new(); groups.len()],
    };
    let stored_count = draws.stored_parameter_count();
    let memory_limit = MAX_STORED_VALUES / (stored_count * LANE_COUNT * groups.len());
    // Split R-hat needs an even chain length.
    let max_length = settings.max_draws.min(memory_limit) / 2 * 2;

    groups.par_iter_mut().for_each(|group| {
        let mut discarded = vec![LaneValues::default(); stored_count];
        for _ in 0..settings.warmup {
            group.sample_next(&mut discarded);
        }
    });
    let mut chain_length = settings.draws.next_multiple_of(2).min(max_length);
    loop {
        extend_chains(&mut groups, &mut draws, chain_length, heartbeat);
        let summaries = summarize_parameters(&draws);
        let max_r_hat = find_max_r_hat(&summaries);
        let (parameter_index, min_ess) = find_min_ess(&summaries);
        if max_r_hat < settings.r_hat && min_ess > settings.ess {
            return Ok(SamplerOutput { draws, summaries });
        }
        if chain_length >= max_length || !max_r_hat.is_finite() {
            return Err(ModelError::NotConverged {
                chain_length,
                max_r_hat,
                min_ess,
                parameter: draws.names[parameter_index].clone(),
            });
        }
        let required_growth =
            (settings.ess / min_ess).max((max_r_hat - 1.0) / (settings.r_hat - 1.0));
        let growth = (1.2 * required_growth).clamp(1.5, 4.0);
        chain_length = ((chain_length as f64 * growth) as usize)
            .next_multiple_of(100)
            .min(max_length);
    }
}

fn list_parameter_names(hyperparameter_names: &[&str], design: &DesignMatrix) -> Vec<String> {
    let mut names: Vec<String> = hyperparameter_names
        .iter()
        .map(|&name| name.into())
        .collect();
    for prefix in ["offense", "defense", "net"] {
        names.extend(
            design
                .players
                .iter()
                .map(|(id, _)| format!("{prefix}_{id}")),
        );
    }
    names
}

/// Appends to `draws` until every chain has `chain_length` draws.
fn extend_chains(
    groups: &mut [impl ChainGroup],
    draws: &mut PosteriorDraws,
    chain_length: usize,
    heartbeat: &(dyn Fn() + Sync),
) {
    let stored_count = draws.stored_parameter_count();
    let start = draws.chain_length * stored_count;
    groups
        .par_iter_mut()
        .zip(&mut draws.group_values)
        .for_each(|(group, values)| {
            values.resize(chain_length * stored_count, LaneValues::default());
            for output in values[start..].chunks_mut(stored_count) {
                heartbeat();
                group.sample_next(output);
            }
        });
    draws.chain_length = chain_length;
}

fn summarize_parameters(draws: &PosteriorDraws) -> Vec<(Estimate, ConvergenceDiagnostics)> {
    let normal_scores = compute_normal_scores(draws.chain_count * draws.chain_length);
    (0..draws.names.len())
        .into_par_iter()
        .map(|index| {
            summarize_parameter(
                &draws.collect_parameter(index),
                draws.chain_count,
                &normal_scores,
            )
        })
        .collect()
}

/// Finds the maximum R-hat, which is NaN if any parameter's is.
fn find_max_r_hat(summaries: &[(Estimate, ConvergenceDiagnostics)]) -> f64 {
    // `f64::max` ignores NaN. `abs` clears its sign bit, so that `total_cmp` sorts it last.
    summaries
        .iter()
        .map(|(_, diagnostics)| diagnostics.r_hat.abs())
        .max_by(f64::total_cmp)
        .unwrap_or(f64::NAN)
}

/// Finds the parameter index and the value of the minimum effective sample size. NaN counts as 0.
fn find_min_ess(summaries: &[(Estimate, ConvergenceDiagnostics)]) -> (usize, f64) {
    summaries
        .iter()
        .map(|(_, diagnostics)| diagnostics.min_ess().max(0.0))
        .enumerate()
        .min_by(|(_, left), (_, right)| left.total_cmp(right))
        .unwrap_or((0, 0.0))
}
