//! The `player_games` table: each player's computed and official box score in each game.

use arrow_array::RecordBatch;
use onfloor_core::{BoxScoreLine, Game, OfficialPlayer, PlayerGame, Side, Stat};

use super::{
    decoder::ParquetTable,
    error::TableError,
    game_rows::{collect_game_items, create_keyed_builder, distribute_rows},
    official::{add_official_player_columns, create_official_player_reader},
};
use crate::audit::AuditedGame;

const OFFICIAL_PREFIX: &str = "official_";

/// Builds the `player_games` table of `games`.
pub fn build_player_games_table(games: &[AuditedGame]) -> RecordBatch {
    let rows = collect_game_items(games, |game| &game.players);
    let mut builder = create_keyed_builder(&rows, |row| &row.game.header.id);
    builder
        .column("player_id", |row| row.item.id)
        .column("team", |row| row.game.header.teams[row.item.side].as_str())
        .column("home", |row| row.item.side == Side::Home)
        .column("starter", |row| row.item.starter)
        .column("seconds", |row| row.item.seconds)
        .column("plus_minus", |row| row.item.plus_minus);
    for &stat in Stat::ALL {
        builder.column(stat.name(), |row| row.item.box_score[stat]);
    }
    add_official_player_columns(&mut builder, OFFICIAL_PREFIX, |row| {
        row.item.official.as_ref()
    });
    builder.build()
}

/// Reads the `player_games` table in `bytes` into `games`, which must be sorted by id.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `player_games` table, or has a game that is not in
/// `games`.
pub fn read_player_games(bytes: Vec<u8>, games: &mut [Game]) -> Result<(), TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    let id = table.get_player_id_column("player_id")?;
    let side = table.get_side_column("home")?;
    let starter = table.get_boolean_column("starter")?;
    let seconds = table.get_float_column("seconds")?;
    let plus_minus = table.get_integer_column("plus_minus")?;
    let stat_columns = Stat::ALL
        .iter()
        .map(|stat| table.get_integer_column(stat.name()))
        .collect::<Result<Vec<_>, _>>()?;
    let read_official = create_official_player_reader(&table, OFFICIAL_PREFIX)?;
    let read_player = |row| PlayerGame {
        id: id(row).unwrap_or_default(),
        side: side(row).unwrap_or(Side::Away),
        starter: starter(row) == Some(true),
        seconds: seconds(row).unwrap_or_default(),
        plus_minus: plus_minus(row),
        box_score: BoxScoreLine::from_fn(|stat| stat_columns[stat as usize](row)),
        official: Some(read_official(row)).filter(has_statistics),
    };
    distribute_rows(&table, games, |game, rows| {
        game.players = rows.map(read_player).collect();
        Ok(())
    })
}

fn has_statistics(line: &OfficialPlayer) -> bool {
    line.minutes.is_some() || line.plus_minus.is_some() || line.box_score != BoxScoreLine::default()
}
