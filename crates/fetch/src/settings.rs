//! The `[fetch]` settings.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};

use crate::source::{FetchSource, Service};

const SECONDS_PER_DAY: f64 = 86_400.0;

/// Timeouts, retry policy and hosts. The defaults are in `config/sources.toml`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FetchSettings {
    /// The timeout for connecting and for each read, in seconds.
    pub timeout_seconds: f64,
    /// The maximum time to read one response body, in seconds.
    pub deadline_seconds: f64,
    /// The maximum number of attempts after the first.
    pub retries: usize,
    /// The delay before the first retry, in seconds. It doubles for each later retry.
    pub backoff_seconds: f64,
    /// The maximum delay before a retry, in seconds. A longer `Retry-After` fails the request.
    #[serde(rename = "longest_wait_seconds")]
    pub max_delay_seconds: f64,
    /// The maximum size of a response body, in megabytes.
    #[serde(rename = "reply_mb")]
    pub max_response_megabytes: u64,
    /// The number of days after a game during which the league may still correct it.
    pub recent_days: u16,
    /// The host of the archive's season tarballs.
    #[serde(rename = "archive")]
    pub archive_tarballs: HostSettings,
    /// The host of the archive's copies of stats.nba.com responses.
    #[serde(rename = "copies")]
    pub archive_responses: HostSettings,
    /// The host of the live feed.
    pub cdn: HostSettings,
    /// The settings for stats.nba.com.
    pub stats: HostSettings,
    /// The settings for nba.com.
    pub site: HostSettings,
}

impl FetchSettings {
    /// Returns whether any path is configured for the service that provides the games of `source`.
    pub fn supports_source(&self, source: FetchSource) -> bool {
        self.get_host(source.game_service())
            .paths
            .values()
            .any(|paths| !paths.is_empty())
    }

    pub(crate) fn get_host(&self, service: Service) -> &HostSettings {
        match service {
            Service::ArchiveTarballs => &self.archive_tarballs,
            Service::ArchiveResponses => &self.archive_responses,
            Service::Cdn => &self.cdn,
            Service::Stats => &self.stats,
            Service::Site => &self.site,
        }
    }
}

/// A type of file that a service provides.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FileKind {
    /// A season's play-by-play in one archive.
    Tarballs,
    /// Every game of a season, including unplayed ones.
    Schedule,
    /// Each team's totals in each game of a season.
    TeamLogs,
    /// Each player's statistics in each game of a season.
    PlayerLogs,
    /// Players' ages and draft picks.
    Bios,
    /// One game's play-by-play.
    Plays,
    /// One game's box score.
    BoxScore,
}

impl FileKind {
    pub(crate) fn is_game_list(self) -> bool {
        matches!(self, Self::Schedule | Self::TeamLogs)
    }

    pub(crate) fn is_per_game(self) -> bool {
        matches!(self, Self::Plays | Self::BoxScore)
    }
}

/// One host's base URL, rate limit, headers and paths.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HostSettings {
    /// The URL that `paths` are relative to.
    #[serde(rename = "base")]
    pub base_url: String,
    /// The minimum time from the end of one request to the start of the next, in seconds.
    #[serde(rename = "pause_seconds")]
    pub request_interval_seconds: f64,
    /// The headers sent with every request.
    pub headers: BTreeMap<String, String>,
    /// The path templates for each type of file.
    pub paths: BTreeMap<FileKind, Vec<String>>,
}

/// Converts a setting in `seconds` to a duration, clamped to the range from zero to one day.
pub(crate) fn to_clamped_duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(SECONDS_PER_DAY)).unwrap_or_default()
}
