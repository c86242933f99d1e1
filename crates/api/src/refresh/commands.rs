//! The entry points of `fetch` and `refresh`, and their reports.

use onfloor_core::{Diagnostic, GameId, Severity};
use onfloor_fetch::{DownloadReport, SeasonPlan, StoredGameStatus};
use onfloor_io::pluralize;
use onfloor_render::TableBuilder;
use onfloor_store::GameChange;

use super::request::FetchRequest;
use crate::{
    commands::audit::create_audit_error,
    error::{CheckError, Error, PartialResult, Result},
    store::Store,
};

/// The maximum number of game ids in one log line.
const MAX_LOGGED_IDS: usize = 20;

impl Store {
    /// Downloads play-by-play and reference files into the store's directory `raw`, without
    /// ingesting them. A failed download is reported to the observer and in the result's `error`.
    ///
    /// # Errors
    /// Fails if `request` is invalid, the store or the response cache cannot be written, or this
    /// handle has a cutoff.
    pub fn fetch_seasons(&self, request: &FetchRequest) -> Result<PartialResult> {
        // An invalid request must not create the store.
        request.resolve_seasons(self)?;
        let _write_lock = self.open_writer()?;
        let plans = self.fetch_with_fallback(request, None)?;
        self.delete_superseded_files(&plans)?;
        let rows: Vec<_> = plans
            .iter()
            .flat_map(|plan| {
                plan.reports()
                    .iter()
                    .map(|(source, report)| (plan.season(), source, report))
            })
            .collect();
        let caption = format!("Files in {}.", self.raw_directory().display());
        let table = TableBuilder::with_caption(caption, &rows)
            .column("season", |(season, ..)| *season)
            .column("source", |(_, source, _)| source.to_string())
            .column("files", |(.., report)| report.files.len())
            .column("downloaded", |(.., report)| report.downloaded_count)
            .column("failed", |(.., report)| {
                report.errors.len() + report.recoverable_failures.len() + report.skipped.len()
            })
            .build();
        let error = self.report_downloads(&plans);
        self.log_missing_games(&plans);
        Ok(PartialResult {
            value: table,
            error,
        })
    }

    /// Downloads, ingests and audits the files that changed.
    ///
    /// A failed download or an invalid file is reported to the observer and in the result's
    /// `error`. With `strict`, so is a partial, rejected or missing game.
    ///
    /// # Errors
    /// Fails if `request` is invalid, the store or the response cache cannot be written, the
    /// settings conflict with the store's rules, or this handle has a cutoff.
    pub fn refresh_seasons(&self, request: &FetchRequest, strict: bool) -> Result<PartialResult> {
        // An invalid request must not create the store.
        request.resolve_seasons(self)?;
        let (plans, report) =
            self.apply_update(|update| self.fetch_with_fallback(request, Some(update)))?;
        {
            let _write_lock = self.open_writer()?;
            self.delete_superseded_files(&plans)?;
        }
        let import_result = self.report_import(&report, strict);
        let fetch_error = self.report_downloads(&plans);
        for (label, logged_change) in [
            ("new", GameChange::New),
            ("corrected", GameChange::Corrected),
        ] {
            let games = report
                .games
                .iter()
                .filter(|(_, (change, _))| *change == logged_change);
            self.log_game_ids(label, games.map(|(game_id, _)| game_id));
        }
        let game_count = self.log_missing_games(&plans);
        let failed_games: Vec<_> = plans
            .iter()
            .flat_map(SeasonPlan::stored_games)
            .filter(|(_, status)| **status != StoredGameStatus::Valid)
            .collect();
        let invalid_games = failed_games
            .iter()
            .filter(|(_, status)| **status == StoredGameStatus::Invalid);
        self.log_game_ids(
            "rejected, or inconsistent with the official score",
            invalid_games.map(|&(game_id, _)| game_id),
        );

        let audit_error = create_audit_error(failed_games.len()).filter(|_| strict);
        let missing_error =
            (strict && game_count > 0).then(|| CheckError::GamesMissing { game_count }.into());
        Ok(PartialResult {
            value: import_result.value,
            error: import_result
                .error
                .or(audit_error)
                .or(fetch_error)
                .or(missing_error),
        })
    }

    /// Logs the games of `plans` that were played or are overdue but are not stored, and returns
    /// their number.
    fn log_missing_games(&self, plans: &[SeasonPlan]) -> usize {
        let missing_ids = plans.iter().flat_map(SeasonPlan::iter_missing_games);
        let overdue_games = plans.iter().flat_map(SeasonPlan::list_overdue_games);
        self.log_game_ids("missing against the schedule", missing_ids)
            + self.log_game_ids("overdue", overdue_games.map(|(_, game_id)| game_id))
    }

    /// Logs the number of `game_ids` and the first few on one line, unless there are none.
    /// Returns that number.
    fn log_game_ids<'a>(&self, label: &str, game_ids: impl Iterator<Item = &'a GameId>) -> usize {
        let mut ids: Vec<&str> = game_ids.map(GameId::as_str).collect();
        let game_count = ids.len();
        if game_count > MAX_LOGGED_IDS {
            ids.truncate(MAX_LOGGED_IDS);
            ids.push("...");
        }
        if game_count > 0 {
            self.log(
                Severity::Info,
                format!("{label} ({game_count}): {}", ids.join(" ")),
            );
        }
        game_count
    }

    /// Logs the failed downloads of `plans`, and returns an error if any season is incomplete.
    fn report_downloads(&self, plans: &[SeasonPlan]) -> Option<Error> {
        let mut failed_seasons = Vec::new();
        for plan in plans {
            let season = plan.season();
            if plan.is_before_first_game() {
                self.log(
                    Severity::Note,
                    format!("{season} has not begun: its game log is empty"),
                );
                continue;
            }
            let has_failed = plan.has_failed();
            for (_, report) in plan.reports() {
                self.log_download_failures(report, has_failed);
            }
            if !plan.has_game_list() {
                self.log(
                    Severity::Error,
                    format!(
                        "the game list of {season} could not be downloaded, so no new games were \
                         fetched"
                    ),
                );
            }
            self.log_overdue_games(plan);
            if has_failed {
                failed_seasons.push(season);
            }
        }
        (!failed_seasons.is_empty()).then_some(Error::FetchIncomplete {
            seasons: failed_seasons,
        })
    }

    fn log_overdue_games(&self, plan: &SeasonPlan) {
        let overdue_games = plan.list_overdue_games();
        let Some((first_date, _)) = overdue_games.first() else {
            return;
        };
        let (severity, cause) = if plan.is_stalled() {
            (Severity::Error, "the sources have stopped updating")
        } else {
            (
                Severity::Warning,
                "that day was postponed, or the sources are late",
            )
        };
        let games = pluralize(overdue_games.len(), "game");
        let season = plan.season();
        self.log(
            severity,
            format!(
                "{season} has no result from {first_date} on, although {games} should have \
                 been played; {cause}"
            ),
        );
    }

    /// Logs the failures in `report`. They are warnings if a later source completed the season.
    fn log_download_failures(&self, report: &DownloadReport, has_season_failed: bool) {
        let severity = if has_season_failed {
            Severity::Error
        } else {
            Severity::Warning
        };
        self.log_batch(
            Severity::Warning,
            report.warnings.iter().map(Diagnostic::to_message),
            "",
        );
        // The reason for stopping is the last failure. Reversing saves it from being truncated.
        let failures = report
            .errors
            .iter()
            .chain(&report.recoverable_failures)
            .rev();
        self.log_batch(severity, failures.map(Diagnostic::to_message), "");
        if has_season_failed {
            self.log_batch(
                severity,
                report.skipped.iter().map(Diagnostic::to_message),
                " were skipped",
            );
        }
    }
}
