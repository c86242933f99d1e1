//! The response cache. Its files are immutable: a changed response is stored as the next version.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use onfloor_core::{Date, GameId};
use serde::{Deserialize, Serialize};

use crate::{error::FetchError, response::CacheValidators};

/// The state of the latest request for a file. If it is lost, the file is downloaded once more.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CacheMetadata {
    pub validators: CacheValidators,
    /// The date of the latest successful request.
    #[serde(rename = "checked")]
    pub last_checked_date: Option<Date>,
    /// Whether the latest request failed.
    #[serde(rename = "failed")]
    pub has_failed: bool,
    /// Whether the latest request failed with a not-found or access-denied status.
    #[serde(rename = "unavailable")]
    pub is_unavailable: bool,
    /// The checksum of the latest version when it was written.
    pub checksum: Option<String>,
    /// The games in the latest version of a tarball, once they are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_ids: Option<Vec<GameId>>,
    /// The official points of each team when the game last required a replacement.
    #[serde(rename = "score")]
    pub official_points: Vec<u16>,
    /// The date on which a change to `official_points` was last observed.
    #[serde(rename = "score_changed")]
    pub points_changed_date: Option<Date>,
}

/// The paths of all versions of one cached file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileVersions {
    /// The path of the latest version.
    pub latest: PathBuf,
    /// The paths of the earlier versions, oldest first.
    pub earlier: Vec<PathBuf>,
}

/// The versions of the files in one directory. Deleted files leave gaps in the numbers.
pub(crate) struct CacheDirectory {
    path: PathBuf,
    /// The version numbers by file name without a version number.
    versions_by_name: BTreeMap<String, Vec<u32>>,
}

impl CacheDirectory {
    /// Lists the directory at `path`, which need not exist.
    pub fn open(path: PathBuf) -> Result<Self, FetchError> {
        let mut versions_by_name: BTreeMap<String, Vec<u32>> = BTreeMap::new();
        let entries = match fs::read_dir(&path).and_then(Iterator::collect) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(source) => return Err(FetchError::CacheIo { path, source }),
        };
        for entry in entries {
            if let Some((name, version)) = parse_versioned_name(&entry.path()) {
                versions_by_name.entry(name).or_default().push(version);
            }
        }
        Ok(Self {
            path,
            versions_by_name,
        })
    }

    /// Returns the file `stem` with the versions that it had when the directory was listed.
    pub fn open_file(&self, stem: String, extension: &'static str) -> CachedFile {
        let name = format!("{stem}.{extension}");
        let mut versions = self
            .versions_by_name
            .get(&name)
            .cloned()
            .unwrap_or_default();
        versions.sort_unstable();
        CachedFile {
            directory: self.path.clone(),
            stem,
            extension,
            versions,
        }
    }
}

/// One cached file, whose versions have names such as `plays_0022400001.v001.json`.
pub(crate) struct CachedFile {
    directory: PathBuf,
    stem: String,
    extension: &'static str,
    /// The existing version numbers, in ascending order.
    versions: Vec<u32>,
}

impl CachedFile {
    fn get_version_path(&self, version: u32) -> PathBuf {
        self.directory
            .join(format_versioned_name(&self.stem, version, self.extension))
    }

    /// Returns the file name without a version number.
    pub fn file_name(&self) -> String {
        format!("{}.{}", self.stem, self.extension)
    }

    pub fn has_versions(&self) -> bool {
        !self.versions.is_empty()
    }

    pub fn list_versions(&self) -> Option<FileVersions> {
        let (&latest, earlier) = self.versions.split_last()?;
        Some(FileVersions {
            latest: self.get_version_path(latest),
            earlier: earlier
                .iter()
                .map(|&version| self.get_version_path(version))
                .collect(),
        })
    }

    pub fn read_latest_version(&self) -> Result<Option<Vec<u8>>, FetchError> {
        let Some(&version) = self.versions.last() else {
            return Ok(None);
        };
        let path = self.get_version_path(version);
        fs::read(&path)
            .map(Some)
            .map_err(|source| FetchError::CacheIo { path, source })
    }

    pub fn append_version(&mut self, body: &[u8]) -> Result<(), FetchError> {
        let version = self
            .versions
            .last()
            .map_or(1, |&latest| latest.saturating_add(1));
        write_file(self.get_version_path(version), body)?;
        self.versions.push(version);
        Ok(())
    }

    /// Returns the path of the metadata file, which is hidden so that ingestion ignores it.
    fn get_metadata_path(&self) -> PathBuf {
        self.directory.join(format!(".{}.memo", self.stem))
    }

    /// Reads the metadata, or returns the default if its file is missing or corrupt.
    pub fn read_metadata(&self) -> CacheMetadata {
        fs::read(self.get_metadata_path())
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Writes `metadata` if it differs from the stored metadata.
    pub fn write_metadata(&self, metadata: &CacheMetadata) -> Result<(), FetchError> {
        if *metadata == self.read_metadata() {
            return Ok(());
        }
        write_file(
            self.get_metadata_path(),
            &serde_json::to_vec(metadata).unwrap_or_default(),
        )
    }
}

fn format_versioned_name(stem: &str, version: u32, extension: &str) -> String {
    format!("{stem}.v{version:03}.{extension}")
}

fn write_file(path: PathBuf, bytes: &[u8]) -> Result<(), FetchError> {
    onfloor_io::write_atomically(&path, bytes)
        .map_err(|source| FetchError::CacheIo { path, source })
}

/// Returns whether the response cache has a later version of the file at `path`.
pub fn is_outdated(path: &Path) -> bool {
    let has_later_version = || {
        let (name, version) = parse_versioned_name(path)?;
        let directory = CacheDirectory::open(path.parent()?.into()).ok()?;
        Some(*directory.versions_by_name.get(&name)?.iter().max()? > version)
    };
    has_later_version().unwrap_or(false)
}

/// Returns the file name of `path` without its version number, and that number.
fn parse_versioned_name(path: &Path) -> Option<(String, u32)> {
    let file_name = path.file_name()?.to_str()?;
    let (stem, suffix) = file_name.rsplit_once(".v")?;
    let (digits, extension) = suffix.split_once('.')?;
    let version = digits.parse().ok()?;
    (format_versioned_name(stem, version, extension) == file_name)
        .then(|| (format!("{stem}.{extension}"), version))
}
