//! The weights of the feature vectors and game covariates, fitted to earlier seasons' games.
//!
//! One regression contains the offensive, defensive and covariate weights. Each game adds three
//! rows, all computed from information available before it. Two predict its margin, from the
//! previous day and from the start of the season, so that the same ratings serve both horizons.
//! The third predicts both sides' combined scoring, which separates offense from defense.

use onfloor_core::{OffenseDefense, Phase};
use onfloor_model::dot;
use serde::{Deserialize, Serialize};

use crate::{
    features::{FEATURES, FeatureVector, VECTOR_LENGTH},
    game_covariates::{COVARIATES, CovariateVector},
    regression::{BayesianRegression, NormalPrior},
    settings::ForecastSettings,
};

/// The standard deviation of a game's margin around its prediction.
pub(crate) const MARGIN_NOISE_SD: f64 = 13.0;
/// The standard deviation of the sum of both sides' points per 100 possessions.
const SCORING_NOISE_SD: f64 = 18.0;
/// Margins are clipped to this magnitude, because the excess carries little information.
const MAX_MARGIN: f64 = 31.0;

/// The names and weight priors of the plus-minus columns. The prior means count all points, minus
/// half of the three-point luck.
pub(crate) const PLUS_MINUS_COLUMNS: [(&str, NormalPrior); 3] = [
    ("plus_minus", NormalPrior::new(1.0, 0.3)),
    ("three_point_luck", NormalPrior::new(-0.5, 0.3)),
    ("opponents", NormalPrior::new(1.0, 0.3)),
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct RatingWeights(BayesianRegression);

fn build_row(vectors: &OffenseDefense<FeatureVector>, covariates: &CovariateVector) -> Vec<f64> {
    [&vectors.offense[..], &vectors.defense, covariates].concat()
}

impl RatingWeights {
    pub fn new(settings: &ForecastSettings) -> RatingWeights {
        let mut priors = Vec::new();
        for phase in Phase::BOTH {
            priors.extend(FEATURES.iter().map(|feature| {
                if settings.excluded_components.contains(&feature.component) {
                    NormalPrior::ZERO
                } else {
                    feature.get_prior(phase)
                }
            }));
            priors.extend(PLUS_MINUS_COLUMNS.map(|(_, prior)| prior));
        }
        priors.extend(COVARIATES.map(|(_, prior)| prior));
        RatingWeights(BayesianRegression::new(&priors))
    }

    pub fn get_vector_weights(&self, phase: Phase) -> &[f64] {
        let offset = if phase == Phase::Offense {
            0
        } else {
            VECTOR_LENGTH
        };
        &self.0.weights[offset..][..VECTOR_LENGTH]
    }

    pub fn covariate_weights(&self) -> &[f64] {
        &self.0.weights[2 * VECTOR_LENGTH..]
    }

    pub fn rate_vectors(&self, vectors: &OffenseDefense<FeatureVector>) -> OffenseDefense<f64> {
        OffenseDefense::from_fn(|phase| dot(&vectors[phase], self.get_vector_weights(phase)))
    }

    /// Adds a margin row. `difference` is the home players' share-weighted vectors minus the away
    /// players', scaled to one game.
    pub fn observe_margin(
        &mut self,
        difference: &OffenseDefense<FeatureVector>,
        covariates: &CovariateVector,
        margin: f64,
        weight: f64,
    ) {
        self.0.add_row(
            &build_row(difference, covariates),
            margin.clamp(-MAX_MARGIN, MAX_MARGIN),
            weight / MARGIN_NOISE_SD.powi(2),
        );
    }

    /// Adds a scoring row. `sum` is both sides' share-weighted vectors, and `excess_scoring` is
    /// their points per 100 possessions above the league average.
    pub fn observe_scoring(&mut self, sum: &OffenseDefense<FeatureVector>, excess_scoring: f64) {
        let signed = OffenseDefense::from_fn(|phase| sum[phase].map(|value| phase.sign() * value));
        let row = build_row(&signed, &CovariateVector::default());
        self.0
            .add_row(&row, excess_scoring, SCORING_NOISE_SD.powi(-2));
    }

    pub fn refit(&mut self) {
        self.0.refit();
    }
}
