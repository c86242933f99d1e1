//! Markov chain Monte Carlo: samplers, the loop that runs them to convergence, and diagnostics.

pub(crate) mod block_gibbs;
pub(crate) mod chain_group;
mod convergence;
pub(crate) mod dispersion;
mod draws;
mod ranks;
pub(crate) mod runner;
pub(crate) mod slice;
mod split_chains;
pub(crate) mod summary;

pub use convergence::ConvergenceDiagnostics;
pub use draws::PosteriorDraws;
