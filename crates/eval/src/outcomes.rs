//! Predictions paired with the actual results.

use onfloor_core::{Date, GameId, HomeAway, Lineup, OffenseDefense, Season, Team};
use serde::{Deserialize, Serialize};

/// The predicted and the actual value of one quantity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct PredictionPair {
    /// The predicted value.
    pub predicted: f64,
    /// The actual value.
    pub actual: f64,
}

impl PredictionPair {
    /// Returns `predicted` minus `actual`.
    pub fn error(self) -> f64 {
        self.predicted - self.actual
    }
}

/// The season of a team or of one of its lineups, in points per 100 predicted possessions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TeamOutcome {
    /// The team.
    pub team: Team,
    /// The lineup, or `None` for the whole team.
    pub lineup: Option<Lineup>,
    /// The number of offensive possessions.
    pub possessions: u32,
    /// Points scored and allowed, if the candidate rates both phases and the protocol scores them.
    pub by_phase: Option<OffenseDefense<PredictionPair>>,
    /// The net rating.
    pub net: PredictionPair,
    /// The predictive standard deviation of `net`, including game noise, if the fit has a
    /// covariance.
    pub net_sd: Option<f64>,
}

/// The prediction and the result of one game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameOutcome {
    /// The game's id.
    pub id: GameId,
    /// The two teams.
    pub teams: HomeAway<Team>,
    /// The game's date.
    pub date: Option<Date>,
    /// The home margin.
    pub margin: PredictionPair,
    /// The additional predictions of [`Protocol::Daily`](crate::Protocol::Daily).
    pub probabilistic: Option<ProbabilisticPrediction>,
}

/// The predictions of a game other than its margin.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ProbabilisticPrediction {
    /// The probability that the home team wins.
    pub home_win_probability: f64,
    /// The predictive standard deviation of the margin.
    pub margin_sd: f64,
    /// The sum of both teams' points, if the candidate predicts it.
    pub total: Option<PredictionPair>,
}

impl GameOutcome {
    /// Returns the home win probability, paired with 1 for a home win and 0 otherwise.
    pub fn to_home_win_pair(&self) -> Option<PredictionPair> {
        Some(PredictionPair {
            predicted: self.probabilistic?.home_win_probability,
            actual: f64::from(self.margin.actual > 0.0),
        })
    }
}

/// One candidate's predictions of one season.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeasonPredictions {
    /// The candidate's name.
    pub candidate: String,
    /// The predicted season.
    pub season: Season,
    /// The factor by which the candidate's ratings were multiplied.
    pub scale: f64,
    /// The number of predicted possessions.
    pub predicted_possessions: u64,
    /// The number of possessions in the test games, including those that the protocol excludes.
    pub total_possessions: u64,
    /// The fraction of the predicted player-possessions that belongs to rated players.
    pub rated_share: f64,
    /// The outcome of each team.
    pub teams: Vec<TeamOutcome>,
    /// The outcome of each lineup, if the plan has `by_lineup` set.
    pub lineups: Vec<TeamOutcome>,
    /// The outcome of each game. Empty under [`Protocol::Known`](crate::Protocol::Known).
    pub games: Vec<GameOutcome>,
}

impl SeasonPredictions {
    /// Creates an empty set of predictions.
    pub(crate) fn new(candidate: &str, season: Season, scale: f64) -> SeasonPredictions {
        SeasonPredictions {
            candidate: candidate.into(),
            season,
            scale,
            predicted_possessions: 0,
            total_possessions: 0,
            rated_share: 0.0,
            teams: Vec::new(),
            lineups: Vec::new(),
            games: Vec::new(),
        }
    }
}
