//! Tests of the forecast through the batch [`Model`] interface.

use onfloor_core::{Phase, PlayerRegistry, Season, SeasonRange};
use onfloor_model::{
    BATCH_MODELS, BatchModelSettings, DataRequirements, FitOptions, Model, TrainingData,
};
use onfloor_sim::simulate_seasons;

use crate::support::{collect_games, fit_model, load_forecast_settings, load_settings_table};

fn create_model(name: &str) -> Box<dyn Model> {
    if name == "forecast" {
        return Box::new(load_forecast_settings());
    }
    let mut table = load_settings_table();
    table.retain(|section, _| !["forecast", "elo", "lineups", "cache"].contains(&section));
    let settings: BatchModelSettings = table.try_into().unwrap();
    let (.., create) = BATCH_MODELS
        .iter()
        .find(|(batch_name, ..)| *batch_name == name)
        .unwrap();
    create(&settings)
}

#[test]
fn single_season_selects_all_history_and_range_selects_only_itself() {
    let games = collect_games(&simulate_seasons(1, 4, 2, 82));
    let games = Vec::from_iter(&games);
    let players = PlayerRegistry::default();
    for (earlier_seasons, requested, expected) in [
        (false, "2022-23", "2022-23"),
        (true, "2022-23", "2020-21..2022-23"),
        (true, "2021-22..2022-23", "2021-22..2022-23"),
    ] {
        let requirements = DataRequirements {
            earlier_seasons,
            ..DataRequirements::default()
        };
        let data = TrainingData::select(requirements, requested.parse().unwrap(), &games, &players);
        let selected = SeasonRange {
            first: data.games[0].season(),
            last: data.games.last().unwrap().season(),
        };
        assert_eq!(selected.to_string(), expected);
        assert_eq!(data.horizon, Season::new_nba(2023));
    }
}

#[test]
fn fit_many_equals_separate_fits() {
    let games = collect_games(&simulate_seasons(1, 6, 4, 10));
    let games = Vec::from_iter(&games);
    let players = PlayerRegistry::default();
    let model = load_forecast_settings();
    let datasets = [2021, 2024, 2025].map(|year| {
        let seasons = SeasonRange::from_season(Season::new_nba(year));
        TrainingData::select(model.requirements(), seasons, &games, &players)
    });
    let options = FitOptions::new(1);
    assert!(model.fit_many(&datasets, options) == datasets.map(|data| model.fit(data, options)));
}

#[test]
fn ratings_correlate_positively_with_true_offense_and_defense() {
    let seasons = simulate_seasons(4, 1, 30, 82);
    let games = collect_games(&seasons);
    for model_name in ["ridge", "hier", "poisson", "forecast"] {
        let fit = fit_model(&*create_model(model_name), &games);
        let regulars: Vec<_> = seasons[0]
            .players
            .iter()
            .filter_map(|player| Some((player.ability, fit.find_rating(player.bio.id)?)))
            .filter(|(_, rating)| rating.exposure.offense >= 2000)
            .collect();
        for phase in Phase::BOTH {
            let sum_terms = |compute_term: fn(f64, f64) -> f64| {
                regulars
                    .iter()
                    .map(|(ability, rating)| compute_term(ability[phase], rating.effects[phase]))
                    .sum::<f64>()
            };
            let cosine = sum_terms(|ability, effect| ability * effect)
                / (sum_terms(|ability, _| ability * ability)
                    * sum_terms(|_, effect| effect * effect))
                .sqrt();
            assert!(cosine > 0.35, "{model_name} {phase}: {cosine}");
        }
        for rating in &fit.ratings {
            assert!((rating.effects.net() - rating.net.unwrap().mean).abs() < 1e-6);
        }
    }
}

#[test]
fn ratings_are_continuous_across_first_game_of_season() {
    let games = collect_games(&simulate_seasons(3, 6, 12, 82));
    let games = Vec::from_iter(&games);
    let players = PlayerRegistry::default();
    let model = load_forecast_settings();
    let season = Season::new_nba(2025);
    let season_start = games.partition_point(|game| game.season() < season);
    let [before, after] = [season_start, season_start + 1].map(|game_count| {
        let seasons = SeasonRange::from_season(season);
        let data = TrainingData::select(
            model.requirements(),
            seasons,
            &games[..game_count],
            &players,
        );
        model.fit(data, FitOptions::new(1)).unwrap()
    });
    assert_eq!(
        [before.target_season, after.target_season],
        [Some(season); 2]
    );
    for rating in before
        .ratings
        .iter()
        .filter(|rating| rating.exposure.offense > 1000)
    {
        let old = rating.net.unwrap();
        let new = after.find_rating(rating.id).unwrap().net.unwrap();
        assert!((old.mean - new.mean).abs() < 0.4, "{old:?} {new:?}");
        assert!((old.sd / new.sd - 1.0).abs() < 0.05, "{old:?} {new:?}");
    }
}
