//! The fits and evaluations that the tables compute and the site reuses.

use onfloor_api::extension::ComparisonSettings;
use onfloor_core::{Game, Season, SeasonRange};
use onfloor_eval::{ErrorMetrics, SeasonPredictions};
use onfloor_model::Fit;

/// The games and fits of one published season.
pub struct SeasonFits<'a> {
    pub season: Season,
    /// The regular-season games.
    pub games: &'a [&'a Game],
    /// Each model's name and fit. An online model's fit is its state at the end of the season.
    pub fits: Vec<(String, Fit)>,
}

impl SeasonFits<'_> {
    pub fn find_fit(&self, model_name: &str) -> Option<&Fit> {
        self.fits
            .iter()
            .find(|(name, _)| name == model_name)
            .map(|(_, fit)| fit)
    }

    pub fn collect_model_names(&self) -> Vec<&str> {
        self.fits.iter().map(|(name, _)| name.as_str()).collect()
    }
}

/// The predictions and error metrics of one configured comparison of models.
pub struct ComparisonResult {
    pub settings: ComparisonSettings,
    pub predicted_seasons: SeasonRange,
    pub predictions: Vec<SeasonPredictions>,
    pub scores: Vec<ErrorMetrics>,
}
