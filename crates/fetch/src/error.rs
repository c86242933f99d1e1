//! Local errors, which abort a fetch. Failed requests are reported as diagnostics instead.

use std::{io, path::PathBuf};

use onfloor_core::{FieldRef, Message, message};

/// A local error that aborts a fetch.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
pub enum FetchError {
    /// A file in the response cache could not be read or written.
    CacheIo {
        /// The path of the file.
        path: PathBuf,
        /// The underlying error.
        source: io::Error,
    },
    /// The mirror is not an HTTP or HTTPS URL.
    InvalidMirror {
        /// The rejected value.
        mirror: String,
    },
    /// The GitHub token is not a valid header value.
    InvalidGithubToken,
    /// The HTTP client could not be initialized.
    HttpClient {
        /// The underlying error.
        source: reqwest::Error,
    },
}

impl FetchError {
    /// Returns the error's text, with references to the request fields that it mentions.
    pub fn to_message(&self) -> Message {
        match self {
            Self::CacheIo { path, source } => format!(
                "cannot access cache file {}: {source}; check the disk's free space and \
                 permissions, and run again",
                path.display()
            )
            .into(),
            Self::InvalidMirror { mirror } => message![
                FieldRef::new("mirror"),
                format!(" value `{mirror}` is not an http or https URL"),
            ],
            Self::InvalidGithubToken => "the GitHub token contains a control character".into(),
            Self::HttpClient { source } => {
                format!("cannot create the HTTP client: {}", find_root_cause(source)).into()
            }
        }
    }
}

/// Returns the last error in the source chain of `error`.
pub(crate) fn find_root_cause(mut error: &dyn std::error::Error) -> &dyn std::error::Error {
    while let Some(source) = error.source() {
        error = source;
    }
    error
}
