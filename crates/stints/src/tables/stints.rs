//! The `stints` table: one row for each interval with the same ten players on the court.

use arrow_array::RecordBatch;
use onfloor_core::{BoxScoreLine, Game, HomeAway, Side, Stat, Stint};

use super::{
    decoder::{ParquetTable, get_home_away_columns},
    error::TableError,
    game_rows::{collect_game_items, create_keyed_builder, distribute_rows},
    projection::Projection,
};
use crate::audit::AuditedGame;

/// Builds the `stints` table of `games`.
pub fn build_stints_table(games: &[AuditedGame]) -> RecordBatch {
    let rows = collect_game_items(games, |game| &game.stints);
    let mut builder = create_keyed_builder(&rows, |row| &row.game.header.id);
    builder
        .column("stint", |row| row.index)
        .column("period", |row| row.item.period)
        .column("start_clock", |row| row.item.start.seconds())
        .column("end_clock", |row| row.item.end.seconds())
        .column("seconds", |row| row.item.seconds())
        .column("known", |row| <&str>::from(row.item.lineup_source));
    for side in Side::BOTH {
        builder
            .column(format!("{side}_team"), |row| {
                row.game.header.teams[side].as_str()
            })
            .column(format!("{side}_players"), |row| row.item.players[side])
            .column(format!("{side}_possessions"), |row| {
                row.item.possessions[side]
            });
        for &stat in Stat::STINT_STATS {
            builder
                .column(format!("{side}_{}", stat.name()), |row| {
                    row.item.counts[side][stat]
                })
                .high_cardinality();
        }
    }
    builder.build()
}

/// Reads the `stints` table in `bytes` into `games`, which must be sorted by id.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `stints` table, or has a game that is not in `games`.
pub fn read_stints(
    bytes: Vec<u8>,
    projection: Projection,
    games: &mut [Game],
) -> Result<(), TableError> {
    let table = ParquetTable::decode_columns(bytes, |name| {
        let is_redundant = name.ends_with("_team") || name == "season_type";
        !(is_redundant || projection.points_only && is_stat_column(name))
    })?;
    let period = table.get_integer_column("period")?;
    let start = table.get_clock_column("start_clock")?;
    let end = table.get_clock_column("end_clock")?;
    let lineup_source = table.get_parsed_column("known")?;
    let players = get_home_away_columns("players", |name| table.get_lineup_column(name))?;
    let possessions = get_home_away_columns("possessions", |name| table.get_integer_column(name))?;
    let stats = if projection.points_only {
        &[]
    } else {
        Stat::STINT_STATS
    };
    let stat_columns = stats
        .iter()
        .map(|stat| get_home_away_columns(stat.name(), |name| table.get_integer_column(name)))
        .collect::<Result<Vec<_>, _>>()?;
    let read_count = |row, side: Side, stat: Stat| {
        stat_columns
            .get(stat as usize)
            .map_or(0, |columns| columns[side](row))
    };
    let read_stint = |row| {
        Ok(Stint {
            period: period(row),
            start: start(row),
            end: end(row),
            players: HomeAway::from_fn(|side| players[side](row)),
            lineup_source: lineup_source(row)?,
            possessions: HomeAway::from_fn(|side| possessions[side](row)),
            counts: HomeAway::from_fn(|side| {
                BoxScoreLine::from_fn(|stat| read_count(row, side, stat))
            }),
        })
    };
    distribute_rows(&table, games, |game, rows| {
        game.stints = rows.map(read_stint).collect::<Result<_, TableError>>()?;
        Ok(())
    })
}

/// Returns whether `name` is a side's column for one of [`Stat::STINT_STATS`].
fn is_stat_column(name: &str) -> bool {
    name.split_once('_')
        .is_some_and(|(_, suffix)| Stat::STINT_STATS.iter().any(|stat| stat.name() == suffix))
}
