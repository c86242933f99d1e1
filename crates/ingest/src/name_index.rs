//! An index from names to player ids, built from rosters, the player list and name aliases.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{
    Feed, HomeAway, OfficialGame, PlayerId, PlayerNameLookup, PlayerRegistry, Season, SeasonRange,
    Team, names,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{capabilities::PlayerIdScheme, get_feed_capabilities, roster::RosterEntry};

/// An explicit mapping from names to a player id, for nicknames, changed names and namesakes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NameAlias {
    /// Every spelling in the feed.
    pub names: Vec<String>,
    /// Restricts the alias to one team.
    pub team: Option<Team>,
    /// Restricts the alias to a range of seasons.
    pub seasons: Option<SeasonRange>,
    /// The league's id for the player.
    pub id: PlayerId,
}

/// The players who appeared for one team in one season.
#[derive(Debug, Default)]
struct Roster {
    league_entries: Vec<RosterEntry>,
    espn_entries: Vec<RosterEntry>,
    /// The hash of both lists of entries.
    hash: [u8; 32],
}

/// Resolves names and ESPN ids to the league's player ids.
#[derive(Debug, Default)]
pub struct PlayerNameIndex {
    rosters: FxHashMap<(Season, Team), Roster>,
    /// The players with a league id and a known age. Without the age, a name could belong to a
    /// parent or a child.
    listed_players: PlayerNameLookup,
    aliases_by_name: FxHashMap<String, Vec<NameAlias>>,
    league_ids_by_espn_id: FxHashMap<PlayerId, PlayerId>,
    /// The hash of `listed_players`, `aliases_by_name` and `league_ids_by_espn_id`.
    names_hash: [u8; 32],
}

impl PlayerNameIndex {
    /// Builds the index from `rosters`, `players` and `aliases`.
    pub fn new<'a>(
        rosters: impl IntoIterator<Item = &'a RosterEntry>,
        players: &PlayerRegistry,
        aliases: &[NameAlias],
    ) -> Self {
        let mut index = Self::default();
        for entry in rosters {
            let roster = index.rosters.entry((entry.season, entry.team)).or_default();
            let mut entry = entry.clone();
            if entry.id.is_espn_id() {
                roster.espn_entries.push(entry);
            } else if entry.id.0 > 0 {
                if entry.name.is_empty()
                    && let Some(player) = players.get(entry.id)
                {
                    entry.name = player.name.as_str().into();
                }
                roster.league_entries.push(entry);
            }
        }
        for roster in index.rosters.values_mut() {
            let entries = roster.league_entries.iter().chain(&roster.espn_entries);
            let fields = entries.map(|entry| (entry.id, &*entry.name, &*entry.text_name));
            roster.hash =
                Sha256::digest(serde_json::json!(Vec::from_iter(fields)).to_string()).into();
        }
        let mut hasher = Sha256::new();
        for player in players.iter().filter(|player| player.id.0 > 0) {
            let Some(birth_year) = player.estimate_birth_year() else {
                continue;
            };
            let hashed_fields = serde_json::json!([
                player.id,
                player.name,
                player.other_names,
                birth_year,
                player.draft_year
            ]);
            hasher.update(hashed_fields.to_string());
            index.listed_players.insert(player);
        }
        for alias in aliases {
            hasher.update(serde_json::json!(alias).to_string());
            for name in &alias.names {
                index
                    .aliases_by_name
                    .entry(names::normalize_name(name))
                    .or_default()
                    .push(alias.clone());
            }
        }
        index.league_ids_by_espn_id = index.match_espn_ids();
        for (espn_id, league_id) in BTreeSet::from_iter(&index.league_ids_by_espn_id) {
            hasher.update([espn_id.0.to_le_bytes(), league_id.0.to_le_bytes()].concat());
        }
        index.names_hash = hasher.finalize().into();
        index
    }

    /// Hashes everything in this index that can affect how a game from `feed` between `teams` is
    /// solved with the record `official`. The hash is stable across platforms and compilers.
    pub fn hash_game_dependencies(
        &self,
        feed: Feed,
        season: Season,
        teams: HomeAway<Team>,
        official: Option<&OfficialGame>,
    ) -> [u8; 32] {
        if !Self::is_required(feed, official) {
            return [0; 32];
        }
        let mut hasher = Sha256::new();
        for team in [teams.home, teams.away] {
            let roster = self.rosters.get(&(season, team));
            hasher.update(roster.map_or([0; 32], |roster| roster.hash));
        }
        for line in official.into_iter().flat_map(|official| &official.players) {
            hasher.update(self.resolve_provider_id(line.id).0.to_le_bytes());
        }
        if matches!(
            get_feed_capabilities(feed).id_scheme,
            PlayerIdScheme::FullNames | PlayerIdScheme::ProviderIds
        ) {
            hasher.update(self.names_hash);
        }
        hasher.finalize().into()
    }

    /// Returns whether a game from `feed` with the record `official` may read the index. One that
    /// has only league ids does not, so a change to a roster does not make it stale.
    pub(crate) fn is_required(feed: Feed, official: Option<&OfficialGame>) -> bool {
        let mut lines = official.into_iter().flat_map(|official| &official.players);
        get_feed_capabilities(feed).id_scheme != PlayerIdScheme::LeagueIds
            || lines.any(|line| line.id.is_espn_id())
    }

    /// Returns the league's id for the ESPN id `id` if it has a unique match, and otherwise `id`.
    pub fn resolve_provider_id(&self, id: PlayerId) -> PlayerId {
        *self.league_ids_by_espn_id.get(&id).unwrap_or(&id)
    }

    /// Returns the players with league ids who appeared for `team` in `season`.
    pub(crate) fn get_roster(&self, season: Season, team: Team) -> &[RosterEntry] {
        let roster = self.rosters.get(&(season, team));
        roster.map_or(&[], |roster| &roster.league_entries)
    }

    /// Returns the names under which the league or ESPN lists `id` for `team` in `season`.
    pub(crate) fn list_names(&self, season: Season, team: Team, id: PlayerId) -> Vec<&str> {
        let roster = self.rosters.get(&(season, team));
        roster
            .into_iter()
            .flat_map(|roster| roster.league_entries.iter().chain(&roster.espn_entries))
            .filter(|entry| entry.id == id)
            .map(|entry| entry.name.as_str())
            .collect()
    }

    /// Returns the name of the ESPN id `id` in the box scores of `team` in `season`.
    pub(crate) fn find_box_score_name(
        &self,
        season: Season,
        team: Team,
        id: PlayerId,
    ) -> Option<&str> {
        let mut entries = self.rosters.get(&(season, team))?.espn_entries.iter();
        let entry = entries
            .find(|entry| entry.id == id && entry.text_name.is_empty() && !entry.name.is_empty())?;
        Some(&entry.name)
    }

    /// Resolves `name` by an alias, or else by a unique match, or else to a negative id derived
    /// from the name.
    pub fn resolve_full_name(&self, name: &str, season: Season, team: Team) -> PlayerId {
        let normalized_name = names::normalize_name(name);
        let is_applicable = |alias: &&NameAlias| {
            alias.team.is_none_or(|alias_team| alias_team == team)
                && alias.seasons.is_none_or(|seasons| seasons.contains(season))
        };
        let aliases = self.aliases_by_name.get(&normalized_name);
        if let Some(alias) = aliases.into_iter().flatten().find(is_applicable) {
            return alias.id;
        }
        let key = names::strip_name_suffix(&normalized_name);
        let teammates: Vec<&RosterEntry> = self
            .get_roster(season, team)
            .iter()
            .filter(|entry| names::to_lookup_key(&entry.name) == key)
            .collect();
        let id = if teammates.is_empty() {
            let namesakes = self.listed_players.list_namesakes(name, Some(season));
            let active_players = namesakes.into_iter().filter(|player| {
                player.is_of_playing_age(season) == Some(true)
                    && player.draft_year.is_none_or(|year| year <= season.0)
            });
            find_unique_id(active_players.map(|player| player.id))
        } else {
            // A feed must write the suffix to distinguish a father and a son on one team.
            let generation = names::parse_generation(name);
            let same_generation = teammates
                .iter()
                .filter(|entry| names::parse_generation(&entry.name) == generation);
            find_unique_id(teammates.iter().map(|entry| entry.id))
                .or_else(|| find_unique_id(same_generation.map(|entry| entry.id)))
        };
        id.unwrap_or_else(|| derive_synthetic_id(key))
    }

    /// Resolves the ESPN roster entry `entry`. An inferred alias has the league's text name, which
    /// distinguishes teammates whose name is the same, such as `J. Williams`.
    fn resolve_espn_entry(&self, entry: &RosterEntry) -> PlayerId {
        let has_same_names = |other: &&RosterEntry| {
            !entry.text_name.is_empty()
                && (&other.name, &other.text_name) == (&entry.name, &entry.text_name)
        };
        let roster = self.get_roster(entry.season, entry.team);
        find_unique_id(roster.iter().filter(has_same_names).map(|other| other.id))
            .unwrap_or_else(|| self.resolve_full_name(&entry.name, entry.season, entry.team))
    }

    /// Maps ESPN ids to league ids, where the match by name, team and season is one to one.
    fn match_espn_ids(&self) -> FxHashMap<PlayerId, PlayerId> {
        let pairs: BTreeSet<_> = self
            .rosters
            .values()
            .flat_map(|roster| &roster.espn_entries)
            .filter(|entry| !entry.name.is_empty())
            .map(|entry| (entry.id, self.resolve_espn_entry(entry)))
            .filter(|(_, league_id)| league_id.0 > 0)
            .collect();
        let mut match_counts = BTreeMap::<PlayerId, usize>::new();
        for id in pairs.iter().flat_map(|&pair| <[PlayerId; 2]>::from(pair)) {
            *match_counts.entry(id).or_default() += 1;
        }
        pairs
            .into_iter()
            .filter(|(espn_id, league_id)| {
                match_counts[espn_id] == 1 && match_counts[league_id] == 1
            })
            .collect()
    }
}

/// Derives a negative id from 44 bits of the hash of `key`: enough to avoid collisions, and few
/// enough for a spreadsheet to keep every digit.
fn derive_synthetic_id(key: &str) -> PlayerId {
    let first_48_bits = Sha256::digest(key)
        .iter()
        .take(6)
        .fold(0, |bits, &byte| bits << 8 | i64::from(byte));
    PlayerId(-1 - first_48_bits / 16)
}

/// Returns the first of `ids`, if all of them are equal.
fn find_unique_id(mut ids: impl Iterator<Item = PlayerId>) -> Option<PlayerId> {
    let first_id = ids.next()?;
    ids.all(|id| id == first_id).then_some(first_id)
}
