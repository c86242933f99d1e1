//! The covariance of net ratings.
//!
//! Two players who always play together each have an uncertain rating, although the sum of their
//! ratings is well determined. The interval of a lineup therefore needs the covariance.

use faer::{
    Accum, Mat, MatRef, Par,
    linalg::matmul::triangular::{BlockStructure, matmul},
};
use serde::{Deserialize, Serialize};

/// The location of one player's row in the packed lower triangles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct PackedRow {
    /// The offset of the group's triangle, which identifies the group.
    group_offset: u32,
    /// The player's index within the group.
    index_in_group: u32,
    /// The offset of the covariances with the group's players up to `index_in_group`.
    offset: u32,
}

/// The covariance of net ratings, indexed like [`Fit::ratings`](crate::Fit::ratings).
///
/// The matrix is block diagonal: groups of players are mutually independent, and only each group's
/// lower triangle is stored. It is empty for a model without uncertainty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RatingCovariance {
    rows: Vec<PackedRow>,
    entries: Vec<f32>,
}

impl RatingCovariance {
    /// Computes RᵀR from `factor` R, which has one column per player, as a single group.
    pub(crate) fn from_factor(factor: MatRef<'_, f64>) -> Self {
        let player_count = factor.ncols();
        let mut upper_triangle = Mat::<f64>::zeros(player_count, player_count);
        matmul(
            &mut upper_triangle,
            BlockStructure::TriangularUpper,
            Accum::Replace,
            factor.transpose(),
            BlockStructure::Rectangular,
            factor,
            BlockStructure::Rectangular,
            1.0,
            Par::Seq,
        );
        let player_indices: Vec<usize> = (0..player_count).collect();
        let mut covariance = Self::default();
        covariance.add_group(&player_indices, |row, column| upper_triangle[(column, row)]);
        covariance
    }

    /// Adds a group of players that is independent of all others.
    ///
    /// `get_entry(row, column)` returns the covariance of `player_indices[row]` and
    /// `player_indices[column]`, and is called with `column <= row`.
    pub fn add_group(&mut self, player_indices: &[usize], get_entry: impl Fn(usize, usize) -> f64) {
        let group_offset = self.entries.len() as u32;
        for (row, &player_index) in player_indices.iter().enumerate() {
            if self.rows.len() <= player_index {
                self.rows.resize(player_index + 1, PackedRow::default());
            }
            self.rows[player_index] = PackedRow {
                group_offset,
                index_in_group: row as u32,
                offset: self.entries.len() as u32,
            };
            self.entries
                .extend((0..=row).map(|column| get_entry(row, column) as f32));
        }
    }

    /// Returns whether the matrix has no players.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Returns the covariance of two players, or 0 if either index is out of range.
    pub fn get_entry(&self, first_index: usize, second_index: usize) -> f64 {
        let (Some(first), Some(second)) = (self.rows.get(first_index), self.rows.get(second_index))
        else {
            return 0.0;
        };
        if first.group_offset != second.group_offset {
            return 0.0;
        }
        let entry_index = if first.index_in_group >= second.index_in_group {
            first.offset + second.index_in_group
        } else {
            second.offset + first.index_in_group
        };
        self.entries[entry_index as usize].into()
    }

    /// Computes the covariance of one player's rating with the sum weighted by `weights`.
    pub fn compute_covariance_with_sum(
        &self,
        player_index: usize,
        weights: &[(usize, f64)],
    ) -> f64 {
        weights
            .iter()
            .map(|&(index, weight)| weight * self.get_entry(player_index, index))
            .sum()
    }

    /// Computes the variance of the sum of ratings weighted by `weights`.
    pub fn compute_variance(&self, weights: &[(usize, f64)]) -> f64 {
        weights
            .iter()
            .map(|&(index, weight)| weight * self.compute_covariance_with_sum(index, weights))
            .sum::<f64>()
            .max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covariance_between_groups_is_zero() {
        let mut covariance = RatingCovariance::default();
        covariance.add_group(
            &[2, 0],
            |row, column| if row == column { 4.0 } else { -1.0 },
        );
        covariance.add_group(&[1], |_, _| 9.0);
        let entries =
            [(0, 2), (2, 2), (1, 0), (1, 1)].map(|(row, column)| covariance.get_entry(row, column));
        assert_eq!(entries, [-1.0, 4.0, 0.0, 9.0]);
    }
}
