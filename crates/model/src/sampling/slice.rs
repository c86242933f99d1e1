//! Neal's slice sampler for one bounded variable. It needs no tuning, and its step is reversible.

use rand::{Rng, RngExt};
use rand_distr::{Distribution, Exp1};

use crate::settings::ParameterBounds;

/// Each rejection shrinks the interval by half on average, so only a NaN density reaches this.
const MAX_SHRINK_STEPS: usize = 200;

/// Takes one step from `current` that leaves `exp(log_density)` on `bounds` invariant.
/// `step_width` is an estimate of the density's scale.
pub(crate) fn sample_slice(
    current: f64,
    step_width: f64,
    bounds: ParameterBounds,
    log_density: impl Fn(f64) -> f64,
    rng: &mut impl Rng,
) -> f64 {
    let exponential: f64 = Exp1.sample(rng);
    let threshold = log_density(current) - exponential;
    let is_in_slice =
        |point: f64| (bounds.low..=bounds.high).contains(&point) && log_density(point) >= threshold;
    let mut left = current - step_width * rng.random::<f64>();
    let mut right = left + step_width;
    while is_in_slice(left) {
        left -= step_width;
    }
    while is_in_slice(right) {
        right += step_width;
    }
    for _ in 0..MAX_SHRINK_STEPS {
        let candidate = left + (right - left) * rng.random::<f64>();
        if is_in_slice(candidate) {
            return candidate;
        }
        if candidate < current {
            left = candidate;
        } else {
            right = candidate;
        }
    }
    current
}
