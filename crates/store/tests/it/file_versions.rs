//! Files that are ingested again with other content, or after they have moved.

use std::fs;

use onfloor_core::{AuditStatus, HomeAway};
use onfloor_sim::{SimulatedGame, simulate_seasons};

use crate::support::{
    StoreSandbox, assert_files_equal, build_game_list, build_incomplete_csv, build_player_log,
    build_schedule, build_v2_csv,
};

fn simulate_games() -> Vec<SimulatedGame> {
    simulate_seasons(3, 1, 4, 3).remove(0).games
}

#[test]
fn correction_replaces_every_earlier_version_of_its_path() {
    let sandbox = StoreSandbox::new();
    let games = simulate_games();
    let play_by_play = &games[0].play_by_play;
    let score = play_by_play.sum_points();
    let correct_list = build_game_list(&games[0], &play_by_play.id);
    let wrong_list = correct_list.replace(&format!("{},{}\n", score.home, score.away), "61,40\n");
    for day_count in 1..=3 {
        sandbox.write_file("games.csv", wrong_list.clone() + &"\n".repeat(day_count));
        sandbox.ingest_files("games.csv");
    }
    sandbox.write_file("games.csv", correct_list);
    sandbox.ingest_files("games.csv");
    let official = sandbox.open_reader().load_official_games(|_| true).unwrap();
    let official_score: Option<HomeAway<u16>> =
        official[&play_by_play.id].get_score(play_by_play.teams);
    assert_eq!(official_score, Some(score));
    assert_eq!(sandbox.list_inputs(), [("games.csv".into(), 1, 0)]);
}

#[test]
fn growing_files_are_stored_once() {
    let sandbox = StoreSandbox::new();
    let games = simulate_games();
    for game_count in 1..=games.len() {
        sandbox.write_file("log", build_player_log(&games[..game_count]));
        sandbox.write_file("plays", build_v2_csv(&games[..game_count]));
        sandbox.ingest_files("log plays");
    }
    let daily_files = sandbox.read_store_files();
    sandbox.delete_store();
    sandbox.ingest_files("log plays");
    assert_files_equal(
        &daily_files,
        &sandbox.read_store_files(),
        "after a fresh ingest",
    );
}

#[test]
fn reused_path_retains_games_that_its_latest_version_lacks() {
    let sandbox = StoreSandbox::new();
    let games = simulate_games();
    for content in [
        build_v2_csv(&games[..2]),
        build_player_log(&games[..2]),
        build_v2_csv(&games[2..]),
        build_incomplete_csv(&games[0]),
        build_schedule(&games, 0).into(),
    ] {
        sandbox.write_file("today.csv", content);
        sandbox.ingest_files("today.csv");
    }
    let stored_games = sandbox.load_games();
    assert_eq!(stored_games.len(), 6);
    assert_eq!(stored_games[0].header.status, AuditStatus::Accepted);
    assert!(stored_games[0].players[0].official.is_some());
    sandbox.remove_input("today.csv");
    assert_eq!(sandbox.list_inputs(), []);
}

#[test]
fn later_schedule_at_same_path_cancels_unplayed_game() {
    let sandbox = StoreSandbox::new();
    let games = simulate_games();
    for game_count in [6, 5] {
        sandbox.write_file("schedule", build_schedule(&games[..game_count], 0));
        sandbox.ingest_files("schedule");
        assert_eq!(
            sandbox.open_reader().load_schedule(|_| true).unwrap().len(),
            game_count
        );
    }
}

#[test]
fn removes_every_version_of_file_after_project_is_moved() {
    let mut sandbox = StoreSandbox::new();
    let games = simulate_games();
    sandbox.write_file("log", build_player_log(&games[..3]));
    sandbox.ingest_files("log");
    sandbox.move_project();
    sandbox.write_file("log", build_player_log(&games[3..]));
    sandbox.ingest_files("log");
    sandbox.move_project();
    sandbox.remove_input("log");
    assert_eq!(sandbox.list_inputs(), []);
}

#[test]
fn renamed_file_is_one_input_and_copy_is_another() {
    let sandbox = StoreSandbox::new();
    sandbox.write_file("old", build_player_log(&simulate_games()));
    sandbox.ingest_files("old");
    fs::rename(sandbox.resolve_path("old"), sandbox.resolve_path("new")).unwrap();
    fs::copy(sandbox.resolve_path("new"), sandbox.resolve_path("copy")).unwrap();
    sandbox.ingest_files("new copy");
    assert_eq!(
        sandbox.list_inputs(),
        [("new".into(), 6, 0), ("copy".into(), 6, 0)]
    );
    sandbox.remove_input("copy");
    assert_eq!(sandbox.list_inputs(), [("new".into(), 6, 0)]);
}

#[test]
fn less_complete_version_erases_no_result_date_or_box_line() {
    let games = simulate_games();
    let game = &games[..1];
    let list = build_game_list(&game[0], &game[0].play_by_play.id);
    let log = String::from_utf8(build_player_log(game)).unwrap();
    let truncated_log = Vec::from_iter(log.lines().take(4)).join("\n");
    for (complete, incomplete) in [
        (&list, build_schedule(game, 5)),
        (&list, list.replace("2020-", "2012-")),
        (&log, truncated_log),
    ] {
        let sandbox = StoreSandbox::new();
        let ingest_version = |content: &str| {
            sandbox.write_file("reference.csv", content);
            sandbox.ingest_files("reference.csv");
            sandbox.open_reader().load_official_games(|_| true).unwrap()
        };
        assert_eq!(
            ingest_version(complete),
            ingest_version(&incomplete),
            "{incomplete}"
        );
    }
}
