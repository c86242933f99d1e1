//! Finds players by full name, and distinguishes namesakes such as a father and a son.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{
    names,
    player::{Player, PlayerRegistry},
    player_id::PlayerId,
    season::Season,
};

/// The lowest age at which a player can have a child who plays in the same season.
const MIN_PARENT_AGE: i16 = 38;

/// An index of players by each of their full names, ignoring case, accents and suffixes.
#[derive(Debug, Default)]
pub struct PlayerNameLookup(FxHashMap<String, Vec<Player>>);

impl PlayerNameLookup {
    /// Indexes every player of `players`.
    pub fn new(players: &PlayerRegistry) -> Self {
        let mut lookup = Self::default();
        for player in players.iter() {
            lookup.insert(player);
        }
        lookup
    }

    /// Adds `player` under each of that player's names.
    pub fn insert(&mut self, player: &Player) {
        let keys = BTreeSet::from_iter(player.iter_names().map(names::to_lookup_key));
        for key in keys.into_iter().filter(|key| !key.is_empty()) {
            self.0.entry(key).or_default().push(player.clone());
        }
    }

    /// Returns the players whom `name` can denote in `season`.
    ///
    /// Sources often omit suffixes, so a name without one denotes every generation. A name with one
    /// denotes the players who have that suffix. If there are none, it denotes those who have no
    /// suffix and are too young to be the father.
    pub fn list_namesakes(&self, name: &str, season: Option<Season>) -> Vec<&Player> {
        let namesakes = self
            .0
            .get(&names::to_lookup_key(name))
            .into_iter()
            .flatten();
        let Some(generation) = names::parse_generation(name) else {
            return namesakes.collect();
        };
        let has_same_suffix =
            |player: &&Player| iter_generations(player).any(|other| other == generation);
        if namesakes.clone().any(|player| has_same_suffix(&player)) {
            return namesakes.filter(has_same_suffix).collect();
        }
        let can_be_father = |player: &Player| {
            let years = season.zip(player.estimate_birth_year());
            generation > 1
                && years
                    .is_some_and(|(season, year)| season.0.saturating_sub(year) >= MIN_PARENT_AGE)
        };
        namesakes
            .filter(|player| iter_generations(player).next().is_none() && !can_be_father(player))
            .collect()
    }

    /// Returns the only player whom `name` denotes in a row about `season`. The name may have the
    /// surname first. Namesakes are distinguished by suffix, by age, and then by `has_played` in
    /// `season` or the next one.
    pub fn find_player(
        &self,
        name: &str,
        season: Season,
        has_played: impl Fn(Season, PlayerId) -> bool,
    ) -> Option<PlayerId> {
        let name = names::reorder_surname_first(name);
        let mut candidates = self.list_namesakes(&name, Some(season));
        let is_active = |player: &Player| has_played(season, player.id);
        narrow_candidates(&mut candidates, |player| {
            player.is_of_playing_age(season) != Some(false)
        });
        narrow_candidates(&mut candidates, is_active);
        // A table must write the suffix to distinguish a father and a son who are both active.
        narrow_candidates(&mut candidates, |player| {
            is_active(player) && iter_generations(player).all(|generation| generation == 1)
        });
        if candidates.len() > 1 && !candidates.iter().any(|player| is_active(player)) {
            candidates.retain(|player| has_played(season.next(), player.id));
        }
        match candidates[..] {
            [player] => Some(player.id),
            _ => None,
        }
    }
}

/// Iterates over the generations that the suffixes of the names of `player` denote.
fn iter_generations(player: &Player) -> impl Iterator<Item = u8> {
    player.iter_names().filter_map(names::parse_generation)
}

/// Retains the `candidates` that satisfy `predicate`, if there are several and at least one does.
fn narrow_candidates(candidates: &mut Vec<&Player>, predicate: impl Fn(&Player) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(|player| predicate(player)) {
        candidates.retain(|player| predicate(player));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks up `name` in the season that starts in `year`. `appearances` has `(year, id)` pairs.
    fn find_id(name: &str, year: i16, appearances: &[(i16, i64)]) -> Option<i64> {
        let mut lookup = PlayerNameLookup::default();
        for (id, name, birth_year) in [
            (1, "Al Ash", 1978),
            (2, "Al Ash Jr.", 2000),
            (3, "Bo Birch", 1978),
            (4, "Cy Dun", 1995),
            (5, "JR Elder", 1990),
            (6, "Ed Fern", 1990),
            (7, "Ed Fern", 1992),
        ] {
            lookup.insert(&Player {
                birth_year: Some(birth_year),
                ..Player::new(PlayerId(id), name)
            });
        }
        let has_played = |season: Season, id: PlayerId| appearances.contains(&(season.0, id.0));
        let id = lookup.find_player(name, Season(year, crate::LeagueId::NBA), has_played);
        id.map(|id| id.0)
    }

    #[test]
    fn suffix_selects_generation_in_every_spelling() {
        for name in [
            "Al Ash Jr.",
            "AL ASH II",
            "Al Ash, Jr.",
            "Ash Jr., Al",
            "Ash, Al Jr.",
            "Ash, Jr., Al",
        ] {
            assert_eq!(find_id(name, 2021, &[(2021, 1)]), Some(2), "{name}");
        }
        assert_eq!(find_id("Al Ash Sr.", 2021, &[(2021, 2)]), Some(1));
        assert_eq!(find_id("Elder, JR", 2021, &[]), Some(5));
    }

    #[test]
    fn name_without_suffix_needs_age_or_appearance() {
        assert_eq!(find_id("Al Ash", 2005, &[(2005, 2)]), Some(1));
        assert_eq!(find_id("Al Ash", 2025, &[]), Some(2));
        assert_eq!(find_id("Al Ash", 2021, &[(2021, 2)]), Some(2));
        assert_eq!(find_id("Al Ash", 2021, &[(2022, 2)]), Some(2));
        assert_eq!(find_id("Al Ash", 2021, &[(2021, 1), (2021, 2)]), Some(1));
        assert_eq!(find_id("Al Ash", 2021, &[]), None);
        assert_eq!(
            find_id("Ed Fern", 2021, &[(2021, 6), (2021, 7), (2022, 7)]),
            None
        );
    }

    #[test]
    fn unlisted_suffix_matches_only_player_too_young_to_be_father() {
        assert_eq!(find_id("Cy Dun III", 2021, &[]), Some(4));
        assert_eq!(find_id("Bo Birch Jr.", 2021, &[]), None);
    }

    #[test]
    fn garbled_name_is_not_registered() {
        let mut players = PlayerRegistry::default();
        players.merge_player(Player::new(PlayerId(1), "Al Birch, Bo ("));
        assert_eq!(players.get_display_name(PlayerId(1)), "#1");
    }
}
