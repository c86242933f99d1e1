//! Merges layers of settings over the defaults.
//!
//! The defaults are also the schema: each key of each layer is checked against them, so that an
//! error names its layer and suggests a key. That traversal is the merge, and it records which keys
//! were set explicitly, so a configuration library would not replace it.

use std::{collections::BTreeSet, path::Path};

use toml::{Table, Value};

use super::sources::{parse_built_in_toml, read_toml_file};
use crate::{
    error::{Result, SettingsError, SettingsOrigin},
    suggestion::Suggestion,
};

/// A partial table of settings, with its origin.
pub(super) struct SettingsLayer {
    origin: SettingsOrigin,
    values: Table,
}

impl SettingsLayer {
    pub fn from_built_in(text: &str) -> Result<Self> {
        Ok(Self {
            origin: SettingsOrigin::BuiltIn,
            values: parse_built_in_toml(text)?,
        })
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        Ok(Self {
            origin: SettingsOrigin::File(path.into()),
            values: read_toml_file(path)?,
        })
    }

    pub fn from_assignment(assignment: &str) -> Result<Self> {
        let Some((key, value)) = assignment.split_once('=') else {
            let assignment = assignment.into();
            return Err(SettingsError::MalformedAssignment { assignment }.into());
        };
        let origin = SettingsOrigin::Assignment(assignment.into());
        // A shell strips the quotes from a string, so a value that is not TOML is a string.
        let values = toml::from_str(assignment)
            .or_else(|_| toml::from_str(&format!("{key} = {}", Value::from(value))))
            .map_err(|cause| SettingsError::InvalidToml {
                origin: origin.clone(),
                cause: Box::new(cause),
            })?;
        Ok(Self { origin, values })
    }

    /// Overwrites `target` with this layer's values, and returns the dotted keys that it sets.
    pub fn merge_into(&self, target: &mut Table) -> Result<BTreeSet<String>> {
        let mut keys = BTreeSet::new();
        self.merge_table(target, &self.values, "", &mut keys)?;
        Ok(keys)
    }

    /// A key that `target` does not have is an error, except in a table of HTTP headers.
    fn merge_table(
        &self,
        target: &mut Table,
        source: &Table,
        prefix: &str,
        keys: &mut BTreeSet<String>,
    ) -> Result<()> {
        for (key, value) in source {
            keys.insert(format!("{prefix}{key}"));
            match (target.get_mut(key), value) {
                (Some(Value::Table(target)), Value::Table(source)) => {
                    self.merge_table(target, source, &format!("{prefix}{key}."), keys)?;
                }
                (Some(target @ Value::Array(_)), value) if !value.is_array() => {
                    *target = vec![value.clone()].into();
                }
                (Some(target), value) => *target = value.clone(),
                (None, value) if prefix.ends_with("headers.") => {
                    target.insert(key.clone(), value.clone());
                }
                (None, _) => {
                    return Err(SettingsError::UnknownKey {
                        origin: self.origin.clone(),
                        key: format!("{prefix}{key}"),
                        suggestion: suggest_key(target, prefix, key),
                    }
                    .into());
                }
            }
        }
        Ok(())
    }
}

/// Suggests `key` in a subtable of `table` that has it, or else the most similar key of `table`.
fn suggest_key(table: &Table, prefix: &str, key: &str) -> Suggestion {
    let subtable = table.iter().find(|(_, value)| {
        value
            .as_table()
            .is_some_and(|subtable| subtable.contains_key(key))
    });
    match subtable {
        Some((name, _)) => Suggestion(Some(format!("{prefix}{name}.{key}"))),
        None => Suggestion::find_closest(key, table.keys().map(String::as_str)),
    }
}
