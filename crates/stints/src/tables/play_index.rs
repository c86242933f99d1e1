//! The play index: the counted plays of the `events` table, packed for fast filtering.
//!
//! Each game is one row, and each play is 6 bytes of its `plays` column:
//!
//! | Bytes | Content |
//! |---|---|
//! | 0-1 | the stint index, little-endian |
//! | 2-3 | the possession index, little-endian |
//! | 4 | the side, plus 2 times the player's one-based index in the lineup (0 for no player) |
//! | 5 | the outcome: its kind in bits 0-1, flags in bits 2-4, and the shot zone in bits 5-7 |

use arrow_array::RecordBatch;
use onfloor_core::{CountedPlay, Game, PlayOutcome, ShotZone, Side};
use onfloor_io::BatchBuilder;

use super::{decoder::ParquetTable, error::TableError, game_rows::validate_stint_indices};
use crate::audit::AuditedGame;

const KIND_MASK: u8 = 0b11;
const KIND_SHOT: u8 = 0;
const KIND_FREE_THROW: u8 = 1;
const KIND_TURNOVER: u8 = 2;
const KIND_REBOUND: u8 = 3;
/// Set for a made shot, a made free throw and an offensive rebound.
const FLAG_SUCCESS: u8 = 1 << 2;
const FLAG_ASSISTED: u8 = 1 << 3;
const FLAG_HAS_LOCATION: u8 = 1 << 4;
const ZONE_SHIFT: u8 = 5;
/// The value of the zone bits for a shot whose zone is unknown.
const ZONE_UNKNOWN: u8 = 7;

/// Builds the play index of `games`.
pub fn build_play_index_table(games: &[AuditedGame]) -> RecordBatch {
    BatchBuilder::new(games)
        .column("game_id", |audited| audited.game.header.id.as_str())
        .column("plays", |audited| {
            Vec::from_iter(audited.game.plays.iter().map(pack_play)).into_flattened()
        })
        .high_cardinality()
        .build()
}

/// Reads the play index in `bytes` into `games`, which must have their stints.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid play index, if its game ids differ from those of
/// `games`, or if it refers to a stint that is not in `games`.
pub fn read_play_index(bytes: Vec<u8>, games: &mut [Game]) -> Result<(), TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    let game_id = table.get_string_column("game_id")?;
    let packed_plays = table.get_binary_column("plays")?;
    let expected_ids = games.iter().map(|game| game.header.id.as_str());
    if !table.row_indices().map(game_id).eq(expected_ids) {
        return Err(TableError::GameListMismatch {
            row_count: table.row_indices().len(),
            game_count: games.len(),
        });
    }
    for (row, game) in games.iter_mut().enumerate() {
        game.plays = packed_plays(row)
            .as_chunks()
            .0
            .iter()
            .map(unpack_play)
            .collect();
        validate_stint_indices(game, game.plays.iter().map(|play| play.stint))?;
    }
    Ok(())
}

fn pack_play(play: &CountedPlay) -> [u8; 6] {
    let encode_flag = |flag: u8, is_set: bool| flag * u8::from(is_set);
    let outcome = match play.outcome {
        PlayOutcome::Shot {
            zone,
            has_location,
            made,
            assisted,
        } => {
            KIND_SHOT
                | encode_flag(FLAG_SUCCESS, made)
                | encode_flag(FLAG_ASSISTED, assisted)
                | encode_flag(FLAG_HAS_LOCATION, has_location)
                | zone.map_or(ZONE_UNKNOWN, |zone| zone as u8) << ZONE_SHIFT
        }
        PlayOutcome::FreeThrow { made } => KIND_FREE_THROW | encode_flag(FLAG_SUCCESS, made),
        PlayOutcome::Turnover => KIND_TURNOVER,
        PlayOutcome::Rebound { offensive } => KIND_REBOUND | encode_flag(FLAG_SUCCESS, offensive),
    };
    let side_and_player = play.side as u8 + 2 * play.player.map_or(0, |index| index + 1);
    let [stint_low, stint_high] = play.stint.to_le_bytes();
    let [possession_low, possession_high] = play.possession.to_le_bytes();
    [
        stint_low,
        stint_high,
        possession_low,
        possession_high,
        side_and_player,
        outcome,
    ]
}

fn unpack_play(bytes: &[u8; 6]) -> CountedPlay {
    let [
        stint_low,
        stint_high,
        possession_low,
        possession_high,
        side_and_player,
        outcome,
    ] = *bytes;
    let has_flag = |flag: u8| outcome & flag != 0;
    CountedPlay {
        stint: u16::from_le_bytes([stint_low, stint_high]),
        possession: u16::from_le_bytes([possession_low, possession_high]),
        side: Side::BOTH[usize::from(side_and_player % 2)],
        player: (side_and_player / 2)
            .checked_sub(1)
            .filter(|&index| index < 5),
        outcome: match outcome & KIND_MASK {
            KIND_SHOT => PlayOutcome::Shot {
                zone: ShotZone::ALL
                    .get(usize::from(outcome >> ZONE_SHIFT))
                    .copied(),
                has_location: has_flag(FLAG_HAS_LOCATION),
                made: has_flag(FLAG_SUCCESS),
                assisted: has_flag(FLAG_ASSISTED),
            },
            KIND_FREE_THROW => PlayOutcome::FreeThrow {
                made: has_flag(FLAG_SUCCESS),
            },
            KIND_TURNOVER => PlayOutcome::Turnover,
            _ => PlayOutcome::Rebound {
                offensive: has_flag(FLAG_SUCCESS),
            },
        },
    }
}
