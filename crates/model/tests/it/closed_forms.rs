//! Compares the least-squares models with the textbook formulas on a dense design matrix that has
//! one row per observation.

use std::collections::BTreeSet;

use faer::{Col, Mat, linalg::solvers::DenseSolveCore};
use onfloor_core::{Game, HomeAway, Lineup, Phase, PlayerId, Side};
use onfloor_model::{Estimate, Fit};
use onfloor_sim::{SimulatedGame, simulate_seasons};

use crate::support::{fit_model, load_default_settings};

/// Simulates one season, and returns its games and its sorted player ids.
fn simulate_league() -> (Vec<Game>, Vec<PlayerId>) {
    let season = simulate_seasons(1, 1, 4, 30).remove(0);
    let games: Vec<Game> = season
        .games
        .iter()
        .map(SimulatedGame::to_true_game)
        .collect();
    let players: BTreeSet<PlayerId> = games
        .iter()
        .flat_map(|game| &game.stints)
        .flat_map(|stint| [stint.players.home, stint.players.away])
        .flatten()
        .collect();
    (games, Vec::from_iter(players))
}

/// Builds X and y with one row per possession. The columns are each player on offense, each player
/// on defense, the home indicator and the intercept.
fn build_possession_design(games: &[Game], players: &[PlayerId]) -> (Mat<f64>, Col<f64>) {
    let rows: Vec<_> = games
        .iter()
        .flat_map(|game| {
            game.possessions
                .iter()
                .map(move |possession| (game, possession))
        })
        .collect();
    let intercept_column = 2 * players.len() + 1;
    let x = Mat::from_fn(rows.len(), intercept_column + 1, |row, column| {
        let (game, possession) = rows[row];
        let lineups = game.stints[usize::from(possession.stint)].players;
        f64::from(match Phase::BOTH.get(column / players.len()) {
            Some(phase) => lineups[phase.get_offense_side(possession.offense)]
                .contains(&players[column % players.len()]),
            None => column == intercept_column || possession.offense == Side::Home,
        })
    });
    let y = Col::from_fn(rows.len(), |row| rows[row].1.points.into());
    (x, y)
}

/// The expected coefficients of a model, and their covariance.
struct DenseSolution {
    coefficients: Col<f64>,
    covariance: Mat<f64>,
}

impl DenseSolution {
    #[track_caller]
    fn assert_contrast_matches(&self, contrast: &Col<f64>, actual: Option<Estimate>) {
        let actual = actual.unwrap();
        let expected_mean = contrast.transpose() * &self.coefficients;
        let expected_sd = (contrast.transpose() * (&self.covariance * contrast)).sqrt();
        let context = format!("actual {actual:?}, expected {expected_mean} ± {expected_sd}");
        assert!((actual.mean - expected_mean).abs() < 1e-6, "{context}");
        assert!((actual.sd - expected_sd).abs() < 1e-6, "{context}");
    }

    /// Checks every offensive, defensive and net rating of `fit`. `build_contrast` returns the
    /// contrast for one column's effect per 100 possessions.
    fn assert_ratings_match(&self, fit: &Fit, build_contrast: impl Fn(usize) -> Col<f64>) {
        for (player_index, rating) in fit.ratings.iter().enumerate() {
            let offense = build_contrast(player_index);
            let defense = -build_contrast(fit.ratings.len() + player_index);
            self.assert_contrast_matches(&(&offense + &defense), rating.net);
            self.assert_contrast_matches(&offense, rating.offense);
            self.assert_contrast_matches(&defense, rating.defense);
        }
    }
}

/// Computes the minimum-norm solution and the rank of `x` by singular value decomposition.
fn solve_least_squares(x: &Mat<f64>, y: &Col<f64>) -> (DenseSolution, usize) {
    let svd = x.thin_svd().unwrap();
    let singular_values = svd.S().column_vector();
    let rank = singular_values
        .iter()
        .filter(|&&value| value > 1e-8 * singular_values[0])
        .count();
    let factor = Mat::from_fn(x.ncols(), rank, |row, column| {
        svd.V()[(row, column)] / singular_values[column]
    });
    let coefficients = &factor * (svd.U().subcols(0, rank).transpose() * y);
    let variance = (y - x * &coefficients).squared_norm_l2() / (x.nrows() - rank) as f64;
    let covariance = faer::Scale(variance) * (&factor * factor.transpose());
    (
        DenseSolution {
            coefficients,
            covariance,
        },
        rank,
    )
}

/// Computes (XᵀX + λI)⁻¹, with no penalty on the last two columns.
fn invert_penalized_gram(x: &Mat<f64>, penalty: f64) -> Mat<f64> {
    let mut precision = x.transpose() * x;
    for column in 0..x.ncols() - 2 {
        precision[(column, column)] += penalty;
    }
    precision.llt(faer::Side::Lower).unwrap().inverse()
}

#[test]
fn apm_matches_minimum_norm_solution_centered_on_weighted_mean() {
    let (games, players) = simulate_league();
    let (x, y) = build_possession_design(&games, &players);
    let x = x.subcols(0, x.ncols() - 1).to_owned();
    let (expected, rank) = solve_least_squares(&x, &y);

    let fit = fit_model("apm", &games, &load_default_settings(), 1);
    expected.assert_ratings_match(&fit, |effect_column| {
        Col::from_fn(x.ncols(), |column| {
            let is_same_phase = column / players.len() == effect_column / players.len();
            let share = f64::from(is_same_phase) * x.col(column).sum() / (5 * x.nrows()) as f64;
            100.0 * (f64::from(column == effect_column) - share)
        })
    });
    assert_eq!(fit.find_statistic("rank").unwrap().mean, rank as f64);
    assert!((fit.home_edge() - 100.0 * expected.coefficients[x.ncols() - 1]).abs() < 1e-6);
}

#[test]
fn ridge_matches_posterior_of_equivalent_bayesian_model() {
    let (games, players) = simulate_league();
    let (x, y) = build_possession_design(&games, &players);
    let inverse = invert_penalized_gram(&x, 700.0);
    let coefficients = &inverse * (x.transpose() * &y);
    let variance = (y.transpose() * (&y - &x * &coefficients)) / (x.nrows() - 2) as f64;
    let expected = DenseSolution {
        coefficients,
        covariance: faer::Scale(variance) * inverse,
    };

    let mut settings = load_default_settings();
    settings.ridge.penalties = vec![700.0];
    let fit = fit_model("ridge", &games, &settings, 1);
    expected.assert_ratings_match(&fit, |effect_column| {
        Col::from_fn(x.ncols(), |column| {
            100.0 * f64::from(column == effect_column)
        })
    });
    assert!((fit.home_edge() - 100.0 * expected.coefficients[x.ncols() - 2]).abs() < 1e-6);
}

#[test]
fn ridge_selects_penalty_with_lowest_holdout_error() {
    let (games, players) = simulate_league();
    let compute_holdout_error = |penalty: f64, fold_index: usize| {
        let build_split = |is_holdout: bool| {
            let games: Vec<Game> = (0..games.len())
                .filter(|index| (index % 5 == fold_index) == is_holdout)
                .map(|index| games[index].clone())
                .collect();
            build_possession_design(&games, &players)
        };
        let (x, y) = build_split(false);
        let (holdout_x, holdout_y) = build_split(true);
        let coefficients = invert_penalized_gram(&x, penalty) * (x.transpose() * y);
        (holdout_y - holdout_x * coefficients).squared_norm_l2()
    };
    let penalties = [10.0, 100.0, 1000.0, 10_000.0, 100_000.0];
    let errors: [f64; 5] = penalties.map(|penalty| {
        (0..5)
            .map(|fold_index| compute_holdout_error(penalty, fold_index))
            .sum()
    });
    let best_index = (0..5)
        .min_by(|&left, &right| errors[left].total_cmp(&errors[right]))
        .unwrap();

    let mut settings = load_default_settings();
    settings.ridge.penalties = penalties.to_vec();
    let fit = fit_model("ridge", &games, &settings, 1);
    assert_eq!(
        fit.find_statistic("penalty").unwrap().mean,
        penalties[best_index]
    );
}

/// One stint as an observation of Rosenbaum's model.
struct MarginObservation {
    lineups: HomeAway<Lineup>,
    /// The stint's minutes, or its possessions per team.
    weight: f64,
    /// The home margin times 48 minutes or 100 possessions.
    scaled_margin: f64,
}

fn collect_margins(games: &[Game], per_minute: bool) -> Vec<MarginObservation> {
    let mut observations = Vec::new();
    for game in games {
        for (stint_index, stint) in game.stints.iter().enumerate() {
            let (weight, scaled_margin) = if per_minute {
                (
                    stint.seconds() / 60.0,
                    48.0 * f64::from(stint.margin(Side::Home)),
                )
            } else {
                let possessions = game
                    .possessions
                    .iter()
                    .filter(|possession| usize::from(possession.stint) == stint_index);
                let margin: f64 = possessions
                    .clone()
                    .map(|possession| possession.offense.sign() * f64::from(possession.points))
                    .sum();
                (possessions.count() as f64 / 2.0, 100.0 * margin)
            };
            if weight > 0.0 {
                observations.push(MarginObservation {
                    lineups: stint.players,
                    weight,
                    scaled_margin,
                });
            }
        }
    }
    observations
}

#[test]
fn rosenbaum_matches_weighted_least_squares_of_stint_margins() {
    let (games, players) = simulate_league();
    for per_minute in [false, true] {
        let mut settings = load_default_settings();
        settings.rosenbaum.per_minute = per_minute;
        let fit = fit_model("rosenbaum", &games, &settings, 1);
        let qualified_players: Vec<PlayerId> = fit
            .ratings
            .iter()
            .filter(|rating| rating.exposure.seconds >= 250.0 * 60.0)
            .map(|rating| rating.id)
            .collect();
        assert!(qualified_players.len() > 20 && qualified_players.len() < players.len());

        // Column 0 is the reference player, and the last column is the home advantage.
        let home_column = qualified_players.len() + 1;
        let find_column = |id: PlayerId| {
            qualified_players
                .binary_search(&id)
                .map_or(0, |index| index + 1)
        };
        let count_players = |row: &MarginObservation, column: usize| {
            row.lineups.map(|lineup| {
                lineup
                    .iter()
                    .filter(|&&id| find_column(id) == column)
                    .count() as f64
            })
        };
        let rows = collect_margins(&games, per_minute);
        let x = Mat::from_fn(rows.len(), home_column + 1, |row, column| {
            let HomeAway { home, away } = count_players(&rows[row], column);
            let value = if column == home_column {
                1.0
            } else {
                home - away
            };
            rows[row].weight.sqrt() * value
        });
        let y = Col::from_fn(rows.len(), |row| {
            rows[row].scaled_margin / rows[row].weight.sqrt()
        });
        let (expected, _) = solve_least_squares(&x, &y);

        let column_weights = Col::from_fn(home_column + 1, |column| {
            let weights = rows.iter().map(|row| {
                let HomeAway { home, away } = count_players(row, column);
                row.weight * (home + away)
            });
            weights.sum::<f64>()
        });
        for rating in &fit.ratings {
            let contrast = Col::from_fn(home_column + 1, |column| {
                f64::from(column == find_column(rating.id))
                    - column_weights[column] / column_weights.sum()
            });
            expected.assert_contrast_matches(&contrast, rating.net);
        }
        assert!((fit.home_edge() - expected.coefficients[home_column]).abs() < 1e-6);
    }
}
