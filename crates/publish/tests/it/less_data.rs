//! Publications from less data than an earlier one had, or than a table needs.

use onfloor_api::ErrorKind;
use onfloor_publish::{PublishRequest, publish};
use onfloor_sim::{reference_data, simulate_seasons};
use serde_json::Value;

use crate::support::{MODELS_OVERRIDE, PublishSandbox, assert_error, truncate_seasons};

fn allow_less_data(request: &PublishRequest) -> PublishRequest {
    PublishRequest {
        allow_less_data: true,
        ..request.clone()
    }
}

fn forget_files(sandbox: &PublishSandbox, relative_paths: &[&str]) {
    let paths = Vec::from_iter(relative_paths.iter().map(|path| sandbox.resolve_path(path)));
    sandbox.open_store(&[]).forget_inputs(&paths).unwrap();
}

#[test]
fn less_data_changes_nothing_unless_allowed_and_then_equals_new_publication() {
    let seasons = simulate_seasons(1, 2, 4, 20);
    let complete = PublishSandbox::from_seasons(&seasons);
    let request = PublishRequest::new(complete.resolve_path("out"));

    let without_season = PublishSandbox::from_seasons(&seasons[1..]);
    let without_log = PublishSandbox::from_seasons(&seasons);
    forget_files(&without_log, &["in/log_2021-22.csv"]);
    let without_game = PublishSandbox::from_seasons(&seasons);
    without_game
        .open_store(&[])
        .forget_inputs(&["0022000007"])
        .unwrap();
    let with_one_bio = PublishSandbox::from_seasons(&seasons);
    forget_files(
        &with_one_bio,
        &["in/players_2020-21.csv", "in/players_2021-22.csv"],
    );
    let player_list = reference_data::to_player_list_csv(&seasons[0].players[..1]).unwrap();
    with_one_bio.write_file("one.csv", player_list);
    with_one_bio.ingest_path("one.csv");
    let cases = [
        (
            &without_season,
            "ratings/2020-21/forecast and 2 more: the season is not in the store",
        ),
        (&without_log, "game logs of 2021-22: missing"),
        (
            &without_game,
            "events of 2020-21: 39 of the published 40 games",
        ),
        (&with_one_bio, "player list: 1 of the published"),
    ];
    for (sandbox, expected_text) in cases {
        complete.publish(&request).unwrap();
        let expected_files = complete.snapshot_files("out");
        for check in [false, true] {
            let result = sandbox.publish(&PublishRequest {
                check,
                ..request.clone()
            });
            assert_error(result, ErrorKind::Check, expected_text);
            assert!(
                complete.snapshot_files("out") == expected_files,
                "{expected_text}"
            );
        }

        sandbox.publish(&allow_less_data(&request)).unwrap();
        sandbox.assert_logged(expected_text);
        sandbox
            .publish(&PublishRequest::new(sandbox.resolve_path("new")))
            .unwrap();
        assert!(
            complete.read_tree("out") == sandbox.read_tree("new"),
            "{expected_text}"
        );
        // The option is needed only once.
        assert_eq!(
            sandbox.publish(&request).unwrap().changed_file_count,
            Some(0)
        );
    }
}

#[test]
fn published_comparison_requires_all_of_its_external_ratings() {
    let seasons = simulate_seasons(1, 2, 4, 20);
    let sandbox = PublishSandbox::from_seasons(&seasons);
    let store = sandbox.open_store(&[
        "publish.models=['ridge']",
        "publish.comparisons=[{name='mine', title='', protocol='all', models=['zero'], \
         baseline='zero', ratings=[{name='mine', file='mine.csv', scale=1.0, source='mine'}]}]",
    ]);
    let request = PublishRequest {
        skip_site: true,
        ..PublishRequest::new(sandbox.resolve_path("out"))
    };
    let write_ratings = |row_count: usize, factor: f64| {
        let mut csv = String::from("season,player_id,net\n");
        for player in &seasons[0].players[..row_count] {
            csv += &format!(
                "2020-21,{},{}\n",
                player.bio.id,
                factor * player.ability.net()
            );
        }
        sandbox.write_file("store/ratings/mine.csv", csv);
    };
    let tables = [1.0, 0.5].map(|factor| {
        write_ratings(40, factor);
        publish(&store, &request).unwrap().into_result().unwrap();
        sandbox.read_file("out/mine.csv")
    });
    assert_ne!(tables[0], tables[1]);

    write_ratings(30, 1.0);
    assert_error(
        publish(&store, &request),
        ErrorKind::Check,
        "ratings mine: ",
    );
    std::fs::remove_file(sandbox.resolve_path("store/ratings/mine.csv")).unwrap();
    assert_error(
        publish(&store, &request),
        ErrorKind::Check,
        "mine.csv does not exist",
    );
    assert_eq!(sandbox.read_file("out/mine.csv"), tables[1]);
}

#[test]
fn manifest_without_player_counts_is_read_and_guards_player_list() {
    let seasons = simulate_seasons(1, 1, 4, 20);
    let sandbox = PublishSandbox::from_seasons(&seasons);
    let request = PublishRequest {
        skip_site: true,
        ..PublishRequest::new(sandbox.resolve_path("out"))
    };
    sandbox.publish(&request).unwrap();
    let expected_text = sandbox.read_file("out/manifest.json");
    let mut manifest: Value = serde_json::from_str(&expected_text).unwrap();
    manifest["version"] = "0.1.0".into();
    for name in ["current", "ratings/2020-21/forecast"] {
        let digest = manifest["tables"][name]["player list"]
            .as_object_mut()
            .unwrap();
        digest.retain(|key, _| key == "sha256");
    }
    sandbox.write_file("out/manifest.json", manifest.to_string());
    assert_eq!(
        sandbox.publish(&request).unwrap().changed_file_count,
        Some(1)
    );
    assert_eq!(sandbox.read_file("out/manifest.json"), expected_text);

    sandbox.write_file("out/manifest.json", manifest.to_string());
    forget_files(&sandbox, &["in/players_2020-21.csv"]);
    let player_list = reference_data::to_player_list_csv(&seasons[0].players[..1]).unwrap();
    sandbox.write_file("one.csv", player_list);
    sandbox.ingest_path("one.csv");
    assert_error(
        sandbox.publish(&request),
        ErrorKind::Check,
        "player list: changed",
    );
}

#[test]
fn season_below_coverage_floor_fails_or_is_omitted() {
    let sandbox = PublishSandbox::from_seasons(&simulate_seasons(1, 2, 4, 10));
    sandbox.write_file(
        "list.csv",
        "game_id,date\n22100901,2022-01-01\n22100902,2022-01-01\n",
    );
    sandbox.ingest_path("list.csv");
    let request = PublishRequest::new(sandbox.resolve_path("out"));
    assert_error(
        sandbox.publish(&request),
        ErrorKind::Check,
        "2021-22 has 90.9%",
    );
    assert!(!sandbox.resolve_path("out").exists());

    sandbox.publish(&allow_less_data(&request)).unwrap();
    sandbox.assert_logged("2021-22 is omitted");
    assert!(sandbox.resolve_path("out/ratings/2020-21").exists());
    assert!(!sandbox.resolve_path("out/ratings/2021-22").exists());
}

#[test]
fn opening_night_with_missing_game_publishes_the_tables_that_it_supports() {
    let seasons = simulate_seasons(1, 2, 4, 20);
    let first_header = seasons[1].games[0].to_true_game().header;
    let opening_date = first_header.date.unwrap();
    let sandbox = PublishSandbox::from_seasons(&truncate_seasons(&seasons, opening_date));
    sandbox.write_file(
        "list.csv",
        format!("game_id,date\n22100901,{opening_date}\n"),
    );
    sandbox.ingest_path("list.csv");
    let request = PublishRequest::new(sandbox.resolve_path("out"));
    let previous_season_request = PublishRequest {
        end_date: opening_date.yesterday().ok(),
        ..request.clone()
    };
    sandbox.publish(&previous_season_request).unwrap();

    let result = publish(&sandbox.open_store(&[MODELS_OVERRIDE]), &request);
    result.unwrap().into_result().unwrap();
    sandbox.assert_logged("not published: ratings/2021-22/ridge: too little data");
    assert_eq!(
        sandbox.read_file("out/current.csv"),
        sandbox.read_file("out/ratings/2021-22/forecast.csv")
    );
}
