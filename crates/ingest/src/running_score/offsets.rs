//! Finds where one side's plays diverge from its running score.
//!
//! A row's *offset* is the running score less the points of the plays so far. A row that was
//! entered late has a wrong running score, so an offset counts only if it persists. A persistent
//! decrease is a basket that was entered twice, and an increase is a basket that has no row.

use onfloor_core::{Event, Side};

use super::omitted_events::infer_omitted_events;
use crate::play::Play;

/// An offset persists if more than half of this many rows with a score have it, from its first.
const PERSISTENCE_ROW_COUNT: usize = 12;
/// The maximum time between the two rows of a basket that was entered twice.
const MAX_REPEAT_SECONDS: f64 = 15.0;

/// One side's view of a play that has a running score.
struct ScoreRow {
    play_index: usize,
    offset: i32,
    /// The points that the play scores for the side.
    points: i32,
    /// The change of the side's running score since the previous row.
    score_change: i32,
    /// Whether the play repeats the side's previous basket.
    is_repeat: bool,
}

/// The edits that make one side's plays add up to its running score.
#[derive(Default)]
pub(super) struct ScoreRepair {
    /// The indices of the baskets to set aside.
    pub duplicate_indices: Vec<usize>,
    /// The scoring events that have no row, each with the index of the play that it precedes.
    pub insertions: Vec<(usize, Event)>,
}

/// Returns the points that `event` scores for `side`.
pub(super) fn get_points(event: &Event, side: Side) -> i32 {
    i32::from(event.points()) * i32::from(event.side == Some(side))
}

fn is_same_basket(first: &Event, second: &Event) -> bool {
    let get_key = |event: &Event| (event.period, event.players[0], event.value, event.attempt);
    get_key(first) == get_key(second)
        && first.clock.seconds() - second.clock.seconds() <= MAX_REPEAT_SECONDS
}

fn list_score_rows(plays: &[Play], side: Side) -> Vec<ScoreRow> {
    let mut rows = Vec::new();
    let mut total_points = 0;
    let mut previous_score = 0;
    let mut previous_basket = None;
    for (play_index, Play { event, .. }) in plays.iter().enumerate() {
        let points = get_points(event, side);
        total_points += points;
        let is_repeat = points > 0
            && previous_basket
                .replace(event)
                .is_some_and(|previous| is_same_basket(previous, event));
        if let Some(score) = event.score.map(|score| i32::from(score[side])) {
            rows.push(ScoreRow {
                play_index,
                offset: score - total_points,
                points,
                score_change: score - previous_score,
                is_repeat,
            });
            previous_score = score;
        }
    }
    rows
}

/// Returns the repair that explains the persistent offsets of `side`, if the last of them is
/// `final_offset`. It inserts events only if `can_omit_rows`.
pub(super) fn explain_offsets(
    plays: &[Play],
    side: Side,
    final_offset: i32,
    can_omit_rows: bool,
) -> Option<ScoreRepair> {
    let rows = list_score_rows(plays, side);
    let mut repair = ScoreRepair::default();
    let mut offset = 0;
    // The index of the row after the last one that has `offset`.
    let mut span_start = 0;
    for (index, row) in rows.iter().enumerate() {
        let change = row.offset - offset;
        let span = &rows[span_start..=index];
        if change != 0 && !is_persistent(&rows[index..], offset) {
            continue;
        }
        if change < 0 {
            let Some(indices) = find_duplicates(span, -change) else {
                continue;
            };
            repair.duplicate_indices.extend(indices);
        } else if change > 0 {
            let play_range = span[0].play_index..=row.play_index;
            let insertions = infer_omitted_events(plays, play_range, side, change);
            let Some(insertions) = insertions.filter(|_| can_omit_rows) else {
                continue;
            };
            repair.insertions.extend(insertions);
        }
        offset = row.offset;
        span_start = index + 1;
    }
    (offset == final_offset).then_some(repair)
}

/// Returns whether the offset of the first of `rows` persists, where it was `previous_offset`.
fn is_persistent(rows: &[ScoreRow], previous_offset: i32) -> bool {
    let offset = rows[0].offset;
    let window = &rows[..rows.len().min(PERSISTENCE_ROW_COUNT)];
    let equal_count = window.iter().filter(|row| row.offset == offset).count();
    // A run of rows that were entered late has one higher offset too, but the old one then returns.
    let is_temporary = || {
        let reverted_rows = rows.iter().filter(|row| row.offset == previous_offset);
        window.iter().any(|row| row.offset == previous_offset)
            || 2 * reverted_rows.count() > rows.len()
    };
    2 * equal_count > window.len() && (offset < previous_offset || !is_temporary())
}

/// Returns the play indices of the baskets in `span` that are worth `excess_points` together: those
/// that did not move the running score by their value, or else those that repeat another.
fn find_duplicates(span: &[ScoreRow], excess_points: i32) -> Option<Vec<usize>> {
    let predicates: [fn(&&ScoreRow) -> bool; 2] = [
        |row| row.points > 0 && row.score_change != row.points,
        |row| row.is_repeat,
    ];
    predicates.into_iter().find_map(|predicate| {
        let baskets = span.iter().filter(predicate);
        (baskets.clone().map(|row| row.points).sum::<i32>() == excess_points)
            .then(|| baskets.map(|row| row.play_index).collect())
    })
}

/// Returns whether the running score of `side` diverges only once, by falling to `final_offset`
/// without a play, and that cannot be the cancellation of its latest basket or of one point.
pub(super) fn has_spurious_decrease(plays: &[Play], side: Side, final_offset: i32) -> bool {
    let rows = list_score_rows(plays, side);
    let index = rows.iter().take_while(|row| row.offset == 0).count();
    let (earlier_rows, later_rows) = rows.split_at(index);
    let latest_basket = earlier_rows.iter().rfind(|row| row.points > 0);
    final_offset < -1
        && latest_basket.is_some_and(|basket| basket.points != -final_offset)
        && later_rows.first().is_some_and(|row| row.points == 0)
        && later_rows.iter().all(|row| row.offset == final_offset)
}
