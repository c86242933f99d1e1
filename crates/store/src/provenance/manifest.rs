//! The manifest: the ordered list of a store's inputs, stored as `inputs/ledger.json`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::input_file::InputFile;
use crate::settings::RuleOverrides;

/// The size and checksum of a file's content.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileChecksum {
    #[serde(rename = "bytes")]
    pub byte_count: u64,
    pub checksum: String,
}

impl FileChecksum {
    pub fn from_content(content: &[u8]) -> Self {
        Self {
            byte_count: content.len() as u64,
            checksum: onfloor_io::compute_checksum(content),
        }
    }
}

/// The position of an input among the others. A greater value is later.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct IngestOrder {
    /// The position by the first ingestion of its path.
    pub first: usize,
    /// The position by latest ingestion.
    pub latest: usize,
}

/// The inputs of a store, and the rule overrides that its games are solved with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct InputManifest {
    /// The release that last wrote the store. Empty in format 2.
    #[serde(default)]
    pub written_by: String,
    pub rules: RuleOverrides,
    /// The inputs in order of first ingestion.
    pub inputs: Vec<InputFile>,
    /// The checksum of each table file, from which the catalog is derived. `None` in format 2.
    pub files: Option<BTreeMap<String, Option<FileChecksum>>>,
}

impl InputManifest {
    pub fn build_index(&self) -> InputIndex<'_> {
        let mut entries = FxHashMap::default();
        let mut version_counts = FxHashMap::default();
        for (index, input) in self.inputs.iter().enumerate() {
            let order = IngestOrder {
                first: index,
                latest: input.ingest_rank,
            };
            entries.insert(input.key.as_str(), (input, order));
            *version_counts.entry(input.latest_path()).or_default() += 1;
        }
        InputIndex {
            entries,
            version_counts,
        }
    }

    /// Renumbers the ranks from 1, so that the manifest depends on the order of the inputs and not
    /// on the number of ingestions.
    pub fn normalize_ranks(&mut self) {
        let mut inputs: Vec<&mut InputFile> = self.inputs.iter_mut().collect();
        inputs.sort_by_key(|input| input.ingest_rank);
        for (rank, input) in (1..).zip(inputs) {
            input.ingest_rank = rank;
        }
    }
}

/// A lookup table from input keys to the entries of an [`InputManifest`].
pub(crate) struct InputIndex<'a> {
    entries: FxHashMap<&'a str, (&'a InputFile, IngestOrder)>,
    /// The number of inputs that have each [`InputFile::latest_path`].
    version_counts: FxHashMap<&'a str, usize>,
}

impl<'a> InputIndex<'a> {
    pub fn get_input(&self, key: &str) -> Option<&'a InputFile> {
        Some(self.entries.get(key)?.0)
    }

    /// Returns the order of the input `key`, or the earliest order if there is no such input.
    pub fn get_order(&self, key: &str) -> IngestOrder {
        let entry = self.entries.get(key);
        entry.map(|&(_, order)| order).unwrap_or_default()
    }

    /// Returns the path and the rank of the input `key`, if it is one of several versions of a
    /// file.
    pub fn get_file_version(&self, key: &str) -> Option<(&'a str, usize)> {
        let input = self.get_input(key)?;
        let path = input.latest_path();
        (!path.is_empty() && self.version_counts[path] > 1).then_some((path, input.ingest_rank))
    }
}
