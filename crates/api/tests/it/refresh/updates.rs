//! Initial and incremental refreshes: new, corrected and withdrawn games, and repairs.

use std::{fmt::Debug, fs};

use onfloor_api::{Date, FetchSource};
use onfloor_core::{AuditStatus, Side};
use onfloor_sim::simulate_seasons;
use serde_json::json;

use super::{
    fixture::{LATE_SEASON_DATE, RefreshFixture, simulate_daily_games, simulate_games},
    mock_sources::{TEAM_LOG_PATH, serve_all_sources, serve_midseason_sources},
};
use crate::support::ApiSandbox;

/// Returns the start time, lineups and counts of every stored stint.
fn load_stint_summaries(sandbox: &ApiSandbox) -> Vec<impl PartialEq + Debug + use<>> {
    sandbox
        .load_games()
        .into_iter()
        .flat_map(|game| game.stints)
        .map(|stint| (stint.start, stint.players, stint.counts))
        .collect()
}

#[test]
fn every_source_yields_true_stints_and_refresh_is_idempotent() {
    let seasons = simulate_seasons(1, 1, 2, 6);
    let expected_stints = load_stint_summaries(&ApiSandbox::from_seasons(&seasons));
    for source in [
        FetchSource::Archive,
        FetchSource::Cdn,
        FetchSource::Stats,
        FetchSource::Site,
    ] {
        let fixture = RefreshFixture::from_games(&seasons[0].games);
        let RefreshFixture { sandbox, server } = &fixture;
        fixture
            .refresh_past_season(Some(source), &[])
            .assert_success(&["new (6)", "no ages or draft picks"]);
        assert!(
            load_stint_summaries(sandbox) == expected_stints,
            "{source:?}"
        );
        for request in server.take_requests() {
            if request.path.starts_with("static/") || request.path.starts_with("stats/") {
                assert!(request.headers.contains("referer: https://www.nba.com/"));
            }
        }

        let expected_files = sandbox.snapshot_files("store");
        fixture
            .refresh_past_season(Some(source), &[])
            .assert_success(&[]);
        let requests = server.take_requests();
        assert!(
            requests
                .iter()
                .any(|request| request.response_status == Some(304)),
            "{requests:?}"
        );
        for request in &requests {
            assert_ne!(request.response_status, Some(200), "{request:?}");
            assert!(!request.path.contains("0022000001"), "{request:?}");
        }
        assert!(
            sandbox.snapshot_files("store") == expected_files,
            "{source:?}"
        );
    }
}

#[test]
fn skips_game_in_progress_and_stores_correction_as_new_version() {
    let mut games = simulate_games();
    let fixture = RefreshFixture::new();
    let RefreshFixture { sandbox, server } = &fixture;
    serve_all_sources(server, &games, 5);
    fixture.refresh_from_cdn(&[]).assert_success(&[]);
    assert_eq!(sandbox.load_games().len(), 5);
    serve_all_sources(server, &games, 6);
    fixture
        .refresh_from_cdn(&[])
        .assert_success(&["new (1): 0022000006"]);

    let first_version_path = "store/raw/2020-21/cdn/plays_0022000006.v001.json";
    let first_version = sandbox.read_file(first_version_path);
    let mut events = games[5].play_by_play.events.iter_mut();
    let missed_three = events
        .find(|event| event.value == 3 && !event.made)
        .unwrap();
    missed_three.value = 2;
    serve_all_sources(server, &games, 6);
    fixture
        .refresh_from_cdn(&[])
        .assert_success(&["corrected (1): 0022000006"]);
    assert_eq!(sandbox.read_file(first_version_path), first_version);
    let source_file = &sandbox.load_games()[5].header.source.file;
    assert!(source_file.ends_with("v002.json"), "{source_file}");
}

#[test]
fn daily_default_refreshes_use_only_archive() {
    let mut games = simulate_daily_games(7);
    // The last two games are the Cup final and a play-in game, which only the schedule lists.
    games[5].play_by_play.id = "0062000001".parse().unwrap();
    games[6].play_by_play.id = "0052000101".parse().unwrap();
    let fixture = RefreshFixture::new();
    let RefreshFixture { sandbox, server } = &fixture;
    server.deny_prefixes(&["static/"]);
    let empty_log = json!({ "resultSets": [{ "headers": ["GAME_ID", "MATCHUP"], "rowSet": [] }] });
    server.serve_body(TEAM_LOG_PATH, empty_log.to_string());
    fixture
        .refresh_current_season(Date::constant(2020, 11, 30))
        .assert_success(&["2020-21 has not begun"]);

    for (index, game) in games.iter().enumerate() {
        serve_midseason_sources(server, &games, index + 1);
        let today = game.play_by_play.date.unwrap().tomorrow().unwrap();
        fixture
            .refresh_current_season(today)
            .assert_success(&[&format!("new (1): {}", game.play_by_play.id)]);
    }
    let statuses: Vec<AuditStatus> = sandbox
        .load_games()
        .iter()
        .map(|game| game.header.status)
        .collect();
    assert_eq!(statuses, [AuditStatus::Accepted; 7]);
    for request in server.take_requests() {
        assert_ne!(request.response_status, Some(403), "{request:?}");
        assert!(!request.headers.contains("mozilla"), "{request:?}");
    }

    let reader = sandbox.open_reader();
    let player_id = games[0].play_by_play.participants[0].id.unwrap();
    let players = reader.load_players().unwrap();
    assert_eq!(players.get(player_id).unwrap().birth_year, Some(1996));
    // Each day's logs and schedule replace the previous day's, which leaves 4 season-level files,
    // 7 play-by-play files and 2 box scores.
    assert_eq!(reader.load_contributions().unwrap().len(), 4 + 7 + 2);
}

#[test]
fn refetches_old_game_when_official_score_changes() {
    let mut games = simulate_games();
    let fixture = RefreshFixture::new();
    serve_midseason_sources(&fixture.server, &games, 6);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_success(&[]);

    let original_score = games[0].play_by_play.sum_points();
    let events = &mut games[0].play_by_play.events;
    let shot_index = events
        .iter()
        .position(|event| event.value == 2 && event.made && event.side == Some(Side::Home))
        .unwrap();
    events[shot_index].value = 3;
    for event in &mut events[shot_index..] {
        if let Some(score) = &mut event.score {
            score.home += 1;
        }
    }
    serve_midseason_sources(&fixture.server, &games, 6);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_success(&["corrected (1): 0022000001"]);
    let header = fixture.sandbox.load_games().remove(0).header;
    assert_eq!(header.score.home, original_score.home + 1);
    assert!(!header.has_failed_audit());
}

#[test]
fn game_withdrawn_from_log_is_no_longer_missing() {
    let games = simulate_games();
    let fixture = RefreshFixture::new();
    let server = &fixture.server;
    serve_midseason_sources(server, &games, 6);
    server.deny_prefixes(&["static/", "stats/", "game/", "playbyplayv3/2021/0022000006"]);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_failure(&["missing against the schedule (1): 0022000006"]);
    serve_midseason_sources(server, &games[..5], 5);
    fixture
        .refresh_current_season(LATE_SEASON_DATE)
        .assert_success(&[]);
}

#[test]
fn refetches_corrupt_raw_file_and_restores_deleted_tables() {
    let fixture = RefreshFixture::from_games(&simulate_games());
    let sandbox = &fixture.sandbox;
    let load_stints = || -> Vec<_> {
        sandbox
            .load_games()
            .into_iter()
            .map(|game| game.stints)
            .collect()
    };
    let verify_files = || sandbox.open_store().verify_files(false).unwrap();
    fixture.refresh_past_season(None, &[]).assert_success(&[]);
    let expected_stints = load_stints();

    sandbox.write_file(
        "store/raw/2020-21/archive/nbastats_2020.v001.tar.xz",
        "truncated",
    );
    assert!(verify_files().error.is_some());
    for table in ["games", "events"] {
        let relative_path = format!("store/{table}/season=2020-21/00220000.parquet");
        fs::remove_file(sandbox.resolve_path(&relative_path)).unwrap();
    }
    fixture
        .refresh_past_season(None, &[])
        .assert_success(&["00220000.parquet was missing"]);
    assert!(load_stints() == expected_stints);
    assert!(verify_files().error.is_none());
}
