//! Resolves the substitution rows that are repeated, incomplete or between periods.
//!
//! A row with one player is half of a substitution whose other half has its own row, a draft that
//! the scorer completed in another row or abandoned, or a substitution whose other player the
//! lineup engine must infer.

use std::collections::BTreeSet;

use onfloor_core::{Event, EventKind, EventSubtype, League, ParticipantIndex};

/// The slots of a substitution in [`Event::players`].
const LEAVING: usize = 0;
const ENTERING: usize = 1;
/// A game logs the changes between its periods if it has some before at least this many periods.
const MIN_LOGGED_BREAKS: usize = 2;

/// Joins the halves of each substitution, turns redundant rows into `other` events, and marks the
/// substitutions between periods.
pub(super) fn resolve_substitutions(events: &mut [Event], league: &League) {
    for index in 0..events.len() {
        if is_entry_without_text(events, index) {
            events[index].players.swap(LEAVING, ENTERING);
        }
    }
    discard_where(events, is_repeated_by_complete_row);
    for index in 0..events.len() {
        if let Some((slot, player)) = get_only_player(&events[index])
            && let Some(other_index) = find_other_half(events, index, slot)
        {
            events[other_index].players[slot] = Some(player);
            discard_event(&mut events[index]);
        }
    }
    discard_where(events, is_duplicate);
    mark_breaks(events, league);
    discard_where(events, is_abandoned_draft);
    discard_where(events, is_premature);
    for index in 0..events.len() {
        if let Some(player) = find_entrant_from_next_break(events, index) {
            events[index].players[ENTERING] = Some(player);
        }
    }
}

fn discard_where(events: &mut [Event], predicate: fn(&[Event], usize) -> bool) {
    for index in 0..events.len() {
        if events[index].kind == EventKind::Substitution && predicate(events, index) {
            discard_event(&mut events[index]);
        }
    }
}

/// Returns whether the only player of a row without text, who is parsed as leaving, plays on.
fn is_entry_without_text(events: &[Event], index: usize) -> bool {
    let Some((LEAVING, player)) = get_only_player(&events[index]) else {
        return false;
    };
    let [_, next] = find_adjacent_mentions(events, index, player);
    events[index].text.is_empty() && next.is_some_and(|other| !has_role(other, ENTERING, player))
}

/// Returns whether the latest substitution of either player is the same one, on the same clock.
fn is_duplicate(events: &[Event], index: usize) -> bool {
    let event = &events[index];
    let has_either_player = |other: &&Event| {
        let mut players = other.players.iter().filter(|player| player.is_some());
        other.kind == EventKind::Substitution
            && players.any(|player| event.players.contains(player))
    };
    events[..index]
        .iter()
        .rev()
        .take_while(|other| (other.period, other.clock) == (event.period, event.clock))
        .find(has_either_player)
        .is_some_and(|other| other.players == event.players)
}

/// Returns whether the row has only an entering player, whose other rows do not show an entry.
fn is_abandoned_draft(events: &[Event], index: usize) -> bool {
    let Some((ENTERING, player)) = get_only_player(&events[index]) else {
        return false;
    };
    let [previous, next] = find_adjacent_mentions(events, index, player);
    let was_on_floor = previous.is_some_and(|other| !has_role(other, LEAVING, player));
    let is_on_floor = next.is_some_and(|other| !has_role(other, ENTERING, player));
    events[index].subtype != EventSubtype::BetweenPeriods && (was_on_floor || !is_on_floor)
}

/// Returns whether the next rows of both players show that the substitution has not happened: the
/// leaving player has a live play, and the entering player enters again.
fn is_premature(events: &[Event], index: usize) -> bool {
    let [Some(leaving), Some(entering), _] = events[index].players else {
        return false;
    };
    let find_next = |player| find_adjacent_mentions(events, index, player)[1];
    let is_live_play = |other: &Event| {
        matches!(
            other.kind,
            EventKind::Shot | EventKind::Rebound | EventKind::JumpBall
        )
    };
    find_next(leaving).is_some_and(is_live_play)
        && find_next(entering).is_some_and(|other| has_role(other, ENTERING, entering))
}

/// Returns the entering player of a row that has only the leaving one, if exactly one teammate
/// leaves at the next break without having entered, and no other row can be that entry.
fn find_entrant_from_next_break(events: &[Event], index: usize) -> Option<ParticipantIndex> {
    let event = &events[index];
    let is_team_exit = |other: &Event| {
        other.side == event.side && matches!(get_only_player(other), Some((LEAVING, _)))
    };
    if !is_team_exit(event) || event.subtype == EventSubtype::BetweenPeriods {
        return None;
    }
    let find_unexplained_player = |break_index: usize| {
        let change = &events[break_index];
        let is_next_break = change.subtype == EventSubtype::BetweenPeriods
            && change.period.checked_sub(1) == Some(event.period)
            && change.side == event.side;
        let player = change.players[LEAVING].filter(|_| is_next_break)?;
        // The player's latest row must be an exit, and is at `bench_start - 1`.
        let bench_start = match events[..break_index]
            .iter()
            .rposition(|other| shows_on_floor(other, player))
        {
            Some(previous) if previous < index && has_role(&events[previous], LEAVING, player) => {
                previous + 1
            }
            Some(_) => return None,
            None => 0,
        };
        let exits = events[bench_start..break_index]
            .iter()
            .filter(|other| is_team_exit(other));
        (exits.count() == 1).then_some(player)
    };
    let mut players = (index + 1..events.len()).filter_map(find_unexplained_player);
    let player = players.next()?;
    players.next().is_none().then_some(player)
}

/// Marks the substitutions that precede the first play of a period, if the game logs them.
fn mark_breaks(events: &mut [Event], league: &League) {
    let mut break_indices = Vec::new();
    let mut latest_play_period = 1;
    for (index, event) in events.iter().enumerate() {
        if event.kind != EventKind::Substitution {
            let is_live = event.players[0].is_some()
                && event.subtype != EventSubtype::Technical
                && event.kind != EventKind::Ejection;
            if is_live {
                latest_play_period = event.period;
            }
        } else if event.period > latest_play_period
            && event.clock == league.get_period_start_clock(event.period)
        {
            break_indices.push(index);
        }
    }
    let periods = BTreeSet::from_iter(break_indices.iter().map(|&index| events[index].period));
    for index in break_indices {
        if periods.len() >= MIN_LOGGED_BREAKS {
            events[index].subtype = EventSubtype::BetweenPeriods;
        } else if get_only_player(&events[index]).is_some() {
            // The other player of half a change can be any starter.
            discard_event(&mut events[index]);
        }
    }
}

/// Returns the slot and the player of a substitution that has exactly one.
fn get_only_player(event: &Event) -> Option<(usize, ParticipantIndex)> {
    match (event.kind, event.players) {
        (EventKind::Substitution, [Some(player), None, _]) => Some((LEAVING, player)),
        (EventKind::Substitution, [None, Some(player), _]) => Some((ENTERING, player)),
        _ => None,
    }
}

fn has_role(event: &Event, slot: usize, player: ParticipantIndex) -> bool {
    event.kind == EventKind::Substitution && event.players[slot] == Some(player)
}

/// Returns whether `player` must be on the floor directly before or after `event`.
fn shows_on_floor(event: &Event, player: ParticipantIndex) -> bool {
    !event.can_involve_bench() && event.players.contains(&Some(player))
}

/// Returns the rows before and after `index` in its period that show whether `player` is on the
/// floor.
fn find_adjacent_mentions(
    events: &[Event],
    index: usize,
    player: ParticipantIndex,
) -> [Option<&Event>; 2] {
    let is_same_period = |event: &&Event| event.period == events[index].period;
    let has_player = |event: &&Event| shows_on_floor(event, player);
    let earlier_events = events[..index].iter().rev();
    let later_events = events[index + 1..].iter();
    [
        earlier_events.take_while(is_same_period).find(has_player),
        later_events.take_while(is_same_period).find(has_player),
    ]
}

/// Returns whether the row has one player, whose previous or next row is the complete change.
fn is_repeated_by_complete_row(events: &[Event], index: usize) -> bool {
    get_only_player(&events[index]).is_some_and(|(slot, player)| {
        find_adjacent_mentions(events, index, player)
            .into_iter()
            .flatten()
            .any(|other| has_role(other, slot, player) && get_only_player(other).is_none())
    })
}

/// Returns the index of the same team's next half on the same clock that lacks `slot`.
fn find_other_half(events: &[Event], index: usize, slot: usize) -> Option<usize> {
    let event = &events[index];
    let offset = events[index..]
        .iter()
        .take_while(|other| (other.period, other.clock) == (event.period, event.clock))
        .position(|other| {
            other.side == event.side
                && get_only_player(other).is_some_and(|(other_slot, _)| other_slot != slot)
        })?;
    Some(index + offset)
}

pub(super) fn discard_event(event: &mut Event) {
    event.kind = EventKind::Other;
    event.players = [None; 3];
}
