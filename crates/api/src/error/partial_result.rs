//! The result of a command that can succeed in part.

use onfloor_render::RecordBatch;

use super::api_error::{Error, Result};

/// The output of a command, with the error of any part that failed. The other parts took effect.
#[derive(Debug)]
#[must_use = "it may contain an error"]
pub struct PartialResult<T = RecordBatch> {
    /// The output of the parts that succeeded.
    pub value: T,
    /// The error, if any part failed.
    pub error: Option<Error>,
}

impl<T> PartialResult<T> {
    /// Returns `value` if every part succeeded.
    ///
    /// # Errors
    /// Returns `error` if it is set.
    pub fn into_result(self) -> Result<T> {
        self.error.map_or(Ok(self.value), Err)
    }
}
