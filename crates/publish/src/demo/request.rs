//! The parameters of a demo, and the layout of its output directory.

use std::path::PathBuf;

use onfloor_core::{LeagueId, Season, SeasonRange};

use crate::error::PublishError;

const MAX_SEASON_COUNT: u8 = 50;

/// The file name prefixes of a season's play-by-play, player log and player list.
pub(super) const INPUT_FILE_PREFIXES: [&str; 3] = ["playbyplayv2", "player_log", "players"];

/// The parameters of a simulated league.
#[derive(Debug, Clone)]
pub struct DemoRequest {
    /// The directory for the league's input files, store and published files.
    pub output_directory: PathBuf,
    /// The number of seasons to simulate, at most 50.
    pub season_count: u8,
    /// The seed of the simulation and of the fits.
    pub seed: u64,
}

impl DemoRequest {
    pub(super) fn validate_season_count(&self, min_count: u8) -> Result<(), PublishError> {
        let valid_range = min_count..=MAX_SEASON_COUNT;
        if valid_range.contains(&self.season_count) {
            Ok(())
        } else {
            Err(PublishError::InvalidSeasonCount {
                season_count: self.season_count,
                valid_range,
            })
        }
    }

    /// Returns the simulated seasons. They start with the NBA's first season of play-by-play, so
    /// that as many as possible have game ids in the NBA's format.
    pub(super) fn seasons(&self) -> SeasonRange {
        let first = LeagueId::NBA.current_rules().first_season();
        SeasonRange {
            first,
            last: Season::new_nba(first.0 + i16::from(self.season_count) - 1),
        }
    }

    /// Returns the paths of the input files of `season`, in the order of [`INPUT_FILE_PREFIXES`].
    pub(super) fn list_input_paths(&self, season: Season) -> [PathBuf; 3] {
        INPUT_FILE_PREFIXES.map(|prefix| {
            self.output_directory
                .join(format!("raw/{prefix}_{season}.csv"))
        })
    }

    pub(super) fn store_directory(&self) -> PathBuf {
        self.output_directory.join("store")
    }

    pub(super) fn publish_directory(&self) -> PathBuf {
        self.output_directory.join("published")
    }
}
