//! Builds ESPN tables of a game between New York (team 9, at home) and Seattle (team 14).

use onfloor_core::{Event, PlayByPlay};

use crate::support::parse_bytes;

const HEADER: &str = "game_id,season,season_type,game_date,home_team_id,home_team_name,\
    home_team_mascot,away_team_id,away_team_name,away_team_mascot,period_number,\
    clock_display_value,shooting_play,scoring_play,score_value,type_text,text,team_id,\
    athlete_id_1,athlete_id_2,home_score,away_score,coordinate_x_raw,coordinate_y_raw,\
    wallclock\n";

/// Rows that give each player's name and team: ids 1 to 3 are New York's, and 11 and 12 Seattle's.
const OPENING_ROWS: &str = "\
    1 9:59|Defensive Rebound|Ann Lane defensive rebound|9|1
    1 9:58|Defensive Rebound|Bea de Vos defensive rebound|9|2
    1 9:57|Defensive Rebound|Cat Zed B. defensive rebound|9|3
    1 9:56|Defensive Rebound|Dot Hardaway defensive rebound|14|11
    1 9:55|Defensive Rebound|Eve Moss defensive rebound|14|12";
const CLOSING_ROWS: &str = "\
    4 0:10|Layup Shot|Ann Lane makes layup|9|1
    4 0:00|End Game|End of Game";

/// Serializes `rows`, each of which is
/// `period clock|type|text|team|id 1|id 2|home|away|x|y|wallclock` without its trailing empty
/// cells.
pub fn to_csv(season: u16, rows: &str) -> String {
    let mut csv = HEADER.to_owned();
    for row in rows.lines() {
        let (time, cells) = row.trim().split_once('|').unwrap();
        let mut cells: Vec<&str> = cells.split('|').collect();
        cells.resize(10, "");
        let is_made = [" makes", " made"].iter().any(|verb| row.contains(verb));
        let is_attempt = is_made || row.contains(" miss") || row.contains(" block");
        csv += &format!(
            "401,{season},2,{season}-06-01,9,New York,Liberty,14,Seattle,Storm,{},{is_attempt},\
             {is_made},0,{}\n",
            time.replace(' ', ","),
            cells.join(",")
        );
    }
    csv
}

pub fn parse_csv(csv: &str) -> PlayByPlay {
    let mut parsed = parse_bytes("plays.csv", csv).unwrap();
    assert!(parsed.errors.is_empty(), "{:?}", parsed.errors);
    parsed.games.remove(0).0
}

/// Parses `rows` within a finished game of `season`, and returns that game with only their events.
pub fn parse_rows(season: u16, rows: &str) -> PlayByPlay {
    let all_rows = [OPENING_ROWS, rows, CLOSING_ROWS].join("\n");
    let mut game = parse_csv(&to_csv(season, &all_rows));
    game.events.drain(..OPENING_ROWS.lines().count());
    game.events.truncate(rows.lines().count());
    game
}

/// Formats each event of `rows` as its kind, subtype, side and the ESPN id in each slot.
pub fn describe_rows(rows: &str) -> Vec<String> {
    let game = parse_rows(2012, rows);
    let describe_event = |event: &Event| {
        let ids = event.players.map(|player| match player {
            Some(index) => {
                let participant = &game.participants[usize::from(index)];
                let id = participant.espn_id.map(|id| id.to_string());
                id.unwrap_or_else(|| participant.name.to_string())
            }
            None => "-".into(),
        });
        let side = event.side.map_or("none".into(), |side| format!("{side:?}"));
        format!("{} {} {side} {}", event.kind, event.subtype, ids.join(" "))
    };
    game.events.iter().map(describe_event).collect()
}
