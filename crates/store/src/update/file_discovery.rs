//! Finds the files of an import, orders them, and divides them into batches that fit in memory.

use std::path::{Path, PathBuf};

use onfloor_io::{ParseError, is_ignored_file};
use walkdir::{DirEntry, WalkDir};

use super::input_error::InputRejection;

/// The estimated uncompressed size that is parsed before its games are committed and freed.
const MAX_BATCH_BYTES: u64 = 256 << 20;
/// The typical compression ratio of play-by-play.
const COMPRESSION_RATIO: u64 = 12;
const COMPRESSED_EXTENSIONS: [&str; 6] = ["xz", "gz", "tgz", "zip", "parquet", "xlsx"];
/// Substrings of a lowercase file name that suggest reference data rather than play-by-play.
const REFERENCE_NAME_PATTERNS: [&str; 6] = ["log", "box", "games.", "player", "schedule", "bio"];

/// A file that is to be imported.
pub(super) struct DiscoveredFile {
    pub path: PathBuf,
    /// The estimated uncompressed size.
    pub estimated_bytes: u64,
}

impl DiscoveredFile {
    /// Creates the entry of the file at `path`, whose size on disk is `byte_count`.
    pub fn new(path: PathBuf, byte_count: u64) -> Self {
        let is_compressed = path.extension().is_some_and(|extension| {
            COMPRESSED_EXTENSIONS
                .iter()
                .any(|candidate| extension.eq_ignore_ascii_case(candidate))
        });
        let ratio = if is_compressed { COMPRESSION_RATIO } else { 1 };
        Self {
            path,
            estimated_bytes: byte_count.saturating_mul(ratio),
        }
    }
}

/// Lists the files at or under `paths`, except ignored files and `store_directory`. Adds to
/// `errors` each unreadable entry, and each of `paths` that contains no files.
pub(super) fn discover_files(
    paths: &[PathBuf],
    store_directory: &Path,
    errors: &mut Vec<ParseError>,
) -> Vec<DiscoveredFile> {
    let canonical_store_directory = store_directory.canonicalize().ok();
    let is_store_directory = |entry: &DirEntry| {
        entry.file_type().is_dir() && entry.path().canonicalize().ok() == canonical_store_directory
    };
    let is_included = |entry: &DirEntry| {
        entry.depth() == 0 || !(is_ignored_file(entry.path()) || is_store_directory(entry))
    };
    let mut files = Vec::new();
    for path in paths {
        let initial_count = files.len() + errors.len();
        let walker = WalkDir::new(path).follow_links(true).sort_by_file_name();
        for entry in walker.into_iter().filter_entry(is_included) {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
                // A pipe is read only if it is named explicitly, since reading one can block.
                Ok((metadata, entry))
                    if metadata.is_file() || entry.depth() == 0 && !metadata.is_dir() =>
                {
                    files.push(DiscoveredFile::new(entry.into_path(), metadata.len()));
                }
                Ok(_) => {}
                Err(error) => errors.push(convert_traversal_error(&error, path)),
            }
        }
        if files.len() + errors.len() == initial_count {
            errors
                .push(InputRejection::EmptyDirectory.into_parse_error(&path.display().to_string()));
        }
    }
    files
}

/// Converts `error` to an error in its own path, or in `root_path` if it has none.
fn convert_traversal_error(error: &walkdir::Error, root_path: &Path) -> ParseError {
    let cause = error
        .io_error()
        .map_or_else(|| error.to_string(), ToString::to_string);
    ParseError::new(cause).with_file(&error.path().unwrap_or(root_path).display().to_string())
}

/// Moves the files that are named like reference data to the front, so that their games are not
/// solved once without it and again with it.
pub(super) fn sort_reference_files_first(files: &mut [DiscoveredFile]) {
    files.sort_by_cached_key(|file| {
        let name = file
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        !REFERENCE_NAME_PATTERNS
            .iter()
            .any(|pattern| name.contains(pattern))
    });
}

/// Splits `files` into consecutive batches of at most [`MAX_BATCH_BYTES`]. A larger file is a batch
/// by itself.
pub(super) fn split_into_batches(
    files: &[DiscoveredFile],
) -> impl Iterator<Item = &[DiscoveredFile]> {
    let mut remaining_files = files;
    std::iter::from_fn(move || {
        let batch_size = count_first_batch(remaining_files).max(1);
        remaining_files.split_off(..batch_size)
    })
}

/// Returns the length of the longest prefix of `files` that is within [`MAX_BATCH_BYTES`].
fn count_first_batch(files: &[DiscoveredFile]) -> usize {
    let mut total_bytes = 0u64;
    for (index, file) in files.iter().enumerate() {
        total_bytes = total_bytes.saturating_add(file.estimated_bytes);
        if total_bytes > MAX_BATCH_BYTES {
            return index;
        }
    }
    files.len()
}
