//! Requests that are invalid.

use onfloor_core::{
    CommandRef, Date, FieldRef, LeagueId, Message, ParseValueError, Season, SeasonRange, Team,
    message,
};
use onfloor_fetch::{FetchError, FetchSource};
use onfloor_model::RatingTarget;

use crate::group_key::GroupKey;

/// An invalid request. Its kind is [`InvalidArgument`](crate::ErrorKind::InvalidArgument).
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum RequestError {
    /// The command needs the whole store, and this handle ends at a cutoff.
    ReadOnlyStore,
    /// The selection's `from` is after its `to`.
    InvertedDateRange { from: Date, to: Date },
    /// A selected season does not belong to the store's league, as `cause` states.
    SeasonOfOtherLeague { cause: ParseValueError },
    /// Two names or ids refer to `player`.
    DuplicatePlayer { player: String },
    /// A range of periods ends at `period`, which is below 1.
    InvalidPeriod { period: i16 },
    /// `key` occurs twice among the group keys.
    DuplicateGroupKey { key: GroupKey },
    /// The group keys produce more than `max_count` groups.
    TooManyGroups { max_count: usize },
    /// `model` does not accept a prior.
    PriorNotSupported { model: String },
    /// The command needs intervals or draws, and `model` has only point estimates.
    UncertaintyNotSupported { model: String },
    /// `model` cannot be fitted to `target`.
    TargetNotSupported { model: String, target: RatingTarget },
    /// `model` cannot be fitted to a subset of possessions.
    FilterNotSupported { model: String },
    /// The request needs MCMC draws or diagnostics, and `model` is not sampled.
    ModelNotSampled { model: String },
    /// The request sorts by offense or defense, and `model` has only net ratings.
    NetRatingsOnly { model: String },
    /// The request has both external ratings and a prior.
    RatingsWithPrior,
    /// A fit is filtered or grouped by venue.
    FitByVenue,
    /// The request needs draws and has group keys.
    DrawsWithGroups,
    /// The lineup `size` is above 5.
    LineupTooLarge { size: u8 },
    /// A side of a matchup has `player_count` players, which is not 1 to 5.
    InvalidSideSize { player_count: usize },
    /// The sides of a matchup have `first_count` and `second_count` players.
    UnequalSides {
        first_count: usize,
        second_count: usize,
    },
    /// `player` is on both sides of a matchup.
    PlayerOnBothSides { player: String },
    /// The sides of a matchup are the teams `home` and `away`.
    TeamsInMatchup { home: Team, away: Team },
    /// An on/off request has `player_count` players, which is not 1 to 5.
    InvalidOnOffPlayerCount { player_count: usize },
    /// A career request has several players, a filter or a group key.
    FilteredCareer,
    /// The forget `target` is both `season` and an ingested path.
    AmbiguousForgetTarget { target: String, season: Season },
    /// A ratings chart would have `row_count` rows, which is above `max_count`.
    TooManyChartRows { row_count: usize, max_count: usize },
    /// The table for a history chart has no dates, or not 1 to 6 players.
    InvalidHistoryChartTable,
    /// The store contains the league `stored`, and the request is for `requested`.
    LeagueMismatch {
        stored: LeagueId,
        requested: LeagueId,
    },
    /// `fetch_source` is not configured for `league`.
    SourceNotSupported {
        fetch_source: FetchSource,
        league: LeagueId,
    },
    /// The `requested` seasons are not within the `available` ones.
    SeasonsNotAvailable {
        requested: SeasonRange,
        available: SeasonRange,
    },
    /// The mirror URL, a base URL or a header is invalid, as `cause` states.
    InvalidFetchConfiguration { cause: FetchError },
}

impl RequestError {
    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        match self {
            Self::ReadOnlyStore => message![
                "this store is read-only and ends before the games to be predicted, so it \
                 supports only queries of its games"
            ],
            Self::InvertedDateRange { from, to } => message![
                FieldRef::with_value("from", from),
                " is after ",
                FieldRef::with_value("to", to),
            ],
            Self::SeasonOfOtherLeague { cause } => message![cause.to_string()],
            Self::DuplicatePlayer { player } => message![format!("{player} is named twice")],
            Self::InvalidPeriod { period } => {
                message![format!("invalid period {period}: periods count from 1")]
            }
            Self::DuplicateGroupKey { key } => {
                message![FieldRef::new("by"), format!(" has {key} twice")]
            }
            Self::TooManyGroups { max_count } => message![
                FieldRef::new("by"),
                format!(" produces more than {max_count} groups; use fewer keys"),
            ],
            Self::PriorNotSupported { model } => {
                message![format!("{model} takes no prior; ridge and hier do")]
            }
            Self::UncertaintyNotSupported { model } => message![
                format!("{model} estimates no uncertainty, so it has no intervals or draws; try "),
                FieldRef::with_value("model", "hier"),
            ],
            Self::TargetNotSupported { model, target } => message![
                format!("{model} rates only points; for "),
                FieldRef::with_value("target", target),
                " use apm, ridge or hier",
            ],
            Self::FilterNotSupported { model } => message![format!(
                "{model} is not a model of single possessions, so it cannot be fitted to a subset \
                 of them; use apm, ridge or hier"
            )],
            Self::ModelNotSampled { model } => message![format!(
                "{model} is not sampled, and has no draws; hier and poisson are"
            )],
            Self::NetRatingsOnly { model } => message![format!(
                "{model} has only net ratings, so it cannot be sorted by offense or defense"
            )],
            Self::RatingsWithPrior => message![
                FieldRef::new("ratings"),
                " replaces the model, so it cannot be combined with ",
                FieldRef::new("prior"),
            ],
            Self::FitByVenue => message![
                "a fit cannot be restricted to one venue, because every possession has one home \
                 team and one away team; ",
                CommandRef::new("player"),
                " and ",
                CommandRef::new("lineups"),
                " can",
            ],
            Self::DrawsWithGroups => message![
                "draws belong to a single fit, so they cannot be combined with ",
                FieldRef::new("by"),
            ],
            Self::LineupTooLarge { size } => message![
                FieldRef::with_value("size", size),
                " is invalid: a lineup has at most five players",
            ],
            Self::InvalidSideSize { player_count } => message![format!(
                "each side must have one to five players, separated by commas (found \
                 {player_count})"
            )],
            Self::UnequalSides {
                first_count,
                second_count,
            } => message![format!(
                "the two sides must be of the same size (found {first_count} and {second_count} \
                 players)"
            )],
            Self::PlayerOnBothSides { player } => {
                message![format!("{player} is on both sides of the matchup")]
            }
            Self::TeamsInMatchup { home, away } => message![
                "matchup takes players; for two teams run ",
                CommandRef::new("predict")
                    .with_field(FieldRef::with_value("home", home))
                    .with_field(FieldRef::with_value("away", away)),
            ],
            Self::InvalidOnOffPlayerCount { player_count } => message![format!(
                "expected one player and at most four team-mates (found {player_count} players)"
            )],
            Self::FilteredCareer => message![
                "a career covers one player in whole games; ",
                FieldRef::new("with"),
                ", ",
                FieldRef::new("all_played"),
                ", filters and ",
                FieldRef::new("by"),
                " require ",
                FieldRef::with_value("report", "on-off"),
            ],
            Self::AmbiguousForgetTarget { target, season } => message![format!(
                "`{target}` is both a season and an ingested path; write season={season} for the \
                 season, or ./{target} for the path"
            )],
            Self::TooManyChartRows {
                row_count,
                max_count,
            } => message![format!(
                "a chart has at most {max_count} players, and the table has {row_count}; pass \
                 only the first rows"
            )],
            Self::InvalidHistoryChartTable => {
                message!["a chart of history needs dated ratings of one to six players"]
            }
            Self::LeagueMismatch { stored, requested } => {
                onfloor_store::describe_league_mismatch(*stored, *requested)
            }
            Self::SourceNotSupported {
                fetch_source,
                league,
            } => message![
                format!("the source {fetch_source} has no games of the {league}; omit "),
                FieldRef::new("source"),
            ],
            Self::SeasonsNotAvailable {
                requested,
                available,
            } => message![format!(
                "cannot fetch {requested}: there is play-by-play only for {}..{}",
                available.first, available.last
            )],
            Self::InvalidFetchConfiguration { cause } => cause.to_message(),
        }
    }
}
