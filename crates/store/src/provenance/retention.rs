//! Drops the records that no longer count: those that were removed, and those that a later version
//! of the same file replaces, so that one path has one vote and a growing file is stored once.

use onfloor_core::{GameId, OfficialGame, Season};
use onfloor_ingest::PlayerRecord;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    game_version::GameVersion,
    input_file::{InputFile, RemovedPart},
    manifest::InputIndex,
    records::{SeasonRecords, Sourced},
};

/// Returns whether each of `items` is replaced by an item of a later version of the same file,
/// which has the same key from `get_key` and satisfies `replaces(later, earlier)`.
fn find_replaced<'a, T, K: std::hash::Hash + Eq>(
    items: &'a [T],
    inputs: &InputIndex<'_>,
    get_key: impl Fn(&'a T) -> (&'a str, K),
    replaces: impl Fn(&T, &T) -> bool,
) -> Vec<bool> {
    let mut groups = FxHashMap::<_, Vec<(usize, usize)>>::default();
    for (index, item) in items.iter().enumerate() {
        let (input_key, key) = get_key(item);
        if let Some((path, rank)) = inputs.get_file_version(input_key) {
            groups.entry((path, key)).or_default().push((index, rank));
        }
    }
    let mut is_replaced = vec![false; items.len()];
    for group in groups.values() {
        for &(index, rank) in group {
            is_replaced[index] = group.iter().rev().any(|&(other_index, other_rank)| {
                other_rank > rank && replaces(&items[other_index], &items[index])
            });
        }
    }
    is_replaced
}

/// Drops the obsolete `records` and `versions` of `season`, and returns the dropped versions.
///
/// A later version of a file replaces an earlier one game by game, since a path such as
/// `today.csv` can contain other games each day.
pub(crate) fn drop_obsolete_records(
    season: Season,
    records: &mut SeasonRecords,
    versions: &mut Vec<GameVersion>,
    inputs: &InputIndex<'_>,
) -> Vec<GameVersion> {
    let is_removed = |input_key: &str, part: RemovedPart| {
        inputs.get_input(input_key).is_some_and(|input| {
            let parts = &input.removed_parts;
            parts.contains(&part) || parts.contains(&RemovedPart::Season(season))
        })
    };
    let mut affected_keys = FxHashSet::default();

    // Differing plays of one game stay, since the later file may be the worse copy.
    let mut is_replaced = find_replaced(
        versions,
        inputs,
        |version| (&version.input_key, &version.source_id),
        |later, earlier| later.fingerprint == earlier.fingerprint || later.conflicts_with(earlier),
    )
    .into_iter();
    let dropped_versions = Vec::from_iter(versions.extract_if(.., |version| {
        is_replaced.next() == Some(true)
            || is_removed(
                &version.input_key,
                RemovedPart::Plays(version.source_id.clone()),
            )
    }));
    affected_keys.extend(
        dropped_versions
            .iter()
            .map(|version| version.input_key.clone()),
    );

    let has_later_version = find_later_versions(records, inputs);
    let find_records = |replaces: fn(&OfficialGame, &OfficialGame) -> bool| {
        find_replaced(
            &records.games,
            inputs,
            |record| (&record.input_key, &record.value.id),
            |later, earlier| replaces(&later.value, &earlier.value),
        )
    };
    let mut is_replaced = find_records(OfficialGame::is_as_complete_as).into_iter();
    let mut is_listed_later = find_records(|_, _| true).into_iter();
    let stored_ids = FxHashSet::from_iter(versions.iter().map(|version| &version.stored_id));
    let dropped_records = records
        .games
        .extract_if(.., |Sourced { input_key, value }| {
            // A later version withdraws a game by omitting it: an unplayed one or, if it is a
            // download of the whole season, any without plays.
            let is_download = inputs
                .get_input(input_key)
                .is_some_and(InputFile::is_in_store);
            let is_withdrawn = is_listed_later.next() == Some(false)
                && has_later_version(input_key)
                && (value.played == Some(false) || is_download && !stored_ids.contains(&value.id));
            is_replaced.next() == Some(true)
                || is_withdrawn
                || is_removed(input_key, RemovedPart::Record(value.id.clone()))
        });
    affected_keys.extend(dropped_records.map(|record| record.input_key));

    // A roster observation stays as long as its input has the game's plays or record.
    let official_games = records.games.iter();
    let remaining_games: FxHashSet<(&str, &GameId)> = official_games
        .map(|record| (record.input_key.as_str(), &record.value.id))
        .chain(
            versions
                .iter()
                .map(|version| (version.input_key.as_str(), &version.source_id)),
        )
        .filter(|&(input_key, _)| affected_keys.contains(input_key))
        .collect();
    records
        .roster_observations
        .retain(|Sourced { input_key, value }| match &value.game_id {
            Some(id) => {
                !affected_keys.contains(input_key) || remaining_games.contains(&(input_key, id))
            }
            None => !is_removed(input_key, RemovedPart::Season(season)),
        });
    dropped_versions
}

/// Returns a predicate that is true for the key of an input if a later version of the same file has
/// official games in `records`.
fn find_later_versions<'a>(
    records: &SeasonRecords,
    inputs: &'a InputIndex<'a>,
) -> impl Fn(&str) -> bool + use<'a> {
    let mut max_ranks = FxHashMap::<&str, usize>::default();
    for record in &records.games {
        if let Some((path, rank)) = inputs.get_file_version(&record.input_key) {
            let max_rank = max_ranks.entry(path).or_default();
            *max_rank = rank.max(*max_rank);
        }
    }
    move |input_key| {
        let version = inputs.get_file_version(input_key);
        version.is_some_and(|(path, rank)| max_ranks.get(path) > Some(&rank))
    }
}

/// Drops each of `records` whose player is in a later version of the same file.
pub(crate) fn drop_replaced_players(
    records: &mut Vec<Sourced<PlayerRecord>>,
    inputs: &InputIndex<'_>,
) {
    let mut is_replaced = find_replaced(
        records,
        inputs,
        |Sourced { input_key, value }| (input_key, (value.player.id, value.response_season)),
        |_, _| true,
    )
    .into_iter();
    records.retain(|_| is_replaced.next() == Some(false));
}
