//! The Python extension module: converts arguments to requests, tables to data frames, and errors,
//! diagnostics and progress to their Python equivalents.
//!
//! Doc comments on classes and methods become docstrings. Their types are in `onfloor/_native.pyi`.

mod arguments;
mod channel;
mod errors;
mod filters;
mod fit;
mod fit_arguments;
mod frames;
mod methods;
mod plots;
mod sql;
mod store;
mod syntax;
mod thread_pool;
mod worker;

use std::{ffi::OsString, path::PathBuf};

use pyo3::prelude::*;

/// The allocator of the binary, which makes ingest faster than the system allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the `onfloor` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| onfloor::run_command_line(arguments, Some(sql::execute_query)))
}

/// Records the `path` of this library, so that different builds do not share cache entries.
#[pyfunction]
fn set_library_path(path: PathBuf) {
    onfloor_api::set_program_path(path);
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        fit::PyFit,
        plots::{PyChart, plot_comparison, plot_history, plot_ratings},
        run_command, set_library_path,
        store::PyStore,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
