//! Adds parsed inputs to the manifest, and their records to the pending changes.

use std::collections::BTreeSet;

use onfloor_stints::tables::EventLog;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{parsed_input::ParsedInput, state::StoreUpdate};
use crate::{
    error::StoreError,
    provenance::{InputKey, InputLocator, RosterObservation, Sourced},
};

impl StoreUpdate<'_> {
    /// Adds the newly ingested `parsed_inputs`. Each replaces an earlier ingestion of the same
    /// content, and becomes the latest version of its file.
    pub(super) fn register_inputs(
        &mut self,
        mut parsed_inputs: Vec<ParsedInput>,
    ) -> Result<(), StoreError> {
        retain_last_occurrences(&mut parsed_inputs);
        let locator = InputLocator::new(&self.manifest.inputs);
        let root = self.snapshot.root().to_owned();
        let mut replaced_keys = BTreeSet::new();
        let mut claimed_indices = FxHashSet::default();
        for parsed in &parsed_inputs {
            let input = &parsed.input;
            let inputs = &mut self.manifest.inputs;
            let mut indices = locator.find_versions(input, &parsed.earlier_paths, inputs, &root);
            indices.retain(|&index| claimed_indices.insert(index));
            for &index in &indices {
                let earlier = &mut inputs[index];
                earlier.replaced_by = (earlier.path != input.path).then(|| input.path.clone());
                if earlier.sha256 == input.sha256 {
                    replaced_keys.insert(InputKey::from(&earlier.key));
                }
            }
            // The latest version takes the position of the file's first ingestion.
            inputs.push(input.clone());
            if let Some(&first_index) = indices.first() {
                let last_index = inputs.len() - 1;
                inputs.swap(first_index, last_index);
            }
            self.pending.new_inputs.insert(InputKey::from(&input.key));
        }
        self.retract_inputs(&replaced_keys)?;
        let mut seen_keys = FxHashSet::default();
        self.manifest
            .inputs
            .retain(|input| seen_keys.insert(input.key.clone()));
        self.replace_contributions(parsed_inputs)
    }

    /// Replaces the manifest entry and all records of each of `parsed_inputs`, by key.
    pub(super) fn replace_contributions(
        &mut self,
        parsed_inputs: Vec<ParsedInput>,
    ) -> Result<(), StoreError> {
        let entries: FxHashMap<&str, _> = parsed_inputs
            .iter()
            .map(|parsed| (parsed.input.key.as_str(), &parsed.input))
            .collect();
        self.retract_inputs(&entries.keys().map(|&key| key.into()).collect())?;
        for input in &mut self.manifest.inputs {
            if let Some(entry) = entries.get(input.key.as_str()) {
                input.clone_from(entry);
            }
        }
        for parsed in parsed_inputs {
            self.add_records(parsed)?;
        }
        Ok(())
    }

    fn add_records(&mut self, parsed: ParsedInput) -> Result<(), StoreError> {
        let ParsedInput {
            input,
            contents,
            versions,
            ..
        } = parsed;
        for game in contents.official {
            let records = self.edit_season_records(game.id.season())?;
            records.games.push(Sourced::new(&input.key, game));
        }
        for (game_id, entry) in contents.rosters {
            let records = self.edit_season_records(entry.season)?;
            let observation = RosterObservation {
                game_id: Some(game_id),
                entry,
            };
            records
                .roster_observations
                .push(Sourced::new(&input.key, observation));
        }
        for record in contents.players {
            self.player_records.push(Sourced::new(&input.key, record));
        }
        for (version, (play_by_play, _)) in versions.into_iter().zip(contents.games) {
            let season = version.source_id.season();
            // Game versions affect the merge, so their season is merged again even with no records.
            self.edit_season_records(season)?;
            let event_log = EventLog {
                participants: play_by_play.participants,
                events: play_by_play.events,
            };
            self.pending
                .event_logs
                .insert(version.fingerprint.clone(), event_log);
            self.versions.entry(season).or_default().push(version);
        }
        Ok(())
    }
}

/// Removes each input whose key occurs again later in `parsed_inputs`.
fn retain_last_occurrences(parsed_inputs: &mut Vec<ParsedInput>) {
    let mut seen_keys = FxHashSet::default();
    parsed_inputs.reverse();
    parsed_inputs.retain(|parsed| seen_keys.insert(parsed.input.key.clone()));
    parsed_inputs.reverse();
}
