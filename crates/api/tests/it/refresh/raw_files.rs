//! The deletion of superseded downloads.

use onfloor_api::Date;

use super::{
    fixture::{RefreshFixture, simulate_daily_games},
    mock_sources::serve_midseason_sources,
};

const RAW_DIRECTORY: &str = "store/raw/2020-21/copies";

/// Returns the part after `player_logs_2021_1.` of each such file name.
fn list_log_versions(fixture: &RefreshFixture) -> Vec<String> {
    let files = fixture.sandbox.snapshot_files(RAW_DIRECTORY);
    files
        .keys()
        .filter_map(|path| {
            path.file_name()?
                .to_str()?
                .strip_prefix("player_logs_2021_1.")
        })
        .map(String::from)
        .collect()
}

#[test]
fn retains_latest_two_versions_and_inputs_and_files_of_user() {
    let games = simulate_daily_games(6);
    let fixture = RefreshFixture::new();
    let serve_day = |day: i8| {
        serve_midseason_sources(&fixture.server, &games, day as usize);
        Date::constant(2020, 12, day + 1)
    };
    fixture.refresh_strictly(serve_day(1)).assert_success(&[]);
    for suffix in ["v001.json.bak", "v1.json"] {
        fixture.sandbox.write_file(
            &format!("{RAW_DIRECTORY}/player_logs_2021_1.{suffix}"),
            "a copy",
        );
    }

    // Nothing is ingested, so the first version is still an input.
    for day in 2..=5 {
        fixture
            .fetch_from_archive(serve_day(day))
            .assert_success(&[]);
    }
    assert_eq!(
        list_log_versions(&fixture),
        [
            "v001.json",
            "v001.json.bak",
            "v004.json",
            "v005.json",
            "v1.json"
        ]
    );

    fixture
        .refresh_strictly(serve_day(6))
        .assert_success(&["new (5)"]);
    assert_eq!(
        list_log_versions(&fixture),
        ["v001.json.bak", "v005.json", "v006.json", "v1.json"]
    );
    let verification = fixture.sandbox.open_store().verify_files(false).unwrap();
    assert!(verification.error.is_none());
}
