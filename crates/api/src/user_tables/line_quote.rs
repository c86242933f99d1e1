//! One row of a table of betting lines, before it is matched to a game.

use onfloor_core::{Date, GameId, HomeAway, Side};
use onfloor_io::{ColumnIndex, InputLocation, ParseError, TableRow};

/// No spread approaches this, so a larger value is another quantity.
pub(super) const MAX_SPREAD: f64 = 60.0;

/// The reason that a table of betting lines, or one of its rows, is invalid.
#[derive(Debug, thiserror::Error)]
pub(super) enum BettingLineError {
    #[error(
        "the column home_spread is missing; name the column of spreads in the setting \
         columns.home_spread"
    )]
    MissingSpreadColumn,
    #[error("{spread} is too large to be a point spread (the maximum is {MAX_SPREAD})")]
    SpreadTooLarge { spread: f64 },
    #[error("`{text}` is neither home nor away, nor one of the row's teams")]
    UnknownSide { text: String },
    #[error("game {game_id} has a second line; keep one row for each game")]
    DuplicateGame { game_id: GameId },
    #[error(
        "all {row_count} spreads in {column} have the same sign, so they do not show who is \
         favoured; name a column that does in the setting columns.favorite, or set \
         columns.home_spread={column} if they are the home team's"
    )]
    UnsignedSpreads { row_count: usize, column: String },
    #[error(
        "the favorites lose more than they win over {game_count} games; the spread must be the \
         home team's, and negative when that is favoured. If it is the reverse, name its column \
         in the setting columns.away_spread"
    )]
    ReversedSign { game_count: usize },
    #[error("the row has no partner: each game has a row for the visitor, then one for the host")]
    UnpairedRow,
}

/// The time at which a row places its game.
#[derive(Clone, Copy)]
pub(super) enum QuoteDate {
    Unknown,
    Day(Date),
    /// `100 * month + day`. The final score of the quote's `teams` determines the year.
    MonthDay(u16, HomeAway<u16>),
}

/// The team whose spread a row gives.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SpreadOwner {
    /// That side of the row's teams or, if it names none, of the game.
    Home,
    Away,
    Named(String),
}

impl From<Side> for SpreadOwner {
    fn from(side: Side) -> Self {
        match side {
            Side::Home => Self::Home,
            Side::Away => Self::Away,
        }
    }
}

pub(super) struct LineQuote {
    pub location: InputLocation,
    pub game_id: Option<GameId>,
    pub date: QuoteDate,
    /// The teams as the row writes them.
    pub teams: Option<HomeAway<String>>,
    /// Whether the row states which of `teams` is at home.
    pub has_venue: bool,
    /// The points that `owner` is given: negative if it is favoured.
    pub spread: Option<f64>,
    pub owner: SpreadOwner,
    pub total: Option<f64>,
    /// What distinguishes this row from the game's others: its bookmaker and its team.
    pub source: String,
}

/// The rows of a table of betting lines.
pub(super) struct ParsedQuotes {
    pub quotes: Vec<LineQuote>,
    /// The warning about invalid rows.
    pub warning: Option<ParseError>,
}

/// Parses a spread or a total. Sportsbooks write 0 as `PK`, for pick'em, and no line as `NL`.
pub(super) fn parse_points(
    row: &TableRow<'_>,
    column: ColumnIndex,
) -> Result<Option<f64>, ParseError> {
    match row.text(column).to_ascii_lowercase().as_str() {
        "pk" | "pick" | "pick'em" | "even" => Ok(Some(0.0)),
        "nl" | "off" => Ok(None),
        _ => row.parse_float(column),
    }
}
