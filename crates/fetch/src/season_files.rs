//! Downloads the files that cover a whole season: game lists, game logs, bios and tarballs.

use onfloor_core::{GameId, Severity};

use crate::{
    error::FetchError,
    report::GameListStatus,
    season_fetcher::{DownloadFailure, DownloadTarget, SeasonFetcher},
    settings::FileKind,
    source::{FetchSource, Service},
    validation::{ExpectedContent, ResponseContent},
};

/// The value of the `{po}` placeholder in the path of a playoff tarball.
const PLAYOFF_SUFFIX: &str = "_po";

impl SeasonFetcher<'_> {
    /// Downloads the source's season-wide files. Failed requests are added to `self.report`.
    ///
    /// # Errors
    ///
    /// Returns [`FetchError::CacheIo`] if the response cache cannot be read or written.
    pub fn fetch_season_files(&mut self) -> Result<(), FetchError> {
        match self.source {
            FetchSource::Archive => {
                self.fetch_archive_game_lists()?;
                self.fetch_reference_files(Service::ArchiveResponses, FileKind::PlayerLogs)?;
                self.fetch_reference_files(Service::ArchiveResponses, FileKind::Bios)?;
                self.report.has_tarball = self.fetch_tarball("")?;
                if self.report.has_tarball {
                    self.fetch_tarball(PLAYOFF_SUFFIX)?;
                }
            }
            FetchSource::Stats => {
                self.report.game_list_status =
                    self.fetch_reference_files(Service::Stats, FileKind::TeamLogs)?;
                // Game logs omit the Cup final.
                self.fetch_reference_files(Service::ArchiveResponses, FileKind::Schedule)?;
                self.fetch_reference_files(Service::Stats, FileKind::Bios)?;
            }
            FetchSource::Cdn | FetchSource::Site => {
                // The CDN has only the current season's schedule.
                self.report.game_list_status =
                    self.fetch_reference_files(Service::Cdn, FileKind::Schedule)?;
                if self.report.game_list_status != GameListStatus::Found {
                    self.fetch_archive_game_lists()?;
                }
                self.fetch_reference_files(Service::ArchiveResponses, FileKind::Bios)?;
            }
        }
        Ok(())
    }

    fn fetch_archive_game_lists(&mut self) -> Result<(), FetchError> {
        self.report.game_list_status =
            self.fetch_reference_files(Service::ArchiveResponses, FileKind::TeamLogs)?;
        self.fetch_reference_files(Service::ArchiveResponses, FileKind::Schedule)?;
        Ok(())
    }

    /// Downloads every configured file of `kind`. Returns the status of the first one, which is
    /// meaningful only if `kind` is a game list.
    fn fetch_reference_files(
        &mut self,
        service: Service,
        kind: FileKind,
    ) -> Result<GameListStatus, FetchError> {
        let mut first_status = GameListStatus::Failed;
        for (index, path) in self.expand_paths(service, kind).into_iter().enumerate() {
            let stem = format!("{kind}_{}_{}", self.season.end_year(), index + 1);
            let mut target =
                self.create_target(service, kind, path, stem, ExpectedContent::ReferenceData)?;
            let failure = self.download_file(&mut target)?;
            self.report_file(&target);

            let mut games = if kind.is_game_list() {
                self.read_content(&target)?.official_games
            } else {
                Vec::new()
            };
            let is_empty = games.is_empty();
            games.retain(|game| game.id.season() == self.season);
            if index == 0 {
                first_status = match &failure {
                    None if is_empty => GameListStatus::Empty,
                    None if games.is_empty() => GameListStatus::SeasonMismatch,
                    None => GameListStatus::Found,
                    Some(failure) if failure.error.is_not_found() => GameListStatus::NotFound,
                    Some(_) => GameListStatus::Failed,
                };
            }
            self.report.listed_games.extend(games);

            if let Some(failure) = failure {
                // The first path is the regular season's. The others often do not exist.
                let is_optional = index > 0
                    || (service == Service::ArchiveResponses && kind == FileKind::Schedule);
                self.report_reference_failure(&target, &failure, is_optional);
            }
        }
        Ok(first_status)
    }

    /// Returns the content of the cached version of `target`, which is empty unless it is valid.
    fn read_content(&self, target: &DownloadTarget<'_>) -> Result<ResponseContent, FetchError> {
        if target.is_cached
            && let Some(body) = target.file.read_latest_version()?
        {
            let file_name = target.file.file_name();
            let content = (self.fetcher.validator)(target.expected_content, &file_name, &body);
            return Ok(content.unwrap_or_default());
        }
        Ok(ResponseContent::default())
    }

    /// Returns the games in the cached tarball `target`. The metadata saves parsing it again.
    fn read_tarball_game_ids(
        &self,
        target: &DownloadTarget<'_>,
    ) -> Result<Vec<GameId>, FetchError> {
        let mut metadata = target.file.read_metadata();
        if metadata.game_ids.is_none() {
            metadata.game_ids = Some(self.read_content(target)?.game_ids);
            target.file.write_metadata(&metadata)?;
        }
        Ok(metadata.game_ids.unwrap_or_default())
    }

    fn report_reference_failure(
        &mut self,
        target: &DownloadTarget<'_>,
        failure: &DownloadFailure,
        is_optional: bool,
    ) {
        let DownloadTarget { service, kind, .. } = *target;
        let is_current_schedule = kind == FileKind::Schedule
            && self.season == self.season.league().get_season_for_date(self.fetcher.today);
        if is_optional && failure.error.is_not_found() && !is_current_schedule {
            return;
        }
        if is_optional || !kind.is_game_list() {
            self.report
                .warnings
                .push(failure.to_missing_data_warning(kind));
        } else if service == self.source.game_service()
            && self.circuit_breaker.is_open(service, kind)
        {
            self.report_source_stopped(failure);
        } else {
            self.report
                .recoverable_failures
                .push(failure.to_missing_data_warning(kind));
        }
    }

    /// Downloads the first configured tarball that exists, with `suffix` substituted for `{po}`.
    /// Returns whether an intact tarball is cached.
    fn fetch_tarball(&mut self, suffix: &str) -> Result<bool, FetchError> {
        let service = Service::ArchiveTarballs;
        let kind = FileKind::Tarballs;
        for template in self.expand_paths(service, kind) {
            let path = template.replace("{po}", suffix);
            let file_name = path.rsplit('/').next().unwrap_or(&path);
            let stem = file_name.trim_end_matches(".tar.xz").to_owned();
            let mut target =
                self.create_target(service, kind, path, stem, ExpectedContent::SeasonGames)?;
            let failure = self.download_file(&mut target)?;
            self.report_file(&target);
            match failure {
                Some(failure) if failure.error.is_not_found() && !target.is_cached => continue,
                Some(failure) if failure.error.is_not_found() => {}
                None => {}
                Some(failure)
                    if failure.error.is_file_specific() && !failure.error.is_unavailable() =>
                {
                    let diagnostic = failure
                        .to_diagnostic(Severity::Error, "the tarball was not stored")
                        .with_advice(self.build_retry_advice());
                    self.report.errors.push(diagnostic);
                }
                Some(failure) => self.report_source_stopped(&failure),
            }
            if target.is_cached {
                let game_ids = self.read_tarball_game_ids(&target)?;
                self.report.game_ids.extend(game_ids);
            }
            return Ok(target.is_cached);
        }
        Ok(false)
    }
}
