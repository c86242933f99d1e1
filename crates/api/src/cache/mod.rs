//! The store's cache of fits, checkpoints and published seasons.
//!
//! Each file is named by a hash of all its inputs and starts with a checksum. A file that is
//! missing or corrupt is a cache miss, and write errors are ignored: they cost only time.

mod entry;
mod file;
mod fit_entry;
mod key;

pub use entry::CacheEntry;
pub(crate) use fit_entry::FitCacheEntry;
pub(crate) use key::collect_bios;
pub use key::{collect_game_fingerprints, set_program_path};
