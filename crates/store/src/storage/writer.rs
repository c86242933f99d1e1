//! Exclusive write access to a store.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use onfloor_io::{is_ignored_file, write_atomically};
use onfloor_stints::FORMAT_VERSION;

use super::{
    journal::{apply_journal, discard_staged_files},
    locks::{acquire_write_lock, delete_retired_files},
    reader::{StoreReader, read_format_version},
};
use crate::{
    error::{IoResultExt, StoreError},
    layout::{RETIRED_DIRECTORY, STAGING_DIRECTORY, VERSION_FILE},
};

/// The directories that a user or a CI cache can put in a store before its first write.
const SEED_DIRECTORIES: [&str; 3] = ["raw", "corrections", "cache"];

/// A store that is open for writing. At most one exists for a store, across all processes.
#[derive(Debug)]
pub struct StoreWriter {
    root: PathBuf,
    _lock: File,
}

impl StoreWriter {
    /// Opens the store at `root`, or creates it. If another writer has it open, calls `on_wait`
    /// and blocks until that writer is dropped.
    ///
    /// # Errors
    ///
    /// Returns an error if `root` has other files and no store, or if the store has an unsupported
    /// format version, or cannot be created, locked or recovered from an interrupted commit.
    pub fn open(root: &Path, on_wait: impl FnOnce()) -> Result<Self, StoreError> {
        // Listing comes first, because another process can create the store at any time.
        let foreign_entry = find_foreign_entry(root);
        if let Err(error) = read_format_version(root) {
            if !matches!(error, StoreError::StoreNotFound { .. }) {
                return Err(error);
            }
            if let Some(entry) = foreign_entry {
                let directory = root.into();
                return Err(StoreError::DirectoryNotEmpty { directory, entry });
            }
            let version = format!("{FORMAT_VERSION}\n");
            write_atomically(&root.join(VERSION_FILE), version.as_bytes()).with_path(root)?;
        }
        let writer = Self {
            root: root.into(),
            _lock: acquire_write_lock(root, on_wait).with_path(root)?,
        };
        apply_journal(root)?;
        discard_staged_files(root)?;
        Ok(writer)
    }

    /// Returns the store directory.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Opens a snapshot that is valid until this writer's next commit.
    ///
    /// # Errors
    ///
    /// Returns an error if the store's format version is invalid or unsupported.
    pub fn open_snapshot(&self) -> Result<StoreReader, StoreError> {
        StoreReader::open_unlocked(&self.root)
    }
}

impl Drop for StoreWriter {
    fn drop(&mut self) {
        // This frees the space of a commit that failed on a full disk. The next writer retries.
        discard_staged_files(&self.root).ok();
        delete_retired_files(&self.root);
    }
}

/// Returns the name of an entry of `root` that a new store could overwrite or mistake for its own.
fn find_foreign_entry(root: &Path) -> Option<String> {
    let entries = root.read_dir().ok()?.flatten();
    entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| {
            [STAGING_DIRECTORY, RETIRED_DIRECTORY].contains(&name.as_str())
                || !SEED_DIRECTORIES.contains(&name.as_str()) && !is_ignored_file(Path::new(name))
        })
        .min()
}
