//! Compares the optimized samplers with single-site Gibbs samplers.

use onfloor_core::{HomeAway, Side};
use onfloor_model::{ConvergenceDiagnostics, Estimate, create_rng};
use rand::{Rng, RngExt};

use crate::synthetic_data::{
    ALPHA_BOUNDS, BASE_RATES, INTERCEPTS, MAX_PLAYER_SD, NOISE_SD_BOUNDS, PLAYER_COUNT,
    SampledModel, SyntheticDataset, SyntheticRow, create_settings, create_template_game,
    list_hier_parameters, list_poisson_parameters, sample_gamma, sample_normal,
};

const WARMUP_SWEEP_COUNT: usize = 1000;

fn group_rows_by_column(rows: &[SyntheticRow]) -> Vec<Vec<&SyntheticRow>> {
    (0..2 * PLAYER_COUNT)
        .map(|column| {
            rows.iter()
                .filter(|row| row.columns.contains(&column))
                .collect()
        })
        .collect()
}

/// Runs Niemi's sampler: each factor from its gamma conditional, and each α by a random walk.
fn run_poisson_gibbs(
    rows: &[SyntheticRow],
    sweep_count: usize,
    rng: &mut impl Rng,
) -> Vec<Vec<f64>> {
    let rows_by_column = group_rows_by_column(rows);
    let mut factors = vec![1.0; 2 * PLAYER_COUNT];
    let mut alphas = [100.0; 2];
    let mut draws = Vec::with_capacity(sweep_count);
    for _ in 0..sweep_count {
        for (column, column_rows) in rows_by_column.iter().enumerate() {
            let mut points = 0.0;
            let mut exposure = 0.0;
            for row in column_rows {
                let other_columns = row.columns.iter().filter(|&&other| other != column);
                let product: f64 = other_columns.map(|&other| factors[other]).product();
                points += row.points;
                exposure += BASE_RATES[row.side] * row.minutes * product;
            }
            let alpha = alphas[column / PLAYER_COUNT];
            factors[column] = sample_gamma(alpha + points, alpha + exposure, rng);
        }
        for (alpha, factors) in alphas.iter_mut().zip(factors.chunks(PLAYER_COUNT)) {
            let log_density = |alpha: f64| -> f64 {
                factors
                    .iter()
                    .map(|factor| alpha * (alpha.ln() + factor.ln() - factor) - libm::lgamma(alpha))
                    .sum()
            };
            let proposal = *alpha * sample_normal(0.0, 0.6, rng).exp();
            if (ALPHA_BOUNDS[0]..ALPHA_BOUNDS[1]).contains(&proposal)
                && rng.random::<f64>().ln() < log_density(proposal) - log_density(*alpha)
            {
                *alpha = proposal;
            }
        }
        draws.push(list_poisson_parameters(alphas, &factors));
    }
    draws
}

fn compute_residual(row: &SyntheticRow, intercepts: HomeAway<f64>, effects: &[f64]) -> f64 {
    row.points - intercepts[row.side] - row.sum_effects(effects)
}

/// Samples a standard deviation from its conjugate conditional, truncated to `low..high`.
fn sample_truncated_sd(
    degrees_of_freedom: usize,
    sum_of_squares: f64,
    [low, high]: [f64; 2],
    rng: &mut impl Rng,
) -> f64 {
    loop {
        let precision = sample_gamma(degrees_of_freedom as f64 / 2.0, sum_of_squares / 2.0, rng);
        let sd = precision.powf(-0.5);
        if (low..high).contains(&sd) {
            return sd;
        }
    }
}

/// Samples each parameter of the hierarchical model in turn from its conjugate conditional.
fn run_hier_gibbs(rows: &[SyntheticRow], sweep_count: usize, rng: &mut impl Rng) -> Vec<Vec<f64>> {
    let rows_by_column = group_rows_by_column(rows);
    let mut effects = vec![0.0; 2 * PLAYER_COUNT];
    let mut player_sds = [1.0f64; 2];
    let mut noise_sd = 10.0f64;
    let mut intercepts = INTERCEPTS;
    let mut draws = Vec::with_capacity(sweep_count);
    for _ in 0..sweep_count {
        for (column, column_rows) in rows_by_column.iter().enumerate() {
            let partial_residual_sum: f64 = column_rows
                .iter()
                .map(|row| compute_residual(row, intercepts, &effects) + effects[column])
                .sum();
            let precision = column_rows.len() as f64 / noise_sd.powi(2)
                + player_sds[column / PLAYER_COUNT].powi(-2);
            let mean = partial_residual_sum / noise_sd.powi(2) / precision;
            effects[column] = sample_normal(mean, precision.powf(-0.5), rng);
        }
        for side in Side::BOTH {
            let residuals: Vec<f64> = rows
                .iter()
                .filter(|row| row.side == side)
                .map(|row| compute_residual(row, intercepts, &effects))
                .collect();
            let count = residuals.len() as f64;
            let mean = residuals.iter().sum::<f64>() / count;
            intercepts[side] += sample_normal(mean, noise_sd / count.sqrt(), rng);
        }
        for (sd, effects) in player_sds.iter_mut().zip(effects.chunks(PLAYER_COUNT)) {
            let sum_of_squares = effects.iter().map(|effect| effect * effect).sum();
            *sd = sample_truncated_sd(PLAYER_COUNT - 1, sum_of_squares, [0.0, MAX_PLAYER_SD], rng);
        }
        let sum_of_squares = rows
            .iter()
            .map(|row| compute_residual(row, intercepts, &effects).powi(2))
            .sum();
        noise_sd = sample_truncated_sd(rows.len(), sum_of_squares, NOISE_SD_BOUNDS, rng);
        draws.push(list_hier_parameters(
            player_sds, noise_sd, intercepts, &effects,
        ));
    }
    draws
}

fn assert_matches_reference(model: SampledModel, stint_count: usize, draw_count: usize) {
    let mut rng = create_rng(7, 1000);
    let dataset =
        SyntheticDataset::generate_dataset(model, &create_template_game(), stint_count, &mut rng);
    let sweep_count = WARMUP_SWEEP_COUNT + draw_count;
    let sweeps = match model {
        SampledModel::Hier => run_hier_gibbs(&dataset.rows, sweep_count, &mut rng),
        SampledModel::Poisson => run_poisson_gibbs(&dataset.rows, sweep_count, &mut rng),
    };
    let fit = dataset.fit_model(&create_settings(4000), 1);

    let summaries = &fit.diagnostics[..dataset.true_parameters.len()];
    for (index, (statistic, diagnostics)) in summaries.iter().enumerate() {
        let draws: Vec<f64> = sweeps[WARMUP_SWEEP_COUNT..]
            .iter()
            .map(|parameters| parameters[index])
            .collect();
        let reference = Estimate::from_draws(&draws);
        let reference_diagnostics = ConvergenceDiagnostics::from_draws(&draws, 2);
        let mean_tolerance = 4.5 * reference_diagnostics.mcse.hypot(diagnostics.mcse);
        let sd_tolerance = 0.04 + 4.0 / reference_diagnostics.ess_bulk.sqrt();
        let actual = statistic.estimate;
        let context = format!("actual {statistic:?}, expected {reference:?}");
        assert!(
            (reference.mean - actual.mean).abs() < mean_tolerance,
            "{context}"
        );
        assert!(
            (reference.sd / actual.sd - 1.0).abs() < sd_tolerance,
            "{context}"
        );
    }
}

#[test]
fn hier_matches_reference_sampler() {
    assert_matches_reference(SampledModel::Hier, 150, 40_000);
}

#[test]
fn poisson_matches_reference_sampler_on_few_stints() {
    assert_matches_reference(SampledModel::Poisson, 100, 40_000);
}

#[test]
fn poisson_matches_reference_sampler_on_many_stints() {
    assert_matches_reference(SampledModel::Poisson, 2100, 10_000);
}
