//! Errors defined by crates that build on this one.

use onfloor_core::Message;

use super::kind::ErrorKind;

/// An error of a crate that builds on [`extension`](crate::extension). Front ends handle it like
/// any other [`Error`](crate::Error).
pub trait ExtensionError: std::error::Error + Send + Sync + 'static {
    /// Returns the error's category.
    fn kind(&self) -> ErrorKind;

    /// Returns the message, for a front end to render in its own syntax.
    fn to_message(&self) -> Message;
}
