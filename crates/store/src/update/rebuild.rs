//! Rebuilds every table that depends on the changed inputs, and commits them in one transaction.

use std::collections::BTreeMap;

use onfloor_core::{PlayerRegistry, Season};
use onfloor_io::ParseError;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::state::{PendingChanges, StoreUpdate};
use crate::{
    error::StoreError,
    provenance::{
        RecordConflict, SeasonRecords, drop_obsolete_records, drop_replaced_players, merge_players,
        merge_season,
    },
    storage::{IntegrityProblem, StoreReader, Transaction},
};

impl StoreUpdate<'_> {
    /// Commits the pending changes. A season's minutes tolerance is learned from its solved games,
    /// so if it changes they are solved once more, which cannot change it again.
    pub(super) fn rebuild_and_commit(&mut self) -> Result<(), StoreError> {
        if self.pending.is_committed || self.report.has_only_errors() {
            return Ok(());
        }
        self.rebuild_tables()?;
        if self.context.update_minutes_tolerances(&self.versions) {
            self.rebuild_tables()?;
        }
        Ok(())
    }

    /// Merges the changed seasons, solves the stale shards, and commits the result.
    fn rebuild_tables(&mut self) -> Result<(), StoreError> {
        self.normalize_records();
        let lost_inputs = self.list_lost_inputs();
        if !lost_inputs.is_empty() {
            let inputs = lost_inputs
                .iter()
                .map(|input| input.with_store_directory(self.snapshot.root()));
            return Err(StoreError::InputsRequired {
                inputs: inputs.collect(),
            });
        }

        let snapshot = self.snapshot.clone();
        let transaction = Transaction::new(&snapshot);
        for problem in self.damaged_files.values() {
            let outcome = match transaction.quarantine_file(problem)? {
                Some(new_path) => format!("moved to {new_path}"),
                None => "rebuilt".into(),
            };
            let IntegrityProblem {
                relative_path,
                kind,
            } = problem;
            self.report
                .add_repair(format!("{relative_path} was {kind}, and was {outcome}"));
        }
        self.merge_changed_seasons(&transaction)?;
        self.context.players = merge_players(
            &self.player_records,
            self.context.rosters.values().flatten(),
        );
        self.context.rebuild_name_index();
        let mut changed_seasons = self.rewrite_stale_shards(&transaction)?;
        changed_seasons.extend(self.pending.season_records.keys());
        changed_seasons.into_par_iter().try_for_each(|season| {
            let records = self.pending.season_records.get(&season);
            transaction.write_provenance(season, self.get_versions(season), records)
        })?;
        transaction.write_player_records(&self.player_records)?;
        self.update_manifest_counts();
        transaction.write_players(&self.collect_all_players())?;
        transaction.commit(&self.manifest)?;

        self.snapshot = StoreReader::open_unlocked(snapshot.root())?;
        self.damaged_files.clear();
        self.pending = PendingChanges {
            is_committed: true,
            ..PendingChanges::default()
        };
        Ok(())
    }

    /// Drops the obsolete records and the invalid dates. Sorts the reference records by latest
    /// ingestion and the game versions by first ingestion, as [`merge_season`] requires.
    fn normalize_records(&mut self) {
        let index = self.manifest.build_index();
        drop_replaced_players(&mut self.player_records, &index);
        self.player_records
            .sort_by_cached_key(|record| index.get_order(&record.input_key).latest);
        for (&season, records) in &mut self.pending.season_records {
            for record in &mut records.games {
                if let Some(date) = record.value.take_invalid_date() {
                    let file = index
                        .get_input(&record.input_key)
                        .map_or("", |input| &input.file);
                    let id = &record.value.id;
                    self.report.add_warning(format!(
                        "{file}: game {id}: the date {date} is outside {season}, and was ignored"
                    ));
                }
            }
            let versions = self.versions.entry(season).or_default();
            for version in drop_obsolete_records(season, records, versions, &index) {
                self.pending.dirty_shards.insert(version.get_shard());
            }
            records
                .games
                .sort_by_cached_key(|record| index.get_order(&record.input_key).latest);
            records
                .roster_observations
                .sort_by_cached_key(|record| index.get_order(&record.input_key).latest);
            versions.sort_by_cached_key(|version| index.get_order(&version.input_key).first);
        }
    }

    /// Merges each season with pending records, stages its tables and updates the solve context.
    fn merge_changed_seasons(&mut self, transaction: &Transaction<'_>) -> Result<(), StoreError> {
        let merge_and_stage = |(&season, records): (&Season, &SeasonRecords)| {
            let merged = merge_season(records, self.get_versions(season));
            transaction.write_reference_data(season, &merged.games, &merged.rosters)?;
            Ok((season, merged))
        };
        let merged_seasons: Vec<_> = self
            .pending
            .season_records
            .par_iter()
            .map(merge_and_stage)
            .collect::<Result<_, StoreError>>()?;
        self.context
            .official_games
            .retain(|id, _| !self.pending.season_records.contains_key(&id.season()));
        for (season, merged) in merged_seasons {
            self.assign_stored_ids(season, &merged.league_ids)?;
            for conflict in merged.conflicts {
                self.report_record_conflict(season, conflict);
            }
            self.context
                .official_games
                .extend(merged.games.into_iter().map(|game| (game.id.clone(), game)));
            self.context.rosters.insert(season, merged.rosters);
        }
        Ok(())
    }

    /// Reports `conflict` as an error if the excluded record is from a new input, and as a warning
    /// if another record of its game is. Otherwise an earlier update has reported it.
    fn report_record_conflict(&mut self, season: Season, conflict: RecordConflict) {
        let RecordConflict {
            input_key, game_id, ..
        } = &conflict;
        let new_inputs = &self.pending.new_inputs;
        let has_new_record = self.pending.season_records[&season]
            .games
            .iter()
            .any(|record| record.value.id == *game_id && new_inputs.contains(&record.input_key));
        let file = self
            .manifest
            .inputs
            .iter()
            .find(|input| input.key == *input_key)
            .map_or("", |input| &input.file);
        let is_new = new_inputs.contains(input_key);
        let error = ParseError::new(conflict).with_file(file);
        if is_new {
            self.report.errors.push(error);
        } else if has_new_record {
            self.report.add_warning(error.to_string());
        }
    }

    /// Recounts each input's official games and listed players, and removes from the manifest the
    /// inputs that have no records.
    fn update_manifest_counts(&mut self) {
        let mut game_counts = FxHashMap::<&str, BTreeMap<Season, usize>>::default();
        for (&season, records) in &self.pending.season_records {
            let official_counts = records.games.iter().map(|record| (&record.input_key, 1));
            let observations = records.roster_observations.iter();
            let counts = official_counts
                .chain(observations.map(|record| (&record.input_key, 0)))
                .chain(
                    self.versions[&season]
                        .iter()
                        .map(|version| (&version.input_key, 0)),
                );
            for (input_key, count) in counts {
                let counts_by_season = game_counts.entry(input_key).or_default();
                *counts_by_season.entry(season).or_default() += count;
            }
        }
        let mut player_counts = FxHashMap::<&str, usize>::default();
        for record in &self.player_records {
            *player_counts.entry(&record.input_key).or_default() += 1;
        }
        for input in &mut self.manifest.inputs {
            input
                .seasons
                .retain(|season, _| !self.pending.season_records.contains_key(season));
            input.listed_player_count = player_counts.get(input.key.as_str()).copied().unwrap_or(0);
            input
                .seasons
                .extend(game_counts.remove(input.key.as_str()).unwrap_or_default());
        }
        self.manifest.inputs.retain(|input| input.has_records());
    }

    /// Returns the players of the lists and rosters, and those whose only name is a resolved name.
    fn collect_all_players(&self) -> PlayerRegistry {
        let listed_players = &self.context.players;
        let mut players = listed_players.clone();
        for player in self.resolved_names.values().flatten() {
            if listed_players
                .get(player.id)
                .is_none_or(|listed| listed.name.is_empty())
            {
                players.merge_player(player.clone());
            }
        }
        players
    }
}
