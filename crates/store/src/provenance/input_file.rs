//! The manifest entry of one ingested file.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use onfloor_core::{ColumnNames, CompactString, GameId, RepairLevel, Season};
use serde::{Deserialize, Serialize};

use super::input_path::InputPath;

/// The identifier of an input in the store's tables.
pub(crate) type InputKey = CompactString;

/// The version of this release, as the manifest records it.
pub(crate) const RELEASE_VERSION: &str = env!("CARGO_PKG_VERSION");
/// The number of hexadecimal digits in the key of a file.
const KEY_LENGTH: usize = 16;
/// The number of digits of the SHA-256 that users see.
const VERSION_LENGTH: usize = 12;

/// A part of an input that was removed from the store. A game has its id in the input.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RemovedPart {
    Season(Season),
    Plays(GameId),
    Record(GameId),
    /// Format 2 did not record which parts were removed.
    Unknown,
}

/// One file as it was when it was ingested. The same path with other content is another input.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputFile {
    pub(crate) key: String,
    /// The file name as the user specified it.
    pub file: String,
    /// The absolute path, or the path relative to the store directory if the file is in it. Empty
    /// if the path is unknown or the input was a pipe.
    pub path: String,
    /// The path relative to the store directory, which still holds after a project is moved.
    #[serde(default)]
    pub(crate) relative_path: String,
    /// The `path` of a later version of the file, if that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) replaced_by: Option<String>,
    /// The SHA-256 of the content, in hexadecimal.
    pub sha256: String,
    /// Each season that the file has data for, with its number of official games in the file.
    pub seasons: BTreeMap<Season, usize>,
    /// The number of player-list rows in the file.
    #[serde(rename = "listed_players")]
    pub listed_player_count: usize,
    /// Whether part of the file could not be parsed, or was removed from the store.
    pub is_partial: bool,
    /// The removed parts, which a repair must not restore.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) removed_parts: BTreeSet<RemovedPart>,
    /// Whether part of the file's data is lost. Only format 2 could be committed in that state.
    #[serde(default, skip_serializing)]
    pub is_lost: bool,
    #[serde(default)]
    pub(crate) repair_level: RepairLevel,
    /// The setting `[columns]` that the file was parsed with.
    #[serde(default, skip_serializing_if = "ColumnNames::is_default")]
    pub(crate) columns: ColumnNames,
    /// The release that parsed the file. Empty if the entry was inferred from the tables.
    #[serde(rename = "read_by")]
    pub(crate) parser_version: String,
    /// The one-based rank of the file when inputs are sorted by their latest ingestion.
    #[serde(rename = "turn")]
    pub(crate) ingest_rank: usize,
}

impl InputFile {
    /// Creates an entry whose key is a hash of `sha256` and the relative path, or else of `file`.
    pub(crate) fn new(file: &str, location: InputPath, sha256: &str) -> Self {
        let name = match location.relative_path.as_str() {
            "" => file,
            relative_path => relative_path,
        };
        Self {
            key: onfloor_io::compute_sha256([name, "\n", sha256])[..KEY_LENGTH].into(),
            file: file.into(),
            path: location.path,
            relative_path: location.relative_path,
            sha256: sha256.into(),
            ..Self::default()
        }
    }

    /// Returns the prefix of the SHA-256 that selects this version of the file, or an empty string.
    pub fn version(&self) -> &str {
        self.sha256.get(..VERSION_LENGTH).unwrap_or_default()
    }

    /// Returns whether an earlier release parsed the file, so that ingesting it again could add
    /// what this release's parsers read.
    pub fn has_outdated_parser(&self) -> bool {
        self.parser_version != RELEASE_VERSION && !self.sha256.is_empty()
    }

    /// Returns a copy whose `file` is under `store_directory` if the input is in the store, which
    /// may have been moved since the input was ingested.
    pub(crate) fn with_store_directory(&self, store_directory: &Path) -> Self {
        let mut input = self.clone();
        if self.is_in_store() {
            input.file = store_directory.join(&self.path).display().to_string();
        }
        input
    }

    /// Returns the regular files that may still have this input's content.
    pub(crate) fn find_files(&self, store_directory: &Path) -> impl Iterator<Item = PathBuf> {
        let typed_path = self.path.is_empty().then(|| PathBuf::from(&self.file));
        [&self.path, &self.relative_path]
            .map(|path| store_directory.join(path))
            .into_iter()
            .chain(typed_path)
            .filter(|path| path.is_file())
    }

    /// Returns whether neither recorded path leads to a file.
    pub(crate) fn is_orphaned(&self, store_directory: &Path) -> bool {
        let paths = [&self.path, &self.relative_path];
        !paths
            .iter()
            .any(|path| store_directory.join(path).is_file())
    }

    /// Returns the `path` that all versions of this file share.
    pub(crate) fn latest_path(&self) -> &str {
        self.replaced_by.as_ref().unwrap_or(&self.path)
    }

    /// Returns whether the file is in the store directory.
    pub(crate) fn is_in_store(&self) -> bool {
        !self.path.is_empty() && onfloor_io::is_contained_path(Path::new(&self.path))
    }

    /// Returns whether the input contributes to any season or lists any player.
    pub(crate) fn has_records(&self) -> bool {
        !self.seasons.is_empty() || self.listed_player_count > 0
    }
}
