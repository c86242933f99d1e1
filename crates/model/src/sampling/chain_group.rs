//! Groups of Markov chains that advance in lockstep.

use rand::rngs::ChaCha8Rng;

use crate::rng::create_rng;

/// The number of chains in a group, which share each pass over a matrix or the design's rows.
///
/// A chain's index alone determines its group, so the thread count cannot change a draw.
pub(crate) const LANE_COUNT: usize = 4;

/// One value for each chain of a group.
pub(crate) type LaneValues = [f64; LANE_COUNT];

/// One random number generator for each chain of a group.
pub(crate) type LaneRngs = [ChaCha8Rng; LANE_COUNT];

/// A group of [`LANE_COUNT`] chains.
pub(crate) trait ChainGroup: Send {
    /// Advances every chain by one step, and writes to `output` the hyperparameters, then each
    /// player's offensive rating, then each player's defensive rating.
    fn sample_next(&mut self, output: &mut [LaneValues]);
}

/// Creates the generators of one group. Stream 0 of `seed` is reserved for post-processing.
pub(crate) fn create_lane_rngs(seed: u64, group_index: usize) -> LaneRngs {
    std::array::from_fn(|lane| create_rng(seed, (1 + group_index * LANE_COUNT + lane) as u64))
}
