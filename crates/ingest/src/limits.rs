//! The `[limits]` settings.

use onfloor_io::SizeLimits;
use serde::{Deserialize, Serialize};

/// Limits on input size and on the lineup search. Input that exceeds one is rejected.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputLimits {
    /// The maximum size of a file, both before and after decompression.
    pub unpacked_mb: u64,
    /// The maximum size of one JSON or HTML document.
    pub document_mb: u64,
    /// The maximum number of rows in one game.
    pub events_per_game: usize,
    /// The maximum number of hypotheses tested in one search of a team's lineups.
    pub lineup_search_steps: u64,
}

impl InputLimits {
    /// Returns the limits that apply to file formats.
    pub fn to_size_limits(&self) -> SizeLimits {
        SizeLimits {
            unpacked_mb: self.unpacked_mb,
            document_mb: self.document_mb,
        }
    }
}

impl Default for InputLimits {
    fn default() -> Self {
        let size_limits = SizeLimits::default();
        InputLimits {
            unpacked_mb: size_limits.unpacked_mb,
            document_mb: size_limits.document_mb,
            events_per_game: 3000,
            lineup_search_steps: 200_000,
        }
    }
}
