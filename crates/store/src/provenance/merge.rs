//! Merges the reference records of all inputs into one season's official games and rosters.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{BoxScoreLine, GameId, GameIdentity, OfficialGame};
use onfloor_ingest::{RosterEntry, infer_name_aliases};
use rustc_hash::FxHashSet;

use super::{
    game_id_mapping::{LeagueIdMap, map_to_league_ids},
    game_version::GameVersion,
    input_file::InputKey,
    records::{SeasonRecords, Sourced},
};

/// An official record that is excluded because other inputs identify its id as another game.
#[derive(Debug, thiserror::Error)]
#[error(
    "game {game_id}: the record is ignored, because it is of a game between {identity}, where \
     other inputs have {accepted_identity}"
)]
pub(crate) struct RecordConflict {
    pub input_key: InputKey,
    pub game_id: GameId,
    /// The teams and score in the excluded record.
    pub identity: GameIdentity,
    /// The teams and score that the other inputs support.
    pub accepted_identity: GameIdentity,
}

/// The merged reference data of one season.
pub(crate) struct MergedSeason {
    /// The official games, sorted by id.
    pub games: Vec<OfficialGame>,
    /// The distinct roster entries, sorted.
    pub rosters: Vec<RosterEntry>,
    pub conflicts: Vec<RecordConflict>,
    pub league_ids: LeagueIdMap,
}

/// The versions of each game, by the id that it is stored under.
type VersionsByGame<'a> = BTreeMap<&'a GameId, Vec<&'a GameVersion>>;

/// Merges one season's `records`, which must be sorted by latest ingestion, so that later inputs
/// take precedence. `versions` must be sorted by first ingestion.
pub(crate) fn merge_season(records: &SeasonRecords, versions: &[GameVersion]) -> MergedSeason {
    let league_ids = map_to_league_ids(records.games.iter().map(|game| &game.value), versions);
    let remapped_records = remap_game_ids(&records.games, &league_ids);
    // Records that already have the league's id are merged last, so they take precedence.
    let unmapped_records = records
        .games
        .iter()
        .filter(|game| !league_ids.contains_key(&game.value.id));
    let mut records_by_game = BTreeMap::<&GameId, Vec<&Sourced<OfficialGame>>>::new();
    for record in remapped_records.iter().chain(unmapped_records) {
        records_by_game
            .entry(&record.value.id)
            .or_default()
            .push(record);
    }
    let mut versions_by_game = VersionsByGame::new();
    for version in versions {
        versions_by_game
            .entry(
                league_ids
                    .get(&version.source_id)
                    .unwrap_or(&version.source_id),
            )
            .or_default()
            .push(version);
    }

    let mut games = Vec::new();
    let mut conflicts = Vec::new();
    for (id, mut game_records) in records_by_game {
        // Evidence that the game was played outranks any schedule, however recent.
        game_records.sort_by_key(|record| record.value.is_played());
        let game_versions = versions_by_game.get(id).map_or(&[][..], Vec::as_slice);
        games.push(merge_game(id, &game_records, game_versions, &mut conflicts));
    }
    infer_played_flags(&mut games);

    // An input that describes another game is no evidence of who played for this game's teams.
    let excluded_sources: FxHashSet<(&str, &GameId)> =
        find_conflicting_versions(&versions_by_game, &games)
            .into_iter()
            .map(|version| (version.input_key.as_str(), &version.source_id))
            .chain(
                conflicts
                    .iter()
                    .map(|conflict| (conflict.input_key.as_str(), &conflict.game_id)),
            )
            .collect();
    let rosters = merge_rosters(records, &excluded_sources, &league_ids);
    MergedSeason {
        games,
        rosters,
        conflicts,
        league_ids,
    }
}

/// Returns copies of the `records` whose ids are in `league_ids`, under the league's ids. ESPN's
/// player lines are removed from a game that has player lines under the league's id.
fn remap_game_ids(
    records: &[Sourced<OfficialGame>],
    league_ids: &LeagueIdMap,
) -> Vec<Sourced<OfficialGame>> {
    let ids_with_players: FxHashSet<&GameId> = records
        .iter()
        .filter(|record| !record.value.players.is_empty())
        .map(|record| &record.value.id)
        .collect();
    let mut remapped_records = Vec::new();
    for record in records {
        let Some(league_id) = league_ids.get(&record.value.id) else {
            continue;
        };
        let mut remapped = record.clone();
        remapped.value.id = league_id.clone();
        if ids_with_players.contains(league_id) {
            remapped.value.players.retain(|line| !line.id.is_espn_id());
        }
        remapped_records.push(remapped);
    }
    remapped_records
}

/// Merges the `records` of the game `id` in order, and adds the excluded ones to `conflicts`.
fn merge_game(
    id: &GameId,
    records: &[&Sourced<OfficialGame>],
    versions: &[&GameVersion],
    conflicts: &mut Vec<RecordConflict>,
) -> OfficialGame {
    let identities = Vec::from_iter(
        records
            .iter()
            .map(|record| GameIdentity::from_official(&record.value)),
    );
    let accepted_identity = resolve_identity(records, &identities, versions);
    let mut game = OfficialGame {
        played: None,
        ..OfficialGame::new(id.clone())
    };
    let mut has_played_date = false;
    for (record, identity) in records.iter().zip(&identities) {
        match accepted_identity {
            Some(accepted) if accepted.conflicts_with(identity) => conflicts.push(RecordConflict {
                input_key: record.input_key.clone(),
                game_id: id.clone(),
                identity: identity.clone(),
                accepted_identity: accepted.clone(),
            }),
            _ => {
                has_played_date |= record.value.is_played() && record.value.date.is_some();
                game.merge(record.value.clone());
            }
        }
    }
    let merged_identity = GameIdentity::from_official(&game);
    for version in versions {
        if !version.to_identity().conflicts_with(&merged_identity) {
            if version.score.is_some() {
                game.played = Some(true);
            }
            if !has_played_date {
                game.date = version.date.or(game.date);
            }
        }
    }
    game
}

/// Among the `identities` of `records` that conflict with another, returns the best supported one:
/// of a played game, then with the score of any of `versions`, then compatible with the most
/// records, of which all plays together count as one. The last wins a tie.
fn resolve_identity<'a>(
    records: &[&Sourced<OfficialGame>],
    identities: &'a [GameIdentity],
    versions: &[&GameVersion],
) -> Option<&'a GameIdentity> {
    let count_compatible = |identity: &GameIdentity| {
        identities
            .iter()
            .filter(|other| !identity.conflicts_with(other))
            .count()
    };
    let (identity, _) = identities
        .iter()
        .zip(records)
        .filter(|(identity, _)| count_compatible(identity) < identities.len())
        .max_by_key(|(identity, record)| {
            let mut plays = Vec::from_iter(versions.iter().map(|version| version.to_identity()));
            plays.retain(|other| !identity.conflicts_with(other));
            (
                record.value.is_played(),
                plays.iter().any(|other| identity.has_same_score(other)),
                count_compatible(identity) + usize::from(!plays.is_empty()),
            )
        })?;
    Some(identity)
}

/// Sets `played` where it is unknown, as in a schedule without scores: a game counts as played if
/// a later one was. Clears the team totals of unplayed games. `games` must be sorted by id.
fn infer_played_flags(games: &mut [OfficialGame]) {
    let played_games = games.iter().filter(|game| game.is_played());
    let last_played_date = played_games.clone().filter_map(|game| game.date).max();
    let last_played_ids: BTreeMap<_, GameId> = played_games
        .map(|game| (game.id.season_type(), game.id.clone()))
        .collect();
    for game in games {
        let precedes_played_game = match game.date.zip(last_played_date) {
            Some((date, last_date)) => date < last_date,
            None => last_played_ids
                .get(&game.id.season_type())
                .is_some_and(|last_id| game.id < *last_id),
        };
        let is_played = *game.played.get_or_insert(precedes_played_game);
        if !is_played {
            for team in &mut game.teams {
                team.box_score = BoxScoreLine::default();
            }
        }
    }
}

/// Returns the versions that conflict with their game in `official_games`, which must be sorted by
/// id, or with the first version that does not.
fn find_conflicting_versions<'a>(
    versions_by_game: &VersionsByGame<'a>,
    official_games: &[OfficialGame],
) -> Vec<&'a GameVersion> {
    let mut conflicting_versions = Vec::new();
    for (&id, versions) in versions_by_game {
        let official_identity = official_games
            .binary_search_by(|game| game.id.cmp(id))
            .ok()
            .map(|index| GameIdentity::from_official(&official_games[index]));
        let matches_official = |version: &GameVersion| {
            official_identity
                .as_ref()
                .is_none_or(|identity| !identity.conflicts_with(&version.to_identity()))
        };
        let reference = versions.iter().find(|version| matches_official(version));
        conflicting_versions.extend(versions.iter().filter(|version| {
            !matches_official(version)
                || reference.is_some_and(|reference| reference.conflicts_with(version))
        }));
    }
    conflicting_versions
}

/// Returns the sorted, distinct roster entries of `records` and their inferred aliases, ignoring
/// the observations whose input key and game id are in `excluded_sources`.
fn merge_rosters(
    records: &SeasonRecords,
    excluded_sources: &FxHashSet<(&str, &GameId)>,
    league_ids: &LeagueIdMap,
) -> Vec<RosterEntry> {
    let observations = records
        .roster_observations
        .iter()
        .filter(|Sourced { input_key, value }| {
            value
                .game_id
                .as_ref()
                .is_none_or(|id| !excluded_sources.contains(&(input_key.as_str(), id)))
        })
        .map(|observation| &observation.value);
    // Only a game that has both kinds of id can show that two names are one player.
    let game_entries = observations.clone().take_while(|_| !league_ids.is_empty());
    let aliases = infer_name_aliases(game_entries.filter_map(|observation| {
        let id = observation.game_id.as_ref()?;
        Some((league_ids.get(id).unwrap_or(id), &observation.entry))
    }));
    // Hashing removes the many duplicates faster than sorting them would.
    let distinct_entries: FxHashSet<&RosterEntry> = observations
        .map(|observation| &observation.entry)
        .chain(&aliases)
        .collect();
    BTreeSet::from_iter(distinct_entries)
        .into_iter()
        .cloned()
        .collect()
}
