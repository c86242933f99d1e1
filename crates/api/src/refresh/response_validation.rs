//! Checks that a response parses and has the expected content, before it is cached.

use onfloor_core::GameId;
use onfloor_fetch::{ExpectedContent, ResponseContent};
use onfloor_ingest::InputLimits;
use onfloor_io::{ParseError, pluralize};

/// The reason that a response is rejected. The fetcher prefixes it with the URL.
#[derive(Debug, thiserror::Error)]
pub(super) enum ResponseError {
    #[error(transparent)]
    Parse(ParseError),
    #[error(
        "the response contains no completed game {game_id} (found {})",
        pluralize(*game_count, "game")
    )]
    GameNotFound { game_id: GameId, game_count: usize },
    #[error("the response contains no play-by-play")]
    NoGames,
    #[error(
        "expected reference data, but the response contains the play-by-play of {}",
        pluralize(*game_count, "game")
    )]
    UnexpectedGames { game_count: usize },
}

impl From<ParseError> for ResponseError {
    /// Removes the file name from `error`, because the URL identifies the response.
    fn from(mut error: ParseError) -> Self {
        error.file.clear();
        Self::Parse(error)
    }
}

/// Parses `body`, and returns its games if it has the `expected` content.
pub(super) fn validate_response(
    limits: &InputLimits,
    expected: ExpectedContent<'_>,
    file_name: &str,
    body: &[u8],
) -> Result<ResponseContent, ResponseError> {
    let parsed = onfloor_ingest::parse_reader(file_name, body, limits)?;
    let game_count = parsed.games.len();
    let is_valid = match expected {
        ExpectedContent::Game(game_id) => parsed
            .games
            .iter()
            .any(|(game, _)| game.id == *game_id && onfloor_ingest::is_finished(game)),
        ExpectedContent::SeasonGames => game_count > 0,
        ExpectedContent::ReferenceData => {
            game_count == 0 && (parsed.errors.is_empty() || parsed.official.len() > 1)
        }
    };
    if is_valid {
        let games = parsed.games.into_iter().map(|(game, _)| game);
        return Ok(ResponseContent {
            official_games: parsed.official,
            game_ids: games
                .filter(onfloor_ingest::is_nearly_finished)
                .map(|game| game.id)
                .collect(),
        });
    }
    if let Some(error) = parsed.errors.into_iter().next() {
        return Err(error.into());
    }
    Err(match expected {
        ExpectedContent::Game(game_id) => ResponseError::GameNotFound {
            game_id: game_id.clone(),
            game_count,
        },
        ExpectedContent::SeasonGames => ResponseError::NoGames,
        ExpectedContent::ReferenceData => ResponseError::UnexpectedGames { game_count },
    })
}
