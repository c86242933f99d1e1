//! Tests of the `elo` model against closed forms and simulated leagues.

use std::collections::BTreeMap;

use onfloor_core::{Game, HomeAway, PlayerRegistry, Season, Side, Team};
use onfloor_model::{
    EloSettings, FitOptions, GamePrediction, Matchup, OnlineDriver, OnlineModel,
    OnlineModelFactory, RosterMode,
};
use onfloor_sim::{SimulatedGame, simulate_seasons};

/// Settings in which one Elo point is one point of margin, so that strengths are Elo ratings.
const UNIT_SETTINGS: EloSettings = EloSettings {
    k_factor: 20.0,
    home_advantage: 100.0,
    season_carryover: 0.75,
    elo_per_point: 1.0,
    margin_sd: 13.0,
};

fn load_elo_settings() -> EloSettings {
    let table: toml::Table =
        toml::from_str(include_str!("../../../../config/models.toml")).unwrap();
    table["elo"].clone().try_into().unwrap()
}

/// Returns a game between two fixed teams with the given score.
fn create_game(home_score: u16, away_score: u16) -> Game {
    let mut game = simulate_seasons(1, 1, 2, 2)[0].games[0].to_true_game();
    game.header.score = HomeAway {
        home: home_score,
        away: away_score,
    };
    game
}

fn predict_game(model: &dyn OnlineModel, game: &Game) -> GamePrediction {
    model.predict_game(&Matchup::from_game(game, RosterMode::Last))
}

/// Returns the two teams' ratings after all `days` under `settings`.
fn compute_ratings(settings: &EloSettings, days: &[&[&Game]]) -> HomeAway<f64> {
    let players = PlayerRegistry::default();
    let first_game = days[0][0];
    let mut model = settings.create_model(first_game.season(), &players);
    for games in days {
        model.update_day(games);
    }
    let prediction = predict_game(&*model, first_game);
    HomeAway::from_fn(|side| prediction.compute_strength(side))
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} != {expected}");
}

#[test]
fn unrated_teams_differ_by_home_advantage_only() {
    let game = create_game(110, 100);
    let settings = EloSettings {
        elo_per_point: 25.0,
        ..UNIT_SETTINGS
    };
    let players = PlayerRegistry::default();
    let model = settings.create_model(game.season(), &players);
    let mut matchup = Matchup::from_game(&game, RosterMode::Last);
    let prediction = model.predict_game(&matchup);
    assert_close(prediction.margin(), 4.0);
    assert_close(
        prediction.compute_home_win_probability(),
        1.0 / (1.0 + 10_f64.powf(-0.25)),
    );
    assert_eq!(prediction.total(), None);

    matchup.context.is_neutral = true;
    assert_close(
        model.predict_game(&matchup).compute_home_win_probability(),
        0.5,
    );
}

#[test]
fn rating_change_matches_closed_form_and_sums_to_zero() {
    let probability = 1.0 / (1.0 + 10_f64.powf(-0.25));
    // d_w is +100 when the home team wins, and −100 when it loses.
    for (game, expected) in [
        (
            create_game(110, 100),
            20.0 * 13_f64.powf(0.8) / 8.1 * (1.0 - probability),
        ),
        (create_game(100, 129), -20.0 * 16.0 / 6.9 * probability),
    ] {
        let ratings = compute_ratings(&UNIT_SETTINGS, &[&[&game]]);
        assert_close(ratings.home, expected);
        assert_close(ratings.away, -expected);
    }
}

#[test]
fn games_of_one_day_use_ratings_from_previous_day() {
    let game = create_game(110, 100);
    let single_change = compute_ratings(&UNIT_SETTINGS, &[&[&game]]).home;
    assert_close(
        compute_ratings(&UNIT_SETTINGS, &[&[&game, &game]]).home,
        2.0 * single_change,
    );
    assert!(compute_ratings(&UNIT_SETTINGS, &[&[&game], &[&game]]).home < 2.0 * single_change);
}

#[test]
fn ignores_unfinished_and_tied_games() {
    let mut unfinished = create_game(60, 40);
    unfinished.header.finished = false;
    let tied = create_game(100, 100);
    assert_eq!(
        compute_ratings(&UNIT_SETTINGS, &[&[&unfinished, &tied]]).home,
        0.0
    );
}

#[test]
fn extreme_upset_has_finite_change_with_correct_sign() {
    let settings = EloSettings {
        k_factor: 1000.0,
        home_advantage: 1000.0,
        ..UNIT_SETTINGS
    };
    let away_win = create_game(100, 129);
    let home_win = create_game(129, 100);
    let after_loss = compute_ratings(&settings, &[&[&away_win]]).home;
    assert!(after_loss < -1250.0);
    let after_upset = compute_ratings(&settings, &[&[&away_win], &[&home_win]]).home;
    assert_close(after_upset - after_loss, 1000.0 * 16.0);
}

#[test]
fn ratings_regress_to_mean_once_per_elapsed_season() {
    let game = create_game(110, 100);
    let season = game.season();
    let players = PlayerRegistry::default();
    let settings = UNIT_SETTINGS;
    let mut model = settings.create_model(season, &players);
    model.update_day(&[&game]);
    let get_home_rating =
        |model: &dyn OnlineModel| predict_game(model, &game).compute_strength(Side::Home);
    let rating = get_home_rating(&*model);

    let snapshot = model.snapshot(&[&game], season.next(), FitOptions::new(1));
    let statistic = snapshot
        .find_statistic(game.header.teams.home.as_str())
        .unwrap();
    assert_close(statistic.mean, 0.75 * rating);
    assert!(snapshot.ratings.is_empty());

    model.advance_to_season(season);
    assert_eq!(get_home_rating(&*model), rating);
    assert_eq!(model.list_teams().len(), 2);
    model.advance_to_season(Season::new_nba(season.0 + 2));
    assert_close(get_home_rating(&*model), 0.75 * 0.75 * rating);
    assert_eq!(model.list_teams(), []);
}

#[test]
fn rejects_settings_out_of_range() {
    assert!(load_elo_settings().validate().is_ok());
    for (settings, key) in [
        (
            EloSettings {
                k_factor: f64::NAN,
                ..UNIT_SETTINGS
            },
            "elo.k_factor",
        ),
        (
            EloSettings {
                elo_per_point: 0.0,
                ..UNIT_SETTINGS
            },
            "elo.elo_per_point",
        ),
        (
            EloSettings {
                season_carryover: 1.5,
                ..UNIT_SETTINGS
            },
            "elo.season_carryover",
        ),
    ] {
        assert_eq!(settings.validate().unwrap_err().key, key);
    }
}

#[test]
fn ratings_correlate_with_true_team_strengths() {
    let season = simulate_seasons(5, 1, 30, 82).remove(0);
    let games: Vec<Game> = season
        .games
        .iter()
        .map(SimulatedGame::to_true_game)
        .collect();
    let abilities: BTreeMap<_, _> = season
        .players
        .iter()
        .map(|player| (player.bio.id, player.ability.net()))
        .collect();
    // Every team plays the same number of games, so these sums are proportional to strength.
    let mut true_strengths = BTreeMap::<Team, f64>::new();
    for game in &games {
        for stint in &game.stints {
            for side in Side::BOTH {
                let lineup_ability: f64 = stint.players[side].iter().map(|id| abilities[id]).sum();
                *true_strengths.entry(game.header.teams[side]).or_default() +=
                    lineup_ability * stint.seconds();
            }
        }
    }
    let mean_strength = true_strengths.values().sum::<f64>() / true_strengths.len() as f64;

    let settings = load_elo_settings();
    let players = PlayerRegistry::default();
    let mut model = settings.create_model(season.season, &players);
    OnlineDriver::new(&mut *model, &Vec::from_iter(&games)).update_all();
    let fit = model.snapshot(&[], season.season, FitOptions::new(1));
    let sum_terms = |compute_term: fn(f64, f64) -> f64| -> f64 {
        true_strengths
            .iter()
            .map(|(team, strength)| {
                compute_term(
                    strength - mean_strength,
                    fit.find_statistic(team.as_str()).unwrap().mean,
                )
            })
            .sum()
    };
    assert_close(sum_terms(|_, rating| rating), 0.0);
    let correlation = sum_terms(|strength, rating| strength * rating)
        / (sum_terms(|strength, _| strength * strength) * sum_terms(|_, rating| rating * rating))
            .sqrt();
    assert!(correlation > 0.6, "{correlation}");
}
