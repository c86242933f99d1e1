//! Estimates the accuracy of a season's official minutes.

use serde::{Deserialize, Serialize};

/// The fewest games whose median error describes a season.
const MIN_SAMPLE_SIZE: usize = 10;
/// The ratio of the tolerance to the median error. In the WNBA's seasons of 2004 to 2006, it
/// covers more than 98% of the games.
const MEDIAN_MULTIPLIER: u16 = 4;
/// The ratio of the tolerance to the largest error of a sample smaller than [`MIN_SAMPLE_SIZE`].
const MAX_MULTIPLIER: u16 = 2;
/// A tolerance up to this is explained by the resolution of the clock, and becomes zero.
const NEGLIGIBLE_SECONDS: u16 = 5;
/// The tolerance is a multiple of this, so that one more game seldom changes it.
const STEP_SECONDS: u16 = 15;
/// The largest tolerance. With the rounding error, it is less than an overtime period.
const MAX_SECONDS: u16 = 150;

/// How far a season's official minutes may be from correct plays, beyond their rounding error.
///
/// The default is zero, which is also the estimate for every season with accurate minutes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MinutesTolerance {
    /// The tolerance of times in whole minutes.
    pub rounded_seconds: u16,
    /// The tolerance of times that are given to the second.
    pub exact_seconds: u16,
}

impl MinutesTolerance {
    /// Estimates the tolerance from the [`minutes_error`](crate::SolvedGame::minutes_error) of each
    /// of a season's games, in any order.
    ///
    /// The estimate follows the median, so games with wrong plays do not affect it. A few games
    /// cannot distinguish wrong plays from inaccurate minutes: whole minutes then get a tolerance
    /// that covers every plausible error, and times to the second get none.
    pub fn from_errors(errors: impl IntoIterator<Item = u16>) -> Self {
        let mut errors = Vec::from_iter(errors);
        errors.sort_unstable();
        if errors.len() >= MIN_SAMPLE_SIZE {
            let median = errors[errors.len() / 2];
            let seconds = quantize_seconds(median.saturating_mul(MEDIAN_MULTIPLIER));
            return Self {
                rounded_seconds: seconds,
                exact_seconds: seconds,
            };
        }
        let max_error = errors.into_iter().rfind(|&error| error <= MAX_SECONDS);
        Self {
            rounded_seconds: quantize_seconds(max_error.unwrap_or(0) * MAX_MULTIPLIER),
            exact_seconds: 0,
        }
    }
}

fn quantize_seconds(seconds: u16) -> u16 {
    if seconds <= NEGLIGIBLE_SECONDS {
        return 0;
    }
    seconds.min(MAX_SECONDS).next_multiple_of(STEP_SECONDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate_seconds(errors: &[u16]) -> (u16, u16) {
        let tolerance = MinutesTolerance::from_errors(errors.iter().copied());
        (tolerance.rounded_seconds, tolerance.exact_seconds)
    }

    #[test]
    fn accurate_season_has_default_tolerance_despite_outliers() {
        assert_eq!(estimate_seconds(&[]), (0, 0));
        assert_eq!(estimate_seconds(&[1]), (0, 0));
        assert_eq!(
            estimate_seconds(&[0, 97, 1, 0, 285, 1, 0, 0, 40, 1]),
            (0, 0)
        );
    }

    #[test]
    fn inaccurate_season_has_bounded_multiple_of_median() {
        assert_eq!(estimate_seconds(&[21; 10]), (90, 90));
        assert_eq!(estimate_seconds(&[u16::MAX; 10]), (150, 150));
    }

    #[test]
    fn small_sample_covers_plausible_errors_of_whole_minutes() {
        assert_eq!(estimate_seconds(&[18]), (45, 0));
        assert_eq!(estimate_seconds(&[0, 140, 0]), (150, 0));
        assert_eq!(estimate_seconds(&[450]), (0, 0));
    }
}
