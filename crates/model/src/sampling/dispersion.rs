//! A posterior predictive check of the variance of stint scores.

use super::draws::PosteriorDraws;
use crate::{
    design::{DesignMatrix, DesignRow},
    estimate::Estimate,
    fit::SummaryStatistic,
};

/// The number of posterior draws used. The statistic varies little between draws.
const DRAW_COUNT: usize = 16;

/// The moments of the predictive distribution of one row's sum.
pub(crate) struct PredictiveMoments {
    pub mean: f64,
    pub variance: f64,
    /// The variance of the squared deviation from `mean`.
    pub squared_error_variance: f64,
}

/// Computes the observed dispersion, its distribution in replicated data, and the p-value.
///
/// Dispersion is the sum of squared errors divided by the sum of variances. In replicated data it
/// has mean 1 and is approximately normal, being a sum of many terms. The p-value is the
/// probability that a replicate exceeds the observed value. `predict_row` receives one draw of the
/// stored parameters.
pub(crate) fn check_dispersion(
    design: &DesignMatrix,
    draws: &PosteriorDraws,
    predict_row: impl Fn(&DesignRow, &[f64]) -> PredictiveMoments,
) -> [SummaryStatistic; 3] {
    let mut observed_dispersions = Vec::new();
    let mut mean_replicated_sd = 0.0;
    let mut p_value = 0.0;
    for parameters in draws.iter_subsample(DRAW_COUNT) {
        let mut squared_error_sum = 0.0;
        let mut variance_sum = 0.0;
        let mut squared_error_variance = 0.0;
        for row in &design.rows {
            let moments = predict_row(row, &parameters);
            squared_error_sum += (row.stats.sum - moments.mean).powi(2);
            variance_sum += moments.variance;
            squared_error_variance += moments.squared_error_variance;
        }
        let dispersion = squared_error_sum / variance_sum;
        let replicated_sd = squared_error_variance.sqrt() / variance_sum;
        let difference = Estimate::from_normal(1.0 - dispersion, replicated_sd);
        observed_dispersions.push(dispersion);
        mean_replicated_sd += replicated_sd / DRAW_COUNT as f64;
        p_value += difference.compute_positive_probability() / DRAW_COUNT as f64;
    }
    [
        SummaryStatistic::new("dispersion", Estimate::from_draws(&observed_dispersions)),
        SummaryStatistic::new(
            "dispersion_replicated",
            Estimate::from_normal(1.0, mean_replicated_sd),
        ),
        SummaryStatistic::from_exact_value("dispersion_p_value", p_value),
    ]
}
