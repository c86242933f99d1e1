//! Denied requests, timeouts, rate limits and redirects.

use std::time::{Duration, Instant};

use onfloor_api::FetchSource;
use onfloor_sim::{feeds, reference_data};

use super::{
    fixture::{RefreshFixture, simulate_games},
    mock_sources::{
        BIOS_PATH, PLAYER_LOG_PATH, TARBALL_PATH, format_cdn_plays_path, serve_all_sources,
        serve_midseason_sources,
    },
};
use crate::support::{ApiSandbox, MockResponse};

#[test]
fn stops_requesting_after_denials_timeouts_or_long_retry_after() {
    let games = simulate_games();
    let long_retry_after = MockResponse::with_header(429, "Retry-After", "3600");
    for (response, expected_cause, expected_failure_count) in [
        (MockResponse::from_status(403), "access denied (403", 3),
        (MockResponse::Hang, "no response", 3),
        (long_retry_after, "retry after 3600 s", 1),
    ] {
        let fixture = RefreshFixture::from_games(&games);
        let RefreshFixture { sandbox, server } = &fixture;
        for game in &games[1..] {
            server.set_responses(&format_cdn_plays_path(game), [response.clone()]);
        }
        fixture
            .refresh_from_cdn(&["fetch.timeout_seconds=2"])
            .assert_failure(&[
                expected_cause,
                "stopped sending requests",
                "`source=archive` or `source=stats` or `source=site`",
            ]);
        let mut requests = server.take_requests();
        requests.retain(|request| request.path.contains("playbyplay"));
        assert_eq!(requests.len(), 1 + expected_failure_count);
        assert_eq!(sandbox.load_games().len(), 1);
    }
}

#[test]
fn persistently_failing_games_do_not_block_new_games() {
    let games = simulate_games();
    let fixture = RefreshFixture::new();
    let RefreshFixture { sandbox, server } = &fixture;
    for completed_count in [5, 6] {
        serve_all_sources(server, &games, completed_count);
        for game_index in [0, 2, 4] {
            server.serve_status(&format_cdn_plays_path(&games[game_index]), 403);
        }
        fixture
            .refresh_from_cdn(&[])
            .assert_failure(&["missing against the schedule (3)"]);
        assert_eq!(sandbox.load_games().len(), completed_count - 3);
    }
}

#[test]
fn honors_retry_after_and_request_interval() {
    let games = simulate_games();
    let fixture = RefreshFixture::from_games(&games);
    let responses = [
        MockResponse::with_header(429, "Retry-After", "1"),
        MockResponse::from_status(500),
        MockResponse::Body(feeds::to_cdn_response(&games[0]).to_string().into()),
    ];
    fixture
        .server
        .set_responses(&format_cdn_plays_path(&games[0]), responses);
    fixture
        .refresh_from_cdn(&["fetch.cdn.pause_seconds=0.05"])
        .assert_success(&[]);

    let requests = fixture.server.take_requests();
    for (previous, request) in requests.iter().zip(&requests[1..]) {
        if request.path.starts_with("static") {
            let min_delay = if previous.response_status == Some(429) {
                Duration::from_secs(1)
            } else {
                Duration::from_millis(50)
            };
            let delay = request.received_at - previous.received_at;
            assert!(delay >= min_delay, "{previous:?} {request:?}");
        }
    }
}

#[test]
fn backs_off_on_rate_limit_and_reports_skipped_requests() {
    let games = simulate_games();
    let mut fixture = RefreshFixture::new();
    serve_midseason_sources(&fixture.server, &games, 6);
    let responses = [
        MockResponse::from_status(429),
        MockResponse::from_status(429),
        MockResponse::Body(reference_data::to_player_log_csv(&games).unwrap()),
    ];
    fixture.server.set_responses(PLAYER_LOG_PATH, responses);
    fixture
        .refresh_past_season(Some(FetchSource::Archive), &[])
        .assert_success(&[]);
    let attempt_times: Vec<Instant> = fixture
        .server
        .take_requests()
        .iter()
        .filter(|request| request.path == PLAYER_LOG_PATH)
        .map(|request| request.received_at)
        .collect();
    assert!(attempt_times[1] - attempt_times[0] >= Duration::from_millis(300));
    assert!(attempt_times[2] - attempt_times[1] >= Duration::from_millis(600));

    fixture.sandbox = ApiSandbox::new();
    fixture.server.serve_status(PLAYER_LOG_PATH, 429);
    fixture
        .refresh_past_season(Some(FetchSource::Archive), &["fetch.backoff_seconds=0"])
        .assert_failure(&[
            &format!("{BIOS_PATH}: request skipped"),
            "0022000006.json: request skipped",
        ]);
}

#[test]
fn requests_are_confined_to_mirror() {
    let fixture = RefreshFixture::from_games(&simulate_games());
    let empty_fixture = RefreshFixture::new();
    let location = format!("{}/{TARBALL_PATH}", empty_fixture.server.url);
    let redirect = MockResponse::with_header(302, "Location", &location);
    fixture.server.set_responses(TARBALL_PATH, [redirect]);
    fixture
        .refresh_past_season(None, &[])
        .assert_failure(&["redirects to another host"]);
    assert!(empty_fixture.server.take_requests().is_empty());

    empty_fixture
        .refresh_past_season(None, &[])
        .assert_failure(&["not found (404)", "could not be downloaded"]);
}
