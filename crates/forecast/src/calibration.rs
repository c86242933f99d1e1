//! Calibrates the home advantage and the margin distribution from recent prediction errors.

use onfloor_model::MarginDistribution;
use serde::{Deserialize, Serialize};

use crate::{
    ewma::{Ewma, compute_decay_factor},
    weights::MARGIN_NOISE_SD,
};

// Half-lives, in league games.
const HOME_HALF_LIFE: f64 = 500.0;
const VARIANCE_HALF_LIFE: f64 = 1000.0;
const LOG_ODDS_HALF_LIFE: f64 = 4000.0;
/// The weight of the priors on the home drift and the margin variance, in games.
const PRIOR_GAMES: f64 = 100.0;
/// The prior mean of the log odds per point of predicted margin.
const PRIOR_LOG_ODDS_PER_POINT: f64 = 0.14;
const PRIOR_LOG_ODDS_PRECISION: f64 = 2500.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// The home margin minus the margin predicted by the weights alone.
    home_residual: Ewma,
    squared_error: Ewma,
    /// Each game's Newton step for the logistic regression of wins on predicted margins, weighted
    /// by its Fisher information.
    log_odds_per_point: Ewma,
}

impl Calibration {
    /// Returns the change in home advantage since the weights were fitted, such as the drop when
    /// arenas had no spectators.
    pub fn estimate_home_drift(&self) -> f64 {
        self.home_residual.shrink_mean(0.0, PRIOR_GAMES)
    }

    pub fn estimate_distribution(&self) -> MarginDistribution {
        let variance = self
            .squared_error
            .shrink_mean(MARGIN_NOISE_SD.powi(2), PRIOR_GAMES);
        MarginDistribution {
            margin_sd: variance.sqrt(),
            log_odds_per_point: self
                .log_odds_per_point
                .shrink_mean(PRIOR_LOG_ODDS_PER_POINT, PRIOR_LOG_ODDS_PRECISION),
        }
    }

    /// Adds a game whose margin was `predicted` under the calibration `previous`.
    pub fn observe_margin(&mut self, previous: &Calibration, predicted: f64, actual: f64) {
        let residual = actual - predicted;
        self.home_residual
            .push(residual + previous.estimate_home_drift(), HOME_HALF_LIFE);
        self.squared_error
            .push(residual.powi(2), VARIANCE_HALF_LIFE);

        let distribution = previous.estimate_distribution();
        let probability = distribution.compute_win_probability(predicted);
        let gradient = (f64::from(actual > 0.0) - probability) * predicted;
        let information = probability * (1.0 - probability) * predicted.powi(2);
        self.log_odds_per_point
            .apply_decay(compute_decay_factor(1.0, LOG_ODDS_HALF_LIFE));
        self.log_odds_per_point.add_weighted(
            information * distribution.log_odds_per_point + gradient,
            information,
        );
    }
}
