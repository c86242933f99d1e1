//! Decides whether a game is audited with or without its unverified official minutes.

use onfloor_core::{
    AuditStatus, CommandRef, Diagnostic, Game, OfficialGame, OfficialPlayer, PlayByPlay, Severity,
    SourceFile, message,
};
use onfloor_ingest::SolveInputs;

use super::game_audit::{AuditedGame, run_audit};

/// The largest difference between official and computed playing time that rounding or a
/// scorer's error can explain.
const MAX_MINUTES_ERROR_SECONDS: f64 = 90.0;

/// Solves `play_by_play`, builds its stints and assigns its audit status.
///
/// Official minutes that do not sum to a full game are either correct values for a subset of the
/// players, or invalid. If the audit has findings and the plays contradict such minutes, the game
/// is solved without them, so that they neither invalidate nor resolve a period.
///
/// The `evidence_hash` of the returned header is empty.
pub fn audit_game(
    play_by_play: PlayByPlay,
    source: SourceFile,
    inputs: &SolveInputs<'_>,
) -> AuditedGame {
    let audited = run_audit(play_by_play, source, inputs, None);
    if audited.game.header.has_findings()
        && let Some(official) = inputs.official
        && let Some(retried) = retry_without_unverified_minutes(&audited, official, inputs)
    {
        return AuditedGame {
            minutes_error: audited.minutes_error,
            ..retried
        };
    }
    audited
}

/// Audits the game again without the unverified minutes of `official`. Returns the result if it
/// contradicts those minutes and is not rejected.
fn retry_without_unverified_minutes(
    audited: &AuditedGame,
    official: &OfficialGame,
    inputs: &SolveInputs<'_>,
) -> Option<AuditedGame> {
    let unverified_lines: Vec<&OfficialPlayer> = audited
        .solved
        .official
        .iter()
        .flat_map(|reconciled| &reconciled.players)
        .filter(|line| has_unverified_minutes(line, official))
        .collect();
    if unverified_lines.is_empty() {
        return None;
    }
    let mut verified_official = official.clone();
    for line in &mut verified_official.players {
        if has_unverified_minutes(line, official) {
            line.minutes = None;
        }
    }
    let note = Diagnostic::new(
        Severity::Note,
        "the official minutes were ignored: they neither sum to a game nor match the plays",
    )
    .with_advice(message![
        "Find that file with ",
        CommandRef::new("sources"),
        ", and forget it."
    ]);
    let retried = run_audit(
        audited.play_by_play.clone(),
        audited.game.header.source.clone(),
        &SolveInputs {
            official: Some(&verified_official),
            ..*inputs
        },
        Some(note),
    );

    // One missing substitution makes two players' times wrong, and finding it needs the minutes.
    let mismatch_count = unverified_lines
        .iter()
        .filter(|line| has_minutes_mismatch(line, &retried.game))
        .count();
    let are_minutes_invalid = mismatch_count > 2 || 2 * mismatch_count > unverified_lines.len();
    (are_minutes_invalid && retried.game.header.status != AuditStatus::Rejected).then_some(retried)
}

/// Returns whether `line` has minutes that are not part of a complete team total in `official`.
fn has_unverified_minutes(line: &OfficialPlayer, official: &OfficialGame) -> bool {
    line.minutes.is_some()
        && !line
            .team
            .is_some_and(|team| official.has_complete_minutes(team))
}

/// Returns whether the minutes of `line` differ from the player's time in `game` by more than
/// [`MAX_MINUTES_ERROR_SECONDS`] plus the time that is in no stint.
fn has_minutes_mismatch(line: &OfficialPlayer, game: &Game) -> bool {
    let player = game.players.iter().find(|player| player.id == line.id);
    let computed_seconds = player.map_or(0.0, |player| player.seconds);
    let tolerance = MAX_MINUTES_ERROR_SECONDS + game.header.seconds_lost;
    line.minutes
        .is_some_and(|minutes| (minutes.seconds() - computed_seconds).abs() > tolerance)
}
