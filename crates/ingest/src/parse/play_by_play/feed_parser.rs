//! The trait that each play-by-play feed implements.

use onfloor_core::{Feed, GameId};
use onfloor_io::{ParseError, TableHeader, TableRow};

use super::game_builder::PlayByPlayBuilder;

/// Converts the rows of one feed to events.
pub(in crate::parse) trait FeedParser: Sized {
    const FEED: Feed;
    /// The state that the parser carries between the rows of one game.
    type GameState: Default;

    /// Looks up the feed's columns in `header`.
    fn new(header: &TableHeader) -> Result<Self, ParseError>;

    /// Derives the game id from `row`, for a feed that does not use the league's game ids.
    fn parse_game_id(&self, _row: &TableRow<'_>) -> Option<Result<GameId, ParseError>> {
        None
    }

    /// Adds the events and participants of `row` to `builder`.
    fn parse_row(
        &self,
        row: &TableRow<'_>,
        builder: &mut PlayByPlayBuilder,
        state: &mut Self::GameState,
    ) -> Result<(), ParseError>;

    /// Completes the events of `builder` with what only the entire game shows.
    fn finish_game(
        &self,
        _builder: &mut PlayByPlayBuilder,
        _state: Self::GameState,
    ) -> Result<(), ParseError> {
        Ok(())
    }
}
