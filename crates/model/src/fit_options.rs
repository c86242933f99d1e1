//! The options that apply to a fit of any model.

use crate::target::RatingTarget;

/// The joint uncertainty of the net ratings that a fit includes. It affects no other output.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum UncertaintyOutput {
    /// Only each rating's own interval.
    #[default]
    Marginal,
    /// [`Fit::covariance`](crate::Fit::covariance), which gives the variance of any weighted sum.
    Covariance,
    /// [`Fit::joint_draws`](crate::Fit::joint_draws), which give the distribution of any weighted
    /// sum and are many times larger than the covariance.
    Draws,
}

/// The options that apply to a fit of any model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FitOptions {
    /// The seed of every random number generator.
    pub seed: u64,
    /// The quantity that players are rated on.
    pub target: RatingTarget,
    /// The joint uncertainty to compute.
    pub uncertainty: UncertaintyOutput,
}

impl FitOptions {
    /// Creates options for ratings in points, with marginal uncertainty only.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            target: RatingTarget::Points,
            uncertainty: UncertaintyOutput::Marginal,
        }
    }

    /// Returns a copy of `self` that requests `uncertainty`.
    pub fn with_uncertainty(self, uncertainty: UncertaintyOutput) -> Self {
        Self {
            uncertainty,
            ..self
        }
    }
}
