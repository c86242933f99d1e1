//! Game logs, box scores and player lists, including misleading ones.

use onfloor_core::{Player, Severity};
use onfloor_ingest::ParsedFile;
use onfloor_io::ParseError;
use serde_json::{Value, json};

use crate::support::parse_bytes;

/// The minutes of seven players, which sum to 240.
const FULL_GAME_MINUTES: [&str; 7] = [
    "40:10", "39:50", "36:00", "34:30", "33:30", "31:00", "25:00",
];

fn parse_text(text: impl ToString) -> Result<ParsedFile, ParseError> {
    parse_bytes("file", text.to_string())
}

/// Builds a player log in which each team's seven players have `minutes`, rotated by `shift`
/// positions from one game to the next.
fn build_log(game_count: usize, minutes: [&str; 7], shift: usize) -> String {
    let mut csv = String::from("GAME_ID,TEAM_ABBREVIATION,PLAYER_ID,MIN\n");
    for game_index in 0..game_count {
        let game_id = 22_000_001 + game_index;
        for player_id in 0..14 {
            let team = ["AAA", "BBB"][player_id / 7];
            let player_minutes = minutes[(player_id + game_index * shift) % 7];
            csv += &format!("{game_id},{team},{player_id},{player_minutes}\n");
        }
    }
    csv
}

#[track_caller]
fn assert_rejected(csv: &str, expected: &str) {
    let cause = parse_text(csv).unwrap_err().cause.to_string();
    assert!(cause.contains(expected), "{cause} for {csv}");
}

/// Parses a stats API response with space-separated `headers`, and returns its last player.
fn parse_last_player(parameters: Value, headers: &str, rows: Value) -> Player {
    let result_set = json!({ "headers": Vec::from_iter(headers.split(' ')), "rowSet": rows });
    let response = json!({ "parameters": parameters, "resultSets": [result_set] });
    parse_text(response).unwrap().players.pop().unwrap().player
}

#[test]
fn rejects_minutes_that_do_not_cover_exactly_one_game() {
    let valid_log = build_log(5, FULL_GAME_MINUTES, 1);
    assert_eq!(parse_text(valid_log).unwrap().official.len(), 5);

    let one_half = [
        "20:05", "19:55", "18:00", "17:15", "16:45", "15:30", "12:30",
    ];
    assert_rejected(&build_log(1, one_half, 0), "only part of a game");
    let three_quarters = ["30", "30", "27", "26", "25", "23", "19"];
    assert_rejected(&build_log(1, three_quarters, 0), "only part of a game");
    assert_rejected(&build_log(5, FULL_GAME_MINUTES, 0), "averages");
    let excessive = ["41.27", "39.83", "37.51", "36.02", "35.14", "33.6", "29.77"];
    assert_rejected(&build_log(2, excessive, 1), "matches no game length");
    let days = ["1.674", "1.66", "1.5", "1.437", "1.396", "1.292", "1.042"];
    let spreadsheet_log = build_log(2, days, 1)
        .replacen("1.5", "1.9", 1)
        .replacen("1.66", "1.2", 3);
    assert_rejected(&spreadsheet_log, "spreadsheet");
    let half_team_log = "GAME_ID,TEAM_ABBREVIATION,MIN,PTS\n22000001,AAA,120:00,58\n";
    assert_rejected(half_team_log, "only part of a game");
}

#[test]
fn rejects_player_rows_without_player_ids() {
    let named_log = build_log(1, FULL_GAME_MINUTES, 0).replace("PLAYER_ID", "PLAYER_NAME");
    assert_rejected(&named_log, "no column PLAYER_ID");
    let anonymous_log = "GAME_ID,TEAM_ABBREVIATION,PTS\n22000001,AAA,2\n22000001,AAA,35\n";
    assert_rejected(anonymous_log, "35 points in game 0022000001, but 2");
}

#[test]
fn parses_minutes_with_leading_zero_hours() {
    let parse_games = |minutes| parse_text(build_log(2, minutes, 1)).unwrap().official;
    let with_hours = FULL_GAME_MINUTES.map(|minutes| format!("00:{minutes}"));
    assert_eq!(
        parse_games(with_hours.each_ref().map(String::as_str)),
        parse_games(FULL_GAME_MINUTES)
    );
}

#[test]
fn one_value_with_seconds_does_not_mark_the_column_exact() {
    let minutes = [
        "40:00", "40:00", "36:00", "35:00", "33:00", "31:00", "25:00",
    ];
    let csv = build_log(2, minutes, 1).replacen("31:00", "31:12", 1);
    let games = parse_text(csv).unwrap().official;
    let exact_count = games
        .iter()
        .flat_map(|game| &game.players)
        .filter(|player| !player.minutes.unwrap().rounded)
        .count();
    assert_eq!(exact_count, 1);
}

#[test]
fn marks_cancelled_game_as_not_played() {
    let csv = "GAME_ID,MATCHUP,WL,MIN,PTS\n\
               21201213,AAA vs. BBB,W,240,99\n\
               21201214,AAA vs. BBB,,0,0\n\
               21201214,BBB @ AAA,,0,0\n";
    let games = parse_text(csv).unwrap().official;
    let played_flags = Vec::from_iter(games.iter().map(|game| game.played));
    assert_eq!(played_flags, [Some(true), Some(false)]);
}

#[test]
fn infers_starters_from_order_if_every_player_has_a_position() {
    let players = Vec::from_iter(
        (1..=7)
            .rev()
            .map(|id| json!({ "personId": id, "position": "F" })),
    );
    let response = json!({
        "boxScoreTraditional": {
            "gameId": "0021300001",
            "homeTeam": { "teamTricode": "AAA", "players": players },
            "awayTeam": { "teamTricode": "BBB" },
        },
    });
    let game = parse_text(response).unwrap().official.remove(0);
    let starters = game
        .players
        .iter()
        .filter(|player| player.starter == Some(true));
    assert_eq!(
        Vec::from_iter(starters.map(|player| player.id.0)),
        [3, 4, 5, 6, 7]
    );
}

#[test]
fn parses_all_attributes_of_each_player_endpoint() {
    let bio = parse_last_player(
        json!({ "Season": "2020" }),
        "PLAYER_ID AGE",
        json!([[1, 25.0]]),
    );
    assert_eq!(bio.birth_year, Some(1996));

    let info = parse_last_player(
        json!([{ "PlayerID": 1 }]),
        "PERSON_ID DISPLAY_FIRST_LAST BIRTHDATE HEIGHT",
        json!([[1, "Al Bank", "1996-09-07T00:00:00", "6-2"]]),
    );
    assert_eq!(info.birth_date, "1996-09-07".parse().ok());
    assert_eq!(info.height_inches, Some(74));

    let indexed = parse_last_player(
        json!({}),
        "PERSON_ID PLAYER_LAST_NAME PLAYER_FIRST_NAME HEIGHT",
        json!([[1, "Bank", "Al", "6-11"]]),
    );
    assert_eq!(indexed.name, "Al Bank");
    assert_eq!(indexed.height_inches, Some(83));

    let drafted = parse_last_player(
        json!({ "Season": null }),
        "PERSON_ID SEASON OVERALL_PICK",
        json!([[1, "1986", 24], [1, "1985", 77]]),
    );
    assert_eq!(drafted.draft_year, Some(1986));
    assert_eq!(drafted.draft_pick, Some(24));
}

#[test]
fn warns_of_ages_with_ambiguous_season() {
    let warning = &parse_text("player_id,age,season\n1,25,2020\n")
        .unwrap()
        .warnings[0];
    assert_eq!(warning.severity, Severity::Warning);
    let expected = "file: line 2, column age: ages are ignored";
    assert!(warning.to_string().starts_with(expected), "{warning}");
}
