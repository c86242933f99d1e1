//! Removes files, games and seasons from a store.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    path::{Path, PathBuf},
};

use onfloor_core::{GameId, Season};

use super::state::StoreUpdate;
use crate::{
    error::StoreError,
    provenance::{
        GameVersion, InputFile, InputKey, InputLocator, RemovedPart, Sourced, map_to_league_ids,
    },
};

/// The data to remove from a store.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RemovalTarget {
    /// Every input that was ingested from this file or from under this directory, which need not
    /// still exist. A prefix of an input's SHA-256 selects that one version of a file.
    File(PathBuf),
    /// Every version of this game's plays, or its official records if it has no plays.
    Game(GameId),
    /// All plays and reference records of this season.
    Season(Season),
}

/// What removing each game removes: parts of inputs, with each input's index in the manifest.
type PartsByGame = BTreeMap<GameId, Vec<(usize, RemovedPart)>>;

impl StoreUpdate<'_> {
    /// Returns a predicate that is true for a path that selects any input as a
    /// [`RemovalTarget::File`].
    pub fn build_input_filter(&self) -> impl Fn(&Path) -> bool {
        let inputs = &self.manifest.inputs;
        let locator = InputLocator::new(inputs);
        move |path| {
            !locator
                .find_selected(path, inputs, self.snapshot.root())
                .is_empty()
        }
    }

    /// Removes `targets`, and returns for each the inputs that it came from, which are none if the
    /// store does not contain it. The removal is committed by [`StoreUpdate::finish`].
    ///
    /// # Errors
    ///
    /// Returns an error if the reference records of an affected season cannot be read.
    pub fn remove_targets(
        &mut self,
        targets: &[RemovalTarget],
    ) -> Result<Vec<Vec<InputFile>>, StoreError> {
        let root = &self.snapshot.root().to_owned();
        let locator = InputLocator::new(&self.manifest.inputs);
        let mut parts_by_season = BTreeMap::<Season, PartsByGame>::new();
        let mut retracted_keys = BTreeSet::new();
        let mut inputs_by_target = Vec::new();
        for target in targets {
            let mut indices = BTreeSet::new();
            let mut parts = Vec::new();
            match target {
                RemovalTarget::File(path) => {
                    let inputs = &self.manifest.inputs;
                    indices = locator.find_selected(path, inputs, root);
                    retracted_keys.extend(
                        indices
                            .iter()
                            .map(|&index| InputKey::from(&inputs[index].key)),
                    );
                }
                &RemovalTarget::Season(season) => {
                    self.edit_season_records(season)?;
                    self.lost_records
                        .retain(|(_, lost_season)| *lost_season != Some(season));
                    let inputs = self.manifest.inputs.iter().enumerate();
                    let inputs = inputs.filter(|(_, input)| input.seasons.contains_key(&season));
                    parts.extend(inputs.map(|(index, _)| (index, RemovedPart::Season(season))));
                }
                RemovalTarget::Game(id) => {
                    let parts_by_game = match parts_by_season.entry(id.season()) {
                        Entry::Occupied(entry) => entry.into_mut(),
                        Entry::Vacant(entry) => entry.insert(self.collect_parts(id.season())?),
                    };
                    parts = parts_by_game.get(id).cloned().unwrap_or_default();
                }
            }
            let inputs = &mut self.manifest.inputs;
            for (index, part) in parts {
                inputs[index].is_partial = true;
                inputs[index].removed_parts.insert(part);
                indices.insert(index);
            }
            inputs_by_target.push(Vec::from_iter(
                indices
                    .into_iter()
                    .map(|index| inputs[index].with_store_directory(root)),
            ));
        }
        self.retract_inputs(&retracted_keys)?;
        Ok(inputs_by_target)
    }

    /// Removes every input. The removal is committed by [`StoreUpdate::finish`].
    ///
    /// # Errors
    ///
    /// Returns an error if the reference records of a season cannot be read.
    pub fn remove_all_inputs(&mut self) -> Result<(), StoreError> {
        let inputs = self.manifest.inputs.iter();
        self.retract_inputs(&inputs.map(|input| InputKey::from(&input.key)).collect())
    }

    /// Collects the plays, or else the records, of each game of `season`, under all of its ids.
    fn collect_parts(&mut self, season: Season) -> Result<PartsByGame, StoreError> {
        self.edit_season_records(season)?;
        let inputs = self.manifest.build_index();
        let versions = self.get_versions(season);
        let records = &self.pending.season_records[&season].games;
        let league_ids = map_to_league_ids(records.iter().map(|record| &record.value), versions);
        let add_part =
            |parts_by_game: &mut PartsByGame, key: &str, id: &GameId, part: RemovedPart| {
                for id in league_ids.get(id).into_iter().chain([id]) {
                    let parts = parts_by_game.entry(id.clone()).or_default();
                    parts.push((inputs.get_order(key).first, part.clone()));
                }
            };
        let mut record_parts = PartsByGame::new();
        for Sourced { input_key, value } in records {
            add_part(
                &mut record_parts,
                input_key,
                &value.id,
                RemovedPart::Record(value.id.clone()),
            );
        }
        let mut play_parts = PartsByGame::new();
        for GameVersion {
            input_key,
            source_id,
            ..
        } in versions
        {
            add_part(
                &mut play_parts,
                input_key,
                source_id,
                RemovedPart::Plays(source_id.clone()),
            );
        }
        record_parts.extend(play_parts);
        Ok(record_parts)
    }
}
