//! Modifies a store. Every update changes the set of inputs, then rebuilds the tables that depend
//! on them and commits those together.

mod change_report;
mod file_discovery;
mod import;
mod input_error;
mod league;
mod load;
mod parsed_input;
mod rebuild;
mod registration;
mod reimport;
mod removal;
mod report;
mod shard_rewrite;
mod solve_versions;
mod state;

pub use import::{ImportRequest, ProgressCallback};
pub use league::describe_league_mismatch;
pub use removal::RemovalTarget;
pub use report::{GameChange, UpdateReport};
pub use state::StoreUpdate;
