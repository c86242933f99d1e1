//! Tests that protocol `daily` runs each online candidate through the traits.

use std::{num::NonZeroU16, sync::Arc};

use onfloor_core::{Game, HomeAway, PlayerRegistry, Season, Team};
use onfloor_eval::{
    Candidate, CandidateSource, DailyOptions, EvalError, EvaluationPlan, ExternalRatings, Protocol,
    RatingScale, SeasonPredictions, UncachedRunner, evaluate,
};
use onfloor_model::{
    Fit, FitOptions, GamePrediction, MarginDistribution, Matchup, NamedOnlineModel, OnlineModel,
    OnlineModelFactory, RosterMode, TeamStrengths, TrainingGames,
};
use onfloor_sim::{SimulatedGame, simulate_seasons};

/// A model whose predicted margin is `weight` times the number of games that it has observed.
#[derive(Clone)]
struct CountingModel {
    weight: f64,
    season: Season,
    game_count: usize,
}

impl OnlineModel for CountingModel {
    fn season(&self) -> Season {
        self.season
    }

    fn advance_to_season(&mut self, season: Season) {
        self.season = self.season.max(season);
    }

    fn update_day(&mut self, games: &[&Game]) {
        assert!(games.iter().all(|game| game.season() == self.season));
        self.game_count += games.len();
    }

    fn predict_game(&self, matchup: &Matchup) -> GamePrediction {
        assert_eq!(matchup.context.season, self.season);
        GamePrediction {
            strengths: TeamStrengths::Teams(HomeAway {
                home: self.weight * self.game_count as f64,
                away: 0.0,
            }),
            covariate_effect: 0.0,
            distribution: MarginDistribution {
                margin_sd: self.weight,
                log_odds_per_point: 0.1,
            },
        }
    }

    fn snapshot(&self, _: &[&Game], _: Season, _: FitOptions) -> Fit {
        unreachable!("protocol daily takes no snapshot")
    }

    fn list_teams(&self) -> Vec<Team> {
        Vec::new()
    }
}

struct CountingSettings {
    weight: f64,
}

impl OnlineModelFactory for CountingSettings {
    fn create_model<'a>(
        &'a self,
        first_season: Season,
        _: &'a PlayerRegistry,
    ) -> Box<dyn OnlineModel + 'a> {
        Box::new(CountingModel {
            weight: self.weight,
            season: first_season,
            game_count: 0,
        })
    }
}

fn create_counting_model(weight: f64) -> NamedOnlineModel {
    NamedOnlineModel {
        name: "counting",
        factory: Arc::new(CountingSettings { weight }),
    }
}

fn simulate_games() -> Vec<Game> {
    let seasons = simulate_seasons(1, 2, 6, 10);
    seasons
        .iter()
        .flat_map(|season| &season.games)
        .map(SimulatedGame::to_true_game)
        .collect()
}

/// Evaluates `source` at scale 0.5 on the second season. The reference model has weight 1.
fn evaluate_source(
    games: &[Game],
    protocol: Protocol,
    source: CandidateSource,
) -> Result<Vec<SeasonPredictions>, EvalError> {
    let plan = EvaluationPlan {
        candidates: vec![Candidate {
            name: "candidate".into(),
            source,
            scale: RatingScale::Fixed(0.5),
            rates_all_players: true,
        }],
        seasons: "2021-22".parse().unwrap(),
        start_date: None,
        protocol,
        daily: (protocol == Protocol::Daily).then(|| DailyOptions {
            reference_model: create_counting_model(1.0),
            roster_mode: RosterMode::Last,
            refit_interval_days: NonZeroU16::MIN,
        }),
        split: None,
        replacement_for_all: false,
        by_lineup: false,
        seed: 1,
    };
    let games = Vec::from_iter(games);
    let games = TrainingGames {
        selected: &games,
        all_types: &games,
    };
    evaluate(games, &PlayerRegistry::default(), &plan, &UncachedRunner)
}

#[test]
fn online_candidate_uses_own_predictions_from_earlier_days_only() {
    let games = simulate_games();
    let source = CandidateSource::Online(create_counting_model(6.0));
    let predictions = evaluate_source(&games, Protocol::Daily, source).unwrap();
    assert_eq!(predictions[0].games.len(), games.len() / 2);
    for outcome in &predictions[0].games {
        let earlier_count = games
            .iter()
            .filter(|game| game.header.date < outcome.date)
            .count();
        assert_eq!(outcome.margin.predicted, 0.5 * 6.0 * earlier_count as f64);
        assert_eq!(outcome.probabilistic.unwrap().margin_sd, 6.0);
    }
}

#[test]
fn season_protocols_reject_online_candidate() {
    let games = simulate_games();
    for protocol in [Protocol::Known, Protocol::All] {
        let source = CandidateSource::Online(create_counting_model(1.0));
        let result = evaluate_source(&games, protocol, source);
        assert!(matches!(result, Err(EvalError::DailyOnlyCandidate { .. })));
    }
}

#[test]
fn player_ratings_require_reference_model_with_rotations() {
    let games = simulate_games();
    let mut ratings = ExternalRatings::default();
    let key = (
        games[0].stints[0].players.home[0],
        games[0].header.date.unwrap(),
    );
    ratings.by_date.insert(key, Default::default());
    let result = evaluate_source(&games, Protocol::Daily, CandidateSource::External(ratings));
    assert!(matches!(result, Err(EvalError::NoProjectedMinutes { .. })));
}
