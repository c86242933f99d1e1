//! One module for each command or group of commands: its options, its request and its output.

pub mod audit;
pub mod compare;
pub mod demo;
pub mod eval;
pub mod fit;
pub mod history;
pub mod ingest;
pub mod lineups;
pub mod maintenance;
pub mod player;
pub mod predict;
pub mod publish;
pub mod refresh;
pub mod shots;
pub mod sql;
