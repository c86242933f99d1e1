//! Precedence among inputs, and the handling of invalid ones.

use onfloor_core::{AuditStatus, EventKind, Feed, Season, names::normalize_name};
use onfloor_sim::{SimulatedGame, feeds, simulate_seasons};
use onfloor_store::{GameChange, RemovalTarget, UpdateReport};

use crate::support::{
    StoreSandbox, assert_files_equal, build_corrected_csv, build_game_list, build_incomplete_csv,
    build_log_with_minutes, build_mislabeled_csv, build_player_log, build_schedule, build_v2_csv,
};

/// Simulates 6 games, and writes their plays to `plays` and their player log to `log`.
fn create_sandbox() -> (StoreSandbox, Vec<SimulatedGame>) {
    let sandbox = StoreSandbox::new();
    let games = simulate_seasons(3, 1, 4, 3).remove(0).games;
    sandbox.write_file("plays", build_v2_csv(&games));
    sandbox.write_file("log", build_player_log(&games));
    (sandbox, games)
}

fn collect_changes(report: &UpdateReport) -> Vec<GameChange> {
    report.games.values().map(|(change, _)| *change).collect()
}

#[track_caller]
fn assert_first_error_contains(report: &UpdateReport, expected: &str) {
    let cause = report.errors[0].cause.to_string();
    assert!(cause.contains(expected), "{cause}");
}

#[test]
fn new_version_replaces_only_its_game_until_removed() {
    let (sandbox, games) = create_sandbox();
    sandbox.ingest_files("plays");
    let original_games = sandbox.load_games();
    let original_files = sandbox.read_store_files();
    assert_eq!(
        collect_changes(&sandbox.ingest_files("plays")),
        [GameChange::Unchanged; 6]
    );
    assert_files_equal(
        &sandbox.read_store_files(),
        &original_files,
        "after the second ingest",
    );

    sandbox.write_file("corrected", build_corrected_csv(&games[2]));
    assert_eq!(
        collect_changes(&sandbox.ingest_files("corrected")),
        [GameChange::Corrected]
    );
    let is_changed: Vec<bool> = sandbox
        .load_games()
        .iter()
        .zip(&original_games)
        .map(|(game, original)| game != original)
        .collect();
    assert_eq!(is_changed, [false, false, true, false, false, false]);

    sandbox.delete_file("plays");
    assert_eq!(
        collect_changes(&sandbox.remove_input("corrected")),
        [GameChange::Corrected]
    );
    assert_files_equal(
        &sandbox.read_store_files(),
        &original_files,
        "after the removal",
    );
}

#[test]
fn tables_are_independent_of_file_and_feed_order() {
    let (sandbox, games) = create_sandbox();
    sandbox.write_file("v2", build_v2_csv(&games[..4]));
    for game in &games {
        let file_name = format!("v3/{}", game.play_by_play.id);
        sandbox.write_file(&file_name, feeds::to_v3_response(game).to_string());
    }
    let build_tables = |imports: [&str; 2]| {
        sandbox.delete_store();
        for file_names in imports {
            sandbox.ingest_files(file_names);
        }
        sandbox.read_table_files()
    };
    let expected_tables = build_tables(["v3 v2", "log"]);
    for imports in [["log v2", "v3"], ["v3", "log v2"]] {
        assert_files_equal(
            &build_tables(imports),
            &expected_tables,
            &format!("{imports:?}"),
        );
    }
    let stored_feeds = Vec::from_iter(sandbox.load_games().iter().map(|game| game.header.feed));
    assert_eq!(
        stored_feeds,
        [[Feed::V2; 4].as_slice(), &[Feed::V3; 2]].concat()
    );
}

#[test]
fn selects_best_version_and_reports_worse_ones() {
    let (sandbox, games) = create_sandbox();
    sandbox.write_file("v3", feeds::to_v3_response(&games[0]).to_string());
    sandbox.write_file("complete", build_v2_csv(&games[..1]));
    sandbox.write_file("incomplete", build_incomplete_csv(&games[0]));
    let mut sparse_game = games[0].clone();
    sparse_game
        .play_by_play
        .events
        .retain(|event| event.kind != EventKind::Rebound);
    sandbox.write_file("sparse", build_v2_csv(&[sparse_game]));
    let mut reversed_game = games[0].clone();
    reversed_game.play_by_play.events.reverse();
    sandbox.write_file("reversed", build_v2_csv(&[reversed_game]));

    for (file_names, expected_feed, expected_status, is_report_expected) in [
        ("log incomplete", Feed::V2, AuditStatus::Partial, false),
        ("reversed", Feed::V2, AuditStatus::Partial, true),
        ("v3", Feed::V3, AuditStatus::Accepted, false),
        ("incomplete", Feed::V3, AuditStatus::Accepted, true),
        ("complete", Feed::V2, AuditStatus::Accepted, false),
        ("incomplete", Feed::V2, AuditStatus::Accepted, true),
        ("sparse", Feed::V2, AuditStatus::Accepted, true),
    ] {
        let report = sandbox.try_ingest_files(file_names);
        let header = sandbox.load_games().remove(0).header;
        let file_prefix = format!("{}: ", sandbox.resolve_path(file_names).display());
        let warnings = report.warnings.iter().map(ToString::to_string);
        let errors = report.errors.iter().map(ToString::to_string);
        let is_reported = warnings
            .chain(errors)
            .any(|message| message.starts_with(&file_prefix));
        assert_eq!(header.feed, expected_feed, "{file_names}");
        assert_eq!(header.status, expected_status, "{file_names}");
        assert_eq!(is_reported, is_report_expected, "{file_names}");
    }
}

#[test]
fn rejects_plays_with_another_games_id() {
    let (sandbox, games) = create_sandbox();
    let id = &games[0].play_by_play.id;
    sandbox.write_file("mislabeled", build_mislabeled_csv(&games[1], id));
    sandbox.write_file("list", build_game_list(&games[0], id));
    sandbox.ingest_files("plays");
    let original_tables = sandbox.read_table_files();
    assert_first_error_contains(
        &sandbox.try_ingest_files("mislabeled"),
        "another game's plays",
    );
    sandbox.ingest_files("plays");
    assert_files_equal(
        &sandbox.read_table_files(),
        &original_tables,
        "after the mislabeled plays",
    );

    // When only the mislabeled plays remain, the game list detects the conflict.
    sandbox.remove_input("plays");
    assert_first_error_contains(&sandbox.try_ingest_files("list"), "now rejected");
    let game = sandbox.load_games().remove(0);
    assert_eq!(game.header.status, AuditStatus::Rejected);
    assert!(game.stints.is_empty());

    sandbox.ingest_files("plays");
    let header = sandbox.load_games().remove(0).header;
    assert_eq!(header.status, AuditStatus::Accepted);
    assert_eq!(header.teams, games[0].play_by_play.teams);
}

#[test]
fn excludes_official_record_that_conflicts_with_majority() {
    let (sandbox, games) = create_sandbox();
    let id = &games[0].play_by_play.id;
    sandbox.write_file("list", build_game_list(&games[0], id));
    sandbox.write_file("mislabeled", build_game_list(&games[1], id));
    sandbox.ingest_files("plays list");
    let original_tables = sandbox.read_table_files();
    assert_first_error_contains(
        &sandbox.try_ingest_files("mislabeled"),
        "where other inputs have",
    );
    assert_files_equal(
        &sandbox.read_table_files(),
        &original_tables,
        "after the mislabeled list",
    );
}

#[test]
fn detects_rounded_minutes_in_every_format() {
    let (sandbox, games) = create_sandbox();
    sandbox.ingest_files("plays log");
    let expected_tables = sandbox.read_table_files();
    for template in ["{}:00", "{}:00:00", "0:{}:00", "{}.00", "PT{}M00.00S"] {
        let log = build_log_with_minutes(&games, |minutes| template.replace("{}", minutes));
        sandbox.write_file("reformatted", log);
        sandbox.delete_store();
        sandbox.ingest_files("plays reformatted");
        assert_files_equal(&sandbox.read_table_files(), &expected_tables, template);
    }
}

#[test]
fn ignores_official_minutes_with_invalid_team_total() {
    let (sandbox, games) = create_sandbox();
    sandbox.ingest_files("plays log");
    let original_tables = sandbox.read_table_files();
    let original_stints = sandbox.load_games().remove(0).stints;
    let scaled_log = build_log_with_minutes(&games[..1], |minutes| {
        format!("{:.2}", 0.83 * minutes.parse::<f64>().unwrap() + 0.013)
    });
    sandbox.write_file("scaled", scaled_log);
    sandbox.ingest_files("scaled");
    assert_eq!(sandbox.load_games()[0].stints, original_stints);

    sandbox.remove_input("log");
    let game = sandbox.load_games().remove(0);
    assert_eq!(game.stints, original_stints);
    assert!(
        game.header.reason.contains("minutes were ignored"),
        "{:?}",
        game.header
    );

    sandbox.ingest_files("log");
    sandbox.remove_input("scaled");
    assert_files_equal(
        &sandbox.read_table_files(),
        &original_tables,
        "after the removal",
    );
}

#[test]
fn infers_played_flag_from_scores_and_dates() {
    let (sandbox, games) = create_sandbox();
    let list_played_game_numbers = || -> Vec<String> {
        let official_games = sandbox.open_reader().load_official_games(|_| true).unwrap();
        let played_games = official_games.into_values().filter(|game| game.is_played());
        played_games
            .map(|game| game.id.as_str()[7..].to_owned())
            .collect()
    };
    sandbox.write_file("first", build_v2_csv(&games[..1]));
    sandbox.write_file(
        "unscored",
        "game_id,date,home,away\n22000901,2020-10-01,AAA,BBB\n22000902,2021-04-01,AAA,BBB\n",
    );
    sandbox.write_file(
        "list",
        build_game_list(&games[0], &games[0].play_by_play.id),
    );
    sandbox.ingest_files("first list unscored");
    assert_eq!(list_played_game_numbers(), ["001", "901"]);

    for (points, is_played) in [(",", false), ("0,0", false), ("100,90", true), (",", true)] {
        let schedule = format!(
            "game_id,date,home,away,home_points,away_points\n22000903,2020-10-02,AAA,BBB,{points}\n"
        );
        sandbox.write_file("schedule", schedule);
        sandbox.ingest_files("schedule");
        assert_eq!(
            list_played_game_numbers().contains(&"903".into()),
            is_played,
            "{points}"
        );
    }
}

#[test]
fn uses_latest_league_spelling_and_retains_other_names() {
    let sandbox = StoreSandbox::new();
    let build_log = |rows: &str| format!("GAME_ID,TEAM_ABBREVIATION,PLAYER_ID,PLAYER_NAME\n{rows}");
    sandbox.write_file(
        "old",
        build_log("22000001,AAA,1,Gil Bank\n22000001,AAA,2,Ned Ferić\n22000001,AAA,3,Eli Old\n"),
    );
    sandbox.write_file(
        "new",
        build_log("22100001,AAA,2,Ned Feric\n22100001,AAA,3,Eli New\n22100002,AAA,3,E. New\n"),
    );
    sandbox.write_file(
        "list",
        "player_id,player,draft_pick\n1,il Bankk,1\n2,Ned Feric,2\n4,Only Listed,3\n",
    );
    for file_name in ["new", "old", "list"] {
        sandbox.ingest_files(file_name);
    }
    let players = sandbox.open_reader().load_players().unwrap();
    assert_eq!(
        Vec::from_iter(players.iter().map(|player| player.name.as_str())),
        ["Gil Bank", "Ned Ferić", "Eli New", "Only Listed"]
    );
    for (other_name, expected_id) in [("il bankk", 1), ("eli old", 3)] {
        let player = players.iter().find(|player| {
            player
                .iter_names()
                .any(|name| normalize_name(name) == other_name)
        });
        assert_eq!(player.unwrap().id.0, expected_id);
    }
}

#[test]
fn removes_one_game_or_an_entire_season() {
    let (sandbox, games) = create_sandbox();
    sandbox.write_file("subset", build_v2_csv(&games[..5]));
    sandbox.ingest_files("log subset");
    let subset_tables = sandbox.read_table_files();
    sandbox.ingest_files("plays subset");

    let last_id = &games[5].play_by_play.id;
    let report = sandbox.remove_target(RemovalTarget::Game(last_id.clone()));
    assert_eq!(Vec::from_iter(report.removed_games.keys()), [last_id]);
    assert_files_equal(
        &sandbox.read_table_files(),
        &subset_tables,
        "after removing the game",
    );

    let report = sandbox.remove_target(RemovalTarget::Season(Season::new_nba(2020)));
    assert_eq!(report.removed_games.len(), 5);
    assert!(sandbox.read_table_files().is_empty());
    assert!(
        sandbox
            .open_reader()
            .load_contributions()
            .unwrap()
            .is_empty()
    );
}

#[test]
fn later_reference_file_takes_precedence_regardless_of_name() {
    let (sandbox, games) = create_sandbox();
    let game_list = build_game_list(&games[0], &games[0].play_by_play.id);
    let date = games[0].play_by_play.date.unwrap();
    let next_date = date.tomorrow().unwrap();
    sandbox.write_file("first.csv", &game_list);
    sandbox.write_file(
        "schedule.csv",
        game_list.replace(&date.to_string(), &next_date.to_string()),
    );
    sandbox.ingest_files("plays first.csv schedule.csv");
    assert_eq!(sandbox.load_games()[0].header.date, Some(next_date));
    sandbox.ingest_files("schedule.csv first.csv");
    assert_eq!(sandbox.load_games()[0].header.date, Some(date));
}

#[test]
fn ignores_official_date_before_season_start() {
    let (sandbox, games) = create_sandbox();
    let game_list = build_game_list(&games[0], &games[0].play_by_play.id);
    let date = games[0].play_by_play.date.unwrap();
    sandbox.write_file(
        "list.csv",
        game_list.replace(&date.to_string(), "2020-01-15"),
    );
    sandbox.ingest_files("plays log");
    let report = sandbox.ingest_files("list.csv");
    let warning = report.warnings[0].to_string();
    assert!(
        warning.contains("list.csv: game 0022000001: the date 2020-01-15 is outside"),
        "{warning}"
    );
    assert_eq!(sandbox.load_games()[0].header.date, Some(date));
}

#[test]
fn evidence_of_play_outranks_later_schedules() {
    let (sandbox, games) = create_sandbox();
    let expected_dates = Vec::from_iter(games.iter().map(|game| game.play_by_play.date));
    // These schedules predate a postponement, and one of them has provisional teams.
    sandbox.write_file("stale", build_schedule(&games, -1));
    let mut provisional_game = games[1].clone();
    provisional_game.play_by_play.id = games[0].play_by_play.id.clone();
    for name in ["provisional-1", "provisional-2"] {
        sandbox.write_file(
            name,
            build_schedule(std::slice::from_ref(&provisional_game), -1),
        );
    }
    sandbox.write_file("first", build_v2_csv(&games[..1]));
    let lists = Vec::from_iter(
        games
            .iter()
            .map(|game| build_game_list(game, &game.play_by_play.id)),
    );
    let (header, _) = lists[0].split_once('\n').unwrap();
    sandbox.write_file(
        "list",
        format!(
            "{header}\n{}",
            lists.concat().replace(&format!("{header}\n"), "")
        ),
    );

    for evidence in ["log", "list"] {
        sandbox.delete_store();
        sandbox.ingest_files(&format!("first {evidence}"));
        sandbox.try_ingest_files("provisional-1 provisional-2 stale");
        let schedule = sandbox.open_reader().load_schedule(|_| true).unwrap();
        assert!(schedule.iter().all(|game| game.is_played()), "{evidence}");
        assert_eq!(
            Vec::from_iter(schedule.iter().map(|game| game.date)),
            expected_dates
        );
        let header = sandbox.load_games().remove(0).header;
        assert_eq!(
            (header.status, header.date),
            (AuditStatus::Accepted, expected_dates[0])
        );
    }
}

#[test]
fn reports_corrected_description_and_changes_events_hash() {
    let (sandbox, games) = create_sandbox();
    sandbox.ingest_files("plays");
    let original_hash = sandbox.load_games().remove(0).header.events_hash;
    let csv = String::from_utf8(build_v2_csv(&games[..1])).unwrap();
    sandbox.write_file("corrected", csv.replacen("3' Layup", "13' Layup", 1));
    assert_eq!(
        collect_changes(&sandbox.ingest_files("corrected")),
        [GameChange::Corrected]
    );
    assert_ne!(sandbox.load_games()[0].header.events_hash, original_hash);
}

#[test]
fn v2_version_has_v3_shot_locations_until_that_input_is_removed() {
    let (sandbox, games) = create_sandbox();
    let id = &games[0].play_by_play.id;
    let count_locations = || {
        let (header, game) = sandbox
            .open_reader()
            .load_play_by_play(id)
            .unwrap()
            .unwrap();
        (
            header.feed,
            game.events
                .iter()
                .filter(|event| event.location.is_some())
                .count(),
        )
    };
    let mut response = feeds::to_v3_response(&games[0]);
    let mut shot_count = 0;
    for action in response["game"]["actions"].as_array_mut().unwrap() {
        if action["description"].as_str().unwrap().contains("3' Layup") {
            action["xLegacy"] = 18.into();
            action["yLegacy"] = 24.into();
            shot_count += 1;
        }
    }
    sandbox.write_file("v3", response.to_string());
    sandbox.ingest_files("plays");
    let original_files = sandbox.read_store_files();
    sandbox.ingest_files("v3");
    assert!(shot_count > 10);
    assert_eq!(count_locations(), (Feed::V2, shot_count));
    sandbox.remove_input("v3");
    assert_files_equal(
        &sandbox.read_store_files(),
        &original_files,
        "after the removal",
    );
}
