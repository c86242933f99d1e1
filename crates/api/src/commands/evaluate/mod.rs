//! The `eval` command: scores models, external ratings and betting lines on held-out games.

pub mod evaluation;
mod plan;
pub mod report;
pub mod request;
mod run;
