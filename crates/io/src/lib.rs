//! File input and output: atomic writes, checksums, decompression, and CSV, JSON, Parquet and xlsx
//! files read as rows. [`BatchBuilder`] builds the Arrow record batches that other crates write.
//!
//! A file's format is detected from its content, never from its name. This crate knows nothing of
//! data providers: the caller inspects each [`TableHeader`] and supplies a [`RowSink`].
//!
//! ```
//! use onfloor_io::{ColumnIndex, ParseError, RowSink, TableRow, read_table};
//!
//! struct PointTotal {
//!     column: ColumnIndex,
//!     total: u32,
//! }
//!
//! impl RowSink for PointTotal {
//!     fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
//!         self.total += row.parse_integer(self.column)?.unwrap_or(0);
//!         Ok(())
//!     }
//! }
//!
//! let csv = "A title\n\nteam;PTS\nBOS;126\nPHI;117\n";
//! let sink = read_table("scores.csv", csv.as_bytes(), "a score table", |header| {
//!     let column = header.find_column("points|pts");
//!     column.is_present().then_some(Ok(PointTotal { column, total: 0 }))
//! })?;
//! assert_eq!(sink.total, 243);
//! # Ok::<(), ParseError>(())
//! ```

mod archive;
mod batch;
mod budget;
mod checksum;
mod error;
mod file;
mod formats;
mod limits;
mod path;
mod plural;
mod read_table;
mod stream;
mod table;

pub use archive::{Document, visit_documents};
pub use arrow_array::RecordBatch;
pub use batch::{
    BatchBuilder, Cell, assemble_batch, date_from_epoch_days, is_high_cardinality, strip_metadata,
};
pub use budget::{InputBudget, LimitedSink};
pub use checksum::{
    compute_checksum, compute_file_checksum, compute_file_sha256, compute_sha256, prepend_checksum,
    read_with_sha256, strip_verified_checksum,
};
pub use error::{InputLocation, ParseCause, ParseError};
pub use file::{open_file, read_text_file, write_atomically};
pub use formats::{
    csv::read_csv,
    json::{convert_json_error, convert_json_lines},
    json_rows::JsonRows,
    parquet::read_parquet,
};
pub use limits::SizeLimits;
pub use path::{is_contained_path, is_ignored_file};
pub use plural::pluralize;
pub use read_table::read_table;
pub use stream::{TextFormat, detect_text_format, read_text_document};
pub use table::{
    dates::{DateCandidates, DateColumn, DateConvention},
    header::{ColumnIndex, TableHeader},
    row::{RowSink, TableRow},
    skipped_rows::SkippedRows,
};
