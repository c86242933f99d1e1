//! The store's two locks. Writers exclude each other, and never wait for a reader.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
};

use crate::layout::{READER_LOCK_FILE, RETIRED_DIRECTORY, WRITER_LOCK_FILE};

fn create_lock_file(path: &Path) -> io::Result<File> {
    File::options()
        .append(true)
        .read(true)
        .create(true)
        .open(path)
}

/// Acquires the writers' lock of the store at `root`, or returns `None` if a writer has it.
pub(super) fn try_acquire_write_lock(root: &Path) -> io::Result<Option<File>> {
    create_lock_file(&root.join(READER_LOCK_FILE))?;
    let lock = create_lock_file(&root.join(WRITER_LOCK_FILE))?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Acquires the writers' lock of the store at `root`. Calls `on_wait` before blocking.
pub(super) fn acquire_write_lock(root: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    if let Some(lock) = try_acquire_write_lock(root)? {
        return Ok(lock);
    }
    on_wait();
    let lock = create_lock_file(&root.join(WRITER_LOCK_FILE))?;
    lock.lock()?;
    Ok(lock)
}

/// Acquires a shared lock, which prevents the deletion of the files that later commits replace.
///
/// Returns `None` if there is no lock file, as in a store that was copied without hidden files.
pub(super) fn acquire_read_lock(root: &Path) -> io::Result<Option<File>> {
    let Ok(lock) = File::open(root.join(READER_LOCK_FILE)) else {
        return Ok(None);
    };
    lock.lock_shared()?;
    Ok(Some(lock))
}

/// Deletes the files that commits have replaced, unless a reader is open. The next writer retries.
pub(super) fn delete_retired_files(root: &Path) {
    if let Ok(lock) = create_lock_file(&root.join(READER_LOCK_FILE))
        && lock.try_lock().is_ok()
    {
        fs::remove_dir_all(root.join(RETIRED_DIRECTORY)).ok();
    }
}
