//! Cache entries for one season, so that new games invalidate only the latest season's values.

use std::path::PathBuf;

use onfloor_core::{Game, Season};
use serde::{Serialize, de::DeserializeOwned};

use super::file::{CHECKPOINT_EXTENSION, SEASON_EXTENSION, evict_files, read_value, write_value};
use crate::store::Store;

/// The cache file of one serializable value.
pub struct CacheEntry {
    path: PathBuf,
    limit_mb: u64,
}

impl CacheEntry {
    /// Reads the value, or returns `None` if the file is missing or corrupt.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        read_value(&self.path)
    }

    /// Writes `value`, and evicts the files that exceed the cache's limit. Errors are ignored.
    pub fn write(&self, value: &impl Serialize) {
        write_value(&self.path, value);
        evict_files(&self.path, self.limit_mb);
    }
}

impl Store {
    /// Returns the entry of the value `name` that depends on the settings, the headers of `games`
    /// and `parameters`, or `None` if the cache is disabled.
    pub(crate) fn open_season_cache_entry(
        &self,
        name: &str,
        games: &[&Game],
        parameters: impl Serialize,
    ) -> Option<CacheEntry> {
        let stem =
            self.compute_cache_stem(name, games, (&self.settings().canonical_toml, parameters))?;
        Some(self.create_cache_entry(stem.with_extension(SEASON_EXTENSION)))
    }

    /// Returns the entry of an online model's state at the start of `season`, after the games whose
    /// headers are `earlier_games`, or `None` if the cache is disabled.
    pub(crate) fn open_checkpoint_entry(
        &self,
        model_name: &str,
        earlier_games: &[&Game],
        season: Season,
    ) -> Option<CacheEntry> {
        let stem =
            self.compute_cache_stem(model_name, earlier_games, (&self.settings().models, season))?;
        Some(self.create_cache_entry(stem.with_extension(CHECKPOINT_EXTENSION)))
    }

    fn create_cache_entry(&self, path: PathBuf) -> CacheEntry {
        CacheEntry {
            path,
            limit_mb: self.settings.cache.limit_mb,
        }
    }
}
