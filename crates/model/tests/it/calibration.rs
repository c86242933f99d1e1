//! Simulation-based calibration (Talts and others, 2018): the rank of a true value among its
//! posterior draws must be uniformly distributed.

use onfloor_model::{Fit, create_rng};
use rayon::prelude::*;

use crate::synthetic_data::{
    SampledModel, SyntheticDataset, create_settings, create_template_game,
};

const REPLICATION_COUNT: usize = 300;
const BIN_COUNT: usize = 10;

/// The position of one true value in its posterior distribution.
struct CalibrationSample {
    /// The decile of the value's rank among 19 thinned draws.
    rank_bin: usize,
    /// Whether the 95% interval contains the value.
    is_covered: bool,
}

impl CalibrationSample {
    fn new(fit: &Fit, parameter_index: usize, true_value: f64) -> Self {
        let draws = fit
            .draws
            .as_ref()
            .unwrap()
            .collect_parameter(parameter_index);
        let thinned_draws = draws.iter().step_by(draws.len() / 20).take(19);
        let rank = thinned_draws.filter(|&&draw| draw < true_value).count();
        let estimate = fit.diagnostics[parameter_index].0.estimate;
        Self {
            rank_bin: rank / 2,
            is_covered: (estimate.low..=estimate.high).contains(&true_value),
        }
    }
}

fn assert_calibrated(model: SampledModel, stint_count: usize) {
    let template = create_template_game();
    let settings = create_settings(200);
    let replications: Vec<Vec<CalibrationSample>> = (0..REPLICATION_COUNT as u64)
        .into_par_iter()
        .map(|seed| {
            let mut rng = create_rng(seed, 1000);
            let dataset =
                SyntheticDataset::generate_dataset(model, &template, stint_count, &mut rng);
            let fit = dataset.fit_model(&settings, seed);
            let true_values = dataset.true_parameters.iter().enumerate();
            true_values
                .map(|(index, &value)| CalibrationSample::new(&fit, index, value))
                .collect()
        })
        .collect();

    let parameter_count = replications[0].len();
    let expected_count = REPLICATION_COUNT as f64 / BIN_COUNT as f64;
    for index in 0..parameter_count {
        let mut bin_counts = [0.0; BIN_COUNT];
        for samples in &replications {
            bin_counts[samples[index].rank_bin] += 1.0;
        }
        let chi_square: f64 = bin_counts
            .iter()
            .map(|count| (count - expected_count).powi(2) / expected_count)
            .sum();
        // With nine degrees of freedom, this threshold has a p-value of 0.0001.
        assert!(
            chi_square < 33.7,
            "{model:?}, parameter {index}: chi-square {chi_square}"
        );
    }

    let samples = replications.iter().flatten();
    let covered_count = samples.filter(|sample| sample.is_covered).count();
    let coverage = covered_count as f64 / (REPLICATION_COUNT * parameter_count) as f64;
    println!(
        "{model:?}, {stint_count} stints: 95% intervals cover {:.1}%",
        100.0 * coverage
    );
    assert!(
        (0.93..=0.97).contains(&coverage),
        "{model:?}: coverage {coverage}"
    );
}

#[test]
fn hier_is_calibrated() {
    assert_calibrated(SampledModel::Hier, 150);
}

#[test]
fn poisson_is_calibrated_on_few_stints() {
    assert_calibrated(SampledModel::Poisson, 100);
}

/// With this many rows, Gibbs sweeps are added only if the Metropolis acceptance rate is low.
#[test]
fn poisson_is_calibrated_on_many_stints() {
    assert_calibrated(SampledModel::Poisson, 2100);
}
