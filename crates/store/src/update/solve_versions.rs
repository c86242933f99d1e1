//! Solves each distinct version of a game, and selects the one that is stored.

use onfloor_core::{GameId, PlayByPlay, SourceFile};
use onfloor_ingest::fill_shot_locations;

use super::state::{EventLogMap, StoreUpdate};
use crate::provenance::{GameVersion, InputIndex, SolvedVersion, select_version};

impl StoreUpdate<'_> {
    /// Solves the game `id` once for each fingerprint of its `versions`, and updates those. Returns
    /// the results by latest ingestion, with the index of the selected one.
    pub(super) fn solve_versions(
        &self,
        id: &GameId,
        mut versions: Vec<&mut GameVersion>,
        mut event_logs: EventLogMap,
        inputs: &InputIndex<'_>,
    ) -> (Vec<SolvedVersion>, usize) {
        versions.sort_by_key(|version| inputs.get_order(&version.input_key).latest);
        // Of equal versions, the latest provides the file name and the repair level.
        let mut games = Vec::from_iter(versions.iter().rev().filter_map(|version| {
            let event_log = event_logs.remove(&version.fingerprint)?;
            Some((
                GameVersion::clone(version),
                version.build_play_by_play(event_log),
            ))
        }));
        games.reverse();
        borrow_shot_locations(&mut games);

        let solved_versions = Vec::from_iter(games.into_iter().map(|(version, play_by_play)| {
            let input = inputs.get_input(&version.input_key);
            let source = SourceFile {
                file: version.file.clone(),
                sha256: input.map(|input| input.sha256.clone()).unwrap_or_default(),
            };
            let equal_versions = versions
                .iter()
                .filter(|other| other.fingerprint == version.fingerprint);
            let mut input_keys = equal_versions.clone().map(|other| &other.input_key);
            SolvedVersion {
                first_order: input_keys
                    .clone()
                    .map(|key| inputs.get_order(key).first)
                    .min(),
                is_new: input_keys.any(|key| self.pending.new_inputs.contains(key)),
                was_selected: equal_versions.clone().any(|other| other.is_selected),
                audited: self
                    .context
                    .audit_game(play_by_play, source, version.repair_level),
                version,
            }
        }));
        let selected_index = select_version(&solved_versions, self.context.official_games.get(id));
        for (index, solved) in solved_versions.iter().enumerate() {
            for version in &mut versions {
                if version.fingerprint == solved.version.fingerprint {
                    version.is_selected = index == selected_index;
                    version
                        .evidence_hash
                        .clone_from(&solved.header().evidence_hash);
                    version.minutes_error = solved.audited.minutes_error;
                    version.has_borrowed_locations = solved.version.has_borrowed_locations;
                }
            }
        }
        (solved_versions, selected_index)
    }
}

/// Gives each of `games` that has no shot locations those of the preferred other version.
fn borrow_shot_locations(games: &mut [(GameVersion, PlayByPlay)]) {
    let (sources, targets): (Vec<_>, Vec<_>) = games
        .iter_mut()
        .partition(|(_, game)| game.events.iter().any(|event| event.location.is_some()));
    for (version, game) in targets {
        let compatible_sources = sources
            .iter()
            .filter(|(other, _)| !other.conflicts_with(version));
        version.has_borrowed_locations = compatible_sources
            .max_by_key(|(other, _)| other.feed)
            .is_some_and(|(_, other)| fill_shot_locations(game, other) > 0);
    }
}
