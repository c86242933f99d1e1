//! Stints, the audit and the Parquet tables, on simulated games.

mod audit;
mod reference_data;
mod simulated_feeds;
mod support;
mod tables;
