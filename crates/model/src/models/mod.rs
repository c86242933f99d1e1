//! The batch models, with one module for each.

mod apm;
mod baselines;
mod hier;
mod poisson;
mod registry;
mod ridge;
mod rosenbaum;

pub use registry::BATCH_MODELS;
