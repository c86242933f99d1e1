//! The command `fit`, which rates players.

mod command;
mod request;
mod result;

pub use request::FitRequest;
pub use result::FitResult;
