//! The sparse design matrix that the batch models share.

use std::borrow::Cow;

use faer::Mat;
use onfloor_core::{Game, OffenseDefense, Phase, PlayerId, Side};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    error::ModelError,
    exposure::Exposure,
    sufficient_stats::{StintObservations, SufficientStats, aggregate_target},
    target::RatingTarget,
    training_data::{PriorMeans, TrainingFilter},
};

/// Bounds the dense Gram matrix, which has two rows per player. The whole play-by-play era has
/// about 3,000 players.
const MAX_PLAYERS: usize = 6000;

/// One row of the design matrix: one stint, with one side on offense.
#[derive(Debug, Clone, Copy)]
pub struct DesignRow {
    /// Both lineups, as indices into [`DesignMatrix::players`].
    pub lineups: OffenseDefense<[u16; 5]>,
    /// The side on offense.
    pub side: Side,
    /// The index of the stint's game in the training games.
    pub game_index: u32,
    /// The row's observations.
    pub stats: SufficientStats,
}

/// The design matrix Z, with its observations y and row weights W.
///
/// Z has a column for each player's offensive effect, followed by a column for each player's
/// defensive effect. Every row has a 1 in ten columns.
#[derive(Debug, Clone)]
pub struct DesignMatrix {
    /// Every player who has a stint, sorted by id.
    pub players: Vec<(PlayerId, Exposure)>,
    /// The rows, ordered by game, stint and side.
    pub rows: Vec<DesignRow>,
}

impl DesignMatrix {
    /// Builds a row for each stint and side for which `aggregate` returns a positive count.
    pub(crate) fn new(
        games: &[&Game],
        aggregate: impl Fn(&Game) -> StintObservations + Sync,
    ) -> Result<Self, ModelError> {
        let (exposures, observations) = rayon::join(
            || Exposure::compute_by_player(games),
            || {
                games
                    .par_iter()
                    .map(|game| aggregate(game))
                    .collect::<Vec<_>>()
            },
        );
        let mut players: Vec<_> = exposures.into_iter().collect();
        players.sort_unstable_by_key(|&(id, _)| id);
        if players.len() > MAX_PLAYERS {
            return Err(ModelError::TooManyPlayers {
                player_count: players.len(),
                max_players: MAX_PLAYERS,
            });
        }

        let player_indices: FxHashMap<PlayerId, u16> =
            players.iter().map(|&(id, _)| id).zip(0..).collect();
        let mut rows = Vec::with_capacity(games.iter().map(|game| 2 * game.stints.len()).sum());
        for ((game_index, game), game_observations) in (0..).zip(games).zip(observations) {
            for (stint, stats) in game.stints.iter().zip(game_observations) {
                let lineups = stint
                    .players
                    .map(|lineup| lineup.map(|id| player_indices[&id]));
                for side in Side::BOTH {
                    if stats[side].count > 0.0 {
                        rows.push(DesignRow {
                            lineups: OffenseDefense::from_fn(|phase| {
                                lineups[phase.get_offense_side(side)]
                            }),
                            side,
                            game_index,
                            stats: stats[side],
                        });
                    }
                }
            }
        }
        if rows.is_empty() {
            return Err(ModelError::NoStints {
                game_count: games.len(),
            });
        }
        Ok(Self { players, rows })
    }

    /// Builds the design matrix for `target` from the possessions of `games` that pass `filter`.
    ///
    /// # Errors
    ///
    /// Returns [`ModelError::NoMatchingPossessions`] if `filter` rejects every possession,
    /// [`ModelError::NoStints`] if there are no observations, and [`ModelError::TooManyPlayers`] if
    /// the Gram matrix would be too large.
    pub fn from_target(
        games: &[&Game],
        target: RatingTarget,
        filter: Option<&dyn TrainingFilter>,
    ) -> Result<Self, ModelError> {
        let Some(filter) = filter else {
            return Self::new(games, |game| aggregate_target(game, target));
        };
        let filtered_games: Vec<Game> = games
            .par_iter()
            .map(|game| filter.filter_game(game))
            .collect();
        if filtered_games
            .iter()
            .all(|game| game.possessions.is_empty())
        {
            return Err(ModelError::NoMatchingPossessions {
                game_count: games.len(),
                filter: filter.to_string().trim_start_matches(", ").to_owned(),
            });
        }
        Self::from_target(&Vec::from_iter(&filtered_games), target, None)
    }

    /// Returns the number of columns, which is twice the number of players.
    pub fn column_count(&self) -> usize {
        2 * self.players.len()
    }

    /// Returns the indices of the ten nonzero columns of `row`, in ascending order.
    pub fn compute_column_indices(&self, row: &DesignRow) -> [usize; 10] {
        std::array::from_fn(|slot| {
            if slot < 5 {
                self.column_index(Phase::Offense, row.lineups.offense[slot].into())
            } else {
                self.column_index(Phase::Defense, row.lineups.defense[slot - 5].into())
            }
        })
    }

    /// Returns the index of the column for a player's effect in `phase`.
    pub fn column_index(&self, phase: Phase, player_index: usize) -> usize {
        match phase {
            Phase::Offense => player_index,
            Phase::Defense => self.players.len() + player_index,
        }
    }

    /// Returns whether `column` is an offensive or a defensive effect.
    pub(crate) fn get_phase(&self, column: usize) -> Phase {
        if column < self.players.len() {
            Phase::Offense
        } else {
            Phase::Defense
        }
    }

    /// Converts `prior` from ratings per 100 to the prior mean of each column's effect.
    pub(crate) fn convert_prior(&self, prior: Option<&PriorMeans>) -> Vec<f64> {
        let mut means = Vec::with_capacity(self.column_count());
        for phase in Phase::BOTH {
            for (id, _) in &self.players {
                let rating = prior.and_then(|prior| prior.get(id));
                means.push(rating.map_or(0.0, |rating| phase.sign() * rating[phase] / 100.0));
            }
        }
        means
    }

    /// Returns the design with y − Zm instead of y, where m is `prior_means`.
    ///
    /// Effects fitted to the result under a zero-mean prior, plus m, equal the effects fitted to
    /// `self` under a prior with mean m.
    pub(crate) fn subtract_prior(&self, prior_means: &[f64]) -> Cow<'_, Self> {
        if prior_means.iter().all(|&mean| mean == 0.0) {
            return Cow::Borrowed(self);
        }
        let rows = self.rows.iter().map(|row| DesignRow {
            stats: row
                .stats
                .subtract_offset(self.sum_effects(row, prior_means)),
            ..*row
        });
        Cow::Owned(Self {
            players: self.players.clone(),
            rows: rows.collect(),
        })
    }

    /// Sums the ten `effects` that appear in `row`.
    pub(crate) fn sum_effects(&self, row: &DesignRow, effects: &[f64]) -> f64 {
        self.compute_column_indices(row)
            .iter()
            .map(|&column| effects[column])
            .sum()
    }

    /// Computes Zᵀv, where `row_values` pairs rows with their entries of v.
    pub(crate) fn sum_by_column<'a>(
        &self,
        row_values: impl IntoIterator<Item = (&'a DesignRow, f64)>,
    ) -> Vec<f64> {
        let mut sums = vec![0.0; self.column_count()];
        for (row, value) in row_values {
            for column in self.compute_column_indices(row) {
                sums[column] += value;
            }
        }
        sums
    }

    /// Computes the Gram matrix ZᵀWZ, where W is each row's observation count.
    pub(crate) fn compute_gram(&self) -> Mat<f64> {
        self.compute_weighted_gram(self.rows.iter().map(|row| row.stats.count))
    }

    /// Computes the Gram matrix ZᵀWZ, where W is `row_weights`.
    pub(crate) fn compute_weighted_gram(
        &self,
        row_weights: impl IntoIterator<Item = f64>,
    ) -> Mat<f64> {
        let size = self.column_count();
        let mut lower_triangle = Mat::zeros(size, size);
        for (row, weight) in self.rows.iter().zip(row_weights) {
            let columns = self.compute_column_indices(row);
            for (slot, &column) in columns.iter().enumerate() {
                let entries = lower_triangle.col_as_slice_mut(column);
                for &other_column in &columns[slot..] {
                    entries[other_column] += weight;
                }
            }
        }
        let lower = lower_triangle.as_ref();
        let upper = lower_triangle.transpose();
        Mat::from_fn(size, size, |i, j| {
            if i >= j { lower[(i, j)] } else { upper[(i, j)] }
        })
    }
}
