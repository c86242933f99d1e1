//! The convergence diagnostics that the site displays for each sampled fit.

use onfloor_api::extension::ConvergenceThresholds;
use onfloor_core::Season;
use onfloor_model::{Estimate, Fit, ParameterTrace};
use onfloor_render::column::round_to_decimals;
use serde::{Deserialize, Serialize};

/// The first two traced parameters set the spread of the offensive and defensive ratings.
const PLOTTED_PARAMETER_COUNT: usize = 2;
const PLOTTED_CHAIN_COUNT: usize = 4;
const PLOTTED_DRAW_COUNT: usize = 150;

#[derive(Debug, Clone, Serialize, Deserialize)]
struct TracePlot {
    name: String,
    estimate: Option<Estimate>,
    /// The first draws of the first chains, as a JSON array of arrays.
    chains_json: String,
}

impl TracePlot {
    fn new(fit: &Fit, trace: &ParameterTrace) -> Self {
        let chains: Vec<Vec<f64>> = trace
            .chains
            .iter()
            .take(PLOTTED_CHAIN_COUNT)
            .map(|chain| {
                chain
                    .iter()
                    .take(PLOTTED_DRAW_COUNT)
                    .map(|&draw| round_to_decimals(draw, 3))
                    .collect()
            })
            .collect();
        Self {
            name: trace.name.clone(),
            estimate: fit.find_statistic(&trace.name),
            chains_json: serde_json::json!(chains).to_string(),
        }
    }
}

/// The diagnostics of one sampled fit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ConvergenceSummary {
    season: Season,
    model: String,
    draw_count: usize,
    /// The maximum over all parameters.
    r_hat: f64,
    /// The minimum effective sample size over all parameters.
    ess: f64,
    has_converged: bool,
    dispersion: Option<Estimate>,
    traces: Vec<TracePlot>,
}

impl ConvergenceSummary {
    /// Returns `None` if `fit` was not sampled.
    pub fn from_fit(
        season: Season,
        model_name: &str,
        fit: &Fit,
        thresholds: ConvergenceThresholds,
    ) -> Option<Self> {
        let (r_hat, ess) = fit.find_worst_diagnostics()?;
        Some(Self {
            season,
            model: model_name.into(),
            draw_count: fit.traces.first()?.chains.iter().map(Vec::len).sum(),
            r_hat,
            ess,
            has_converged: r_hat < thresholds.max_r_hat && ess > thresholds.min_ess,
            dispersion: fit.find_statistic("dispersion"),
            traces: fit
                .traces
                .iter()
                .take(PLOTTED_PARAMETER_COUNT)
                .map(|trace| TracePlot::new(fit, trace))
                .collect(),
        })
    }
}
