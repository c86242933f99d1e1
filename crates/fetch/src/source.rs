//! The sources of play-by-play, and the services behind them.

use onfloor_core::Season;

/// The start year of the first season that the CDN has.
const FIRST_CDN_YEAR: i16 = 2020;

/// A source of play-by-play.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum FetchSource {
    /// Public copies on GitHub, with one tarball for each season.
    Archive,
    /// The league's live feed, from 2020-21 on.
    Cdn,
    /// stats.nba.com, which does not respond to cloud IP addresses.
    Stats,
    /// The game pages of nba.com.
    Site,
}

impl FetchSource {
    /// Every source, in fallback order. The archive is first because it accepts any client.
    pub const ALL: [Self; 4] = [Self::Archive, Self::Cdn, Self::Stats, Self::Site];

    /// Returns the sources that have `season`, in fallback order.
    pub fn list_for_season(season: Season) -> Vec<Self> {
        Self::ALL
            .into_iter()
            .filter(|&source| source != Self::Cdn || season.0 >= FIRST_CDN_YEAR)
            .collect()
    }

    /// Returns the service that provides this source's per-game files.
    pub(crate) fn game_service(self) -> Service {
        match self {
            Self::Archive => Service::ArchiveResponses,
            Self::Cdn => Service::Cdn,
            Self::Stats => Service::Stats,
            Self::Site => Service::Site,
        }
    }
}

/// An HTTP service. Its display name is its settings key and its directory in the response cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Service {
    /// The archive's season tarballs.
    #[strum(serialize = "archive")]
    ArchiveTarballs,
    /// The archive's copies of stats.nba.com responses.
    #[strum(serialize = "copies")]
    ArchiveResponses,
    Cdn,
    Stats,
    Site,
}
