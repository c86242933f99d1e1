//! Measures the coverage of the paired 95% intervals over many simulated leagues.

use std::collections::BTreeMap;

use onfloor_core::{Game, OffenseDefense, PlayerRegistry};
use onfloor_eval::{
    Candidate, CandidateSource, EvaluationPlan, ExternalRatings, Measure, Protocol, RatingScale,
    UncachedRunner, compute_scores, evaluate,
};
use onfloor_model::TrainingGames;
use onfloor_sim::{SimulatedGame, SimulatedSeason, simulate_seasons};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rand_distr::StandardNormal;

const LEAGUE_COUNT: u64 = 20;
const TRIALS_PER_LEAGUE: u64 = 20;

/// Creates a candidate whose ratings are the true abilities plus correlated errors: a constant
/// error for each player, times a scale for each season.
fn create_noisy_candidate(
    name: &str,
    seasons: &[SimulatedSeason],
    rng: &mut ChaCha8Rng,
) -> Candidate {
    let mut ratings = ExternalRatings::default();
    let mut player_errors = BTreeMap::new();
    for season in seasons {
        let error_scale = rng.random_range(3.0..5.0);
        for player in &season.players {
            let error: f64 = *player_errors
                .entry(player.bio.id)
                .or_insert_with(|| rng.sample(StandardNormal));
            ratings.by_season.insert(
                (season.season.previous(), player.bio.id),
                OffenseDefense::from_net(player.ability.net() + error_scale * error),
            );
        }
    }
    Candidate {
        name: name.into(),
        source: CandidateSource::External(ratings),
        scale: RatingScale::Fixed(1.0),
        rates_all_players: true,
    }
}

/// The two candidates of a trial are identically distributed, so their expected difference is 0.
#[test]
fn intervals_have_nominal_coverage_with_correlated_errors() {
    let mut covered_counts = BTreeMap::<String, u64>::new();
    for seed in 0..LEAGUE_COUNT {
        let seasons = simulate_seasons(seed, 5, 16, 20);
        let games: Vec<Game> = seasons
            .iter()
            .flat_map(|season| &season.games)
            .map(SimulatedGame::to_true_game)
            .collect();
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let plan = EvaluationPlan {
            candidates: (0..2 * TRIALS_PER_LEAGUE)
                .map(|index| create_noisy_candidate(&index.to_string(), &seasons, &mut rng))
                .collect(),
            seasons: "2021-22..2024-25".parse().unwrap(),
            start_date: None,
            protocol: Protocol::All,
            daily: None,
            split: None,
            replacement_for_all: false,
            by_lineup: false,
            seed: 1,
        };
        let games = Vec::from_iter(&games);
        let games = TrainingGames {
            selected: &games,
            all_types: &games,
        };
        let predictions =
            evaluate(games, &PlayerRegistry::default(), &plan, &UncachedRunner).unwrap();
        for trial in predictions.chunks(2 * plan.seasons.iter().count()) {
            let scores = compute_scores(trial);
            for measure in [Measure::Net, Measure::Game] {
                let pooled = scores
                    .iter()
                    .find(|metrics| metrics.season.is_none() && metrics.measure == measure)
                    .unwrap();
                let difference = &pooled.differences[0];
                for (metric, interval) in [("MAE", difference.mae), ("RMSE", difference.rmse)] {
                    *covered_counts
                        .entry(format!("{measure} {metric}"))
                        .or_default() += u64::from(interval.low < 0.0 && 0.0 < interval.high);
                }
            }
        }
    }
    for (label, covered_count) in covered_counts {
        let coverage = covered_count as f64 / (LEAGUE_COUNT * TRIALS_PER_LEAGUE) as f64;
        println!("{label}: {coverage}");
        assert!((0.92..0.99).contains(&coverage), "{label}: {coverage}");
    }
}
