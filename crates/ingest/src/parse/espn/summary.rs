//! ESPN's `summary` response. It is flattened to the columns of the season files, so that the same
//! parsers handle both.

use jiff::{SignedDuration, civil::DateTime};
use onfloor_io::{ParseError, read_csv};
use serde_json::Value;

use super::detect::detect_parser;
use crate::parse::{
    error::{ContentError, SUPPORTED_TABLES},
    parsed_file::ParsedFile,
    table_parser::ParseContext,
};

/// Subtracting this from a UTC start time gives the local date, because no game in North America
/// starts between midnight and dawn.
const LOCAL_TIME_OFFSET: SignedDuration = SignedDuration::from_hours(6);

/// Pairs of a column name and the JSON pointer to its value.
type ColumnPointers = &'static [(&'static str, &'static str)];
/// Pairs of a column name and a cell's text.
type FlatRow = Vec<(&'static str, String)>;

const GAME_COLUMNS: ColumnPointers = &[
    ("game_id", "/id"),
    ("season", "/season/year"),
    ("season_type", "/season/type"),
];
const HOME_COLUMNS: ColumnPointers = &[
    ("home_team_id", "/id"),
    ("home_team_name", "/team/location"),
    ("home_team_mascot", "/team/name"),
];
const AWAY_COLUMNS: ColumnPointers = &[
    ("away_team_id", "/id"),
    ("away_team_name", "/team/location"),
    ("away_team_mascot", "/team/name"),
];
const PLAY_COLUMNS: ColumnPointers = &[
    ("type_text", "/type/text"),
    ("text", "/text"),
    ("period_number", "/period/number"),
    ("clock_display_value", "/clock/displayValue"),
    ("wallclock", "/wallclock"),
    ("home_score", "/homeScore"),
    ("away_score", "/awayScore"),
    ("scoring_play", "/scoringPlay"),
    ("shooting_play", "/shootingPlay"),
    ("score_value", "/scoreValue"),
    ("points_attempted", "/pointsAttempted"),
    ("coordinate_x_raw", "/coordinate/x"),
    ("coordinate_y_raw", "/coordinate/y"),
    ("team_id", "/team/id"),
    ("athlete_id_1", "/participants/0/athlete/id"),
    ("athlete_id_2", "/participants/1/athlete/id"),
    ("athlete_id_3", "/participants/2/athlete/id"),
];
const TEAM_COLUMNS: ColumnPointers = &[
    ("home_away", "/homeAway"),
    ("team_location", "/team/location"),
    ("team_name", "/team/name"),
    ("team_score", "/score"),
];
const OPPONENT_COLUMNS: ColumnPointers = &[
    ("opponent_team_location", "/team/location"),
    ("opponent_team_name", "/team/name"),
    ("opponent_team_score", "/score"),
];
const PLAYER_COLUMNS: ColumnPointers = &[
    ("athlete_id", "/athlete/id"),
    ("athlete_display_name", "/athlete/displayName"),
    ("starter", "/starter"),
];

/// The columns of each box score statistic. A value such as `5-8` fills two columns.
const STAT_COLUMNS: [(&str, &[&str]); 13] = [
    ("MIN", &["minutes"]),
    ("PTS", &["points"]),
    ("FG", &["field_goals_made", "field_goals_attempted"]),
    (
        "3PT",
        &[
            "three_point_field_goals_made",
            "three_point_field_goals_attempted",
        ],
    ),
    ("FT", &["free_throws_made", "free_throws_attempted"]),
    ("OREB", &["offensive_rebounds"]),
    ("DREB", &["defensive_rebounds"]),
    ("AST", &["assists"]),
    ("STL", &["steals"]),
    ("BLK", &["blocks"]),
    ("TO", &["turnovers"]),
    ("PF", &["fouls"]),
    ("+/-", &["plus_minus"]),
];

/// Parses the `header`, `plays` and `boxscore` fields of a summary response.
pub(in crate::parse) fn parse_summary(
    header: &Value,
    plays: &[Value],
    box_score: &Value,
    context: ParseContext<'_>,
) -> Result<ParsedFile, ParseError> {
    let competitors = get_array(header, "/competitions/0/competitors");
    let find_team = |side: &str| competitors.iter().find(|team| team["homeAway"] == side);
    let start_time = get_text(header, "/competitions/0/date")
        .trim_end_matches('Z')
        .parse::<DateTime>();
    let (Some(home), Some(away), Ok(start_time)) =
        (find_team("home"), find_team("away"), start_time)
    else {
        return Err(ContentError::IncompleteSummaryHeader.into());
    };
    if get_text(header, "/competitions/0/status/type/completed") == "false" {
        let espn_game_id = get_text(header, "/id");
        return Err(ContentError::UnfinishedEspnGame { espn_game_id }.into());
    }
    let date = start_time.saturating_sub(LOCAL_TIME_OFFSET).date();
    let mut game_cells = extract_cells(header, GAME_COLUMNS);
    game_cells.push(("game_date", date.to_string()));

    let mut shared_cells = game_cells.clone();
    shared_cells.extend(extract_cells(home, HOME_COLUMNS));
    shared_cells.extend(extract_cells(away, AWAY_COLUMNS));
    let play_rows = plays
        .iter()
        .map(|play| [shared_cells.clone(), extract_cells(play, PLAY_COLUMNS)].concat());
    let mut parsed = parse_flat_rows(play_rows, context)?;

    let mut player_rows = Vec::new();
    for team_box_score in get_array(box_score, "/players") {
        let is_home = get_text(team_box_score, "/team/id") == get_text(home, "/id");
        let (team, opponent) = if is_home { (home, away) } else { (away, home) };
        let mut shared_cells = game_cells.clone();
        shared_cells.extend(extract_cells(team, TEAM_COLUMNS));
        shared_cells.extend(extract_cells(opponent, OPPONENT_COLUMNS));
        let stat_names = get_array(team_box_score, "/statistics/0/names");
        for player in get_array(team_box_score, "/statistics/0/athletes") {
            player_rows.push([shared_cells.clone(), flatten_player(player, stat_names)].concat());
        }
    }
    if !player_rows.is_empty() {
        let box_scores = parse_flat_rows(player_rows.into_iter(), context)?;
        parsed.append(box_scores, context.file);
    }
    Ok(parsed)
}

/// Returns the scalar at `pointer`, or under its flattened key, such as `period.number`.
fn get_text(value: &Value, pointer: &str) -> String {
    let get_flattened = || value.get(pointer.trim_start_matches('/').replace('/', "."));
    match value.pointer(pointer).or_else(get_flattened) {
        Some(Value::String(text)) => text.clone(),
        None | Some(Value::Null) => String::new(),
        Some(other) => other.to_string(),
    }
}

fn get_array<'a>(value: &'a Value, pointer: &str) -> &'a [Value] {
    value
        .pointer(pointer)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

fn extract_cells(value: &Value, columns: ColumnPointers) -> FlatRow {
    columns
        .iter()
        .map(|&(column, pointer)| (column, get_text(value, pointer)))
        .collect()
}

/// Flattens one player's box score. `stat_names` labels the elements of the player's `stats` array.
fn flatten_player(player: &Value, stat_names: &[Value]) -> FlatRow {
    let mut row = extract_cells(player, PLAYER_COLUMNS);
    for (stat_name, columns) in STAT_COLUMNS {
        let text = stat_names
            .iter()
            .position(|name| name == stat_name)
            .map(|index| get_text(player, &format!("/stats/{index}")))
            .unwrap_or_default();
        let mut parts = text.splitn(columns.len(), '-');
        for &column in columns {
            row.push((column, parts.next().unwrap_or_default().into()));
        }
    }
    row
}

/// Serializes `rows` as CSV and parses the result as an ESPN table.
fn parse_flat_rows(
    rows: impl Iterator<Item = FlatRow>,
    context: ParseContext<'_>,
) -> Result<ParsedFile, ParseError> {
    let mut rows = rows.peekable();
    let first_row = rows.peek().ok_or(ContentError::SummaryWithoutPlays)?;
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(first_row.iter().map(|(column, _)| column))
        .map_err(ParseError::new)?;
    // One row over the limit is enough for the parser to report it.
    for row in rows.take(context.limits.events_per_game.saturating_add(1)) {
        writer
            .write_record(row.iter().map(|(_, cell)| cell))
            .map_err(ParseError::new)?;
    }
    let csv = writer.into_inner().map_err(|error| error.into_error())?;
    let parser = read_csv(csv.as_slice(), SUPPORTED_TABLES, |header| {
        detect_parser(header, context)
    })?;
    parser.finish()
}
