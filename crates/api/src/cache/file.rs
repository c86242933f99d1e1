//! Names, reads, writes and evicts cache files.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Serialize, de::DeserializeOwned};

pub(super) const FIT_EXTENSION: &str = "fit";
pub(super) const COVARIANCE_EXTENSION: &str = "covariance";
pub(super) const DRAWS_EXTENSION: &str = "joint";
pub(super) const CHECKPOINT_EXTENSION: &str = "walk";
pub(super) const SEASON_EXTENSION: &str = "season";
const EXTENSIONS: [&str; 5] = [
    FIT_EXTENSION,
    COVARIANCE_EXTENSION,
    DRAWS_EXTENSION,
    CHECKPOINT_EXTENSION,
    SEASON_EXTENSION,
];

/// The number of hexadecimal digits of the key in a file name, which is `{name}-{key}.{extension}`.
pub(super) const KEY_LENGTH: usize = 32;

/// Reads the value at `path`, and marks the file as recently used.
pub(super) fn read_value<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let value = postcard::from_bytes(onfloor_io::strip_verified_checksum(&bytes)?).ok()?;
    fs::File::open(path)
        .and_then(|file| file.set_modified(SystemTime::now()))
        .ok();
    Some(value)
}

/// Writes `value` to `path` atomically, and ignores errors.
pub(super) fn write_value(path: &Path, value: &impl Serialize) {
    if let Ok(bytes) = postcard::to_stdvec(value) {
        onfloor_io::write_atomically(path, &onfloor_io::prepend_checksum(&bytes)).ok();
    }
}

/// A file in the cache directory. The derived order is the order of retention.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CacheFile {
    has_draws: bool,
    last_used: Reverse<SystemTime>,
    size: u64,
    path: PathBuf,
}

impl CacheFile {
    /// Returns `None` unless the file's name has the cache's format, so others are never evicted.
    fn from_directory_entry(entry: fs::DirEntry) -> Option<Self> {
        let path = entry.path();
        let (stem, extension) = path.file_name()?.to_str()?.rsplit_once('.')?;
        let (_, key) = stem.rsplit_once('-')?;
        let is_key = key.len() == KEY_LENGTH && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_key || !EXTENSIONS.contains(&extension) {
            return None;
        }
        let metadata = entry.metadata().ok()?;
        Some(Self {
            has_draws: extension == DRAWS_EXTENSION,
            last_used: Reverse(metadata.modified().ok()?),
            size: metadata.len(),
            path,
        })
    }
}

/// Deletes the least recently used files in the directory of `entry_path` that exceed `limit_mb`.
///
/// Files without draws have priority, but may use only half of the limit. Otherwise the files of
/// earlier builds would eventually leave no space for draws.
pub(super) fn evict_files(entry_path: &Path, limit_mb: u64) {
    let Some(Ok(entries)) = entry_path.parent().map(fs::read_dir) else {
        return;
    };
    let mut files: Vec<_> = entries
        .flatten()
        .filter_map(CacheFile::from_directory_entry)
        .collect();
    files.sort();
    let limit_bytes = limit_mb.saturating_mul(1 << 20);
    let mut retained_bytes = 0;
    for file in files {
        let max_bytes = if file.has_draws {
            limit_bytes
        } else {
            limit_bytes / 2
        };
        if retained_bytes + file.size > max_bytes {
            fs::remove_file(file.path).ok();
        } else {
            retained_bytes += file.size;
        }
    }
}
