//! Resolves the players of each play from the ids, names and teams of all rows of the game.
//!
//! A row can have its two ids in either order, a missing or wrong id, or the wrong team. Each id
//! therefore gets the name and the side that most rows give it, and a name in a description
//! overrides an id that cannot be right.

use std::ops::Range;

use onfloor_core::{Event, EventKind, EventSubtype, Side};
use onfloor_io::ParseError;

use crate::parse::play_by_play::game_builder::{Affiliation, PlayByPlayBuilder};

/// The players that one row mentions, in ESPN's usual order: the acting player first.
#[derive(Debug, Default)]
pub(super) struct PlayerMentions {
    pub ids: [Option<i64>; 3],
    /// The byte ranges of the first two players' names in the event's text.
    pub names: [Range<usize>; 2],
}

impl PlayerMentions {
    fn get_names<'a>(&self, event: &'a Event) -> [&'a str; 2] {
        self.names.clone().map(|range| &event.text[range])
    }
}

/// How a mentioned player's side relates to the row's team.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TeamRelation {
    Same,
    Opposing,
    Unknown,
}

/// The slot in [`Event::players`] that an id column fills, with that player's team.
type Role = Option<(usize, TeamRelation)>;

fn list_roles(event: &Event) -> [Role; 3] {
    use TeamRelation::{Opposing, Same, Unknown};
    match event.kind {
        EventKind::Substitution => [Some((1, Same)), Some((0, Same)), None],
        EventKind::Shot if event.made => [Some((0, Same)), Some((1, Same)), None],
        EventKind::Shot => [Some((0, Same)), Some((2, Opposing)), None],
        EventKind::JumpBall => [Some((0, Unknown)), Some((1, Unknown)), Some((2, Unknown))],
        EventKind::Foul if event.subtype == EventSubtype::Double || event.can_involve_bench() => {
            [Some((0, Unknown)), Some((1, Unknown)), None]
        }
        EventKind::Turnover | EventKind::Foul => [Some((0, Same)), Some((1, Opposing)), None],
        EventKind::FreeThrow | EventKind::Rebound | EventKind::Violation | EventKind::Ejection => {
            [Some((0, Same)), None, None]
        }
        _ => [None; 3],
    }
}

fn has_opposing_role(event: &Event) -> bool {
    matches!(list_roles(event)[1], Some((_, TeamRelation::Opposing)))
}

/// The number of occurrences of each value, in order of first occurrence.
struct Tally<T>(Vec<(T, u32)>);

impl<T: Copy + PartialEq> Tally<T> {
    fn add_value(&mut self, value: T) {
        match self.0.iter_mut().find(|(existing, _)| *existing == value) {
            Some((_, count)) => *count += 1,
            None => self.0.push((value, 1)),
        }
    }

    /// Returns the most frequent value, and the earliest of several.
    fn find_mode(&self) -> Option<T> {
        let entries = self.0.iter().rev();
        entries.max_by_key(|(_, count)| count).map(|entry| entry.0)
    }
}

/// A player with the name and side that most rows give.
struct KnownPlayer<'a> {
    id: i64,
    name: Option<&'a str>,
    side: Option<Side>,
}

/// The players of the rows whose ids are in a reliable order and cannot be a coach's or a team's.
struct GameRoster<'a>(Vec<KnownPlayer<'a>>);

impl<'a> GameRoster<'a> {
    fn new(events: &'a [Event], mentions: &[PlayerMentions]) -> Self {
        let mut tallies: Vec<(i64, Tally<&str>, Tally<Side>)> = Vec::new();
        for (event, mention) in events.iter().zip(mentions) {
            let names = mention.get_names(event);
            let is_order_reliable = match mention.ids[1] {
                Some(_) => !has_opposing_role(event),
                None => names[1].is_empty(),
            };
            if !is_order_reliable || event.can_involve_bench() {
                continue;
            }
            for ((role, id), name) in list_roles(event).into_iter().zip(mention.ids).zip(names) {
                let (Some((_, TeamRelation::Same)), Some(id)) = (role, id) else {
                    continue;
                };
                if name.is_empty() && can_be_team_play(event) {
                    continue;
                }
                let index = tallies.iter().position(|tally| tally.0 == id);
                let index = index.unwrap_or_else(|| {
                    tallies.push((id, Tally(Vec::new()), Tally(Vec::new())));
                    tallies.len() - 1
                });
                if !name.is_empty() {
                    tallies[index].1.add_value(name);
                }
                if let Some(side) = event.side {
                    tallies[index].2.add_value(side);
                }
            }
        }
        let players = tallies.iter().map(|(id, names, sides)| KnownPlayer {
            id: *id,
            name: names.find_mode(),
            side: sides.find_mode(),
        });
        Self(players.collect())
    }

    fn get_player(&self, id: Option<i64>) -> Option<&KnownPlayer<'a>> {
        self.0.iter().find(|player| Some(player.id) == id)
    }

    fn get_side(&self, id: Option<i64>) -> Option<Side> {
        self.get_player(id)?.side
    }

    fn has_name(&self, id: Option<i64>, name: &str) -> bool {
        self.get_player(id)
            .is_some_and(|player| player.name == Some(name))
    }

    /// Returns the id of the only player called `name`.
    fn find_id(&self, name: &str) -> Option<i64> {
        let mut namesakes = self.0.iter().filter(|player| player.name == Some(name));
        let player = namesakes.next()?;
        namesakes.next().is_none().then_some(player.id)
    }

    /// Returns whether the first two of `ids` are reversed, by their names or else by their sides.
    fn is_reversed(&self, event: &Event, ids: [Option<i64>; 3], names: [&str; 2]) -> bool {
        if self.has_name(ids[0], names[0]) || self.has_name(ids[1], names[1]) {
            return false;
        }
        if self.has_name(ids[0], names[1]) || self.has_name(ids[1], names[0]) {
            return true;
        }
        has_opposing_role(event)
            && ids[1].is_some()
            && event.side.is_some_and(|side| {
                self.get_side(ids[0]) == Some(side.opposite())
                    || self.get_side(ids[1]) == Some(side)
            })
    }

    /// Returns the id of the player in each role of the event at `index`.
    fn resolve_ids(
        &self,
        events: &[Event],
        mentions: &[PlayerMentions],
        index: usize,
    ) -> [Option<i64>; 3] {
        let event = &events[index];
        let mention = &mentions[index];
        let names = mention.get_names(event);
        let mut ids = mention.ids;
        if self.is_reversed(event, ids, names) {
            ids.swap(0, 1);
        }
        for (id, name) in ids.iter_mut().zip(names) {
            if name.is_empty() || self.has_name(*id, name) {
                continue;
            }
            let Some(named_id) = self.find_id(name) else {
                continue;
            };
            // A scoring correction can change the id to a teammate's and leave the text.
            let is_plausible = event.kind != EventKind::Substitution
                && self.get_side(*id) == self.get_side(Some(named_id))
                && !is_on_bench(events, mentions, index, *id);
            if !is_plausible {
                *id = Some(named_id);
            }
        }
        // An id that occurs only in these roles belongs to a coach, or stands for the team.
        let is_unnamed_team_play = names[0].is_empty() && can_be_team_play(event);
        let requires_known_id = [
            event.can_involve_bench() || is_unnamed_team_play,
            event.can_involve_bench(),
            true,
        ];
        for (id, is_required) in ids.iter_mut().zip(requires_known_id) {
            *id = id.filter(|&id| !is_required || self.get_player(Some(id)).is_some());
        }
        ids
    }
}

/// Returns whether, in the period of the event at `index`, the previous substitution of the player
/// with `id` is an exit or the next is an entry.
fn is_on_bench(
    events: &[Event],
    mentions: &[PlayerMentions],
    index: usize,
    id: Option<i64>,
) -> bool {
    let has_player = |&other: &usize| {
        (events[other].kind, events[other].period)
            == (EventKind::Substitution, events[index].period)
            && mentions[other].ids[..2].contains(&id)
    };
    let is_entry = |other: usize| mentions[other].ids[0] == id;
    (0..index)
        .rfind(has_player)
        .is_some_and(|other| !is_entry(other))
        || (index..events.len()).find(has_player).is_some_and(is_entry)
}

fn can_be_team_play(event: &Event) -> bool {
    matches!(
        event.kind,
        EventKind::Rebound | EventKind::Turnover | EventKind::Violation
    )
}

/// Registers the players of each of the builder's events, whose row has the same index in
/// `mentions`.
pub(super) fn assign_players(
    builder: &mut PlayByPlayBuilder,
    mentions: &[PlayerMentions],
) -> Result<(), ParseError> {
    let mut events = std::mem::take(&mut builder.events);
    let roster = GameRoster::new(&events, mentions);
    let mut players_by_event = vec![[None; 3]; events.len()];
    for (index, (event, players)) in events.iter().zip(&mut players_by_event).enumerate() {
        let ids = roster.resolve_ids(&events, mentions, index);
        let [first_name, second_name] = mentions[index].get_names(event);
        let roles = list_roles(event).into_iter().zip(ids);
        for ((role, id), name) in roles.zip([first_name, second_name, ""]) {
            let Some((slot, relation)) = role else {
                continue;
            };
            let known = roster.get_player(id);
            let name = known.and_then(|player| player.name).unwrap_or(name);
            let side = known.and_then(|player| player.side).or(match relation {
                TeamRelation::Same => event.side,
                TeamRelation::Opposing => event.side.map(Side::opposite),
                TeamRelation::Unknown => None,
            });
            players[slot] = match id {
                // The lineup engine must know that this player is none of those with an id.
                None if event.kind == EventKind::Substitution => builder.register_name(name, side),
                _ => builder.register_player(id, name, Affiliation::from_side(side)),
            }?;
        }
    }
    for (event, players) in events.iter_mut().zip(players_by_event) {
        event.players = players;
    }
    builder.events = events;
    Ok(())
}
