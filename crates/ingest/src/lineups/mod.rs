//! The lineup engine.
//!
//! For each team and period, [`constraints`] extracts what the plays require, [`search`] finds
//! every rotation that keeps five players on the floor with the fewest assumed feed errors, and
//! [`minutes`] filters those rotations by the official minutes. A period is accepted only if
//! exactly one rotation remains for each team. [`segments`] then merges the two rotations.

mod combinations;
mod constraints;
mod error_hypotheses;
mod feed_error;
mod minutes;
mod propagate;
mod resolve;
mod rotation;
mod search;
mod segments;
mod time_target;
mod unresolved_reason;

pub(crate) use resolve::resolve_lineups;
pub use segments::LineupSegment;
pub(crate) use segments::LineupTimeline;
