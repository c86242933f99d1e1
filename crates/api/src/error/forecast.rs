//! Errors of the commands that run an online model: `predict` and `history`.

use onfloor_core::{CommandRef, Date, FieldRef, Message, Team, message};

use super::kind::ErrorKind;
use crate::suggestion::Suggestion;

/// An error in predicting games or computing a rating history.
///
/// A field named `selection` describes the selected games, such as `2022-23 playoffs`.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum ForecastError {
    /// Only one of `home` and `away` is set.
    IncompleteMatchup,
    /// `neutral` is set without `home` and `away`.
    NeutralWithoutTeams,
    /// `home` and `away` are both `team`.
    IdenticalTeams { team: Team },
    /// The roster mode is `played`, and the game is hypothetical.
    PlayedRostersWithTeams,
    /// `from` is set together with `home` and `away`.
    StartDateWithTeams,
    /// `date` is set together with `seasons` or `from`.
    DateWithRange,
    /// `field` applies to players, and `model` rates only teams.
    PlayersNotModeled {
        model: &'static str,
        field: FieldRef,
    },
    /// The request selects no games, and the store has no schedule of upcoming ones.
    NoUpcomingGames,
    /// No game is on `date`; the closest is on `nearest_date`.
    NoGameOnDate { date: Date, nearest_date: Date },
    /// No game up to `date` has a date.
    NoDatedGamesUntil { date: Date },
    /// No game of `selection` has a date.
    NoDatedGames { selection: String },
    /// The roster mode is `played`, and none of the selected games is stored.
    NoPlayedRosters,
    /// The store has no games before the hypothetical game.
    NoEarlierGames,
    /// `team` is not among the model's `active_teams`.
    UnknownTeam {
        team: Team,
        active_teams: Vec<Team>,
        suggestion: Suggestion,
    },
    /// The absent `player` belongs to none of the teams in the predicted games.
    AbsentPlayerNotOnTeams { player: String },
}

impl ForecastError {
    /// Returns the error's category.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::IncompleteMatchup
            | Self::NeutralWithoutTeams
            | Self::IdenticalTeams { .. }
            | Self::PlayedRostersWithTeams
            | Self::StartDateWithTeams
            | Self::DateWithRange
            | Self::PlayersNotModeled { .. } => ErrorKind::InvalidArgument,
            Self::NoUpcomingGames
            | Self::NoGameOnDate { .. }
            | Self::NoDatedGamesUntil { .. }
            | Self::NoDatedGames { .. }
            | Self::NoPlayedRosters
            | Self::NoEarlierGames
            | Self::UnknownTeam { .. }
            | Self::AbsentPlayerNotOnTeams { .. } => ErrorKind::NoData,
        }
    }

    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        let field = FieldRef::new;
        let teams = message![field("home"), " and ", field("away")];
        let played_rosters = FieldRef::with_value("rosters", "played");
        match self {
            Self::IncompleteMatchup => message!["give both ", teams],
            Self::NeutralWithoutTeams => {
                message![FieldRef::enabled("neutral"), " requires ", teams]
            }
            Self::IdenticalTeams { team } => message![
                teams,
                format!(" are both {team}; a team cannot play itself")
            ],
            Self::PlayedRostersWithTeams => message![
                played_rosters,
                " requires a real game; with ",
                teams,
                ", use ",
                field("out")
            ],
            Self::StartDateWithTeams => message![
                field("from"),
                " cannot be combined with ",
                teams,
                "; give the game's date as ",
                field("date")
            ],
            Self::DateWithRange => message![
                field("date"),
                " cannot be combined with ",
                field("seasons"),
                " or ",
                field("from")
            ],
            Self::PlayersNotModeled { model, field } => message![
                format!("{model} rates teams, not players, so it does not support "),
                field.clone(),
            ],
            Self::NoUpcomingGames => message![
                "the store has no schedule of upcoming games; run ",
                CommandRef::new("refresh"),
                ", or give ",
                field("date"),
                ", ",
                field("seasons"),
                ", or ",
                teams,
            ],
            Self::NoGameOnDate { date, nearest_date } => message![format!(
                "the store has no game on {date}; the nearest is on {nearest_date}"
            )],
            Self::NoDatedGamesUntil { date } => message![
                format!("no game up to {date} has a date; ingest a game log or schedule, or give "),
                teams,
            ],
            Self::NoDatedGames { selection } => message![format!(
                "the store has no dated game of {selection}; ingest a game log or schedule"
            )],
            Self::NoPlayedRosters => message![
                played_rosters,
                " requires games that are in the store; for upcoming games, name the absent \
                 players with ",
                field("out"),
            ],
            Self::NoEarlierGames => message!["the store has no games before the game to predict"],
            Self::UnknownTeam {
                team,
                active_teams,
                suggestion,
            } => {
                let codes: Vec<&str> = active_teams.iter().map(Team::as_str).collect();
                message![format!(
                    "{team} is not one of the teams ({}){suggestion}",
                    codes.join(", ")
                )]
            }
            Self::AbsentPlayerNotOnTeams { player } => message![
                field("out"),
                format!(" names {player}, whose last game was for none of these teams"),
            ],
        }
    }
}
