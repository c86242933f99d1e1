//! Builds the scoring events that a running score includes and the rows omit.

use std::ops::RangeInclusive;

use onfloor_core::{Event, EventKind, EventSubtype, Side};

use crate::play::Play;

/// Returns the events, without players, that score `points` for `side` just before one of
/// `plays[play_range]`, each with the index at which to insert it. Returns `None` unless they are
/// one shot or one trip to the line, and their lineups are certain.
pub(super) fn infer_omitted_events(
    plays: &[Play],
    play_range: RangeInclusive<usize>,
    side: Side,
    points: i32,
) -> Option<Vec<(usize, Event)>> {
    let value = u8::try_from(points).ok().filter(|&value| value <= 3)?;
    let (start, end) = play_range.into_inner();
    let previous = &plays[start.checked_sub(1)?].event;

    // Free throws are attributed with their foul, whatever substitutions surround them.
    let foul_index = (0..end)
        .rev()
        .take_while(|&index| index >= start || is_same_clock(&plays[index].event, previous))
        .find(|&index| {
            let event = &plays[index].event;
            event.kind == EventKind::Foul
                && event.side == Some(side.opposite())
                && event.subtype != EventSubtype::Offensive
        });
    if let Some(foul_index) = foul_index {
        let foul = &plays[foul_index].event;
        // After a common foul, two or three points that appear on a later clock could be a shot.
        if value == 1
            || foul.subtype != EventSubtype::Ordinary
            || is_same_clock(&plays[end].event, foul)
        {
            let stoppage = plays[foul_index..end].iter();
            let play_count = stoppage
                .take_while(|play| is_same_clock(&play.event, foul))
                .count();
            let free_throws =
                (1..=value).map(|attempt| create_free_throw(foul, side, attempt, value));
            return Some(
                free_throws
                    .map(|event| (foul_index + play_count, event))
                    .collect(),
            );
        }
    }

    let next = &plays[end].event;
    let has_substitution = plays[start..end]
        .iter()
        .any(|play| play.event.kind == EventKind::Substitution);
    (value > 1 && !has_substitution && previous.period == next.period)
        .then(|| vec![(end, create_basket(next, side, value))])
}

fn is_same_clock(first: &Event, second: &Event) -> bool {
    (first.period, first.clock) == (second.period, second.clock)
}

/// Creates a made shot at the time of `anchor`.
fn create_basket(anchor: &Event, side: Side, value: u8) -> Event {
    Event {
        number: anchor.number,
        period: anchor.period,
        clock: anchor.clock,
        kind: EventKind::Shot,
        side: Some(side),
        value,
        made: true,
        ..Event::default()
    }
}

fn create_free_throw(foul: &Event, side: Side, attempt: u8, attempts: u8) -> Event {
    Event {
        kind: EventKind::FreeThrow,
        subtype: match foul.subtype {
            EventSubtype::Technical | EventSubtype::ThreeSeconds => EventSubtype::Technical,
            EventSubtype::Flagrant | EventSubtype::ClearPath => foul.subtype,
            _ => EventSubtype::Ordinary,
        },
        attempt,
        attempts,
        ..create_basket(foul, side, 1)
    }
}
