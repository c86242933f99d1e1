//! Requests for data that the store does not contain.

use std::path::PathBuf;

use onfloor_core::{
    CommandRef, FieldRef, GameId, Message, PlayerId, Season, SeasonRange, SeasonType, Team, message,
};

use crate::{selection::SeasonTypeFilter, suggestion::Suggestion};

/// Data that the store does not contain. Its kind is [`NoData`](crate::ErrorKind::NoData).
///
/// A field named `selection` describes the selected games, such as `2022-23 playoffs`.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum DataError {
    /// The store at `store_directory` has no games.
    EmptyStore { store_directory: PathBuf },
    /// `season` is not among the `stored_seasons`.
    SeasonNotFound {
        season: Season,
        stored_seasons: Vec<Season>,
    },
    /// `seasons` have no games of the `requested` type, but have some of the `available` type.
    SeasonTypeNotFound {
        seasons: SeasonRange,
        requested: SeasonTypeFilter,
        available: SeasonTypeFilter,
    },
    /// No game matches `selection`.
    EmptySelection { selection: String },
    /// Every game of `selection` was rejected by the audit.
    AllGamesRejected { selection: String },
    /// The selection has a date range, and the game `game_id` has no date.
    UndatedGame { game_id: GameId },
    /// The game `game_id` is not in the store.
    GameNotFound { game_id: GameId },
    /// The game `game_id` is not in the store, or has no stints.
    NoStints { game_id: GameId },
    /// `team` played no game of `selection`.
    TeamNotFound {
        team: Team,
        selection: String,
        suggestion: Suggestion,
    },
    /// No eligible player has the name or id `query`.
    PlayerNotFound {
        query: String,
        suggestion: Suggestion,
    },
    /// The name `query` matches each of the `candidates`.
    AmbiguousPlayer {
        query: String,
        candidates: Vec<(PlayerId, String)>,
    },
    /// No possession of `selection` passes the filters. `subject` qualifies the possessions, such
    /// as ` of DEN`, and may be empty.
    NoPossessions { subject: String, selection: String },
    /// A group of the `season_type` has too few games for a fit.
    TooFewGames { season_type: SeasonType },
    /// The rating of `player` is not identifiable in `model`.
    RatingUndetermined { model: String, player: String },
    /// `player` was never on the team of `first_player` in `selection`.
    NotOnTeam {
        player: String,
        first_player: String,
        selection: String,
    },
    /// `players` were never on one team in `selection`.
    NeverTeammates { players: String, selection: String },
    /// No game of `selection` has all of `players`.
    NoCommonGame { players: String, selection: String },
    /// `players`, who are fewer than five, were never on the floor together.
    NoCommonStint { players: String },
    /// The forget `target` matches no input, game or season.
    ForgetTargetNotFound {
        target: String,
        suggestion: Suggestion,
    },
    /// `table` is not among the `stored_tables`.
    TableNotFound {
        table: String,
        stored_tables: Vec<String>,
        suggestion: Suggestion,
    },
    /// `table` has no rows in the selected seasons.
    EmptyTable { table: String },
    /// The table for a chart has no row to draw.
    EmptyChart,
    /// A table of scores has no pooled row for `measure`.
    MeasureNotFound { measure: String },
}

impl DataError {
    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        match self {
            Self::EmptyStore { store_directory } => message![
                format!(
                    "the store at {} has no games; run ",
                    store_directory.display()
                ),
                CommandRef::new("refresh"),
                " or ",
                CommandRef::new("ingest"),
            ],
            Self::SeasonNotFound {
                season,
                stored_seasons,
            } => {
                let stored: Vec<String> = stored_seasons.iter().map(Season::to_string).collect();
                message![
                    format!(
                        "the store has no games of {season} (its seasons: {}); try ",
                        stored.join(", ")
                    ),
                    CommandRef::new("refresh").with_field(FieldRef::with_value("seasons", season)),
                ]
            }
            Self::SeasonTypeNotFound {
                seasons,
                requested,
                available,
            } => message![
                format!("{seasons} has no games of type {requested}; select its games with "),
                FieldRef::with_value("season_type", available),
            ],
            Self::EmptySelection { selection } => {
                message![format!("the store has no games of {selection}")]
            }
            Self::AllGamesRejected { selection } => message![
                format!("every game of {selection} was rejected; "),
                CommandRef::new("audit"),
                " shows the reasons",
            ],
            Self::UndatedGame { game_id } => message![format!(
                "game {game_id} has no date; ingest a game log or game list for {}",
                game_id.season()
            )],
            Self::GameNotFound { game_id } => {
                message![format!("game {game_id} is not in the store")]
            }
            Self::NoStints { game_id } => {
                message![format!("the store has no stints of game {game_id}")]
            }
            Self::TeamNotFound {
                team,
                selection,
                suggestion,
            } => message![format!("{team} has no games in {selection}{suggestion}")],
            Self::PlayerNotFound { query, suggestion } => message![format!(
                "no player in these games is called `{query}`{suggestion}"
            )],
            Self::AmbiguousPlayer { query, candidates } => {
                let candidates: Vec<String> = candidates
                    .iter()
                    .map(|(id, name)| format!("{name} ({id})"))
                    .collect();
                message![format!(
                    "`{query}` could be {}; give the full name or id",
                    candidates.join(", ")
                )]
            }
            Self::NoPossessions { subject, selection } => message![format!(
                "there is no possession{subject} in {selection}; loosen a filter"
            )],
            Self::TooFewGames { season_type } => message![format!(
                "the season type {season_type} has too few games to fit"
            )],
            Self::RatingUndetermined { model, player } => message![
                format!("{model} cannot determine the rating of {player}; try "),
                FieldRef::with_value("model", "hier"),
            ],
            Self::NotOnTeam {
                player,
                first_player,
                selection,
            } => message![format!(
                "{player} never played for {first_player}'s team in {selection}"
            )],
            Self::NeverTeammates { players, selection } => {
                message![format!("{players} were never team-mates in {selection}")]
            }
            Self::NoCommonGame { players, selection } => message![format!(
                "{players} never all played in one game of {selection}"
            )],
            Self::NoCommonStint { players } => message![format!(
                "{players} never played together; name five players to estimate a hypothetical \
                 lineup"
            )],
            Self::ForgetTargetNotFound { target, suggestion } => message![
                format!("the store has no file, game or season `{target}` ("),
                CommandRef::new("sources"),
                format!(" lists its inputs), so nothing was forgotten{suggestion}"),
            ],
            Self::TableNotFound {
                table,
                stored_tables,
                suggestion,
            } => message![format!(
                "the store has no table `{table}` (it has {}){suggestion}",
                stored_tables.join(", ")
            )],
            Self::EmptyTable { table } => message![format!(
                "the table {table} has no rows in the selected seasons"
            )],
            Self::EmptyChart => message!["the table has no rows to draw"],
            Self::MeasureNotFound { measure } => message![format!(
                "these scores have no measure `{measure}` for the season `all`"
            )],
        }
    }
}
