//! Solves one game: from its events to lineup segments and possessions.

use onfloor_core::{
    Diagnostic, EventKind, LineupSource, OfficialGame, Participant, PlayByPlay, RepairLevel,
};

use crate::{
    attribution::attribute_plays,
    completeness::find_last_period,
    corrections::apply_corrections,
    get_feed_capabilities,
    lineups::{LineupSegment, LineupTimeline, resolve_lineups},
    order::sort_and_deduplicate,
    participants::ParticipantTable,
    play::{Play, find_period_range},
    player_reconciliation::reconcile_players,
    possessions::{PossessionSpan, build_period_possessions},
    running_score::reconcile_with_running_score,
    solve_inputs::SolveInputs,
    three_point_repair::restore_threes,
};

/// A game's repaired plays, lineups and possessions.
#[derive(Debug, Clone, PartialEq)]
pub struct SolvedGame {
    /// The participants of the play-by-play, followed by those known only from reference data.
    pub participants: Vec<Participant>,
    /// The official record, whose player lines have the ids of `participants`.
    pub official: Option<OfficialGame>,
    /// The plays, in time order.
    pub plays: Vec<Play>,
    /// The number of periods played.
    pub period_count: u8,
    /// The lineup segments of every resolved period, in time order.
    pub segments: Vec<LineupSegment>,
    /// For each play, the index of the segment that it is attributed to. `None` in a dropped
    /// period.
    pub play_segments: Vec<Option<usize>>,
    /// The possessions of every resolved period.
    pub possessions: Vec<PossessionSpan>,
    /// Every dropped period, repair and inconsistency.
    pub findings: Vec<Diagnostic>,
    /// The largest difference in seconds, beyond its rounding, between an official playing time
    /// and the plays. Only a team whose plays are consistent in every period is measured. The
    /// value does not depend on [`SolveInputs::minutes_tolerance`].
    pub minutes_error: Option<u16>,
}

/// Solves `game`. This cannot fail: an unresolved period is omitted and reported as a finding.
pub fn solve_game(game: &PlayByPlay, inputs: &SolveInputs<'_>) -> SolvedGame {
    let league = game.id.league();
    let mut findings = Vec::new();
    let mut plays = sort_and_deduplicate(game, &mut findings);
    let mut participants = ParticipantTable::new(game, inputs.official, inputs.name_index);
    if inputs.repair_level != RepairLevel::NoRepairs {
        if !get_feed_capabilities(game.feed).has_reliable_threes {
            findings.extend(restore_threes(&mut plays, game.teams, inputs.official));
        }
        findings.extend(reconcile_with_running_score(
            game,
            &mut plays,
            inputs.official,
        ));
    }
    let corrections = if inputs.repair_level == RepairLevel::Full {
        inputs.corrections
    } else {
        &[]
    };
    let corrected_periods =
        apply_corrections(corrections, &mut plays, &mut participants, &mut findings);
    plays.retain(|play| play.event.clock <= league.get_period_start_clock(play.event.period));
    let official = reconcile_players(game, &plays, inputs, &mut participants, &mut findings);
    let inputs = &SolveInputs {
        official: official.as_ref(),
        ..*inputs
    };

    let period_count = find_last_period(plays.iter().map(|play| &play.event)).max(league.periods);
    let mut timeline = resolve_lineups(
        game,
        &mut plays,
        period_count,
        &participants,
        inputs,
        &mut findings,
    );
    for segment in &mut timeline.segments {
        if corrected_periods.contains(&segment.period) {
            segment.source = LineupSource::Corrected;
        }
    }
    resolve_ambiguous_players(&mut plays, &participants, &timeline);
    let uses_row_order = inputs.rules.is_attributed_by_foul_row(game.id.season());
    let play_segments = attribute_plays(&plays, &timeline, uses_row_order);

    let mut possessions = Vec::new();
    for segments in timeline.segments.chunk_by(|a, b| a.period == b.period) {
        let period = segments[0].period;
        possessions.extend(build_period_possessions(
            &plays,
            find_period_range(&plays, period),
            league.get_period_start_clock(period),
            inputs.rules,
        ));
    }
    SolvedGame {
        participants: participants.entries,
        official,
        plays,
        period_count,
        segments: timeline.segments,
        play_segments,
        possessions,
        findings,
        minutes_error: timeline.minutes_error,
    }
}

/// Replaces each name-only participant with its only candidate, or else its only candidate on the
/// floor.
fn resolve_ambiguous_players(
    plays: &mut [Play],
    participants: &ParticipantTable,
    timeline: &LineupTimeline,
) {
    for (Play { event, .. }, position) in plays.iter_mut().zip(&timeline.play_positions) {
        let shooter = event.players[0].filter(|_| event.kind == EventKind::Shot);
        for player in &mut event.players {
            let Some(candidates) = player.map(|index| participants.get_candidates(index)) else {
                continue;
            };
            let find_on_floor = || {
                let lineups = timeline.segments[position.as_ref()?.row_segment].lineups;
                let on_floor = candidates & (lineups.home | lineups.away);
                (on_floor - shooter.into_iter().collect()).get_single()
            };
            *player = candidates
                .get_single()
                .or_else(find_on_floor)
                .filter(|&index| participants[index].id.is_some());
        }
        if event.kind == EventKind::JumpBall {
            let receiver_side = event.players[2].and_then(|index| participants[index].side);
            event.side = event.side.or(receiver_side);
        }
    }
}
