//! Merges player lists and rosters into the `players` table.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{Player, PlayerId, PlayerRegistry, Season, names};
use onfloor_ingest::{PlayerRecord, RosterEntry};

use super::records::Sourced;

/// The seasons in which the league used each spelling of one player's name.
type SeasonsBySpelling<'a> = BTreeMap<&'a str, BTreeSet<Season>>;

/// Merges `records` and `rosters`. Each player has the biographical data of the last record that
/// provides it, and the league's latest spelling of the name.
///
/// The league's spellings are those in its plays, game logs, box scores and API responses.
pub(crate) fn merge_players<'a>(
    records: &'a [Sourced<PlayerRecord>],
    rosters: impl Iterator<Item = &'a RosterEntry>,
) -> PlayerRegistry {
    let mut players = PlayerRegistry::default();
    let mut spellings = BTreeMap::<PlayerId, SeasonsBySpelling<'a>>::new();
    for Sourced { value: record, .. } in records {
        let player = &record.player;
        players.merge_player(player.clone());
        if let Some(season) = record.response_season {
            spellings
                .entry(player.id)
                .or_default()
                .entry(&player.name)
                .or_default()
                .insert(season);
        }
    }
    // A player with an ESPN id is added when a game resolves the name and finds no league id.
    for entry in rosters.filter(|entry| !entry.id.is_espn_id()) {
        spellings
            .entry(entry.id)
            .or_default()
            .entry(&entry.name)
            .or_default()
            .insert(entry.season);
    }
    for (id, seasons_by_spelling) in &spellings {
        for name in sort_spellings(seasons_by_spelling) {
            players.merge_player(Player::new(*id, name));
        }
    }
    players
}

/// Returns the spellings from oldest to newest.
///
/// The league's feeds omit accents inconsistently, so spellings that differ only in accents share
/// their last season, and the accented one is newer. Of two spellings that were last used in the
/// same season, the one that was introduced later is newer.
fn sort_spellings<'a>(spellings: &SeasonsBySpelling<'a>) -> Vec<&'a str> {
    let find_last_season = |name: &str| {
        let normalized_name = names::normalize_name(name);
        spellings
            .iter()
            .filter(|(other, _)| names::normalize_name(other) == normalized_name)
            .filter_map(|(_, seasons)| seasons.last())
            .max()
    };
    let mut sorted_names: Vec<&str> = spellings.keys().copied().collect();
    if sorted_names.len() > 1 {
        sorted_names.sort_by_cached_key(|&name| {
            let seasons = &spellings[name];
            (
                find_last_season(name),
                !name.is_ascii(),
                seasons.last(),
                seasons.first(),
                name.len(),
            )
        });
    }
    sorted_names
}
