//! Builds and audits stints, and reads and writes their Parquet tables.
//!
//! [`audit_game`] turns one game's play-by-play into stints, possessions and box scores, and
//! assigns it an audit status. [`Coverage`] aggregates the audits of many games. [`tables`]
//! converts between these values and Parquet. Nothing in this crate accesses the file system.

mod annotation;
mod audit;
mod box_score;
mod coverage;
mod hashes;
mod stint_builder;
pub mod tables;

pub use annotation::PlayAnnotation;
pub use audit::{AuditedGame, audit_game};
pub use coverage::{Agreement, Coverage};
pub use hashes::{compute_fingerprint, compute_official_hash};
pub use tables::{FORMAT_VERSION, Projection, encode_parquet};
