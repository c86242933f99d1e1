//! The policy for downloading one season: which sources to try, which games to request from each,
//! and whether the season is complete.

use std::collections::BTreeMap;

use onfloor_core::{AuditStatus, Date, GameHeader, GameId, OfficialGame, Season, SeasonType};

use crate::{
    game_files::GameRequirement,
    overdue_games::list_overdue_games,
    report::{DownloadReport, GameListStatus},
    source::FetchSource,
};

/// A finished season may lack one in this many games. More indicates an incomplete tarball.
const GAMES_PER_TOLERATED_GAP: usize = 20;

/// The quality of the stored version of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StoredGameStatus {
    /// The game passed the audit, with or without repairs.
    Valid,
    /// The lineups of some period are unresolved, which another feed is unlikely to change.
    Partial,
    /// The game is rejected, or its points do not sum to the official score.
    Invalid,
}

impl From<&GameHeader> for StoredGameStatus {
    fn from(header: &GameHeader) -> Self {
        match header.status {
            AuditStatus::Accepted | AuditStatus::Repaired => Self::Valid,
            AuditStatus::Partial if header.periods_dropped > 0 => Self::Partial,
            AuditStatus::Partial | AuditStatus::Rejected => Self::Invalid,
        }
    }
}

/// The state of one season's download over all sources, which determines what to request next.
///
/// It performs no I/O. The caller downloads from each source that the plan
/// [needs](Self::needs_source), and updates the plan after each step.
#[derive(Debug)]
pub struct SeasonPlan {
    season: Season,
    today: Date,
    /// Whether the season can still have new games.
    is_current: bool,
    /// The only source to use, if the caller chose one.
    requested_source: Option<FetchSource>,
    listed_games: BTreeMap<GameId, OfficialGame>,
    stored_games: BTreeMap<GameId, StoredGameStatus>,
    reports: Vec<(FetchSource, DownloadReport)>,
}

impl SeasonPlan {
    /// Creates the plan of `season` as of `today`. With `requested_source`, it uses only that one.
    pub fn new(season: Season, requested_source: Option<FetchSource>, today: Date) -> Self {
        Self {
            season,
            today,
            is_current: season == season.league().get_season_for_date(today),
            requested_source,
            listed_games: BTreeMap::new(),
            stored_games: BTreeMap::new(),
            reports: Vec::new(),
        }
    }

    /// Returns the season.
    pub fn season(&self) -> Season {
        self.season
    }

    /// Returns the status of each game that is stored or, if nothing is ingested, downloaded.
    pub fn stored_games(&self) -> &BTreeMap<GameId, StoredGameStatus> {
        &self.stored_games
    }

    /// Returns the report of each source that has finished, in order.
    pub fn reports(&self) -> &[(FetchSource, DownloadReport)] {
        &self.reports
    }

    /// Replaces the listed and the stored games with the store's, after an ingest.
    pub fn update_from_store<'a>(
        &mut self,
        official_games: impl Iterator<Item = &'a OfficialGame>,
        headers: impl Iterator<Item = &'a GameHeader>,
    ) {
        self.listed_games = official_games
            .map(|game| (game.id.clone(), game.clone()))
            .collect();
        self.stored_games = headers
            .map(|header| (header.id.clone(), header.into()))
            .collect();
    }

    /// Takes the listed games from `report`, for a caller that does not ingest. Every downloaded
    /// game is assumed to be valid.
    pub fn update_from_download(&mut self, report: &mut DownloadReport) {
        for game in report.listed_games.drain(..) {
            let listed_game = self
                .listed_games
                .entry(game.id.clone())
                .or_insert_with(|| game.clone());
            // A stale schedule must not undo the evidence that a game was played.
            if game.is_played() || !listed_game.is_played() {
                listed_game.merge(game);
            }
        }
        for game_id in &report.game_ids {
            self.stored_games
                .insert(game_id.clone(), StoredGameStatus::Valid);
        }
    }

    /// Records the final `report` of `source`.
    pub fn add_report(&mut self, source: FetchSource, report: DownloadReport) {
        self.reports.push((source, report));
    }

    /// Returns whether to download from `source`: it is the requested one or, if there is none, it
    /// covers the season and the season is incomplete.
    pub fn needs_source(&self, source: FetchSource) -> bool {
        match self.requested_source {
            Some(requested) => requested == source,
            None => {
                FetchSource::list_for_season(self.season).contains(&source) && !self.is_complete()
            }
        }
    }

    /// Lists each played game with what `source` must provide for it. A requested source provides
    /// every game, unless it is the archive, whose tarballs already do.
    pub fn list_requirements(&self, source: FetchSource) -> Vec<(OfficialGame, GameRequirement)> {
        let is_requested = self.requested_source.is_some();
        let is_archive = source == FetchSource::Archive;
        let get_requirement = |game: &OfficialGame| match self.stored_games.get(&game.id) {
            None => GameRequirement::Missing,
            Some(StoredGameStatus::Invalid) => GameRequirement::Replacement,
            Some(StoredGameStatus::Partial) if is_requested || is_archive => {
                GameRequirement::Replacement
            }
            Some(_) if is_requested && !is_archive => GameRequirement::Missing,
            Some(_) => GameRequirement::Satisfied,
        };
        let mut requirements: Vec<_> = self
            .iter_played_games()
            .map(|game| (game.clone(), get_requirement(game)))
            .collect();
        // Missing games come first, in case the source stops responding.
        requirements.sort_by_key(|&(_, requirement)| requirement != GameRequirement::Missing);
        requirements
    }

    /// Iterates over the games that were played and are not stored.
    pub fn iter_missing_games(&self) -> impl Iterator<Item = &GameId> {
        self.iter_played_games()
            .map(|game| &game.id)
            .filter(|game_id| !self.stored_games.contains_key(game_id))
    }

    /// Lists the date and id of each scheduled game that follows the latest known result, although
    /// it should have been played at least two days ago. They are sorted by date.
    pub fn list_overdue_games(&self) -> Vec<(Date, &GameId)> {
        let mut overdue_games = list_overdue_games(&self.listed_games, self.today);
        overdue_games.retain(|(_, game_id)| !self.stored_games.contains_key(game_id));
        overdue_games
    }

    /// Returns whether games of several days are overdue. Those of one day may have been postponed.
    pub fn is_stalled(&self) -> bool {
        self.list_overdue_games()
            .windows(2)
            .any(|pair| pair[0].0 != pair[1].0)
    }

    /// Returns whether the next source must provide its list of games.
    pub fn needs_game_list(&self) -> bool {
        !self.has_game_list() || !self.list_overdue_games().is_empty()
    }

    /// Returns whether no game has been played, and none is overdue.
    pub fn is_before_first_game(&self) -> bool {
        self.has_no_results() && self.list_overdue_games().is_empty()
    }

    /// Returns whether the season's game log is empty, and there is no other evidence of a game.
    fn has_no_results(&self) -> bool {
        self.has_report(|report| report.game_list_status == GameListStatus::Empty)
            && !self.has_report(|report| report.has_tarball)
            && self.iter_played_games().next().is_none()
    }

    /// Returns whether the season's games are known. For a finished season whose source has no game
    /// list, the tarball is sufficient.
    pub fn has_game_list(&self) -> bool {
        let has_only_tarball = |report: &DownloadReport| {
            report.has_tarball
                && matches!(
                    report.game_list_status,
                    GameListStatus::NotFound | GameListStatus::Empty
                )
        };
        self.has_report(|report| report.game_list_status == GameListStatus::Found)
            || self.has_no_results()
            || (!self.is_current && self.has_report(has_only_tarball))
    }

    /// Returns whether a failure may have left games undownloaded.
    pub fn has_failed(&self) -> bool {
        let has_first_source_stopped = self
            .reports
            .first()
            .is_some_and(|(_, report)| report.stopped);
        !self.has_game_list()
            || self.has_report(|report| !report.errors.is_empty())
            || (self.requested_source.is_some() && has_first_source_stopped)
            || self.is_stalled()
            || !self.tolerates_missing_games()
    }

    /// Returns whether every missing game is one that the archive will never have, so that all
    /// later runs would fail too: a Cup final, or one of a few that a finished season lacks.
    fn tolerates_missing_games(&self) -> bool {
        let is_not_found = |game_id: &GameId| {
            self.reports.iter().any(|(source, report)| {
                *source == FetchSource::Archive && report.not_found_ids.contains(game_id)
            })
        };
        let max_gap_count = if !self.is_current && self.has_report(|report| report.has_tarball) {
            self.iter_played_games()
                .count()
                .div_ceil(GAMES_PER_TOLERATED_GAP)
        } else {
            0
        };
        let gaps = self
            .iter_missing_games()
            .filter(|game_id| game_id.season_type() != SeasonType::CupFinal);
        gaps.count() <= max_gap_count && self.iter_missing_games().all(is_not_found)
    }

    /// Returns whether another source has nothing to add.
    fn is_complete(&self) -> bool {
        !self.needs_game_list()
            && self.iter_played_games().all(|game| {
                self.stored_games
                    .get(&game.id)
                    .is_some_and(|&status| status != StoredGameStatus::Invalid)
            })
    }

    fn has_report(&self, predicate: impl Fn(&DownloadReport) -> bool) -> bool {
        self.reports.iter().any(|(_, report)| predicate(report))
    }

    fn iter_played_games(&self) -> impl Iterator<Item = &OfficialGame> {
        self.listed_games
            .values()
            .filter(|game| game.is_played() && game.id.season_type().is_competitive())
    }
}
