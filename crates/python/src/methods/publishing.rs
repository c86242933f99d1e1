//! Methods that publish tables and run the demo.

use std::path::PathBuf;

use onfloor_publish::{DemoRequest, PublishRequest};
use pyo3::{IntoPyObjectExt, prelude::*};

use crate::{
    arguments::{OptionalArg, extract_names, parse_optional},
    errors::to_exception,
    store::{PyStore, raise_partial_error},
    worker::run_on_worker,
};

fn read_path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
}

#[pymethods]
impl PyStore {
    /// Writes the tables and the site into `out`, and returns a summary. With `check` it writes
    /// nothing, and raises `CheckError` if the published tables would change.
    ///
    /// It regenerates everything that it is asked for, or raises and changes nothing. Publishing
    /// from less data than the manifest records requires `allow_less_data`.
    #[pyo3(signature = (
        out = None, *, check = false, ratings_dir = None, lines = None, only = None,
        no_site = false, to = None, allow_less_data = false
    ))]
    fn publish(
        &self,
        py: Python<'_>,
        out: Option<PathBuf>,
        check: bool,
        ratings_dir: Option<PathBuf>,
        lines: Option<PathBuf>,
        only: OptionalArg<'_, '_>,
        no_site: bool,
        to: OptionalArg<'_, '_>,
        allow_less_data: bool,
    ) -> PyResult<Py<PyAny>> {
        let request = PublishRequest {
            output_directory: out.unwrap_or_else(|| self.handle.publish_directory().into()),
            check,
            ratings_directory: ratings_dir.or_else(|| read_path_variable("ONFLOOR_RATINGS")),
            lines_file: lines.or_else(|| read_path_variable("ONFLOOR_LINES")),
            table_prefixes: extract_names("only", only)?,
            skip_site: no_site,
            end_date: parse_optional("to", to)?,
            allow_less_data,
        };
        let publication = run_on_worker(py, &self.handle, move |store| {
            onfloor_publish::prepare_publication(store, &request)
        })?;
        // On the calling thread, Ctrl-C is deferred until the commit has finished.
        let result = py.detach(|| publication.commit()).map_err(to_exception)?;
        let summary = result.value.to_string().into_py_any(py)?;
        raise_partial_error(py, summary, result.error, &[])
    }

    /// Runs every stage on a simulated league, offline, and returns the models' scores. Its raw
    /// files, store and site are written to `out`, and this store is not modified. With `raw_only`
    /// it writes only the raw files, and returns `None`.
    #[pyo3(signature = (
        out = PathBuf::from("onfloor-demo"), *, years = 3, seed = 1, raw_only = false
    ),
        text_signature = "($self, out='onfloor-demo', *, years=3, seed=1, raw_only=False)")]
    fn demo(
        &self,
        py: Python<'_>,
        out: PathBuf,
        years: u8,
        seed: u64,
        raw_only: bool,
    ) -> PyResult<Py<PyAny>> {
        let request = DemoRequest {
            output_directory: out,
            season_count: years,
            seed,
        };
        if raw_only {
            return run_on_worker(py, &self.handle, move |store| {
                onfloor_publish::write_demo_inputs(store, &request)
            })
            .map(|()| py.None());
        }
        self.query_frame(py, move |store| {
            onfloor_publish::run_demo(store, &request).map(|report| report.scores)
        })
    }
}
