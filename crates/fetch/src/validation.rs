//! The callback that checks a response body before it is cached.

use onfloor_core::{GameId, OfficialGame};

/// The content that a response must have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExpectedContent<'a> {
    /// The complete play-by-play of the game with this id.
    Game(&'a GameId),
    /// The play-by-play of a season.
    SeasonGames,
    /// A schedule, game log, box score or bio table.
    ReferenceData,
}

/// The reason that a [`ResponseValidator`] rejected a body.
pub type ValidationError = Box<dyn std::error::Error + Send + Sync>;

/// The games in a valid response.
#[derive(Debug, Default)]
pub struct ResponseContent {
    /// The official game records.
    pub official_games: Vec<OfficialGame>,
    /// The games whose play-by-play reaches the end of the game.
    pub game_ids: Vec<GameId>,
}

/// Checks a response, given its expected content, its file name and its body.
pub type ResponseValidator<'a> =
    dyn Fn(ExpectedContent<'_>, &str, &[u8]) -> Result<ResponseContent, ValidationError> + 'a;
