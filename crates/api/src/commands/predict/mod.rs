//! The `predict` command: predicts one day's games, whole seasons, or a hypothetical game.

mod absences;
mod predictor;
mod report;
pub mod request;
mod schedule;

pub use report::PredictionReport;
