//! Reading and writing files by path.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

use crate::{
    error::ParseError,
    limits::SizeLimits,
    stream::{decode_text, read_document, read_text_document},
};

/// Replaces the file at `path` with `bytes` by a single rename, creating parent directories.
///
/// ```
/// let directory = tempfile::tempdir()?;
/// let path = directory.path().join("new/table.csv");
/// onfloor_io::write_atomically(&path, b"abc")?;
/// assert!(onfloor_io::compute_file_sha256(&path)?.starts_with("ba7816bf"));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// Fails if a directory cannot be created, or the file cannot be written or renamed.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(directory) = path.parent() {
        fs::create_dir_all(directory)?;
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Opens the file at `path` for reading.
///
/// # Errors
///
/// Fails if the file cannot be opened or is larger than `limits.unpacked_mb`.
pub fn open_file(path: &Path, limits: SizeLimits) -> Result<File, ParseError> {
    let add_path = |error: ParseError| error.with_file(&path.display().to_string());
    let file = File::open(path).map_err(|error| add_path(error.into()))?;
    if let Ok(metadata) = file.metadata() {
        limits
            .check_unpacked_size(metadata.len())
            .map_err(|cause| add_path(cause.into()))?;
    }
    Ok(file)
}

/// Reads the file at `path` as UTF-8, or in the encoding that its byte-order mark indicates.
///
/// # Errors
///
/// Fails if the file cannot be read or decoded, or exceeds the default [`SizeLimits::document_mb`].
pub fn read_text_file(path: &Path) -> Result<String, ParseError> {
    let limits = SizeLimits::default();
    File::open(path)
        .map_err(ParseError::from)
        .and_then(|file| read_document(file, limits))
        .and_then(|bytes| read_text_document(decode_text(bytes.as_slice()), limits))
        .map_err(|error| error.with_file(&path.display().to_string()))
}
