//! The error of parsing a domain value from text.

/// Text that is not a valid id, season, league, clock or other domain value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseValueError {
    /// The text does not have the syntax of the target type.
    #[error("`{value}` is not {expected}")]
    InvalidFormat {
        /// The rejected text.
        value: String,
        /// A description of the accepted syntax, such as `a game id such as 0022200001`.
        expected: &'static str,
    },
    /// The start of a range is greater than its end.
    #[error("range `{value}` is reversed; did you mean {suggestion}?")]
    ReversedRange {
        /// The rejected text.
        value: String,
        /// The range with its bounds swapped.
        suggestion: String,
    },
    /// The end year of a season is malformed or does not follow its start year.
    #[error("`{value}` is not a season; did you mean {suggestion}?")]
    InvalidSeasonEnd {
        /// The rejected text.
        value: String,
        /// The season with the same start year.
        suggestion: String,
    },
    /// A season belongs to a different league than the expected one.
    #[error(
        "`{season}` is not a season of the {league}; did you mean {}?",
        suggestions.join(" or ")
    )]
    SeasonNotInLeague {
        /// The rejected season.
        season: String,
        /// The name of the expected league.
        league: String,
        /// The seasons of `league` that include the start year of `season`.
        suggestions: Vec<String>,
    },
    /// No league has this name.
    #[error("`{value}` is not a league; expected {}", league_names.join(" or "))]
    UnknownLeague {
        /// The rejected text.
        value: String,
        /// The accepted names.
        league_names: Vec<String>,
    },
    /// A game id has the prefix of a league that is not supported.
    #[error("game {game_id} is a {league} game; only NBA and WNBA games are supported")]
    UnsupportedLeague {
        /// The rejected id.
        game_id: u64,
        /// The name of the league that uses this prefix.
        league: &'static str,
    },
}
