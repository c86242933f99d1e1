//! The records of each input file, stored separately from those of the others.
//!
//! Every public table is derived from these records and the stored events, so removing an input
//! reverts all of its effects.

mod game_id_mapping;
mod game_version;
mod input_file;
mod input_locator;
mod input_path;
mod manifest;
mod merge;
mod players;
mod records;
mod retention;
pub(crate) mod schemas;
mod version_selection;

pub(crate) use game_id_mapping::{LeagueIdMap, map_to_league_ids};
pub(crate) use game_version::GameVersion;
pub use input_file::InputFile;
pub(crate) use input_file::{InputKey, RELEASE_VERSION, RemovedPart};
pub(crate) use input_locator::InputLocator;
pub(crate) use input_path::{InputPath, to_slash_path};
pub(crate) use manifest::{FileChecksum, InputIndex, InputManifest};
pub(crate) use merge::{RecordConflict, merge_season};
pub(crate) use players::merge_players;
pub(crate) use records::{RosterObservation, SeasonRecords, Sourced};
pub(crate) use retention::{drop_obsolete_records, drop_replaced_players};
pub(crate) use version_selection::{SolvedVersion, select_version};
