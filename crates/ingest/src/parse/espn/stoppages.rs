//! Restores the order of the rows within a stoppage, which decides the lineups of its points.
//!
//! ESPN sorts the rows of one clock by when the scorer entered them, not by when they happened.

use jiff::Timestamp;
use onfloor_core::{Event, EventKind, EventSubtype};

/// The most time that officials are assumed to restore to the clock between a play and the
/// substitutions that follow it.
const MAX_CLOCK_RESET_SECONDS: f64 = 2.0;

/// Reorders `events` within each stoppage. `wall_times` has the time of day of each event.
pub(super) fn resolve_stoppages(events: &mut Vec<Event>, wall_times: &[Option<Timestamp>]) {
    sort_substitutions(events, wall_times);
    for stoppage in events.chunk_by_mut(is_same_clock) {
        move_foul_before_free_throws(stoppage);
        move_basket_before_foul(stoppage);
        retype_surplus_technical_free_throw(stoppage);
    }
}

fn is_same_clock(first: &Event, second: &Event) -> bool {
    (first.period, first.clock) == (second.period, second.clock)
}

/// Moves each substitution to its position by `wall_times`. Other rows retain their order.
/// A substitution that passes a scoring play loses its running score, which no longer applies.
fn sort_substitutions(events: &mut Vec<Event>, wall_times: &[Option<Timestamp>]) {
    let attach_sort_key = |(index, event): (usize, &Event)| {
        let mut event = event.clone();
        let Some(position) = find_substitution_position(events, wall_times, index) else {
            return ((index + 1, false), event);
        };
        if position > index {
            event.clock = events[position - 1].clock;
        }
        let passed_rows = &events[position.min(index)..position.max(index)];
        if passed_rows.iter().any(|other| other.made) {
            event.score = None;
        }
        // This sorts directly after row `position - 1`, whose key is `(position, false)`.
        ((position, true), event)
    };
    let mut keyed_events = Vec::from_iter(events.iter().enumerate().map(attach_sort_key));
    keyed_events.sort_by_key(|(key, _)| *key);
    *events = keyed_events.into_iter().map(|(_, event)| event).collect();
}

/// Returns the number of rows that precede the event at `index` in time, if it is a substitution
/// within a period and has a wall time.
fn find_substitution_position(
    events: &[Event],
    wall_times: &[Option<Timestamp>],
    index: usize,
) -> Option<usize> {
    let event = &events[index];
    if (event.kind, event.subtype) != (EventKind::Substitution, EventSubtype::Ordinary) {
        return None;
    }
    let wall_time = wall_times[index]?;
    // A shot or personal foul that was logged first is what stopped the clock.
    let is_boundary = |other: &Event| {
        !is_same_clock(other, event) || other.kind == EventKind::Shot || other.is_personal_foul()
    };
    let start = events[..index]
        .iter()
        .rposition(is_boundary)
        .map_or(0, |boundary| boundary + 1);
    let is_within_reset = |&other_index: &usize| {
        let other = &events[other_index];
        let elapsed_seconds = event.clock.seconds() - other.clock.seconds();
        other.period == event.period && (0.0..=MAX_CLOCK_RESET_SECONDS).contains(&elapsed_seconds)
    };
    let last_earlier_index = (start..events.len())
        .take_while(is_within_reset)
        .filter(|&other| events[other].kind != EventKind::Substitution)
        .take_while(|&other| (wall_times[other].unwrap_or(wall_time), other) < (wall_time, index))
        .last();
    Some(last_earlier_index.map_or(start, |other| other + 1))
}

/// Returns the index of the personal foul in `stoppage`, if it has exactly one.
fn find_only_personal_foul(stoppage: &[Event]) -> Option<usize> {
    let index = stoppage.iter().position(Event::is_personal_foul)?;
    (!stoppage[index + 1..].iter().any(Event::is_personal_foul)).then_some(index)
}

fn is_free_throw(event: &Event, subtype: EventSubtype) -> bool {
    (event.kind, event.subtype) == (EventKind::FreeThrow, subtype)
}

/// Moves a foul that follows its first free throw before that free throw and the substitutions.
fn move_foul_before_free_throws(stoppage: &mut [Event]) {
    let Some(foul_index) = find_only_personal_foul(stoppage) else {
        return;
    };
    let foul_side = stoppage[foul_index].side;
    let is_awarded =
        |event: &Event| is_free_throw(event, EventSubtype::Ordinary) && event.side != foul_side;
    let earlier_rows = &stoppage[..foul_index];
    if earlier_rows.iter().any(is_awarded)
        && let Some(start) = earlier_rows
            .iter()
            .position(|event| is_awarded(event) || event.kind == EventKind::Substitution)
    {
        stoppage[start..=foul_index].rotate_right(1);
    }
}

/// Returns the index of the made shot whose shooter takes `free_throw`.
fn find_shooter_basket(stoppage: &[Event], free_throw: &Event) -> Option<usize> {
    stoppage.iter().position(|event| {
        event.kind == EventKind::Shot && event.made && event.players[0] == free_throw.players[0]
    })
}

/// Moves the basket of an and-one before its foul.
fn move_basket_before_foul(stoppage: &mut [Event]) {
    let basket_index = stoppage
        .iter()
        .filter(|event| is_free_throw(event, EventSubtype::Ordinary) && event.attempts == 1)
        .find_map(|free_throw| find_shooter_basket(stoppage, free_throw));
    if let Some((foul_index, basket_index)) = find_only_personal_foul(stoppage).zip(basket_index)
        && stoppage[foul_index].subtype == EventSubtype::Shooting
        && foul_index < basket_index
    {
        stoppage[foul_index..=basket_index].rotate_right(1);
    }
}

/// Reads a technical free throw as that of an and-one, if the and-one has none and the technical
/// free throws outnumber the technical fouls.
fn retype_surplus_technical_free_throw(stoppage: &mut [Event]) {
    let count_rows =
        |predicate: fn(&Event) -> bool| stoppage.iter().filter(|event| predicate(event)).count();
    let has_surplus = count_rows(|event| is_free_throw(event, EventSubtype::Technical))
        > count_rows(|event| event.kind == EventKind::Foul && !event.is_personal_foul());
    let lacks_free_throw = find_only_personal_foul(stoppage)
        .is_some_and(|index| stoppage[index].subtype == EventSubtype::Shooting)
        && count_rows(|event| is_free_throw(event, EventSubtype::Ordinary)) == 0;
    if has_surplus
        && lacks_free_throw
        && let Some(index) = stoppage.iter().rposition(|event| {
            is_free_throw(event, EventSubtype::Technical)
                && find_shooter_basket(stoppage, event).is_some()
        })
    {
        let free_throw = &mut stoppage[index];
        free_throw.subtype = EventSubtype::Ordinary;
        [free_throw.attempt, free_throw.attempts] = [1, 1];
    }
}
