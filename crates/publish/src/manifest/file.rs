//! The manifest's schema, and its JSON encoding.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use onfloor_api::{Result, extension::ExtensionStore};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::inputs::TableInputs;
use crate::error::PublishError;

pub const MANIFEST_FILE_NAME: &str = "manifest.json";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of onfloor that generated every table.
    pub version: String,
    pub seed: u64,
    pub settings: Value,
    /// The inputs of each table, by the table's name.
    pub tables: BTreeMap<String, TableInputs>,
}

/// Returns the relative paths of the CSV file and the Markdown file of the table `name`.
pub fn list_table_paths(name: &str) -> [String; 2] {
    [format!("{name}.csv"), format!("{name}.md")]
}

impl Manifest {
    /// Creates a manifest of `tables` with this version and the settings of `store`.
    pub fn new(store: &ExtensionStore, tables: BTreeMap<String, TableInputs>) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            seed: store.publish_settings().seed,
            settings: store.serialize_result_settings(),
            tables,
        }
    }

    /// Loads the manifest in `output_directory`, or returns an empty one if there is none.
    pub fn load(output_directory: &Path) -> Result<Self> {
        let path = output_directory.join(MANIFEST_FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = onfloor_io::read_text_file(&path)?;
        Self::parse(&text).map_err(|cause| PublishError::InvalidManifest { path, cause }.into())
    }

    fn parse(text: &str) -> serde_json::Result<Self> {
        let manifest: Self = serde_json::from_str(text)?;
        // A publication may remove the files of these tables.
        let is_invalid = |name: &&String| !onfloor_io::is_contained_path(Path::new(name));
        if let Some(name) = manifest.tables.keys().find(is_invalid) {
            let message = format!("the table {name} is not inside the output directory");
            return Err(serde::de::Error::custom(message));
        }
        Ok(manifest)
    }

    pub fn to_json(&self) -> Result<String, PublishError> {
        let json =
            serde_json::to_string_pretty(self).map_err(|cause| PublishError::Serialization {
                relative_path: MANIFEST_FILE_NAME.into(),
                cause,
            })?;
        Ok(json + "\n")
    }

    /// Fails if this manifest has tables, which were generated under `published`, and a different
    /// version or settings.
    pub fn ensure_same_settings(&self, published: &Self) -> Result<(), PublishError> {
        // Parsing can change the last bit of a float, so both sides must have been parsed.
        let settings = serde_json::from_str(&self.settings.to_string()).unwrap_or_default();
        let mut changed_keys = Vec::new();
        if self.version != published.version {
            changed_keys.push("version".into());
        }
        collect_changed_keys(
            "settings",
            &settings,
            &published.settings,
            &mut changed_keys,
        );
        if self.tables.is_empty() || changed_keys.is_empty() {
            return Ok(());
        }
        Err(PublishError::MixedSettings {
            changed_keys,
            unselected_count: self.tables.len(),
        })
    }
}

/// Appends the dotted path of each value under `key` that differs between `left` and `right`.
fn collect_changed_keys(key: &str, left: &Value, right: &Value, changed_keys: &mut Vec<String>) {
    if let (Value::Object(left_fields), Value::Object(right_fields)) = (left, right) {
        for name in BTreeSet::from_iter(left_fields.keys().chain(right_fields.keys())) {
            collect_changed_keys(
                &format!("{key}.{name}"),
                &left[name],
                &right[name],
                changed_keys,
            );
        }
    } else if left != right {
        changed_keys.push(key.into());
    }
}
