//! Matches the ids and names in a table of ratings to the store's players.

use std::{collections::BTreeSet, fmt};

use indexmap::IndexSet;
use onfloor_core::{PlayerId, PlayerNameLookup, PlayerRegistry, Season};
use rustc_hash::FxHashMap;

use super::rating_rows::RatingRow;

/// Fewer names than this can have unknown ids because their namesakes are not in the store.
const MIN_FOREIGN_ID_COUNT: usize = 3;

/// A player's id and name as a row writes them. It displays as the name, if there is one.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PlayerLabel {
    pub id: Option<PlayerId>,
    pub name: String,
}

impl fmt::Display for PlayerLabel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.id {
            _ if !self.name.is_empty() => formatter.write_str(&self.name),
            Some(id) => id.fmt(formatter),
            None => formatter.write_str("(blank)"),
        }
    }
}

pub(super) struct MatchedPlayers {
    /// The player of each row.
    pub ids: Vec<Option<PlayerId>>,
    /// The season and the label of each row that matches no unique player.
    pub unmatched: BTreeSet<(Season, String)>,
    /// Whether the table's ids were ignored, because they are another site's.
    pub has_foreign_ids: bool,
}

/// Returns whether the ids of `labels` mostly contradict their names.
fn detect_foreign_ids(
    labels: &IndexSet<PlayerLabel>,
    players: &PlayerRegistry,
    lookup: &PlayerNameLookup,
) -> bool {
    let mut match_count = 0;
    let mut conflicting_ids = Vec::new();
    for label in labels {
        let Some(id) = label.id else { continue };
        let namesakes = lookup.list_namesakes(&label.name, None);
        if namesakes.iter().any(|player| player.id == id) {
            match_count += 1;
        } else if !namesakes.is_empty() {
            conflicting_ids.push(id);
        }
    }
    conflicting_ids.len() > match_count
        && (conflicting_ids.len() >= MIN_FOREIGN_ID_COUNT
            || conflicting_ids.iter().any(|&id| players.get(id).is_some()))
}

/// Identifies the player of each of `rows`, which refer to `labels` by index.
pub(super) fn match_players(
    rows: &[RatingRow],
    labels: &IndexSet<PlayerLabel>,
    players: &PlayerRegistry,
    has_played: &dyn Fn(Season, PlayerId) -> bool,
) -> MatchedPlayers {
    let lookup = PlayerNameLookup::new(players);
    let has_foreign_ids = detect_foreign_ids(labels, players, &lookup);
    let mut unmatched = BTreeSet::new();
    let mut identify_player = |&(label_index, season): &(usize, Season)| {
        let label = &labels[label_index];
        let id = match label.id.filter(|_| !has_foreign_ids) {
            Some(id) => (players.get(id).is_some() || has_played(season, id)).then_some(id),
            None => lookup.find_player(&label.name, season, has_played),
        };
        if id.is_none() {
            unmatched.insert((season, label.to_string()));
        }
        id
    };
    let mut ids_by_key = FxHashMap::default();
    let ids = rows
        .iter()
        .map(|row| {
            *ids_by_key
                .entry((row.player_index, row.season))
                .or_insert_with_key(&mut identify_player)
        })
        .collect();
    MatchedPlayers {
        ids,
        unmatched,
        has_foreign_ids,
    }
}
