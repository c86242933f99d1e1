//! Repairs a game whose scoring plays do not add up to the feed's running score.
//!
//! Either can be wrong, so nothing is repaired while parsing: the official score, if there is one,
//! decides between them. [`offsets`] finds where they diverge, and [`omitted_events`] builds the
//! plays that have no row.

mod offsets;
mod omitted_events;

use onfloor_core::{
    Diagnostic, EventKind, HomeAway, OfficialGame, PlayByPlay, Severity, Side, Team,
};
use onfloor_io::pluralize;

use self::offsets::{ScoreRepair, explain_offsets, get_points, has_spurious_decrease};
use crate::{find_official_score, get_feed_capabilities, play::Play};

/// The value of the largest basket.
const MAX_BASKET_POINTS: i32 = 3;

/// Repairs `plays`, and returns a finding for each repair. Changes nothing unless every difference
/// from the running score is explained.
pub(crate) fn reconcile_with_running_score(
    game: &PlayByPlay,
    plays: &mut Vec<Play>,
    official: Option<&OfficialGame>,
) -> Vec<Diagnostic> {
    let Some(final_score) = game.find_max_score().map(|score| score.map(i32::from)) else {
        return Vec::new();
    };
    let points = HomeAway::from_fn(|side| {
        let side_points = plays.iter().map(|play| get_points(&play.event, side));
        side_points.sum::<i32>()
    });
    let last_basket = plays.iter().rfind(|play| play.event.made);
    let last_basket_score = last_basket.and_then(|play| play.event.score);
    if last_basket_score.is_some_and(|score| score.map(i32::from) == points) {
        return Vec::new();
    }
    let official_score = official.and_then(|official| find_official_score(game, official));
    // The points that each side's plays lack. None does if the official score confirms them.
    let final_offsets = HomeAway::from_fn(|side| {
        let is_confirmed = official_score.is_some_and(|score| {
            let official_points = i32::from(score[side]);
            points[side].abs_diff(official_points) <= final_score[side].abs_diff(official_points)
        });
        if is_confirmed {
            0
        } else {
            final_score[side] - points[side]
        }
    });
    if final_offsets == HomeAway::default() {
        return Vec::new();
    }

    let can_omit_rows = get_feed_capabilities(game.feed).can_omit_rows;
    if can_omit_rows && official_score.is_none() && is_running_score_wrong(plays, final_offsets) {
        recompute_running_score(plays);
        let text = format!(
            "ignored the feed's own score of {}-{} (home first), which no play explains",
            final_score.home, final_score.away
        );
        let advice = "Ingest the box score or the schedule to confirm the score.";
        return vec![Diagnostic::new(Severity::Repair, text).with_advice(advice)];
    }
    let mut repaired_plays = plays.clone();
    let findings = Side::BOTH
        .into_iter()
        .filter(|&side| final_offsets[side] != 0)
        .map(|side| {
            let repair =
                explain_offsets(&repaired_plays, side, final_offsets[side], can_omit_rows)?;
            Some(apply_repair(repair, &mut repaired_plays, game.teams[side]))
        })
        .collect::<Option<Vec<_>>>();
    let Some(findings) = findings else {
        return Vec::new();
    };
    *plays = repaired_plays;
    findings.concat()
}

/// Returns whether the running score moves one basket to the other side, or loses points that no
/// basket accounts for.
fn is_running_score_wrong(plays: &[Play], final_offsets: HomeAway<i32>) -> bool {
    let is_moved_basket =
        final_offsets.home == -final_offsets.away && final_offsets.home.abs() <= MAX_BASKET_POINTS;
    is_moved_basket
        || Side::BOTH.into_iter().all(|side| {
            final_offsets[side] == 0 || has_spurious_decrease(plays, side, final_offsets[side])
        })
}

fn recompute_running_score(plays: &mut [Play]) {
    let mut score = HomeAway::<u16>::default();
    for Play { event, .. } in plays {
        if let Some(side) = event.side {
            score[side] = score[side].saturating_add(event.points().into());
        }
        event.score = Some(score);
    }
}

/// Applies `repair` to the plays of `team`, and returns its findings.
fn apply_repair(repair: ScoreRepair, plays: &mut Vec<Play>, team: Team) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let mut add_finding = |text: String, index: usize| {
        let finding = Diagnostic::new(Severity::Repair, text);
        findings.push(finding.with_event_index(plays[index].source_index));
    };
    if let Some(&first_index) = repair.duplicate_indices.first() {
        let baskets = pluralize(repair.duplicate_indices.len(), "basket");
        let text = format!("set aside {baskets} of {team} that did not move the score");
        add_finding(text, first_index);
    }
    if let Some(&(first_index, _)) = repair.insertions.first() {
        let values = repair.insertions.iter().map(|(_, event)| event.value);
        let points = pluralize(values.map(usize::from).sum(), "point");
        let text = format!("restored {points} of {team} from the running score, with no scorer");
        add_finding(text, first_index);
    }
    for index in repair.duplicate_indices {
        let event = &mut plays[index].event;
        event.kind = EventKind::Other;
        event.made = false;
        event.value = 0;
        event.players = [None; 3];
    }
    for (index, event) in repair.insertions.into_iter().rev() {
        let play = Play {
            event,
            source_index: None,
        };
        plays.insert(index, play);
    }
    findings
}
