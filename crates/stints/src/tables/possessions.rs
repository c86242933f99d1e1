//! The `possessions` table: one row for each possession that ends in a stint.

use arrow_array::RecordBatch;
use onfloor_core::{Clock, Game, Lineup, Possession, ShotCounts, Side};

use super::{
    decoder::ParquetTable,
    error::TableError,
    game_rows::{
        GameItem, collect_game_items, create_keyed_builder, distribute_rows, validate_stint_indices,
    },
    projection::Projection,
};
use crate::audit::AuditedGame;

/// The fields of a possession that [`Projection::points_only`] skips.
#[derive(Default)]
struct PossessionDetails {
    start: Clock,
    end: Clock,
    lead: i16,
    threes: ShotCounts,
    free_throws: ShotCounts,
}

/// Builds the `possessions` table of `games`.
pub fn build_possessions_table(games: &[AuditedGame]) -> RecordBatch {
    let rows = collect_game_items(games, |game| &game.possessions);
    create_keyed_builder(&rows, |row| &row.game.header.id)
        .column("possession", |row| row.index)
        .column("stint", |row| row.item.stint)
        .column("period", |row| row.game.get_period(row.item))
        .column("start_clock", |row| row.item.start.seconds())
        .column("end_clock", |row| row.item.end.seconds())
        .column("offense_home", |row| row.item.offense == Side::Home)
        .column("offense_team", |row| {
            row.game.header.teams[row.item.offense].as_str()
        })
        .column("defense_team", |row| {
            row.game.header.teams[row.item.offense.opposite()].as_str()
        })
        .column("offense_players", |row| get_lineup(row, row.item.offense))
        .column("defense_players", |row| {
            get_lineup(row, row.item.offense.opposite())
        })
        .column("lead", |row| row.item.lead)
        .column("clutch", |row| row.game.is_clutch(row.item))
        .column("garbage_time", |row| row.game.is_garbage_time(row.item))
        .column("began_after", |row| <&str>::from(row.item.began_after))
        .column("points", |row| row.item.points)
        .column("fg3m", |row| row.item.threes.made)
        .column("fg3a", |row| row.item.threes.attempted)
        .column("ftm", |row| row.item.free_throws.made)
        .column("fta", |row| row.item.free_throws.attempted)
        .build()
}

fn get_lineup(row: &GameItem<'_, Possession>, side: Side) -> Lineup {
    row.game.stints[usize::from(row.item.stint)].players[side]
}

/// Reads the `possessions` table in `bytes` into `games`, which must be sorted by id and have
/// their stints.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `possessions` table, or refers to a game or stint
/// that is not in `games`.
pub fn read_possessions(
    bytes: Vec<u8>,
    projection: Projection,
    games: &mut [Game],
) -> Result<(), TableError> {
    let table = ParquetTable::decode_columns(bytes, |name| match name {
        "game_id" | "stint" | "offense_home" | "points" => true,
        "start_clock" | "end_clock" | "lead" | "fg3m" | "fg3a" | "ftm" | "fta" => {
            !projection.points_only
        }
        "began_after" => projection.plays,
        _ => false,
    })?;
    let stint = table.get_integer_column("stint")?;
    let offense = table.get_side_column("offense_home")?;
    let points = table.get_integer_column("points")?;
    let began_after = projection
        .plays
        .then(|| table.get_parsed_column("began_after"))
        .transpose()?;
    let read_details = (!projection.points_only)
        .then(|| create_details_reader(&table))
        .transpose()?;
    let read_possession = |row| {
        let details = read_details
            .as_ref()
            .map(|reader| reader(row))
            .unwrap_or_default();
        let began_after = began_after.as_ref().map(|column| column(row)).transpose()?;
        Ok(Possession {
            stint: stint(row),
            offense: offense(row).unwrap_or(Side::Away),
            start: details.start,
            end: details.end,
            lead: details.lead,
            began_after: began_after.unwrap_or_default(),
            points: points(row),
            threes: details.threes,
            free_throws: details.free_throws,
        })
    };
    distribute_rows(&table, games, |game, rows| {
        game.possessions = rows
            .map(read_possession)
            .collect::<Result<_, TableError>>()?;
        validate_stint_indices(
            game,
            game.possessions.iter().map(|possession| possession.stint),
        )
    })
}

fn create_details_reader(
    table: &ParquetTable,
) -> Result<impl Fn(usize) -> PossessionDetails, TableError> {
    let start = table.get_clock_column("start_clock")?;
    let end = table.get_clock_column("end_clock")?;
    let lead = table.get_integer_column("lead")?;
    let threes_made = table.get_integer_column("fg3m")?;
    let threes_attempted = table.get_integer_column("fg3a")?;
    let free_throws_made = table.get_integer_column("ftm")?;
    let free_throws_attempted = table.get_integer_column("fta")?;
    Ok(move |row| PossessionDetails {
        start: start(row),
        end: end(row),
        lead: lead(row),
        threes: ShotCounts {
            made: threes_made(row),
            attempted: threes_attempted(row),
        },
        free_throws: ShotCounts {
            made: free_throws_made(row),
            attempted: free_throws_attempted(row),
        },
    })
}
