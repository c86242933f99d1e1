//! The errors of an evaluation.

use onfloor_core::{FieldRef, Message, Season, message};
use onfloor_model::ModelError;

use crate::protocol::Protocol;

/// The reason why an evaluation produced no predictions.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum EvalError {
    /// The protocol is [`Protocol::Daily`], and the plan has no daily options.
    MissingDailyOptions,
    /// The split date has a year, and is outside `season`.
    SplitNotInSeason { season: Season },
    /// The plan has a split date, and a game of `season` has no date.
    SplitWithoutDates { season: Season },
    /// The protocol is [`Protocol::Daily`], and a game of `season` has no date.
    DailyWithoutDates { season: Season },
    /// `season` has no games to predict.
    NoTestGames { season: Season },
    /// There are no games since the start of `training_season` from which to predict `season`.
    NoTrainingGames {
        season: Season,
        training_season: Season,
    },
    /// No predicted game of `season` has a betting line.
    NoBettingLines { season: Season },
    /// The external ratings `candidate` have no rows for the season before `season`.
    NoSeasonRatings { candidate: String, season: Season },
    /// The external ratings `candidate` have no rows dated before the test games of `season`.
    NoDatedRatings { candidate: String, season: Season },
    /// Protocol `known` selects no possession of `season`.
    NoKnownLineups { season: Season },
    /// `candidate` predicts only whole games, and the protocol is not [`Protocol::Daily`].
    DailyOnlyCandidate { candidate: String },
    /// The protocol is [`Protocol::Daily`], and the scale of `candidate` is not a number.
    EstimatedDailyScale { candidate: String },
    /// `candidate` has player ratings, and `reference_model` projects no minutes to weight them by.
    NoProjectedMinutes {
        candidate: String,
        reference_model: &'static str,
    },
    /// The function of a [`CandidateSource::Custom`](crate::CandidateSource::Custom) failed.
    #[error(transparent)]
    CustomModel(Box<dyn std::error::Error + Send + Sync>),
    /// Fitting `candidate` in order to predict `season` failed with `cause`.
    Fit {
        candidate: String,
        season: Season,
        cause: ModelError,
    },
}

impl EvalError {
    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        let daily_protocol = FieldRef::with_value("protocol", Protocol::Daily);
        match self {
            Self::MissingDailyOptions => {
                message![daily_protocol, " requires the plan's daily options"]
            }
            Self::SplitNotInSeason { season } => message![
                "the date of ",
                FieldRef::new("split"),
                format!(" is not in {season}; for several seasons give MM-DD"),
            ],
            Self::SplitWithoutDates { season } => message![format!(
                "splitting {season} needs its dates; ingest a game log or game list"
            )],
            Self::DailyWithoutDates { season } => message![format!(
                "predicting each day of {season} needs its dates; ingest a game log or game list"
            )],
            Self::NoTestGames { season } => {
                message![format!("there are no games of {season} to predict")]
            }
            Self::NoTrainingGames {
                season,
                training_season,
            } => message![format!(
                "predicting {season}: there are no games of {training_season} to fit"
            )],
            Self::NoBettingLines { season } => message![format!("no game of {season} has a line")],
            Self::NoSeasonRatings { candidate, season } => message![format!(
                "{candidate} has no ratings for {}, to predict {season}",
                season.previous()
            )],
            Self::NoDatedRatings { candidate, season } => message![format!(
                "{candidate} has no ratings dated before the predicted games of {season}, or \
                 those games have no dates"
            )],
            Self::NoKnownLineups { season } => message![
                format!(
                    "no possession of {season} has ten players from the training games; fit more \
                     games, or try "
                ),
                FieldRef::with_value("protocol", Protocol::All),
            ],
            Self::DailyOnlyCandidate { candidate } => message![
                format!("{candidate} predicts whole games, so it is scored only under "),
                daily_protocol,
            ],
            Self::EstimatedDailyScale { candidate } => message![
                "under ",
                daily_protocol,
                format!(" the scale of {candidate} must be a number"),
            ],
            Self::NoProjectedMinutes {
                candidate,
                reference_model,
            } => message![format!(
                "the player ratings of {candidate} need projected minutes, and the reference \
                 model {reference_model} has none"
            )],
            Self::CustomModel(cause) => message![cause.to_string()],
            Self::Fit {
                candidate,
                season,
                cause,
            } => message![format!("{candidate}, predicting {season}: {cause}")],
        }
    }
}
