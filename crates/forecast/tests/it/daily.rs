//! Tests of the daily predictions and of checkpoints.

use onfloor_core::{Game, PlayerRegistry};
use onfloor_model::{GamePrediction, Matchup, OnlineDriver, OnlineModelFactory, RosterMode, Z90};
use onfloor_sim::simulate_seasons;

use crate::support::{collect_games, fit_model, load_forecast_settings};

/// Returns each of `games` with its prediction, in chronological order.
fn predict_games(games: &[Game], roster_mode: RosterMode) -> Vec<(&Game, GamePrediction)> {
    let settings = load_forecast_settings();
    let players = PlayerRegistry::default();
    let mut model = settings.create_model(games[0].season(), &players);
    let mut driver = OnlineDriver::new(&mut *model, &Vec::from_iter(games));
    let mut predictions = Vec::new();
    while let Some(day) =
        driver.predict_next_day(|game| Some(Matchup::from_game(game, roster_mode)))
    {
        predictions.extend(day.predictions);
    }
    predictions
}

fn compute_margin(game: &Game) -> f64 {
    f64::from(game.header.score.home) - f64::from(game.header.score.away)
}

#[test]
fn predictions_are_calibrated_and_outperform_constant_home_edge() {
    let games = collect_games(&simulate_seasons(5, 4, 30, 82));
    for roster_mode in [RosterMode::Last, RosterMode::Played] {
        let predictions = predict_games(&games, roster_mode).split_off(games.len() / 4);
        let game_count = predictions.len() as f64;
        let compute_mean = |get_value: &dyn Fn(f64, &GamePrediction) -> f64| {
            predictions
                .iter()
                .map(|(game, prediction)| get_value(compute_margin(game), prediction))
                .sum::<f64>()
                / game_count
        };
        let mean_predicted = compute_mean(&|_, prediction| prediction.margin());
        let slope =
            compute_mean(&|actual, prediction| actual * (prediction.margin() - mean_predicted))
                / compute_mean(&|_, prediction| (prediction.margin() - mean_predicted).powi(2));
        assert!((0.75..1.25).contains(&slope), "{roster_mode}: {slope}");

        let coverage = compute_mean(&|actual, prediction| {
            ((actual - prediction.margin()).abs() < Z90 * prediction.distribution.margin_sd).into()
        });
        assert!(
            (0.88..0.92).contains(&coverage),
            "{roster_mode}: {coverage}"
        );

        let win_bias = compute_mean(&|actual, prediction| {
            f64::from(actual > 0.0) - prediction.compute_home_win_probability()
        });
        assert!(win_bias.abs() < 0.025, "{roster_mode}: {win_bias}");

        let home_edge = compute_mean(&|actual, _| actual);
        let compute_gain = |actual: f64, prediction: &GamePrediction| {
            (actual - home_edge).powi(2) - (actual - prediction.margin()).powi(2)
        };
        let mean_gain = compute_mean(&compute_gain);
        let mean_square =
            compute_mean(&|actual, prediction| compute_gain(actual, prediction).powi(2));
        let standard_error = (mean_square / game_count).sqrt();
        assert!(
            mean_gain > 3.0 * standard_error,
            "{mean_gain} {standard_error}"
        );

        for (_, prediction) in &predictions {
            let rotation = &prediction.rotations().unwrap().players.home;
            let total_share: f64 = rotation.iter().map(|player| player.share).sum();
            assert!((total_share - 5.0).abs() < 1e-9);
            assert!(
                rotation
                    .iter()
                    .all(|player| (0.0..=1.0 + 1e-9).contains(&player.share))
            );
        }
    }
}

#[test]
fn played_rosters_do_not_leak_minutes() {
    let mut games = collect_games(&simulate_seasons(2, 1, 6, 30));
    let (last_game, expected) = predict_games(&games, RosterMode::Played).pop().unwrap();
    let last_id = last_game.header.id.clone();
    let last_game = games
        .iter_mut()
        .find(|game| game.header.id == last_id)
        .unwrap();
    let reversed_lineups: Vec<_> = last_game
        .stints
        .iter()
        .rev()
        .map(|stint| stint.players)
        .collect();
    for (stint, lineups) in last_game.stints.iter_mut().zip(reversed_lineups) {
        stint.players = lineups;
    }
    let (_, actual) = predict_games(&games, RosterMode::Played).pop().unwrap();
    assert_eq!(actual, expected);
}

#[test]
fn restored_checkpoint_continues_identically() {
    let games = collect_games(&simulate_seasons(2, 2, 6, 30));
    let games = Vec::from_iter(&games);
    let (first_season, second_season) = games.split_at(games.len() / 2);
    let settings = load_forecast_settings();
    let players = PlayerRegistry::default();
    let mut original = settings.create_model(games[0].season(), &players);
    OnlineDriver::new(&mut *original, first_season).update_all();
    let mut checkpoint = original.save_checkpoint().unwrap();

    let mut restored = settings.create_model(games[0].season(), &players);
    assert!(restored.restore_checkpoint(&checkpoint));
    checkpoint.state.truncate(100);
    assert!(!restored.restore_checkpoint(&checkpoint));
    let [expected, actual] = [original, restored].map(|mut model| {
        OnlineDriver::new(&mut *model, second_season).update_all();
        model.compute_ratings(&|_| true)
    });
    assert!(!expected.is_empty());
    assert_eq!(actual, expected);
}

#[test]
fn rating_intervals_cover_true_abilities() {
    let seasons = simulate_seasons(6, 4, 30, 82);
    let fit = fit_model(&load_forecast_settings(), &collect_games(&seasons));
    let pairs: Vec<_> = seasons[3]
        .players
        .iter()
        .filter_map(|player| Some((player.ability.net(), fit.find_rating(player.bio.id)?)))
        .collect();
    let total_seconds: f64 = pairs
        .iter()
        .map(|(_, rating)| rating.exposure.seconds)
        .sum();
    let mean_ability = pairs
        .iter()
        .map(|(ability, rating)| ability * rating.exposure.seconds)
        .sum::<f64>()
        / total_seconds;
    let covered_count = pairs
        .iter()
        .filter(|(ability, rating)| {
            rating
                .net
                .is_some_and(|net| (net.low..net.high).contains(&(ability - mean_ability)))
        })
        .count();
    let coverage = covered_count as f64 / pairs.len() as f64;
    assert!((0.88..0.995).contains(&coverage), "{coverage}");
    let league_mean = fit.compute_league_mean();
    assert!(league_mean.abs() < 0.15, "{league_mean}");
}
