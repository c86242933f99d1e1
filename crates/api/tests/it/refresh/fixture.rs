//! An empty store and the mock mirror from which it refreshes.

use onfloor_api::{Date, FetchRequest, FetchSource, PartialResult, Store};
use onfloor_sim::{SimulatedGame, simulate_seasons};

use super::mock_sources::serve_all_sources;
use crate::support::{ApiSandbox, MockServer, assert_contains_all};

/// A date after the last regular-season game on which 2020-21 is still the current season.
pub const LATE_SEASON_DATE: Date = Date::constant(2021, 5, 1);

/// Settings that minimize the delays between requests.
const MINIMAL_DELAY_OVERRIDES: [&str; 6] = [
    "fetch.archive.pause_seconds=0",
    "fetch.copies.pause_seconds=0",
    "fetch.cdn.pause_seconds=0",
    "fetch.stats.pause_seconds=0",
    "fetch.site.pause_seconds=0",
    "fetch.backoff_seconds=0.005",
];

/// Simulates 6 games of 2020-21, one month apart.
pub fn simulate_games() -> Vec<SimulatedGame> {
    simulate_seasons(1, 1, 2, 6).remove(0).games
}

/// Simulates `game_count` games of 2020-21, one on each day from 1 December.
pub fn simulate_daily_games(game_count: usize) -> Vec<SimulatedGame> {
    let mut games = simulate_seasons(1, 1, 2, game_count).remove(0).games;
    for (day, game) in (1..).zip(&mut games) {
        game.play_by_play.date = Some(Date::constant(2020, 12, day));
    }
    games
}

fn create_archive_request(today: Date) -> FetchRequest {
    FetchRequest {
        seasons: "2020-21".parse().ok(),
        source: Some(FetchSource::Archive),
        today: Some(today),
        ..FetchRequest::default()
    }
}

pub struct RefreshFixture {
    pub sandbox: ApiSandbox,
    pub server: MockServer,
}

impl RefreshFixture {
    /// Creates a fixture whose server responds to every request with status 404.
    pub fn new() -> Self {
        Self {
            sandbox: ApiSandbox::new(),
            server: MockServer::new(),
        }
    }

    /// Creates a fixture whose server has all of `games`, completed, in every source.
    pub fn from_games(games: &[SimulatedGame]) -> Self {
        let fixture = Self::new();
        serve_all_sources(&fixture.server, games, games.len());
        fixture
    }

    /// Refreshes 2020-21 as a past season from `source`, with the settings `overrides`.
    pub fn refresh_past_season(
        &self,
        source: Option<FetchSource>,
        overrides: &[&str],
    ) -> RefreshOutput {
        let request = FetchRequest {
            seasons: "2020-21".parse().ok(),
            source,
            ..FetchRequest::default()
        };
        self.run_refresh(request, overrides)
    }

    /// Refreshes 2020-21 as a past season from the CDN, with the settings `overrides`.
    pub fn refresh_from_cdn(&self, overrides: &[&str]) -> RefreshOutput {
        self.refresh_past_season(Some(FetchSource::Cdn), overrides)
    }

    /// Runs a default refresh as if the current date were `today`.
    pub fn refresh_current_season(&self, today: Date) -> RefreshOutput {
        let request = FetchRequest {
            today: Some(today),
            ..FetchRequest::default()
        };
        self.run_refresh(request, &[])
    }

    /// Runs a strict refresh from the archive as if the current date were `today`.
    pub fn refresh_strictly(&self, today: Date) -> RefreshOutput {
        self.run_command(create_archive_request(today), &[], |store, request| {
            store.refresh_seasons(request, true).unwrap()
        })
    }

    /// Downloads from the archive without ingesting, as if the current date were `today`.
    pub fn fetch_from_archive(&self, today: Date) -> RefreshOutput {
        self.run_command(create_archive_request(today), &[], |store, request| {
            store.fetch_seasons(request).unwrap()
        })
    }

    fn run_refresh(&self, request: FetchRequest, overrides: &[&str]) -> RefreshOutput {
        self.run_command(request, overrides, |store, request| {
            store.refresh_seasons(request, false).unwrap()
        })
    }

    fn run_command(
        &self,
        request: FetchRequest,
        overrides: &[&str],
        command: impl Fn(&Store, &FetchRequest) -> PartialResult,
    ) -> RefreshOutput {
        let overrides = [&MINIMAL_DELAY_OVERRIDES, overrides].concat();
        let store = self.sandbox.open_store_with_overrides(&overrides);
        let request = FetchRequest {
            mirror: Some(self.server.url.clone()),
            ..request
        };
        let result = command(&store, &request);
        RefreshOutput {
            has_failed: result.error.is_some(),
            log: self.sandbox.take_log(),
        }
    }
}

/// The status and log of one refresh.
#[must_use]
pub struct RefreshOutput {
    has_failed: bool,
    log: String,
}

impl RefreshOutput {
    /// Asserts that the refresh succeeded and logged every one of `expected_texts`.
    #[track_caller]
    pub fn assert_success(self, expected_texts: &[&str]) {
        assert!(!self.has_failed, "the refresh failed:\n{}", self.log);
        assert_contains_all(&self.log, expected_texts);
    }

    /// Asserts that the refresh failed and logged every one of `expected_texts`.
    #[track_caller]
    pub fn assert_failure(self, expected_texts: &[&str]) {
        assert!(self.has_failed, "the refresh succeeded:\n{}", self.log);
        assert_contains_all(&self.log, expected_texts);
    }
}
