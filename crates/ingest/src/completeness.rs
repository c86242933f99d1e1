//! Tests whether a game's play-by-play is complete.

use onfloor_core::{Clock, Event, EventKind, HomeAway, PlayByPlay};

use crate::get_feed_capabilities;

/// The longest shot clock of any supported season.
const LAST_POSSESSION_SECONDS: f64 = 30.0;
const MAX_POSSESSION_POINTS: u16 = 3;

/// Returns the last period with a shot or free throw. Feeds sometimes start an overtime that was
/// never played.
pub(crate) fn find_last_period<'a>(events: impl Iterator<Item = &'a Event>) -> u8 {
    events
        .filter(|event| matches!(event.kind, EventKind::Shot | EventKind::FreeThrow))
        .map(|event| event.period)
        .max()
        .unwrap_or(0)
}

/// Returns whether the plays reach `clock` in the last period of regulation, or in an overtime.
fn reaches_final_clock(game: &PlayByPlay, clock: Clock) -> bool {
    let last_period = find_last_period(game.events.iter());
    let is_closing_event = |event: &Event| {
        event.period == last_period && (event.kind == EventKind::PeriodEnd || event.clock <= clock)
    };
    last_period >= game.id.league().periods && game.events.iter().rev().any(is_closing_event)
}

fn has_unequal_score(game: &PlayByPlay) -> bool {
    game.find_max_score()
        .into_iter()
        .chain([game.sum_points()])
        .any(|score| score.home != score.away)
}

/// Returns whether the plays reach the last minute, in which the leading team may have run out the
/// clock without another event.
pub fn is_nearly_finished(game: &PlayByPlay) -> bool {
    reaches_final_clock(game, Clock::from_seconds(60.0))
        && (has_unequal_score(game) || !get_feed_capabilities(game.feed).has_end_markers)
}

/// Returns whether a game that marks the end of no period reaches its last possession, with a lead
/// that one possession cannot erase.
fn is_decided_without_end_marker(game: &PlayByPlay) -> bool {
    let is_period_end = |event: &Event| event.kind == EventKind::PeriodEnd;
    let is_decided = |score: HomeAway<u16>| score.home.abs_diff(score.away) > MAX_POSSESSION_POINTS;
    get_feed_capabilities(game.feed).can_omit_rows
        && !game.events.iter().any(is_period_end)
        && reaches_final_clock(game, Clock::from_seconds(LAST_POSSESSION_SECONDS))
        && game.find_max_score().is_some_and(is_decided)
}

/// Returns whether the plays alone show that the game is finished.
pub fn is_finished(game: &PlayByPlay) -> bool {
    if get_feed_capabilities(game.feed).has_end_markers {
        reaches_final_clock(game, Clock(0)) && has_unequal_score(game)
            || is_decided_without_end_marker(game)
    } else {
        is_nearly_finished(game)
    }
}

/// Returns the final score, if the plays are finished and add up to the feed's own running score.
pub fn compute_verified_score(game: &PlayByPlay) -> Option<HomeAway<u16>> {
    game.find_max_score()
        .filter(|&score| score == game.sum_points() && is_finished(game))
}
