//! Format-independent headers, rows and cells, so that a table's parser is written once.

pub(crate) mod date_formats;
pub(crate) mod dates;
pub(crate) mod header;
pub(crate) mod row;
pub(crate) mod skipped_rows;
