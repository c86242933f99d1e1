//! Stops requests to a service that denies access or keeps failing.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use crate::{request_error::HttpRequestError, settings::FileKind, source::Service};

/// The number of consecutive failures after which a file type is no longer requested.
const MAX_CONSECUTIVE_FAILURES: u8 = 3;
/// The number of consecutive games missing from the archive after which no more are requested. It
/// exceeds one night's games, which may all be delayed while later ones are available.
const MAX_CONSECUTIVE_NOT_FOUND: u8 = 20;

/// The failures of one service and file type since its latest success.
#[derive(Default)]
struct FailureCounts {
    failure_count: u8,
    not_found_count: u8,
}

/// The failure state of every service while one season is fetched.
pub(crate) struct CircuitBreaker<'a> {
    /// The services that receive no further requests, shared by all seasons.
    disabled_services: &'a RefCell<BTreeSet<Service>>,
    failure_counts: BTreeMap<(Service, FileKind), FailureCounts>,
}

impl<'a> CircuitBreaker<'a> {
    pub fn new(disabled_services: &'a RefCell<BTreeSet<Service>>) -> Self {
        Self {
            disabled_services,
            failure_counts: BTreeMap::new(),
        }
    }

    /// Returns whether requests to `service` for files of `kind` must be skipped.
    pub fn is_open(&self, service: Service, kind: FileKind) -> bool {
        self.disabled_services.borrow().contains(&service)
            || self
                .failure_counts
                .get(&(service, kind))
                .is_some_and(|counts| {
                    counts.failure_count >= MAX_CONSECUTIVE_FAILURES
                        || counts.not_found_count >= MAX_CONSECUTIVE_NOT_FOUND
                })
    }

    pub fn record_success(&mut self, service: Service, kind: FileKind) {
        self.failure_counts.remove(&(service, kind));
    }

    /// Records `error`. `has_failed_before` is whether the previous request for the file failed.
    pub fn record_failure(
        &mut self,
        service: Service,
        kind: FileKind,
        error: &HttpRequestError,
        has_failed_before: bool,
    ) {
        // A file that always fails is no evidence against the service, and must not prevent
        // requests for later games.
        if has_failed_before && error.is_file_specific() {
            return;
        }
        let counts = self.failure_counts.entry((service, kind)).or_default();
        match error {
            HttpRequestError::Skipped => {}
            HttpRequestError::NotFound { .. } => {
                if service == Service::ArchiveResponses && kind.is_per_game() {
                    counts.not_found_count += 1;
                }
            }
            // The CDN returns 403 for a game that it does not have, so one 403 is not a block.
            HttpRequestError::AccessDenied { .. }
                if service == Service::Cdn && kind.is_per_game() =>
            {
                counts.failure_count += 1;
                if counts.failure_count >= MAX_CONSECUTIVE_FAILURES && kind == FileKind::Plays {
                    self.disabled_services.borrow_mut().insert(service);
                }
            }
            HttpRequestError::AccessDenied { .. }
            | HttpRequestError::RateLimited { .. }
            | HttpRequestError::NoResponse { .. } => {
                self.disabled_services.borrow_mut().insert(service);
            }
            _ => counts.failure_count += 1,
        }
    }
}
