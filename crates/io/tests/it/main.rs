//! Integration tests of the file formats.

mod limits;
mod parquet_types;
mod support;
