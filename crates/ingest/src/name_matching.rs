//! Matches a name in a play against the players who could be in the game.

use onfloor_core::{
    Participant, PlayByPlay, PlayerId, Side,
    names::{is_garbled, normalize_name, strip_name_suffix, to_lookup_key},
};

use crate::{name_index::PlayerNameIndex, text_names::extract_text_names};

/// One spelling of a player who could be in the game.
pub(crate) struct NameCandidate<'a> {
    pub id: PlayerId,
    pub side: Option<Side>,
    pub name: &'a str,
    normalized_name: String,
    normalized_text_name: String,
    /// Whether the player has a play or official minutes in this game.
    is_in_game: bool,
}

impl<'a> NameCandidate<'a> {
    pub fn new(id: PlayerId, side: Option<Side>, name: &'a str, text_name: &str) -> Self {
        Self {
            id,
            side,
            name,
            normalized_name: normalize_name(name),
            normalized_text_name: normalize_name(text_name),
            is_in_game: true,
        }
    }
}

/// Lists the players with an id in `game`, followed by the rest of both teams' rosters.
/// `known_participants` also includes the players that have only official minutes.
pub(crate) fn collect_candidates<'a>(
    game: &'a PlayByPlay,
    known_participants: &[Participant],
    name_index: &'a PlayerNameIndex,
) -> Vec<NameCandidate<'a>> {
    let mut candidates: Vec<_> = game
        .participants
        .iter()
        .zip(extract_text_names(game))
        .filter_map(|(player, text_name)| {
            Some(NameCandidate::new(
                player.id?,
                player.side,
                &player.name,
                text_name,
            ))
        })
        .collect();
    let ids_with_text_name: Vec<_> = candidates
        .iter()
        .filter(|candidate| !candidate.normalized_text_name.is_empty())
        .map(|candidate| candidate.id)
        .collect();
    for side in Side::BOTH {
        for entry in name_index.get_roster(game.id.season(), game.teams[side]) {
            if !ids_with_text_name.contains(&entry.id) {
                candidates.push(NameCandidate {
                    is_in_game: known_participants
                        .iter()
                        .any(|participant| participant.id == Some(entry.id)),
                    ..NameCandidate::new(entry.id, Some(side), &entry.name, &entry.text_name)
                });
            }
        }
    }
    candidates
}

/// Returns the candidates whose text name equals the name of `mention`, and those that match it by
/// surname and have no text name. If there are none, it matches again without suffixes such as
/// `Jr.`.
pub(crate) fn find_matches<'c, 'a>(
    candidates: &'c [NameCandidate<'a>],
    mention: &Participant,
) -> impl Iterator<Item = &'c NameCandidate<'a>> {
    let name = normalize_name(&mention.name);
    let same_side = candidates
        .iter()
        .filter(|candidate| mention.side.is_none() || candidate.side == mention.side);
    let has_no_text_name = |id| {
        candidates
            .iter()
            .all(|candidate| candidate.id != id || candidate.normalized_text_name.is_empty())
    };
    let is_strict_match = |candidate: &&NameCandidate<'_>| {
        candidate.normalized_text_name == name
            || is_name_match(&name, &candidate.normalized_name) && has_no_text_name(candidate.id)
    };
    let mut matches: Vec<_> = same_side.clone().filter(is_strict_match).collect();
    if matches.is_empty() {
        let is_loose_match =
            |spelling: &str| is_name_match(strip_name_suffix(&name), strip_name_suffix(spelling));
        matches.extend(same_side.filter(|candidate| {
            is_loose_match(&candidate.normalized_name)
                || is_loose_match(&candidate.normalized_text_name)
        }));
    }
    // Descriptions distinguish teammates who are active in the same game. So if a player in the
    // game has exactly this text name, a namesake with no plays or minutes was inactive.
    let has_exact_match = matches
        .iter()
        .any(|candidate| candidate.is_in_game && candidate.normalized_text_name == name);
    matches
        .into_iter()
        .filter(move |candidate| candidate.is_in_game || !has_exact_match)
}

/// Returns whether a normalized `mention` such as `williams` or `jal williams` matches a normalized
/// `name` such as `jalen williams` or `j williams`.
fn is_name_match(mention: &str, name: &str) -> bool {
    let Some((first_name, surname)) = name.split_once(' ') else {
        return !name.is_empty() && mention == name;
    };
    let initials = mention
        .strip_suffix(surname)
        .and_then(|prefix| prefix.strip_suffix(' '));
    // Some names have the family name first, such as Yao Ming.
    mention == surname
        || mention == first_name
        || initials
            .is_some_and(|prefix| first_name.starts_with(prefix) || prefix.starts_with(first_name))
}

/// The lookup keys of the names that one source gives one player.
#[derive(Default)]
pub(crate) struct NameKeys(Vec<String>);

impl NameKeys {
    /// Collects the keys of `names`, except for those that are empty or garbled.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let valid_names = names.into_iter().filter(|name| !is_garbled(name));
        let keys = valid_names.map(to_lookup_key);
        Self(keys.filter(|key| !key.is_empty()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether `self` and `other` have a name in common.
    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().any(|key| other.0.contains(key))
    }

    /// Returns whether each name of `self` equals, abbreviates or expands a name of `other`. So
    /// `J. Williams` with `Jal. Williams` matches `Jalen Williams` and not `Jaylin Williams`.
    pub fn matches(&self, other: &Self) -> bool {
        let has_match = |key: &String| {
            other.0.iter().any(|other_key| {
                key == other_key || is_name_match(key, other_key) || is_name_match(other_key, key)
            })
        };
        !self.is_empty() && self.0.iter().all(has_match)
    }

    /// Returns whether `self` and `other` share a word that is longer than one letter.
    pub fn shares_word(&self, other: &Self) -> bool {
        self.iter_words()
            .any(|word| other.iter_words().any(|other_word| other_word == word))
    }

    fn iter_words(&self) -> impl Iterator<Item = &str> {
        let words = self.0.iter().flat_map(|key| key.split(' '));
        words.filter(|word| word.len() > 1)
    }
}

/// Removes from `left` and `right`, and returns, each pair whose members satisfy `is_match` with
/// each other and with no other element.
pub(crate) fn extract_unique_pairs<L, R>(
    left: &mut Vec<L>,
    right: &mut Vec<R>,
    is_match: impl Fn(&L, &R) -> bool,
) -> Vec<(L, R)> {
    let mut pairs = Vec::new();
    // The members of a unique pair match nothing else, so removing them affects no other pair.
    for left_index in (0..left.len()).rev() {
        let mut matches =
            (0..right.len()).filter(|&index| is_match(&left[left_index], &right[index]));
        if let (Some(right_index), None) = (matches.next(), matches.next())
            && left
                .iter()
                .filter(|other| is_match(other, &right[right_index]))
                .count()
                == 1
        {
            pairs.push((left.remove(left_index), right.remove(right_index)));
        }
    }
    pairs
}
