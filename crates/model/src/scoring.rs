//! The unit of ratings, and their conversion to expected points.

use onfloor_core::{HomeAway, OffenseDefense, Side, Stint};
use serde::{Deserialize, Serialize};

use crate::target::RatingTarget;

/// The unit of a rating.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum RatingUnit {
    /// The target per 100 of its observations: possessions, shots or rebounds.
    PerHundred(RatingTarget),
    /// Points per game of this many minutes.
    PerMinutes(f64),
}

impl Default for RatingUnit {
    fn default() -> Self {
        Self::PerHundred(RatingTarget::Points)
    }
}

impl RatingUnit {
    /// Returns the unit's label for captions, such as `points per 100 possessions`.
    pub fn label(self) -> String {
        let target = match self {
            Self::PerHundred(target) => target,
            Self::PerMinutes(minutes) => return format!("points per {minutes} minutes"),
        };
        let label = match target {
            RatingTarget::Points => "points per 100 possessions",
            RatingTarget::Shooting => "points of effective field-goal percentage",
            RatingTarget::Turnovers => "turnovers saved or forced per 100 possessions",
            RatingTarget::Rebounding => "points of rebounding percentage",
            RatingTarget::FreeThrows => "free-throw attempts per 100 possessions",
            RatingTarget::RimAttempts => "shots at the rim taken or prevented per 100 possessions",
            RatingTarget::RimAccuracy => "points of field-goal percentage at the rim",
        };
        label.to_owned()
    }

    /// Returns the factor that converts a rating in this unit to a rating per 100 possessions.
    /// `pace` is one team's possessions per minute.
    pub fn compute_per_hundred_factor(self, pace: f64) -> f64 {
        match self {
            Self::PerHundred(_) => 1.0,
            Self::PerMinutes(minutes) => 100.0 / (pace * minutes),
        }
    }
}

/// The function from ten players' ratings to expected points.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ScoringFunction {
    /// Points per 100 possessions are `base`, plus the lineup's offensive ratings, minus the
    /// opponents' defensive ratings.
    Additive {
        /// The points per 100 possessions when every rating is zero.
        base: HomeAway<f64>,
    },
    /// Points per minute are `base` times each player's factor.
    Multiplicative {
        /// H and A, the mean points per minute at home and away.
        base: HomeAway<f64>,
        /// G, a team's mean points per game. An offensive rating `x` is the factor `1 + x / G`.
        points_per_game: f64,
    },
    /// Only the margin is modeled.
    Margin {
        /// The home advantage, in the unit of the ratings.
        home_edge: f64,
    },
}

impl ScoringFunction {
    /// Predicts the points of `side` in `stint` from the `ratings` of both lineups. Returns `None`
    /// if only the margin is modeled.
    pub fn predict_points(
        self,
        stint: &Stint,
        side: Side,
        ratings: &HomeAway<[OffenseDefense<f64>; 5]>,
    ) -> Option<f64> {
        let pairs = ratings[side].iter().zip(&ratings[side.opposite()]);
        match self {
            Self::Additive { base } => {
                let effect_sum: f64 = pairs
                    .map(|(player, opponent)| player.offense - opponent.defense)
                    .sum();
                Some(f64::from(stint.possessions[side]) / 100.0 * (base[side] + effect_sum))
            }
            Self::Multiplicative {
                base,
                points_per_game,
            } => {
                let factors = pairs.map(|(player, opponent)| {
                    (1.0 + player.offense / points_per_game)
                        * (1.0 - opponent.defense / points_per_game)
                });
                Some(stint.seconds() / 60.0 * base[side] * factors.product::<f64>())
            }
            Self::Margin { .. } => None,
        }
    }
}
