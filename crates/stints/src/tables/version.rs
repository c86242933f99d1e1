//! The format version that every Parquet file records.

/// The version of the store's layout and columns. Every Parquet file records the version that
/// wrote it, under the metadata key `onfloor.format_version`.
pub const FORMAT_VERSION: u32 = 3;

pub(super) const FORMAT_VERSION_KEY: &str = "onfloor.format_version";
