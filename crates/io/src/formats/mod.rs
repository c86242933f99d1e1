//! One reader for each file format.

pub(crate) mod csv;
pub(crate) mod json;
pub(crate) mod json_rows;
pub(crate) mod json_tables;
pub(crate) mod parquet;
pub(crate) mod xlsx;
