//! Stages changes to several files, and commits them atomically.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use onfloor_io::RecordBatch;
use onfloor_stints::{FORMAT_VERSION, encode_parquet};

use super::{
    catalog::{Catalog, encode_manifest_files},
    integrity::{IntegrityProblem, IntegrityProblemKind},
    journal::{Journal, commit_journal},
    locks::delete_retired_files,
    reader::StoreReader,
};
use crate::{
    error::{IoResultExt, StoreError},
    layout::{
        CATALOG_FILE, GIT_ATTRIBUTES_FILE, MANIFEST_BACKUP_FILE, MANIFEST_FILE,
        QUARANTINE_DIRECTORY, RETIRED_DIRECTORY, STAGING_DIRECTORY, VERSION_FILE,
    },
    provenance::{FileChecksum, InputManifest},
};

struct StagedChanges {
    journal: Journal,
    /// The catalog as it will be after the commit.
    catalog: Catalog,
}

/// Changes that take effect together or not at all. Several threads can stage files at once.
pub(crate) struct Transaction<'a> {
    snapshot: &'a StoreReader,
    changes: Mutex<StagedChanges>,
    staged_file_count: AtomicUsize,
}

impl<'a> Transaction<'a> {
    /// Creates a transaction that starts from `snapshot`, which must be the writer's.
    pub fn new(snapshot: &'a StoreReader) -> Self {
        let changes = StagedChanges {
            journal: Journal::new(),
            catalog: Catalog::clone(&snapshot.catalog),
        };
        Self {
            snapshot,
            changes: Mutex::new(changes),
            staged_file_count: AtomicUsize::new(0),
        }
    }

    /// Stages the removal of the file that has `problem`. Unless it is missing or is the catalog,
    /// it may be the only copy of its data, so this returns the relative path that preserves it.
    pub fn quarantine_file(
        &self,
        problem: &IntegrityProblem,
    ) -> Result<Option<String>, StoreError> {
        let root = self.snapshot.root();
        let relative_path = &problem.relative_path;
        if relative_path == CATALOG_FILE {
            return Ok(None);
        }
        let mut changes = self.lock_changes();
        changes.catalog.files.remove(relative_path);
        changes.journal.insert(relative_path.into(), None);
        if problem.kind == IntegrityProblemKind::Missing {
            return Ok(None);
        }
        let file_stem = relative_path.replace('/', "_");
        let quarantine_path = (1..)
            .map(|number| {
                format!(
                    "{QUARANTINE_DIRECTORY}/{file_stem}.{number}.{}",
                    problem.kind
                )
            })
            .find(|candidate| !root.join(candidate).exists())
            .unwrap_or_default();
        link_file(&root.join(relative_path), &root.join(&quarantine_path))?;
        Ok(Some(quarantine_path))
    }

    /// Commits the staged changes with `manifest`. Does nothing if no file differs.
    pub fn commit(self, manifest: &InputManifest) -> Result<(), StoreError> {
        let root = self.snapshot.root();
        let mut files = self.lock_changes().catalog.files.clone();
        files.retain(|path, _| ![MANIFEST_FILE, MANIFEST_BACKUP_FILE].contains(&path.as_str()));
        let mut manifest = manifest.clone();
        manifest.files = Some(files);
        manifest.normalize_ranks();
        let json = serde_json::to_vec_pretty(&manifest).unwrap_or_default();
        for (relative_path, content) in encode_manifest_files(json) {
            self.write_file(relative_path, &content)?;
        }
        self.stage_if_changed(VERSION_FILE, format!("{FORMAT_VERSION}\n").as_bytes())?;
        if !root.join(GIT_ATTRIBUTES_FILE).exists() {
            // Git must not convert line endings, since every file has a checksum.
            self.stage_if_changed(GIT_ATTRIBUTES_FILE, b"* -text\n")?;
        }
        let mut catalog = std::mem::take(&mut self.lock_changes().catalog);
        catalog.summary.rules = manifest.rules;
        // The catalog is staged last, so a later modification time indicates an external change.
        self.stage_if_changed(CATALOG_FILE, &catalog.to_bytes())?;

        let journal = std::mem::take(&mut self.lock_changes().journal);
        if journal.is_empty() {
            return Ok(());
        }
        self.retire_replaced_files(&journal)?;
        commit_journal(root, &journal)?;
        delete_retired_files(root);
        // An empty partition directory would look like a season. `remove_dir` fails on any other.
        for (relative_path, staged_path) in &journal {
            if staged_path.is_none()
                && let Some(directory) = relative_path.parent()
            {
                fs::remove_dir(root.join(directory)).ok();
            }
        }
        Ok(())
    }

    /// Links each file that `journal` replaces under its checksum, where open readers find it.
    fn retire_replaced_files(&self, journal: &Journal) -> Result<(), StoreError> {
        let root = self.snapshot.root();
        for relative_path in journal.keys() {
            if let Some(expected) = self.snapshot.get_checksum(&relative_path.to_string_lossy()) {
                let path = root.join(relative_path);
                let retired_path = root.join(RETIRED_DIRECTORY).join(&expected.checksum);
                if path.exists() && !retired_path.exists() {
                    link_file(&path, &retired_path)?;
                }
            }
        }
        Ok(())
    }

    /// Stages `table` as the Parquet file at `relative_path`, or deletes the file if it is `None`.
    pub(super) fn replace_table(
        &self,
        relative_path: &str,
        table: Option<RecordBatch>,
    ) -> Result<(), StoreError> {
        let Some(table) = table else {
            let mut changes = self.lock_changes();
            if changes.catalog.files.remove(relative_path).is_some() {
                changes.journal.insert(relative_path.into(), None);
            }
            return Ok(());
        };
        let path = self.snapshot.root().join(relative_path);
        self.write_file(relative_path, &encode_parquet(&table).with_path(&path)?)
    }

    /// Stages `content` as the file at `relative_path`, and records its checksum in the catalog.
    fn write_file(&self, relative_path: &str, content: &[u8]) -> Result<(), StoreError> {
        let checksum = Some(FileChecksum::from_content(content));
        let key = relative_path.into();
        self.lock_changes().catalog.files.insert(key, checksum);
        self.stage_if_changed(relative_path, content)
    }

    fn stage_if_changed(&self, relative_path: &str, content: &[u8]) -> Result<(), StoreError> {
        let root = self.snapshot.root();
        let path = root.join(relative_path);
        if fs::read(&path).is_ok_and(|current_content| current_content == content) {
            self.lock_changes().journal.remove(Path::new(relative_path));
            return Ok(());
        }
        // The directory is created now, since a failure after the commit point cannot be undone.
        fs::create_dir_all(path.parent().unwrap_or(root)).with_path(&path)?;
        let number = self.staged_file_count.fetch_add(1, Ordering::Relaxed);
        let staged_path = PathBuf::from(format!("{STAGING_DIRECTORY}/{number}.tmp"));
        write_staged_file(root, &staged_path, content).with_path(&path)?;
        let key = relative_path.into();
        self.lock_changes().journal.insert(key, Some(staged_path));
        Ok(())
    }

    fn lock_changes(&self) -> MutexGuard<'_, StagedChanges> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_staged_file(root: &Path, staged_path: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(root.join(STAGING_DIRECTORY))?;
    let mut file = File::create(root.join(staged_path))?;
    file.write_all(content)?;
    file.sync_data()
}

/// Makes the file at `source` available at `target`. FAT and some network shares have no links.
fn link_file(source: &Path, target: &Path) -> Result<(), StoreError> {
    fs::create_dir_all(target.parent().unwrap_or(target)).with_path(target)?;
    fs::hard_link(source, target)
        .or_else(|_| fs::copy(source, target).map(drop))
        .with_path(target)
}
