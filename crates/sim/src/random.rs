//! Random sampling.

use rand::Rng;
use rand_distr::{Distribution, StandardNormal};

/// Samples from the normal distribution with mean zero and `standard_deviation`.
pub(crate) fn sample_normal(rng: &mut impl Rng, standard_deviation: f64) -> f64 {
    standard_deviation * Distribution::<f64>::sample(&StandardNormal, rng)
}
