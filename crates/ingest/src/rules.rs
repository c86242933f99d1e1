//! The `[rules]` settings.

use onfloor_core::Season;
use serde::{Deserialize, Serialize};

const MAX_DURATION_SECONDS: f64 = 3600.0;
const MAX_SLIVER_SECONDS: f64 = 1.0;

/// How points and possessions are counted, and how closely plays must match the official record.
// The serialized form, including the order of the fields, is hashed into every stored game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CountingRules {
    /// The number of personal fouls that disqualifies a player.
    pub foul_limit: u8,
    /// The first season in which points are attributed to the lineups at the foul's row. In earlier
    /// seasons they are attributed to the lineups when the clock stopped, as in every other league.
    pub foul_row_from: Season,
    /// Other seasons, of any league, that attribute points by the foul's row.
    pub foul_row_also: Vec<Season>,
    /// The duration assigned to a stint that has points but no elapsed time on the feed's clock.
    #[serde(rename = "sliver_seconds")]
    pub min_stint_seconds: f64,
    /// A scoreless possession is not counted if it starts with at most this much of the period
    /// left.
    pub buzzer_seconds: f64,
    /// A gap of this length between plays means that rows of the period are missing.
    #[serde(rename = "longest_silence_seconds")]
    pub max_event_gap_seconds: f64,
    /// The allowed difference from a player's official time, in addition to its rounding error.
    /// A season's [`MinutesTolerance`](crate::MinutesTolerance) replaces it if that is larger.
    #[serde(rename = "minutes_slack_seconds")]
    pub minutes_tolerance_seconds: f64,
}

/// A duration in [`CountingRules`] that is outside its valid range.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("rules.{key} must be from 0 to {max_seconds} seconds, but is {seconds}")]
pub struct RuleRangeError {
    /// The settings key under `[rules]`.
    pub key: &'static str,
    /// The rejected value.
    pub seconds: f64,
    /// The maximum valid value.
    pub max_seconds: f64,
}

impl CountingRules {
    /// Checks that every duration is in its valid range.
    ///
    /// # Errors
    ///
    /// Fails if a duration is outside 0 to 3600 seconds, or `min_stint_seconds` exceeds 1.
    pub fn validate(&self) -> Result<(), RuleRangeError> {
        let check_range = |key, seconds: f64, max_seconds| {
            if (0.0..=max_seconds).contains(&seconds) {
                return Ok(());
            }
            Err(RuleRangeError {
                key,
                seconds,
                max_seconds,
            })
        };
        check_range("sliver_seconds", self.min_stint_seconds, MAX_SLIVER_SECONDS)?;
        for (key, seconds) in [
            ("buzzer_seconds", self.buzzer_seconds),
            ("longest_silence_seconds", self.max_event_gap_seconds),
            ("minutes_slack_seconds", self.minutes_tolerance_seconds),
        ] {
            check_range(key, seconds, MAX_DURATION_SECONDS)?;
        }
        Ok(())
    }

    /// Returns whether `season` attributes same-clock points to the lineups at the foul's row.
    pub fn is_attributed_by_foul_row(&self, season: Season) -> bool {
        let is_same_league = season.1 == self.foul_row_from.1;
        is_same_league && season >= self.foul_row_from || self.foul_row_also.contains(&season)
    }
}
