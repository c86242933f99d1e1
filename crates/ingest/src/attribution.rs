//! Attributes each play to a lineup segment, which is ambiguous when substitutions share its clock.

use onfloor_core::{Event, EventKind, EventSubtype, ParticipantIndex};

use crate::{lineups::LineupTimeline, play::Play};

/// Returns the index of the foul that led to the free throw at `index`: the latest one by the other
/// side, on the same clock, of the matching type (technical or personal).
pub(crate) fn find_foul(plays: &[Play], index: usize) -> Option<usize> {
    let free_throw = &plays[index].event;
    let is_technical = free_throw.subtype == EventSubtype::Technical;
    let is_opponent_foul =
        |Play { event, .. }: &Play| event.kind == EventKind::Foul && event.side != free_throw.side;
    let is_matching_foul = |play: &Play| {
        is_opponent_foul(play)
            && play.event.is_personal_foul() != is_technical
            && !matches!(
                play.event.subtype,
                EventSubtype::Offensive | EventSubtype::Double
            )
    };
    let is_same_clock = |play: &&Play| {
        (play.event.period, play.event.clock) == (free_throw.period, free_throw.clock)
    };
    let find_earlier = |predicate: &dyn Fn(&Play) -> bool| {
        let distance = plays[..index]
            .iter()
            .rev()
            .take_while(is_same_clock)
            .position(predicate)?;
        Some(index - 1 - distance)
    };
    let find_later = || {
        let distance = plays[index..]
            .iter()
            .take_while(is_same_clock)
            .position(is_matching_foul)?;
        Some(index + distance)
    };
    // Two fouls can share a clock, each with its own free throws, so the shooter's has priority.
    find_earlier(&|play| is_matching_foul(play) && play.event.players[1] == free_throw.players[0])
        .or_else(|| find_earlier(&is_matching_foul))
        .or_else(find_later)
        // Feeds sometimes give a free throw the wrong type.
        .or_else(|| find_earlier(&is_opponent_foul))
}

/// Returns the index of the segment that each play is attributed to.
///
/// A free throw is attributed with its foul. With `uses_row_order`, a play belongs to the segment
/// at its row. Otherwise it belongs to the segment when the clock stopped, unless play had resumed.
/// In both cases the segment must contain the play's players if any on that clock does.
pub(crate) fn attribute_plays(
    plays: &[Play],
    timeline: &LineupTimeline,
    uses_row_order: bool,
) -> Vec<Option<usize>> {
    (0..plays.len())
        .map(|index| attribute_play(plays, index, timeline, uses_row_order))
        .collect()
}

fn attribute_play(
    plays: &[Play],
    index: usize,
    timeline: &LineupTimeline,
    uses_row_order: bool,
) -> Option<usize> {
    let event = &plays[index].event;
    let anchor_index = if event.kind == EventKind::FreeThrow {
        find_foul(plays, index).unwrap_or(index)
    } else {
        index
    };
    let anchor = &plays[anchor_index].event;
    let position = timeline.play_positions[anchor_index]?;
    // An away-from-play foul precedes the throw-in, so no time has passed since the substitutions.
    if position.first_segment == position.last_segment
        || !uses_row_order && anchor.subtype == EventSubtype::AwayFromPlay
    {
        return Some(position.first_segment);
    }
    let is_shot_or_foul = matches!(
        anchor.kind,
        EventKind::Shot | EventKind::Foul | EventKind::FreeThrow
    );
    let preferred =
        if uses_row_order || !is_shot_or_foul || has_play_resumed(plays, anchor_index, event) {
            position.row_segment
        } else {
            position.first_segment
        };
    let has_required_players = |&segment: &usize| {
        let lineups = timeline.segments[segment].lineups;
        iter_required_players(anchor)
            .chain(iter_required_players(event).filter(|_| event.subtype == EventSubtype::Ordinary))
            .all(|player| (lineups.home | lineups.away).contains(player))
    };
    let segment = std::iter::once(preferred)
        .chain(position.row_segment..=position.last_segment)
        .chain((position.first_segment..position.row_segment).rev())
        .find(has_required_players);
    Some(segment.unwrap_or(preferred))
}

/// Returns whether the shot or common foul at `index` followed a throw-in, within one tick of a
/// whole-second clock. It did if the clock had already stopped for another event. In the last
/// minute, when teams foul and shoot immediately, it usually did.
fn has_play_resumed(plays: &[Play], index: usize, scoring_event: &Event) -> bool {
    let event = &plays[index].event;
    let mut earlier_events = plays[..index]
        .iter()
        .rev()
        .map(|play| &play.event)
        .take_while(|other| (other.period, other.clock) == (event.period, event.clock));
    let requires_live_ball = event.kind == EventKind::Shot
        || event.kind == EventKind::Foul
            && matches!(
                event.subtype,
                EventSubtype::Ordinary | EventSubtype::Shooting | EventSubtype::LooseBall
            );
    let is_and_one = scoring_event.attempts == 1
        && earlier_events.clone().any(|shot| {
            shot.kind == EventKind::Shot && shot.made && shot.side == scoring_event.side
        });
    // Free throws are no evidence: a foul corrected on review is logged after its own.
    let stops_clock = |other: &Event| other.is_personal_foul() || other.kind == EventKind::Turnover;
    let is_last_minute = event.clock.seconds() < 60.0 && event.clock.0.is_multiple_of(10);
    requires_live_ball && !is_and_one && (is_last_minute || earlier_events.any(stops_clock))
}

/// Iterates over the players that must be on the floor for `event`.
fn iter_required_players(event: &Event) -> impl Iterator<Item = ParticipantIndex> {
    let allows_bench_players =
        event.subtype == EventSubtype::Technical || event.kind == EventKind::Substitution;
    event
        .players
        .into_iter()
        .flatten()
        .filter(move |_| !allows_bench_players)
}
