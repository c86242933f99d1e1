//! The checks of a solved game against its feed, its corrections and the official record.

use onfloor_core::{
    Diagnostic, DiagnosticCode, GameIdentity, HomeAway, OfficialGame, PlayByPlay, PlayerGame,
    RepairLevel, Severity, Stat, Stint,
};
use onfloor_ingest::{
    SolveInputs, SolvedGame, compute_verified_score, find_official_score, get_feed_capabilities,
    is_finished, is_nearly_finished, solve_game,
};

use crate::stint_builder::build_stints;

/// A statistic is reported if its differences from the box score, summed over the players, exceed
/// both this count and [`MAX_BOX_SCORE_DIFFERENCE_SHARE`] of its official total. A scorer's later
/// corrections are smaller.
const MAX_BOX_SCORE_DIFFERENCE: u32 = 5;
const MAX_BOX_SCORE_DIFFERENCE_SHARE: f64 = 0.1;

/// Returns an error if the teams or score of `play_by_play` identify a game other than `official`.
pub(super) fn check_identity(
    play_by_play: &PlayByPlay,
    official: &OfficialGame,
) -> Option<Diagnostic> {
    let actual = GameIdentity::new(play_by_play.teams, compute_verified_score(play_by_play));
    let expected = GameIdentity::from_official(official);
    if !actual.conflicts_with(&expected) {
        return None;
    }
    let message = format!(
        "these are another game's plays: they are between {actual}, and the reference data has \
         {expected}"
    );
    let finding = Diagnostic::new(Severity::Error, message)
        .with_code(DiagnosticCode::GameIdConflict)
        .with_advice("Forget whichever of the files is wrong.");
    Some(finding)
}

/// Returns a note for each of `inputs.corrections` whose removal leaves `stints` unchanged.
pub(super) fn find_redundant_corrections(
    play_by_play: &PlayByPlay,
    inputs: &SolveInputs<'_>,
    stints: &[Stint],
) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    if inputs.repair_level != RepairLevel::Full {
        return notes;
    }
    for (index, correction) in inputs.corrections.iter().enumerate() {
        let mut other_corrections = inputs.corrections.to_vec();
        other_corrections.remove(index);
        let reduced_inputs = SolveInputs {
            corrections: &other_corrections,
            ..*inputs
        };
        let solved = solve_game(play_by_play, &reduced_inputs);
        let uncorrected_stints = build_stints(play_by_play, &solved, inputs.rules).stints;
        if are_stints_equivalent(&uncorrected_stints, stints) {
            let message = format!(
                "the correction to event {} changes nothing",
                correction.event
            );
            notes.push(
                Diagnostic::new(Severity::Note, message)
                    .with_code(DiagnosticCode::IneffectiveCorrection)
                    .with_advice("Remove the correction."),
            );
        }
    }
    notes
}

/// Returns whether `left` and `right` are equal in every field except `lineup_source`.
fn are_stints_equivalent(left: &[Stint], right: &[Stint]) -> bool {
    left.len() == right.len()
        && left.iter().zip(right).all(|(left, right)| {
            *left
                == Stint {
                    lineup_source: left.lineup_source,
                    ..right.clone()
                }
        })
}

/// Returns a finding if `play_by_play` stops before the end of the game.
pub(super) fn check_completeness(
    play_by_play: &PlayByPlay,
    official: Option<&OfficialGame>,
) -> Option<Diagnostic> {
    // A feed can omit its last end-of-period event. The official score then confirms the end.
    let matches_official_score = official.is_some_and(|official| {
        let actual = GameIdentity::new(play_by_play.teams, Some(play_by_play.sum_points()));
        GameIdentity::from_official(official).has_same_score(&actual)
    });
    if is_finished(play_by_play) || matches_official_score && is_nearly_finished(play_by_play) {
        return None;
    }
    let severity = if get_feed_capabilities(play_by_play.feed).has_end_markers {
        Severity::Error
    } else {
        Severity::Warning
    };
    let finding = Diagnostic::new(severity, "the plays stop before the end of the game")
        .with_event_index(play_by_play.events.len().checked_sub(1))
        .with_advice(
            "Ingest a complete copy, or the official score if only the last rows are missing.",
        );
    Some(finding)
}

/// Returns the final score: that of `official` if it has one, or else the feed's. Adds a warning
/// to `findings` if the scoring plays do not sum to it.
pub(super) fn resolve_score(
    play_by_play: &PlayByPlay,
    solved: &SolvedGame,
    official: Option<&OfficialGame>,
    findings: &mut Vec<Diagnostic>,
) -> HomeAway<u16> {
    let mut summed_score = HomeAway::<u16>::default();
    let mut running_score = None;
    // The last event at which the feed's running score equals the sum of the plays.
    let mut last_consistent_index = None;
    for play in solved.plays.iter().filter(|play| play.event.made) {
        let Some(side) = play.event.side else {
            continue;
        };
        summed_score[side] += u16::from(play.event.points());
        running_score = play.event.score;
        if running_score == Some(summed_score) {
            last_consistent_index = play.source_index;
        }
    }
    let feed_score = if running_score == Some(summed_score) {
        summed_score
    } else {
        play_by_play.find_max_score().unwrap_or(summed_score)
    };
    let official_score = official.and_then(|official| find_official_score(play_by_play, official));
    let score = official_score.unwrap_or(feed_score);
    if summed_score != score {
        let score_source = if official_score.is_some() {
            "official"
        } else {
            "feed's own"
        };
        let message = format!(
            "the plays sum to {}-{} (home first) and the {score_source} score is {}-{}",
            summed_score.home, summed_score.away, score.home, score.away
        );
        let advice = "A scoring play is missing or wrong. Ingest the game from another feed, or \
                      add a correction.";
        findings.push(
            Diagnostic::new(Severity::Warning, message)
                .with_event_index(last_consistent_index)
                .with_advice(advice),
        );
    }
    score
}

/// Returns a warning if `stint_points` differs from `score`, or if `score` is a tie.
pub(super) fn check_stint_points(
    stint_points: HomeAway<u16>,
    score: HomeAway<u16>,
) -> Option<Diagnostic> {
    (stint_points != score || score.home == score.away)
        .then(|| Diagnostic::new(Severity::Warning, "the stints do not sum to a final score"))
}

/// Returns a note that lists the statistics in which `players` differ widely from their official
/// lines.
pub(super) fn check_box_score(players: &[PlayerGame]) -> Option<Diagnostic> {
    let describe_difference = |&stat: &Stat| {
        let mut total = 0;
        let mut official_total = 0;
        let mut difference = 0;
        for player in players {
            if let Some(official) = player
                .official
                .as_ref()
                .and_then(|line| line.box_score[stat])
            {
                total += u32::from(player.box_score[stat]);
                official_total += u32::from(official);
                difference += u32::from(official.abs_diff(player.box_score[stat]));
            }
        }
        let is_wide = difference > MAX_BOX_SCORE_DIFFERENCE
            && f64::from(difference) > MAX_BOX_SCORE_DIFFERENCE_SHARE * f64::from(official_total);
        is_wide.then(|| {
            let name = stat.name();
            format!("{name} by {difference} (total {total}, official {official_total})")
        })
    };
    let differences = Vec::from_iter(Stat::ALL.iter().filter_map(describe_difference));
    (!differences.is_empty()).then(|| {
        let differences = differences.join(", ");
        let message = format!("the players' lines differ from the box score: {differences}");
        Diagnostic::new(Severity::Note, message)
            .with_advice("The plays were used. Ingest the game from another feed.")
    })
}

/// Returns a note if both the home and the away team of `official` differ from the feed's.
pub(super) fn check_venue(
    play_by_play: &PlayByPlay,
    official: &OfficialGame,
) -> Option<Diagnostic> {
    let HomeAway { home, away } = official.venue?;
    (home != play_by_play.teams.home && away != play_by_play.teams.away).then(|| {
        let message = format!("the reference data has this game as {away} at {home}");
        Diagnostic::new(Severity::Note, message).with_advice("Check the file that it came from.")
    })
}
