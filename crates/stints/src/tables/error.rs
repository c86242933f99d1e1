//! The errors of the table readers.

use onfloor_core::GameId;

use super::version::{FORMAT_VERSION, FORMAT_VERSION_KEY};

/// Why the bytes of a Parquet file are not a valid table.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// The bytes are not valid Parquet.
    #[error("invalid Parquet data: {cause}")]
    InvalidParquet {
        /// The decoder's error.
        #[from]
        cause: parquet::errors::ParquetError,
    },
    /// The file's metadata has no valid format version.
    #[error("the metadata key `{FORMAT_VERSION_KEY}` is missing or is not an integer")]
    MissingVersion,
    /// A later release wrote the file.
    #[error("format version {version} is newer than the supported version {FORMAT_VERSION}")]
    UnsupportedVersion {
        /// The file's format version.
        version: u32,
    },
    /// A required column is absent or has another Arrow type.
    #[error("column `{column}` is missing or has an unexpected type")]
    InvalidColumn {
        /// The column's name.
        column: String,
    },
    /// A string cell cannot be parsed.
    #[error("column `{column}` has the invalid value `{value}` in row {row}")]
    InvalidValue {
        /// The column's name.
        column: String,
        /// The zero-based row index.
        row: usize,
        /// The cell's text.
        value: String,
    },
    /// A lineup column has a list that is not 5 player ids.
    #[error("column `{column}` does not contain lists of 5 player ids")]
    InvalidLineup {
        /// The column's name.
        column: String,
    },
    /// A row refers to a game that has no header.
    #[error("game {game_id} is not in the `games` table")]
    UnknownGame {
        /// The value of the row's `game_id` column.
        game_id: String,
    },
    /// The play index does not have one row for each header, in the same order.
    #[error(
        "the {row_count} game ids of the play index differ from the {game_count} of the `games` \
         table"
    )]
    GameListMismatch {
        /// The number of rows in the play index.
        row_count: usize,
        /// The number of headers.
        game_count: usize,
    },
    /// A possession or play refers to a stint that its game does not have.
    #[error("a row of game {game_id} refers to stint {stint_index} of {stint_count}")]
    StintOutOfRange {
        /// The game's id.
        game_id: GameId,
        /// The row's zero-based stint index.
        stint_index: u16,
        /// The number of stints in the game.
        stint_count: usize,
    },
}
