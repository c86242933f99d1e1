//! Collects the changes of a publication, and commits them through the journal.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use onfloor_api::extension::ExtensionStore;

use super::{
    journal::{Journal, roll_back},
    legacy_staging::remove_legacy_staging_directories,
    lock::DirectoryLock,
};
use crate::error::PublishError;

/// The location of a file's content in the spool.
struct SpooledFile {
    offset: u64,
    length: u64,
    needs_sync: bool,
}

#[derive(Default)]
struct PendingChanges {
    /// The contents of the new files. It has no name, so an interrupted process leaves nothing.
    spool: Option<File>,
    /// The new content of each relative path, or `None` if the file is to be removed.
    files: BTreeMap<String, Option<SpooledFile>>,
}

impl PendingChanges {
    /// Appends `text` to the spool, which is created in `root`, and returns its offset.
    fn append_text(&mut self, root: &Path, text: &str) -> io::Result<u64> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            None => self.spool.insert(tempfile::tempfile_in(root)?),
        };
        let offset = spool.stream_position()?;
        spool.write_all(text.as_bytes())?;
        Ok(offset)
    }

    fn apply(self, root: &Path) -> Result<(), PublishError> {
        let mut journal = Journal::create(root)?;
        for (relative_path, content) in self.files {
            let Some((content, mut spool)) = content.zip(self.spool.as_ref()) else {
                journal.stage_removal(relative_path);
                continue;
            };
            journal.stage_file(relative_path, |file| {
                spool.seek(SeekFrom::Start(content.offset))?;
                io::copy(&mut spool.take(content.length), file)?;
                if content.needs_sync {
                    file.sync_data()?;
                }
                Ok(())
            })?;
        }
        journal.commit()
    }
}

/// Changes to a locked output directory, which several threads can add. None is visible before
/// [`Self::commit`].
pub struct OutputTransaction {
    root: PathBuf,
    changes: Mutex<PendingChanges>,
    _lock: DirectoryLock,
}

impl OutputTransaction {
    /// Locks the directory `root`, and reverts the commit of any process that was killed.
    pub fn begin(store: &ExtensionStore, root: &Path) -> Result<Self, PublishError> {
        let lock = DirectoryLock::create_and_acquire(store, root)?;
        roll_back(root)?;
        Ok(Self {
            root: root.into(),
            changes: Mutex::default(),
            _lock: lock,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Adds a file that the commit syncs to the disk.
    pub fn write_file(&self, relative_path: String, text: &str) -> Result<(), PublishError> {
        self.spool_file(relative_path, text, true)
    }

    /// Adds a file without syncing it. That suits the site's thousands of files: the next
    /// publication finds any that a power failure corrupted, by its checksum.
    pub fn write_unsynced_file(
        &self,
        relative_path: String,
        text: &str,
    ) -> Result<(), PublishError> {
        self.spool_file(relative_path, text, false)
    }

    /// Adds the removal of a file, and returns whether it exists.
    pub fn remove_file(&self, relative_path: String) -> bool {
        let exists = self.root.join(&relative_path).is_file();
        if exists {
            self.lock_changes().files.insert(relative_path, None);
        }
        exists
    }

    /// Applies every change, or fails with the previous files restored.
    pub fn commit(&self) -> Result<(), PublishError> {
        let changes = std::mem::take(&mut *self.lock_changes());
        if !changes.files.is_empty() {
            let result = changes.apply(&self.root);
            // After a success, this only removes the staging directory. If it fails, the next
            // transaction repeats it.
            roll_back(&self.root).ok();
            result?;
        }
        remove_legacy_staging_directories(&self.root);
        Ok(())
    }

    fn spool_file(
        &self,
        relative_path: String,
        text: &str,
        needs_sync: bool,
    ) -> Result<(), PublishError> {
        let mut changes = self.lock_changes();
        let offset = changes
            .append_text(&self.root, text)
            .map_err(|cause| PublishError::from_io(&self.root.join(&relative_path), cause))?;
        let content = SpooledFile {
            offset,
            length: text.len() as u64,
            needs_sync,
        };
        changes.files.insert(relative_path, Some(content));
        Ok(())
    }

    fn lock_changes(&self) -> MutexGuard<'_, PendingChanges> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
