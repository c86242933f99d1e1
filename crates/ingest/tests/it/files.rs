//! Invalid files, and valid files in unusual formats.

use std::io::{Cursor, Write};

use onfloor_ingest::{ContentError, InputLimits, parse_reader};
use onfloor_io::ParseCause;
use onfloor_sim::{feeds, simulate_seasons};
use serde_json::{Map, Value, json};

use crate::support::{SolveOptions, get_error_message, parse_bytes, solve_game};

/// The indices of `PCTIMESTRING` and `SCORE` in a simulated v2 file.
const CLOCK_COLUMN: usize = 5;
const SCORE_COLUMN: usize = 9;

fn build_tarball(members: &[(&str, &[u8])]) -> Vec<u8> {
    onfloor_sim::build_tarball(members).unwrap()
}

fn build_zip(member_path: &str, bytes: &[u8]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    writer.start_file(member_path, options).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap().into_inner()
}

/// Returns a v2 file of `game_count` simulated games, with ids from 0022000001.
fn simulate_v2_csv(game_count: usize) -> String {
    let games = &simulate_seasons(1, 1, 2, game_count)[0].games;
    String::from_utf8(feeds::to_v2_csv(games).unwrap()).unwrap()
}

fn simulate_v3_json() -> String {
    feeds::to_v3_response(&simulate_seasons(2, 1, 2, 1)[0].games[0]).to_string()
}

/// Applies `transform` to the column index and text of every cell below the header.
fn map_cells(csv: &str, transform: impl Fn(usize, &str) -> String) -> Vec<u8> {
    let mut lines = csv.lines();
    let mut output = format!("{}\n", lines.next().unwrap());
    for line in lines {
        let cells = line.split(',').enumerate();
        output += &Vec::from_iter(cells.map(|(column, cell)| transform(column, cell))).join(",");
        output.push('\n');
    }
    output.into()
}

#[track_caller]
fn assert_rejected(name: &str, bytes: impl AsRef<[u8]>, expected: &str) {
    let message = get_error_message(parse_bytes(name, bytes));
    assert!(
        message.starts_with(name) && message.contains(expected),
        "{message}"
    );
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let csv = simulate_v2_csv(2);
    let lines: Vec<&str> = csv.lines().collect();
    let tarball = build_tarball(&[("a.csv", csv.as_bytes())]);

    assert_rejected("cut.json", &simulate_v3_json()[..5000], "truncated");
    assert_rejected("cut.csv", &csv[..csv.find("SUB").unwrap()], "truncated");
    assert_rejected(
        "early.csv",
        lines[..200].join("\n"),
        "the plays stop in period 2",
    );
    assert_rejected(
        "cut.tar.xz",
        &tarball[..tarball.len() - 30],
        "truncated or corrupt",
    );
    let escaping_tarball = build_tarball(&[("../a.csv", csv.as_bytes())]);
    assert_rejected("escape.tar.xz", escaping_tarball, "points outside");
    assert_rejected("empty.csv", "", "the file is empty");
    assert_rejected("braces.json", "{}", "empty `{}`");
    let error_page = "<html><title>Access Denied</title></html>";
    assert_rejected("error.html", error_page, "HTML page titled `Access Denied`");
    assert_rejected("cars.csv", "make,model\nSaab,900\n", "no header");
    let invalid_clock = lines[..300].join("\n").replacen(",12:00,", ",noon,", 1);
    assert_rejected("clock.csv", invalid_clock, "line 2, column PCTIMESTRING");
    assert_rejected("other.csv", csv.replace("00220", "20220"), "G League");
    let latin1 = b"player_id,player\n1,Jos\xe9\n";
    assert_rejected("latin.csv", latin1, "line 2: the text is not UTF-8");
    let ambiguous_date = "game_id,date\n22000001,01/02/2021\n";
    assert_rejected(
        "dates.csv",
        ambiguous_date,
        "could be 2021-01-02 or 2021-02-01",
    );
    assert_rejected("deep.json", "[".repeat(100_000), "nested too deeply");
}

#[test]
fn errors_expose_typed_causes() {
    let error = parse_bytes("list.csv", "game_id,date\n22000001,soon\n").unwrap_err();
    assert!(matches!(&error.cause, ParseCause::InvalidDate { text } if text == "soon"));

    let cause = parse_bytes("response.json", "{}").unwrap_err().cause;
    let ParseCause::InvalidContent { error } = cause else {
        panic!("unexpected cause: {cause}");
    };
    assert!(matches!(
        error.downcast_ref(),
        Some(ContentError::EmptyResponse)
    ));
}

#[test]
fn csv_variants_yield_identical_lineups_and_possessions() {
    let csv = simulate_v2_csv(2);
    let semicolon_csv = csv.replace(',', ";").replace('\n', "\r\n");
    let excel = format!("\u{feff}sep=;\r\nMy games;;\r\n;;\r\n{semicolon_csv}");
    let utf16 = format!("\u{feff}{}", csv.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let indexed = String::from_iter(csv.lines().enumerate().map(|(index, line)| match index {
        0 => format!(",{line}\n"),
        _ => format!("{index},{line}\n"),
    }));
    let floats = map_cells(&csv, |_, cell| {
        cell.parse::<u64>()
            .map_or(cell.into(), |number| format!("{number}.0"))
    });
    let missing_as_na = map_cells(&csv, |_, cell| match cell {
        "" => "NA".into(),
        _ => cell.into(),
    });
    let clocks_as_times = map_cells(&csv, |column, cell| match column {
        CLOCK_COLUMN => format!("{cell}:00"),
        _ => cell.into(),
    });
    let scores_as_dates = map_cells(&csv, |column, cell| match (column, cell.len()) {
        (SCORE_COLUMN, 1..7) => "2-Feb".into(),
        _ => cell.into(),
    });
    let tarball = build_tarball(&[("README.md", b"notes"), ("games/a.csv", csv.as_bytes())]);
    let variants: [(&str, Vec<u8>); 11] = [
        ("Excel", excel.into()),
        ("UTF-16", utf16),
        ("CR line endings", csv.replace('\n', "\r").into()),
        ("lowercase", csv.to_lowercase().into()),
        ("index column", indexed.into()),
        ("floats", floats),
        ("NA", missing_as_na),
        ("clocks as times", clocks_as_times),
        ("scores as dates", scores_as_dates),
        ("tarball", tarball),
        ("concatenated twice", csv.repeat(2).into()),
    ];

    let solve_file = |bytes: &[u8]| {
        let games = parse_bytes("plays", bytes).unwrap().games;
        Vec::from_iter(
            games
                .iter()
                .map(|(game, _)| solve_game(game, &SolveOptions::default()))
                .map(|solved| (solved.segments, solved.possessions, solved.findings)),
        )
    };
    let expected = solve_file(csv.as_bytes());
    assert_eq!(expected.len(), 2);
    for (name, bytes) in variants {
        assert!(solve_file(&bytes) == expected, "{name}");
    }
}

#[test]
fn infers_day_month_order_from_the_whole_column() {
    let parse_first_date = |dates: [&str; 3]| {
        let mut csv = String::from("game_id,date\n");
        for (game_number, date) in (1..).zip(dates) {
            csv += &format!("2200000{game_number},{date}\n");
        }
        parse_bytes("list.csv", csv).map(|parsed| parsed.official[0].date.unwrap().to_string())
    };
    let month_first = parse_first_date(["1/2/2021", "1/2/2021", "1/13/2021"]);
    assert_eq!(month_first.unwrap(), "2021-01-02");
    let day_first = parse_first_date(["01/02/2021", "2021-03-04", "13/02/2021 00:00"]);
    assert_eq!(day_first.unwrap(), "2021-02-01");
    let mixed = parse_first_date(["01/02/2021", "01/13/2021", "13/01/2021"]);
    let message = mixed.unwrap_err().to_string();
    assert!(
        message.contains("line 2, column date: `01/02/2021` could be"),
        "{message}"
    );

    let csv = "player_id,birth_date\n1,05/06/1990\n2,25/06/1990\n";
    let players = parse_bytes("list.csv", csv).unwrap().players;
    assert_eq!(
        players[0].player.birth_date.unwrap().to_string(),
        "1990-06-05"
    );

    // Parsed month-first, player 1 would be under 16 at the draft, which would discard the draft.
    let parse_players = |birth_date| {
        let csv =
            format!("player_id,birth_date,draft_year\n1,{birth_date},2006\n2,25/06/1980,2002");
        parse_bytes("list.csv", csv).unwrap().players
    };
    assert_eq!(parse_players("05/01/1990"), parse_players("1990-01-05"));
}

#[test]
fn decodes_json_escapes_and_nan() {
    let json = r#"[{"player_id": 1, "player": "Zolt\u00e1n \"Z\" Ash", "draft_pick": NaN}]"#;
    let player = &parse_bytes("players.json", json).unwrap().players[0].player;
    assert_eq!(player.name, "Zoltán \"Z\" Ash");
    assert_eq!(player.draft_pick, None);
}

#[test]
fn html_page_yields_the_same_plays_as_its_json() {
    let json = simulate_v3_json();
    let html = format!(
        "<!DOCTYPE html><html><body><div><script type='application/json' id='__NEXT_DATA__'>\
         {{\"props\": {{\"pageProps\": {json}}}}}</script></div></body></html>"
    );
    let parse_game = |text: &str| parse_bytes("game", text).unwrap().games.remove(0).0;
    assert_eq!(parse_game(&html), parse_game(&json));
}

#[test]
fn missing_game_id_invalidates_only_one_game() {
    let mut csv = simulate_v2_csv(2);
    let id_start = csv.rfind("0022000002,").unwrap();
    csv.replace_range(id_start..id_start + 10, "");
    let parsed = parse_bytes("plays.csv", csv).unwrap();
    assert_eq!(parsed.games.len(), 1);
    assert_eq!(
        parsed.errors[0].cause.to_string(),
        "game 0022000002: the value is missing"
    );
}

#[test]
fn short_row_invalidates_only_its_game_and_total_row_none() {
    let csv = simulate_v2_csv(2);
    let parsed = parse_bytes("plays.csv", format!("{csv}Total,,,412\n")).unwrap();
    assert_eq!((parsed.games.len(), parsed.errors.len()), (2, 0));

    let with_short_row = csv.replacen("\n0022000001,", "\n0022000001,7\n0022000001,", 1);
    let parsed = parse_bytes("plays.csv", with_short_row).unwrap();
    assert_eq!(parsed.games[0].0.id.as_str(), "0022000002");
    assert!(
        parsed.errors[0]
            .to_string()
            .contains("line 2: game 0022000001: the row has 2 fields")
    );
}

#[test]
fn discards_implausible_draft_and_rejects_wrong_century() {
    let parse_list = |birth_year| {
        let header = "player_id,player,birth_date,draft_year,draft_pick";
        let csv = format!("{header}\n7,Ike Sedge,{birth_year}-05-01,1983,12\n");
        parse_bytes("players.csv", csv)
    };
    let parse_pick = |birth_year| parse_list(birth_year).unwrap().players[0].player.draft_pick;
    assert_eq!(parse_pick(1961), Some(12));
    assert_eq!(parse_pick(1975), None);
    assert!(get_error_message(parse_list(2061)).contains(
        "line 2, column birth_date: the birth date gives an age of -78 at the draft; check the \
         century"
    ));
}

#[test]
fn errors_name_the_exceeded_limit() {
    let assert_exceeds = |bytes: &[u8], limits: &InputLimits, expected: &str| {
        let message = get_error_message(parse_reader("file", bytes, limits));
        assert!(message.contains(expected), "{message}");
    };
    let defaults = InputLimits::default();
    let csv = simulate_v2_csv(2);
    let header = csv.lines().next().unwrap();

    let blank_rows = format!("{header}{}", "\n,".repeat(1 << 20));
    let tarball = build_tarball(&[("a.csv", blank_rows.as_bytes())]);
    let limits = InputLimits {
        unpacked_mb: 1,
        ..defaults
    };
    assert_exceeds(&tarball, &limits, "limits.unpacked_mb");

    let limits = InputLimits {
        unpacked_mb: 0,
        ..defaults
    };
    assert_exceeds(
        &build_zip("plays.csv", csv.as_bytes()),
        &limits,
        "limits.unpacked_mb",
    );

    let padded_json = format!("[{}]", " ".repeat(2 << 20));
    let limits = InputLimits {
        document_mb: 1,
        ..defaults
    };
    assert_exceeds(padded_json.as_bytes(), &limits, "limits.document_mb");

    let unclosed_quote = format!("{header}\n\"{}", "x\n".repeat(1 << 20));
    assert_exceeds(unclosed_quote.as_bytes(), &defaults, "unclosed quote");

    let mut nested = csv.clone().into_bytes();
    for _ in 0..9 {
        nested = liblzma::encode_all(&nested[..], 0).unwrap();
    }
    assert_exceeds(&nested, &defaults, "nested more than");

    let limits = InputLimits {
        events_per_game: 100,
        ..defaults
    };
    assert_exceeds(csv.as_bytes(), &limits, "limits.events_per_game");
}

#[test]
fn data_frame_layouts_yield_identical_plays() {
    let csv = simulate_v2_csv(2);
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let header = Vec::from_iter(reader.headers().unwrap().iter().map(String::from));
    let rows: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();

    let mut columns = Map::new();
    for (index, name) in header.iter().enumerate() {
        let cells = rows.iter().map(|row| row[index].clone());
        columns.insert(name.clone(), cells.collect());
    }
    let mut json_lines = String::new();
    for row in &rows {
        let object = Value::from_iter(header.iter().cloned().zip(row.iter().cloned()));
        json_lines += &format!("{object}\r\n");
    }
    let split = json!({ "columns": header, "data": rows }).to_string();
    let renamed =
        csv.replacen("EVENTMSGTYPE", "event_type", 1)
            .replacen("PCTIMESTRING", "time_quarter", 1);
    let zip = build_zip("csv/plays.csv", csv.as_bytes());
    assert_rejected("cut.zip", &zip[..zip.len() - 40], "truncated");
    let layouts: [(&str, Vec<u8>); 6] = [
        ("columns", Value::from(columns).to_string().into()),
        ("JSON Lines", json_lines.into()),
        ("encoded twice", json!(split).to_string().into()),
        ("split", split.into()),
        ("hoopR column names", renamed.into()),
        ("zip", zip),
    ];

    let parse_plays = |bytes: &[u8]| {
        let games = parse_bytes("saved", bytes).unwrap().games;
        let events = games.into_iter().flat_map(|(game, _)| game.events);
        Vec::from_iter(events.map(|event| (event.clock, event.kind, event.players, event.text)))
    };
    let expected = parse_plays(csv.as_bytes());
    for (name, bytes) in layouts {
        assert_eq!(parse_plays(&bytes), expected, "{name}");
    }
}

#[test]
fn does_not_parse_date_in_file_name_as_game_id() {
    let csv = simulate_v2_csv(1).replace("GAME_ID", "OTHER");
    let parsed = parse_bytes("0022200001_20221018.csv", &csv).unwrap();
    assert_eq!(parsed.games[0].0.id.as_str(), "0022200001");
    assert_rejected("22200001_20221018.csv", &csv, "2 possible ids");
}

#[test]
fn skips_game_of_another_league_at_any_position() {
    for id in ["0022000001", "0022000002"] {
        let csv = simulate_v2_csv(2).replace(id, "2022000001");
        let parsed = parse_bytes("plays.csv", csv).unwrap();
        assert_eq!(parsed.games.len(), 1);
        assert_eq!(parsed.errors.len(), 1);
    }
}
