//! Incomplete tarballs, stale schedules and stalled sources, which must not look complete.

use onfloor_api::Date;
use onfloor_core::{AuditStatus, EventKind};
use onfloor_sim::{SimulatedGame, build_tarball, feeds, reference_data};

use super::{
    fixture::{LATE_SEASON_DATE, RefreshFixture, simulate_daily_games, simulate_games},
    mock_sources::{
        CDN_SCHEDULE_PATH, PLAYER_LOG_PATH, SCHEDULE_PATH, TARBALL_PATH, TEAM_LOG_PATH,
        build_schedule, format_archive_plays_path, serve_all_sources, serve_midseason_sources,
    },
};
use crate::support::ApiSandbox;

const NEXT_SEASON_DATE: Date = Date::constant(2022, 1, 1);

fn serve_tarball(fixture: &RefreshFixture, games: &[SimulatedGame]) {
    let csv = feeds::to_v2_csv(games).unwrap();
    let tarball = build_tarball(&[("nbastats_2020.csv", &csv)]).unwrap();
    fixture.server.serve_body(TARBALL_PATH, tarball);
}

/// Returns the ids of the games whose files under `prefix` were requested since the previous call.
fn take_requested_ids(fixture: &RefreshFixture, prefix: &str) -> Vec<String> {
    let requests = fixture.server.take_requests();
    requests
        .iter()
        .filter_map(|request| request.path.strip_prefix(prefix)?.strip_suffix(".json"))
        .map(String::from)
        .collect()
}

#[test]
fn fetch_requests_exactly_the_games_that_tarball_lacks() {
    let games = simulate_games();
    let fixture = RefreshFixture::from_games(&games);
    serve_tarball(&fixture, &games[..4]);
    fixture
        .fetch_from_archive(LATE_SEASON_DATE)
        .assert_success(&[]);
    assert_eq!(
        take_requested_ids(&fixture, "playbyplayv3/2021/"),
        ["0022000005", "0022000006"]
    );

    let metadata_path = "store/raw/2020-21/archive/.nbastats_2020.memo";
    std::fs::remove_file(fixture.sandbox.resolve_path(metadata_path)).unwrap();
    fixture
        .fetch_from_archive(LATE_SEASON_DATE)
        .assert_success(&[]);
    assert_eq!(
        take_requested_ids(&fixture, "playbyplayv3/2021/"),
        ["0022000006"]
    );
}

#[test]
fn only_finished_season_may_lack_a_few_games_that_archive_does_not_have() {
    let games = simulate_games();
    for (today, tarball_game_count, status, expected_success) in [
        (NEXT_SEASON_DATE, 5, 404, true),
        (NEXT_SEASON_DATE, 5, 500, false),
        (NEXT_SEASON_DATE, 3, 404, false),
        (LATE_SEASON_DATE, 5, 404, false),
    ] {
        let fixture = RefreshFixture::from_games(&games);
        serve_tarball(&fixture, &games[..tarball_game_count]);
        for game in &games {
            fixture
                .server
                .serve_status(&format_archive_plays_path(game), status);
        }
        let output = fixture.fetch_from_archive(today);
        let expected_text = format!("missing against the schedule ({})", 6 - tarball_game_count);
        if expected_success {
            output.assert_success(&[&expected_text]);
        } else {
            output.assert_failure(&[&expected_text]);
        }
    }
}

#[test]
fn cup_final_that_archive_lacks_fails_only_strict_refresh() {
    let mut games = simulate_games();
    games[2].play_by_play.id = "0062000001".parse().unwrap();
    let fixture = RefreshFixture::new();
    serve_midseason_sources(&fixture.server, &games, 6);
    fixture
        .server
        .serve_status(&format_archive_plays_path(&games[2]), 404);
    fixture
        .server
        .deny_prefixes(&["static/", "stats/", "game/"]);
    let expected_texts = ["missing against the schedule (1): 0062000001"];
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_success(&expected_texts);
    fixture
        .refresh_strictly(LATE_SEASON_DATE)
        .assert_failure(&expected_texts);
}

#[test]
fn stale_schedule_does_not_hide_games_of_log() {
    let games = simulate_daily_games(6);
    let fixture = RefreshFixture::new();
    serve_midseason_sources(&fixture.server, &games, 6);
    // From before games 3 to 6 were played, and moved forward from January.
    let mut stale_games = games.clone();
    for game in &mut stale_games[2..] {
        game.play_by_play.date = Some(Date::constant(2021, 1, 15));
        fixture
            .server
            .serve_status(&format_archive_plays_path(game), 404);
    }
    fixture
        .server
        .serve_body(SCHEDULE_PATH, build_schedule(&stale_games, 2));
    let today = Date::constant(2020, 12, 7);
    let expected_texts = ["missing against the schedule (4): 0022000003"];
    fixture
        .fetch_from_archive(today)
        .assert_failure(&expected_texts);
    fixture
        .refresh_strictly(today)
        .assert_failure(&expected_texts);

    // Without the player log, the only evidence is the team log's final scores.
    let fixture = RefreshFixture {
        sandbox: ApiSandbox::new(),
        ..fixture
    };
    fixture.server.serve_status(PLAYER_LOG_PATH, 404);
    fixture
        .refresh_strictly(today)
        .assert_failure(&expected_texts);
}

#[test]
fn stalled_archive_fails_unless_another_source_has_the_games() {
    let games = simulate_daily_games(6);
    let fixture = RefreshFixture::new();
    serve_midseason_sources(&fixture.server, &games, 3);
    let refresh_on_day = |day| fixture.refresh_current_season(Date::constant(2020, 12, day));
    fixture
        .refresh_strictly(Date::constant(2020, 12, 5))
        .assert_success(&["new (3)"]);
    refresh_on_day(6).assert_success(&["no result from 2020-12-04 on", "postponed"]);
    let expected_texts = ["have stopped updating", "overdue (3): 0022000004"];
    refresh_on_day(20).assert_failure(&expected_texts);
    fixture
        .fetch_from_archive(LATE_SEASON_DATE)
        .assert_failure(&expected_texts);

    fixture
        .server
        .serve_body(CDN_SCHEDULE_PATH, build_schedule(&games, 6));
    refresh_on_day(20).assert_success(&["new (3): 0022000004"]);
    refresh_on_day(21).assert_success(&[]);
}

#[test]
fn archive_that_stalled_before_first_game_fails() {
    let fixture = RefreshFixture::new();
    let empty_log = r#"{"resultSets": [{"headers": ["GAME_ID", "MATCHUP"], "rowSet": []}]}"#;
    fixture.server.serve_body(TEAM_LOG_PATH, empty_log);
    fixture
        .server
        .serve_body(SCHEDULE_PATH, build_schedule(&simulate_daily_games(3), 0));
    let refresh_on_day = |day| fixture.refresh_current_season(Date::constant(2020, 12, day));
    refresh_on_day(1).assert_success(&["has not begun"]);
    refresh_on_day(9).assert_failure(&["no result from 2020-12-01 on"]);
}

#[test]
fn box_score_is_fetched_only_for_tarball_game_that_failed_audit() {
    let mut games = simulate_games();
    let fixture = RefreshFixture::new();
    serve_all_sources(&fixture.server, &games, 6);
    let box_score = reference_data::to_box_score_response(&games[1]).to_string();
    fixture
        .server
        .serve_body("boxscoretraditionalv3/2021/0022000002.json", box_score);
    games[1]
        .play_by_play
        .events
        .retain(|event| event.period != 2 || event.kind == EventKind::PeriodEnd);
    serve_tarball(&fixture, &games);
    fixture
        .server
        .serve_status(&format_archive_plays_path(&games[1]), 404);
    fixture
        .refresh_strictly(LATE_SEASON_DATE)
        .assert_failure(&["new (6)"]);
    assert_ne!(
        fixture.sandbox.load_games()[1].header.status,
        AuditStatus::Accepted
    );
    assert_eq!(
        take_requested_ids(&fixture, "boxscoretraditionalv3/2021/"),
        ["0022000002"]
    );
    let contributions = fixture.sandbox.open_reader().load_contributions().unwrap();
    assert!(
        contributions
            .iter()
            .any(|contribution| contribution.input.path.contains("box_score"))
    );
}
