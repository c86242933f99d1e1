//! Loads the state of an update, and finds what is damaged or is of an earlier format. Nothing is
//! written until the update commits.

use std::collections::BTreeSet;

use onfloor_core::{CommandRef, Season, message};
use onfloor_stints::FORMAT_VERSION;

use super::state::StoreUpdate;
use crate::{
    error::StoreError,
    format_1::MERGED_INPUT_KEY,
    layout::{
        EVENTS, GAME_VERSIONS, INPUT_OFFICIAL_TABLES, PLAYER_GAMES, PLAYER_RECORDS_FILE,
        POSSESSIONS, RESOLVED_NAMES, ROSTER_OBSERVATIONS, STINTS, Shard, format_season_path,
        is_catalog_path,
    },
    provenance::{
        GameVersion, InputKey, InputManifest, InputPath, RELEASE_VERSION, RemovedPart,
        SeasonRecords, schemas,
    },
    settings::SolveSettings,
    storage::{CheckLevel, StoreWriter},
};

/// The input in which format 2 retained a copy of lost records, until they were ingested again.
const FORMAT_2_SALVAGE_KEY: &str = "salvaged-side-files";

impl<'a> StoreUpdate<'a> {
    /// Starts an update of the store that `writer` has open, and verifies every file. Its first
    /// commit migrates an earlier format, and rebuilds the missing and corrupt files.
    ///
    /// # Errors
    ///
    /// Returns an error if a store file cannot be read or has an unsupported version, if the
    /// manifest is lost, or if the store mixes files of different commits.
    pub fn open(writer: &'a StoreWriter, settings: &'a SolveSettings) -> Result<Self, StoreError> {
        let mut update = Self::new(writer.open_snapshot()?, settings);
        update.find_damaged_files()?;
        match update.snapshot.load_manifest()? {
            Some(manifest) => update.load_inputs(manifest)?,
            None => update.load_format_1_inputs()?,
        }
        update.manifest.written_by = RELEASE_VERSION.into();
        update.manifest.rules.clone_from(&settings.rule_overrides);
        update.context.update_minutes_tolerances(&update.versions);
        update.load_derived_tables()?;
        update.restore_lost_inputs()?;
        Ok(update)
    }

    fn find_damaged_files(&mut self) -> Result<(), StoreError> {
        for problem in self
            .snapshot
            .find_integrity_problems(CheckLevel::Checksum)?
        {
            self.snapshot.ensure_same_commit(&problem)?;
            // A file with any other name is never read or overwritten.
            if is_catalog_path(&problem.relative_path) || !problem.is_unexpected() {
                self.damaged_files
                    .insert(problem.relative_path.clone(), problem);
            }
        }
        Ok(())
    }

    /// Loads what the inputs of `manifest` contributed, and records whose contribution is lost.
    fn load_inputs(&mut self, manifest: InputManifest) -> Result<(), StoreError> {
        self.manifest = manifest;
        let has_intact = |tables: &[&str], season| {
            tables
                .iter()
                .all(|table| self.is_intact(&format_season_path(table, season)))
        };
        let record_tables = [&INPUT_OFFICIAL_TABLES[..], &[ROSTER_OBSERVATIONS]].concat();
        let seasons = self.list_input_seasons();
        let versions = self
            .snapshot
            .read_game_versions(|season| has_intact(&[GAME_VERSIONS], season))?;
        let lost_seasons: BTreeSet<(Season, bool)> = seasons
            .iter()
            .map(|&season| (season, has_intact(&record_tables, season)))
            .filter(|&(season, has_records)| !has_records || !has_intact(&[GAME_VERSIONS], season))
            .collect();
        self.add_versions(versions);
        let has_player_records = self.is_intact(PLAYER_RECORDS_FILE);
        if has_player_records {
            self.player_records = self
                .snapshot
                .read_table(PLAYER_RECORDS_FILE, schemas::read_player_records)?;
        }

        for input in &self.manifest.inputs {
            let mut lost_parts = Vec::from_iter(input.seasons.keys().copied().map(Some));
            lost_parts.retain(|&season| {
                input.is_lost || lost_seasons.iter().any(|&(lost, _)| season == Some(lost))
            });
            if input.listed_player_count > 0 && (input.is_lost || !has_player_records) {
                lost_parts.push(None);
            }
            let key = InputKey::from(&input.key);
            self.lost_records
                .extend(lost_parts.into_iter().map(|part| (key.clone(), part)));
        }
        for (season, has_records) in lost_seasons {
            if !has_records {
                self.pending
                    .season_records
                    .insert(season, SeasonRecords::default());
            }
            self.edit_season_records(season)?;
            let shards = self
                .snapshot
                .catalog
                .iter_table_shards()
                .map(|(_, shard)| shard);
            self.pending
                .dirty_shards
                .extend(shards.filter(|shard| {
                    shard.season == season && *shard != Shard::from_season(season)
                }));
        }
        if self.manifest.files.is_none() {
            self.migrate_format_2_inputs()?;
        }
        // Another release may merge records differently.
        if self.manifest.written_by != RELEASE_VERSION {
            for season in seasons {
                self.edit_season_records(season)?;
            }
        }
        Ok(())
    }

    /// Adds the fields that format 2 did not record to each input.
    fn migrate_format_2_inputs(&mut self) -> Result<(), StoreError> {
        let root = self.snapshot.root();
        for input in &mut self.manifest.inputs {
            if input.is_partial {
                input.removed_parts.insert(RemovedPart::Unknown);
            }
            if input.path.is_empty() {
                continue;
            }
            if input.path.starts_with("raw\\") {
                input.path = input.path.replace('\\', "/");
            }
            input.relative_path = InputPath::new(&root.join(&input.path), root).relative_path;
        }
        self.report_migration(2);
        // No commit is possible until the records that it stood in for are restored or removed.
        self.retract_inputs(&[FORMAT_2_SALVAGE_KEY.into()].into())
    }

    /// Infers the inputs from the public tables, which must be intact except for `events` and the
    /// tables that are solved from it.
    fn load_format_1_inputs(&mut self) -> Result<(), StoreError> {
        let is_source = |path: &&String| {
            let table = Shard::parse_path(path).map(|(table, _)| table);
            table.is_none_or(|table| ![EVENTS, STINTS, POSSESSIONS, PLAYER_GAMES].contains(&table))
        };
        if let Some(relative_path) = self.damaged_files.keys().find(is_source) {
            let path = self.snapshot.root().join(relative_path);
            return Err(StoreError::SourceLost { path });
        }
        let (manifest, versions) = self.snapshot.infer_inputs()?;
        self.manifest = manifest;
        self.add_versions(versions);
        self.player_records = self.snapshot.infer_player_records()?;
        for season in self.list_input_seasons() {
            self.edit_season_records(season)?;
        }
        let records = self.snapshot.infer_records()?;
        for game in records.games {
            self.edit_season_records(game.value.id.season())?
                .games
                .push(game);
        }
        for observation in records.roster_observations {
            let records = self.edit_season_records(observation.value.entry.season)?;
            records.roster_observations.push(observation);
        }
        if self.snapshot.format_version() == 1 {
            self.report_migration(1);
            self.report.add_repair(message![
                format!(
                    "format 1 recorded neither its rules nor its reference files, so their data is \
                     now one input, `{MERGED_INPUT_KEY}`, and the current rules apply; see "
                ),
                CommandRef::new("rules"),
            ]);
        }
        Ok(())
    }

    fn report_migration(&mut self, format_version: u32) {
        self.report.add_repair(message![
            format!(
                "the store was migrated from format {format_version} to {FORMAT_VERSION}; for this \
                 release's parser fixes, ingest again the files that "
            ),
            CommandRef::new("sources"),
            " marks",
        ]);
    }

    /// Schedules the damaged tables to be rebuilt, and loads the tables that remain current.
    fn load_derived_tables(&mut self) -> Result<(), StoreError> {
        let damaged_shards = Vec::from_iter(
            self.damaged_files
                .keys()
                .filter_map(|path| Shard::parse_path(path)),
        );
        for (table, shard) in damaged_shards {
            self.edit_season_records(shard.season)?;
            let is_listed = self.snapshot.has_file(&shard.format_path(table));
            if is_listed && shard != Shard::from_season(shard.season) {
                self.pending.dirty_shards.insert(shard);
            }
        }
        // A shard that is absent from an inferred catalog is reported by no integrity check.
        let shards = self.versions.values().flatten().map(GameVersion::get_shard);
        for shard in BTreeSet::from_iter(shards) {
            if !self.is_intact(&shard.format_path(EVENTS)) {
                self.pending.dirty_shards.insert(shard);
            }
        }

        let is_current = |season| !self.pending.season_records.contains_key(&season);
        self.context.official_games = self.snapshot.load_official_games(is_current)?;
        self.context.rosters = self.snapshot.load_rosters(is_current)?;
        for shard in self.snapshot.catalog.iter_shards(RESOLVED_NAMES) {
            let relative_path = shard.format_path(RESOLVED_NAMES);
            if self.is_intact(&relative_path) {
                let players = self
                    .snapshot
                    .read_table(&relative_path, schemas::read_resolved_names)?;
                self.resolved_names.insert(shard, players);
            }
        }
        Ok(())
    }

    fn list_input_seasons(&self) -> BTreeSet<Season> {
        let inputs = self.manifest.inputs.iter();
        inputs
            .flat_map(|input| input.seasons.keys().copied())
            .collect()
    }

    fn add_versions(&mut self, versions: Vec<GameVersion>) {
        for version in versions {
            self.versions
                .entry(version.source_id.season())
                .or_default()
                .push(version);
        }
    }
}
