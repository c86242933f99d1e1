//! Evaluation requests that are invalid.

use onfloor_core::{FieldRef, Message, Team, message};
use onfloor_eval::Protocol;

use super::kind::ErrorKind;
use crate::suggestion::Suggestion;

/// An invalid request for an evaluation or for one of its tables.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum EvalRequestError {
    /// `field` is set, and the protocol is not [`Protocol::Daily`].
    RequiresDailyProtocol { field: FieldRef },
    /// `field` is set, and the protocol is [`Protocol::Daily`].
    RequiresSeasonProtocol { field: FieldRef },
    /// The request has no models, ratings or lines.
    NoCandidates,
    /// Two candidates have the same `name`.
    DuplicateCandidate { name: String },
    /// A scale or `rates_all_players` refers to `name`, which is not a candidate.
    UnknownCandidate {
        name: String,
        suggestion: Suggestion,
    },
    /// The table of games is requested under [`Protocol::Known`].
    NoGamePredictions,
    /// The calibration table is requested, and the protocol is not [`Protocol::Daily`].
    NoProbabilities,
    /// The table of teams or lineups is requested under [`Protocol::Daily`].
    NoTeamPredictions,
    /// The table is filtered to `team`, which has no predicted game.
    TeamNotPredicted { team: Team },
}

impl EvalRequestError {
    /// Returns the error's category.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::TeamNotPredicted { .. } => ErrorKind::NoData,
            _ => ErrorKind::InvalidArgument,
        }
    }

    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        let [known, all, daily] = [Protocol::Known, Protocol::All, Protocol::Daily]
            .map(|protocol| FieldRef::with_value("protocol", protocol));
        let models = FieldRef::new("models");
        let ratings = FieldRef::new("ratings");
        match self {
            Self::RequiresDailyProtocol { field } => message![field.clone(), " requires ", daily],
            Self::RequiresSeasonProtocol { field } => {
                message![field.clone(), " requires ", known, " or ", all]
            }
            Self::NoCandidates => {
                message!["there is nothing to score; set ", models, " or ", ratings]
            }
            Self::DuplicateCandidate { name } => message![format!("`{name}` is named twice")],
            Self::UnknownCandidate { name, suggestion } => message![
                format!("`{name}` is not among "),
                models,
                " or ",
                ratings,
                suggestion.to_string(),
            ],
            Self::NoGamePredictions => {
                message!["whole games are predicted only under ", all, " or ", daily]
            }
            Self::NoProbabilities => message!["win probabilities are predicted only under ", daily],
            Self::NoTeamPredictions => message![
                daily,
                " predicts games, not teams; try ",
                FieldRef::with_value("report", "games"),
            ],
            Self::TeamNotPredicted { team } => {
                message![format!("{team} has no games among those predicted")]
            }
        }
    }
}
