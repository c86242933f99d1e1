//! Content hashes of a table's inputs.
//!
//! The hashes cover parsed data and never file names or raw bytes, so every copy of the same games
//! has the same hashes.

use std::collections::BTreeMap;

use onfloor_core::{Game, Player, PlayerRegistry, SeasonRange, group_by_season};
use onfloor_eval::{BettingLines, ExternalRatings};
use onfloor_io::compute_sha256;
use onfloor_model::Exposure;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::data_loss::InputShortfall;

const GAME_UNIT: &str = "games";

/// The size and the hash of one input of a table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputDigest {
    /// The number of records of each type. onfloor 0.1 counted only games.
    #[serde(flatten)]
    counts: BTreeMap<String, usize>,
    sha256: String,
}

impl InputDigest {
    fn new(counts: &[(&str, usize)], sha256: String) -> Self {
        let counts = counts.iter().map(|&(unit, count)| (unit.into(), count));
        Self {
            counts: counts.collect(),
            sha256,
        }
    }

    fn get_count(&self, unit: &str) -> usize {
        self.counts.get(unit).copied().unwrap_or(0)
    }
}

/// The inputs of one table, by their keys in the manifest.
pub type TableInputs = BTreeMap<String, InputDigest>;

/// Hashes each season's normalized events, and the ids of its games that have official minutes or
/// a date. Both come from reference data, and both affect the tables.
pub fn hash_games(games: &[&Game]) -> TableInputs {
    let mut inputs = TableInputs::new();
    for (season, season_games) in group_by_season(games) {
        let parts = season_games
            .iter()
            .flat_map(|game| [game.header.id.as_str(), &game.header.events_hash]);
        let events = InputDigest::new(&[(GAME_UNIT, season_games.len())], compute_sha256(parts));
        inputs.insert(format!("events of {season}"), events);
        if let Some(digest) = hash_game_ids(season_games, has_official_minutes) {
            inputs.insert(format!("game logs of {season}"), digest);
        }
        if let Some(digest) = hash_game_ids(season_games, |game| game.header.date.is_some()) {
            inputs.insert(format!("dates of {season}"), digest);
        }
    }
    inputs
}

fn has_official_minutes(game: &Game) -> bool {
    game.players
        .iter()
        .filter_map(|player| player.official.as_ref())
        .any(|official| official.minutes.is_some())
}

/// Hashes the ids of the games that satisfy `predicate`. Returns `None` if there are none.
fn hash_game_ids(games: &[&Game], predicate: fn(&Game) -> bool) -> Option<InputDigest> {
    let game_ids: Vec<&str> = games
        .iter()
        .filter(|game| predicate(game))
        .map(|game| game.header.id.as_str())
        .collect();
    (!game_ids.is_empty())
        .then(|| InputDigest::new(&[(GAME_UNIT, game_ids.len())], compute_sha256(game_ids)))
}

/// Hashes the birth dates and draft picks of the players in `games`. Returns `None` if no player
/// has any.
pub fn hash_player_bios(
    games: &[&Game],
    players: &PlayerRegistry,
) -> Option<(String, InputDigest)> {
    let exposures = Exposure::compute_by_player(games);
    let bios: Vec<&Player> = players
        .iter()
        .filter(|player| exposures.contains_key(&player.id) && player.has_bio())
        .collect();
    if bios.is_empty() {
        return None;
    }
    let records = bios.iter().map(|player| {
        let record = json!([
            player.id,
            player.birth_date,
            player.birth_year,
            player.draft_year,
            player.draft_pick
        ]);
        record.to_string()
    });
    let age_count = bios
        .iter()
        .filter(|player| player.birth_date.is_some() || player.birth_year.is_some())
        .count();
    let pick_count = bios.iter().filter_map(|player| player.draft_pick).count();
    let counts = [
        ("players", bios.len()),
        ("ages", age_count),
        ("picks", pick_count),
    ];
    let digest = InputDigest::new(&counts, compute_sha256(records));
    Some(("player list".into(), digest))
}

/// Hashes the seasonal `ratings` that predict `predicted_seasons` for the players in `games`, and
/// every dated rating.
pub fn hash_external_ratings(
    name: &str,
    ratings: &ExternalRatings,
    predicted_seasons: SeasonRange,
    games: &[&Game],
) -> (String, InputDigest) {
    let exposures = Exposure::compute_by_player(games);
    let mut records = Vec::new();
    for season in predicted_seasons.iter().map(|season| season.previous()) {
        for (id, effects) in ratings.iter_season(season) {
            if exposures.contains_key(&id) {
                records.push(format!("{season} {id} {};", effects.net()));
            }
        }
    }
    for ((id, date), effects) in &ratings.by_date {
        records.push(format!("{date} {id} {};", effects.net()));
    }
    let digest = InputDigest::new(&[("ratings", records.len())], compute_sha256(records));
    (format!("ratings {name}"), digest)
}

/// Hashes the betting lines of the games in `predicted_seasons`.
pub fn hash_betting_lines(
    lines: &BettingLines,
    predicted_seasons: SeasonRange,
) -> (String, InputDigest) {
    let records: Vec<String> = lines
        .iter()
        .filter(|(game_id, _)| predicted_seasons.contains(game_id.season()))
        .map(|(game_id, line)| json!([game_id, line.margin, line.total]).to_string())
        .collect();
    let digest = InputDigest::new(&[("lines", records.len())], compute_sha256(records));
    ("lines".into(), digest)
}

/// Returns the key and the shortfall of each `published` input that has less data in `current`.
pub fn find_shortfalls(
    published: &TableInputs,
    current: &TableInputs,
) -> Vec<(String, InputShortfall)> {
    let count_games = |inputs: &TableInputs| -> usize {
        inputs
            .values()
            .map(|digest| digest.get_count(GAME_UNIT))
            .sum()
    };
    let has_same_game_count = count_games(published) == count_games(current);
    let find_shortfall = |key: &String, published_digest: &InputDigest| {
        let Some(digest) = current.get(key) else {
            return Some(InputShortfall::Missing);
        };
        if published_digest.counts.is_empty() {
            // New games bring new players, which explains a different hash.
            let is_unexplained = has_same_game_count && digest.sha256 != published_digest.sha256;
            return is_unexplained.then_some(InputShortfall::Uncounted);
        }
        published_digest
            .counts
            .iter()
            // A unit that this release no longer counts cannot be compared.
            .find(|&(unit, count)| {
                digest
                    .counts
                    .get(unit)
                    .is_some_and(|current| current < count)
            })
            .map(|(unit, &published_count)| InputShortfall::Smaller {
                unit: unit.clone(),
                published_count,
                current_count: digest.get_count(unit),
            })
    };
    published
        .iter()
        .filter_map(|(key, digest)| Some((key.clone(), find_shortfall(key, digest)?)))
        .collect()
}
