//! The channel from a worker thread to the Python thread that called it.

use std::{
    panic::resume_unwind,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use onfloor_api::{Observer, ProgressTask};
use onfloor_core::Diagnostic;
use pyo3::prelude::*;

pub type PythonCallback = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

pub enum WorkerEvent {
    Diagnostic(Diagnostic),
    Callback(PythonCallback),
    /// The worker has returned or unwound.
    Finished,
}

struct ChannelState {
    sender: Sender<WorkerEvent>,
    is_cancelled: AtomicBool,
    task_description: Mutex<String>,
    completed: AtomicU64,
    total: AtomicU64,
}

/// Carries a worker's events and progress to the calling thread, and cancellation back.
#[derive(Clone)]
pub struct WorkerChannel {
    state: Arc<ChannelState>,
}

impl WorkerChannel {
    pub fn new() -> (Self, Receiver<WorkerEvent>) {
        let (sender, receiver) = mpsc::channel();
        let state = Arc::new(ChannelState {
            sender,
            is_cancelled: false.into(),
            task_description: Mutex::default(),
            completed: 0.into(),
            total: 0.into(),
        });
        (Self { state }, receiver)
    }

    /// Sends `event`, or drops it if the calling thread has stopped listening.
    pub fn send_event(&self, event: WorkerEvent) {
        self.state.sender.send(event).ok();
    }

    /// Runs `callback` on the calling thread and waits for its value. Returns `None` if it raised
    /// an exception, which the calling thread then propagates.
    pub fn run_callback<T: Send + 'static>(
        &self,
        callback: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        self.send_event(WorkerEvent::Callback(Box::new(move |py| {
            sender.send(callback(py)?).ok();
            Ok(())
        })));
        receiver.recv().ok()
    }

    /// Returns the current task's description, completed units and total units.
    pub fn get_progress(&self) -> (String, u64, u64) {
        let state = &self.state;
        let description = state
            .task_description
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        (
            description.clone(),
            state.completed.load(Relaxed),
            state.total.load(Relaxed),
        )
    }

    /// Makes the worker unwind at its next progress report.
    pub fn request_cancellation(&self) {
        self.state.is_cancelled.store(true, Relaxed);
    }

    fn unwind_if_cancelled(&self) {
        if self.state.is_cancelled.load(Relaxed) && !thread::panicking() {
            // Unlike `panic!`, this prints nothing.
            resume_unwind(Box::new(()));
        }
    }
}

impl Observer for WorkerChannel {
    fn log(&self, diagnostic: &Diagnostic) {
        self.send_event(WorkerEvent::Diagnostic(diagnostic.clone()));
    }

    fn begin_task(&self, description: &str) -> Box<dyn ProgressTask> {
        *self
            .state
            .task_description
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = description.into();
        self.set_progress(0, 0);
        Box::new(self.clone())
    }
}

impl ProgressTask for WorkerChannel {
    fn set_progress(&self, completed: u64, total: u64) {
        self.state.completed.store(completed, Relaxed);
        self.state.total.store(total, Relaxed);
        self.unwind_if_cancelled();
    }

    fn send_heartbeat(&self) {
        self.unwind_if_cancelled();
    }
}
