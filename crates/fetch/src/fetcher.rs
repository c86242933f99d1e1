//! The state shared by all seasons and sources of one fetch.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use onfloor_core::Date;

use crate::{
    client::HttpClient, error::FetchError, settings::FetchSettings, source::Service,
    validation::ResponseValidator,
};

/// Downloads seasons into a response cache.
pub struct Fetcher<'a> {
    pub(crate) client: HttpClient<'a>,
    pub(crate) settings: &'a FetchSettings,
    pub(crate) cache_directory: PathBuf,
    pub(crate) validator: &'a ResponseValidator<'a>,
    /// The services that denied access or stopped responding, and receive no further requests.
    pub(crate) disabled_services: RefCell<BTreeSet<Service>>,
    /// The current date, which determines whether a game is recent.
    pub today: Date,
    /// Whether to request every game again, regardless of its age.
    pub recheck: bool,
}

impl<'a> Fetcher<'a> {
    /// Creates a fetcher that writes to `cache_directory`. If `mirror` is given, it replaces the
    /// base URL of every service.
    ///
    /// # Errors
    ///
    /// Returns [`FetchError::InvalidMirror`] if `mirror` is not an HTTP or HTTPS URL, and
    /// [`FetchError::HttpClient`] if the HTTP client cannot be initialized.
    pub fn new(
        settings: &'a FetchSettings,
        mirror: Option<&'a str>,
        cache_directory: &Path,
        validator: &'a ResponseValidator<'a>,
        today: Date,
    ) -> Result<Self, FetchError> {
        Ok(Self {
            client: HttpClient::new(settings, mirror)?,
            settings,
            cache_directory: cache_directory.into(),
            validator,
            disabled_services: RefCell::default(),
            today,
            recheck: false,
        })
    }

    /// Sends `token` with requests to GitHub, unless it is blank or there is a mirror. It is never
    /// sent to another host, or across a redirect.
    ///
    /// # Errors
    ///
    /// Returns [`FetchError::InvalidGithubToken`] if `token` is not a valid header value, and
    /// [`FetchError::HttpClient`] if the HTTP client cannot be initialized.
    pub fn set_github_token(&mut self, token: &str) -> Result<(), FetchError> {
        self.client.set_github_token(token.trim())
    }
}
