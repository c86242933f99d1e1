//! Runs the search for each team and period, and accepts or drops each period.

use onfloor_core::{Diagnostic, HomeAway, LineupSource, PlayByPlay, Severity, Side, Team};

use super::{
    constraints::{ConstraintBuilder, LineupConstraints},
    minutes::{MinutesFilter, TeamPeriod},
    rotation::Rotation,
    search::{
        MAX_FEED_ERRORS, MAX_ROTATIONS_WITH_MINUTES, MAX_ROTATIONS_WITHOUT_MINUTES, SearchBudget,
        find_simplest_rotations,
    },
    segments::LineupTimeline,
    unresolved_reason::UnresolvedReason,
};
use crate::{
    get_feed_capabilities,
    participants::ParticipantTable,
    play::{Play, find_period_range},
    solve_inputs::SolveInputs,
};

/// Resolves the lineups of `game`, and writes the resolved players of each substitution to `plays`.
pub(crate) fn resolve_lineups(
    game: &PlayByPlay,
    plays: &mut [Play],
    period_count: u8,
    participants: &ParticipantTable,
    inputs: &SolveInputs<'_>,
    findings: &mut Vec<Diagnostic>,
) -> LineupTimeline {
    let mut minutes_error = None;
    let team_periods = HomeAway::from_fn(|side| {
        let filter = MinutesFilter::new(game, side, period_count, participants, inputs);
        let mut team_periods = search_team_periods(
            game,
            plays,
            period_count,
            side,
            participants,
            inputs,
            filter.as_ref(),
        );
        if let Some(filter) = filter {
            minutes_error = minutes_error.max(filter.measure_error(&team_periods));
            findings.extend(filter.filter_rotations(&mut team_periods, participants));
        }
        team_periods
    });
    let mut timeline = LineupTimeline {
        segments: Vec::new(),
        play_positions: vec![None; plays.len()],
        minutes_error,
    };
    for (index, period) in (1..=period_count).enumerate() {
        let play_range = find_period_range(plays, period);
        let rotations = HomeAway::from_fn(|side| {
            select_rotation(
                &team_periods[side][index],
                game.teams[side],
                period,
                plays,
                participants,
                findings,
            )
        });
        let Some(rotations) = rotations.transpose() else {
            continue;
        };
        let shared_players = rotations.home.collect_players() & rotations.away.collect_players();
        if let Some(player) = shared_players.iter().next() {
            let name = participants.format_name(player);
            let text = format!("period {period} dropped: the plays put {name} on both teams");
            let event_index = plays[play_range]
                .iter()
                .find(|play| play.event.players.contains(&Some(player)))
                .and_then(|play| play.source_index);
            let advice = "Download the game again, or correct the row that has the wrong player.";
            findings.push(
                Diagnostic::new(Severity::Warning, text)
                    .with_event_index(event_index)
                    .with_advice(advice),
            );
            continue;
        }
        let source = team_periods.home[index]
            .source
            .max(team_periods.away[index].source);
        timeline.append_period(period, rotations, source, plays, play_range);
    }
    timeline
}

/// Returns the rotation of `team_period` if it is unique and every player in it has an id. Adds its
/// assumed feed errors, or the reason that there is none, to `findings`.
fn select_rotation<'a>(
    team_period: &'a TeamPeriod,
    team: Team,
    period: u8,
    plays: &[Play],
    participants: &ParticipantTable,
    findings: &mut Vec<Diagnostic>,
) -> Option<&'a Rotation> {
    let constraints = &team_period.constraints;
    let has_all_ids = |rotation: &Rotation| {
        rotation
            .collect_players()
            .iter()
            .all(|player| participants[player].id.is_some())
    };
    let reason = match team_period.rotations.as_deref() {
        Ok([rotation]) if has_all_ids(rotation) => {
            for error in &rotation.assumed_errors {
                let text = error.format_message(team, period, participants);
                let event_index = constraints.find_event_index(error.clock(), plays);
                findings
                    .push(Diagnostic::new(Severity::Repair, text).with_event_index(event_index));
            }
            return Some(rotation);
        }
        Ok(rotations) => UnresolvedReason::from_rotations(rotations, participants),
        Err(&reason) => reason,
    };
    let text = format!(
        "period {period} dropped: {}",
        reason.format_message(team, participants)
    );
    let clock = reason.clock().unwrap_or(constraints.period_length);
    findings.push(
        Diagnostic::new(Severity::Warning, text)
            .with_event_index(constraints.find_event_index(clock, plays))
            .with_advice(reason.get_advice()),
    );
    None
}

/// Finds the rotations that the plays allow in each period of one team.
fn search_team_periods(
    game: &PlayByPlay,
    plays: &[Play],
    period_count: u8,
    side: Side,
    participants: &ParticipantTable,
    inputs: &SolveInputs<'_>,
    minutes_filter: Option<&MinutesFilter>,
) -> Vec<TeamPeriod> {
    let max_rotations = match minutes_filter {
        Some(_) => MAX_ROTATIONS_WITH_MINUTES,
        None => MAX_ROTATIONS_WITHOUT_MINUTES,
    };
    let find_rotations = |constraints: &LineupConstraints, max_errors| {
        let budget = &mut SearchBudget::new(inputs.limits.lineup_search_steps);
        find_simplest_rotations(constraints, max_errors, max_rotations, budget)
    };
    let has_minutes = minutes_filter.is_some_and(MinutesFilter::is_complete);
    let mut builder = ConstraintBuilder::new(game, plays, side, participants, inputs, has_minutes);
    let mut team_periods: Vec<TeamPeriod> = Vec::new();
    for period in 1..=period_count {
        let previous_lineup = match team_periods.last().map(|last| last.rotations.as_deref()) {
            Some(Ok([rotation])) => Some(rotation.compute_final_lineup()),
            _ => None,
        };
        let (constraints, logged_starters) = builder.build_period(period, previous_lineup);
        // Logged starters are used unless the plays contradict them.
        let with_logged_starters = logged_starters.and_then(|starters| {
            let constraints = LineupConstraints {
                starters,
                ..constraints.clone()
            };
            let rotations = find_rotations(&constraints, 0).ok()?;
            Some(TeamPeriod {
                constraints,
                rotations: Ok(rotations),
                source: LineupSource::Logged,
            })
        });
        let mut team_period = with_logged_starters.unwrap_or_else(|| TeamPeriod {
            rotations: find_rotations(&constraints, MAX_FEED_ERRORS),
            constraints,
            source: if get_feed_capabilities(game.feed).has_lineups {
                LineupSource::Logged
            } else {
                LineupSource::Inferred
            },
        });
        if let Some((start, end)) = team_period.constraints.find_event_gap(inputs) {
            team_period.rotations = Err(UnresolvedReason::EventGap { start, end });
        }
        team_periods.push(team_period);
    }
    team_periods
}
