//! A snapshot of a store: its files at one commit, each verified against the catalog when read.

use std::{
    collections::BTreeMap,
    fs::{self, DirEntry, File},
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use onfloor_core::{Game, LeagueId, Season};
use onfloor_stints::{FORMAT_VERSION, tables::TableError};

use super::{
    catalog::{Catalog, read_content},
    journal::{has_pending_journal, wait_for_commit},
    locks::acquire_read_lock,
};
use crate::{
    error::{IoResultExt, StoreError},
    layout::{
        CATALOG_FILE, EVENTS, GAMES, MANIFEST_BACKUP_FILE, OFFICIAL_GAMES, RETIRED_DIRECTORY,
        Shard, VERSION_FILE,
    },
    provenance::FileChecksum,
    settings::RuleOverrides,
};

/// One committed state of a store, which later commits do not change. Clones share it.
///
/// A store of an earlier format is read without being migrated.
#[derive(Debug, Clone)]
pub struct StoreReader {
    root: PathBuf,
    format_version: u32,
    pub(crate) catalog: Arc<Catalog>,
    /// The content of the catalog file, which identifies the commit.
    pub(super) catalog_bytes: Arc<[u8]>,
    /// Each shard's games with headers only, which one command reads many times.
    pub(super) header_cache: Arc<BTreeMap<Shard, OnceLock<Vec<Game>>>>,
    _read_lock: Option<Arc<File>>,
}

impl StoreReader {
    /// Opens the latest commit of the existing store in the directory `root`.
    ///
    /// # Errors
    ///
    /// Returns an error if `root` has no store, or its format version is invalid or unsupported.
    pub fn open(root: &Path) -> Result<Self, StoreError> {
        read_format_version(root)?;
        let read_lock = acquire_read_lock(root).with_path(root)?;
        loop {
            wait_for_commit(root)?;
            let reader = Self::open_unlocked(root)?;
            if reader.is_current() {
                return Ok(Self {
                    _read_lock: read_lock.map(Arc::new),
                    ..reader
                });
            }
        }
    }

    /// Opens the store at `root` for a caller that excludes or detects concurrent commits.
    pub(crate) fn open_unlocked(root: &Path) -> Result<Self, StoreError> {
        let catalog_bytes = read_catalog_bytes(root);
        let catalog = Catalog::load(root, &catalog_bytes);
        let empty_headers = catalog
            .iter_shards(GAMES)
            .map(|shard| (shard, OnceLock::new()));
        Ok(Self {
            root: root.into(),
            format_version: read_format_version(root)?,
            header_cache: Arc::new(empty_headers.collect()),
            catalog: catalog.into(),
            catalog_bytes: catalog_bytes.into(),
            _read_lock: None,
        })
    }

    /// Returns the league of the store at `root`, or `None` if it has no games and no official
    /// games. Opens no snapshot.
    pub fn detect_league(root: &Path) -> Option<LeagueId> {
        [EVENTS, GAMES, OFFICIAL_GAMES]
            .into_iter()
            .filter_map(|table| fs::read_dir(root.join(table)).ok())
            .flatten()
            .flatten()
            .find_map(|partition| detect_partition_league(&partition))
    }

    /// Returns the store directory.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the store's format version.
    pub fn format_version(&self) -> u32 {
        self.format_version
    }

    /// Returns the rule overrides that the stored games are solved with.
    pub fn rule_overrides(&self) -> &RuleOverrides {
        &self.catalog.summary.rules
    }

    /// Returns whether no commit has started since this snapshot was opened.
    pub(super) fn is_current(&self) -> bool {
        !has_pending_journal(&self.root) && read_catalog_bytes(&self.root) == *self.catalog_bytes
    }

    /// Returns whether the catalog lists `relative_path`.
    pub(crate) fn has_file(&self, relative_path: &str) -> bool {
        self.catalog.files.contains_key(relative_path)
    }

    pub(crate) fn get_checksum(&self, relative_path: &str) -> Option<&FileChecksum> {
        self.catalog.files.get(relative_path)?.as_ref()
    }

    /// Reads the file at `relative_path` as it was at this snapshot's commit.
    pub(super) fn read_file(&self, relative_path: &str) -> Result<Vec<u8>, StoreError> {
        let expected = self.get_checksum(relative_path);
        let result = self.read_verified_file(relative_path, expected);
        if result.is_ok() && expected.is_some() || self.is_current() {
            return result;
        }
        // A later commit has replaced the file, and has retired it under its checksum.
        let retired_content = expected.and_then(|expected| {
            let retired_path = format!("{RETIRED_DIRECTORY}/{}", expected.checksum);
            self.read_verified_file(&retired_path, Some(expected)).ok()
        });
        retired_content.ok_or_else(|| StoreError::SnapshotExpired {
            directory: self.root.clone(),
        })
    }

    fn read_verified_file(
        &self,
        relative_path: &str,
        expected: Option<&FileChecksum>,
    ) -> Result<Vec<u8>, StoreError> {
        let path = self.root.join(relative_path);
        let content = match read_content(&self.root, relative_path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(StoreError::FileNotFound { path });
            }
            result => result.with_path(&path)?,
        };
        let actual = FileChecksum::from_content(&content);
        match expected {
            Some(expected) if *expected != actual => Err(StoreError::ChecksumMismatch {
                path,
                expected: expected.checksum.clone(),
                actual: actual.checksum,
            }),
            _ => Ok(content),
        }
    }

    /// Reads the file at `relative_path`, and passes its verified content to `decode`.
    pub(crate) fn read_table<T>(
        &self,
        relative_path: &str,
        decode: impl FnOnce(Vec<u8>) -> Result<T, TableError>,
    ) -> Result<T, StoreError> {
        decode(self.read_file(relative_path)?)
            .map_err(|cause| StoreError::from_table_error(self.root.join(relative_path), cause))
    }

    /// Returns the error that [`Self::read_file`] would, without loading an intact file.
    pub(super) fn verify_file(&self, relative_path: &str) -> Result<(), StoreError> {
        let expected = self.get_checksum(relative_path);
        match onfloor_io::compute_file_checksum(&self.root.join(relative_path)) {
            Ok(actual) if expected.is_none_or(|expected| expected.checksum == actual) => Ok(()),
            _ => self.read_file(relative_path).map(drop),
        }
    }
}

fn read_catalog_bytes(root: &Path) -> Vec<u8> {
    fs::read(root.join(CATALOG_FILE)).unwrap_or_default()
}

/// Reads the format version of the store at `root`, and checks that it is supported.
pub(super) fn read_format_version(root: &Path) -> Result<u32, StoreError> {
    let path = root.join(VERSION_FILE);
    let has_checksum_line = |name| {
        fs::read(root.join(name))
            .is_ok_and(|bytes| onfloor_io::strip_verified_checksum(&bytes).is_some())
    };
    match fs::read(&path).map(|bytes| String::from_utf8_lossy(&bytes).trim().parse()) {
        Ok(Ok(version)) if version <= FORMAT_VERSION => Ok(version),
        Ok(Ok(version)) => Err(StoreError::UnsupportedVersion {
            path: root.into(),
            version,
        }),
        // Only a store has either file. The next commit restores the version file.
        _ if has_checksum_line(CATALOG_FILE) || has_checksum_line(MANIFEST_BACKUP_FILE) => {
            Ok(FORMAT_VERSION)
        }
        Ok(Err(_)) => Err(StoreError::InvalidVersionFile { path }),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(StoreError::StoreNotFound {
                directory: root.into(),
            })
        }
        Err(cause) => Err(StoreError::Io { path, cause }),
    }
}

/// Returns the league of the season in the name of the directory `partition`, unless it is empty.
fn detect_partition_league(partition: &DirEntry) -> Option<LeagueId> {
    let name = partition.file_name();
    let season: Season = name.to_str()?.strip_prefix("season=")?.parse().ok()?;
    let has_files = partition.path().read_dir().ok()?.next().is_some();
    has_files.then_some(season.1)
}
