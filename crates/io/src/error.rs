//! The error type of every reader and parser.

use std::{error::Error, fmt, io, path::PathBuf, sync::Arc};

use jiff::civil::Date;

/// A failure to read or parse input, with the file and the location at which it occurred.
#[derive(Debug, Clone, thiserror::Error)]
pub struct ParseError {
    /// The file name, followed by `:member` for an archive member. Empty until it is known.
    pub file: String,
    /// The position in the file, if the error has one.
    pub location: Option<InputLocation>,
    /// The reason for the failure.
    pub cause: ParseCause,
}

impl ParseError {
    /// Creates an error with no file or location.
    ///
    /// A `cause` of any type other than [`ParseCause`] is wrapped in
    /// [`ParseCause::InvalidContent`].
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> ParseError {
        match cause.into().downcast::<ParseCause>() {
            Ok(cause) => ParseError::from(*cause),
            Err(error) => ParseError::from(ParseCause::InvalidContent {
                error: error.into(),
            }),
        }
    }

    /// Sets the file name, unless the error already names a file or an archive member.
    #[must_use]
    pub fn with_file(mut self, file: &str) -> ParseError {
        if self.file.is_empty() {
            self.file = file.into();
        }
        self
    }

    /// Sets the position in the file.
    #[must_use]
    pub fn with_location(mut self, location: InputLocation) -> ParseError {
        self.location = Some(location);
        self
    }

    /// Converts an error from a decoder or an archive reader, which usually means corrupt input.
    pub(crate) fn from_stream_error(error: io::Error) -> ParseError {
        match error.downcast::<ParseCause>() {
            Ok(cause) => cause.into(),
            Err(error) => match error.kind() {
                io::ErrorKind::FileTooLarge | io::ErrorKind::IsADirectory => error.into(),
                _ => ParseError::from(ParseCause::CorruptStream {
                    error: Arc::new(error),
                }),
            },
        }
    }
}

impl From<ParseCause> for ParseError {
    fn from(cause: ParseCause) -> ParseError {
        ParseError {
            file: String::new(),
            location: None,
            cause,
        }
    }
}

impl From<io::Error> for ParseError {
    fn from(error: io::Error) -> ParseError {
        ParseError::from(ParseCause::Io {
            error: Arc::new(error),
        })
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(formatter, "{}: ", self.file)?;
        }
        if let Some(location) = &self.location {
            write!(formatter, "{location}: ")?;
        }
        write!(formatter, "{}", self.cause)
    }
}

/// A position in an input file. Lines and rows are numbered from 1.
#[derive(Debug, Clone, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum InputLocation {
    /// Line `number` of a CSV file or a worksheet, and optionally the name of a `column`.
    Line {
        number: u64,
        column: Option<Box<str>>,
    },
    /// Row `number` of a JSON or Parquet table, and optionally the name of a `column`.
    Row {
        number: u64,
        column: Option<Box<str>>,
    },
    /// The character at `line` and `column` of a JSON document.
    Character { line: usize, column: usize },
    /// The byte at `offset` in a text document.
    Byte { offset: usize },
}

impl fmt::Display for InputLocation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, number, column) = match self {
            Self::Line { number, column } => ("line", number, column),
            Self::Row { number, column } => ("row", number, column),
            Self::Character { line, column } => {
                return write!(formatter, "line {line} column {column}");
            }
            Self::Byte { offset } => return write!(formatter, "byte {offset}"),
        };
        write!(formatter, "{unit} {number}")?;
        if let Some(name) = column {
            write!(formatter, ", column {name}")?;
        }
        Ok(())
    }
}

/// The reason for a [`ParseError`].
#[derive(Debug, Clone, thiserror::Error)]
#[expect(
    missing_docs,
    reason = "each variant's message documents it and its fields"
)]
pub enum ParseCause {
    #[error("{error}")]
    Io { error: Arc<io::Error> },
    #[error("the file is empty")]
    EmptyFile,
    #[error("the file is truncated or corrupt ({error}); download it again")]
    CorruptStream { error: Arc<io::Error> },
    #[error("the data exceeds {limit_mb} MB (limits.unpacked_mb); split the file by season")]
    FileTooLarge { limit_mb: u64 },
    #[error(
        "the data expands to more than {base_mb} MB plus {max_ratio} times the size of the file; \
         remove repeated rows, or save the table as uncompressed CSV"
    )]
    ExpansionTooLarge { base_mb: u64, max_ratio: u64 },
    #[error("the document exceeds {limit_mb} MB (limits.document_mb); split it")]
    DocumentTooLarge { limit_mb: u64 },
    #[error("the text is not UTF-8; save the file as UTF-8")]
    InvalidUtf8,

    #[error(
        "{algorithm} compression is not supported; decompress the file, or use xz, gzip or zip"
    )]
    UnsupportedCompression { algorithm: &'static str },
    #[error("archives are nested more than {max_depth} levels deep")]
    ArchiveTooDeep { max_depth: u8 },
    #[error("the archive contains no data files")]
    EmptyArchive,
    #[error(
        "the member path `{}` points outside the archive; download the archive again",
        path.display()
    )]
    UnsafeMemberPath { path: PathBuf },
    #[error("the name of a member or a worksheet is longer than {max_bytes} bytes; rename it")]
    MemberNameTooLong { max_bytes: usize },

    #[error(
        "legacy or password-protected Excel workbooks are not supported; save the file as xlsx \
         without a password, or as CSV"
    )]
    UnsupportedWorkbook,
    #[error("cannot read the workbook ({detail}); save it again, or save it as CSV")]
    InvalidWorkbook { detail: String },
    #[error(
        "worksheet `{sheet_name}` extends to row {row_count} and column {column_count}, which is \
         too large for the size of the file; delete the cells outside the table"
    )]
    WorksheetTooLarge {
        sheet_name: String,
        row_count: u32,
        column_count: u32,
    },
    #[error("the values of the row exceed {limit_mb} MB")]
    ParquetRowTooLong { limit_mb: u64 },
    #[error("cannot read the Parquet file ({detail}); download it again, or save it as CSV")]
    InvalidParquet { detail: String },
    #[error("cannot read a value of type {data_type}; save the column as text or as numbers")]
    UnsupportedDataType { data_type: String },

    #[error("the JSON is malformed ({detail})")]
    MalformedJson { detail: String },
    #[error("the JSON is truncated ({detail}); download it again")]
    TruncatedJson { detail: String },
    #[error("the JSON is nested too deeply ({detail})")]
    JsonTooDeep { detail: String },
    #[error("the JSON does not have a supported structure ({detail})")]
    UnexpectedJsonType { detail: String },

    #[error("no header of {expected} was found; the file begins with `{prefix}`")]
    HeaderNotFound {
        expected: Box<str>,
        prefix: Box<str>,
    },
    #[error("no header of {expected} was found; the first columns are `{first_columns}`")]
    SchemaNotRecognized {
        expected: Box<str>,
        first_columns: Box<str>,
    },
    #[error(
        "the file contains more than one matching table ({first_table} and {second_table}); save \
         the intended table as a separate file"
    )]
    MultipleTables {
        first_table: Box<str>,
        second_table: Box<str>,
    },
    #[error("the table has a header but no rows")]
    NoRows,
    #[error("the column {} is missing", aliases.join(" or "))]
    MissingColumn { aliases: Vec<String> },
    #[error("the row exceeds {limit_mb} MB; check for an unclosed quote")]
    RowTooLong { limit_mb: u64 },
    #[error(
        "the row has {field_count} fields, but the header has {column_count}; the file may be \
         truncated"
    )]
    TooFewFields {
        field_count: usize,
        column_count: usize,
    },
    #[error(
        "the row has {field_count} fields, but the header has {column_count}; check for a missing \
         quote"
    )]
    TooManyFields {
        field_count: usize,
        column_count: usize,
    },
    #[error("the row has {value_count} values, but the header has {column_count} columns")]
    RowLengthMismatch {
        value_count: usize,
        column_count: usize,
    },

    #[error("{cause}; the row was skipped{}", format_other_rows(*row_count))]
    RowsSkipped {
        cause: Box<ParseCause>,
        row_count: usize,
    },

    #[error("the value is missing")]
    MissingValue,
    #[error("`{text}` is not a number")]
    InvalidNumber { text: String },
    #[error("`{text}` is not an integer in the expected range, with all of its digits")]
    InvalidInteger { text: String },
    #[error("`{text}` is not a date; use the format YYYY-MM-DD")]
    InvalidDate { text: String },
    #[error("`{text}` could be {month_first} or {day_first}; use the format YYYY-MM-DD")]
    AmbiguousDate {
        text: String,
        month_first: Date,
        day_first: Date,
    },
    /// The format is valid, but the caller's parser rejected the content. `error` can be downcast
    /// to that parser's error type.
    #[error("{error}")]
    InvalidContent { error: Arc<dyn Error + Send + Sync> },
}

fn format_other_rows(row_count: usize) -> String {
    match row_count {
        0 | 1 => String::new(),
        _ => format!(", with {} more", row_count - 1),
    }
}
