//! Parses stored inputs again, if their files still exist with the same content.

use std::path::PathBuf;

use onfloor_io::pluralize;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    file_discovery::{DiscoveredFile, split_into_batches},
    parsed_input::ParsedInput,
    report::UpdateReport,
    state::StoreUpdate,
};
use crate::{
    error::StoreError,
    provenance::{InputFile, RemovedPart},
};

impl StoreUpdate<'_> {
    /// Solves the games that are out of date, commits the pending changes and returns the report.
    /// Then applies this release's parsers to the files in the store that an earlier one parsed.
    ///
    /// # Errors
    ///
    /// Returns [`StoreError::InputsRequired`], and changes nothing, if damage has destroyed data of
    /// an input that was neither ingested again nor removed. Returns another error if a store file
    /// cannot be read or written.
    pub fn finish(mut self) -> Result<UpdateReport, StoreError> {
        if self.report.has_only_errors() {
            self.report.repairs.clear();
            return Ok(self.report);
        }
        self.rebuild_and_commit()?;
        let mut inputs = self.manifest.inputs.clone();
        inputs.retain(|input| input.has_outdated_parser() && input.is_in_store());
        let files = Vec::from_iter(inputs.iter().map(|input| {
            let path = self.snapshot.root().join(&input.path);
            let byte_count = path.metadata().map_or(0, |metadata| metadata.len());
            DiscoveredFile::new(path, byte_count)
        }));
        let mut remaining_inputs = inputs.into_iter();
        for batch in split_into_batches(&files) {
            self.reimport_inputs(remaining_inputs.by_ref().take(batch.len()).collect())?;
            self.rebuild_and_commit()?;
        }
        Ok(self.report)
    }

    /// Parses again each input that has lost data, if its file still exists.
    pub(super) fn restore_lost_inputs(&mut self) -> Result<(), StoreError> {
        let inputs = self.list_lost_inputs().into_iter().cloned().collect();
        self.reimport_inputs(inputs)
    }

    /// Replaces the contribution of each of `inputs` whose file is found. Its entry in the manifest
    /// retains its position, rank and name.
    fn reimport_inputs(&mut self, mut inputs: Vec<InputFile>) -> Result<(), StoreError> {
        inputs.retain(|input| !input.removed_parts.contains(&RemovedPart::Unknown));
        let mut versions_by_input = FxHashMap::<&str, Vec<_>>::default();
        for version in self
            .versions
            .values()
            .flatten()
            .filter(|_| !inputs.is_empty())
        {
            versions_by_input
                .entry(&version.input_key)
                .or_default()
                .push(version);
        }
        let parse_input = |mut input: InputFile| {
            let versions = versions_by_input
                .get(input.key.as_str())
                .map_or(&[][..], Vec::as_slice);
            // Only the game versions record the repair level of an input of an earlier format.
            input.repair_level = versions
                .first()
                .map_or(input.repair_level, |version| version.repair_level);
            let was_partial = input.is_partial;
            let path = self.find_unchanged_file(&input)?;
            let parsed = ParsedInput::from_entry(input, &path, self.settings).ok()?;
            // Other limits or another parser must not drop a game that the input had.
            let has_no_new_error = was_partial && parsed.versions.len() >= versions.len();
            (parsed.contents.errors.is_empty() || has_no_new_error).then_some(parsed)
        };
        let parsed_inputs: Vec<_> = inputs.into_par_iter().filter_map(parse_input).collect();
        if !parsed_inputs.is_empty() {
            let file_count = pluralize(parsed_inputs.len(), "input file");
            self.report.add_repair(format!("parsed {file_count} again"));
            self.replace_contributions(parsed_inputs)?;
        }
        Ok(())
    }

    fn find_unchanged_file(&self, input: &InputFile) -> Option<PathBuf> {
        input.find_files(self.snapshot.root()).find(|path| {
            onfloor_io::compute_file_sha256(path).is_ok_and(|hash| hash == input.sha256)
        })
    }
}
