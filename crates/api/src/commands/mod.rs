//! One module for each command, with its request type and its method on [`Store`](crate::Store).

pub(crate) mod audit;
pub(crate) mod career;
pub mod charts;
mod compare;
pub(crate) mod design;
pub(crate) mod evaluate;
pub(crate) mod fit;
mod forget;
pub(crate) mod history;
pub(crate) mod ingest;
pub(crate) mod lineups;
pub(crate) mod matchup;
pub(crate) mod on_off;
pub(crate) mod predict;
mod rules;
pub(crate) mod shots;
mod sources;
pub mod sql;
mod table;
mod verify;
