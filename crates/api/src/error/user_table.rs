//! Errors of user-supplied ratings that parse but cannot be used.

use onfloor_core::{Date, Season};

/// The reason that a table of ratings has no row for the requested time.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum UserTableError {
    /// No row of `table` matches a player.
    #[error("{table} has no rating for any player in the store")]
    NoRatings { table: String },
    /// No row of `table` that matches a player is dated before `date`.
    #[error("{table} has no rating dated before {date} for any player in the store")]
    NoRatingsBeforeDate { table: String, date: Date },
    /// No row of `table` that matches a player is from `season` or an earlier one.
    #[error("{table} has no rating of {season} or earlier for any player in the store")]
    NoRatingsUpToSeason { table: String, season: Season },
}
