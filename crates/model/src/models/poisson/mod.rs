//! Niemi's model: the points of a stint are Poisson distributed, with a rate that is the product of
//! ten gamma-distributed player factors.
//!
//! θ is a player's factor on points scored, and δ on points allowed. With G a team's mean points
//! per game, the offensive rating is G(θ - 1) and the defensive rating is G(1 - δ).

mod approximation;
mod chains;
mod likelihood;
mod model;
mod proposal;
mod transform;

pub(super) use model::PoissonModel;
