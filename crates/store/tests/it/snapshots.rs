//! A reader sees one commit, whatever writers do meanwhile.

use std::fs;

use onfloor_sim::simulate_seasons;
use onfloor_stints::Projection;
use onfloor_store::CheckLevel;

use crate::support::{StoreSandbox, build_player_log, build_v2_csv};

fn create_store() -> StoreSandbox {
    let sandbox = StoreSandbox::new();
    let games = simulate_seasons(1, 1, 2, 3).remove(0).games;
    sandbox.write_file("first", build_v2_csv(&games[..2]));
    sandbox.write_file("last", build_v2_csv(&games[2..]));
    sandbox.write_file("log", build_player_log(&games));
    sandbox.ingest_files("first");
    sandbox
}

#[test]
fn reader_sees_its_commit_after_files_are_replaced_and_deleted() {
    let sandbox = create_store();
    let expected_games = sandbox.load_games();
    let reader = sandbox.open_reader();
    sandbox.ingest_files("last log");
    sandbox.remove_input("first");
    sandbox.remove_input("last");
    assert_eq!(sandbox.load_games(), []);
    assert_eq!(
        reader
            .load_games(|_| true, Projection::ALL_EXCEPT_PLAYS)
            .unwrap(),
        expected_games
    );
    assert_eq!(reader.load_schedule(|_| true).unwrap(), []);
    assert_eq!(
        reader
            .find_integrity_problems(CheckLevel::Checksum)
            .unwrap(),
        []
    );

    drop(reader);
    sandbox.ingest_files("first");
    assert!(!sandbox.resolve_path("store/.retired").exists());
}

#[test]
fn external_query_is_repeated_after_concurrent_commit() {
    let sandbox = create_store();
    let mut call_count = 0;
    let content = sandbox.open_reader().with_table_files(|files| {
        let content = fs::read(&files["games"][0]).unwrap();
        call_count += 1;
        sandbox.ingest_files("last");
        content
    });
    assert_eq!(call_count, 2);
    assert_eq!(
        content.unwrap(),
        sandbox.read_table_files()["games/season=2020-21/00220000.parquet"]
    );
}
