//! Tries each source in turn for the games that the earlier sources did not provide.

use onfloor_fetch::{ExpectedContent, FetchSource, Fetcher, SeasonFetcher, SeasonPlan};
use onfloor_stints::Projection;
use onfloor_store::{ImportRequest, StoreUpdate};

use super::{request::FetchRequest, response_validation::validate_response};
use crate::{
    error::{RequestError, Result},
    store::Store,
};

/// The environment variable that contains a token for GitHub.
const GITHUB_TOKEN_VARIABLE: &str = "GITHUB_TOKEN";

/// The download of one season from the current source, with that season's plan.
type SeasonDownload<'a, 'p> = (SeasonFetcher<'a>, &'p mut SeasonPlan);

impl Store {
    /// Downloads the seasons of `request`. With `update`, it ingests each source's files before it
    /// decides what the next source must provide.
    pub(super) fn fetch_with_fallback(
        &self,
        request: &FetchRequest,
        mut update: Option<&mut StoreUpdate<'_>>,
    ) -> Result<Vec<SeasonPlan>> {
        let seasons = request.resolve_seasons(self)?;
        let today = request.resolve_today();
        let settings = &self.settings.get_for_league(seasons.first.1).fetch;
        let validator = |expected: ExpectedContent<'_>, file_name: &str, body: &[u8]| {
            validate_response(&self.settings.limits, expected, file_name, body).map_err(Into::into)
        };
        let mirror = request.mirror.as_deref();
        let mut fetcher = Fetcher::new(settings, mirror, &self.raw_directory(), &validator, today)
            .map_err(|cause| RequestError::InvalidFetchConfiguration { cause })?;
        fetcher
            .set_github_token(&std::env::var(GITHUB_TOKEN_VARIABLE).unwrap_or_default())
            .map_err(|cause| RequestError::InvalidFetchConfiguration { cause })?;
        fetcher.recheck = request.recheck;
        let mut plans: Vec<SeasonPlan> = seasons
            .iter()
            .map(|season| SeasonPlan::new(season, request.source, today))
            .collect();
        for source in FetchSource::ALL {
            if settings.supports_source(source) {
                self.fetch_from_source(&fetcher, source, &mut plans, update.as_deref_mut())?;
            }
        }
        Ok(plans)
    }

    /// Downloads from `source` the season files, and then the single games, that `plans` need.
    fn fetch_from_source(
        &self,
        fetcher: &Fetcher<'_>,
        source: FetchSource,
        plans: &mut [SeasonPlan],
        mut update: Option<&mut StoreUpdate<'_>>,
    ) -> Result<()> {
        let mut downloads: Vec<SeasonDownload<'_, '_>> = plans
            .iter_mut()
            .filter(|plan| plan.needs_source(source))
            .map(|plan| (fetcher.start_season(source, plan.season()), plan))
            .collect();
        for (season_fetcher, plan) in &mut downloads {
            if plan.needs_game_list() {
                let _task = self
                    .observer
                    .begin_task(&format!("fetching {} from {source}", plan.season()));
                season_fetcher.fetch_season_files()?;
            }
        }
        // The tarballs of all seasons are ingested together, so that they decompress in parallel.
        self.update_plans(&mut downloads, update.as_deref_mut())?;
        for (season_fetcher, plan) in &mut downloads {
            let description = format!("fetching games of {} from {source}", plan.season());
            let task = self.observer.begin_task(&description);
            season_fetcher.fetch_games(&plan.list_requirements(source), &|completed, total| {
                task.set_progress(completed as u64, total as u64);
            })?;
        }
        self.update_plans(&mut downloads, update.as_deref_mut())?;
        let mut has_new_files = false;
        for (season_fetcher, plan) in &mut downloads {
            let file_count = season_fetcher.report.files.len();
            // The other sources provide a box score with every game.
            if source == FetchSource::Archive {
                season_fetcher.fetch_failed_box_scores(&plan.list_requirements(source))?;
            }
            has_new_files |= season_fetcher.report.files.len() > file_count;
        }
        if has_new_files {
            self.update_plans(&mut downloads, update)?;
        }
        for (season_fetcher, plan) in downloads {
            plan.add_report(source, season_fetcher.report);
        }
        Ok(())
    }

    /// Updates each plan from the store after ingesting the new files or, without `update`, from
    /// the downloaded files alone.
    fn update_plans(
        &self,
        downloads: &mut [SeasonDownload<'_, '_>],
        update: Option<&mut StoreUpdate<'_>>,
    ) -> Result<()> {
        let Some(update) = update else {
            for (season_fetcher, plan) in downloads {
                plan.update_from_download(&mut season_fetcher.report);
            }
            return Ok(());
        };
        let import = build_import_request(downloads, update);
        self.import_files(update, &import)?;
        for (_, plan) in downloads {
            let season = plan.season();
            let games = self
                .open_unchecked_reader()?
                .load_games(|other| other == season, Projection::HEADERS)?;
            plan.update_from_store(
                update.iter_official_games(season),
                games.iter().map(|game| &game.header),
            );
        }
        Ok(())
    }
}

/// Requests the downloaded files that the store has not ingested. A raw file is immutable, so its
/// path identifies its content.
fn build_import_request(
    downloads: &[SeasonDownload<'_, '_>],
    update: &StoreUpdate<'_>,
) -> ImportRequest {
    let is_imported = update.build_imported_filter();
    let new_files: Vec<_> = downloads
        .iter()
        .flat_map(|(season_fetcher, _)| &season_fetcher.report.files)
        .filter(|file| !is_imported(&file.latest))
        .collect();
    ImportRequest {
        earlier_versions: new_files
            .iter()
            .map(|file| (file.latest.clone(), file.earlier.clone()))
            .collect(),
        ..ImportRequest::new(new_files.iter().map(|file| file.latest.clone()).collect())
    }
}
