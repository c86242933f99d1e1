//! Collects the rendered tables, and compares them with those that the manifest records.

use std::collections::BTreeMap;

use onfloor_api::extension::ExtensionStore;
use onfloor_core::{Diagnostic, Severity, message};
use onfloor_render::{Format, RecordBatch, render, render_rounded_csv};

use super::{files::TableFiles, omission_reason::OmissionReason};
use crate::{
    data_loss::DataLoss,
    error::PublishError,
    manifest::{
        MANIFEST_FILE_NAME, Manifest,
        inputs::{TableInputs, find_shortfalls},
        list_table_paths,
    },
    request::PublishRequest,
};

/// The requested tables, each either regenerated or omitted.
#[derive(Default)]
pub struct TableSet {
    regenerated: BTreeMap<String, TableInputs>,
    omitted: BTreeMap<String, OmissionReason>,
    files: TableFiles,
}

impl TableSet {
    pub fn add_table(
        &mut self,
        name: &str,
        inputs: TableInputs,
        csv_table: &RecordBatch,
        markdown_table: &RecordBatch,
    ) {
        let texts = [
            render_rounded_csv(csv_table),
            render(markdown_table, Format::Markdown),
        ];
        self.files
            .extend(list_table_paths(name).into_iter().zip(texts.map(Some)));
        self.regenerated.insert(name.into(), inputs);
    }

    pub fn omit_table(&mut self, name: &str, reason: OmissionReason) {
        self.omitted.insert(name.into(), reason);
    }

    pub fn regenerated_count(&self) -> usize {
        self.regenerated.len()
    }

    /// Compares these tables with the `published` inputs of the requested tables.
    pub fn find_data_loss(&self, published: &BTreeMap<String, TableInputs>) -> DataLoss {
        let mut loss = DataLoss::default();
        for (name, published_inputs) in published {
            if let Some(inputs) = self.regenerated.get(name) {
                for (key, shortfall) in find_shortfalls(published_inputs, inputs) {
                    let (_, table_names) =
                        loss.inputs.entry(key).or_insert((shortfall, Vec::new()));
                    table_names.push(name.clone());
                }
            } else if let Some(reason) = self.omitted.get(name) {
                loss.omitted_tables
                    .push((name.clone(), reason.to_message()));
            } else {
                loss.obsolete_tables.push(name.clone());
            }
        }
        loss
    }

    /// Fails if one of `request.table_prefixes` selects no table that is regenerated or
    /// `published`. Outside a check, a table that only needs more games also counts.
    pub fn validate_prefixes(
        &self,
        request: &PublishRequest,
        published: &BTreeMap<String, TableInputs>,
    ) -> Result<(), PublishError> {
        for prefix in &request.table_prefixes {
            let mut names = self.regenerated.keys().chain(published.keys());
            if names.any(|name| name.starts_with(prefix)) {
                continue;
            }
            let reason = self
                .omitted
                .iter()
                .find_map(|(name, reason)| name.starts_with(prefix).then_some(reason));
            if request.check || !matches!(reason, Some(OmissionReason::InsufficientGames { .. })) {
                return Err(PublishError::NoMatchingTable {
                    prefix: prefix.clone(),
                    reason: reason.map(OmissionReason::to_message),
                });
            }
        }
        Ok(())
    }

    /// Logs each omitted table that is not `published`. The others are a [`DataLoss`].
    pub fn log_omissions(&self, store: &ExtensionStore, published: &BTreeMap<String, TableInputs>) {
        let diagnostics: Vec<Diagnostic> = self
            .omitted
            .iter()
            .filter(|&(name, _)| !published.contains_key(name))
            .map(|(name, reason)| {
                let message = message![format!("not published: {name}: "), reason.to_message()];
                Diagnostic::new(Severity::Info, message)
            })
            .collect();
        store.log_batch(&diagnostics);
    }

    /// Returns the files that replace the `published` tables. They include `manifest`, to which
    /// these tables are added.
    pub fn into_files(
        mut self,
        published: &BTreeMap<String, TableInputs>,
        mut manifest: Manifest,
    ) -> Result<TableFiles, PublishError> {
        for relative_path in published.keys().flat_map(|name| list_table_paths(name)) {
            self.files.entry(relative_path).or_insert(None);
        }
        manifest.tables.extend(self.regenerated);
        self.files
            .insert(MANIFEST_FILE_NAME.into(), Some(manifest.to_json()?));
        Ok(self.files)
    }
}
