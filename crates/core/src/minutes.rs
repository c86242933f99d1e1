//! Official playing time, with its rounding tolerance.

/// A player's official playing time in one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
pub struct OfficialMinutes {
    /// The playing time, in tenths of a second.
    pub tenths: i32,
    /// Whether the source rounds to whole minutes, as game logs do.
    pub rounded: bool,
}

impl OfficialMinutes {
    /// Creates a playing time from `seconds`, rounded to the nearest tenth.
    pub fn new(seconds: f64, rounded: bool) -> Self {
        Self {
            tenths: (seconds * 10.0).round() as i32,
            rounded,
        }
    }

    /// Returns the playing time in seconds.
    pub fn seconds(self) -> f64 {
        f64::from(self.tenths) / 10.0
    }

    /// Returns whether the playing time is a multiple of 60 seconds.
    pub fn is_whole_minutes(self) -> bool {
        self.tenths % 600 == 0
    }

    /// Returns whether the player entered the game. A game log lists only players who did, even if
    /// their minutes round to zero.
    pub fn has_played(self) -> bool {
        self.rounded || self.tenths > 0
    }

    /// Returns the maximum rounding error in seconds.
    pub fn tolerance_seconds(self) -> f64 {
        if self.rounded { 30.0 } else { 1.0 }
    }
}

/// The sum of the official playing times of one team's players in one game.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TeamMinutes {
    /// The number of players who entered the game.
    pub player_count: usize,
    /// The total playing time, in seconds.
    pub seconds: f64,
    /// The maximum rounding error of `seconds`.
    pub tolerance_seconds: f64,
}

impl TeamMinutes {
    /// Returns whether the total equals five times `game_seconds`, within the tolerance.
    pub fn matches_game_length(self, game_seconds: f64) -> bool {
        (self.seconds - 5.0 * game_seconds).abs() <= self.tolerance_seconds
    }
}
