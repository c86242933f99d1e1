//! The demo: a simulated league that is ingested, rated, evaluated and published offline.

mod cleanup;
mod inputs;
mod request;
mod run;

pub use inputs::write_demo_inputs;
pub use request::DemoRequest;
pub use run::{DemoReport, run_demo};
