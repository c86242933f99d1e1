//! The published tables, the manifest and the check mode.

use std::fs;

use onfloor_api::ErrorKind;
use onfloor_core::Date;
use onfloor_publish::{PublishRequest, publish};
use onfloor_sim::{Simulation, build_tarball, feeds, simulate_seasons};

use crate::support::{MODELS_OVERRIDE, PublishSandbox, assert_error, truncate_seasons};

fn create_table_request(sandbox: &PublishSandbox) -> PublishRequest {
    PublishRequest {
        skip_site: true,
        ..PublishRequest::new(sandbox.resolve_path("out"))
    }
}

fn create_check_request(request: &PublishRequest, table_prefixes: &[&str]) -> PublishRequest {
    PublishRequest {
        check: true,
        table_prefixes: table_prefixes.iter().map(ToString::to_string).collect(),
        ..request.clone()
    }
}

#[test]
fn tables_are_independent_of_source_file_and_check_detects_changes() {
    let mut seasons = simulate_seasons(1, 2, 4, 20);
    let sandbox = PublishSandbox::from_seasons(&seasons);
    let request = create_table_request(&sandbox);
    let compute_diffs = || {
        let store = sandbox.open_store(&[MODELS_OVERRIDE]);
        let result = publish(&store, &create_check_request(&request, &[])).unwrap();
        result.value.diffs.concat()
    };
    sandbox.publish(&request).unwrap();
    sandbox.assert_logged("not published: comparison");
    assert!(sandbox.resolve_path("out/ratings/2021-22/hier.md").exists());
    assert!(sandbox.resolve_path("out/retrodiction.csv").exists());

    let semicolon_csv = sandbox.read_file("in/plays_2021-22.csv").replace(',', ";");
    let tarball = build_tarball(&[("all.csv", semicolon_csv.as_bytes())]).unwrap();
    sandbox.write_file("copy.tar.xz", tarball);
    sandbox.ingest_path("copy.tar.xz");
    assert_eq!(
        sandbox.publish(&request).unwrap().changed_file_count,
        Some(0)
    );
    assert_eq!(compute_diffs(), "");

    let table_path = "out/ratings/2021-22/hier.csv";
    let original_text = sandbox.read_file(table_path);
    sandbox.write_file(table_path, original_text.replacen('.', ".9", 1));
    assert!(compute_diffs().starts_with("--- ratings/2021-22/hier.csv (published)"));
    sandbox.write_file(table_path, original_text);

    // The value of a missed shot affects no plus-minus rating, only the manifest's hash.
    let game = &mut seasons[0].games[0];
    let mut events = game.play_by_play.events.iter_mut();
    let missed_three = events
        .find(|event| event.value == 3 && !event.made)
        .unwrap();
    missed_three.value = 2;
    sandbox.write_file(
        "one.csv",
        feeds::to_v2_csv(std::slice::from_ref(game)).unwrap(),
    );
    sandbox.ingest_path("one.csv");
    assert!(compute_diffs().contains("events of 2020-21"));
}

#[test]
fn fails_for_prefix_or_explicit_file_that_yields_no_table() {
    let sandbox = PublishSandbox::from_seasons(&simulate_seasons(1, 1, 4, 10));
    for (prefix, expected_text) in [
        ("nothing", "no table's name starts with that"),
        ("daily", "two consecutive seasons"),
    ] {
        for check in [false, true] {
            let request = PublishRequest {
                check,
                ..create_check_request(&create_table_request(&sandbox), &["coverage", prefix])
            };
            assert_error(sandbox.publish(&request), ErrorKind::Check, expected_text);
        }
    }
    let request = PublishRequest {
        lines_file: Some(sandbox.resolve_path("absent.csv")),
        ..create_table_request(&sandbox)
    };
    assert_error(sandbox.publish(&request), ErrorKind::Store, "absent.csv");
    assert!(!sandbox.resolve_path("out").exists());
}

#[test]
fn subset_of_tables_cannot_record_other_settings_for_the_rest() {
    let sandbox = PublishSandbox::from_seasons(&simulate_seasons(1, 1, 4, 10));
    let request = create_table_request(&sandbox);
    sandbox.publish(&request).unwrap();
    let expected_files = sandbox.snapshot_files("out");
    let create_subset_request = |prefixes: &[&str]| PublishRequest {
        check: false,
        ..create_check_request(&request, prefixes)
    };
    let subset_request = create_subset_request(&["ratings/2020-21/hier"]);
    assert_eq!(sandbox.publish(&subset_request).unwrap().table_count, 1);
    for (assignment, expected_key) in [
        ("publish.seed=2", "settings.publish.seed"),
        ("ridge.folds=4", "settings.models.ridge.folds"),
    ] {
        let store = sandbox.open_store(&[MODELS_OVERRIDE, assignment]);
        assert_error(
            publish(&store, &subset_request),
            ErrorKind::Check,
            expected_key,
        );
    }
    assert!(sandbox.snapshot_files("out") == expected_files);

    let store = sandbox.open_store(&[MODELS_OVERRIDE, "publish.seed=2"]);
    let result = publish(&store, &create_subset_request(&["c", "ratings"]));
    result.unwrap().into_result().unwrap();
    assert!(
        sandbox
            .read_file("out/manifest.json")
            .contains("\"seed\": 2")
    );
}

#[test]
fn comparisons_exclude_incomplete_latest_season() {
    let mut seasons = simulate_seasons(1, 3, 4, 20);
    seasons[2].games.truncate(8);
    let sandbox = PublishSandbox::from_seasons(&seasons);
    sandbox.publish(&create_table_request(&sandbox)).unwrap();
    let table = sandbox.read_file("out/retrodiction.csv");
    assert!(table.contains("2021-22"));
    assert!(!table.contains("2022-23"));
}

#[test]
fn manifest_records_league_specific_settings() {
    let wnba_season = Simulation::new(3, "2024".parse().unwrap(), 4).simulate_season(6);
    let sandbox = PublishSandbox::from_seasons(&[wnba_season]);
    let result = publish(&sandbox.open_store(&[]), &create_table_request(&sandbox)).unwrap();
    result.into_result().unwrap();
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read_file("out/manifest.json")).unwrap();
    assert_eq!(
        manifest["settings"]["publish"]["folder"],
        "data/published-wnba"
    );
}

/// Publishes the ratings to a new directory, and returns the text of the CSV files and manifest.
fn publish_ratings(sandbox: &PublishSandbox, end_date: Option<Date>) -> Vec<String> {
    let directory = tempfile::tempdir().unwrap();
    let store = sandbox.open_store(&[
        "publish.models=['ridge','forecast']",
        "publish.comparisons=[]",
    ]);
    let request = PublishRequest {
        end_date,
        skip_site: true,
        ..PublishRequest::new(directory.path())
    };
    publish(&store, &request).unwrap().into_result().unwrap();
    let mut paths = vec!["coverage.csv".to_owned(), "manifest.json".to_owned()];
    for season in ["2020-21", "2021-22", "2022-23"] {
        paths.extend(["ridge", "forecast"].map(|model| format!("ratings/{season}/{model}.csv")));
    }
    paths
        .iter()
        .map(|path| fs::read_to_string(directory.path().join(path)).unwrap_or_default())
        .collect()
}

#[test]
fn end_date_is_equivalent_to_truncated_store() {
    let seasons = simulate_seasons(2, 3, 4, 24);
    let complete = PublishSandbox::from_seasons(&seasons);
    let mut end_dates = vec![Date::constant(2021, 7, 15)];
    for season in &seasons {
        let game_count = season.games.len();
        let indices = [0, game_count / 3, 2 * game_count / 3, game_count - 1];
        end_dates.extend(indices.map(|index| season.games[index].play_by_play.date.unwrap()));
    }
    for end_date in end_dates {
        let truncated = PublishSandbox::from_seasons(&truncate_seasons(&seasons, end_date));
        let expected_texts = publish_ratings(&truncated, None);
        assert_eq!(
            publish_ratings(&complete, Some(end_date)),
            expected_texts,
            "{end_date}"
        );
    }
}
