//! `manifest.json`, which records the settings and inputs of each published table.

mod file;
pub mod inputs;

pub use file::{MANIFEST_FILE_NAME, Manifest, list_table_paths};
