//! The journal that makes a commit of several files atomic.
//!
//! A transaction writes its files to the staging directory, then creates the journal with one
//! rename. That rename is the commit point: if the writer is killed after it, the next process to
//! open the store applies the journal.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::Duration,
};

use backon::{BlockingRetryable, ExponentialBuilder};
use onfloor_io::{is_contained_path, write_atomically};

use super::locks::try_acquire_write_lock;
use crate::{
    error::{IoResultExt, StoreError},
    layout::{JOURNAL_FILE, STAGING_DIRECTORY},
};

/// How long a reader sleeps while a running writer applies its journal.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// The staged file that replaces each relative path, or `None` if the path is to be deleted.
pub(super) type Journal = BTreeMap<PathBuf, Option<PathBuf>>;

pub(super) fn has_pending_journal(root: &Path) -> bool {
    root.join(JOURNAL_FILE).exists()
}

/// Returns once no journal is pending. Applies the journal if its writer was killed.
pub(super) fn wait_for_commit(root: &Path) -> Result<(), StoreError> {
    while has_pending_journal(root) {
        match try_acquire_write_lock(root).with_path(root)? {
            Some(_lock) => apply_journal(root)?,
            None => std::thread::sleep(POLL_INTERVAL),
        }
    }
    Ok(())
}

/// Writes `journal`, which commits it, and applies it. Requires the writers' lock.
pub(super) fn commit_journal(root: &Path, journal: &Journal) -> Result<(), StoreError> {
    let json = serde_json::to_vec(journal)
        .map_err(io::Error::from)
        .with_path(root)?;
    sync_directory(root)?;
    write_atomically(&root.join(JOURNAL_FILE), &json).with_path(root)?;
    apply_journal(root)
}

/// Removes the staging directory, unless it belongs to a commit that has not been applied.
pub(super) fn discard_staged_files(root: &Path) -> Result<(), StoreError> {
    let staging_directory = root.join(STAGING_DIRECTORY);
    if staging_directory.exists() && !has_pending_journal(root) {
        fs::remove_dir_all(&staging_directory).with_path(&staging_directory)?;
    }
    Ok(())
}

/// Performs the renames and deletions in the journal, if there is one, then removes it. Each step
/// is idempotent, because a killed writer may have performed it. Requires the writers' lock.
pub(super) fn apply_journal(root: &Path) -> Result<(), StoreError> {
    let journal_path = root.join(JOURNAL_FILE);
    let json = match fs::read(&journal_path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        result => result.with_path(&journal_path)?,
    };
    let journal: Journal = serde_json::from_slice(&json)
        .map_err(io::Error::from)
        .with_path(&journal_path)?;
    let mut directories = BTreeSet::new();
    for (relative_path, staged_path) in &journal {
        let mut entry_paths = std::iter::once(relative_path).chain(staged_path);
        if let Some(entry_path) = entry_paths.find(|path| !is_contained_path(path)) {
            return Err(StoreError::InvalidJournalEntry {
                journal_path,
                entry_path: entry_path.clone(),
            });
        }
        let path = root.join(relative_path);
        apply_file_operation(|| match staged_path {
            Some(staged_path) => fs::rename(root.join(staged_path), &path),
            None => fs::remove_file(&path),
        })
        .with_path(&path)?;
        directories.extend(relative_path.ancestors().skip(1));
    }
    // A power failure must neither lose a rename once the journal is gone, nor restore the journal
    // once the next transaction reuses the staged names.
    for directory in directories {
        sync_directory(&root.join(directory))?;
    }
    apply_file_operation(|| fs::remove_file(&journal_path)).with_path(&journal_path)?;
    sync_directory(&root.join(STAGING_DIRECTORY))
}

/// Runs `operation`, which may have been applied already. Windows denies access to a file that
/// another program, such as a virus scanner, has open, so there it retries for about 10 seconds.
fn apply_file_operation(operation: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let backoff = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(10))
        .with_max_times(10);
    let result = operation
        .retry(backoff)
        .when(|error| cfg!(windows) && error.kind() != ErrorKind::NotFound)
        .call();
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Makes the entries of `directory` durable, where the system and the file system support that.
fn sync_directory(directory: &Path) -> Result<(), StoreError> {
    if !cfg!(unix) {
        return Ok(());
    }
    let ignored_kinds = [
        ErrorKind::NotFound,
        ErrorKind::InvalidInput,
        ErrorKind::Unsupported,
    ];
    match File::open(directory).and_then(|file| file.sync_all()) {
        Err(error) if ignored_kinds.contains(&error.kind()) => Ok(()),
        result => result.with_path(directory),
    }
}
