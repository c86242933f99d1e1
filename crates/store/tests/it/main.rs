//! The store, on simulated games.

mod file_versions;
mod format;
mod id_mapping;
mod inputs;
mod integrity;
mod properties;
mod snapshots;
mod support;
