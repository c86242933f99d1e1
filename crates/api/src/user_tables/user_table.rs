//! A user-supplied table, in a file of any supported format or in memory.

use std::{fmt, path::PathBuf, sync::Arc};

use onfloor_io::{ParseError, RowSink, SizeLimits, TableHeader, open_file, read_table};

use crate::error::{Error, Result};

/// A table that a request supplies. It displays as its path or name.
#[derive(Debug, Clone)]
pub enum UserTable {
    /// A CSV, JSON, Parquet or xlsx file.
    File(PathBuf),
    /// CSV in memory, such as an exported data frame.
    Csv {
        /// The name that messages use.
        name: String,
        /// The CSV text.
        text: Arc<[u8]>,
    },
}

impl<P: Into<PathBuf>> From<P> for UserTable {
    fn from(path: P) -> Self {
        Self::File(path.into())
    }
}

impl fmt::Display for UserTable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            Self::Csv { name, .. } => formatter.write_str(name),
        }
    }
}

impl UserTable {
    /// Reads the rows into the sink that `create_sink` returns for a header that it recognizes.
    /// If it recognizes none, the error names `expected_columns`.
    pub(super) fn read_rows<T: RowSink>(
        &self,
        expected_columns: &str,
        create_sink: impl Fn(&TableHeader) -> Option<Result<T, ParseError>>,
    ) -> Result<T> {
        let name = self.to_string();
        let sink = match self {
            Self::File(path) => open_file(path, SizeLimits::default())
                .and_then(|file| read_table(&name, file, expected_columns, create_sink)),
            Self::Csv { text, .. } => read_table(&name, &text[..], expected_columns, create_sink),
        };
        sink.map_err(|error| self.locate_error(error))
    }

    /// Adds this table's name to `error`.
    pub(super) fn locate_error(&self, error: ParseError) -> Error {
        error.with_file(&self.to_string()).into()
    }
}
