//! Groups the rows of a play-by-play table into games.

use onfloor_core::{GameId, PlayByPlay, SourceFile};
use onfloor_io::{ColumnIndex, ParseError, RowSink, TableHeader, TableRow};
use rustc_hash::FxHashMap;

use super::{
    feed_parser::FeedParser, file_name::parse_game_id_from_file_name,
    game_builder::PlayByPlayBuilder,
};
use crate::{
    is_nearly_finished,
    parse::{
        error::{ContentError, add_game_context},
        feeds::get_feed_capabilities,
        parsed_file::ParsedFile,
        table_parser::{ParseContext, ParserResult, TableParser},
    },
};

/// The smallest id with ten significant digits. An invalid id this large belongs to another league.
const MIN_OTHER_LEAGUE_ID: u64 = 1_000_000_000;

/// Creates the table parser for a play-by-play table in the feed `F`.
pub(in crate::parse) fn create_feed_parser<'a, F: FeedParser + 'a>(
    header: &TableHeader,
    context: ParseContext<'a>,
) -> ParserResult<'a> {
    Ok(Box::new(GameCollector {
        feed_parser: F::new(header)?,
        context,
        id_column: header.find_column("GAME_ID"),
        games: Vec::new(),
        indices_by_id: FxHashMap::default(),
        current_game: None,
        other_league_error: None,
    }))
}

/// A game's builder and parser state, or the error that invalidated the game.
type GameProgress<F> = Result<(PlayByPlayBuilder, <F as FeedParser>::GameState), ParseError>;

/// The games of one table. An invalid row invalidates only its own game.
struct GameCollector<'a, F: FeedParser> {
    feed_parser: F,
    context: ParseContext<'a>,
    id_column: ColumnIndex,
    games: Vec<(GameId, GameProgress<F>)>,
    indices_by_id: FxHashMap<GameId, usize>,
    /// The last valid id cell and its index in `games`. A game's rows are usually consecutive.
    current_game: Option<(String, usize)>,
    other_league_error: Option<ParseError>,
}

impl<F: FeedParser> GameCollector<'_, F> {
    /// Returns the index in `games` of the game that `row` belongs to, adding the game if it is
    /// new.
    fn resolve_game_index(&mut self, row: &TableRow<'_>) -> Result<usize, ParseError> {
        let id_text = row.text(self.id_column);
        if let Some((current_text, index)) = &self.current_game
            && current_text == id_text
        {
            return Ok(*index);
        }
        let id = self.parse_game_id(row)?;
        let index = *self.indices_by_id.entry(id).or_insert_with_key(|id| {
            let progress = Ok((PlayByPlayBuilder::new(id), F::GameState::default()));
            self.games.push((id.clone(), progress));
            self.games.len() - 1
        });
        self.current_game = Some((id_text.into(), index));
        Ok(index)
    }

    fn parse_game_id(&self, row: &TableRow<'_>) -> Result<GameId, ParseError> {
        if let Some(id) = self.feed_parser.parse_game_id(row) {
            id
        } else if self.id_column.is_present() {
            row.require_value(self.id_column, row.parse_value(self.id_column))
        } else if let Some(id_text) = self.context.game_id {
            id_text.parse().map_err(ParseError::new)
        } else {
            parse_game_id_from_file_name(self.context.file)
        }
    }

    /// Attributes an invalid game id to another league, or otherwise to the current game.
    fn handle_id_error(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        if let Ok(Some(MIN_OTHER_LEAGUE_ID..)) = row.parse_integer::<u64>(self.id_column) {
            self.other_league_error.get_or_insert(error);
        } else if let Some((_, index)) = self.current_game {
            self.games[index].1 = Err(error);
        } else {
            return Err(error);
        }
        Ok(())
    }
}

impl<F: FeedParser> RowSink for GameCollector<'_, F> {
    fn write_row(&mut self, row: &TableRow<'_>) -> Result<(), ParseError> {
        let index = match self.resolve_game_index(row) {
            Ok(index) => index,
            Err(error) => return self.handle_id_error(row, error),
        };
        let progress = &mut self.games[index].1;
        let Ok((builder, state)) = progress else {
            return Ok(());
        };
        let max_events = self.context.limits.events_per_game;
        if builder.events.len() >= max_events {
            let cause = ContentError::TooManyEvents { max_events };
            return Err(row.create_error(self.id_column, cause));
        }
        if let Err(error) = self.feed_parser.parse_row(row, builder, state) {
            *progress = Err(error);
        }
        Ok(())
    }

    fn reject_row(&mut self, row: &TableRow<'_>, error: ParseError) -> Result<(), ParseError> {
        match self.resolve_game_index(row) {
            Ok(index) => self.games[index].1 = Err(error),
            Err(_) => self.handle_id_error(row, error)?,
        }
        Ok(())
    }
}

impl<F: FeedParser> TableParser for GameCollector<'_, F> {
    fn finish(self: Box<Self>) -> Result<ParsedFile, ParseError> {
        let Some(last_index) = self.games.len().checked_sub(1) else {
            return Err(self
                .other_league_error
                .unwrap_or_else(|| ContentError::NoPlays.into()));
        };
        let mut parsed = ParsedFile {
            errors: Vec::from_iter(self.other_league_error),
            ..ParsedFile::default()
        };
        for (index, (id, progress)) in self.games.into_iter().enumerate() {
            let mut result = progress.and_then(|(mut builder, state)| {
                self.feed_parser.finish_game(&mut builder, state)?;
                builder.build(id.clone(), F::FEED)
            });
            // File truncation affects only the last game. The audit handles other unfinished games.
            if index == last_index && get_feed_capabilities(F::FEED).has_end_markers {
                result = result.and_then(reject_truncated_game);
            }
            match result {
                Ok(game) => parsed.games.push((game, SourceFile::default())),
                Err(error) => parsed.errors.push(add_game_context(error, id)),
            }
        }
        Ok(parsed)
    }
}

/// Rejects `game` if it stops before the last minute. A shorter gap is accepted, because the
/// official score may show that no points are missing.
fn reject_truncated_game(game: PlayByPlay) -> Result<PlayByPlay, ParseError> {
    match game.events.last() {
        Some(last_event) if !is_nearly_finished(&game) => {
            Err(ParseError::from(ContentError::TruncatedGame {
                period: last_event.period,
                clock: last_event.clock,
            }))
        }
        _ => Ok(game),
    }
}
