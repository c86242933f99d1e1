//! Finds missing, corrupt and unexpected files.

use std::{fmt, fs, time::SystemTime};

use onfloor_stints::tables::ParquetTable;
use rayon::prelude::*;

use super::{
    catalog::{Catalog, scan_table_files},
    reader::StoreReader,
};
use crate::{
    error::StoreError,
    layout::{CATALOG_FILE, MANIFEST_FILE, is_catalog_path},
};

/// How a file differs from the catalog. The displayed names are output values and file extensions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum IntegrityProblemKind {
    /// The catalog lists the file, and it does not exist.
    #[strum(serialize = "missing")]
    Missing,
    /// The file's content differs from what was committed.
    #[strum(serialize = "damaged")]
    Corrupt,
    /// The file is in a table directory, and the catalog does not list it.
    #[strum(serialize = "stray")]
    Unexpected,
}

/// A file that does not match the catalog.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IntegrityProblem {
    /// The file's path relative to the store directory, with `/` separators.
    pub relative_path: String,
    /// How the file differs from the catalog.
    pub kind: IntegrityProblemKind,
}

impl IntegrityProblem {
    pub(crate) fn is_unexpected(&self) -> bool {
        self.kind == IntegrityProblemKind::Unexpected
    }
}

impl fmt::Display for IntegrityProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} is {}", self.relative_path, self.kind)
    }
}

/// Which files an integrity check reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckLevel {
    /// Reads only the files whose size or modification time changed after the last commit.
    Metadata,
    /// Reads every file.
    Checksum,
}

impl StoreReader {
    /// Returns the store's missing, corrupt and unexpected files, as far as `level` detects them.
    ///
    /// # Errors
    ///
    /// Returns an error if a file is unreadable or has an unsupported format version.
    pub fn find_integrity_problems(
        &self,
        level: CheckLevel,
    ) -> Result<Vec<IntegrityProblem>, StoreError> {
        let commit_time = fs::metadata(self.root().join(CATALOG_FILE))
            .and_then(|metadata| metadata.modified())
            .ok();
        let mut problems: Vec<IntegrityProblem> = self
            .catalog
            .files
            .par_iter()
            .filter(|(relative_path, _)| {
                level == CheckLevel::Checksum || !self.is_unmodified(relative_path, commit_time)
            })
            .filter_map(|(relative_path, _)| self.check_file(relative_path).transpose())
            .collect::<Result<_, _>>()?;
        let has_valid_catalog =
            Catalog::from_bytes(&self.catalog_bytes).as_ref() == Some(&self.catalog);
        if !has_valid_catalog && self.format_version() > 1 && !self.catalog.files.is_empty() {
            let kind = match commit_time {
                Some(_) => IntegrityProblemKind::Corrupt,
                None => IntegrityProblemKind::Missing,
            };
            problems.push(IntegrityProblem {
                relative_path: CATALOG_FILE.into(),
                kind,
            });
        }
        for relative_path in scan_table_files(self.root()) {
            if !self.has_file(&relative_path) {
                problems.push(IntegrityProblem {
                    relative_path,
                    kind: IntegrityProblemKind::Unexpected,
                });
            }
        }
        // The files that a concurrent commit has added are not stray.
        if !problems.is_empty() && !self.is_current() {
            problems.retain(|problem| !problem.is_unexpected());
        }
        Ok(problems)
    }

    /// Fails if `problem` is an intact table from another commit. Either it or the
    /// manifest was restored from a backup, and rebuilding from the older one would lose data.
    pub(crate) fn ensure_same_commit(&self, problem: &IntegrityProblem) -> Result<(), StoreError> {
        let relative_path = &problem.relative_path;
        let path = self.root().join(relative_path);
        let expected_size = self
            .get_checksum(relative_path)
            .map(|expected| expected.byte_count);
        // Corruption either retains a file's size or destroys its footer.
        let is_intact = |content: Vec<u8>| {
            Some(content.len() as u64) != expected_size && ParquetTable::from_bytes(content).is_ok()
        };
        if self.catalog.disputed_file.as_ref() == Some(relative_path)
            || relative_path.starts_with("inputs/")
                && is_catalog_path(relative_path)
                && fs::read(&path).is_ok_and(is_intact)
        {
            return Err(StoreError::MixedCommits { path });
        }
        Ok(())
    }

    /// Returns whether the file exists, has the size in the catalog and predates `commit_time`. A
    /// file with no checksum in the catalog need only exist.
    fn is_unmodified(&self, relative_path: &str, commit_time: Option<SystemTime>) -> bool {
        fs::metadata(self.root().join(relative_path)).is_ok_and(|metadata| {
            self.get_checksum(relative_path).is_none_or(|expected| {
                expected.byte_count == metadata.len() && metadata.modified().ok() < commit_time
            })
        })
    }

    fn check_file(&self, relative_path: &str) -> Result<Option<IntegrityProblem>, StoreError> {
        // A table with no checksum counts as intact if all of its columns can be decoded.
        let result = if self.get_checksum(relative_path).is_some() || relative_path == MANIFEST_FILE
        {
            self.verify_file(relative_path)
        } else {
            self.read_table(relative_path, ParquetTable::from_bytes)
                .map(drop)
        };
        let kind = match result {
            Ok(()) => return Ok(None),
            Err(StoreError::FileNotFound { .. }) => IntegrityProblemKind::Missing,
            Err(StoreError::ChecksumMismatch { .. } | StoreError::InvalidTable { .. }) => {
                IntegrityProblemKind::Corrupt
            }
            Err(error) => return Err(error),
        };
        Ok(Some(IntegrityProblem {
            relative_path: relative_path.into(),
            kind,
        }))
    }
}
