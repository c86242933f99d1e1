//! The reasons for which the data does not support a configured table.

use std::path::PathBuf;

use onfloor_api::Error;
use onfloor_core::{FieldRef, Message, SeasonRange, message};
use onfloor_eval::EvalError;
use onfloor_model::ModelError;

use crate::error::PublishError;

pub enum OmissionReason {
    /// The store has no two consecutive seasons to train on and to predict.
    NoConsecutiveSeasons,
    /// The store does not have all of `required_seasons`.
    MissingSeasons { required_seasons: SeasonRange },
    /// The external file at `path`, which `field` overrides, does not exist. `source` describes
    /// where to obtain it.
    MissingFile {
        path: PathBuf,
        field: FieldRef,
        source: String,
    },
    /// The stored games are too few, or have no dates.
    InsufficientGames { cause: Error },
}

impl OmissionReason {
    /// Converts the error of computing `table_name`. Fails unless the store's games are the cause.
    pub fn try_from_error(table_name: &str, cause: Error) -> Result<Self, PublishError> {
        let has_insufficient_games = match &cause {
            Error::Model(cause) | Error::Eval(EvalError::Fit { cause, .. }) => {
                is_sample_too_small(cause)
            }
            Error::Eval(cause) => matches!(
                cause,
                EvalError::DailyWithoutDates { .. }
                    | EvalError::NoTestGames { .. }
                    | EvalError::NoTrainingGames { .. }
                    | EvalError::NoKnownLineups { .. }
            ),
            _ => false,
        };
        if has_insufficient_games {
            Ok(Self::InsufficientGames { cause })
        } else {
            Err(PublishError::TableFailed {
                table_name: table_name.into(),
                cause: Box::new(cause),
            })
        }
    }

    pub fn to_message(&self) -> Message {
        match self {
            Self::NoConsecutiveSeasons => message![
                "it requires two consecutive seasons, ",
                "the second with at least 75% as many games as the first",
            ],
            Self::MissingSeasons { required_seasons } => {
                format!("it requires every season of {required_seasons}").into()
            }
            Self::MissingFile {
                path,
                field,
                source,
            } => message![
                format!("{} does not exist (see ", path.display()),
                field.clone(),
                format!("); it is {source}"),
            ],
            Self::InsufficientGames { cause } => cause.to_message(),
        }
    }
}

fn is_sample_too_small(error: &ModelError) -> bool {
    matches!(
        error,
        ModelError::NoGames
            | ModelError::NoStints { .. }
            | ModelError::TooFewObservations { .. }
            | ModelError::NoDegreesOfFreedom { .. }
            | ModelError::DecompositionFailed { .. }
            | ModelError::NoIdentifiableRatings { .. }
            | ModelError::TooFewGamesForFolds { .. }
            | ModelError::TooFewQualifiedPlayers { .. }
            | ModelError::UndeterminedScale { .. }
            | ModelError::ConstantObservations { .. }
            | ModelError::NonPositiveScoringRate { .. }
    )
}
