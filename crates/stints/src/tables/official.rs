//! The `official_games`, `official_teams` and `official_players` tables: schedules and box scores.

use arrow_array::RecordBatch;
use onfloor_core::{
    BoxScoreLine, HomeAway, OfficialGame, OfficialMinutes, OfficialPlayer, OfficialTeam, Side, Stat,
};
use onfloor_io::BatchBuilder;

use super::{
    decoder::{ParquetTable, get_home_away_columns},
    error::TableError,
    game_rows::create_keyed_builder,
};

/// The two schemas of the official tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OfficialSchema {
    /// One record for each game, merged from all input files.
    Merged,
    /// One record for each game and input file. It adds the column `input`, and `played` is
    /// nullable.
    PerInput,
}

/// An official game as read from the official tables.
#[derive(Debug, Clone, PartialEq)]
pub struct OfficialRecord {
    /// The key of the input file that contains the game. Empty in [`OfficialSchema::Merged`].
    pub input_key: String,
    /// The schedule entry and box scores.
    pub game: OfficialGame,
}

/// A game, team or player row of an official table.
struct OfficialRow<'a, T> {
    input_key: &'a str,
    game: &'a OfficialGame,
    item: &'a T,
}

/// Builds `official_games`, `official_teams` and `official_players`, in that order, from pairs of
/// an input key and a game. [`OfficialSchema::Merged`] ignores the keys.
pub fn build_official_tables(
    records: &[(&str, &OfficialGame)],
    schema: OfficialSchema,
) -> [RecordBatch; 3] {
    [
        build_schedule_table(&collect_rows(records, std::slice::from_ref), schema),
        build_team_totals_table(&collect_rows(records, |game| &game.teams), schema),
        build_player_lines_table(&collect_rows(records, |game| &game.players), schema),
    ]
}

fn collect_rows<'a, T>(
    records: &[(&'a str, &'a OfficialGame)],
    get_items: impl Fn(&'a OfficialGame) -> &'a [T],
) -> Vec<OfficialRow<'a, T>> {
    let mut rows = Vec::new();
    for &(input_key, game) in records {
        rows.extend(get_items(game).iter().map(|item| OfficialRow {
            input_key,
            game,
            item,
        }));
    }
    rows
}

fn create_official_builder<'a, T>(
    rows: &'a [OfficialRow<'a, T>],
    schema: OfficialSchema,
) -> BatchBuilder<'a, OfficialRow<'a, T>> {
    let mut builder = create_keyed_builder(rows, |row| &row.game.id);
    if schema == OfficialSchema::PerInput {
        // The stored schema declares this column nullable.
        builder.column("input", |row| Some(row.input_key));
    }
    builder
}

fn build_schedule_table(
    rows: &[OfficialRow<'_, OfficialGame>],
    schema: OfficialSchema,
) -> RecordBatch {
    let mut builder = create_official_builder(rows, schema);
    builder.column("date", |row| row.game.date);
    match schema {
        OfficialSchema::Merged => builder.column("played", |row| row.game.is_played()),
        OfficialSchema::PerInput => builder.column("played", |row| row.game.played),
    };
    for side in Side::BOTH {
        builder.column(format!("{side}_team"), |row| {
            row.game.venue.as_ref().map(|venue| venue[side].as_str())
        });
    }
    builder.build()
}

fn build_team_totals_table(
    rows: &[OfficialRow<'_, OfficialTeam>],
    schema: OfficialSchema,
) -> RecordBatch {
    let mut builder = create_official_builder(rows, schema);
    builder.column("team", |row| row.item.team.as_str());
    for &stat in Stat::ALL {
        builder.column(stat.name(), |row| row.item.box_score[stat]);
    }
    builder.build()
}

fn build_player_lines_table(
    rows: &[OfficialRow<'_, OfficialPlayer>],
    schema: OfficialSchema,
) -> RecordBatch {
    let mut builder = create_official_builder(rows, schema);
    builder
        .column("player_id", |row| row.item.id)
        .column("team", |row| {
            row.item.team.as_ref().map(|team| team.as_str())
        });
    add_official_player_columns(&mut builder, "", |row| Some(row.item));
    builder.build()
}

/// Appends the columns of an official box-score line to `builder`, each named with `prefix`.
pub(super) fn add_official_player_columns<'a, R>(
    builder: &mut BatchBuilder<'a, R>,
    prefix: &str,
    get_line: impl Fn(&'a R) -> Option<&'a OfficialPlayer>,
) {
    builder
        .column(format!("{prefix}starter"), |row| get_line(row)?.starter)
        .column(format!("{prefix}seconds"), |row| {
            get_line(row)?.minutes.map(OfficialMinutes::seconds)
        })
        .column(format!("{prefix}rounded"), |row| {
            get_line(row)?.minutes.map(|minutes| minutes.rounded)
        })
        .column(format!("{prefix}plus_minus"), |row| {
            get_line(row)?.plus_minus
        });
    for &stat in Stat::ALL {
        builder.column(format!("{prefix}{}", stat.name()), |row| {
            get_line(row)?.box_score[stat]
        });
    }
}

/// Reads the `official_games` table in `bytes`, in either schema. The returned games have no
/// teams or players; [`read_official_teams`] and [`read_official_players`] add them.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `official_games` table.
pub fn read_official_games(bytes: Vec<u8>) -> Result<Vec<OfficialRecord>, TableError> {
    let table = decode_official_table(bytes)?;
    let input_key = table.get_string_column_or_empty("input")?;
    let id = table.get_parsed_column("game_id")?;
    let date = table.get_date_column("date")?;
    let played = table.get_boolean_column("played")?;
    let teams = get_home_away_columns("team", |name| table.get_optional_parsed_column(name))?;
    let read_record = |row| {
        let game = OfficialGame {
            date: date(row),
            venue: HomeAway::from_fn(|side| teams[side](row)).transpose(),
            played: played(row),
            ..OfficialGame::new(id(row)?)
        };
        Ok(OfficialRecord {
            input_key: input_key(row).into(),
            game,
        })
    };
    table.row_indices().map(read_record).collect()
}

/// Reads the `official_teams` table in `bytes` into `records`, which must be in the table's order.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `official_teams` table.
pub fn read_official_teams(
    bytes: Vec<u8>,
    records: &mut [OfficialRecord],
) -> Result<(), TableError> {
    let table = decode_official_table(bytes)?;
    let team = table.get_parsed_column("team")?;
    let read_box_score = create_box_score_reader(&table, "")?;
    distribute_official_rows(&table, records, |game, row| {
        game.teams.push(OfficialTeam {
            team: team(row)?,
            box_score: read_box_score(row),
        });
        Ok(())
    })
}

/// Reads the `official_players` table in `bytes` into `records`, which must be in the table's
/// order.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `official_players` table.
pub fn read_official_players(
    bytes: Vec<u8>,
    records: &mut [OfficialRecord],
) -> Result<(), TableError> {
    let table = decode_official_table(bytes)?;
    let read_player = create_official_player_reader(&table, "")?;
    distribute_official_rows(&table, records, |game, row| {
        game.players.push(read_player(row));
        Ok(())
    })
}

fn decode_official_table(bytes: Vec<u8>) -> Result<ParquetTable, TableError> {
    ParquetTable::decode_columns(bytes, |name| name != "season_type")
}

/// Merge-joins `table` with `records` on input key and game id, and calls `assign_row` with the
/// game and row index of each match.
fn distribute_official_rows(
    table: &ParquetTable,
    records: &mut [OfficialRecord],
    mut assign_row: impl FnMut(&mut OfficialGame, usize) -> Result<(), TableError>,
) -> Result<(), TableError> {
    let input_key = table.get_string_column_or_empty("input")?;
    let game_id = table.get_string_column("game_id")?;
    let mut rows = table.row_indices().peekable();
    for record in records {
        while let Some(row) = rows.next_if(|&row| {
            input_key(row) == record.input_key && game_id(row) == record.game.id.as_str()
        }) {
            assign_row(&mut record.game, row)?;
        }
    }
    Ok(())
}

fn create_box_score_reader<'a>(
    table: &'a ParquetTable,
    prefix: &str,
) -> Result<impl Fn(usize) -> BoxScoreLine<Option<u16>> + use<'a>, TableError> {
    let stat_columns = Stat::ALL
        .iter()
        .map(|stat| table.get_optional_integer_column(&format!("{prefix}{}", stat.name())))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(move |row| BoxScoreLine::from_fn(|stat| stat_columns[stat as usize](row)))
}

/// Returns a function that reads an official line at a row index of `table`, from `player_id`,
/// `team` and the columns that [`add_official_player_columns`] names with `prefix`.
pub(super) fn create_official_player_reader<'a>(
    table: &'a ParquetTable,
    prefix: &str,
) -> Result<impl Fn(usize) -> OfficialPlayer + use<'a>, TableError> {
    let id = table.get_player_id_column("player_id")?;
    let team = table.get_optional_parsed_column("team")?;
    let starter = table.get_boolean_column(&format!("{prefix}starter"))?;
    let seconds = table.get_float_column(&format!("{prefix}seconds"))?;
    let rounded = table.get_boolean_column(&format!("{prefix}rounded"))?;
    let plus_minus = table.get_optional_integer_column(&format!("{prefix}plus_minus"))?;
    let read_box_score = create_box_score_reader(table, prefix)?;
    Ok(move |row| OfficialPlayer {
        id: id(row).unwrap_or_default(),
        team: team(row),
        starter: starter(row),
        minutes: seconds(row)
            .map(|seconds| OfficialMinutes::new(seconds, rounded(row) == Some(true))),
        plus_minus: plus_minus(row),
        box_score: read_box_score(row),
    })
}
