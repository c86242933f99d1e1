//! Resolves the player names and ids in a request.

use onfloor_core::{
    Game, Player, PlayerId, PlayerNameLookup, PlayerRegistry,
    names::{is_name_suffix, normalize_name, strip_name_suffix},
};
use rustc_hash::FxHashSet;

use crate::{
    error::{DataError, RequestError, Result},
    suggestion::Suggestion,
};

/// Tests a player and one of that player's normalized names against a query.
type NameMatcher<'a> = &'a dyn Fn(&Player, &str) -> bool;

/// Splits comma-separated `lists` into names, and drops the blank ones. A suffix after a comma, as
/// in `Jaren Jackson, Jr.`, belongs to the preceding name.
pub fn split_names(lists: &[String]) -> Vec<String> {
    let mut names = Vec::<String>::new();
    for list in lists {
        let parts = list.split(',').filter(|part| !part.trim().is_empty());
        for (index, part) in parts.enumerate() {
            match names.last_mut() {
                Some(name) if index > 0 && is_name_suffix(part) => *name += &format!(",{part}"),
                _ => names.push(part.into()),
            }
        }
    }
    names
}

/// Finds the one eligible player whose id or name is `query`. Case and accents are ignored, and
/// part of a name is sufficient if it is unique.
pub(crate) fn find_player(
    players: &PlayerRegistry,
    query: &str,
    is_eligible: impl Fn(PlayerId) -> bool,
) -> Result<PlayerId, DataError> {
    if let Ok(id) = query.trim().parse().map(PlayerId)
        && is_eligible(id)
    {
        return Ok(id);
    }
    let mut current_names = Vec::new();
    let mut former_names = Vec::new();
    for player in players.iter().filter(|player| is_eligible(player.id)) {
        current_names.push((player, normalize_name(&player.name)));
        former_names.extend(
            player
                .other_names
                .iter()
                .map(|name| (player, normalize_name(name))),
        );
    }
    let normalized_query = normalize_name(query);
    let padded_query = format!(" {normalized_query} ");
    // Ineligible players are included, so that a son's name never selects his father.
    let lookup = PlayerNameLookup::new(players);
    let namesakes = lookup.list_namesakes(query, None);
    let matchers: [NameMatcher<'_>; 3] = [
        &|_, name| name == normalized_query,
        &|player, name| {
            strip_name_suffix(name) == strip_name_suffix(&normalized_query)
                && namesakes.iter().any(|namesake| namesake.id == player.id)
        },
        &|_, name| format!(" {name} ").contains(&padded_query),
    ];
    for is_match in matchers.iter().filter(|_| !normalized_query.is_empty()) {
        // Current names come first, so that a former name never hides another player.
        for names in [&current_names, &former_names] {
            let mut candidates: Vec<_> = names
                .iter()
                .filter(|(player, name)| is_match(player, name))
                .map(|&(player, _)| player)
                .collect();
            candidates.dedup_by_key(|player| player.id);
            match candidates[..] {
                [] => {}
                [player] => return Ok(player.id),
                _ => {
                    return Err(DataError::AmbiguousPlayer {
                        query: query.into(),
                        candidates: candidates
                            .iter()
                            .map(|player| (player.id, player.name.clone()))
                            .collect(),
                    });
                }
            }
        }
    }
    let full_names = current_names.iter().map(|(player, _)| player.name.as_str());
    let surnames = full_names
        .clone()
        .filter_map(|name| Some(name.split_once(' ')?.1));
    Err(DataError::PlayerNotFound {
        query: query.into(),
        suggestion: Suggestion::find_closest(query, full_names.chain(surnames)),
    })
}

/// Fails if `id` is already among `ids`.
pub(crate) fn ensure_distinct(
    ids: &[PlayerId],
    id: PlayerId,
    players: &PlayerRegistry,
) -> Result<()> {
    if ids.contains(&id) {
        let player = players.get_display_name(id);
        return Err(RequestError::DuplicatePlayer { player }.into());
    }
    Ok(())
}

/// Finds a different eligible player for each of `queries`.
pub(crate) fn find_distinct_players(
    players: &PlayerRegistry,
    queries: &[String],
    is_eligible: impl Fn(PlayerId) -> bool,
) -> Result<Vec<PlayerId>> {
    let mut ids = Vec::new();
    for query in queries {
        let id = find_player(players, query, &is_eligible)?;
        ensure_distinct(&ids, id, players)?;
        ids.push(id);
    }
    Ok(ids)
}

/// Finds a different player for each of `queries`, among those who have a stint in `games`.
pub(crate) fn find_players_in_games(
    players: &PlayerRegistry,
    queries: &[String],
    games: &[&Game],
) -> Result<Vec<PlayerId>> {
    if queries.is_empty() {
        return Ok(Vec::new());
    }
    let eligible_ids: FxHashSet<PlayerId> = games
        .iter()
        .flat_map(|game| &game.stints)
        .flat_map(|stint| [stint.players.home, stint.players.away])
        .flatten()
        .collect();
    find_distinct_players(players, queries, |id| eligible_ids.contains(&id))
}

#[cfg(test)]
mod tests {
    use onfloor_core::Player;

    use super::*;

    fn search_sample_registry(query: &str) -> Result<PlayerId, String> {
        let mut players = PlayerRegistry::default();
        for (id, name) in [
            (1, "Nikola Jokić"),
            (1, "N. Jokić"),
            (2, "Seth Curry"),
            (3, "Stephen Curry"),
        ] {
            players.merge_player(Player::new(PlayerId(id), name));
        }
        find_player(&players, query, |_| true).map_err(|error| error.to_string())
    }

    #[test]
    fn ignores_case_and_accents() {
        assert_eq!(search_sample_registry("NIKOLA JOKIC"), Ok(PlayerId(1)));
    }

    #[test]
    fn lists_candidates_of_ambiguous_name() {
        let message = search_sample_registry("curry").unwrap_err();
        assert!(message.contains("Seth Curry (2), Stephen Curry (3)"));
    }

    #[test]
    fn suffix_distinguishes_father_from_son() {
        let mut players = PlayerRegistry::default();
        players.merge_player(Player::new(PlayerId(1), "Al Ash"));
        players.merge_player(Player::new(PlayerId(2), "Al Ash II"));
        let search = |query, eligible_ids: &[i64]| {
            let id = find_player(&players, query, |id| eligible_ids.contains(&id.0));
            id.ok().map(|id| id.0)
        };
        assert_eq!(search("Al Ash", &[1, 2]), Some(1));
        assert_eq!(search("Al Ash Sr.", &[1, 2]), Some(1));
        assert_eq!(search("Al Ash, Jr.", &[1, 2]), Some(2));
        assert_eq!(search("Al Ash", &[2]), Some(2));
        assert_eq!(search("Al Ash II", &[1]), None);
        assert_eq!(search("Al Ash Sr.", &[2]), None);
    }

    #[test]
    fn suffix_after_comma_stays_in_name() {
        let names = split_names(&["Al Ash, Jr.,Bo Birch,".into(), "JR".into()]);
        assert_eq!(names, ["Al Ash, Jr.", "Bo Birch", "JR"]);
    }

    #[test]
    fn suggests_closest_name_for_misspelling() {
        let message = search_sample_registry("Stephen Cury").unwrap_err();
        assert!(message.contains("did you mean `Stephen Curry`"));
    }
}
