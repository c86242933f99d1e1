//! The undo journal of a commit.
//!
//! For entry `N`, the staging directory has the new content as `N.new` and the previous content as
//! `N.old`. The journal is written before the first file is replaced, and its removal is the commit
//! point. While it exists, [`roll_back`] restores the previous files, in this process after an
//! error or in the next one after a kill.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use onfloor_io::{is_contained_path, write_atomically};
use serde::{Deserialize, Serialize};

use crate::error::PublishError;

const STAGING_DIRECTORY_NAME: &str = ".onfloor-staging";
const JOURNAL_FILE_NAME: &str = "journal.json";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum FileOperation {
    Create,
    Replace,
    Remove,
}

#[derive(Serialize, Deserialize)]
struct JournalEntry {
    relative_path: String,
    operation: FileOperation,
}

pub(super) struct Journal<'a> {
    root: &'a Path,
    entries: Vec<JournalEntry>,
}

fn get_journal_path(root: &Path) -> PathBuf {
    root.join(STAGING_DIRECTORY_NAME).join(JOURNAL_FILE_NAME)
}

impl<'a> Journal<'a> {
    /// Creates the staging directory in `root`, and an empty journal in memory.
    pub fn create(root: &'a Path) -> Result<Self, PublishError> {
        let directory = root.join(STAGING_DIRECTORY_NAME);
        fs::create_dir(&directory).map_err(|cause| PublishError::from_io(&directory, cause))?;
        Ok(Self {
            root,
            entries: Vec::new(),
        })
    }

    /// Stages the file that `write_content` fills as the new version of `relative_path`.
    pub fn stage_file(
        &mut self,
        relative_path: String,
        write_content: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), PublishError> {
        let path = self.root.join(&relative_path);
        let (new_path, old_path) = self.get_staged_paths(self.entries.len());
        let to_error = |cause| PublishError::from_io(&path, cause);
        File::create(new_path)
            .and_then(|mut file| write_content(&mut file))
            .map_err(to_error)?;
        let operation = if path.exists() {
            // With a link instead of a rename, a web server never finds the file missing.
            fs::hard_link(&path, &old_path)
                .or_else(|_| fs::copy(&path, &old_path).map(drop))
                .map_err(to_error)?;
            FileOperation::Replace
        } else {
            FileOperation::Create
        };
        self.entries.push(JournalEntry {
            relative_path,
            operation,
        });
        Ok(())
    }

    pub fn stage_removal(&mut self, relative_path: String) {
        self.entries.push(JournalEntry {
            relative_path,
            operation: FileOperation::Remove,
        });
    }

    /// Applies every entry. After an error, the caller must call [`roll_back`].
    pub fn commit(&self) -> Result<(), PublishError> {
        self.save()?;
        (0..self.entries.len()).try_for_each(|index| self.apply_entry(index))?;
        self.finish(FileOperation::Remove)
    }

    fn get_staged_paths(&self, index: usize) -> (PathBuf, PathBuf) {
        let directory = self.root.join(STAGING_DIRECTORY_NAME);
        (
            directory.join(format!("{index}.new")),
            directory.join(format!("{index}.old")),
        )
    }

    fn save(&self) -> Result<(), PublishError> {
        let path = get_journal_path(self.root);
        serde_json::to_vec(&self.entries)
            .map_err(io::Error::from)
            .and_then(|json| write_atomically(&path, &json))
            .map_err(|cause| PublishError::from_io(&path, cause))
    }

    fn load(root: &'a Path) -> io::Result<Self> {
        let entries: Vec<JournalEntry> =
            serde_json::from_slice(&fs::read(get_journal_path(root))?)?;
        if entries
            .iter()
            .all(|entry| is_contained_path(Path::new(&entry.relative_path)))
        {
            Ok(Self { root, entries })
        } else {
            Err(io::ErrorKind::InvalidData.into())
        }
    }

    fn apply_entry(&self, index: usize) -> Result<(), PublishError> {
        let entry = &self.entries[index];
        let path = self.root.join(&entry.relative_path);
        let (new_path, old_path) = self.get_staged_paths(index);
        match entry.operation {
            FileOperation::Create => fs::create_dir_all(path.parent().unwrap_or(self.root))
                .and_then(|()| fs::rename(new_path, &path)),
            FileOperation::Replace => fs::rename(new_path, &path),
            FileOperation::Remove => fs::rename(&path, old_path),
        }
        .map_err(|cause| PublishError::from_io(&path, cause))
    }

    /// Reverts the entry if it was applied. A second call has no effect.
    fn revert_entry(&self, index: usize) -> Result<(), PublishError> {
        let entry = &self.entries[index];
        let path = self.root.join(&entry.relative_path);
        let (new_path, old_path) = self.get_staged_paths(index);
        if new_path.exists() {
            return Ok(());
        }
        let result = match entry.operation {
            FileOperation::Create => fs::remove_file(&path),
            FileOperation::Replace | FileOperation::Remove => fs::rename(old_path, &path),
        };
        ignore_not_found(result).map_err(|cause| PublishError::from_io(&path, cause))
    }

    /// Removes the journal, and then the directories that `deleting_operation` left empty.
    fn finish(&self, deleting_operation: FileOperation) -> Result<(), PublishError> {
        for directory in self.collect_directories(|_| true) {
            // Windows cannot open a directory, and needs no such call.
            if let Ok(directory) = File::open(self.root.join(directory)) {
                directory.sync_all().ok();
            }
        }
        let path = get_journal_path(self.root);
        fs::remove_file(&path).map_err(|cause| PublishError::from_io(&path, cause))?;
        let directories = self.collect_directories(|operation| operation == deleting_operation);
        for directory in directories.iter().rev() {
            if !directory.as_os_str().is_empty() {
                // This fails for a directory that is not empty, which must stay.
                fs::remove_dir(self.root.join(directory)).ok();
            }
        }
        Ok(())
    }

    /// Collects the ancestors of the entries whose operation satisfies `predicate`.
    fn collect_directories(&self, predicate: impl Fn(FileOperation) -> bool) -> BTreeSet<&Path> {
        self.entries
            .iter()
            .filter(|entry| predicate(entry.operation))
            .flat_map(|entry| Path::new(&entry.relative_path).ancestors().skip(1))
            .collect()
    }
}

/// Reverts the commit in `root` if one is unfinished, and removes the staging directory.
pub(super) fn roll_back(root: &Path) -> Result<(), PublishError> {
    let path = get_journal_path(root);
    if path.exists() {
        let journal = Journal::load(root).map_err(|cause| PublishError::from_io(&path, cause))?;
        (0..journal.entries.len()).try_for_each(|index| journal.revert_entry(index))?;
        journal.finish(FileOperation::Create)?;
    }
    let directory = root.join(STAGING_DIRECTORY_NAME);
    ignore_not_found(fs::remove_dir_all(&directory))
        .map_err(|cause| PublishError::from_io(&directory, cause))
}

/// Fails if a commit in `root` is unfinished, so that its files may be of two publications.
pub fn ensure_no_journal(root: &Path) -> Result<(), PublishError> {
    if get_journal_path(root).exists() {
        let output_directory = root.into();
        return Err(PublishError::UnfinishedCommit { output_directory });
    }
    Ok(())
}

fn ignore_not_found(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeMap, io::Write};

    use super::*;

    /// Returns the text of each file in `root`, and `None` for each directory.
    fn read_tree(root: &Path) -> BTreeMap<PathBuf, Option<String>> {
        walkdir::WalkDir::new(root)
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
            .map(|path| (path.clone(), fs::read_to_string(path).ok()))
            .collect()
    }

    fn stage_changes(root: &Path) -> Journal<'_> {
        let mut journal = Journal::create(root).unwrap();
        for relative_path in ["a.csv", "new/nested/b.csv"] {
            journal
                .stage_file(relative_path.into(), |file| file.write_all(b"new"))
                .unwrap();
        }
        journal.stage_removal("old/nested/c.csv".into());
        journal
    }

    #[test]
    fn kill_at_any_step_of_commit_or_rollback_restores_previous_files() {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path();
        for relative_path in ["a.csv", "old/nested/c.csv"] {
            write_atomically(&root.join(relative_path), b"old").unwrap();
        }
        let expected_tree = read_tree(root);
        for applied_count in 0..=3 {
            for reverted_count in 0..=3 {
                let journal = stage_changes(root);
                journal.save().unwrap();
                (0..applied_count).for_each(|index| journal.apply_entry(index).unwrap());
                (0..reverted_count).for_each(|index| journal.revert_entry(index).unwrap());
                assert!(ensure_no_journal(root).is_err());
                roll_back(root).unwrap();
                assert_eq!(read_tree(root), expected_tree);
            }
        }

        stage_changes(root).commit().unwrap();
        roll_back(root).unwrap();
        let texts: Vec<String> = read_tree(root).into_values().flatten().collect();
        assert_eq!(texts, ["new", "new"]);
        assert!(!root.join("old").exists());
    }

    #[test]
    fn rejects_journal_entry_that_escapes_output_directory() {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path().join("out");
        let external_path = directory.path().join("notes.txt");
        fs::write(&external_path, "notes").unwrap();
        let json = br#"[{"relative_path": "../notes.txt", "operation": "Create"}]"#;
        write_atomically(&get_journal_path(&root), json).unwrap();
        assert!(roll_back(&root).is_err());
        assert!(external_path.exists());
    }
}
