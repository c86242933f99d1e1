//! An HTTP client with rate limiting, retries and conditional requests.

use std::{
    cell::Cell,
    rc::Rc,
    thread::sleep,
    time::{Duration, Instant},
};

use backon::{BlockingRetryable, ExponentialBuilder};
use reqwest::{
    Url,
    blocking::{Client, ClientBuilder},
    header, redirect,
};

use crate::{
    error::FetchError,
    github_token::{GITHUB_ORIGIN, GithubToken},
    request_error::HttpRequestError,
    response::{CacheValidators, ConditionalResponse, read_response},
    settings::{FetchSettings, HostSettings, to_clamped_duration},
};

const MAX_REDIRECTS: usize = 5;
/// The first delay after a rate-limit response without `Retry-After`, as a multiple of
/// `backoff_seconds`. With the default settings it is one minute, the minimum that GitHub requires.
const RATE_LIMIT_BACKOFF_FACTOR: f64 = 60.0;

pub(crate) struct HttpClient<'a> {
    inner: Client,
    settings: &'a FetchSettings,
    /// A URL that replaces the base URL of every host.
    mirror: Option<&'a str>,
    github_token: Option<GithubToken>,
    last_request_end: Cell<Option<Instant>>,
}

impl<'a> HttpClient<'a> {
    pub fn new(settings: &'a FetchSettings, mirror: Option<&'a str>) -> Result<Self, FetchError> {
        install_tls_provider();
        let mut builder = Client::builder().redirect(create_same_origin_policy());
        if let Some(mirror) = mirror {
            let url = Url::parse(mirror)
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https"))
                .ok_or_else(|| FetchError::InvalidMirror {
                    mirror: mirror.into(),
                })?;
            if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
                builder = builder.no_proxy();
            }
        }
        Ok(Self {
            inner: build_client(builder, settings)?,
            settings,
            mirror,
            github_token: None,
            last_request_end: Cell::new(None),
        })
    }

    pub fn set_github_token(&mut self, token: &str) -> Result<(), FetchError> {
        if self.mirror.is_none() && !token.is_empty() {
            let builder = Client::builder().redirect(redirect::Policy::none());
            let client = build_client(builder, self.settings)?;
            self.github_token = Some(GithubToken::new(token, GITHUB_ORIGIN, client)?);
        }
        Ok(())
    }

    pub fn build_url(&self, host: &HostSettings, path: &str) -> String {
        let base_url = self.mirror.unwrap_or(&host.base_url);
        format!("{}/{path}", base_url.trim_end_matches('/'))
    }

    /// Sends a GET request for `path`, conditional on `validators`. Retries transient errors and
    /// rate-limit responses with exponential backoff.
    pub fn send_with_retries(
        &self,
        host: &HostSettings,
        path: &str,
        validators: &CacheValidators,
    ) -> Result<ConditionalResponse, HttpRequestError> {
        let FetchSettings {
            backoff_seconds,
            retries,
            ..
        } = *self.settings;
        let max_delay = to_clamped_duration(self.settings.max_delay_seconds);
        let create_backoff = |first_delay_seconds: f64, max_retries: usize| {
            ExponentialBuilder::new()
                .with_min_delay(to_clamped_duration(first_delay_seconds).min(max_delay))
                .with_max_delay(max_delay)
                .with_max_times(max_retries)
        };
        let send_retrying_transient_errors = || {
            (|| self.send_once(host, path, validators))
                .retry(create_backoff(backoff_seconds, retries))
                .when(HttpRequestError::is_transient)
                .call()
        };
        // A rate limit always expires, so it gets twice as many retries.
        let rate_limit_backoff = create_backoff(
            RATE_LIMIT_BACKOFF_FACTOR * backoff_seconds,
            retries.saturating_mul(2),
        );
        // The server's `Retry-After`, if it sent one, overrides the backoff delay.
        let server_delay: Rc<Cell<Option<Duration>>> = Rc::default();
        send_retrying_transient_errors
            .retry(rate_limit_backoff)
            .sleep({
                let server_delay = Rc::clone(&server_delay);
                move |backoff_delay| sleep(server_delay.get().unwrap_or(backoff_delay))
            })
            .when(|error| match *error {
                HttpRequestError::RateLimited { retry_after, .. } => {
                    server_delay.set(retry_after);
                    retry_after.is_none_or(|delay| delay <= max_delay)
                }
                _ => false,
            })
            .call()
    }

    fn send_once(
        &self,
        host: &HostSettings,
        path: &str,
        validators: &CacheValidators,
    ) -> Result<ConditionalResponse, HttpRequestError> {
        if let Some(last_request_end) = self.last_request_end.get() {
            let interval = to_clamped_duration(host.request_interval_seconds);
            sleep(interval.saturating_sub(last_request_end.elapsed()));
        }
        let mut request = self.inner.get(self.build_url(host, path));
        for (name, value) in &host.headers {
            request = request.header(name, value);
        }
        if let Some(etag) = &validators.etag {
            request = request.header(header::IF_NONE_MATCH, etag);
        }
        if let Some(last_modified) = &validators.last_modified {
            request = request.header(header::IF_MODIFIED_SINCE, last_modified);
        }
        let result = request
            .build()
            .and_then(|request| match &self.github_token {
                Some(token) => token.send_request(request, &self.inner),
                None => self.inner.execute(request),
            })
            .map_err(classify_send_error)
            .and_then(|response| read_response(response, self.settings));
        self.last_request_end.set(Some(Instant::now()));
        result
    }
}

pub(crate) fn install_tls_provider() {
    // This fails only if a provider is already installed.
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds fast and the data is public"
    )]
    rustls::crypto::ring::default_provider()
        .install_default()
        .ok();
}

fn build_client(builder: ClientBuilder, settings: &FetchSettings) -> Result<Client, FetchError> {
    builder
        .timeout(to_clamped_duration(settings.timeout_seconds))
        .build()
        .map_err(|source| FetchError::HttpClient { source })
}

/// Creates a policy that follows only same-origin redirects. A cross-origin redirect would leave
/// the mirror or bypass a block.
fn create_same_origin_policy() -> redirect::Policy {
    redirect::Policy::custom(|attempt| {
        let origin = attempt.url().origin();
        let is_same_origin = attempt.previous().iter().all(|url| url.origin() == origin);
        if is_same_origin && attempt.previous().len() <= MAX_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    })
}

fn classify_send_error(source: reqwest::Error) -> HttpRequestError {
    if source.is_builder() {
        HttpRequestError::MalformedRequest { source }
    } else if source.is_timeout() || source.is_connect() {
        HttpRequestError::NoResponse { source }
    } else {
        HttpRequestError::ConnectionLost { source }
    }
}
