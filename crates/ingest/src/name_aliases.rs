//! Matches ESPN's players to the league's where the two use different names, as after a marriage.

use std::collections::BTreeMap;

use onfloor_core::{GameId, PlayerId, Team};

use crate::{
    name_matching::{NameKeys, extract_unique_pairs},
    roster::RosterEntry,
};

/// The number of votes that establishes an alias.
const MIN_VOTES: usize = 2;

/// One team's roster entries in one game, by player id.
type GameRoster<'a> = BTreeMap<PlayerId, Vec<&'a RosterEntry>>;

/// One team's roster in one game, according to the league and according to ESPN.
#[derive(Default)]
struct RosterPair<'a> {
    league: GameRoster<'a>,
    espn: GameRoster<'a>,
}

/// One player of a [`GameRoster`].
struct RosterPlayer<'a> {
    /// The entry with the longest name.
    entry: &'a RosterEntry,
    names: NameKeys,
    /// The name and the text name of `entry`.
    entry_names: NameKeys,
}

/// Returns additional roster entries that list ESPN's player ids under the league's names. Each of
/// `observations` is a roster entry with the id of its game, which must be the same in all sources.
///
/// Within a team and a game, two players are matched if one's name abbreviates only the other's. If
/// both sources list equally many players, those who remain are the same people. Two of them are
/// matched if they alone share a word of their names, or are the last two in more than one game.
pub fn infer_name_aliases<'a>(
    observations: impl Iterator<Item = (&'a GameId, &'a RosterEntry)>,
) -> Vec<RosterEntry> {
    let mut roster_pairs = BTreeMap::<(&GameId, Team), RosterPair<'_>>::new();
    for (game_id, entry) in observations {
        let pair = roster_pairs.entry((game_id, entry.team)).or_default();
        let roster = if entry.id.is_espn_id() {
            &mut pair.espn
        } else {
            &mut pair.league
        };
        roster.entry(entry.id).or_default().push(entry);
    }
    let mut votes = BTreeMap::<RosterEntry, usize>::new();
    for pair in roster_pairs.values() {
        if !pair.espn.is_empty() && !pair.league.is_empty() {
            add_alias_votes(pair, &mut votes);
        }
    }
    votes
        .into_iter()
        .filter(|&(_, count)| count >= MIN_VOTES)
        .map(|(alias, _)| alias)
        .collect()
}

/// Adds to `votes` the aliases that `pair` implies.
fn add_alias_votes(pair: &RosterPair<'_>, votes: &mut BTreeMap<RosterEntry, usize>) {
    let mut add_votes = |pairs: Vec<(RosterPlayer<'_>, RosterPlayer<'_>)>, vote_count| {
        for (league_player, espn_player) in pairs {
            let alias = RosterEntry {
                id: espn_player.entry.id,
                ..league_player.entry.clone()
            };
            *votes.entry(alias).or_default() += vote_count;
        }
    };
    let league = &mut list_players(&pair.league);
    let espn = &mut list_players(&pair.espn);
    // Equal names need no alias.
    extract_unique_pairs(league, espn, |left, right| {
        left.names.intersects(&right.names)
    });
    let abbreviations = extract_unique_pairs(league, espn, |left, right| {
        left.entry_names.matches(&right.names)
    });
    add_votes(abbreviations, MIN_VOTES);
    if league.len() != espn.len() {
        return;
    }
    let is_last_pair = league.len() == 1;
    let similar_names = extract_unique_pairs(league, espn, |left, right| {
        left.names.shares_word(&right.names)
    });
    add_votes(similar_names, MIN_VOTES);
    add_votes(extract_unique_pairs(league, espn, |_, _| is_last_pair), 1);
}

fn list_players<'a>(roster: &GameRoster<'a>) -> Vec<RosterPlayer<'a>> {
    let create_player = |entries: &Vec<&'a RosterEntry>| {
        let entry = *entries
            .iter()
            .max_by_key(|entry| (entry.name.len(), **entry))?;
        Some(RosterPlayer {
            entry,
            names: NameKeys::new(entries.iter().map(|entry| entry.name.as_str())),
            entry_names: NameKeys::new([entry.name.as_str(), entry.text_name.as_str()]),
        })
    };
    roster.values().filter_map(create_player).collect()
}
