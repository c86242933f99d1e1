//! The site's directory, which may also contain files that onfloor did not write.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use onfloor_io::{compute_file_checksum, is_contained_path};

use crate::{error::PublishError, output::OutputTransaction};

const SITE_DIRECTORY_NAME: &str = "site";
/// The file that lists the managed files, one per line. No other file is replaced or removed.
const FILE_LIST_NAME: &str = ".onfloor-site";

pub struct SiteDirectory {
    path: PathBuf,
    transaction: Arc<OutputTransaction>,
    /// The relative paths of the files that the previous run wrote.
    managed_files: BTreeSet<String>,
    written_count: AtomicUsize,
}

/// Converts a path relative to the site's directory to one relative to the output directory.
fn to_output_path(relative_path: &str) -> String {
    format!("{SITE_DIRECTORY_NAME}/{relative_path}")
}

impl SiteDirectory {
    pub fn open(transaction: Arc<OutputTransaction>) -> Self {
        let path = transaction.root().join(SITE_DIRECTORY_NAME);
        let file_list = fs::read_to_string(path.join(FILE_LIST_NAME)).unwrap_or_default();
        let managed_files = file_list
            .lines()
            .filter(|line| is_contained_path(Path::new(line)))
            .map(String::from)
            .collect();
        Self {
            path,
            transaction,
            managed_files,
            written_count: AtomicUsize::new(0),
        }
    }

    /// Returns whether `relative_path` is a managed file whose content has `expected_checksum`.
    pub fn is_up_to_date(&self, relative_path: &str, expected_checksum: &str) -> bool {
        self.managed_files.contains(relative_path)
            && compute_file_checksum(&self.path.join(relative_path))
                .is_ok_and(|checksum| checksum == expected_checksum)
    }

    pub fn write_file(&self, relative_path: &str, text: &str) -> Result<(), PublishError> {
        self.written_count.fetch_add(1, Relaxed);
        self.transaction
            .write_unsynced_file(to_output_path(relative_path), text)
    }

    /// Makes `all_files` the managed files, and removes the others. Returns the number of files
    /// written or removed. Fails if one of `all_files` exists and is not managed.
    pub fn replace_file_list(&self, all_files: &BTreeSet<String>) -> Result<usize, PublishError> {
        let mut new_files = all_files.difference(&self.managed_files);
        if let Some(relative_path) = new_files.find(|file| self.path.join(file).exists()) {
            return Err(PublishError::UnmanagedSiteFile {
                site_directory: self.path.clone(),
                relative_path: relative_path.clone(),
            });
        }
        let mut changed_count = self.written_count.load(Relaxed);
        for relative_path in self.managed_files.difference(all_files) {
            changed_count +=
                usize::from(self.transaction.remove_file(to_output_path(relative_path)));
        }
        if *all_files != self.managed_files {
            let text: String = all_files.iter().map(|file| format!("{file}\n")).collect();
            self.transaction
                .write_file(to_output_path(FILE_LIST_NAME), &text)?;
        }
        Ok(changed_count)
    }
}
