//! The errors of the store itself, as opposed to those of its input files.

use std::{
    io,
    path::{Path, PathBuf},
};

use onfloor_core::{CommandRef, FieldRef, Message, message};
use onfloor_io::pluralize;
use onfloor_stints::{FORMAT_VERSION, tables::TableError};

use crate::provenance::InputFile;

/// The maximum number of input files that one message names.
const MAX_NAMED_INPUTS: usize = 10;

/// A failure to open, read or write a store.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
pub enum StoreError {
    /// The directory does not contain a store.
    StoreNotFound {
        /// The store directory.
        directory: PathBuf,
    },
    /// A write would create a store in a directory that has other files.
    DirectoryNotEmpty {
        /// The directory.
        directory: PathBuf,
        /// The name of one of its entries.
        entry: String,
    },
    /// A commit replaced a file of a snapshot that has no checksums or no lock.
    SnapshotExpired {
        /// The store directory.
        directory: PathBuf,
    },
    /// Every copy of the manifest, or a table that format 1 has instead, is missing or corrupt.
    SourceLost {
        /// The file.
        path: PathBuf,
    },
    /// An intact table is from another commit than the manifest.
    MixedCommits {
        /// The table's file.
        path: PathBuf,
    },
    /// Damage has destroyed data of inputs whose files are no longer where they were.
    InputsRequired {
        /// The inputs to ingest again or to remove, by latest ingestion.
        inputs: Vec<InputFile>,
    },
    /// A later release wrote the store or one of its files.
    UnsupportedVersion {
        /// The store directory or the file.
        path: PathBuf,
        /// Its format version.
        version: u32,
    },
    /// The version file does not contain an integer, and there is no valid catalog.
    InvalidVersionFile {
        /// The version file.
        path: PathBuf,
    },
    /// The request needs the play index, which a format 1 store does not have.
    MigrationRequired {
        /// The store directory.
        directory: PathBuf,
    },
    /// A file could not be read or written.
    Io {
        /// The file or directory.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// A file that the catalog lists does not exist.
    FileNotFound {
        /// The file.
        path: PathBuf,
    },
    /// A file's size or checksum differs from its catalog entry.
    ChecksumMismatch {
        /// The file.
        path: PathBuf,
        /// The checksum in the catalog.
        expected: String,
        /// The checksum of the file's content.
        actual: String,
    },
    /// A Parquet file is not a valid table.
    InvalidTable {
        /// The file.
        path: PathBuf,
        /// The reader's error.
        cause: TableError,
    },
    /// The commit journal has a path that leads outside the store directory.
    InvalidJournalEntry {
        /// The journal file.
        journal_path: PathBuf,
        /// The path in the journal.
        entry_path: PathBuf,
    },
}

impl StoreError {
    /// Returns the error's text, with its references to commands and request fields.
    pub fn to_message(&self) -> Message {
        let repair_command = CommandRef::new("verify").with_field(FieldRef::enabled("repair"));
        match self {
            Self::StoreNotFound { directory } => message![
                format!("there is no store at {}; run ", directory.display()),
                CommandRef::new("refresh"),
                " or ",
                CommandRef::new("ingest"),
                " first, or select another directory with ",
                FieldRef::new("store"),
            ],
            Self::DirectoryNotEmpty { directory, entry } => message![
                format!(
                    "{} is not a store, and is not empty (it contains {entry}); select a new or \
                     empty directory with ",
                    directory.display()
                ),
                FieldRef::new("store"),
            ],
            Self::SnapshotExpired { directory } => message![format!(
                "the store at {} changed while this command was reading it; run it again",
                directory.display()
            )],
            Self::SourceLost { path } => message![format!(
                "{} is missing or corrupt, and the store has nothing to rebuild it from; its \
                 intact tables can still be read; to write, restore that file, or ingest the \
                 inputs into a new store",
                path.display()
            )],
            Self::MixedCommits { path } => message![format!(
                "{} is intact, but is from another commit than the store's catalog, so nothing was \
                 changed; restore the whole store from one backup, or delete whichever of the two \
                 files is older",
                path.display()
            )],
            Self::InputsRequired { inputs } => {
                let files = inputs
                    .iter()
                    .take(MAX_NAMED_INPUTS)
                    .map(|input| format!("{} (version {})", input.file, input.version()));
                message![
                    format!(
                        "the store is damaged, so nothing was changed; it has lost data of {}: {}; \
                         ingest files with the same content in one command, or remove those \
                         versions with ",
                        pluralize(inputs.len(), "input"),
                        Vec::from_iter(files).join(", ")
                    ),
                    CommandRef::new("forget"),
                    " (",
                    repair_command,
                    " lists them all)",
                ]
            }
            Self::UnsupportedVersion { path, version } => message![format!(
                "{} has format version {version}, and this release supports versions up to \
                 {FORMAT_VERSION}; upgrade onfloor",
                path.display()
            )],
            Self::InvalidVersionFile { path } => message![format!(
                "{} must contain the store's format version as an integer",
                path.display()
            )],
            Self::MigrationRequired { directory } => message![
                format!(
                    "the store at {} has no play index, which shots and possession filters \
                     require; run ",
                    directory.display()
                ),
                repair_command,
                " to migrate it and build the index from its events",
            ],
            Self::Io { path, cause } => {
                let is_disk_full = cause.kind() == io::ErrorKind::StorageFull;
                let advice = if is_disk_full {
                    "; free some space and run again"
                } else {
                    ""
                };
                message![format!("{}: {cause}{advice}", path.display())]
            }
            Self::FileNotFound { path } => {
                message![
                    format!("{} is missing; run ", path.display()),
                    repair_command
                ]
            }
            Self::ChecksumMismatch {
                path,
                expected,
                actual,
            } => message![
                format!(
                    "{} is corrupt (expected checksum {expected}, found {actual}); run ",
                    path.display()
                ),
                repair_command,
            ],
            Self::InvalidTable { path, cause } => {
                message![
                    format!("{} is corrupt ({cause}); run ", path.display()),
                    repair_command
                ]
            }
            Self::InvalidJournalEntry {
                journal_path,
                entry_path,
            } => message![format!(
                "{} contains the path {}, which is outside the store",
                journal_path.display(),
                entry_path.display()
            )],
        }
    }

    pub(crate) fn from_table_error(path: PathBuf, cause: TableError) -> Self {
        match cause {
            TableError::UnsupportedVersion { version } => {
                Self::UnsupportedVersion { path, version }
            }
            cause => Self::InvalidTable { path, cause },
        }
    }
}

/// Adds a path to the error of an I/O result.
pub(crate) trait IoResultExt<T> {
    /// Converts an error to [`StoreError::Io`] with `path`.
    fn with_path(self, path: &Path) -> Result<T, StoreError>;
}

impl<T> IoResultExt<T> for io::Result<T> {
    fn with_path(self, path: &Path) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::Io {
            path: path.into(),
            cause,
        })
    }
}
