//! The result of fetching one season from one source.

use std::path::PathBuf;

use onfloor_core::{Diagnostic, GameId, OfficialGame};

use crate::response_cache::FileVersions;

/// The result of requesting a season's game list: its schedule or team game log.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum GameListStatus {
    /// The list contains games of the requested season.
    Found,
    /// The list contains no games, as before opening night.
    Empty,
    /// The list contains only games of other seasons.
    SeasonMismatch,
    /// The source has no such file.
    NotFound,
    /// The request failed or was not sent.
    #[default]
    Failed,
}

/// The files and failures from fetching one season from one source.
#[derive(Debug, Default)]
pub struct DownloadReport {
    /// The season's cached files, with season-wide reference data first.
    pub files: Vec<FileVersions>,
    /// The versions of season-wide files that precede the latest two.
    pub superseded_paths: Vec<PathBuf>,
    /// The number of `files` that are new or changed.
    pub downloaded_count: usize,
    /// The result of requesting the game list.
    pub game_list_status: GameListStatus,
    /// The season's games in the schedules and team game logs.
    pub listed_games: Vec<OfficialGame>,
    /// Whether `files` includes a regular-season tarball.
    pub has_tarball: bool,
    /// The games whose play-by-play is in `files`.
    pub game_ids: Vec<GameId>,
    /// The games for which the source responded that it has no play-by-play.
    pub not_found_ids: Vec<GameId>,
    /// Failed requests for optional reference data, each with its effect on the results.
    pub warnings: Vec<Diagnostic>,
    /// Failed requests for game lists and games, which another source may provide.
    pub recoverable_failures: Vec<Diagnostic>,
    /// Missing games that were not requested because of earlier failures.
    pub skipped: Vec<Diagnostic>,
    /// Tarballs whose download failed or whose content is invalid.
    pub errors: Vec<Diagnostic>,
    /// Whether requests stopped because the source denied access or kept failing.
    pub stopped: bool,
}
