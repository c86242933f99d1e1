//! Helpers for the tables whose rows belong to games.

use std::ops::Range;

use onfloor_core::{Game, GameId};
use onfloor_io::BatchBuilder;

use super::{decoder::ParquetTable, error::TableError};
use crate::audit::AuditedGame;

/// One stint, possession or player of a game.
pub(super) struct GameItem<'a, T> {
    pub game: &'a Game,
    /// The index of `item` within `game`.
    pub index: u16,
    pub item: &'a T,
}

/// Concatenates the items that `get_items` returns for each of `games`.
pub(super) fn collect_game_items<'a, T>(
    games: &'a [AuditedGame],
    get_items: impl Fn(&'a Game) -> &'a [T],
) -> Vec<GameItem<'a, T>> {
    let mut rows = Vec::new();
    for AuditedGame { game, .. } in games {
        rows.extend(
            (0..)
                .zip(get_items(game))
                .map(|(index, item)| GameItem { game, index, item }),
        );
    }
    rows
}

/// Creates a builder over `rows` that has the key columns `game_id` and `season_type`.
pub(super) fn create_keyed_builder<'a, R>(
    rows: &'a [R],
    get_game_id: impl Fn(&'a R) -> &'a GameId,
) -> BatchBuilder<'a, R> {
    let mut builder = BatchBuilder::new(rows);
    builder
        .column("game_id", |row| get_game_id(row).as_str())
        .column("season_type", |row| {
            <&str>::from(get_game_id(row).season_type())
        });
    builder
}

/// Calls `assign_rows` with each game that has rows in `table`, and the indices of those rows.
/// `games` must be sorted by id.
pub(super) fn distribute_rows(
    table: &ParquetTable,
    games: &mut [Game],
    mut assign_rows: impl FnMut(&mut Game, Range<usize>) -> Result<(), TableError>,
) -> Result<(), TableError> {
    for (game_id, rows) in table.group_rows("game_id")? {
        let game_index = games
            .binary_search_by(|game| game.header.id.as_str().cmp(game_id))
            .map_err(|_| TableError::UnknownGame {
                game_id: game_id.into(),
            })?;
        assign_rows(&mut games[game_index], rows)?;
    }
    Ok(())
}

/// Checks that each of `stint_indices` is an index into `game.stints`.
pub(super) fn validate_stint_indices(
    game: &Game,
    mut stint_indices: impl Iterator<Item = u16>,
) -> Result<(), TableError> {
    let stint_count = game.stints.len();
    match stint_indices.find(|&index| usize::from(index) >= stint_count) {
        Some(stint_index) => Err(TableError::StintOutOfRange {
            game_id: game.header.id.clone(),
            stint_index,
            stint_count,
        }),
        None => Ok(()),
    }
}
