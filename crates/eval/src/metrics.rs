//! The error metrics of a candidate, and their differences between candidates.

use onfloor_core::Season;
use onfloor_model::Estimate;

/// A predicted quantity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    /// A team's points scored per 100 possessions.
    Offense,
    /// A team's points allowed per 100 possessions.
    Defense,
    /// A team's points scored minus points allowed, per 100 possessions.
    Net,
    /// A game's home margin.
    Game,
    /// The sum of both teams' points in a game.
    Total,
}

impl Measure {
    pub(crate) const ALL: [Measure; 5] = [
        Self::Offense,
        Self::Defense,
        Self::Net,
        Self::Game,
        Self::Total,
    ];
}

/// The scores of win probabilities. Lower is better.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ProbabilityScores<T> {
    /// The Brier score: the mean squared error of the probability.
    pub brier: T,
    /// The mean of −ln(the probability assigned to the actual result).
    pub log_loss: T,
}

/// One candidate's metrics minus another's on the same teams or games, with paired 95% intervals.
/// Negative is better.
#[derive(Debug, Clone, PartialEq)]
pub struct MetricDifference {
    /// The name of the candidate whose metrics are subtracted.
    pub baseline: String,
    /// The difference in mean absolute error.
    pub mae: Estimate,
    /// The difference in root mean squared error.
    pub rmse: Estimate,
    /// The differences in the scores of win probabilities, if the candidates have any.
    pub probability_scores: Option<ProbabilityScores<Estimate>>,
}

/// One candidate's error metrics on one measure.
#[derive(Debug, Clone, PartialEq)]
pub struct ErrorMetrics {
    /// The candidate's name.
    pub candidate: String,
    /// The predicted season, or `None` for all seasons pooled.
    pub season: Option<Season>,
    /// The predicted quantity.
    pub measure: Measure,
    /// The number of team-seasons or games.
    pub sample_count: usize,
    /// The mean absolute error.
    pub mae: f64,
    /// The root mean squared error.
    pub rmse: f64,
    /// The mean of predicted minus actual.
    pub mean_error: f64,
    /// The standard deviation of predicted minus actual.
    pub sd_error: f64,
    /// The regression slope of actual on predicted. Below 1, the predictions are overdispersed.
    pub slope: Option<f64>,
    /// The scores of the win probabilities, for [`Measure::Game`] under protocol `daily`.
    pub probability_scores: Option<ProbabilityScores<f64>>,
    /// The fraction of team net ratings or game margins that are inside their 90% intervals.
    pub interval_coverage: Option<f64>,
    /// The fraction of the test games' possessions that are predicted.
    pub possession_share: f64,
    /// The fraction of player-possessions that belongs to rated players, averaged over seasons.
    pub rated_share: f64,
    /// The factor applied to the ratings, averaged over seasons.
    pub scale: f64,
    /// The difference from each other candidate that predicts the same teams or games.
    pub differences: Vec<MetricDifference>,
}
