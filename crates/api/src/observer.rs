//! Callbacks for progress and diagnostics. The library itself prints nothing.

use onfloor_core::{Diagnostic, Message};

/// The progress of one step of a command. The step ends when this is dropped.
pub trait ProgressTask: Send + Sync {
    /// Reports that `completed` of `total` units are done. Steps of unknown length never call it.
    fn set_progress(&self, _completed: u64, _total: u64) {}

    /// Reports that the step is still running. It may be called very often, from any thread.
    fn send_heartbeat(&self) {}
}

/// Receives the progress and diagnostics of commands. The provided methods discard them.
///
/// An observer or its [`ProgressTask`] may cancel a command by unwinding. An update of the store is
/// then either committed in full or not at all.
pub trait Observer: Send + Sync {
    /// Receives one diagnostic.
    fn log(&self, _diagnostic: &Diagnostic) {}

    /// Receives related diagnostics. An observer that shows only the first few can append
    /// `truncation_suffix` to a line such as `... and 12 more`.
    fn log_batch(&self, diagnostics: &[Diagnostic], _truncation_suffix: &Message) {
        for diagnostic in diagnostics {
            self.log(diagnostic);
        }
    }

    /// Starts a step with a `description` such as `fitting hier, 2022-23`.
    fn begin_task(&self, _description: &str) -> Box<dyn ProgressTask> {
        Box::new(NullObserver)
    }
}

/// An observer that discards everything.
pub struct NullObserver;

impl ProgressTask for NullObserver {}

impl Observer for NullObserver {}
