//! The ways in which one request can fail.

use std::{io, time::Duration};

use reqwest::StatusCode;

use crate::{error::find_root_cause, validation::ValidationError};

/// The reason that a request produced no body to cache.
#[derive(Debug, thiserror::Error)]
pub(crate) enum HttpRequestError {
    #[error("not found ({})", status.as_u16())]
    NotFound { status: StatusCode },
    #[error("access denied ({status})")]
    AccessDenied { status: StatusCode },
    #[error("rate limited ({status}{})", format_retry_after(*retry_after))]
    RateLimited {
        status: StatusCode,
        retry_after: Option<Duration>,
    },
    #[error("no response ({})", find_root_cause(source))]
    NoResponse { source: reqwest::Error },
    #[error("connection lost ({})", find_root_cause(source))]
    ConnectionLost { source: reqwest::Error },
    #[error("server error ({status})")]
    ServerError { status: StatusCode },
    #[error("response body was truncated ({})", find_root_cause(source))]
    TruncatedBody { source: io::Error },
    #[error("malformed request URL or header ({})", find_root_cause(source))]
    MalformedRequest { source: reqwest::Error },
    #[error("response ({status}) redirects to another host, or too many times")]
    RedirectRejected { status: StatusCode },
    #[error("unexpected response status {status}")]
    UnexpectedStatus { status: StatusCode },
    #[error("response body exceeds fetch.reply_mb ({max_megabytes} MB)")]
    BodyTooLarge { max_megabytes: u64 },
    #[error("response took longer than fetch.deadline_seconds ({deadline_seconds} s)")]
    DeadlineExceeded { deadline_seconds: f64 },
    #[error("response is 304 Not Modified, but the request was not conditional")]
    UnexpectedNotModified,
    #[error("{source}")]
    InvalidContent { source: ValidationError },
    #[error("request skipped after earlier failures of this service")]
    Skipped,
}

impl HttpRequestError {
    /// Returns whether the same request may succeed after a short delay.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::NoResponse { .. }
                | Self::ConnectionLost { .. }
                | Self::ServerError { .. }
                | Self::TruncatedBody { .. }
        )
    }

    /// Returns whether the cause may be the requested file rather than the service as a whole.
    pub fn is_file_specific(&self) -> bool {
        !matches!(
            self,
            Self::RateLimited { .. } | Self::NoResponse { .. } | Self::Skipped
        )
    }

    /// Returns whether the server reported that it will not provide the file.
    pub fn is_unavailable(&self) -> bool {
        matches!(self, Self::NotFound { .. } | Self::AccessDenied { .. })
    }

    /// Returns whether the server reported that the file does not exist.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::NotFound { .. })
    }
}

fn format_retry_after(retry_after: Option<Duration>) -> String {
    retry_after.map_or_else(String::new, |delay| {
        format!(", retry after {} s", delay.as_secs())
    })
}
