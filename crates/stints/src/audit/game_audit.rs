//! One audit pass: solves a game, runs the checks and derives its status and header.

use std::{cmp::Reverse, collections::BTreeSet};

use onfloor_core::{
    AuditStatus, Diagnostic, DiagnosticCode, Game, GameHeader, HomeAway, PlayByPlay, Severity,
    SourceFile, Stint,
};
use onfloor_ingest::{SolveInputs, SolvedGame, solve_game};

use super::checks::{
    check_box_score, check_completeness, check_identity, check_stint_points, check_venue,
    find_redundant_corrections, resolve_score,
};
use crate::{
    annotation::PlayAnnotation, box_score::build_player_games, hashes::compute_events_hash,
    stint_builder::build_stints,
};

/// An audited game, with every value that its tables are built from.
#[derive(Debug, Clone)]
pub struct AuditedGame {
    /// The events as parsed from the feed.
    pub play_by_play: PlayByPlay,
    /// The solver's output. Its findings include those of the audit, most severe first.
    pub solved: SolvedGame,
    /// The header, stints, possessions, players and counted plays.
    pub game: Game,
    /// One annotation for each of `solved.plays`.
    pub annotations: Vec<PlayAnnotation>,
    /// The game's input to [`MinutesTolerance`](onfloor_ingest::MinutesTolerance), as defined by
    /// [`SolvedGame::minutes_error`]. It is measured even if the audit ignores the minutes.
    pub minutes_error: Option<u16>,
}

/// Solves and audits `play_by_play` with `inputs`, adding `extra_finding` to the findings.
pub(super) fn run_audit(
    play_by_play: PlayByPlay,
    source: SourceFile,
    inputs: &SolveInputs<'_>,
    extra_finding: Option<Diagnostic>,
) -> AuditedGame {
    let official = inputs.official;
    let mut solved = solve_game(&play_by_play, inputs);
    let mut built = build_stints(&play_by_play, &solved, inputs.rules);

    // The order of the checks determines the order of equally severe findings in `reason`.
    let mut findings = std::mem::take(&mut solved.findings);
    findings.extend(official.and_then(|official| check_identity(&play_by_play, official)));
    findings.extend(extra_finding);
    findings.extend(find_redundant_corrections(
        &play_by_play,
        inputs,
        &built.stints,
    ));
    let truncation = check_completeness(&play_by_play, official);
    let finished = truncation.is_none();
    findings.extend(truncation);
    let score = resolve_score(&play_by_play, &solved, official, &mut findings);
    if findings
        .iter()
        .all(|finding| finding.severity < Severity::Warning)
    {
        findings.extend(check_stint_points(sum_stint_points(&built.stints), score));
    }
    findings.extend(official.and_then(|official| check_venue(&play_by_play, official)));

    let status = compute_status(&findings, &built.stints);
    if status == AuditStatus::Rejected {
        built.clear();
    }
    let stints = &built.stints;
    let players = build_player_games(
        &solved,
        &built.annotations,
        stints,
        solved.official.as_ref(),
    );
    findings.extend(check_box_score(&players));
    prioritize_findings(&mut findings);

    let seconds = play_by_play
        .id
        .league()
        .compute_game_seconds(solved.period_count);
    let stint_seconds: f64 = stints.iter().map(Stint::seconds).sum();
    let stint_points = sum_stint_points(stints);
    let resolved_period_count = stints
        .chunk_by(|left, right| left.period == right.period)
        .count();
    let header = GameHeader {
        id: play_by_play.id.clone(),
        date: official
            .and_then(|official| official.date)
            .or(play_by_play.date),
        teams: play_by_play.teams,
        score,
        periods: solved.period_count,
        seconds,
        status,
        reason: format_reason(&findings),
        finding_codes: collect_codes(&findings),
        periods_dropped: solved.period_count - resolved_period_count as u8,
        seconds_lost: (seconds - stint_seconds).round().abs(),
        points_lost: stint_points
            .home
            .abs_diff(score.home)
            .saturating_add(stint_points.away.abs_diff(score.away)),
        feed: play_by_play.feed,
        source,
        repair_level: inputs.repair_level,
        finished,
        events_hash: compute_events_hash(&play_by_play),
        evidence_hash: String::new(),
    };
    solved.findings = findings;
    AuditedGame {
        minutes_error: solved.minutes_error,
        play_by_play,
        solved,
        game: Game {
            header,
            stints: built.stints,
            possessions: built.possessions,
            players,
            plays: built.plays,
        },
        annotations: built.annotations,
    }
}

fn sum_stint_points(stints: &[Stint]) -> HomeAway<u16> {
    HomeAway::from_fn(|side| stints.iter().map(|stint| stint.points(side)).sum())
}

/// Maps the highest severity in `findings` to a status. A game with no stints is rejected.
fn compute_status(findings: &[Diagnostic], stints: &[Stint]) -> AuditStatus {
    if stints.is_empty() {
        return AuditStatus::Rejected;
    }
    match findings.iter().map(|finding| finding.severity).max() {
        Some(Severity::Error) => AuditStatus::Rejected,
        Some(Severity::Warning) => AuditStatus::Partial,
        Some(Severity::Repair) => AuditStatus::Repaired,
        Some(Severity::Note | Severity::Info) | None => AuditStatus::Accepted,
    }
}

/// Sorts `findings` by decreasing severity. If any is an error, removes the less severe ones,
/// which are usually its consequences.
fn prioritize_findings(findings: &mut Vec<Diagnostic>) {
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let is_error = |finding: &Diagnostic| finding.severity == Severity::Error;
    if findings.first().is_some_and(is_error) {
        findings.retain(is_error);
    }
}

/// Joins the messages of `findings` into the `reason` of a header, without consecutive duplicates.
fn format_reason(findings: &[Diagnostic]) -> String {
    let mut messages: Vec<String> = findings
        .iter()
        .map(|finding| finding.message.to_string())
        .collect();
    messages.dedup();
    messages.join(GameHeader::FINDING_SEPARATOR)
}

/// Returns the distinct codes of `findings`, in ascending order.
fn collect_codes(findings: &[Diagnostic]) -> Vec<DiagnosticCode> {
    let codes = BTreeSet::from_iter(findings.iter().filter_map(|finding| finding.code));
    codes.into_iter().collect()
}
