//! The catalog: the list of the store's files and their checksums. Readers open no other files.
//!
//! It is derived from the manifest, which is stored twice, so any one of the three restores the
//! others.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::Path,
};

use onfloor_io::{prepend_checksum, strip_verified_checksum};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::{
    layout::{
        EVENTS, MANIFEST_BACKUP_FILE, MANIFEST_FILE, OFFICIAL_TABLES, SOLVED_TABLES, Shard,
        is_catalog_path, iter_table_directories,
    },
    provenance::{FileChecksum, InputManifest, to_slash_path},
    settings::RuleOverrides,
};

/// The part of the manifest that every reader needs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ManifestSummary {
    pub rules: RuleOverrides,
}

/// The files of one committed state of a store.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Catalog {
    /// Each file's checksum, by relative path. It is `None` in a catalog that was inferred.
    pub files: BTreeMap<String, Option<FileChecksum>>,
    pub summary: ManifestSummary,
    /// A table that differs from `files`, and that another commit's catalog or manifest lists.
    #[serde(skip)]
    pub disputed_file: Option<String>,
}

impl Catalog {
    /// Loads the catalog of the store at `root`, whose catalog file contains `catalog_bytes`.
    ///
    /// If that file and the manifest disagree, either may be corrupt or restored from an older
    /// commit, so the description that differs least from the files on disk is used.
    pub fn load(root: &Path, catalog_bytes: &[u8]) -> Self {
        let manifest_bytes = read_content(root, MANIFEST_FILE).unwrap_or_default();
        let backup_bytes = read_content(root, MANIFEST_BACKUP_FILE).unwrap_or_default();
        let actual = FileChecksum::from_content(&manifest_bytes);
        let has_same_backup =
            backup_bytes.is_empty() || backup_bytes.starts_with(actual.checksum.as_bytes());
        let stored = match Self::from_bytes(catalog_bytes) {
            Some(stored)
                if has_same_backup && stored.files.get(MANIFEST_FILE) == Some(&Some(actual)) =>
            {
                return stored;
            }
            stored => stored,
        };
        let derived = [
            strip_verified_checksum(&backup_bytes),
            Some(&manifest_bytes),
        ]
        .map(|bytes| Self::from_manifest_bytes(bytes?));
        let candidates = Vec::from_iter([stored].into_iter().chain(derived).flatten());
        if candidates.is_empty() {
            return Self::infer_from_files(root, &manifest_bytes);
        }
        let actual_files = compute_file_checksums(root);
        let best = candidates
            .iter()
            .min_by_key(|catalog| catalog.count_differences(&actual_files));
        let mut catalog = best.cloned().unwrap_or_default();
        let disputed_entry = actual_files.iter().find(|&(path, checksum)| {
            let is_listed_in = |catalog: &Self| catalog.files.get(path) == Some(checksum);
            path.ends_with(".parquet")
                && !is_listed_in(&catalog)
                && candidates.iter().any(is_listed_in)
        });
        catalog.disputed_file = disputed_entry.map(|(path, _)| path.clone());
        catalog
    }

    /// Parses a catalog file. Returns `None` if its checksum, its JSON or any path is invalid.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let catalog: Self = serde_json::from_slice(strip_verified_checksum(bytes)?).ok()?;
        catalog.has_valid_paths().then_some(catalog)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        prepend_checksum(&serde_json::to_vec(self).unwrap_or_default())
    }

    /// Derives the catalog from a manifest. Returns `None` if `bytes` is invalid or is of format 2,
    /// which has no checksums.
    fn from_manifest_bytes(bytes: &[u8]) -> Option<Self> {
        let manifest: InputManifest = serde_json::from_slice(bytes).ok()?;
        let mut files = manifest.files?;
        for (relative_path, content) in encode_manifest_files(bytes.into()) {
            let checksum = FileChecksum::from_content(&content);
            files.insert(relative_path.into(), Some(checksum));
        }
        let rules = manifest.rules;
        let summary = ManifestSummary { rules };
        Some(Self {
            files,
            summary,
            disputed_file: None,
        })
        .filter(Self::has_valid_paths)
    }

    /// Infers a catalog from the files under `root`. It lists each file with a valid name, and
    /// the files that are always written together with it, whether or not they exist.
    fn infer_from_files(root: &Path, manifest_bytes: &[u8]) -> Self {
        let game_tables = [&SOLVED_TABLES[..], &[EVENTS]].concat();
        let mut files = BTreeMap::new();
        for relative_path in scan_table_files(root) {
            if let Some((table, shard)) = Shard::parse_path(&relative_path) {
                for group in [&game_tables[..], &OFFICIAL_TABLES] {
                    if group.contains(&table) {
                        files.extend(group.iter().map(|table| (shard.format_path(table), None)));
                    }
                }
            }
            if is_catalog_path(&relative_path) {
                files.insert(relative_path, None);
            }
        }
        let summary = serde_json::from_slice(manifest_bytes).unwrap_or_default();
        Self {
            files,
            summary,
            disputed_file: None,
        }
    }

    fn has_valid_paths(&self) -> bool {
        self.files.keys().all(|path| is_catalog_path(path))
    }

    /// Counts the files that are missing from `actual_files`, differ in it, or are only in it.
    fn count_differences(&self, actual_files: &BTreeMap<String, Option<FileChecksum>>) -> usize {
        BTreeSet::from_iter(self.files.keys().chain(actual_files.keys()))
            .into_iter()
            .filter(|&path| self.files.get(path) != actual_files.get(path))
            .count()
    }

    /// Iterates over the table and shard of each file that belongs to a season.
    pub fn iter_table_shards(&self) -> impl Iterator<Item = (&'static str, Shard)> {
        self.files.keys().filter_map(|path| Shard::parse_path(path))
    }

    /// Iterates over the shards of `table`, in order.
    pub fn iter_shards(&self, table: &str) -> impl Iterator<Item = Shard> {
        self.files
            .keys()
            .filter(move |relative_path| relative_path.starts_with(table))
            .filter_map(|relative_path| Shard::parse_path(relative_path))
            .filter(move |(parsed_table, _)| *parsed_table == table)
            .map(|(_, shard)| shard)
    }
}

/// Returns the relative path and the content of both copies of the manifest `json`.
pub(super) fn encode_manifest_files(json: Vec<u8>) -> [(&'static str, Vec<u8>); 2] {
    [
        (MANIFEST_BACKUP_FILE, prepend_checksum(&json)),
        (MANIFEST_FILE, json),
    ]
}

/// Reads the file at `relative_path`, without the CRs that a checkout adds to the manifest.
pub(super) fn read_content(root: &Path, relative_path: &str) -> io::Result<Vec<u8>> {
    let mut content = fs::read(root.join(relative_path))?;
    if [MANIFEST_FILE, MANIFEST_BACKUP_FILE].contains(&relative_path) && content.contains(&b'\r') {
        content.retain(|&byte| byte != b'\r');
    }
    Ok(content)
}

/// Computes the checksum of each file under `root` that a catalog can list.
fn compute_file_checksums(root: &Path) -> BTreeMap<String, Option<FileChecksum>> {
    scan_table_files(root)
        .into_par_iter()
        .chain([MANIFEST_BACKUP_FILE.to_owned()])
        .filter(|relative_path| is_catalog_path(relative_path))
        .filter_map(|relative_path| {
            let content = read_content(root, &relative_path).ok()?;
            Some((relative_path, Some(FileChecksum::from_content(&content))))
        })
        .collect()
}

/// Returns the relative paths of the manifest and of every visible `*.parquet` file in the table
/// directories under `root`. An external reader would treat any of the latter as part of a table.
pub(super) fn scan_table_files(root: &Path) -> BTreeSet<String> {
    let is_visible = |entry: &DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    BTreeSet::from_iter(iter_table_directories())
        .into_iter()
        .flat_map(|directory| {
            WalkDir::new(root.join(directory))
                .into_iter()
                .filter_entry(is_visible)
        })
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .filter_map(|entry| entry.path().strip_prefix(root).ok().map(to_slash_path))
        .filter(|path| path.ends_with(".parquet") || path == MANIFEST_FILE)
        .collect()
}
