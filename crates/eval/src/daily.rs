//! Protocol `daily`: each game is predicted from earlier days only.
//!
//! An online candidate makes its own predictions. Any other candidate's ratings are substituted
//! into the reference model's predictions, so those candidates share the same projected minutes,
//! pace and covariates, and differ only in their ratings.

use std::{cell::LazyCell, sync::Arc};

use onfloor_core::{Game, OffenseDefense, PlayerId, Season, Side, calendar};
use onfloor_model::{
    GamePrediction, MarginDistribution, Matchup, NamedOnlineModel, OnlineDriver, PlayerProjection,
    RatingLookup, RosterMode,
};

use crate::{
    error::EvalError,
    evaluator::Evaluator,
    fold::Fold,
    outcomes::{GameOutcome, PredictionPair, ProbabilisticPrediction, SeasonPredictions},
    plan::{Candidate, CandidateSource, DailyOptions, RatingScale},
    stint_predictor::REPLACEMENT_RATING,
};

/// A test game with an online model's prediction of it.
type PredictedGame<'a> = (&'a Game, GamePrediction);

/// One candidate's prediction of one game.
struct CandidatePrediction {
    margin: f64,
    total: Option<f64>,
    distribution: MarginDistribution,
    /// The fraction of the projected minutes that belongs to players whom the candidate rates.
    rated_share: f64,
}

impl CandidatePrediction {
    fn from_prediction(prediction: &GamePrediction) -> CandidatePrediction {
        CandidatePrediction {
            margin: prediction.margin(),
            total: prediction.total(),
            distribution: prediction.distribution,
            rated_share: 1.0,
        }
    }

    /// Substitutes `scale` times `find_rating` into `reference`, with the replacement rating for
    /// unrated players. Returns `None` if `reference` has no projected rotations.
    fn from_player_ratings(
        reference: &GamePrediction,
        scale: f64,
        find_rating: impl Fn(PlayerId) -> Option<OffenseDefense<f64>>,
    ) -> Option<CandidatePrediction> {
        let find_rating = |player: &PlayerProjection| player.player_id.and_then(&find_rating);
        let rotations = reference.rotations()?;
        let unrated_share: f64 = Side::BOTH
            .into_iter()
            .flat_map(|side| &rotations.players[side])
            .filter(|player| find_rating(player).is_none())
            .map(|player| player.share)
            .sum();
        let prediction = reference.with_player_ratings(|player| {
            find_rating(player)
                .unwrap_or(OffenseDefense::from_net(REPLACEMENT_RATING))
                .map(|effect| scale * effect)
        });
        Some(CandidatePrediction {
            rated_share: 1.0 - unrated_share / 10.0,
            ..CandidatePrediction::from_prediction(&prediction)
        })
    }
}

pub(crate) fn evaluate_daily(
    evaluator: &Evaluator<'_>,
    options: &DailyOptions,
) -> Result<Vec<SeasonPredictions>, EvalError> {
    let test_games = select_test_games(evaluator)?;
    let predict_games =
        |model| run_online_model(evaluator, model, &test_games, options.roster_mode);
    let reference_predictions = LazyCell::new(|| predict_games(&options.reference_model));

    let mut results = Vec::new();
    for candidate in &evaluator.plan.candidates {
        let RatingScale::Fixed(scale) = candidate.scale else {
            return Err(EvalError::EstimatedDailyScale {
                candidate: candidate.name.clone(),
            });
        };
        let online_predictions = match &candidate.source {
            CandidateSource::Online(model)
                if !Arc::ptr_eq(&model.factory, &options.reference_model.factory) =>
            {
                &predict_games(model)
            }
            _ => &*reference_predictions,
        };
        for games in online_predictions.chunk_by(|(a, _), (b, _)| a.season() == b.season()) {
            let predictions = predict_season(evaluator, options, candidate, scale, games)?;
            results.push(pair_with_results(
                &candidate.name,
                scale,
                games,
                &predictions,
            ));
        }
    }
    Ok(results)
}

/// Returns the test games, sorted by season and id. If betting lines are a candidate, only games
/// with a line are included, so that all candidates predict the same games.
fn select_test_games<'a>(evaluator: &Evaluator<'a>) -> Result<Vec<&'a Game>, EvalError> {
    let plan = evaluator.plan;
    let find_empty_season = |games: &[&Game]| -> Option<Season> {
        plan.seasons
            .iter()
            .find(|&season| games.iter().all(|game| game.season() != season))
    };
    let mut games = evaluator.games.selected.to_vec();
    games.retain(|game| plan.seasons.contains(game.season()));
    if let Some(game) = games.iter().find(|game| game.header.date.is_none()) {
        return Err(EvalError::DailyWithoutDates {
            season: game.season(),
        });
    }
    games.retain(|game| plan.is_in_date_range(game) && game.header.finished);
    if let Some(season) = find_empty_season(&games) {
        return Err(EvalError::NoTestGames { season });
    }
    for candidate in &plan.candidates {
        if let CandidateSource::Lines(lines) = &candidate.source {
            games.retain(|game| lines.contains_key(&game.header.id));
            if let Some(season) = find_empty_season(&games) {
                return Err(EvalError::NoBettingLines { season });
            }
        }
    }
    Ok(games)
}

/// Runs `model` over all days, and returns its predictions of `test_games` in chronological order.
fn run_online_model<'a>(
    evaluator: &Evaluator<'a>,
    model: &NamedOnlineModel,
    test_games: &[&Game],
    roster_mode: RosterMode,
) -> Vec<PredictedGame<'a>> {
    let first_season = evaluator.plan.seasons.first;
    let games = evaluator
        .games
        .select_games(model.factory.data_requirements());
    let (earlier_games, later_games) =
        games.split_at(games.partition_point(|game| game.season() < first_season));
    let mut state =
        evaluator
            .runner
            .replay_online_model(model, earlier_games, first_season, evaluator.players);
    let build_matchup = |game: &Game| {
        let key = (game.season(), &game.header.id);
        let is_test_game = test_games
            .binary_search_by_key(&key, |game| (game.season(), &game.header.id))
            .is_ok();
        is_test_game.then(|| Matchup::from_game(game, roster_mode))
    };

    let mut driver = OnlineDriver::new(&mut *state, later_games);
    let mut predictions = Vec::new();
    while predictions.len() < test_games.len()
        && let Some(day) = driver.predict_next_day(build_matchup)
    {
        predictions.extend(day.predictions);
    }
    predictions
}

/// Returns the predictions of `candidate` for `games`, which are one season's test games.
fn predict_season<'a>(
    evaluator: &Evaluator<'a>,
    options: &DailyOptions,
    candidate: &Candidate,
    scale: f64,
    games: &[PredictedGame<'a>],
) -> Result<Vec<CandidatePrediction>, EvalError> {
    let predictions: Vec<Option<CandidatePrediction>> = match &candidate.source {
        CandidateSource::Online(_) => games
            .iter()
            .map(|(_, prediction)| {
                Some(CandidatePrediction::from_prediction(
                    &prediction.with_scale(scale),
                ))
            })
            .collect(),
        CandidateSource::Lines(lines) => games
            .iter()
            .map(|(game, reference)| {
                let line = lines[&game.header.id];
                Some(CandidatePrediction {
                    margin: scale * line.margin,
                    total: line.total,
                    distribution: reference.distribution,
                    rated_share: 1.0,
                })
            })
            .collect(),
        CandidateSource::External(table) if !table.by_date.is_empty() => games
            .iter()
            .map(|(game, reference)| {
                CandidatePrediction::from_player_ratings(reference, scale, |id| {
                    table.find_rating_before(game.header.date?, id)
                })
            })
            .collect(),
        CandidateSource::Model(_) | CandidateSource::External(_) | CandidateSource::Custom(_) => {
            predict_with_refits(evaluator, options, candidate, scale, games)?
        }
    };
    let predictions: Option<Vec<_>> = predictions.into_iter().collect();
    predictions.ok_or_else(|| EvalError::NoProjectedMinutes {
        candidate: candidate.name.clone(),
        reference_model: options.reference_model.name,
    })
}

/// Fits `candidate` once per refit interval, and predicts the interval's `games` from that fit.
/// External ratings by season are constant, so the whole season is one interval.
fn predict_with_refits<'a>(
    evaluator: &Evaluator<'a>,
    options: &DailyOptions,
    candidate: &Candidate,
    scale: f64,
    games: &[PredictedGame<'a>],
) -> Result<Vec<Option<CandidatePrediction>>, EvalError> {
    let is_refitted = !matches!(candidate.source, CandidateSource::External(_));
    let first_date = games[0].0.header.date;
    let compute_interval_index = |game: &Game| {
        let elapsed_days = calendar::count_days_between(first_date?, game.header.date?);
        is_refitted.then(|| elapsed_days / i64::from(options.refit_interval_days.get()))
    };
    let intervals: Vec<&[PredictedGame<'a>]> = games
        .chunk_by(|(a, _), (b, _)| compute_interval_index(a) == compute_interval_index(b))
        .collect();
    let mut folds = Vec::new();
    for interval in &intervals {
        let test_games: Vec<&Game> = interval.iter().map(|&(game, _)| game).collect();
        folds.push(Fold::from_test_games(evaluator.games, &test_games)?);
    }

    let fits = evaluator.fit_candidate(candidate, &folds);
    let mut predictions = Vec::new();
    for ((fit, fold), interval) in fits.into_iter().zip(&folds).zip(intervals) {
        let fit = fit?;
        let predictor = evaluator.create_predictor(candidate, &fit, fold, 1.0);
        let find_rating = |id| {
            (predictor.lookup_rating(id) != RatingLookup::Unrated)
                .then(|| predictor.compute_effects(id))
        };
        for (_, reference) in interval {
            predictions.push(CandidatePrediction::from_player_ratings(
                reference,
                scale,
                find_rating,
            ));
        }
    }
    Ok(predictions)
}

/// Pairs the `predictions` of one season's `games` with the final scores.
fn pair_with_results(
    candidate_name: &str,
    scale: f64,
    games: &[PredictedGame<'_>],
    predictions: &[CandidatePrediction],
) -> SeasonPredictions {
    let mut season = SeasonPredictions::new(candidate_name, games[0].0.season(), scale);
    for ((game, _), prediction) in games.iter().zip(predictions) {
        let header = &game.header;
        let score = header.score.map(f64::from);
        season.games.push(GameOutcome {
            id: header.id.clone(),
            teams: header.teams,
            date: header.date,
            margin: PredictionPair {
                predicted: prediction.margin,
                actual: score.home - score.away,
            },
            probabilistic: Some(ProbabilisticPrediction {
                home_win_probability: prediction
                    .distribution
                    .compute_win_probability(prediction.margin),
                margin_sd: prediction.distribution.margin_sd,
                total: prediction.total.map(|predicted| PredictionPair {
                    predicted,
                    actual: score.home + score.away,
                }),
            }),
        });
        season.predicted_possessions += game.possessions.len() as u64;
        season.rated_share += prediction.rated_share / predictions.len() as f64;
    }
    season.total_possessions = season.predicted_possessions;
    season
}
