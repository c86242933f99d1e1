//! The reasons for which an update rejects input that parses correctly.

use onfloor_core::{GameId, GameIdentity, LeagueId};
use onfloor_io::ParseError;

#[derive(Debug, thiserror::Error)]
pub(super) enum InputRejection {
    #[error("the directory contains no data files")]
    EmptyDirectory,
    #[error(
        "game {game_id}: the game's league is {input_league} and the store's is {store_league}; a \
         store contains one league, so ingest {input_league} games into a second store"
    )]
    LeagueMismatch {
        game_id: GameId,
        store_league: LeagueId,
        input_league: LeagueId,
    },
    #[error(
        "game {game_id}: the file contains both {first_league} and {second_league} games; a store \
         contains one league, so split the file and use a second store"
    )]
    MixedLeagues {
        game_id: GameId,
        first_league: LeagueId,
        second_league: LeagueId,
    },
    #[error(
        "game {game_id}: these are another game's plays: they are between {identity}, and the \
         retained plays from {retained_file} are between {retained_identity}; if those are wrong, \
         forget that file"
    )]
    ConflictingPlays {
        game_id: GameId,
        identity: GameIdentity,
        retained_file: String,
        retained_identity: GameIdentity,
    },
    #[error(
        "game {game_id}: the stored game is now rejected ({reason}); forget whichever of the files \
         is wrong"
    )]
    StoredGameRejected { game_id: GameId, reason: String },
}

impl InputRejection {
    /// Converts the rejection to an error in the input named `file`.
    pub fn into_parse_error(self, file: &str) -> ParseError {
        ParseError::new(self).with_file(file)
    }
}
