//! The in-memory state of an update.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use onfloor_core::{GameId, OfficialGame, Player, Season};
use onfloor_ingest::PlayerRecord;
use onfloor_stints::tables::EventLog;
use rustc_hash::FxHashMap;

use super::report::UpdateReport;
use crate::{
    error::StoreError,
    layout::{ALTERNATE_EVENTS, EVENTS, ROSTER_OBSERVATIONS, Shard, format_season_path},
    provenance::{GameVersion, InputFile, InputKey, InputManifest, SeasonRecords, Sourced},
    settings::SolveSettings,
    solve_context::SolveContext,
    storage::{CheckLevel, IntegrityProblem, StoreReader},
};

/// Event logs by the fingerprint of their game version.
pub(super) type EventLogMap = FxHashMap<String, EventLog>;

/// An update in progress, which adds inputs to a store and removes them.
pub struct StoreUpdate<'a> {
    pub(super) settings: &'a SolveSettings,
    /// The state after the latest commit.
    pub(super) snapshot: StoreReader,
    pub(super) manifest: InputManifest,
    pub(super) context: SolveContext<'a>,
    pub(super) player_records: Vec<Sourced<PlayerRecord>>,
    pub(super) versions: BTreeMap<Season, Vec<GameVersion>>,
    /// The players whom each shard's feeds identify only by name.
    pub(super) resolved_names: BTreeMap<Shard, Vec<Player>>,
    /// The files that the next commit quarantines and rebuilds, by relative path.
    pub(super) damaged_files: BTreeMap<String, IntegrityProblem>,
    /// Each input whose records are lost, with their season, or `None` for its other records.
    pub(super) lost_records: BTreeSet<(InputKey, Option<Season>)>,
    /// The manifest paths of the files that this update has tried to import, successfully or not.
    pub(super) attempted_paths: Vec<String>,
    pub(super) pending: PendingChanges,
    pub(super) report: UpdateReport,
}

/// The changes that the next commit must apply.
#[derive(Default)]
pub(super) struct PendingChanges {
    /// All reference records of each season whose inputs have changed.
    pub season_records: BTreeMap<Season, SeasonRecords>,
    /// The events of the newly parsed game versions.
    pub event_logs: EventLogMap,
    /// The shards that must be rewritten because a game version or a file was removed.
    pub dirty_shards: BTreeSet<Shard>,
    /// The old and new ids of the stored games whose id changes.
    pub remapped_ids: BTreeSet<GameId>,
    /// The keys of the newly ingested inputs.
    pub new_inputs: BTreeSet<InputKey>,
    /// Whether nothing has changed since this update's latest commit. False before its first one.
    pub is_committed: bool,
}

impl<'a> StoreUpdate<'a> {
    /// Creates an update that has loaded nothing but the catalog.
    pub(super) fn new(snapshot: StoreReader, settings: &'a SolveSettings) -> Self {
        Self {
            settings,
            snapshot,
            manifest: InputManifest::default(),
            context: SolveContext::new(settings),
            player_records: Vec::new(),
            versions: BTreeMap::new(),
            resolved_names: BTreeMap::new(),
            damaged_files: BTreeMap::new(),
            lost_records: BTreeSet::new(),
            attempted_paths: Vec::new(),
            pending: PendingChanges::default(),
            report: UpdateReport::default(),
        }
    }

    /// Returns the merged official games of `season` as of the latest commit.
    pub fn iter_official_games(
        &self,
        season: Season,
    ) -> impl Iterator<Item = &OfficialGame> + Clone {
        self.context
            .official_games
            .values()
            .filter(move |game| game.id.season() == season)
    }

    /// Returns whether the catalog lists `relative_path` and the file passed verification.
    pub(super) fn is_intact(&self, relative_path: &str) -> bool {
        self.snapshot.has_file(relative_path) && !self.damaged_files.contains_key(relative_path)
    }

    /// Makes the next commit quarantine each file in a table directory that the catalog omits.
    ///
    /// # Errors
    ///
    /// Returns an error if a file cannot be read.
    pub fn quarantine_unexpected_files(&mut self) -> Result<(), StoreError> {
        for problem in self
            .snapshot
            .find_integrity_problems(CheckLevel::Metadata)?
        {
            self.damaged_files
                .insert(problem.relative_path.clone(), problem);
            self.pending.is_committed = false;
        }
        Ok(())
    }

    /// Lists the inputs whose records or events are lost, by latest ingestion.
    pub(super) fn list_lost_inputs(&self) -> Vec<&InputFile> {
        let mut lost_keys =
            BTreeSet::from_iter(self.lost_records.iter().map(|(key, _)| key.as_str()));
        for shard in &self.pending.dirty_shards {
            for (table, is_selected) in [(EVENTS, true), (ALTERNATE_EVENTS, false)] {
                if self.is_intact(&shard.format_path(table)) {
                    continue;
                }
                let lost_versions = self.get_versions(shard.season).iter().filter(|version| {
                    version.is_selected == is_selected
                        && !self.pending.event_logs.contains_key(&version.fingerprint)
                        && version.get_shard() == *shard
                });
                lost_keys.extend(lost_versions.map(|version| version.input_key.as_str()));
            }
        }
        let mut inputs = Vec::from_iter(&self.manifest.inputs);
        inputs.retain(|input| lost_keys.contains(input.key.as_str()));
        inputs.sort_by_key(|input| input.ingest_rank);
        inputs
    }

    pub(super) fn get_versions(&self, season: Season) -> &[GameVersion] {
        self.versions.get(&season).map_or(&[], Vec::as_slice)
    }

    /// Returns the reference records of `season` for modification, loading them if necessary. The
    /// next commit merges that season again.
    pub(super) fn edit_season_records(
        &mut self,
        season: Season,
    ) -> Result<&mut SeasonRecords, StoreError> {
        self.pending.is_committed = false;
        match self.pending.season_records.entry(season) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => {
                let is_stored = self
                    .snapshot
                    .has_file(&format_season_path(ROSTER_OBSERVATIONS, season));
                let records = if is_stored {
                    self.snapshot.read_season_records(season)?
                } else {
                    SeasonRecords::default()
                };
                Ok(entry.insert(records))
            }
        }
    }

    /// Removes every record and game version contributed by `input_keys`. Their manifest entries
    /// remain until the next commit, which deletes the entries that have no records.
    pub(super) fn retract_inputs(
        &mut self,
        input_keys: &BTreeSet<InputKey>,
    ) -> Result<(), StoreError> {
        let mut seasons = BTreeSet::new();
        for input in &mut self.manifest.inputs {
            if input_keys.contains(input.key.as_str()) {
                seasons.extend(std::mem::take(&mut input.seasons).into_keys());
            }
        }
        for season in seasons {
            let records = self.edit_season_records(season)?;
            records
                .games
                .retain(|record| !input_keys.contains(&record.input_key));
            records
                .roster_observations
                .retain(|record| !input_keys.contains(&record.input_key));
            let versions = self.versions.entry(season).or_default();
            let removed =
                versions.extract_if(.., |version| input_keys.contains(&version.input_key));
            self.pending
                .dirty_shards
                .extend(removed.map(|version| version.get_shard()));
        }
        self.lost_records
            .retain(|(key, _)| !input_keys.contains(key));
        self.player_records
            .retain(|record| !input_keys.contains(&record.input_key));
        self.pending.is_committed = false;
        Ok(())
    }
}
