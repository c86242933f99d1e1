//! Reports how a game changed, and why each of its newly parsed versions was not selected.

use onfloor_core::{AuditStatus, DiagnosticCode, GameHeader};

use super::{
    input_error::InputRejection,
    report::{GameChange, UpdateReport},
};
use crate::provenance::SolvedVersion;

/// Adds to `report` the change, errors and warnings of the game that is now stored as `selected`,
/// and had the header `previous`. With `is_remapped`, it was stored under another id.
pub(super) fn report_transition(
    selected: &SolvedVersion,
    alternates: &[SolvedVersion],
    previous: Option<GameHeader>,
    is_remapped: bool,
    report: &mut UpdateReport,
) {
    let header = selected.header();
    for alternate in alternates.iter().filter(|alternate| alternate.is_new) {
        report_unselected_version(alternate, selected, report);
    }
    let was_usable = previous
        .as_ref()
        .is_some_and(|previous| previous.status != AuditStatus::Rejected);
    let has_id_conflict = header
        .finding_codes
        .contains(&DiagnosticCode::GameIdConflict);
    if was_usable && has_id_conflict && !selected.is_new {
        let rejection = InputRejection::StoredGameRejected {
            game_id: header.id.clone(),
            reason: header.reason.clone(),
        };
        report
            .errors
            .push(rejection.into_parse_error(&selected.version.file));
    }
    let change = match previous {
        None if selected.is_new && !is_remapped => GameChange::New,
        Some(previous) if previous.events_hash != header.events_hash && !selected.was_selected => {
            GameChange::Corrected
        }
        Some(previous) if previous.compute_content_key() == header.compute_content_key() => {
            if selected.is_new {
                GameChange::Unchanged
            } else if alternates.iter().any(|alternate| alternate.is_new) {
                GameChange::EarlierRetained
            } else {
                // The game was solved only because it shares its shard.
                return;
            }
        }
        _ => GameChange::Recomputed,
    };
    report.record_change(change, header.clone());
}

/// Adds an error to `report` if `unselected` is another game than `selected`, and a warning if it
/// has a defect. A version that only comes from a less preferred feed is not reported.
fn report_unselected_version(
    unselected: &SolvedVersion,
    selected: &SolvedVersion,
    report: &mut UpdateReport,
) {
    let file = &unselected.version.file;
    let retained_file = &selected.version.file;
    let header = unselected.header();
    let game_id = &header.id;
    if unselected.version.conflicts_with(&selected.version) {
        let rejection = InputRejection::ConflictingPlays {
            game_id: game_id.clone(),
            identity: unselected.version.to_identity(),
            retained_file: retained_file.clone(),
            retained_identity: selected.version.to_identity(),
        };
        report.errors.push(rejection.into_parse_error(file));
        return;
    }
    let has_worse_status =
        header.feed == selected.header().feed && header.status > selected.header().status;
    let defect = if header.has_failed_audit() || has_worse_status {
        format!("is {}: {}", header.status, header.reason)
    } else if unselected.is_sparser_than(selected) {
        let play_count = unselected.play_count();
        format!(
            "has {play_count} plays instead of {}",
            selected.play_count()
        )
    } else {
        return;
    };
    report.add_warning(format!(
        "{file}: game {game_id}: the version from {retained_file} is retained, because this one \
         {defect}"
    ));
}
