//! Schedules, team logs and dates as different sites and programs write them.

use std::collections::BTreeMap;

use onfloor_core::{ColumnNames, ColumnRole, Severity};
use onfloor_ingest::{InputLimits, ParsedFile, parse_file_with_columns};
use serde_json::json;

use crate::support::parse_bytes;

fn parse_text(text: impl ToString) -> ParsedFile {
    parse_bytes("file", text.to_string()).unwrap()
}

/// Formats each game as `date away@home away_points-home_points state`, omitting unknown parts.
fn format_games(parsed: &ParsedFile) -> Vec<String> {
    let format_game = |game: &onfloor_core::OfficialGame| {
        let score = game.venue.and_then(|venue| game.get_score(venue));
        let state = |played| if played { "played" } else { "unplayed" }.to_owned();
        let parts = [
            game.date.map(|date| date.to_string()),
            game.venue
                .map(|venue| format!("{}@{}", venue.away, venue.home)),
            score.map(|score| format!("{}-{}", score.away, score.home)),
            game.played.map(state),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    };
    parsed.official.iter().map(format_game).collect()
}

fn parse_dates(column: &str, cells: &[&str]) -> Vec<String> {
    let mut csv = format!("game_id;{column}\n");
    for (game_id, cell) in (22_300_001..).zip(cells) {
        csv += &format!("{game_id};{cell}\n");
    }
    format_games(&parse_text(csv))
}

#[test]
fn reads_teams_and_scores_under_each_known_header() {
    for (header, teams) in [
        (
            "home_team_tricode,away_team_tricode,home_team_score,away_team_score",
            "PHX,BKN",
        ),
        (
            "home_team_abbreviation,away_team_abbreviation,home_pts,away_pts",
            "PHO,BRK",
        ),
        (
            "HOME_TEAM_ID,VISITOR_TEAM_ID,PTS_home,PTS_away",
            "1610612756,1610612751",
        ),
        ("hometeamName,awayteamName,homeScore,awayScore", "Suns,Nets"),
        (
            "matchup,arena,home_pts,away_pts",
            "Brooklyn Nets at Phoenix Suns,Arena",
        ),
    ] {
        let parsed = parse_text(format!(
            "game_id,game_date,{header}\n22300001,2024-01-05,{teams},99,90"
        ));
        assert_eq!(
            format_games(&parsed),
            ["2024-01-05 BKN@PHX 90-99 played"],
            "{header}"
        );
        assert!(parsed.warnings.is_empty());
    }
    let with_matchup = "game_id,matchup,home_team_abbreviation,away_team_abbreviation,home_pts,\
                        away_pts\n22300001,PHX vs. BKN,PHX,BKN,99,90";
    assert_eq!(
        format_games(&parse_text(with_matchup)),
        ["BKN@PHX 90-99 played"]
    );
}

#[test]
fn only_a_final_score_makes_a_game_played() {
    let parsed = parse_text(
        "game_id,date,game_status,home,away,home_score,away_score\n\
         22300001,2024-01-06,3,BOS,NYK,99,90\n\
         22300001,2024-01-05,1,BOS,NYK,0,0\n\
         22300002,2024-01-06,2,BOS,NYK,50,48\n\
         22300003,2024-01-06,3,BOS,NYK,0,0\n\
         22300004,2024-01-06,Final,BOS,NYK,99,\n\
         22300005,2024-01-06,3rd Qtr,BOS,NYK,70,68\n\
         42300101,TBD,1,TBD,TBD,,\n\
         42300102,2024-04-22,1,BOS,tbd,,\n",
    );
    let unplayed = "2024-01-06 NYK@BOS unplayed";
    let expected = [
        "2024-01-06 NYK@BOS 90-99 played",
        unplayed,
        unplayed,
        unplayed,
        unplayed,
        "unplayed",
        "2024-04-22 unplayed",
    ];
    assert_eq!(format_games(&parsed), expected);

    let team_rows = json!([{ "GAME_ID": "0022300001", "MATCHUP": "BOS vs. NYK" }]);
    assert_eq!(format_games(&parse_text(team_rows)), ["NYK@BOS"]);
    let in_progress = "GAME_ID,MATCHUP,WL,MIN,PTS\n22300001,BOS vs. NYK,,120,55\n";
    assert_eq!(format_games(&parse_text(in_progress)), ["NYK@BOS unplayed"]);
}

#[test]
fn league_schedule_skips_placeholder_ids_and_undecided_teams() {
    let create_game = |id, status, home, score: Option<u16>| {
        json!({
            "gameId": id,
            "gameStatus": status,
            "gameDateEst": "2004-06-01T00:00:00Z",
            "homeTeam": { "teamTricode": home, "score": score },
            "awayTeam": { "teamTricode": "SEA", "score": score.map(|score| score - 5) },
        })
    };
    let games = [
        create_game("1020400001", 3, "LAS", Some(70)),
        create_game("1020400002", 3, "LAS", None),
        create_game("1040400101", 1, "TBD", None),
        create_game("1090400001", 0, "", None),
    ];
    let parsed = parse_text(json!({ "leagueSchedule": { "gameDates": [{ "games": games }] } }));
    let expected = [
        "2004-06-01 SEA@LAS 65-70 played",
        "2004-06-01 SEA@LAS unplayed",
        "2004-06-01 unplayed",
    ];
    assert_eq!(format_games(&parsed), expected);
    assert_eq!(parsed.warnings[0].severity, Severity::Note);
}

#[test]
fn invalid_row_affects_one_game_or_none() {
    let parsed = parse_text(
        "game_id,date,home,away,home_points,away_points\n\
         22300001,2024-01-05,BOS,NYK,99,90\n\
         0999999999,2023-10-09,SEA,VAN,0,0\n\
         22300002,2024-01-05,MIA,CHI,many,90\n\
         22300003,2024-01-05,LAL,DEN\n\
         22300004,2024-01-06,NYK,BOS,80,81\n\
         ,,Total,,179,171\n\
         Total,179\n",
    );
    let expected = [
        "2024-01-05 NYK@BOS 90-99 played",
        "2024-01-06 BOS@NYK 81-80 played",
    ];
    assert_eq!(format_games(&parsed), expected);
    let errors = Vec::from_iter(parsed.errors.iter().map(ToString::to_string));
    assert!(errors[0].starts_with("file: line 4, column home_points: game 0022300002"));
    assert!(errors[1].starts_with("file: line 5: game 0022300003"));
    assert_eq!((errors.len(), parsed.warnings.len()), (2, 1));
    let warning = parsed.warnings[0].to_string();
    assert!(
        warning.starts_with("file: line 3, column game_id: `0999999999`"),
        "{warning}"
    );
    assert!(warning.ends_with("the row was skipped"), "{warning}");

    let box_score = parse_text(
        "GAME_ID,TEAM_ABBREVIATION,PLAYER_ID,PLAYER_NAME,MIN\n\
         22300001,BOS,7,Al Bank,30\n\
         22300001,BOS,,Totals,240\n",
    );
    assert_eq!(box_score.official[0].players.len(), 1);
    assert!(box_score.errors.is_empty() && box_score.warnings.is_empty());

    let list = parse_text("player_id,player,height_inches\n1,Al Bank,80\n2,Bo Cole,tall\n");
    assert_eq!((list.players.len(), list.warnings.len()), (1, 1));
}

#[test]
fn reports_unread_columns_and_reads_them_once_they_are_named() {
    let csv = "game_id,date,host,guest,host_score,guest_score\n22300001,2024-01-05,BOS,NYK,99,90\n";
    let parsed = parse_text(csv);
    assert_eq!(format_games(&parsed), ["2024-01-05"]);
    let warnings = Vec::from_iter(parsed.warnings.iter().map(ToString::to_string));
    assert!(
        warnings[0].contains("teams were not read") && warnings[0].contains("columns.home_team")
    );
    assert!(warnings[1].contains("(unread: host_score, guest_score)"));

    let names = [
        (ColumnRole::HomeTeam, "host"),
        (ColumnRole::AwayTeam, "guest"),
        (ColumnRole::HomePoints, "Host Score"),
        (ColumnRole::AwayPoints, "guest_score"),
    ];
    let columns = ColumnNames::from(BTreeMap::from(
        names.map(|(role, name)| (role, vec![name.into()])),
    ));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, csv).unwrap();
    let parsed = parse_file_with_columns(file.path(), &InputLimits::default(), &columns).unwrap();
    assert_eq!(format_games(&parsed), ["2024-01-05 NYK@BOS 90-99 played"]);
    assert!(parsed.warnings.is_empty());
}

#[test]
fn names_an_unknown_status_and_missing_game_ids() {
    let header = "date,home,away,home_points,away_points,game_status";
    for (csv, expected) in [
        (
            format!("game_id,{header}\n22300001,,BOS,NYK,99,90,Over"),
            "`Over` is not a status",
        ),
        (
            format!("{header}\n2024-01-05,BOS,NYK,99,90,3"),
            "no column game_id",
        ),
    ] {
        let message = parse_bytes("file", csv).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn normalizes_typographic_names_and_accounting_negatives() {
    let list = parse_text("player_id,player\n7,Al\u{a0} O’Bank\n");
    assert_eq!(list.players[0].player.name, "Al O'Bank");
    let log = parse_text("GAME_ID,PLAYER_ID,PLUS_MINUS\n22300001,7,(12)\n");
    assert_eq!(log.official[0].players[0].plus_minus, Some(-12));
}

#[test]
fn team_minutes_that_cannot_hold_the_points_are_ignored() {
    let build_log = |minutes, points: [u16; 2]| {
        format!(
            "GAME_ID,MATCHUP,WL,MIN,PTS\n1020400001,LAS vs. SEA,W,{minutes},{}\n\
             1020400001,SEA @ LAS,L,{minutes},{}\n",
            points[0], points[1]
        )
    };
    for minutes in [12, 8, -7, 0, 40, 50, 200] {
        let parsed = parse_text(build_log(minutes, [70, 41]));
        assert_eq!(format_games(&parsed), ["SEA@LAS 41-70 played"], "{minutes}");
    }
    for minutes in [12, 50, 100] {
        let error = parse_bytes("file", build_log(minutes, [22, 18])).unwrap_err();
        assert!(error.to_string().contains("only part of a game"), "{error}");
    }
}

#[test]
fn time_with_an_offset_gives_its_day_in_eastern_time() {
    let times = [
        "2024-01-06T03:00:00Z",
        "2024-01-06T00:00:00Z",
        "2024-01-06T00:30Z",
        "2024-01-05 22:00:00-05:00",
        "2024-01-06T08:30:00.000000+0530",
        "2024-01-06 03:00:00 UTC",
        "2024-01-05T22:00:00",
        "1704510000",
        "1704510000000",
    ];
    assert_eq!(parse_dates("date", &times), ["2024-01-05"; 9]);
    // In summer the day changes an hour earlier.
    assert_eq!(
        parse_dates("date", &["2024-06-06T04:30:00Z"]),
        ["2024-06-06"]
    );
    assert_eq!(
        parse_dates("date", &["2024-01-06T04:30:00Z"]),
        ["2024-01-05"]
    );

    let midnights = ["2024-01-06T00:00:00Z", "1704499200000"];
    assert_eq!(parse_dates("game_date_est", &midnights), ["2024-01-06"; 2]);
    assert_eq!(parse_dates("start_time_utc", &midnights), ["2024-01-05"; 2]);
    assert_eq!(
        parse_dates("start_time_utc", &["2024-01-06 03:00:00"]),
        ["2024-01-05"]
    );
}

#[test]
fn parses_dates_as_spreadsheets_write_them() {
    let cells = [
        "45316",
        "45316.8125",
        "1/25/24",
        "01-25-2024",
        "25-Jan-24",
        "Thu, Jan 25, 2024",
        "Thursday, January 25, 2024",
        "1/25/2024 7:30 PM",
    ];
    assert_eq!(parse_dates("date", &cells), ["2024-01-25"; 8]);
    // R's number for that day would be a serial date in 1954.
    assert!(parse_bytes("file", "game_id,date\n22300001,19747\n").is_err());

    let list = parse_text("player_id,birth_date\n1,22368\n2,3/28/61\n3,-276566400000\n");
    for record in list.players {
        assert_eq!(record.player.birth_date, "1961-03-28".parse().ok());
    }
}
