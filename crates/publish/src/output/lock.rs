//! Excludes other publications from an output directory.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use onfloor_api::extension::ExtensionStore;
use onfloor_core::{Diagnostic, Severity};

use crate::error::PublishError;

/// An exclusive lock on the directory itself, so that no lock file is published with the tables.
/// It has no effect where a directory cannot be locked, as on Windows.
pub struct DirectoryLock {
    _directory: Option<File>,
    /// The directories that were created for the lock, innermost first.
    created_directories: Vec<PathBuf>,
}

impl DirectoryLock {
    /// Locks `path` if it exists, waiting for any other publication.
    pub fn acquire_existing(store: &ExtensionStore, path: &Path) -> Self {
        let directory = File::open(path).ok();
        if let Some(directory) = &directory
            && matches!(directory.try_lock(), Err(TryLockError::WouldBlock))
        {
            let message = format!("waiting for another publication to {}", path.display());
            store.log(&Diagnostic::new(Severity::Info, message));
            directory.lock().ok();
        }
        Self {
            _directory: directory,
            created_directories: Vec::new(),
        }
    }

    /// Creates and locks `path`. If it is new and still empty, dropping the lock removes it.
    pub fn create_and_acquire(store: &ExtensionStore, path: &Path) -> Result<Self, PublishError> {
        let created_directories = path
            .ancestors()
            .take_while(|ancestor| !ancestor.exists())
            .map(PathBuf::from)
            .collect();
        fs::create_dir_all(path).map_err(|cause| PublishError::from_io(path, cause))?;
        let mut lock = Self::acquire_existing(store, path);
        lock.created_directories = created_directories;
        Ok(lock)
    }
}

impl Drop for DirectoryLock {
    fn drop(&mut self) {
        for directory in &self.created_directories {
            // This fails for a directory that is not empty, which must stay.
            fs::remove_dir(directory).ok();
        }
    }
}
