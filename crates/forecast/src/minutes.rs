//! Predicts which players appear in a game, and their playing time.
//!
//! A *share* is the fraction of a game outside garbage time that a player plays, from 0 to 1. A
//! team's shares sum to 5.

use std::array;

use onfloor_model::dot;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    ewma::Ewma,
    observation::PlayerObservation,
    regression::{BayesianRegression, NormalPrior},
};

// Half-lives, in the player's games.
const SHORT_HALF_LIFE: f64 = 1.0;
const LONG_HALF_LIFE: f64 = 25.0;
const ABSENCE_HALF_LIFE: f64 = 3.0;
/// The prior mean of a player's share.
const PRIOR_SHARE: f64 = 0.15;
/// The weight of the priors in [`PlayingTime`], in games.
const PRIOR_GAMES: f64 = 0.3;
/// The standard deviation of a share around its prediction.
const SHARE_NOISE_SD: f64 = 0.12;
/// The lower bounds on the average share of a rotation player and of a regular.
const SHARE_BIN_EDGES: [f64; 2] = [0.25, 0.5];
/// The lower bounds of the bins of consecutive missed games.
const ABSENCE_BIN_EDGES: [u32; 6] = [1, 2, 3, 5, 10, 20];
/// The weight of the prior on a probability of playing, in player-games.
const AVAILABILITY_PRIOR_GAMES: f64 = 5.0;
/// A lower probability of playing is rounded to 0: the player has left or has a long-term injury.
const MIN_PLAY_PROBABILITY: f64 = 0.01;

/// The regressors of a player's share.
pub(crate) type SharePredictors = [f64; 6];

/// Moving averages of a player's playing time.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct PlayingTime {
    recent_share: Ewma,
    average_share: Ewma,
    start_rate: Ewma,
    /// The fraction of appearances that followed a missed game.
    return_rate: Ewma,
    /// The team's games since the player's last appearance.
    pub missed_games: u32,
    pub has_played_this_season: bool,
}

impl PlayingTime {
    pub fn add_game(&mut self, player: &PlayerObservation) {
        self.recent_share
            .push(player.competitive_share, SHORT_HALF_LIFE);
        self.average_share
            .push(player.competitive_share, LONG_HALF_LIFE);
        self.start_rate
            .push(player.is_starter.into(), SHORT_HALF_LIFE);
        self.return_rate
            .push((self.missed_games > 0).into(), ABSENCE_HALF_LIFE);
        self.missed_games = 0;
        self.has_played_this_season = true;
    }

    /// Returns the fraction of recent appearances that followed a missed game.
    pub fn estimate_return_rate(&self) -> f64 {
        self.return_rate.shrink_mean(0.3, PRIOR_GAMES)
    }

    fn estimate_average_share(&self) -> f64 {
        self.average_share.shrink_mean(PRIOR_SHARE, PRIOR_GAMES)
    }

    /// The last two predictors let the previous role count less if `is_new_to_team`.
    pub fn compute_predictors(&self, is_new_to_team: bool) -> SharePredictors {
        let new_team_indicator = f64::from(is_new_to_team);
        [
            self.recent_share.shrink_mean(PRIOR_SHARE, PRIOR_GAMES),
            self.estimate_average_share(),
            self.start_rate.shrink_mean(0.0, PRIOR_GAMES),
            f64::from(self.missed_games).ln_1p(),
            new_team_indicator,
            new_team_indicator * self.estimate_average_share(),
        ]
    }

    pub fn classify_availability(&self, is_season_opener: bool) -> AvailabilityClass {
        let share = self.estimate_average_share();
        AvailabilityClass {
            is_season_opener,
            has_played_this_season: self.has_played_this_season,
            share_bin: SHARE_BIN_EDGES
                .iter()
                .filter(|&&edge| share >= edge)
                .count(),
            absence_bin: ABSENCE_BIN_EDGES
                .iter()
                .filter(|&&edge| self.missed_games >= edge)
                .count(),
        }
    }
}

/// The key by which a player's probability of playing is looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct AvailabilityClass {
    /// Whether the game is the team's first of the season.
    is_season_opener: bool,
    has_played_this_season: bool,
    share_bin: usize,
    absence_bin: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct MinutesModel {
    share_regression: BayesianRegression,
    /// The fraction of the players in each class who played the next game.
    play_rates: FxHashMap<AvailabilityClass, Ewma>,
}

impl MinutesModel {
    pub fn new() -> MinutesModel {
        let priors = [0.5, 0.5, 0.0, 0.0, 0.0, 0.0].map(|mean| NormalPrior::new(mean, 0.1));
        MinutesModel {
            share_regression: BayesianRegression::new(&priors),
            play_rates: FxHashMap::default(),
        }
    }

    /// Returns a player's expected share given an appearance, before [`allocate_shares`].
    pub fn predict_base_share(&self, predictors: &SharePredictors) -> f64 {
        dot(predictors, &self.share_regression.weights).min(0.95)
    }

    pub fn predict_play_probability(&self, class: AvailabilityClass) -> f64 {
        let prior_mean = 0.9 / (1 + class.absence_bin) as f64;
        let probability = self.play_rates.get(&class).map_or(prior_mean, |rate| {
            rate.shrink_mean(prior_mean, AVAILABILITY_PRIOR_GAMES)
        });
        if probability < MIN_PLAY_PROBABILITY {
            0.0
        } else {
            probability
        }
    }

    pub fn observe_availability(&mut self, class: AvailabilityClass, has_played: bool) {
        self.play_rates
            .entry(class)
            .or_default()
            .add_weighted(has_played.into(), 1.0);
    }

    /// Adds one team's game to the regression. `predictors` are centered on the team's mean,
    /// because the mean of the shares is fixed.
    pub fn observe_shares(
        &mut self,
        predictors: &[SharePredictors],
        players: &[PlayerObservation],
    ) {
        let player_count = predictors.len() as f64;
        let means: SharePredictors = array::from_fn(|column| {
            predictors.iter().map(|row| row[column]).sum::<f64>() / player_count
        });
        for (row, player) in predictors.iter().zip(players) {
            let centered: SharePredictors = array::from_fn(|column| row[column] - means[column]);
            let target = player.competitive_share - 5.0 / player_count;
            self.share_regression
                .add_row(&centered, target, SHARE_NOISE_SD.powi(-2));
        }
    }

    pub fn refit(&mut self) {
        self.share_regression.refit();
    }
}

/// One player's input to [`allocate_shares`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct ShareCandidate {
    pub play_probability: f64,
    pub base_share: f64,
}

/// Returns each candidate's expected share, max(0, probability × (base + c × (1 − base))), with c
/// chosen so that the shares sum to 5.
///
/// Unallocated time therefore goes mostly to players with low base shares, and an excess removes
/// those players first. c is capped at 1, so the shares of too few candidates sum to less than 5.
pub(crate) fn allocate_shares(candidates: &[ShareCandidate]) -> Vec<f64> {
    let mut shares = vec![1.0; candidates.len()];
    loop {
        let mut base_total = 0.0;
        let mut headroom = 0.0;
        for (candidate, &share) in candidates.iter().zip(&shares) {
            if share > 0.0 {
                base_total += candidate.play_probability * candidate.base_share;
                headroom += candidate.play_probability * (1.0 - candidate.base_share);
            }
        }
        let fill_fraction = ((5.0 - base_total) / headroom).min(1.0);
        let mut has_converged = true;
        for (candidate, share) in candidates.iter().zip(&mut shares) {
            if *share > 0.0 {
                let base = candidate.base_share;
                *share =
                    (candidate.play_probability * (base + fill_fraction * (1.0 - base))).max(0.0);
                has_converged &= *share > 0.0;
            }
        }
        if has_converged {
            return shares;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allocate_base_shares(base_shares: &[f64]) -> Vec<f64> {
        let candidates: Vec<_> = base_shares
            .iter()
            .map(|&base_share| ShareCandidate {
                play_probability: 1.0,
                base_share,
            })
            .collect();
        allocate_shares(&candidates)
    }

    #[test]
    fn shares_sum_to_5_and_do_not_exceed_1() {
        let shares =
            allocate_base_shares(&[0.8, 0.8, 0.7, 0.7, 0.7, 0.6, 0.5, 0.5, 0.4, 0.3, 0.05, 0.02]);
        assert!((shares.iter().sum::<f64>() - 5.0).abs() < 1e-12);
        assert_eq!(shares[10..], [0.0, 0.0]);
        assert!(shares.is_sorted_by(|a, b| a >= b));

        let shares = allocate_base_shares(&[0.8, 0.6, 0.4, 0.2, 0.1]);
        assert!(shares.iter().all(|share| (share - 1.0).abs() < 1e-12));
        assert_eq!(allocate_base_shares(&[0.5, 0.25]), [1.0, 1.0]);
        assert_eq!(allocate_base_shares(&[]), [0.0; 0]);
    }
}
