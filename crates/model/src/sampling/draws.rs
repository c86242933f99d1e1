//! In-memory storage of posterior draws.

use super::chain_group::{LANE_COUNT, LaneValues};

/// Every post-warmup draw of every parameter.
#[derive(Debug, Clone, PartialEq)]
pub struct PosteriorDraws {
    /// The parameter names: the hyperparameters, then every `offense_<id>`, every `defense_<id>`
    /// and every `net_<id>`.
    pub names: Vec<String>,
    /// The number of chains.
    pub chain_count: usize,
    /// The number of draws in each chain.
    pub chain_length: usize,
    pub(super) player_count: usize,
    /// Each chain group's values, contiguous by draw. Net ratings are computed on access.
    pub(super) group_values: Vec<Vec<LaneValues>>,
}

impl PosteriorDraws {
    /// Returns the number of parameters other than net ratings.
    pub(super) fn stored_parameter_count(&self) -> usize {
        self.names.len() - self.player_count
    }

    /// Returns one draw of the parameter `names[parameter_index]`.
    pub fn get_value(&self, chain_index: usize, draw_index: usize, parameter_index: usize) -> f64 {
        let stored_count = self.stored_parameter_count();
        let values = &self.group_values[chain_index / LANE_COUNT];
        let get_stored =
            |index: usize| values[draw_index * stored_count + index][chain_index % LANE_COUNT];
        if parameter_index < stored_count {
            get_stored(parameter_index)
        } else {
            get_stored(parameter_index - 2 * self.player_count)
                + get_stored(parameter_index - self.player_count)
        }
    }

    /// Collects every draw of the parameter `names[parameter_index]`, contiguous by chain.
    pub fn collect_parameter(&self, parameter_index: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.chain_count * self.chain_length];
        for draw_index in 0..self.chain_length {
            for chain_index in 0..self.chain_count {
                values[chain_index * self.chain_length + draw_index] =
                    self.get_value(chain_index, draw_index, parameter_index);
            }
        }
        values
    }

    /// Iterates over `count` draws of all stored parameters, evenly spaced across and along the
    /// chains.
    pub(super) fn iter_subsample(&self, count: usize) -> impl Iterator<Item = Vec<f64>> {
        (0..count).map(move |index| {
            let chain_index = index % self.chain_count;
            let draw_index = index * self.chain_length / count;
            (0..self.stored_parameter_count())
                .map(|parameter_index| self.get_value(chain_index, draw_index, parameter_index))
                .collect()
        })
    }
}
