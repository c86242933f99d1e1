//! The categories that front ends map to exit codes and exception classes.

/// The category of an [`Error`](crate::Error).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request or a setting is invalid, regardless of the store's contents.
    InvalidArgument,
    /// The store does not contain the requested games or players.
    NoData,
    /// An input file or table could not be parsed or used.
    Input,
    /// The store or an output file could not be read or written.
    Store,
    /// A model could not be fitted.
    Model,
    /// A download failed.
    Network,
    /// The command completed, and a check of its result failed.
    Check,
}
