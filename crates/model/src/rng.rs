//! Reproducible random number generators.

use rand::{SeedableRng, rngs::ChaCha8Rng};

/// Creates the generator for stream `stream_index` of `seed`. Streams are independent.
pub fn create_rng(seed: u64, stream_index: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(stream_index);
    rng
}
