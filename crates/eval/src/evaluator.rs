//! Obtains each candidate's ratings for each fold, under any protocol.

use onfloor_core::PlayerRegistry;
use onfloor_model::{Fit, FitOptions, Model, PriorMeans, TrainingGames, UncertaintyOutput};

use crate::{
    error::EvalError,
    external_ratings::ExternalRatings,
    fold::Fold,
    plan::{Candidate, CandidateSource, EvaluationPlan},
    protocol::Protocol,
    runner::ModelRunner,
    stint_predictor::StintPredictor,
};

/// The inputs of one evaluation.
pub(crate) struct Evaluator<'a> {
    pub games: TrainingGames<'a>,
    pub players: &'a PlayerRegistry,
    pub plan: &'a EvaluationPlan,
    pub runner: &'a dyn ModelRunner,
}

impl Evaluator<'_> {
    /// Returns the fit of `candidate` for each of `folds`, or a single error if none can be used.
    pub fn fit_candidate(
        &self,
        candidate: &Candidate,
        folds: &[Fold<'_>],
    ) -> Vec<Result<Fit, EvalError>> {
        let name = &candidate.name;
        match &candidate.source {
            CandidateSource::Model(model) => self.fit_model(name, &**model, folds),
            CandidateSource::External(table) => folds
                .iter()
                .map(|fold| select_external_fit(name, table, fold))
                .collect(),
            CandidateSource::Custom(compute_ratings) => {
                // The first error ends the evaluation, so the function is not called after it.
                let fits: Result<Vec<Fit>, _> = folds
                    .iter()
                    .map(|fold| {
                        compute_ratings(fold.cutoff).map(|table| {
                            build_external_fit(&table, table.select_ratings(None, None), fold)
                        })
                    })
                    .collect();
                match fits {
                    Ok(fits) => fits.into_iter().map(Ok).collect(),
                    Err(cause) => vec![Err(EvalError::CustomModel(cause))],
                }
            }
            CandidateSource::Online(_) | CandidateSource::Lines(_) => {
                vec![Err(EvalError::DailyOnlyCandidate {
                    candidate: name.clone(),
                })]
            }
        }
    }

    fn fit_model(
        &self,
        name: &str,
        model: &dyn Model,
        folds: &[Fold<'_>],
    ) -> Vec<Result<Fit, EvalError>> {
        let datasets: Vec<_> = folds
            .iter()
            .map(|fold| fold.select_training_data(model.requirements(), self.players))
            .collect();
        let uncertainty = if self.plan.protocol == Protocol::Daily {
            UncertaintyOutput::Marginal
        } else {
            UncertaintyOutput::Covariance
        };
        let options = FitOptions::new(self.plan.seed).with_uncertainty(uncertainty);
        let fits = self.runner.fit_datasets(name, model, &datasets, options);
        fits.into_iter()
            .zip(folds)
            .map(|(fit, fold)| {
                fit.map_err(|cause| EvalError::Fit {
                    candidate: name.into(),
                    season: fold.season,
                    cause,
                })
            })
            .collect()
    }

    pub fn create_predictor<'a>(
        &self,
        candidate: &Candidate,
        fit: &'a Fit,
        fold: &'a Fold<'_>,
        scale: f64,
    ) -> StintPredictor<'a> {
        StintPredictor {
            fit,
            stats: &fold.stats,
            protocol: self.plan.protocol,
            scale,
            rates_all_players: !self.plan.replacement_for_all
                && (fit.rates_all_players || candidate.rates_all_players),
        }
    }
}

/// Returns the ratings in `table` that precede the test games of `fold`, as a fit.
fn select_external_fit(
    name: &str,
    table: &ExternalRatings,
    fold: &Fold<'_>,
) -> Result<Fit, EvalError> {
    let season = fold.season;
    let ratings = table.select_ratings(Some(season.previous()), fold.find_first_test_date());
    if !ratings.is_empty() {
        return Ok(build_external_fit(table, ratings, fold));
    }
    let candidate = name.into();
    if table.by_date.is_empty() {
        Err(EvalError::NoSeasonRatings { candidate, season })
    } else {
        Err(EvalError::NoDatedRatings { candidate, season })
    }
}

/// Converts `ratings` from `table` to a fit, at the pace and scoring rates of the training games.
fn build_external_fit(table: &ExternalRatings, ratings: PriorMeans, fold: &Fold<'_>) -> Fit {
    let ratings = table.convert_to_per_100(ratings, fold.stats.pace);
    table.to_fit(ratings, fold.stats.scoring_rates)
}
