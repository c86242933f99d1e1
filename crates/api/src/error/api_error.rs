//! The enum that wraps the errors of each area and of the lower crates.

use std::{io, path::PathBuf};

use onfloor_core::{Message, Season};
use onfloor_eval::EvalError;
use onfloor_fetch::FetchError;
use onfloor_io::{ParseError, pluralize};
use onfloor_model::ModelError;
use onfloor_store::StoreError;

use super::{
    check::CheckError, data::DataError, eval_request::EvalRequestError, extension::ExtensionError,
    forecast::ForecastError, kind::ErrorKind, registry::RegistryError, request::RequestError,
    settings::SettingsError, sql::SqlError, user_table::UserTableError,
};

/// The result of a command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The error of a command.
///
/// Branch on [`kind`](Self::kind). `Display` spells request fields and commands by their library
/// names; a front end renders [`to_message`](Self::to_message) in its own syntax.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request is invalid.
    #[error(transparent)]
    Request(#[from] RequestError),
    /// A setting or a settings file is invalid.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The store does not contain the requested data.
    #[error(transparent)]
    Data(#[from] DataError),
    /// A check of the result failed.
    #[error(transparent)]
    Check(#[from] CheckError),
    /// A table of ratings has no usable row.
    #[error(transparent)]
    UserTable(#[from] UserTableError),
    /// A SQL query could not be executed.
    #[error(transparent)]
    Sql(#[from] SqlError),
    /// A model name is unknown, or the command cannot use that model.
    #[error(transparent)]
    Registry(#[from] RegistryError),
    /// A prediction or a rating history could not be made.
    #[error(transparent)]
    Forecast(#[from] ForecastError),
    /// The request for an evaluation or for one of its tables is invalid.
    #[error(transparent)]
    EvalRequest(#[from] EvalRequestError),
    /// An input file could not be parsed.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// The store could not be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The response cache could not be read or written.
    #[error(transparent)]
    Fetch(#[from] FetchError),
    /// A model could not be fitted.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The selected games cannot be evaluated.
    #[error(transparent)]
    Eval(EvalError),
    /// A caller's own model returned an error.
    #[error(transparent)]
    CustomModel(Box<dyn std::error::Error + Send + Sync>),
    /// A crate that builds on this one, such as `onfloor-publish`, failed.
    #[error("{0}")]
    Extension(Box<dyn ExtensionError>),
    /// A file or directory outside the store's tables could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or directory.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// The path for the posterior draws is a directory.
    #[error("{} is a directory; name a file for the draws", path.display())]
    DrawsPathIsDirectory {
        /// The requested path.
        path: PathBuf,
    },
    /// Some input files were rejected. The observer has received the error of each.
    #[error("{} could not be used; everything else is stored", pluralize(*input_count, "input"))]
    InputsRejected {
        /// The number of rejected files.
        input_count: usize,
    },
    /// Some downloads failed. The observer has received the error of each.
    #[error(
        "not all of {} could be fetched; completed downloads are cached, and the next run resumes",
        seasons.iter().map(Season::to_string).collect::<Vec<_>>().join(", ")
    )]
    FetchIncomplete {
        /// The seasons with a failed download.
        seasons: Vec<Season>,
    },
}

impl Error {
    /// Returns the error's category.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Request(_) | Self::Registry(_) => ErrorKind::InvalidArgument,
            Self::Settings(error) => error.kind(),
            Self::Forecast(error) => error.kind(),
            Self::Extension(error) => error.kind(),
            Self::EvalRequest(error) => error.kind(),
            Self::Data(_) | Self::Eval(_) => ErrorKind::NoData,
            Self::Check(_) => ErrorKind::Check,
            Self::UserTable(_) | Self::Sql(_) | Self::Parse(_) | Self::InputsRejected { .. } => {
                ErrorKind::Input
            }
            Self::Store(_) | Self::Io { .. } | Self::DrawsPathIsDirectory { .. } => {
                ErrorKind::Store
            }
            Self::Fetch(_) | Self::FetchIncomplete { .. } => ErrorKind::Network,
            Self::Model(_) | Self::CustomModel(_) => ErrorKind::Model,
        }
    }

    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        match self {
            Self::Request(error) => error.to_message(),
            Self::Settings(error) => error.to_message(),
            Self::Data(error) => error.to_message(),
            Self::Check(error) => error.to_message(),
            Self::Registry(error) => error.to_message(),
            Self::Forecast(error) => error.to_message(),
            Self::Extension(error) => error.to_message(),
            Self::EvalRequest(error) => error.to_message(),
            Self::Eval(error) => error.to_message(),
            Self::Fetch(error) => error.to_message(),
            Self::Store(error) => error.to_message(),
            _ => self.to_string().into(),
        }
    }

    /// Creates an [`Error::Io`] about `path`.
    pub fn from_io(path: impl Into<PathBuf>, cause: io::Error) -> Self {
        Self::Io {
            path: path.into(),
            cause,
        }
    }
}

impl From<EvalError> for Error {
    /// Unwraps the error of a caller's model, so that an [`Error`] keeps its kind.
    fn from(error: EvalError) -> Self {
        match error {
            EvalError::CustomModel(cause) => cause
                .downcast()
                .map_or_else(Self::CustomModel, |api_error| *api_error),
            error => Self::Eval(error),
        }
    }
}
