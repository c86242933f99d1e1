//! Removes the staging directories that an interrupted onfloor 0.1 left in an output directory.

use std::{fs, path::Path};

use walkdir::WalkDir;

const NAME_PREFIX: &str = ".site-";
const RANDOM_SUFFIX_LENGTH: usize = 6;
const SITE_FILE_EXTENSIONS: [&str; 4] = ["html", "js", "css", "svg"];

/// Removes each directory in `root` that has such a name and only a site's file types. Errors are
/// ignored, since those directories affect no result.
pub(super) fn remove_legacy_staging_directories(root: &Path) {
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        let is_directory = entry.file_type().is_ok_and(|file_type| file_type.is_dir());
        if is_directory
            && entry.file_name().to_str().is_some_and(is_staging_name)
            && has_only_site_files(&entry.path())
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

fn is_staging_name(name: &str) -> bool {
    name.strip_prefix(NAME_PREFIX).is_some_and(|suffix| {
        suffix.len() == RANDOM_SUFFIX_LENGTH
            && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

fn has_only_site_files(directory: &Path) -> bool {
    WalkDir::new(directory).into_iter().all(|entry| {
        entry.is_ok_and(|entry| {
            let extension = entry.path().extension().unwrap_or_default();
            entry.file_type().is_dir() || SITE_FILE_EXTENSIONS.iter().any(|&site| extension == site)
        })
    })
}
