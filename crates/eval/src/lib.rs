//! Evaluates models on held-out games: fits on earlier games, predicts later ones, and compares
//! the errors.
//!
//! [`evaluate`] makes every candidate's predictions on the same games, and [`compute_scores`]
//! summarizes their errors. Models are used only through the traits of `onfloor_model`.

mod betting_lines;
mod calibration;
mod daily;
mod error;
mod evaluator;
mod external_ratings;
mod fold;
mod intervals;
mod metrics;
mod outcomes;
mod plan;
mod protocol;
mod rolling;
mod runner;
mod scoring;
mod split_date;
mod stint_predictor;
mod training_stats;

use onfloor_core::PlayerRegistry;
use onfloor_model::TrainingGames;

pub use betting_lines::{BettingLine, BettingLines};
pub use calibration::{CalibrationBin, compute_calibration};
pub use error::EvalError;
pub use external_ratings::ExternalRatings;
pub use metrics::{ErrorMetrics, Measure, MetricDifference, ProbabilityScores};
pub use outcomes::{
    GameOutcome, PredictionPair, ProbabilisticPrediction, SeasonPredictions, TeamOutcome,
};
pub use plan::{
    Candidate, CandidateSource, DailyOptions, EvaluationPlan, RatingFunction, RatingScale,
};
pub use protocol::Protocol;
pub use runner::{ModelRunner, UncachedRunner};
pub use scoring::compute_scores;
pub use split_date::SplitDate;
pub use stint_predictor::REPLACEMENT_RATING;
pub use training_stats::{HOME_EDGE, compute_pace, compute_scoring_rates};

/// Returns every candidate's predictions of every season of `plan`, by candidate and then by
/// season.
///
/// # Errors
///
/// Fails if `games` lacks the games, dates, ratings or lines that `plan` requires, if a candidate
/// is not supported by the protocol, or if a model cannot be fitted.
pub fn evaluate(
    games: TrainingGames<'_>,
    players: &PlayerRegistry,
    plan: &EvaluationPlan,
    runner: &dyn ModelRunner,
) -> Result<Vec<SeasonPredictions>, EvalError> {
    let evaluator = evaluator::Evaluator {
        games,
        players,
        plan,
        runner,
    };
    match &plan.daily {
        Some(options) if plan.protocol == Protocol::Daily => {
            daily::evaluate_daily(&evaluator, options)
        }
        None if plan.protocol == Protocol::Daily => Err(EvalError::MissingDailyOptions),
        _ => rolling::evaluate_rolling(&evaluator),
    }
}
