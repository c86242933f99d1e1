//! Generates games from the priors and likelihoods of `hier` and `poisson`.

use std::array::from_fn;

use onfloor_core::{
    Clock, Game, HomeAway, LineupSource, PlayerId, Possession, ShotCounts, Side, Stat, Stint,
};
use onfloor_model::{BatchModelSettings, Fit, SamplingSettings};
use rand::{Rng, RngExt, seq::SliceRandom};
use rand_distr::{Distribution, Gamma, Normal, Poisson};

use crate::support::{fit_model, load_default_settings};

pub const PLAYER_COUNT: usize = 24;
/// The Poisson model's points per minute.
pub const BASE_RATES: HomeAway<f64> = HomeAway {
    home: 2.2,
    away: 2.0,
};
const POINTS_PER_GAME: f64 = 24.0 * (BASE_RATES.home + BASE_RATES.away);
pub const ALPHA_BOUNDS: [f64; 2] = [10.0, 1000.0];
/// Points are integers, so `hier` is tested at a scale where rounding error is negligible.
pub const MAX_PLAYER_SD: f64 = 3.0;
pub const NOISE_SD_BOUNDS: [f64; 2] = [8.0, 14.0];
/// The hierarchical model's points per possession.
pub const INTERCEPTS: HomeAway<f64> = HomeAway {
    home: 130.0,
    away: 126.0,
};

/// A model that is fitted by MCMC.
#[derive(Debug, Clone, Copy)]
pub enum SampledModel {
    Hier,
    Poisson,
}

/// One side of one generated stint.
pub struct SyntheticRow {
    /// The indices of the five offensive and the five defensive effects.
    pub columns: [usize; 10],
    pub side: Side,
    pub minutes: f64,
    pub points: f64,
}

impl SyntheticRow {
    pub fn sum_effects(&self, effects: &[f64]) -> f64 {
        self.columns.iter().map(|&column| effects[column]).sum()
    }
}

/// Parameters drawn from a model's prior, and one game drawn from those parameters.
pub struct SyntheticDataset {
    model: SampledModel,
    /// The true values, in the order and the units of the fit's parameters.
    pub true_parameters: Vec<f64>,
    game: Game,
    pub rows: Vec<SyntheticRow>,
}

impl SyntheticDataset {
    /// Generates `stint_count` stints for a game with the header of `template`.
    pub fn generate_dataset(
        model: SampledModel,
        template: &Game,
        stint_count: usize,
        rng: &mut impl Rng,
    ) -> Self {
        let (true_parameters, (game, rows)) = match model {
            SampledModel::Poisson => {
                let alphas = from_fn(|_| sample_log_uniform(ALPHA_BOUNDS, rng));
                let factors: Vec<f64> = (0..2 * PLAYER_COUNT)
                    .map(|column| {
                        let alpha = alphas[column / PLAYER_COUNT];
                        sample_gamma(alpha, alpha, rng)
                    })
                    .collect();
                let data = generate_game(template, stint_count, rng, |row, rng| {
                    let product: f64 = row.columns.iter().map(|&column| factors[column]).product();
                    let mean = BASE_RATES[row.side] * row.minutes * product;
                    Poisson::new(mean).unwrap().sample(rng)
                });
                (list_poisson_parameters(alphas, &factors), data)
            }
            SampledModel::Hier => {
                let player_sds = from_fn(|_| rng.random_range(0.0..MAX_PLAYER_SD));
                let noise_sd = sample_log_uniform(NOISE_SD_BOUNDS, rng);
                let effects: Vec<f64> = (0..2 * PLAYER_COUNT)
                    .map(|column| sample_normal(0.0, player_sds[column / PLAYER_COUNT], rng))
                    .collect();
                let data = generate_game(template, stint_count, rng, |row, rng| {
                    let mean = INTERCEPTS[row.side] + row.sum_effects(&effects);
                    sample_normal(mean, noise_sd, rng)
                });
                (
                    list_hier_parameters(player_sds, noise_sd, INTERCEPTS, &effects),
                    data,
                )
            }
        };
        Self {
            model,
            true_parameters,
            game,
            rows,
        }
    }

    /// Fits the model that generated the dataset.
    pub fn fit_model(&self, settings: &BatchModelSettings, seed: u64) -> Fit {
        let model_name = match self.model {
            SampledModel::Hier => "hier",
            SampledModel::Poisson => "poisson",
        };
        fit_model(model_name, std::slice::from_ref(&self.game), settings, seed)
    }
}

/// Creates settings whose priors are the ones that generate the datasets.
pub fn create_settings(draw_count: usize) -> BatchModelSettings {
    let mut settings = load_default_settings();
    settings.sampling = SamplingSettings {
        chains: 4,
        draws: draw_count,
        max_draws: 100_000,
        r_hat: 1.1,
        ess: 100.0,
        ..settings.sampling
    };
    settings.poisson.alpha = ALPHA_BOUNDS.into();
    settings.poisson.rates = vec![BASE_RATES.home, BASE_RATES.away];
    settings.hier.max_player_sd = MAX_PLAYER_SD;
    settings.hier.noise_sd = NOISE_SD_BOUNDS.into();
    settings
}

pub fn create_template_game() -> Game {
    onfloor_sim::simulate_seasons(1, 1, 2, 1)[0].games[0].to_true_game()
}

pub fn sample_normal(mean: f64, sd: f64, rng: &mut impl Rng) -> f64 {
    Normal::new(mean, sd).unwrap().sample(rng)
}

pub fn sample_gamma(shape: f64, rate: f64, rng: &mut impl Rng) -> f64 {
    Gamma::new(shape, 1.0 / rate).unwrap().sample(rng)
}

fn sample_log_uniform([low, high]: [f64; 2], rng: &mut impl Rng) -> f64 {
    rng.random_range(low.ln()..high.ln()).exp()
}

/// Samples lineups from two of four teams of six, so that teammates are collinear as in real data.
fn sample_lineups(rng: &mut impl Rng) -> HomeAway<[usize; 5]> {
    let home = rng.random_range(0..4);
    let away = (home + rng.random_range(1..4)) % 4;
    HomeAway { home, away }.map(|team_index| {
        let mut roster: Vec<usize> = (6 * team_index..6 * team_index + 6).collect();
        roster.shuffle(rng);
        roster[..5].sort_unstable();
        roster[..5].try_into().unwrap()
    })
}

/// Generates a game with random lineups and one possession per side in each stint.
fn generate_game<R: Rng>(
    template: &Game,
    stint_count: usize,
    rng: &mut R,
    sample_points: impl Fn(&SyntheticRow, &mut R) -> f64,
) -> (Game, Vec<SyntheticRow>) {
    let mut game = Game {
        stints: Vec::new(),
        possessions: Vec::new(),
        ..template.clone()
    };
    let mut rows = Vec::new();
    for stint_index in 0..stint_count as u16 {
        let lineups = sample_lineups(rng);
        let mut stint = Stint {
            period: 1,
            start: Clock(rng.random_range(100..2000)),
            end: Clock(0),
            players: lineups.map(|lineup| lineup.map(|index| PlayerId(index as i64))),
            lineup_source: LineupSource::Logged,
            possessions: HomeAway { home: 1, away: 1 },
            counts: HomeAway::default(),
        };
        for side in Side::BOTH {
            let columns = from_fn(|slot| {
                if slot < 5 {
                    lineups[side][slot]
                } else {
                    PLAYER_COUNT + lineups[side.opposite()][slot - 5]
                }
            });
            let mut row = SyntheticRow {
                columns,
                side,
                minutes: stint.seconds() / 60.0,
                points: 0.0,
            };
            row.points = sample_points(&row, rng).round().clamp(0.0, 255.0);
            stint.counts[side][Stat::Points] = row.points as u16;
            game.possessions.push(Possession {
                stint: stint_index,
                offense: side,
                start: stint.start,
                end: stint.end,
                lead: 0,
                began_after: Default::default(),
                points: row.points as u8,
                threes: ShotCounts::default(),
                free_throws: ShotCounts::default(),
            });
            rows.push(row);
        }
        game.stints.push(stint);
    }
    (game, rows)
}

/// Lists the Poisson model's parameters in the order and the units of its fit.
pub fn list_poisson_parameters(alphas: [f64; 2], factors: &[f64]) -> Vec<f64> {
    list_parameters(&alphas, factors, |factor| POINTS_PER_GAME * (factor - 1.0))
}

/// Lists the hierarchical model's parameters in the order and the units of its fit.
pub fn list_hier_parameters(
    player_sds: [f64; 2],
    noise_sd: f64,
    intercepts: HomeAway<f64>,
    effects: &[f64],
) -> Vec<f64> {
    let hyperparameters = [
        100.0 * player_sds[0],
        100.0 * player_sds[1],
        noise_sd,
        100.0 * intercepts.away,
        100.0 * (intercepts.home - intercepts.away),
    ];
    list_parameters(&hyperparameters, effects, |effect| 100.0 * effect)
}

fn list_parameters(
    hyperparameters: &[f64],
    effects: &[f64],
    to_rating: impl Fn(f64) -> f64,
) -> Vec<f64> {
    let (offense, defense) = effects.split_at(PLAYER_COUNT);
    let mut parameters = hyperparameters.to_vec();
    parameters.extend(offense.iter().map(|&effect| to_rating(effect)));
    parameters.extend(defense.iter().map(|&effect| -to_rating(effect)));
    parameters
}
