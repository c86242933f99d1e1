//! The Parquet tables return the values that they were built from, and reject invalid input.

use onfloor_core::{Event, Game, Participant, PlayerId};
use onfloor_sim::{feeds, reference_data, simulate_seasons};
use onfloor_stints::{
    AuditedGame,
    tables::{self, EventKey, TableError},
};

use crate::support::{FULL_PROJECTION, MemoryFile, audit_files, encode_table, round_trip_games};

fn audit_two_games() -> Vec<AuditedGame> {
    let games = simulate_seasons(1, 1, 2, 2).remove(0).games;
    let plays = MemoryFile::new("plays.csv", feeds::to_v2_csv(&games).unwrap());
    let player_log = MemoryFile::new(
        "log.csv",
        reference_data::to_player_log_csv(&games).unwrap(),
    );
    audit_files(&[plays, player_log], &[])
}

fn round_trip_headers(audited: &[AuditedGame]) -> Vec<Game> {
    tables::read_games(encode_table(&tables::build_games_table(audited))).unwrap()
}

/// Pairs each of `events` with its players' ids, and clears its indices into `participants`, whose
/// order is not stored.
fn resolve_players(
    events: &[Event],
    participants: &[Participant],
) -> Vec<(Event, [Option<PlayerId>; 3])> {
    events
        .iter()
        .map(|event| {
            let player_ids = event
                .players
                .map(|index| participants[usize::from(index?)].id);
            (
                Event {
                    players: [None; 3],
                    ..event.clone()
                },
                player_ids,
            )
        })
        .collect()
}

#[test]
fn game_tables_round_trip() {
    let audited = audit_two_games();
    let expected_games = Vec::from_iter(audited.iter().map(|audited| audited.game.clone()));
    assert_eq!(round_trip_games(&audited), expected_games);
}

#[test]
fn events_table_round_trips() {
    let audited = audit_two_games();
    let bytes = encode_table(&tables::build_events_table(&audited));
    let event_logs = tables::read_event_logs(bytes, EventKey::GameId).unwrap();
    assert_eq!(event_logs.len(), 2);
    for AuditedGame { play_by_play, .. } in &audited {
        let event_log = &event_logs[play_by_play.id.as_str()];
        assert_eq!(
            resolve_players(&event_log.events, &event_log.participants),
            resolve_players(&play_by_play.events, &play_by_play.participants)
        );
    }
}

#[test]
fn rejects_bytes_that_are_not_parquet() {
    let error = tables::read_games(b"game_id\n".to_vec()).unwrap_err();
    assert!(
        matches!(error, TableError::InvalidParquet { .. }),
        "{error}"
    );
}

#[test]
fn rejects_table_without_required_column() {
    let bytes = encode_table(&tables::build_stints_table(&audit_two_games()));
    let error = tables::read_games(bytes).unwrap_err();
    assert_eq!(
        error.to_string(),
        "column `date` is missing or has an unexpected type"
    );
}

#[test]
fn rejects_stints_of_game_without_header() {
    let audited = audit_two_games();
    let bytes = encode_table(&tables::build_stints_table(&audited));
    let mut games = round_trip_headers(&audited[..1]);
    let error = tables::read_stints(bytes, FULL_PROJECTION, &mut games).unwrap_err();
    assert!(matches!(error, TableError::UnknownGame { .. }), "{error}");
}

#[test]
fn rejects_possessions_of_game_without_stints() {
    let audited = audit_two_games();
    let bytes = encode_table(&tables::build_possessions_table(&audited));
    let mut games = round_trip_headers(&audited);
    let error = tables::read_possessions(bytes, FULL_PROJECTION, &mut games).unwrap_err();
    assert!(
        matches!(error, TableError::StintOutOfRange { stint_count: 0, .. }),
        "{error}"
    );
}
