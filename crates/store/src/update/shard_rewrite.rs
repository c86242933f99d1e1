//! Rewrites the shards that are out of date. Solving all of a shard's games again is faster than
//! patching its tables.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{Game, GameId, Player, Season};
use onfloor_ingest::{PlayerIdScheme, get_feed_capabilities};
use onfloor_stints::{
    AuditedGame, Projection,
    tables::{EventKey, read_event_logs},
};
use rayon::prelude::*;

use super::{
    change_report::report_transition,
    report::UpdateReport,
    state::{EventLogMap, StoreUpdate},
};
use crate::{
    error::StoreError,
    layout::{ALTERNATE_EVENTS, EVENTS, GAMES, PLAY_INDEX, SOLVED_TABLES, Shard},
    provenance::{GameVersion, InputIndex, LeagueIdMap},
    storage::Transaction,
};

/// The versions of each game of a shard, with those of their events that are already in memory.
type ShardJob<'a> = BTreeMap<GameId, (Vec<&'a mut GameVersion>, EventLogMap)>;

impl StoreUpdate<'_> {
    /// Gives each version of `season` its league id, or its source id if `league_ids` has none.
    pub(super) fn assign_stored_ids(
        &mut self,
        season: Season,
        league_ids: &LeagueIdMap,
    ) -> Result<(), StoreError> {
        let get_id = |version: &GameVersion| {
            league_ids
                .get(&version.source_id)
                .unwrap_or(&version.source_id)
                .clone()
        };
        let mut versions = self.versions.remove(&season).unwrap_or_default();
        let mut moved_versions = BTreeMap::<Shard, Vec<&GameVersion>>::new();
        for version in versions
            .iter()
            .filter(|version| version.stored_id != get_id(version))
        {
            moved_versions
                .entry(version.get_shard())
                .or_default()
                .push(version);
            if version.is_selected {
                self.pending
                    .remapped_ids
                    .extend([version.stored_id.clone(), get_id(version)]);
            }
        }
        for (shard, mut versions) in moved_versions {
            versions.retain(|version| !self.pending.event_logs.contains_key(&version.fingerprint));
            let event_logs = self.read_event_logs(&shard, &versions)?;
            self.pending.event_logs.extend(event_logs);
            self.pending.dirty_shards.insert(shard);
        }
        for version in &mut versions {
            if version.stored_id != get_id(version) {
                version.stored_id = get_id(version);
                version.evidence_hash.clear();
            }
        }
        self.versions.insert(season, versions);
        Ok(())
    }

    /// Stages every shard that is dirty or has a stale version, and returns their seasons.
    pub(super) fn rewrite_stale_shards(
        &mut self,
        transaction: &Transaction<'_>,
    ) -> Result<BTreeSet<Season>, StoreError> {
        let mut versions = std::mem::take(&mut self.versions);
        let mut shards = std::mem::take(&mut self.pending.dirty_shards);
        let all_versions = versions.par_iter().flat_map(|(_, versions)| versions);
        let stale_versions = all_versions.filter(|version| {
            let GameVersion {
                stored_id,
                feed,
                teams,
                ..
            } = version;
            version.evidence_hash != self.context.compute_evidence_hash(stored_id, *feed, *teams)
        });
        shards.par_extend(stale_versions.map(GameVersion::get_shard));

        let seasons = shards.iter().map(|shard| shard.season).collect();
        let mut jobs =
            BTreeMap::from_iter(shards.into_iter().map(|shard| (shard, ShardJob::new())));
        for version in versions.values_mut().flatten() {
            if let Some(job) = jobs.get_mut(&version.get_shard()) {
                let (game_versions, event_logs) = job.entry(version.stored_id.clone()).or_default();
                event_logs.extend(self.pending.event_logs.remove_entry(&version.fingerprint));
                game_versions.push(version);
            }
        }
        let inputs = self.manifest.build_index();
        let results: Vec<_> = Vec::from_iter(jobs)
            .into_par_iter()
            .with_max_len(1)
            .map(|(shard, job)| {
                Ok((
                    self.rewrite_shard(transaction, &shard, job, &inputs)?,
                    shard,
                ))
            })
            .collect::<Result<_, StoreError>>()?;
        for ((resolved_names, report), shard) in results {
            self.resolved_names.insert(shard, resolved_names);
            self.report.merge_shard_report(report);
        }
        self.versions = versions;
        Ok(seasons)
    }

    /// Solves the games of `job` and stages the files of `shard`. Returns its resolved names, and
    /// the report of its changes.
    fn rewrite_shard(
        &self,
        transaction: &Transaction<'_>,
        shard: &Shard,
        mut job: ShardJob<'_>,
        inputs: &InputIndex<'_>,
    ) -> Result<(Vec<Player>, UpdateReport), StoreError> {
        let stored_versions = Vec::from_iter(job.values().flat_map(|(versions, event_logs)| {
            let versions = versions.iter().map(|version| &**version);
            versions.filter(|version| !event_logs.contains_key(&version.fingerprint))
        }));
        let mut stored_logs = self.read_event_logs(shard, &stored_versions)?;
        for (versions, event_logs) in job.values_mut() {
            event_logs.extend(
                versions
                    .iter()
                    .filter_map(|version| stored_logs.remove_entry(&version.fingerprint)),
            );
        }
        let solved_games: Vec<_> = job
            .into_par_iter()
            .map(|(id, (versions, event_logs))| {
                self.solve_versions(&id, versions, event_logs, inputs)
            })
            .collect();

        let is_intact = |table| self.is_intact(&shard.format_path(table));
        let mut report = UpdateReport::default();
        if is_intact(GAMES) {
            for Game { header, .. } in self.snapshot.read_shard_games(shard, Projection::HEADERS)? {
                report.removed_games.insert(header.id.clone(), header);
            }
        }
        // A header has hashes of all inputs to a game's rows, so equal headers imply equal tables.
        let mut is_current = SOLVED_TABLES
            .into_iter()
            .chain([EVENTS, PLAY_INDEX])
            .all(is_intact);
        let mut selected_games = Vec::new();
        let mut alternates = (Vec::new(), Vec::new());
        for (mut versions, selected_index) in solved_games {
            let selected = versions.remove(selected_index);
            let id = &selected.header().id;
            let previous = report.removed_games.remove(id);
            is_current &= previous.as_ref() == Some(selected.header());
            let is_remapped = self.pending.remapped_ids.contains(id);
            report_transition(&selected, &versions, previous, is_remapped, &mut report);
            selected_games.push(selected.audited);
            alternates.extend(
                versions
                    .into_iter()
                    .map(|solved| (solved.audited, solved.version.fingerprint)),
            );
        }
        if !is_current || !report.removed_games.is_empty() {
            transaction.write_games(shard, &selected_games)?;
        }
        report
            .removed_games
            .retain(|id, _| !self.pending.remapped_ids.contains(id));
        transaction.write_alternate_events(shard, &alternates.0, &alternates.1)?;
        let resolved_names = collect_resolved_names(&selected_games);
        transaction.write_resolved_names(shard, &resolved_names)?;
        Ok((resolved_names, report))
    }

    /// Reads the events of `versions` from the files of `shard`.
    fn read_event_logs(
        &self,
        shard: &Shard,
        versions: &[&GameVersion],
    ) -> Result<EventLogMap, StoreError> {
        let mut event_logs = EventLogMap::default();
        for (table, key) in [
            (EVENTS, EventKey::GameId),
            (ALTERNATE_EVENTS, EventKey::Fingerprint),
        ] {
            let is_in_table = |version: &&&GameVersion| version.is_selected == (table == EVENTS);
            if !versions.iter().any(|version| is_in_table(&version)) {
                continue;
            }
            let relative_path = shard.format_path(table);
            let mut stored_logs = self
                .snapshot
                .read_table(&relative_path, |bytes| read_event_logs(bytes, key))?;
            for version in versions.iter().filter(is_in_table) {
                let key_value = match key {
                    EventKey::GameId => version.stored_id.as_str(),
                    EventKey::Fingerprint => &version.fingerprint,
                };
                if let Some(event_log) = stored_logs.remove(key_value) {
                    event_logs.insert(version.fingerprint.clone(), event_log);
                } else if !event_logs.contains_key(&version.fingerprint) {
                    let path = self.snapshot.root().join(relative_path);
                    return Err(StoreError::MixedCommits { path });
                }
            }
        }
        Ok(event_logs)
    }
}

/// Returns the sorted, distinct players that name resolution added to those of `games` whose feeds
/// have full names and no league ids.
fn collect_resolved_names(games: &[AuditedGame]) -> Vec<Player> {
    let mut names = BTreeSet::new();
    for game in games {
        let id_scheme = get_feed_capabilities(game.play_by_play.feed).id_scheme;
        if matches!(
            id_scheme,
            PlayerIdScheme::FullNames | PlayerIdScheme::ProviderIds
        ) {
            let participants = game.solved.participants.iter();
            let added = participants.skip(game.play_by_play.participants.len());
            names.extend(added.filter_map(|player| Some((player.id?, player.name.as_str()))));
        }
    }
    Vec::from_iter(names.into_iter().map(|(id, name)| Player::new(id, name)))
}
