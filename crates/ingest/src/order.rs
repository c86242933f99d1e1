//! Removes duplicate rows, and sorts the rest by time.

use std::cmp::Reverse;

use onfloor_core::{Diagnostic, Event, EventKind, PlayByPlay, Severity};
use rustc_hash::FxHashMap;

use crate::{get_feed_capabilities, play::Play};

/// The largest valid period number, more than any real game has had.
const MAX_PERIOD: u8 = 14;

/// Returns the events of `game` as plays, without duplicates and in time order. Returns no plays if
/// a score or a substitution has an impossible time.
pub(crate) fn sort_and_deduplicate(game: &PlayByPlay, findings: &mut Vec<Diagnostic>) -> Vec<Play> {
    let mut first_indices = FxHashMap::default();
    first_indices.reserve(game.events.len());
    let mut plays = Vec::with_capacity(game.events.len());
    for (index, event) in game.events.iter().enumerate() {
        let first_index = *first_indices
            .entry((event.number, event.kind, event.players[0]))
            .or_insert(index);
        if first_index != index && is_duplicate(&game.events[first_index], event) {
            continue;
        }
        if (1..=MAX_PERIOD).contains(&event.period)
            && event.clock <= game.id.league().get_period_start_clock(event.period)
        {
            plays.push(Play::from_event(index, event));
        } else if let Some(finding) = report_invalid_time(event) {
            let is_fatal = finding.severity == Severity::Error;
            findings.push(finding.with_event_index(Some(index)));
            if is_fatal {
                return Vec::new();
            }
        }
    }
    findings.extend(sort_by_time(game, &mut plays));
    plays
}

/// Returns the finding for an `event` with an impossible time, unless the engine ignores its kind.
fn report_invalid_time(event: &Event) -> Option<Diagnostic> {
    let Event {
        number,
        clock,
        period,
        ..
    } = event;
    let text = format!("event {number} has an invalid time ({clock} of period {period})");
    if event.points() > 0 || event.kind == EventKind::Substitution {
        let advice = "Download the game again, or correct that row.";
        return Some(Diagnostic::new(Severity::Error, text).with_advice(advice));
    }
    let is_ignored = matches!(
        event.kind,
        EventKind::Other
            | EventKind::Replay
            | EventKind::Timeout
            | EventKind::PeriodStart
            | EventKind::PeriodEnd
    );
    (!is_ignored).then(|| Diagnostic::new(Severity::Repair, text + " and was ignored"))
}

/// Sorts `plays` stably by time. Returns a finding if they were out of order, which is an error if
/// more than a tenth were.
fn sort_by_time(game: &PlayByPlay, plays: &mut [Play]) -> Option<Diagnostic> {
    let get_time = |play: &Play| (play.event.period, Reverse(play.event.clock));
    let inversions: Vec<usize> = (1..plays.len())
        .filter(|&index| get_time(&plays[index]) < get_time(&plays[index - 1]))
        .collect();
    let event_index = plays[*inversions.first()?].source_index;
    let is_sorted_by_number = get_feed_capabilities(game.feed).has_event_numbers
        && plays.is_sorted_by_key(|play| play.event.number);
    let finding = if inversions.len() * 10 > plays.len() {
        Diagnostic::new(Severity::Error, "the rows are not in time order")
    } else if is_sorted_by_number {
        Diagnostic::new(
            Severity::Repair,
            "the rows were in event-number order, and were sorted by clock",
        )
    } else {
        Diagnostic::new(
            Severity::Repair,
            "rows out of time order were sorted by clock",
        )
    };
    plays.sort_by_key(get_time);
    let advice = "Plays on the same clock may be out of order. Ingest the original, unsorted file.";
    Some(finding.with_event_index(event_index).with_advice(advice))
}

fn is_duplicate(first: &Event, second: &Event) -> bool {
    (first.period, first.clock, first.players, &first.text)
        == (second.period, second.clock, second.players, &second.text)
}
