//! The request of the commands `fetch` and `refresh`, and its validation.

use jiff::{Timestamp, tz::Offset};
use onfloor_core::{Date, LeagueId, SeasonRange};
use onfloor_fetch::FetchSource;

use crate::{error::RequestError, store::Store};

/// The request of [`Store::fetch_seasons`] and [`Store::refresh_seasons`].
///
/// It has no [`Selection`](crate::Selection), because sources serve only whole seasons.
#[derive(Debug, Clone, Default)]
pub struct FetchRequest {
    /// The league. The default is the store's league, or the NBA for an empty store.
    pub league: Option<LeagueId>,
    /// The seasons to download. The default is the current season, or the last one between seasons.
    pub seasons: Option<SeasonRange>,
    /// The only source to use. The default is the archive, and then each other source for the games
    /// that are still missing or invalid.
    pub source: Option<FetchSource>,
    /// The base URL that replaces those of all sources.
    pub mirror: Option<String>,
    /// Whether to request every game again, rather than only the recent ones.
    pub recheck: bool,
    /// The date that determines the recent games and the current season. The default is today in
    /// UTC.
    pub today: Option<Date>,
}

impl FetchRequest {
    pub(super) fn resolve_today(&self) -> Date {
        self.today
            .unwrap_or_else(|| Offset::UTC.to_datetime(Timestamp::now()).date())
    }

    /// Validates the request against `store`, and returns the seasons to download.
    pub(super) fn resolve_seasons(&self, store: &Store) -> Result<SeasonRange, RequestError> {
        let league = self.league.unwrap_or(store.league());
        if let Some(stored) = store.detect_league()
            && stored != league
        {
            return Err(RequestError::LeagueMismatch {
                stored,
                requested: league,
            });
        }
        let available = SeasonRange {
            first: league.current_rules().first_season(),
            last: league
                .current_rules()
                .get_season_for_date(self.resolve_today()),
        };
        let requested = self
            .seasons
            .unwrap_or(SeasonRange::from_season(available.last));
        league
            .validate_season(requested.first)
            .map_err(|cause| RequestError::SeasonOfOtherLeague { cause })?;
        if let Some(fetch_source) = self.source
            && !store
                .settings
                .get_for_league(league)
                .fetch
                .supports_source(fetch_source)
        {
            return Err(RequestError::SourceNotSupported {
                fetch_source,
                league,
            });
        }
        if requested.first < available.first || requested.last > available.last {
            return Err(RequestError::SeasonsNotAvailable {
                requested,
                available,
            });
        }
        Ok(requested)
    }
}
