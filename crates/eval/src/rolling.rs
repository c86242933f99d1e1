//! Protocols `known` and `all`: each season is predicted from one fold, given the actual lineups.

use onfloor_core::{Season, SeasonRange};
use rayon::prelude::*;

use crate::{
    error::EvalError,
    evaluator::Evaluator,
    fold::Fold,
    outcomes::SeasonPredictions,
    plan::{Candidate, RatingScale},
};

pub(crate) fn evaluate_rolling(
    evaluator: &Evaluator<'_>,
) -> Result<Vec<SeasonPredictions>, EvalError> {
    let Evaluator { games, plan, .. } = *evaluator;
    let seasons: Vec<Season> = plan.seasons.iter().collect();
    // Collecting in two steps reports the earliest season's error on any number of threads.
    let folds: Vec<_> = seasons
        .into_par_iter()
        .map(|season| Fold::from_season(games, season, plan))
        .collect();
    let folds: Vec<Fold<'_>> = folds.into_iter().collect::<Result<_, _>>()?;
    let validation_folds = build_validation_folds(evaluator);

    let mut predictions = Vec::new();
    for candidate in &plan.candidates {
        let results = match candidate.scale {
            RatingScale::Fixed(scale) => predict_folds(evaluator, candidate, &folds, |_| scale),
            RatingScale::Earlier => {
                let validation = predict_validation_folds(evaluator, candidate, &validation_folds)?;
                predict_folds(evaluator, candidate, &folds, |season| {
                    estimate_scale(&validation, season)
                })
            }
        };
        for result in results {
            predictions.push(result?);
        }
    }
    match predictions.iter().find(|season| season.teams.is_empty()) {
        Some(&SeasonPredictions { season, .. }) => Err(EvalError::NoKnownLineups { season }),
        None => Ok(predictions),
    }
}

/// Returns the folds from which [`RatingScale::Earlier`] is estimated, if any candidate uses it.
fn build_validation_folds<'a>(evaluator: &Evaluator<'a>) -> Vec<Fold<'a>> {
    let Evaluator { games, plan, .. } = *evaluator;
    let is_required = plan
        .candidates
        .iter()
        .any(|candidate| candidate.scale == RatingScale::Earlier);
    let Some(first_game) = games.selected.first().filter(|_| is_required) else {
        return Vec::new();
    };
    let seasons = SeasonRange {
        first: first_game.season(),
        last: plan.seasons.last.previous(),
    };
    seasons
        .iter()
        .filter_map(|season| Fold::from_season(games, season, plan).ok())
        .collect()
}

/// Predicts each of `folds`, with the ratings multiplied by `get_scale` of the fold's season.
fn predict_folds(
    evaluator: &Evaluator<'_>,
    candidate: &Candidate,
    folds: &[Fold<'_>],
    get_scale: impl Fn(Season) -> f64 + Sync,
) -> Vec<Result<SeasonPredictions, EvalError>> {
    evaluator
        .fit_candidate(candidate, folds)
        .into_par_iter()
        .zip(folds)
        .with_max_len(1)
        .map(|(fit, fold)| {
            let fit = fit?;
            let predictor =
                evaluator.create_predictor(candidate, &fit, fold, get_scale(fold.season));
            Ok(predictor.predict_season(
                &candidate.name,
                fold.season,
                &fold.test_games,
                evaluator.plan.by_lineup,
            ))
        })
        .collect()
}

/// Predicts `folds` at scale 1, skipping those for which `candidate` has no fit.
fn predict_validation_folds(
    evaluator: &Evaluator<'_>,
    candidate: &Candidate,
    folds: &[Fold<'_>],
) -> Result<Vec<SeasonPredictions>, EvalError> {
    let mut predictions = Vec::new();
    for result in predict_folds(evaluator, candidate, folds, |_| 1.0) {
        match result {
            Ok(season) => predictions.push(season),
            Err(error @ EvalError::CustomModel(_)) => return Err(error),
            // The earliest seasons may have no ratings, or too few games to fit.
            Err(_) => {}
        }
    }
    Ok(predictions)
}

/// Returns the least-squares factor from predicted to actual team net ratings in the `validation`
/// seasons before `season`, or 1 if there are none.
fn estimate_scale(validation: &[SeasonPredictions], season: Season) -> f64 {
    let net_ratings = validation
        .iter()
        .filter(|predictions| predictions.season < season)
        .flat_map(|predictions| &predictions.teams)
        .map(|team| team.net);
    let sum_of_squares: f64 = net_ratings.clone().map(|net| net.predicted.powi(2)).sum();
    if sum_of_squares > 0.0 {
        net_ratings
            .map(|net| net.predicted * net.actual)
            .sum::<f64>()
            / sum_of_squares
    } else {
        1.0
    }
}
