//! Detection and repair of missing, corrupt and unexpected store files.

use std::fs;

use onfloor_core::Game;
use onfloor_sim::{reference_data, simulate_seasons};
use onfloor_stints::Projection;
use onfloor_store::{
    CheckLevel, IntegrityProblem, IntegrityProblemKind, RemovalTarget, StoreError,
};

use crate::support::{
    StoreSandbox, assert_files_equal, build_player_log, build_v2_csv, list_required_inputs,
    read_directory_files,
};

const GAMES_PATH: &str = "games/season=2020-21/00220000.parquet";
const EVENTS_PATH: &str = "events/season=2020-21/00220000.parquet";
const STINTS_PATH: &str = "stints/season=2020-21/00220000.parquet";

/// Creates a store of 3 games, whose input files are in `input_directory`.
fn create_store(input_directory: &str) -> StoreSandbox {
    let sandbox = StoreSandbox::new();
    let season = simulate_seasons(1, 1, 2, 3).remove(0);
    let mut file_names = Vec::new();
    for (name, content) in [
        ("log", build_player_log(&season.games)),
        (
            "players",
            reference_data::to_player_list_csv(&season.players).unwrap(),
        ),
        ("plays", build_v2_csv(&season.games)),
    ] {
        let file_name = format!("{input_directory}/{name}");
        sandbox.write_file(&file_name, content);
        file_names.push(file_name);
    }
    sandbox.ingest_files(&file_names.join(" "));
    sandbox
}

#[test]
fn ignores_and_quarantines_unexpected_table_file() {
    let sandbox = create_store("input");
    let duplicate_path = "games/season=2020-21/00220000 (1).parquet";
    let content = sandbox.read_store_files().remove(GAMES_PATH).unwrap();
    sandbox.write_file(&format!("store/{duplicate_path}"), &content);
    assert_eq!(sandbox.load_games().len(), 3);
    let expected_problem = IntegrityProblem {
        relative_path: duplicate_path.into(),
        kind: IntegrityProblemKind::Unexpected,
    };
    assert_eq!(
        sandbox.find_problems(CheckLevel::Metadata),
        [expected_problem]
    );

    sandbox.repair_store();
    assert_eq!(sandbox.find_problems(CheckLevel::Checksum), []);
    let quarantined_files = read_directory_files(&sandbox.resolve_path("store/set-aside"));
    assert_eq!(Vec::from_iter(quarantined_files.into_values()), [content]);
}

/// Writes `new`, a fourth game of the season of [`create_store`].
fn write_new_game(sandbox: &StoreSandbox) {
    let mut game = simulate_seasons(1, 1, 2, 3).remove(0).games.remove(0);
    game.play_by_play.id = "0022000009".parse().unwrap();
    sandbox.write_file("new", build_v2_csv(&[game]));
}

#[test]
fn restores_any_single_deleted_file_from_unchanged_inputs() {
    for input_directory in ["store/raw", "input"] {
        let sandbox = create_store(input_directory);
        // A repair must not bring this game back.
        sandbox.remove_target(RemovalTarget::Game("0022000002".parse().unwrap()));
        let original_files = sandbox.read_store_files();
        for relative_path in original_files
            .keys()
            .filter(|path| !path.starts_with("raw"))
        {
            sandbox.delete_file(&format!("store/{relative_path}"));
            sandbox.repair_store();
            assert_files_equal(&sandbox.read_store_files(), &original_files, relative_path);
        }
    }
}

#[test]
fn refuses_to_write_over_lost_events_until_input_is_ingested_again() {
    let sandbox = create_store("input");
    let original_games = sandbox.load_games();
    fs::rename(
        sandbox.resolve_path("input/plays"),
        sandbox.resolve_path("moved"),
    )
    .unwrap();
    sandbox.write_file(&format!("store/{EVENTS_PATH}"), "truncated");
    write_new_game(&sandbox);
    let damaged_files = read_directory_files(&sandbox.store_directory());
    assert_eq!(list_required_inputs(sandbox.import_files("new")), ["plays"]);
    assert_files_equal(
        &read_directory_files(&sandbox.store_directory()),
        &damaged_files,
        "after the refusal",
    );
    assert_eq!(sandbox.load_games(), original_games);

    sandbox.ingest_files("moved new");
    assert_eq!(sandbox.load_games().len(), 4);
    assert_eq!(sandbox.find_problems(CheckLevel::Checksum), []);
    let quarantined_files = read_directory_files(&sandbox.resolve_path("store/set-aside"));
    assert_eq!(
        Vec::from_iter(quarantined_files.into_values()),
        [b"truncated"]
    );
}

#[test]
fn removing_lost_input_or_season_makes_store_writable() {
    for removes_season in [false, true] {
        let sandbox = create_store("input");
        sandbox.delete_file("input/log");
        sandbox.delete_file("store/inputs/official_players/season=2020-21/all.parquet");
        assert_eq!(list_required_inputs(sandbox.import_files("")), ["log"]);
        if removes_season {
            sandbox.remove_target(RemovalTarget::Season("2020-21".parse().unwrap()));
        } else {
            sandbox.remove_input("input/log");
        }
        assert_eq!(
            sandbox.load_games().len(),
            if removes_season { 0 } else { 3 }
        );
        assert_eq!(sandbox.find_problems(CheckLevel::Checksum), []);
    }
}

#[test]
fn older_metadata_loses_no_game() {
    let sandbox = create_store("input");
    let older_files = sandbox.read_store_files();
    write_new_game(&sandbox);
    sandbox.ingest_files("new");
    sandbox.delete_file("new");
    let newer_files = sandbox.read_store_files();
    let restore_files = |relative_paths: &[&str]| {
        for relative_path in relative_paths {
            sandbox.write_file(
                &format!("store/{relative_path}"),
                &older_files[*relative_path],
            );
        }
    };
    let metadata_paths = ["catalog", "inputs/ledger.json", "ledger.backup"];
    for relative_paths in [
        &metadata_paths[..1],
        &metadata_paths[..2],
        &metadata_paths[2..],
    ] {
        restore_files(relative_paths);
        assert_eq!(sandbox.load_games().len(), 4, "{relative_paths:?}");
        sandbox.repair_store();
        assert_files_equal(&sandbox.read_store_files(), &newer_files, relative_paths[0]);
    }

    restore_files(&metadata_paths);
    let mixed_files = read_directory_files(&sandbox.store_directory());
    assert!(matches!(
        sandbox.import_files(""),
        Err(StoreError::MixedCommits { .. })
    ));
    assert_files_equal(
        &read_directory_files(&sandbox.store_directory()),
        &mixed_files,
        "after the refusal",
    );
}

#[test]
fn retains_rules_without_catalog_and_manifest_or_refuses_to_write() {
    let mut sandbox = create_store("input");
    sandbox
        .settings
        .rule_overrides
        .insert("rules.foul_limit".into(), 7.into());
    sandbox.repair_store();
    let original_files = sandbox.read_store_files();
    for relative_path in ["catalog", "inputs/ledger.json", "format_version"] {
        sandbox.delete_file(&format!("store/{relative_path}"));
    }
    assert_eq!(
        *sandbox.open_reader().rule_overrides(),
        sandbox.settings.rule_overrides
    );
    sandbox.repair_store();
    assert_files_equal(
        &sandbox.read_store_files(),
        &original_files,
        "after the repair",
    );

    for relative_path in ["catalog", "inputs/ledger.json", "ledger.backup"] {
        sandbox.delete_file(&format!("store/{relative_path}"));
    }
    assert!(matches!(
        sandbox.import_files(""),
        Err(StoreError::SourceLost { .. })
    ));
    assert_eq!(sandbox.load_games().len(), 3);
}

#[test]
fn crlf_checkout_is_intact() {
    let sandbox = create_store("input");
    let original_files = sandbox.read_store_files();
    for (relative_path, content) in &original_files {
        if !relative_path.ends_with(".parquet") {
            let text = String::from_utf8_lossy(content).replace('\n', "\r\n");
            sandbox.write_file(&format!("store/{relative_path}"), text);
        }
    }
    assert_eq!(sandbox.find_problems(CheckLevel::Checksum), []);
    assert_eq!(sandbox.repair_store().repairs, []);
    assert_files_equal(
        &sandbox.read_store_files(),
        &original_files,
        "after a write",
    );
}

#[test]
fn creates_store_only_in_directory_without_foreign_files() {
    for (relative_path, is_accepted) in [
        (".staging/draft.txt", false),
        ("games/season=2020-21/00220000.parquet", false),
        ("notes.txt", false),
        ("raw/response.json", true),
        (".gitkeep", true),
    ] {
        let sandbox = StoreSandbox::new();
        sandbox.write_file(&format!("store/{relative_path}"), "mine");
        let result = sandbox.import_files("");
        let files = read_directory_files(&sandbox.store_directory());
        assert_eq!(files[relative_path], b"mine");
        if is_accepted {
            result.unwrap();
        } else {
            assert!(matches!(result, Err(StoreError::DirectoryNotEmpty { .. })));
            assert_eq!(files.len(), 1);
        }
    }
}

#[test]
fn reader_fails_on_modified_or_missing_file() {
    let sandbox = create_store("input");
    let mut content = sandbox.read_store_files().remove(STINTS_PATH).unwrap();
    content[900] ^= 1;
    sandbox.write_file(&format!("store/{STINTS_PATH}"), content);
    let result = sandbox
        .open_reader()
        .load_games(|_| true, Projection::ALL_EXCEPT_PLAYS);
    assert!(matches!(result, Err(StoreError::ChecksumMismatch { .. })));

    sandbox.delete_file(&format!("store/{GAMES_PATH}"));
    let result = sandbox
        .open_reader()
        .load_games(|_| true, Projection::HEADERS);
    assert!(matches!(result, Err(StoreError::FileNotFound { .. })));
}

#[test]
fn reader_completes_interrupted_commit() {
    let sandbox = create_store("input");
    let original_games = sandbox.load_games();
    // The second entry has no staged file, as if it had been applied before the interruption.
    let journal =
        format!(r#"{{"{STINTS_PATH}": ".staging/0.tmp", "games/done.parquet": ".staging/1.tmp"}}"#);
    sandbox.write_file("store/.staging/journal", journal);
    let store_directory = sandbox.store_directory();
    fs::rename(
        store_directory.join(STINTS_PATH),
        store_directory.join(".staging/0.tmp"),
    )
    .unwrap();
    assert_eq!(sandbox.load_games(), original_games);
}

#[test]
fn refuses_to_write_after_older_inputs_directory_is_restored() {
    let sandbox = create_store("input");
    let older_files = sandbox.read_store_files();
    sandbox.write_file(
        "list",
        "game_id,date,home,away\n21300001,2013-10-29,AAA,BBB\n",
    );
    sandbox.ingest_files("list");
    sandbox.delete_file("list");
    fs::remove_dir_all(sandbox.resolve_path("store/inputs")).unwrap();
    for (relative_path, content) in older_files
        .iter()
        .filter(|(path, _)| path.starts_with("inputs"))
    {
        sandbox.write_file(&format!("store/{relative_path}"), content);
    }
    let mixed_files = read_directory_files(&sandbox.store_directory());
    assert!(sandbox.import_files("").is_err());
    assert_files_equal(
        &read_directory_files(&sandbox.store_directory()),
        &mixed_files,
        "after the refusal",
    );
}

#[test]
fn repair_refuses_input_that_lower_limit_would_truncate() {
    let mut sandbox = create_store("input");
    let reader = sandbox.open_reader();
    let count_events = |game: &Game| {
        reader
            .load_play_by_play(&game.header.id)
            .unwrap()
            .unwrap()
            .1
            .events
            .len()
    };
    let max_event_count = sandbox.load_games().iter().map(count_events).max().unwrap();
    sandbox.settings.limits.events_per_game = max_event_count - 1;
    sandbox.delete_file(&format!("store/{EVENTS_PATH}"));
    assert_eq!(list_required_inputs(sandbox.import_files("")), ["plays"]);
}
