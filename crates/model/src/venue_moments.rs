//! Eliminates the intercept and the home effect from the normal equations.

use faer::Mat;
use onfloor_core::{HomeAway, Side};

use crate::{
    design::{DesignMatrix, DesignRow},
    error::ModelError,
    linalg::dot,
    sufficient_stats::SufficientStats,
};

/// The sums that eliminate the intercept and the home effect exactly. Those two parameters are
/// equivalent to one unpenalized mean for each venue.
#[derive(Debug, Clone)]
pub(crate) struct VenueMoments {
    /// The statistics of all observations at each venue.
    pub totals: HomeAway<SufficientStats>,
    /// The number of observations of each column at each venue.
    pub column_counts: HomeAway<Vec<f64>>,
    /// The right-hand side of the normal equations: Zᵀy, with y centered by venue.
    pub rhs: Vec<f64>,
}

impl VenueMoments {
    /// Computes the moments of `rows`, whose columns are those of `design`.
    pub fn new<'a>(
        design: &DesignMatrix,
        rows: impl Iterator<Item = &'a DesignRow> + Clone,
    ) -> Result<Self, ModelError> {
        let mut totals = HomeAway::<SufficientStats>::default();
        for row in rows.clone() {
            totals[row.side].merge(row.stats);
        }
        if totals.home.count < 2.0 || totals.away.count < 2.0 {
            return Err(ModelError::TooFewObservations {
                home_count: totals.home.count,
                away_count: totals.away.count,
            });
        }
        let rhs = design.sum_by_column(rows.clone().map(|row| {
            let total = totals[row.side];
            (
                row,
                row.stats.sum - row.stats.count * total.sum / total.count,
            )
        }));
        let column_counts = HomeAway::from_fn(|side| {
            let venue_rows = rows.clone().filter(|row| row.side == side);
            design.sum_by_column(venue_rows.map(|row| (row, row.stats.count)))
        });
        Ok(Self {
            totals,
            column_counts,
            rhs,
        })
    }

    /// Computes the Gram matrix of `design` with every column centered by venue.
    pub fn compute_centered_gram(&self, design: &DesignMatrix) -> Mat<f64> {
        let mut gram = design.compute_gram();
        for side in Side::BOTH {
            let counts = &self.column_counts[side];
            let total_count = self.totals[side].count;
            for (column, count) in counts.iter().enumerate() {
                for (entry, other_count) in gram.col_as_slice_mut(column).iter_mut().zip(counts) {
                    *entry -= count / total_count * other_count;
                }
            }
        }
        gram
    }

    /// Computes the mean residual at the venue `side`, given the players' `effects`.
    pub fn compute_intercept(&self, side: Side, effects: &[f64]) -> f64 {
        let total = self.totals[side];
        (total.sum - dot(&self.column_counts[side], effects)) / total.count
    }

    /// Computes the sum of squared deviations of the observations from their venue's mean.
    pub fn compute_centered_sum_of_squares(&self) -> f64 {
        let HomeAway { home, away } = self
            .totals
            .map(|total| total.sum_of_squares - total.sum * total.sum / total.count);
        home + away
    }

    /// Returns the number of observations at both venues.
    pub fn observation_count(&self) -> f64 {
        self.totals.home.count + self.totals.away.count
    }

    /// Returns the number of observations minus one for each venue's mean.
    pub fn degrees_of_freedom(&self) -> f64 {
        self.observation_count() - 2.0
    }
}
