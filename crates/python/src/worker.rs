//! Runs a command on a worker thread. The calling thread waits without the GIL and does everything
//! that needs Python: warnings, progress, user functions and Ctrl-C. The worker never calls Python,
//! so it can safely outlive the call.

use std::{
    sync::{Arc, Mutex, PoisonError, mpsc::Receiver},
    thread,
    time::{Duration, Instant},
};

use onfloor_api::Store;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::{
    channel::{WorkerChannel, WorkerEvent},
    errors::to_exception,
    syntax::PythonSyntax,
    thread_pool::run_in_new_pool,
};

/// The interval between checks of signals and progress.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The time before a progress bar appears.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);
/// The time that Ctrl-C waits for the worker. A slower worker finishes its step in the background.
const CANCELLATION_TIMEOUT: Duration = Duration::from_millis(500);

/// Sends [`WorkerEvent::Finished`] when dropped, including during unwinding.
struct CompletionGuard(WorkerChannel);

impl Drop for CompletionGuard {
    fn drop(&mut self) {
        self.0.send_event(WorkerEvent::Finished);
    }
}

/// Handles a worker's events on the calling thread.
struct EventLoop<'py> {
    channel: WorkerChannel,
    receiver: Mutex<Receiver<WorkerEvent>>,
    /// An `onfloor._console.ConsoleReporter`.
    reporter: Bound<'py, PyAny>,
}

impl EventLoop<'_> {
    /// Waits up to `timeout` for an event, with the GIL released.
    fn receive_event(&self, timeout: Duration) -> Option<WorkerEvent> {
        let receiver = &self.receiver;
        self.reporter.py().detach(|| {
            receiver
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .recv_timeout(timeout)
                .ok()
        })
    }

    fn run_until_finished(&self) -> PyResult<()> {
        let py = self.reporter.py();
        let start_time = Instant::now();
        loop {
            match self.receive_event(POLL_INTERVAL) {
                Some(WorkerEvent::Finished) => return Ok(()),
                Some(WorkerEvent::Diagnostic(diagnostic)) => {
                    let severity = diagnostic.severity.to_string();
                    let text = diagnostic.to_message().render(&PythonSyntax);
                    self.reporter
                        .call_method1("log_diagnostic", (severity, text))?;
                }
                Some(WorkerEvent::Callback(callback)) => {
                    self.reporter.call_method0("clear_progress")?;
                    callback(py)?;
                }
                None if start_time.elapsed() > PROGRESS_DELAY => {
                    self.reporter
                        .call_method1("show_progress", self.channel.get_progress())?;
                }
                None => {}
            }
            py.check_signals()?;
        }
    }

    fn cancel_worker(&self) {
        self.channel.request_cancellation();
        let deadline = Instant::now() + CANCELLATION_TIMEOUT;
        while let Some(event) =
            self.receive_event(deadline.saturating_duration_since(Instant::now()))
        {
            if matches!(event, WorkerEvent::Finished) {
                break;
            }
        }
    }
}

/// Runs `command` on a worker thread. Returns its value and the text of each error that it logged.
pub fn run_with_channel<T: Send + 'static>(
    py: Python<'_>,
    store: &Store,
    command: impl FnOnce(&Store, &WorkerChannel) -> onfloor_api::Result<T> + Send + 'static,
) -> PyResult<(T, Vec<String>)> {
    let (channel, receiver) = WorkerChannel::new();
    let store = store.clone().with_observer(Arc::new(channel.clone()));
    let guard = CompletionGuard(channel.clone());
    let event_loop = EventLoop {
        channel,
        receiver: receiver.into(),
        reporter: py
            .import("onfloor._console")?
            .call_method0("ConsoleReporter")?,
    };
    let worker = thread::Builder::new().spawn(move || {
        // Captures the whole guard, not only its field, so that it drops on the worker.
        let guard = guard;
        run_in_new_pool(|| command(&store, &guard.0))
    })?;

    let loop_result = event_loop.run_until_finished();
    if loop_result.is_err() {
        event_loop.cancel_worker();
    }
    event_loop.reporter.call_method0("clear_progress")?;
    loop_result?;
    let result = worker.join().map_err(|_| {
        PyRuntimeError::new_err("internal error: the worker thread panicked; please report it")
    })??;
    event_loop.reporter.call_method0("emit_warnings")?;
    let logged_errors = event_loop
        .reporter
        .call_method1("summarize_messages", ("error",))?
        .extract()?;
    Ok((result.map_err(to_exception)?, logged_errors))
}

/// Runs `command` on a worker thread, and returns its value.
pub fn run_on_worker<T: Send + 'static>(
    py: Python<'_>,
    store: &Store,
    command: impl FnOnce(&Store) -> onfloor_api::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (value, _) = run_with_channel(py, store, |store, _| command(store))?;
    Ok(value)
}
