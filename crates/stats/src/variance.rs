//! The variance of the points of one possession, and the resulting sampling error of a net rating.

use onfloor_core::{Game, Side};
use onfloor_model::Estimate;

use crate::totals::StintTotals;

/// Sums over `(stint, side)` pairs with n possessions and y points, which determine
/// Σ(y − rate · n)² for any rate.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ScoringMoments {
    pub possessions: f64,
    points: f64,
    squared_possessions: f64,
    squared_points: f64,
    cross_products: f64,
}

impl ScoringMoments {
    pub fn from_games(games: &[&Game]) -> Self {
        let mut moments = Self::default();
        for stint in games.iter().flat_map(|game| &game.stints) {
            for side in Side::BOTH {
                moments.add_observation(stint.possessions[side].into(), stint.points(side).into());
            }
        }
        moments
    }

    pub fn add_observation(&mut self, possessions: f64, points: f64) {
        self.possessions += possessions;
        self.points += points;
        self.squared_possessions += possessions * possessions;
        self.squared_points += points * points;
        self.cross_products += possessions * points;
    }

    /// Computes the variance per possession around the overall scoring rate.
    pub fn compute_variance(&self) -> PossessionVariance {
        let possessions = self.possessions.max(1.0);
        let rate = self.points / possessions;
        let sum_of_squares = self.squared_points - 2.0 * rate * self.cross_products
            + rate * rate * self.squared_possessions;
        PossessionVariance(sum_of_squares.max(0.0) / possessions)
    }
}

/// σ², the variance of the points of one possession.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct PossessionVariance(f64);

impl PossessionVariance {
    /// Computes 100² σ² (1/n + 1/m), the variance of a net rating over the n offensive and m
    /// defensive possessions of `totals`.
    pub fn compute_net_variance(self, totals: &StintTotals) -> f64 {
        let reciprocals = totals.possessions.map(|count| 1.0 / f64::from(count));
        1e4 * self.0 * (reciprocals.offense + reciprocals.defense)
    }

    /// Returns `net_rating` with its sampling interval over the possessions of `totals`.
    pub fn attach_interval(self, net_rating: f64, totals: &StintTotals) -> Estimate {
        Estimate::from_normal(net_rating, self.compute_net_variance(totals).sqrt())
    }
}
