//! The reasons for which a parser rejects the content of a well-formed file.

use onfloor_core::{Clock, ColumnRole, GameId, PlayerId, Team};
use onfloor_io::{ParseCause, ParseError};

/// The supported kinds of table, as listed in error messages.
pub(super) const SUPPORTED_TABLES: &str = "play-by-play (v2, v3, cdn, ESPN, Basketball Geek), \
    a box score, a game log, a schedule, a game list or a player list";

/// A provider-specific cause of a [`ParseError`], stored in [`ParseCause::InvalidContent`].
#[derive(Debug, Clone, thiserror::Error)]
#[expect(
    missing_docs,
    reason = "each variant's message documents it and its fields"
)]
pub enum ContentError {
    #[error("game {game_id}: {cause}")]
    InGame { game_id: String, cause: ParseCause },

    // Unsupported input.
    #[error(
        "the legacy `playbyplay` feed is not supported, because it has no player ids \
         (PLAYER1_ID); download the game from playbyplayv2 or playbyplayv3, as a refresh does"
    )]
    LegacyFeed,
    #[error(
        "the superseded data.nba.com play-by-play feed is not supported; download the game from \
         playbyplayv2 or playbyplayv3, as a refresh does"
    )]
    DataNbaComFeed,
    #[error("a rotation file is not accepted as input, so that it remains a check on lineups")]
    RotationFile,
    #[error("the JSON is not {SUPPORTED_TABLES}")]
    UnrecognizedJson,

    // Responses and pages.
    #[error("the response is an empty `{{}}`: the service had no data; use another source")]
    EmptyResponse,
    #[error("the array of rows is empty; the game may not have started")]
    EmptyRowArray,
    #[error("the field `{field}` has an unexpected structure ({detail} of its value)")]
    InvalidJsonField { field: &'static str, detail: String },
    #[error("game {game_id} is not finished (gameStatus {status}); download it again later")]
    UnfinishedGame { game_id: String, status: u8 },
    #[error(
        "the box score covers only part of a game (RangeType 2, StartRange {start_range}, \
         EndRange {end_range}); request the full game"
    )]
    PartialRange { start_range: u32, end_range: u32 },
    #[error(
        "the HTML page{} contains no game data (script#__NEXT_DATA__); it is probably an error \
         page",
        format_title(title.as_deref())
    )]
    PageWithoutData { title: Option<String> },

    // Play-by-play.
    #[error(
        "neither the rows nor the file name contain a game id; use a name such as 0022200001.json \
         or 20091027.BOSCLE.csv"
    )]
    MissingGameId,
    #[error(
        "the rows contain no game id, and the file name contains {candidate_count} possible ids; \
         use a name such as 0022200001.json"
    )]
    AmbiguousGameId { candidate_count: usize },
    #[error("the file name must give the date and teams, as in 20091027.BOSCLE.csv")]
    MissingTeamsInFileName,
    #[error("the table has a header but no plays; the game may not have started")]
    NoPlays,
    #[error("the game has more than {max_events} rows (limits.events_per_game)")]
    TooManyEvents { max_events: usize },
    #[error("the plays mention more than {max_participants} participants")]
    TooManyParticipants { max_participants: usize },
    #[error(
        "the plays do not identify both teams; the file is truncated or the game was in progress"
    )]
    UnidentifiedTeams,
    #[error(
        "the plays stop in period {period} at {clock}; the file is truncated or the game was in \
         progress"
    )]
    TruncatedGame { period: u8, clock: Clock },
    #[error("`{text}` is not {expected}")]
    UnexpectedValue {
        text: String,
        expected: &'static str,
    },

    // ESPN.
    #[error("{end_year} is not a valid end year of a season")]
    InvalidSeasonYear { end_year: i16 },
    #[error("{season_type} is not an ESPN season type; expected 1, 2, 3 or 5")]
    InvalidSeasonType { season_type: u8 },
    #[error("skipped `{away}` at `{home}`, because these are not two NBA or WNBA teams")]
    UnknownTeams { away: String, home: String },
    #[error(
        "the file contains no game between two NBA or WNBA teams (found `{away}` at `{home}`); \
         college games, as from load_mbb_pbp() and load_wbb_pbp(), are not supported"
    )]
    UnsupportedLeague { away: String, home: String },
    #[error("the `header` of the ESPN summary has no teams or no date")]
    IncompleteSummaryHeader,
    #[error("ESPN game {espn_game_id} is not finished; download it again later")]
    UnfinishedEspnGame { espn_game_id: String },
    #[error("the ESPN summary has no plays; the game may not have started")]
    SummaryWithoutPlays,

    // Schedules.
    #[error(
        "the schedule has no column game_id; add the league's game ids, or name their column in \
         the setting columns.game_id"
    )]
    MissingGameIds,
    #[error(
        "the schedule's {content} were not read, because no known column has them (unread: {}); \
         name their columns in the settings columns.{} and columns.{}",
        unread_columns.join(", "),
        roles[0],
        roles[1]
    )]
    UnreadScheduleColumns {
        content: &'static str,
        roles: [ColumnRole; 2],
        unread_columns: Vec<String>,
    },
    #[error("{team} is both the home team and the away team")]
    IdenticalTeams { team: Team },

    // Game logs and box scores.
    #[error("the log has player names but no column PLAYER_ID; add the league's player ids")]
    MissingPlayerIds,
    #[error(
        "an earlier row has different minutes for player {player_id} in game {game_id}; keep one \
         row, for the full game"
    )]
    ConflictingMinutes {
        player_id: PlayerId,
        game_id: GameId,
    },
    #[error(
        "{team} has {points} points in game {game_id}, but {previous_points} on an earlier row; \
         if these are player rows, add the column PLAYER_ID"
    )]
    ConflictingPoints {
        team: Team,
        game_id: GameId,
        points: u16,
        previous_points: u16,
    },
    #[error(
        "every player has the same minutes in every game, so the values are averages; provide the \
         minutes of each game"
    )]
    AveragedMinutes,
    #[error(
        "{team}'s minutes sum to {total_minutes:.0}, so the box score covers only part of a game; \
         request the full game"
    )]
    PartialGameMinutes { team: Team, total_minutes: f64 },
    #[error(
        "{team}'s minutes sum to {total_minutes:.0}, which matches no game length; provide the \
         minutes of each game, not averages or totals"
    )]
    ExcessiveMinutes { team: Team, total_minutes: f64 },
    #[error(
        "{team}'s minutes sum to {total_minutes:.0}, and no player reaches half a game; they cover \
         part of a game, or a spreadsheet converted them to times of day"
    )]
    ImplausiblyLowMinutes { team: Team, total_minutes: f64 },

    // Player lists.
    #[error(
        "ages are ignored because their season is unknown; add a column `season`, formatted as \
         2022-23, a column `season_end_year` or a column `birth_date`"
    )]
    AgeWithoutSeason,
    #[error("the birth date gives an age of {age:.0} at the draft; check the century")]
    ImplausibleDraftAge { age: f64 },
}

fn format_title(title: Option<&str>) -> String {
    title.map_or_else(String::new, |title| format!(" titled `{title}`"))
}

impl From<ContentError> for ParseError {
    fn from(error: ContentError) -> ParseError {
        ParseError::new(error)
    }
}

/// Wraps the cause of `error` in [`ContentError::InGame`], keeping its file and location.
pub(super) fn add_game_context(error: ParseError, game_id: impl ToString) -> ParseError {
    let content_error = ContentError::InGame {
        game_id: game_id.to_string(),
        cause: error.cause,
    };
    ParseError {
        cause: ParseError::from(content_error).cause,
        ..error
    }
}
