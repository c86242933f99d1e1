//! Computes error metrics from predictions.

use onfloor_core::{HomeAway, Season};
use onfloor_model::{Estimate, Z90};

use crate::{
    intervals::{ClusterKey, ClusteredMeanEstimator},
    metrics::{ErrorMetrics, Measure, MetricDifference, ProbabilityScores},
    outcomes::{GameOutcome, PredictionPair, SeasonPredictions, TeamOutcome},
};

/// One candidate's predictions of one measure.
#[derive(Default)]
struct MeasureSample {
    /// The cluster key of each of `pairs`.
    keys: Vec<ClusterKey>,
    pairs: Vec<PredictionPair>,
    /// The home win probabilities and results, if the candidate has them for this measure.
    wins: Vec<PredictionPair>,
    /// For each prediction with a standard deviation, whether its 90% interval covers the result.
    interval_hits: Vec<bool>,
}

impl MeasureSample {
    fn new(seasons: &[&SeasonPredictions], measure: Measure) -> MeasureSample {
        let mut sample = MeasureSample::default();
        for predictions in seasons {
            for team in &predictions.teams {
                sample.add_team(predictions.season, team, measure);
            }
            for game in &predictions.games {
                sample.add_game(predictions.season, game, measure);
            }
        }
        sample
    }

    fn add_team(&mut self, season: Season, team: &TeamOutcome, measure: Measure) {
        let key = ClusterKey {
            season,
            teams: HomeAway::from_fn(|_| team.team),
        };
        match (measure, team.by_phase) {
            (Measure::Offense, Some(rates)) => self.add_pair(key, rates.offense, None),
            (Measure::Defense, Some(rates)) => self.add_pair(key, rates.defense, None),
            (Measure::Net, _) => self.add_pair(key, team.net, team.net_sd),
            _ => {}
        }
    }

    fn add_game(&mut self, season: Season, game: &GameOutcome, measure: Measure) {
        let key = ClusterKey {
            season,
            teams: game.teams,
        };
        if measure == Measure::Game {
            self.add_pair(
                key,
                game.margin,
                game.probabilistic.map(|outcome| outcome.margin_sd),
            );
            self.wins.extend(game.to_home_win_pair());
        } else if measure == Measure::Total
            && let Some(total) = game.probabilistic.and_then(|outcome| outcome.total)
        {
            self.add_pair(key, total, None);
        }
    }

    fn add_pair(&mut self, key: ClusterKey, pair: PredictionPair, sd: Option<f64>) {
        self.keys.push(key);
        self.pairs.push(pair);
        self.interval_hits
            .extend(sd.map(|sd| pair.error().abs() <= Z90 * sd));
    }
}

/// One candidate's metrics, with the sample that they were computed from.
struct ScoredSample {
    metrics: ErrorMetrics,
    sample: MeasureSample,
}

fn compute_absolute_error(pair: PredictionPair) -> f64 {
    pair.error().abs()
}

fn compute_squared_error(pair: PredictionPair) -> f64 {
    pair.error() * pair.error()
}

fn compute_log_loss(win: PredictionPair) -> f64 {
    -(1.0 - win.error().abs()).max(f64::MIN_POSITIVE).ln()
}

fn compute_mean<T: Copy>(items: &[T], get_value: impl Fn(T) -> f64) -> f64 {
    items.iter().copied().map(get_value).sum::<f64>() / items.len() as f64
}

/// Returns the metrics of `predictions`, which are grouped by candidate. The result is ordered by
/// candidate, then by season with the pooled metrics last, and then by measure.
pub fn compute_scores(predictions: &[SeasonPredictions]) -> Vec<ErrorMetrics> {
    let candidates: Vec<&[SeasonPredictions]> = predictions
        .chunk_by(|a, b| a.candidate == b.candidate)
        .collect();
    let first_candidate = candidates.first().copied().unwrap_or_default();
    let seasons = first_candidate
        .iter()
        .map(|predictions| Some(predictions.season));
    let mut scores = Vec::new();
    for season in seasons.chain([None]) {
        for measure in Measure::ALL {
            scores.extend(compare_candidates(&candidates, season, measure));
        }
    }
    scores.sort_by_key(|metrics| {
        candidates
            .iter()
            .position(|seasons| seasons[0].candidate == metrics.candidate)
    });
    scores
}

/// Scores each candidate that has at least two predictions of `measure` in `season`.
fn compare_candidates(
    candidates: &[&[SeasonPredictions]],
    season: Option<Season>,
    measure: Measure,
) -> Vec<ErrorMetrics> {
    let mut scored = Vec::new();
    for all_seasons in candidates {
        let seasons: Vec<_> = all_seasons
            .iter()
            .filter(|predictions| season.is_none_or(|season| predictions.season == season))
            .collect();
        let sample = MeasureSample::new(&seasons, measure);
        if sample.pairs.len() > 1 {
            let metrics = summarize_sample(&seasons, &sample, season, measure);
            scored.push(ScoredSample { metrics, sample });
        }
    }
    let add_differences = |candidate: &ScoredSample| {
        let estimator = ClusteredMeanEstimator::new(&candidate.sample.keys);
        // A candidate may lack some totals, and a paired difference needs identical games.
        let differences = scored
            .iter()
            .filter(|other| {
                other.metrics.candidate != candidate.metrics.candidate
                    && other.sample.keys == candidate.sample.keys
            })
            .map(|other| compute_difference(candidate, other, &estimator))
            .collect();
        ErrorMetrics {
            differences,
            ..candidate.metrics.clone()
        }
    };
    scored.iter().map(add_differences).collect()
}

/// Subtracts the losses of `baseline` from those of `candidate` on each team or game.
fn compute_difference(
    candidate: &ScoredSample,
    baseline: &ScoredSample,
    estimator: &ClusteredMeanEstimator,
) -> MetricDifference {
    let estimate_difference =
        |get_pairs: fn(&MeasureSample) -> &[PredictionPair],
         compute_loss: &dyn Fn(PredictionPair) -> f64| {
            let differences: Vec<f64> = get_pairs(&candidate.sample)
                .iter()
                .zip(get_pairs(&baseline.sample))
                .map(|(&left, &right)| compute_loss(left) - compute_loss(right))
                .collect();
            estimator.estimate_mean(&differences)
        };
    // a − b = (a² − b²) / (a + b), so a difference of RMSEs is a scaled difference of MSEs.
    let rmse_sum = (candidate.metrics.rmse + baseline.metrics.rmse).max(f64::MIN_POSITIVE);
    MetricDifference {
        baseline: baseline.metrics.candidate.clone(),
        mae: estimate_difference(|sample| &sample.pairs, &compute_absolute_error),
        rmse: estimate_difference(|sample| &sample.pairs, &|pair| {
            compute_squared_error(pair) / rmse_sum
        }),
        probability_scores: (!candidate.sample.wins.is_empty()).then(|| ProbabilityScores {
            brier: estimate_difference(|sample| &sample.wins, &compute_squared_error),
            log_loss: estimate_difference(|sample| &sample.wins, &compute_log_loss),
        }),
    }
}

/// Returns the regression slope of actual on predicted, or `None` if the predictions are constant.
fn compute_slope(pairs: &[PredictionPair]) -> Option<f64> {
    let mean = compute_mean(pairs, |pair| pair.predicted);
    let sum_of_squares: f64 = pairs
        .iter()
        .map(|pair| (pair.predicted - mean).powi(2))
        .sum();
    let sum_of_products: f64 = pairs
        .iter()
        .map(|pair| (pair.predicted - mean) * pair.actual)
        .sum();
    (sum_of_squares > 1e-6).then(|| sum_of_products / sum_of_squares)
}

/// Computes the metrics of `sample`, which was taken from `seasons`, without differences.
fn summarize_sample(
    seasons: &[&SeasonPredictions],
    sample: &MeasureSample,
    season: Option<Season>,
    measure: Measure,
) -> ErrorMetrics {
    let MeasureSample {
        pairs,
        wins,
        interval_hits,
        ..
    } = sample;
    let errors: Vec<f64> = pairs.iter().map(|pair| pair.error()).collect();
    let error = Estimate::from_draws(&errors);
    let predicted_possessions: u64 = seasons
        .iter()
        .map(|season| season.predicted_possessions)
        .sum();
    let total_possessions: u64 = seasons.iter().map(|season| season.total_possessions).sum();
    ErrorMetrics {
        candidate: seasons[0].candidate.clone(),
        season,
        measure,
        sample_count: pairs.len(),
        mae: compute_mean(pairs, compute_absolute_error),
        rmse: compute_mean(pairs, compute_squared_error).sqrt(),
        mean_error: error.mean,
        sd_error: error.sd,
        slope: compute_slope(pairs),
        probability_scores: (!wins.is_empty()).then(|| ProbabilityScores {
            brier: compute_mean(wins, compute_squared_error),
            log_loss: compute_mean(wins, compute_log_loss),
        }),
        interval_coverage: (!interval_hits.is_empty())
            .then(|| compute_mean(interval_hits, f64::from)),
        possession_share: predicted_possessions as f64 / total_possessions as f64,
        rated_share: compute_mean(seasons, |season| season.rated_share),
        scale: compute_mean(seasons, |season| season.scale),
        differences: Vec::new(),
    }
}
