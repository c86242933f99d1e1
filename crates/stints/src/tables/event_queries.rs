//! Queries that read a few columns of an `events` table.

use onfloor_core::{GameId, PlayerId, ScoringPlay};
use onfloor_ingest::parse_rebounder_name;

use super::{decoder::ParquetTable, error::TableError};

/// Reads the scoring plays of each game in the `events` table in `bytes`, with their points after
/// corrections and repairs.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `events` table.
pub fn read_scoring_plays(bytes: Vec<u8>) -> Result<Vec<(GameId, Vec<ScoringPlay>)>, TableError> {
    let table = ParquetTable::decode_columns(bytes, |name| {
        ["game_id", "period", "clock", "home", "points"].contains(&name)
    })?;
    let game_id = table.get_parsed_column("game_id")?;
    let period = table.get_integer_column("period")?;
    let clock = table.get_clock_column("clock")?;
    let side = table.get_side_column("home")?;
    let points = table.get_integer_column::<u8>("points")?;
    let read_play = |row| {
        Some(ScoringPlay {
            period: period(row),
            clock: clock(row),
            side: side(row)?,
            points: points(row),
        })
    };
    let mut games = Vec::new();
    for (_, rows) in table.group_rows("game_id")? {
        let id = game_id(rows.start)?;
        let plays = rows
            .filter(|&row| points(row) > 0)
            .filter_map(read_play)
            .collect();
        games.push((id, plays));
    }
    Ok(games)
}

/// Reads the game id, the player id and the name in the description of each rebound in the
/// `events` table in `bytes`.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `events` table.
pub fn read_rebounder_names(bytes: Vec<u8>) -> Result<Vec<(GameId, PlayerId, String)>, TableError> {
    let table = ParquetTable::decode_columns(bytes, |name| {
        ["game_id", "player1_id", "description"].contains(&name)
    })?;
    let game_id = table.get_parsed_column("game_id")?;
    let player_id = table.get_player_id_column("player1_id")?;
    let description = table.get_string_column("description")?;
    let mut names = Vec::new();
    for row in table.row_indices() {
        if let Some(id) = player_id(row)
            && let Some(name) = parse_rebounder_name(description(row))
        {
            names.push((game_id(row)?, id, name.into()));
        }
    }
    Ok(names)
}
