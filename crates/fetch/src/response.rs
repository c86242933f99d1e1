//! Interprets an HTTP response, and reads its body within the size and time limits.

use std::{
    io::Read,
    time::{Duration, Instant, SystemTime},
};

use reqwest::{
    StatusCode,
    blocking::Response,
    header::{self, AsHeaderName, HeaderMap},
};
use serde::{Deserialize, Serialize};

use crate::{
    request_error::HttpRequestError,
    settings::{FetchSettings, to_clamped_duration},
};

const READ_BUFFER_BYTES: usize = 1 << 16;
const BYTES_PER_MEGABYTE: u64 = 1 << 20;

/// The response headers that make a later request conditional.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CacheValidators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

/// A successful response to a conditional request.
pub(crate) enum ConditionalResponse {
    NotModified,
    Modified {
        body: Vec<u8>,
        validators: CacheValidators,
    },
}

pub(crate) fn read_response(
    response: Response,
    settings: &FetchSettings,
) -> Result<ConditionalResponse, HttpRequestError> {
    let headers = response.headers();
    match response.status() {
        StatusCode::OK => {
            let validators = CacheValidators {
                etag: get_header(headers, header::ETAG).map(String::from),
                last_modified: get_header(headers, header::LAST_MODIFIED).map(String::from),
            };
            let body = read_body(response, settings)?;
            Ok(ConditionalResponse::Modified { body, validators })
        }
        StatusCode::NOT_MODIFIED => Ok(ConditionalResponse::NotModified),
        status => Err(classify_error_status(status, headers)),
    }
}

fn classify_error_status(status: StatusCode, headers: &HeaderMap) -> HttpRequestError {
    let retry_after = parse_retry_after(headers).or_else(|| parse_rate_limit_reset(headers));
    match status {
        StatusCode::NOT_FOUND | StatusCode::GONE => HttpRequestError::NotFound { status },
        _ if status == StatusCode::TOO_MANY_REQUESTS || retry_after.is_some() => {
            HttpRequestError::RateLimited {
                status,
                retry_after,
            }
        }
        StatusCode::UNAUTHORIZED
        | StatusCode::FORBIDDEN
        | StatusCode::UNAVAILABLE_FOR_LEGAL_REASONS => HttpRequestError::AccessDenied { status },
        _ if status.is_server_error() => HttpRequestError::ServerError { status },
        _ if status.is_redirection() => HttpRequestError::RedirectRejected { status },
        _ => HttpRequestError::UnexpectedStatus { status },
    }
}

fn get_header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Parses `Retry-After`, which is a number of seconds or an HTTP date.
fn parse_retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = get_header(headers, header::RETRY_AFTER)?;
    match value.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => httpdate::parse_http_date(value)
            .ok()
            .map(compute_delay_until),
    }
}

/// Parses GitHub's `x-ratelimit-reset`, a Unix timestamp, if the rate limit is exhausted.
fn parse_rate_limit_reset(headers: &HeaderMap) -> Option<Duration> {
    let parse_integer = |name: &str| get_header(headers, name)?.parse::<u64>().ok();
    if parse_integer("x-ratelimit-remaining")? != 0 {
        return None;
    }
    let since_epoch = Duration::from_secs(parse_integer("x-ratelimit-reset")?);
    SystemTime::UNIX_EPOCH
        .checked_add(since_epoch)
        .map(compute_delay_until)
}

fn compute_delay_until(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::now()).unwrap_or_default()
}

fn read_body(
    mut response: Response,
    settings: &FetchSettings,
) -> Result<Vec<u8>, HttpRequestError> {
    let max_megabytes = settings.max_response_megabytes;
    let max_bytes = max_megabytes.saturating_mul(BYTES_PER_MEGABYTE);
    let deadline_seconds = settings.deadline_seconds;
    let start_time = Instant::now();
    let mut body = Vec::new();
    let mut buffer = vec![0; READ_BUFFER_BYTES];
    loop {
        if response
            .content_length()
            .unwrap_or(0)
            .max(body.len() as u64)
            > max_bytes
        {
            return Err(HttpRequestError::BodyTooLarge { max_megabytes });
        }
        if start_time.elapsed() > to_clamped_duration(deadline_seconds) {
            return Err(HttpRequestError::DeadlineExceeded { deadline_seconds });
        }
        match response.read(&mut buffer) {
            Ok(0) => return Ok(body),
            Ok(byte_count) => body.extend(&buffer[..byte_count]),
            Err(source) => return Err(HttpRequestError::TruncatedBody { source }),
        }
    }
}
