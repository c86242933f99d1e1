use onfloor_core::{
    BoxScoreLine, EventKind, Feed, HomeAway, OfficialGame, OfficialTeam, Side, Stat,
};
use onfloor_ingest::{SolvedGame, find_official_score};

use super::support::{parse_csv, parse_rows, to_csv};
use crate::support::{SolveOptions, has_finding, parse_bytes, solve_game};

const LAYUP: &str = "Layup Shot|Ann Lane makes layup|9|1|";
const THREE: &str = "Jump Shot|Bea Roy makes three point jumper|9|2|";
const AWAY_LAYUP: &str = "Layup Shot|Eve Moss makes layup|14|12|";
const REBOUND: &str = "Defensive Rebound|Eve Moss defensive rebound|14|12|";
const FOUL: &str = "Shooting Foul|Eve Moss shooting foul|14|12|";
const SUBSTITUTION: &str = "Substitution|Fay Hill enters the game for Ann Lane|9|4|1";

/// Solves `rows`, each with its running score, at intervals of 10 seconds. The last running score
/// then stands until the end of the game.
fn solve_rows(rows: &[(&str, [u16; 2])], official_score: Option<[u16; 2]>) -> SolvedGame {
    let final_score = rows[rows.len() - 1].1;
    let miss = ("Layup Shot|Eve Moss misses layup|14|12|", final_score);
    let lines = rows
        .iter()
        .chain([&miss; 15])
        .zip(0..)
        .map(|((row, [home, away]), index)| {
            let seconds = 500 - 10 * index;
            format!(
                "4 {}:{:02}|{row}|{home}|{away}\n",
                seconds / 60,
                seconds % 60
            )
        });
    let game = parse_csv(&to_csv(
        2019,
        &(String::from_iter(lines) + "4 0:00|End Game|"),
    ));
    let official = official_score.map(|score| {
        let mut official = OfficialGame::new(game.id.clone());
        for (team, points) in [game.teams.home, game.teams.away].into_iter().zip(score) {
            let box_score = BoxScoreLine::from_fn(|stat| (stat == Stat::Points).then_some(points));
            official.merge_team(OfficialTeam { team, box_score });
        }
        official
    });
    let options = SolveOptions {
        official,
        ..SolveOptions::default()
    };
    solve_game(&game, &options)
}

fn sum_points(solved: &SolvedGame) -> [u8; 2] {
    [Side::Home, Side::Away].map(|side| {
        let events = solved.plays.iter().map(|play| &play.event);
        let side_events = events.filter(|event| event.side == Some(side));
        side_events.map(|event| event.points()).sum()
    })
}

fn list_inserted_kinds(solved: &SolvedGame) -> Vec<EventKind> {
    let inserted_plays = solved
        .plays
        .iter()
        .filter(|play| play.source_index.is_none());
    inserted_plays.map(|play| play.event.kind).collect()
}

#[test]
fn basket_that_did_not_move_score_is_set_aside_unless_official_score_has_it() {
    let rows = [(LAYUP, [2, 0]), (THREE, [2, 0]), (LAYUP, [4, 0])];
    for (official_score, expected) in [(None, 4), (Some([4, 0]), 4), (Some([7, 0]), 7)] {
        let solved = solve_rows(&rows, official_score);
        assert_eq!(sum_points(&solved), [expected, 0]);
        assert_eq!(has_finding(&solved, "set aside 1 basket"), expected == 4);
    }
}

#[test]
fn repeated_basket_is_set_aside_despite_score_of_late_entry() {
    let rows = [
        (THREE, [3, 0]),
        (LAYUP, [7, 0]),
        (LAYUP, [5, 0]),
        (THREE, [8, 0]),
    ];
    assert_eq!(sum_points(&solve_rows(&rows, None)), [8, 0]);
}

#[test]
fn basket_after_unexplained_decrease_is_retained() {
    let rows = [
        (THREE, [3, 0]),
        (LAYUP, [5, 0]),
        (REBOUND, [2, 0]),
        (THREE, [5, 0]),
    ];
    for official_score in [None, Some([8, 0])] {
        let solved = solve_rows(&rows, official_score);
        assert_eq!(sum_points(&solved), [8, 0]);
        assert_eq!(
            has_finding(&solved, "ignored the feed's"),
            official_score.is_none()
        );
    }
}

#[test]
fn decrease_that_may_cancel_latest_basket_is_not_repaired() {
    let rows = [
        (LAYUP, [2, 0]),
        (THREE, [5, 0]),
        (REBOUND, [2, 0]),
        (THREE, [5, 0]),
    ];
    let solved = solve_rows(&rows, None);
    assert_eq!(sum_points(&solved), [8, 0]);
    assert!(!has_finding(&solved, "ignored the feed's"));
}

#[test]
fn basket_that_running_score_gives_to_other_side_is_retained() {
    let rows = [(AWAY_LAYUP, [0, 2]), (THREE, [5, 0]), (LAYUP, [7, 0])];
    let solved = solve_rows(&rows, None);
    assert_eq!(sum_points(&solved), [5, 2]);
    assert!(has_finding(&solved, "ignored the feed's own score of 7-0"));
}

#[test]
fn moved_basket_is_not_read_as_duplicate_and_omission() {
    let rows = [(THREE, [3, 0]), (REBOUND, [3, 0]), (AWAY_LAYUP, [5, 0])];
    assert_eq!(sum_points(&solve_rows(&rows, None)), [3, 2]);
    assert_eq!(sum_points(&solve_rows(&rows, Some([5, 0]))), [5, 0]);
}

#[test]
fn omitted_points_are_restored_unless_official_score_lacks_them() {
    for (previous_row, expected_kinds) in [
        (REBOUND, &[EventKind::Shot][..]),
        (FOUL, &[EventKind::FreeThrow; 2]),
    ] {
        let rows = [
            (THREE, [3, 0]),
            (previous_row, [3, 0]),
            (AWAY_LAYUP, [5, 2]),
        ];
        let solved = solve_rows(&rows, None);
        assert_eq!(sum_points(&solved), [5, 2]);
        assert_eq!(list_inserted_kinds(&solved), expected_kinds);
        assert!(has_finding(&solved, "restored 2 points of NYL"));
        assert_eq!(sum_points(&solve_rows(&rows, Some([3, 2]))), [3, 2]);
    }
}

#[test]
fn omitted_points_with_uncertain_lineup_or_no_foul_are_not_restored() {
    let around_substitution = [
        (THREE, [3, 0]),
        (SUBSTITUTION, [0, 0]),
        (AWAY_LAYUP, [5, 2]),
    ];
    let one_point = [(THREE, [3, 0]), (REBOUND, [3, 0]), (AWAY_LAYUP, [4, 2])];
    for rows in [around_substitution, one_point] {
        assert_eq!(sum_points(&solve_rows(&rows, None)), [3, 2]);
    }
}

#[test]
fn omitted_basket_is_not_located_by_score_of_late_entry() {
    let rows = [
        (THREE, [3, 0]),
        (REBOUND, [6, 2]),
        (REBOUND, [3, 0]),
        (REBOUND, [3, 0]),
        (AWAY_LAYUP, [6, 2]),
    ];
    let solved = solve_rows(&rows, None);
    let inserted_index = solved
        .plays
        .iter()
        .position(|play| play.source_index.is_none());
    assert_eq!(inserted_index, Some(4));
}

#[test]
fn complete_player_lines_give_score_only_if_feed_can_omit_rows() {
    let mut game = parse_rows(2012, &format!("1 5:00|{THREE}"));
    let parse_log = |player_count: usize, points: u16| {
        let mut csv = "GAME_ID,TEAM_ABBREVIATION,PLAYER_ID,PLAYER_NAME,MIN,PTS\n".to_owned();
        for (team, first_id) in [("NYL", 100), ("SEA", 200)] {
            for id in first_id..first_id + player_count {
                csv += &format!("1021200001,{team},{id},Player {id},40,{points}\n");
            }
        }
        let mut official = parse_bytes("log.csv", csv).unwrap().official.remove(0);
        official.teams.clear();
        official
    };
    let expected = HomeAway { home: 10, away: 10 };
    assert_eq!(find_official_score(&game, &parse_log(5, 2)), Some(expected));
    assert_eq!(find_official_score(&game, &parse_log(4, 2)), None);
    assert_eq!(find_official_score(&game, &parse_log(5, 0)), None);
    game.feed = Feed::V2;
    assert_eq!(find_official_score(&game, &parse_log(5, 2)), None);
}
