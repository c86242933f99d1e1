//! The error type of every command, with one enum for each area.

mod api_error;
mod check;
mod data;
mod eval_request;
mod extension;
mod forecast;
mod kind;
mod partial_result;
mod registry;
mod request;
mod settings;
mod sql;
mod user_table;

pub use api_error::{Error, Result};
pub use check::CheckError;
pub use data::DataError;
pub use eval_request::EvalRequestError;
pub use extension::ExtensionError;
pub use forecast::ForecastError;
pub use kind::ErrorKind;
pub use partial_result::PartialResult;
pub use registry::RegistryError;
pub use request::RequestError;
pub use settings::{SettingsError, SettingsOrigin};
pub use sql::SqlError;
pub use user_table::UserTableError;
