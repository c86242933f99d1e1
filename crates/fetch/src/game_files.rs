//! Downloads per-game files: play-by-play and box scores.

use onfloor_core::{Date, Diagnostic, HomeAway, OfficialGame, Severity, Stat};

use crate::{
    error::FetchError,
    request_error::HttpRequestError,
    season_fetcher::{DownloadFailure, DownloadTarget, SeasonFetcher},
    settings::FileKind,
    source::Service,
    validation::ExpectedContent,
};

/// What the store requires from a source for one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameRequirement {
    /// The stored game is valid. It is refreshed only if this source has provided it before.
    Satisfied,
    /// The stored game is rejected or incomplete, and needs a replacement.
    Replacement,
    /// The game is not stored.
    Missing,
}

impl SeasonFetcher<'_> {
    /// Downloads the files of `games` that are missing or may have changed. Failed requests are
    /// added to `self.report`. Before each game, `on_progress` receives the number of games
    /// processed and the total.
    ///
    /// # Errors
    ///
    /// Returns [`FetchError::CacheIo`] if the response cache cannot be read or written.
    pub fn fetch_games(
        &mut self,
        games: &[(OfficialGame, GameRequirement)],
        on_progress: &dyn Fn(usize, usize),
    ) -> Result<(), FetchError> {
        let latest_game_date = games.iter().filter_map(|(game, _)| game.date).max();
        for (index, &(ref game, requirement)) in games.iter().enumerate() {
            on_progress(index, games.len());
            let Some(mut target) = self.create_game_target(FileKind::Plays, game)? else {
                break;
            };
            if requirement == GameRequirement::Satisfied && !target.file.has_versions() {
                continue;
            }
            if self.should_request(&target, game, requirement, latest_game_date)?
                && let Some(failure) = self.download_file(&mut target)?
            {
                self.report_game_failure(&target, game, requirement, &failure);
            }
            self.report_file(&target);
            if target.is_cached {
                self.report.game_ids.push(game.id.clone());
                self.fetch_box_score(game, requirement, latest_game_date)?;
            }
        }
        Ok(())
    }

    /// Downloads the box scores of the `games` that failed the audit. Unlike a game log, a box
    /// score has the starters and exact playing times, which can resolve a period.
    ///
    /// # Errors
    ///
    /// Returns [`FetchError::CacheIo`] if the response cache cannot be read or written.
    pub fn fetch_failed_box_scores(
        &mut self,
        games: &[(OfficialGame, GameRequirement)],
    ) -> Result<(), FetchError> {
        let latest_game_date = games.iter().filter_map(|(game, _)| game.date).max();
        for (game, requirement) in games {
            if *requirement == GameRequirement::Replacement {
                self.fetch_box_score(game, *requirement, latest_game_date)?;
            }
        }
        Ok(())
    }

    fn fetch_box_score(
        &mut self,
        game: &OfficialGame,
        requirement: GameRequirement,
        latest_game_date: Option<Date>,
    ) -> Result<(), FetchError> {
        if self.box_score_ids.contains(&game.id) {
            return Ok(());
        }
        let Some(mut target) = self.create_game_target(FileKind::BoxScore, game)? else {
            return Ok(());
        };
        // The archive's game logs have the minutes of every game except the play-in and Cup final.
        let has_log = target.service == Service::ArchiveResponses && !game.players.is_empty();
        if has_log && requirement != GameRequirement::Replacement && !target.file.has_versions() {
            return Ok(());
        }
        self.box_score_ids.insert(game.id.clone());
        if !self.report.stopped
            && self.should_request(&target, game, requirement, latest_game_date)?
            && let Some(failure) = self.download_file(&mut target)?
        {
            let is_absent = matches!(
                failure.error,
                HttpRequestError::NotFound { .. } | HttpRequestError::Skipped
            );
            if !(has_log && is_absent) {
                self.report
                    .warnings
                    .push(failure.to_missing_data_warning(FileKind::BoxScore));
            }
        }
        self.report_file(&target);
        Ok(())
    }

    /// Creates the target for the file of `kind` for `game`, if the source has a path for `kind`.
    fn create_game_target<'g>(
        &mut self,
        kind: FileKind,
        game: &'g OfficialGame,
    ) -> Result<Option<DownloadTarget<'g>>, FetchError> {
        let service = self.source.game_service();
        let Some(template) = self.expand_paths(service, kind).pop() else {
            return Ok(None);
        };
        // A game log has no home team for a neutral site, and nba.com accepts either order.
        let teams = game.venue.or_else(|| {
            Some(HomeAway {
                home: game.teams.first()?.team,
                away: game.teams.last()?.team,
            })
        });
        let tricodes = teams
            .map(|teams| teams.map(|team| team.as_str().to_lowercase()))
            .unwrap_or_default();
        let path = template
            .replace("{id}", game.id.as_str())
            .replace("{home}", &tricodes.home)
            .replace("{away}", &tricodes.away);
        let stem = format!("{kind}_{}", game.id);
        let expected_content = if kind == FileKind::Plays {
            ExpectedContent::Game(&game.id)
        } else {
            ExpectedContent::ReferenceData
        };
        self.create_target(service, kind, path, stem, expected_content)
            .map(Some)
    }

    /// Returns whether to request `target`, and records a changed official score in its metadata.
    ///
    /// The league corrects a game for `recent_days` after it is played. Sources take as long to
    /// reflect a change to the official score, and until then the stored game disagrees with it.
    fn should_request(
        &self,
        target: &DownloadTarget<'_>,
        game: &OfficialGame,
        requirement: GameRequirement,
        latest_game_date: Option<Date>,
    ) -> Result<bool, FetchError> {
        let today = self.fetcher.today;
        let window_hours = 24 * i64::from(self.fetcher.settings.recent_days);
        let is_within_window = |start: Date, end: Option<Date>| {
            end.is_none_or(|end| end.duration_since(start).as_hours() < window_hours)
        };
        let needs_replacement = requirement == GameRequirement::Replacement;
        let official_points: Vec<u16> = game
            .teams
            .iter()
            .filter_map(|totals| totals.box_score[Stat::Points])
            .collect();
        let mut metadata = target.file.read_metadata();
        let has_score_changed = needs_replacement && metadata.official_points != official_points;
        if has_score_changed {
            metadata.official_points = official_points;
            metadata.points_changed_date = Some(today);
            target.file.write_metadata(&metadata)?;
        }

        let is_recent = game
            .date
            .is_some_and(|date| is_within_window(date, latest_game_date));
        let is_recently_rescored = needs_replacement
            && metadata
                .points_changed_date
                .is_some_and(|date| has_score_changed || is_within_window(date, Some(today)));
        let is_final = if target.is_cached {
            game.date
                .is_none_or(|date| !is_within_window(date, metadata.last_checked_date))
        } else {
            // An unavailable file is requested again only while the game is missing.
            requirement != GameRequirement::Missing && metadata.is_unavailable
        };
        Ok(self.fetcher.recheck || is_recent || is_recently_rescored || !is_final)
    }

    fn report_game_failure(
        &mut self,
        target: &DownloadTarget<'_>,
        game: &OfficialGame,
        requirement: GameRequirement,
        failure: &DownloadFailure,
    ) {
        let is_missing = requirement == GameRequirement::Missing && !target.file.has_versions();
        if failure.error.is_not_found() {
            self.report.not_found_ids.push(game.id.clone());
        }
        match &failure.error {
            HttpRequestError::Skipped | HttpRequestError::NotFound { .. } if !is_missing => {}
            HttpRequestError::Skipped => {
                self.report
                    .skipped
                    .push(Diagnostic::new(Severity::Warning, failure.to_string()));
            }
            error
                if !error.is_not_found()
                    && self.circuit_breaker.is_open(target.service, target.kind) =>
            {
                self.report_source_stopped(failure);
            }
            _ => {
                let action = if is_missing { "stored" } else { "refreshed" };
                let diagnostic = failure
                    .to_diagnostic(
                        Severity::Warning,
                        &format!("game {} was not {action}", game.id),
                    )
                    .with_advice(self.build_retry_advice());
                self.report.recoverable_failures.push(diagnostic);
            }
        }
    }
}
