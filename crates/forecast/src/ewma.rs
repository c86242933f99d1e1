//! Exponentially weighted moving averages.

use serde::{Deserialize, Serialize};

/// Returns the fraction of a weight that remains after `elapsed`, in the unit of `half_life`.
pub(crate) fn compute_decay_factor(elapsed: f64, half_life: f64) -> f64 {
    (-elapsed / half_life).exp2()
}

/// A weighted mean whose weights decay.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Ewma {
    sum: f64,
    weight: f64,
}

impl Ewma {
    pub fn apply_decay(&mut self, decay_factor: f64) {
        self.sum *= decay_factor;
        self.weight *= decay_factor;
    }

    /// Adds values whose weighted sum is `sum` and whose total weight is `weight`.
    pub fn add_weighted(&mut self, sum: f64, weight: f64) {
        self.sum += sum;
        self.weight += weight;
    }

    /// Decays the weights by one step, and adds `value` with weight 1. `half_life` is in steps.
    pub fn push(&mut self, value: f64, half_life: f64) {
        self.apply_decay(compute_decay_factor(1.0, half_life));
        self.add_weighted(value, 1.0);
    }

    /// Returns the mean, or 0 if no value has been added.
    pub fn mean(&self) -> f64 {
        if self.weight > 0.0 {
            self.sum / self.weight
        } else {
            0.0
        }
    }

    /// Returns the mean shrunk toward `prior_mean`, whose `prior_weight` does not decay.
    pub fn shrink_mean(&self, prior_mean: f64, prior_weight: f64) -> f64 {
        (self.sum + prior_mean * prior_weight) / (self.weight + prior_weight)
    }
}
