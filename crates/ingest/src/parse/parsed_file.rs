//! The output of the parsers.

use onfloor_core::{
    Diagnostic, GameId, OfficialGame, PlayByPlay, Player, Season, Severity, SourceFile,
};
use onfloor_io::ParseError;

use crate::RosterEntry;

/// One row of a player list or bio table.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayerRecord {
    /// The player's attributes in this row.
    pub player: Player,
    /// The season of the league response that contains the row, if any. The name is then the
    /// league's spelling in that season.
    pub response_season: Option<Season>,
}

/// Everything parsed from one file.
#[derive(Debug, Default)]
pub struct ParsedFile {
    /// The play-by-play of each game, with its source.
    pub games: Vec<(PlayByPlay, SourceFile)>,
    /// The games in box scores, logs, schedules and game lists.
    pub official: Vec<OfficialGame>,
    /// The team of each player in each game of `official`.
    pub rosters: Vec<(GameId, RosterEntry)>,
    /// The rows of player lists and bio tables.
    pub players: Vec<PlayerRecord>,
    /// The errors of individual games or archive members, which the other fields omit.
    pub errors: Vec<ParseError>,
    /// The rows and values that were skipped. Each message begins with the file and location.
    pub warnings: Vec<Diagnostic>,
    /// The SHA-256 digest of the entire file, in hexadecimal.
    pub sha256: String,
}

impl ParsedFile {
    /// Moves the content of `part` into `self`, setting `file` on games and errors that lack one.
    pub(super) fn append(&mut self, part: ParsedFile, file: &str) {
        for (game, mut source) in part.games {
            if source.file.is_empty() {
                source.file = file.into();
            }
            self.games.push((game, source));
        }
        self.official.extend(part.official);
        self.rosters.extend(part.rosters);
        self.players.extend(part.players);
        self.warnings.extend(part.warnings);
        self.errors
            .extend(part.errors.into_iter().map(|error| error.with_file(file)));
    }

    /// Records that data in `file` was skipped because of `error`.
    pub(super) fn add_warning(&mut self, error: ParseError, file: &str) {
        let message = error.with_file(file).to_string();
        self.warnings
            .push(Diagnostic::new(Severity::Warning, message));
    }
}
