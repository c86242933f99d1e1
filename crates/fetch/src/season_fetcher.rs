//! Downloads individual files of one season from one source, and caches the valid responses.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use onfloor_core::{Diagnostic, FieldRef, GameId, Message, Season, Severity};
use onfloor_io::compute_checksum;

use crate::{
    circuit_breaker::CircuitBreaker,
    error::FetchError,
    fetcher::Fetcher,
    report::DownloadReport,
    request_error::HttpRequestError,
    response::{CacheValidators, ConditionalResponse},
    response_cache::{CacheDirectory, CacheMetadata, CachedFile},
    settings::FileKind,
    source::{FetchSource, Service},
    validation::ExpectedContent,
};

/// Downloads one season from one source.
pub struct SeasonFetcher<'a> {
    pub(crate) fetcher: &'a Fetcher<'a>,
    pub(crate) circuit_breaker: CircuitBreaker<'a>,
    /// The cache directory of each service. Each file in it is opened at most once.
    directories: BTreeMap<Service, CacheDirectory>,
    /// The games whose box score has been requested or found in the cache.
    pub(crate) box_score_ids: BTreeSet<GameId>,
    /// The source to download from.
    pub source: FetchSource,
    /// The season to download.
    pub season: Season,
    /// The files and failures so far.
    pub report: DownloadReport,
}

/// One remote file and its entry in the response cache.
pub(crate) struct DownloadTarget<'a> {
    pub service: Service,
    pub kind: FileKind,
    /// The URL path, relative to the service's base URL.
    pub path: String,
    pub expected_content: ExpectedContent<'a>,
    pub file: CachedFile,
    /// Whether the latest version of `file` exists and is intact.
    pub is_cached: bool,
}

/// A failed request for one file.
#[derive(Debug, thiserror::Error)]
#[error("{url}: {error}")]
pub(crate) struct DownloadFailure {
    pub url: String,
    pub error: HttpRequestError,
}

impl DownloadFailure {
    /// Creates a diagnostic that states the failure, followed by its `consequence`.
    pub fn to_diagnostic(&self, severity: Severity, consequence: &str) -> Diagnostic {
        Diagnostic::new(severity, format!("{self}; {consequence}"))
    }

    /// Creates a warning that states the effect of missing the reference data of `kind`.
    pub fn to_missing_data_warning(&self, kind: FileKind) -> Diagnostic {
        let effect = match kind {
            FileKind::Schedule => "upcoming games are unknown, and a stalled source looks complete",
            FileKind::TeamLogs => "dates, official scores and missing games may be unknown",
            FileKind::Bios => "model `forecast` has no ages or draft picks",
            _ => "a period in which a starter has no event is dropped, and plus-minus is unchecked",
        };
        self.to_diagnostic(Severity::Warning, &format!("without this file, {effect}"))
    }
}

impl Fetcher<'_> {
    /// Creates the fetcher of `season` from `source`. No request is sent.
    pub fn start_season(&self, source: FetchSource, season: Season) -> SeasonFetcher<'_> {
        SeasonFetcher {
            fetcher: self,
            circuit_breaker: CircuitBreaker::new(&self.disabled_services),
            directories: BTreeMap::new(),
            box_score_ids: BTreeSet::new(),
            source,
            season,
            report: DownloadReport::default(),
        }
    }
}

impl SeasonFetcher<'_> {
    /// Returns the configured paths of `kind`, with `{start}`, `{end}` and `{season}` substituted.
    pub(crate) fn expand_paths(&self, service: Service, kind: FileKind) -> Vec<String> {
        let templates = self.fetcher.settings.get_host(service).paths.get(&kind);
        templates
            .into_iter()
            .flatten()
            .map(|template| {
                template
                    .replace("{start}", &self.season.0.to_string())
                    .replace("{end}", &self.season.end_year().to_string())
                    .replace("{season}", &self.season.to_string())
            })
            .collect()
    }

    /// Creates the target for `path`, cached under `stem`, and verifies its latest cached version.
    pub(crate) fn create_target<'e>(
        &mut self,
        service: Service,
        kind: FileKind,
        path: String,
        stem: String,
        expected_content: ExpectedContent<'e>,
    ) -> Result<DownloadTarget<'e>, FetchError> {
        let directory = match self.directories.entry(service) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let season_path = self.fetcher.cache_directory.join(self.season.to_string());
                entry.insert(CacheDirectory::open(season_path.join(service.to_string()))?)
            }
        };
        let extension = match kind {
            FileKind::Tarballs => "tar.xz",
            _ if kind.is_per_game() && service == Service::Site => "html",
            _ => "json",
        };
        let file = directory.open_file(stem, extension);
        let is_cached = self.verify_cached_file(&file, expected_content)?;
        Ok(DownloadTarget {
            service,
            kind,
            path,
            expected_content,
            file,
            is_cached,
        })
    }

    /// Returns whether the latest version of `file` matches its recorded checksum. If none is
    /// recorded, validates the content instead and records the checksum.
    fn verify_cached_file(
        &self,
        file: &CachedFile,
        expected_content: ExpectedContent<'_>,
    ) -> Result<bool, FetchError> {
        let Some(body) = file.read_latest_version()? else {
            return Ok(false);
        };
        let metadata = file.read_metadata();
        let checksum = Some(compute_checksum(&body));
        if metadata.checksum.is_none()
            && (self.fetcher.validator)(expected_content, &file.file_name(), &body).is_ok()
        {
            file.write_metadata(&CacheMetadata {
                checksum,
                ..metadata
            })?;
            return Ok(true);
        }
        Ok(metadata.checksum == checksum)
    }

    /// Adds the versions of `target` to the report, if the latest one is intact.
    pub(crate) fn report_file(&mut self, target: &DownloadTarget<'_>) {
        let Some(versions) = target.file.list_versions().filter(|_| target.is_cached) else {
            return;
        };
        // The previous version is retained, so that a wrong update of the source can be undone.
        if !target.kind.is_per_game()
            && let [superseded @ .., _previous] = &versions.earlier[..]
        {
            self.report.superseded_paths.extend_from_slice(superseded);
        }
        self.report.files.push(versions);
    }

    /// Requests `target` unless the circuit breaker is open, and records the result. Returns the
    /// failure, or `None` if the cached file is now current.
    pub(crate) fn download_file(
        &mut self,
        target: &mut DownloadTarget<'_>,
    ) -> Result<Option<DownloadFailure>, FetchError> {
        let DownloadTarget { service, kind, .. } = *target;
        let error = if self.circuit_breaker.is_open(service, kind) {
            Some(HttpRequestError::Skipped)
        } else {
            self.refresh_cached_file(target)?.err()
        };
        let metadata = target.file.read_metadata();
        match &error {
            None => self.circuit_breaker.record_success(service, kind),
            Some(error) => {
                self.circuit_breaker
                    .record_failure(service, kind, error, metadata.has_failed);
            }
        }
        // A rate limit or timeout concerns the service, so it is not recorded against the file.
        if kind.is_per_game()
            && error
                .as_ref()
                .is_none_or(HttpRequestError::is_file_specific)
        {
            target.file.write_metadata(&CacheMetadata {
                has_failed: error.is_some(),
                is_unavailable: error.as_ref().is_some_and(HttpRequestError::is_unavailable),
                ..metadata
            })?;
        }
        let host = self.fetcher.settings.get_host(service);
        Ok(error.map(|error| DownloadFailure {
            url: self.fetcher.client.build_url(host, &target.path),
            error,
        }))
    }

    /// Sends the request for `target`, and caches the body if it is new and valid. The outer error
    /// is a cache I/O error, and the inner one is a failed request.
    fn refresh_cached_file(
        &mut self,
        target: &mut DownloadTarget<'_>,
    ) -> Result<Result<(), HttpRequestError>, FetchError> {
        let fetcher = self.fetcher;
        let host = fetcher.settings.get_host(target.service);
        let mut metadata = target.file.read_metadata();
        // A 304 response is usable only if the cached version is intact.
        let validators = if target.is_cached {
            metadata.validators.clone()
        } else {
            CacheValidators::default()
        };
        match fetcher
            .client
            .send_with_retries(host, &target.path, &validators)
        {
            Err(error) => return Ok(Err(error)),
            Ok(ConditionalResponse::NotModified) if target.is_cached => {}
            Ok(ConditionalResponse::NotModified) => {
                return Ok(Err(HttpRequestError::UnexpectedNotModified));
            }
            Ok(ConditionalResponse::Modified { body, validators }) => {
                if target.file.read_latest_version()?.as_ref() != Some(&body) {
                    let file_name = target.file.file_name();
                    let content =
                        match (fetcher.validator)(target.expected_content, &file_name, &body) {
                            Ok(content) => content,
                            Err(source) => {
                                return Ok(Err(HttpRequestError::InvalidContent { source }));
                            }
                        };
                    metadata.game_ids =
                        (target.kind == FileKind::Tarballs).then_some(content.game_ids);
                    target.file.append_version(&body)?;
                    self.report.downloaded_count += 1;
                } else if !target.is_cached {
                    // The metadata describes an earlier version, because a run was interrupted.
                    metadata.game_ids = None;
                }
                target.is_cached = true;
                metadata.validators = validators;
                metadata.checksum = Some(compute_checksum(&body));
            }
        }
        metadata.last_checked_date = Some(fetcher.today);
        target.file.write_metadata(&metadata)?;
        Ok(Ok(()))
    }

    /// Builds advice that lists the other configured sources of the season.
    pub(crate) fn build_retry_advice(&self) -> Message {
        let other_sources = FetchSource::list_for_season(self.season)
            .into_iter()
            .filter(|&source| {
                source != self.source && self.fetcher.settings.supports_source(source)
            });
        let mut advice = Message::from("try again later");
        for (index, source) in other_sources.enumerate() {
            advice.push(if index == 0 { ", or with " } else { " or " });
            advice.push(FieldRef::with_value("source", source));
        }
        advice
    }

    /// Reports that no further requests are sent to the source because of `failure`.
    pub(crate) fn report_source_stopped(&mut self, failure: &DownloadFailure) {
        let diagnostic = failure
            .to_diagnostic(Severity::Warning, "stopped sending requests")
            .with_advice(self.build_retry_advice());
        self.report.recoverable_failures.push(diagnostic);
        self.report.stopped = true;
    }
}
