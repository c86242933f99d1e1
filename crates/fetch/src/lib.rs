//! Downloads play-by-play and reference data, unmodified, into a versioned response cache.
//!
//! This crate does not parse responses. The caller's [`ResponseValidator`] decides whether a body
//! has the expected content, and only validated bodies are cached.

mod circuit_breaker;
mod client;
mod error;
mod fetcher;
mod game_files;
mod github_token;
mod overdue_games;
mod plan;
mod report;
mod request_error;
mod response;
mod response_cache;
mod season_fetcher;
mod season_files;
mod settings;
mod source;
mod validation;

pub use error::FetchError;
pub use fetcher::Fetcher;
pub use game_files::GameRequirement;
pub use plan::{SeasonPlan, StoredGameStatus};
pub use report::{DownloadReport, GameListStatus};
pub use response_cache::{FileVersions, is_outdated};
pub use season_fetcher::SeasonFetcher;
pub use settings::{FetchSettings, FileKind, HostSettings};
pub use source::FetchSource;
pub use validation::{ExpectedContent, ResponseContent, ResponseValidator, ValidationError};
