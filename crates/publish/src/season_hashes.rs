//! Cumulative hashes of the inputs up to the end of each season, for use in cache keys.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_api::extension::collect_game_fingerprints;
use onfloor_core::{Game, PlayerId, PlayerRegistry, Season, group_by_season};
use rustc_hash::FxHashSet;

/// A hash chain: each season's hash covers its games, its players' records and the previous hash.
pub struct SeasonHashes(BTreeMap<Season, String>);

impl SeasonHashes {
    pub fn from_games(games: &[&Game], players: &PlayerRegistry) -> Self {
        let mut hashes = BTreeMap::new();
        let mut hash = String::new();
        for (season, season_games) in group_by_season(games) {
            // Each id occurs about 50 times, and a hash set deduplicates faster than a B-tree.
            let player_ids: FxHashSet<PlayerId> = season_games
                .iter()
                .flat_map(|game| &game.players)
                .map(|player| player.id)
                .collect();
            let records: Vec<_> = BTreeSet::from_iter(player_ids)
                .into_iter()
                .map(|id| players.get(id))
                .collect();
            let fingerprints = collect_game_fingerprints(season_games);
            let Ok(bytes) = postcard::to_stdvec(&(&hash, fingerprints, records)) else {
                break;
            };
            hash = onfloor_io::compute_sha256([bytes]);
            hashes.insert(season, hash.clone());
        }
        Self(hashes)
    }

    pub fn get(&self, season: Season) -> Option<&str> {
        self.0.get(&season).map(String::as_str)
    }
}
