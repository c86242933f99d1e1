//! Fallback from the archive to the other sources in a default refresh.

use onfloor_sim::feeds;

use super::{
    fixture::{LATE_SEASON_DATE, RefreshFixture, simulate_games},
    mock_sources::{TEAM_LOG_PATH, format_archive_plays_path, serve_midseason_sources},
};

#[test]
fn denied_or_rejected_game_is_fetched_from_next_source() {
    let games = simulate_games();
    let fixture = RefreshFixture::new();
    let RefreshFixture { sandbox, server } = &fixture;
    serve_midseason_sources(server, &games, 6);
    // The plays of game 0 under the id of game 1 fail the audit.
    let mut mislabelled_game = games[0].clone();
    mislabelled_game.play_by_play.id = games[1].play_by_play.id.clone();
    server.serve_body(
        &format_archive_plays_path(&games[1]),
        feeds::to_v3_response(&mislabelled_game).to_string(),
    );
    server.serve_status(&format_archive_plays_path(&games[5]), 403);
    server.deny_prefixes(&["static/"]);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_success(&["access denied (403", "new (6)"]);

    let stored_games = sandbox.load_games();
    assert!(
        stored_games
            .iter()
            .all(|game| !game.header.has_failed_audit())
    );
    let is_from_stats: Vec<bool> = stored_games
        .iter()
        .map(|game| game.header.source.file.contains("stats"))
        .collect();
    assert_eq!(is_from_stats, [false, true, false, false, false, true]);
}

#[test]
fn fails_only_if_no_source_provides_game_list() {
    let fixture = RefreshFixture::new();
    let server = &fixture.server;
    serve_midseason_sources(server, &simulate_games(), 5);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_success(&[]);

    server.serve_status(TEAM_LOG_PATH, 500);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_success(&["warning: ", "server error"]);

    server.deny_prefixes(&["static/", "stats/"]);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_failure(&["the game list of 2020-21 could not be downloaded"]);
}

#[test]
fn games_missing_from_archive_do_not_block_later_games() {
    let games = simulate_games();
    let fixture = RefreshFixture::new();
    let server = &fixture.server;
    serve_midseason_sources(server, &games, 6);
    for game in &games[..4] {
        server.serve_status(&format_archive_plays_path(game), 404);
    }
    server.deny_prefixes(&["static/", "stats/", "game/"]);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_failure(&["new (2)", "missing against the schedule (4)"]);
}
