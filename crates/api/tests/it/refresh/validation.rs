//! Invalid responses, which must never be stored.

use onfloor_sim::{build_tarball, feeds};

use super::{
    fixture::{RefreshFixture, simulate_games},
    mock_sources::{TARBALL_PATH, format_cdn_plays_path, serve_all_sources},
};
use crate::support::MockResponse;

#[test]
fn invalid_response_is_not_stored_and_next_refresh_resumes() {
    let games = simulate_games();
    let mut unfinished_game = feeds::to_cdn_response(&games[2]);
    unfinished_game["game"]["actions"]
        .as_array_mut()
        .unwrap()
        .truncate(300);
    let other_game = feeds::to_cdn_response(&games[0]);
    let cases = [
        (MockResponse::TruncatedBody, "response body was truncated"),
        (MockResponse::from_status(404), "not found (404)"),
        (MockResponse::from_status(403), "access denied (403"),
        (MockResponse::from_status(500), "server error (500"),
        (MockResponse::Body(Vec::new()), "empty"),
        (MockResponse::Body("{}".into()), "empty `{}`"),
        (
            MockResponse::Body("<html><title>Oops</title>".into()),
            "error page",
        ),
        (
            MockResponse::Body(unfinished_game.to_string().into()),
            "in progress",
        ),
        (
            MockResponse::Body(other_game.to_string().into()),
            "contains no completed game",
        ),
        (MockResponse::Body(vec![b' '; 2 << 20]), "fetch.reply_mb"),
    ];
    for (response, expected_cause) in cases {
        let fixture = RefreshFixture::from_games(&games);
        let RefreshFixture { sandbox, server } = &fixture;
        server.set_responses(&format_cdn_plays_path(&games[2]), [response]);
        fixture
            .refresh_from_cdn(&["fetch.reply_mb=1"])
            .assert_failure(&[
                expected_cause,
                "`source=archive`",
                "missing against the schedule (1): 0022000003",
            ]);
        assert_eq!(sandbox.load_games().len(), 5);
        let raw_path = sandbox.resolve_path("store/raw/2020-21/cdn/plays_0022000003.v001.json");
        assert!(!raw_path.exists());

        serve_all_sources(server, &games, 6);
        fixture
            .refresh_from_cdn(&[])
            .assert_success(&["new (1): 0022000003"]);
    }
}

#[test]
fn invalid_tarball_does_not_modify_store() {
    let games = simulate_games();
    let fixture = RefreshFixture::from_games(&games);
    let RefreshFixture { sandbox, server } = &fixture;
    fixture.refresh_past_season(None, &[]).assert_success(&[]);
    let expected_games = sandbox.load_games();

    let plays_csv = feeds::to_v2_csv(&games[..2]).unwrap();
    let build_plays_tarball = |member_path| build_tarball(&[(member_path, &plays_csv)]).unwrap();
    let mut corrupt_tarball = build_plays_tarball("nbastats_2020.csv");
    corrupt_tarball[2000] ^= 0xff;
    for (tarball, expected_cause) in [
        (corrupt_tarball, "truncated or corrupt"),
        (build_plays_tarball("../../escaped.csv"), "points outside"),
        (build_plays_tarball("/escaped.csv"), "points outside"),
    ] {
        server.serve_body(TARBALL_PATH, tarball);
        fixture.refresh_past_season(None, &[]).assert_failure(&[
            TARBALL_PATH,
            expected_cause,
            "the tarball was not stored",
        ]);
        assert!(sandbox.load_games() == expected_games);
    }
    for path in sandbox.snapshot_files("").keys() {
        let path = path.to_string_lossy();
        assert!(!path.contains("escaped"), "{path}");
        assert!(!path.contains("v002"), "{path}");
    }
}
