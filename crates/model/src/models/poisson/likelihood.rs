//! The exact Poisson likelihood, evaluated for one chain group at a time.
//!
//! In this module, `factors` is every θ followed by every δ, in the design's column order.

use std::array::from_fn;

use onfloor_core::{HomeAway, OffenseDefense};
use rand_distr::{Distribution, Gamma};
use rustc_hash::FxHashMap;

use crate::{
    design::DesignMatrix,
    sampling::chain_group::{LANE_COUNT, LaneRngs, LaneValues},
};

/// The Poisson likelihood of a design whose rows count minutes and sum points.
pub(super) struct PoissonLikelihood<'a> {
    pub design: &'a DesignMatrix,
    /// Each row's expected points when every factor is 1.
    pub baseline_points: Vec<f64>,
    /// The points scored with each player on offense, then the points allowed on defense.
    pub column_points: Vec<f64>,
    /// The distinct lineups. They are far fewer than the rows, so each product is computed once.
    lineups: Vec<[u16; 5]>,
    pairings: Vec<LineupPairing>,
}

/// The aggregate of all rows with the same home lineup and the same away lineup.
struct LineupPairing {
    /// Indices into [`PoissonLikelihood::lineups`].
    lineup_indices: HomeAway<u32>,
    /// The sum of each side's baseline points.
    baseline_points: HomeAway<f64>,
}

impl<'a> PoissonLikelihood<'a> {
    /// Creates the likelihood of `design` with `base_rates` in points per minute.
    pub fn new(design: &'a DesignMatrix, base_rates: HomeAway<f64>) -> Self {
        let baseline_points: Vec<f64> = design
            .rows
            .iter()
            .map(|row| base_rates[row.side] * row.stats.count)
            .collect();
        let mut lineups = Vec::new();
        let mut index_by_lineup = FxHashMap::default();
        let mut pairings = Vec::new();
        let mut index_by_pairing = FxHashMap::default();
        for (row, &baseline) in design.rows.iter().zip(&baseline_points) {
            let OffenseDefense { offense, defense } = row.lineups.map(|lineup| {
                *index_by_lineup.entry(lineup).or_insert_with(|| {
                    lineups.push(lineup);
                    lineups.len() as u32 - 1
                })
            });
            let lineup_indices =
                HomeAway::from_fn(|side| if side == row.side { offense } else { defense });
            let key = (lineup_indices.home, lineup_indices.away);
            let pairing_index = *index_by_pairing.entry(key).or_insert_with(|| {
                pairings.push(LineupPairing {
                    lineup_indices,
                    baseline_points: HomeAway::default(),
                });
                pairings.len() - 1
            });
            pairings[pairing_index].baseline_points[row.side] += baseline;
        }
        Self {
            design,
            baseline_points,
            column_points: design.sum_by_column(design.rows.iter().map(|row| (row, row.stats.sum))),
            lineups,
            pairings,
        }
    }

    /// Sums the expected points of all rows. `lineup_products` is a reusable buffer.
    pub fn sum_expected_points(
        &self,
        factors: &[LaneValues],
        lineup_products: &mut Vec<OffenseDefense<LaneValues>>,
    ) -> LaneValues {
        let (offense_factors, defense_factors) = factors.split_at(factors.len() / 2);
        let compute_product = |factors: &[LaneValues], lineup: &[u16; 5]| {
            lineup
                .iter()
                .map(|&player_index| factors[usize::from(player_index)])
                .fold([1.0; LANE_COUNT], multiply_lanes)
        };
        lineup_products.clear();
        lineup_products.extend(self.lineups.iter().map(|lineup| OffenseDefense {
            offense: compute_product(offense_factors, lineup),
            defense: compute_product(defense_factors, lineup),
        }));
        self.pairings
            .iter()
            .fold([0.0; LANE_COUNT], |total, pairing| {
                let home = &lineup_products[pairing.lineup_indices.home as usize];
                let away = &lineup_products[pairing.lineup_indices.away as usize];
                let home_factor = multiply_lanes(home.offense, away.defense);
                let away_factor = multiply_lanes(away.offense, home.defense);
                let baseline = pairing.baseline_points;
                from_fn(|lane| {
                    total[lane]
                        + (baseline.home * home_factor[lane] + baseline.away * away_factor[lane])
                })
            })
    }

    /// Iterates over the expected points of each row.
    pub fn iter_expected_points(&self, factors: &[LaneValues]) -> impl Iterator<Item = LaneValues> {
        let rows = self.design.rows.iter().zip(&self.baseline_points);
        rows.map(|(row, &baseline)| {
            self.design
                .compute_column_indices(row)
                .iter()
                .map(|&column| factors[column])
                .fold([baseline; LANE_COUNT], multiply_lanes)
        })
    }

    /// Lists the indices of the nonzero rows of each column.
    pub fn list_rows_by_column(&self) -> Vec<Vec<u32>> {
        let mut rows_by_column = vec![Vec::new(); self.design.column_count()];
        for (row_index, row) in (0..).zip(&self.design.rows) {
            for column in self.design.compute_column_indices(row) {
                rows_by_column[column].push(row_index);
            }
        }
        rows_by_column
    }

    /// Samples each of `factors` in turn from its gamma conditional, as in Niemi's paper.
    pub fn sample_factors(
        &self,
        rows_by_column: &[Vec<u32>],
        factors: &mut [LaneValues],
        alphas: OffenseDefense<LaneValues>,
        rngs: &mut LaneRngs,
    ) {
        let mut expected_points: Vec<LaneValues> = self.iter_expected_points(factors).collect();
        for (column, row_indices) in rows_by_column.iter().enumerate() {
            let alpha = alphas[self.design.get_phase(column)];
            let old_factor = factors[column];
            factors[column] = from_fn(|lane| {
                let expected: f64 = row_indices
                    .iter()
                    .map(|&index| expected_points[index as usize][lane])
                    .sum();
                let shape = alpha[lane] + self.column_points[column];
                let rate = alpha[lane] + expected / old_factor[lane];
                Gamma::new(shape, 1.0 / rate)
                    .map_or(f64::NAN, |gamma| gamma.sample(&mut rngs[lane]))
            });
            let ratio = from_fn(|lane| factors[column][lane] / old_factor[lane]);
            for &index in row_indices {
                let expected = &mut expected_points[index as usize];
                *expected = multiply_lanes(*expected, ratio);
            }
        }
    }
}

fn multiply_lanes(left: LaneValues, right: LaneValues) -> LaneValues {
    from_fn(|lane| left[lane] * right[lane])
}
