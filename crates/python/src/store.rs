//! The class `Store`. Its methods are in the module `methods`.

use std::path::PathBuf;

use onfloor_api::{PartialResult, RecordBatch, Result, Settings};
use pyo3::{
    prelude::*,
    types::{PyDict, PyList},
};

use crate::{
    arguments::{OptionalArg, extract_items},
    errors::{create_usage_error, to_exception, to_exception_with_details},
    frames::to_frame,
    worker::{run_on_worker, run_with_channel},
};

/// A directory of games, with its settings. The first ingest creates the directory.
///
/// `path` defaults to $ONFLOOR_STORE, or else `onfloor-store`. `config` is one or more TOML files
/// of settings, and `set` overrides single settings, such as `{"sampling.chains": 4}`. `no_cache`
/// disables the fit cache.
///
/// Each command is a method, its options are keywords, and its table is a polars frame. Every
/// query also accepts:
///
/// - `seasons`: `"2022-23"`, or `"2016-17..2022-23"`
/// - `season_type`: `"regular"`, `"playoffs"` or `"all"`
/// - `from_`: only games on or after this date
/// - `to`: ignore all data after this date
///
/// `fit`, `lineups`, `player`, `shots` and `design` also accept the filters `clutch`,
/// `garbage_time`, `periods`, `lead`, `venue`, `opponent` and `began_after`. All but `design`
/// accept `by`.
#[pyclass(frozen, module = "onfloor", name = "Store")]
pub struct PyStore {
    pub handle: onfloor_api::Store,
    /// `None` for the read-only store that a user function receives, which cannot be pickled.
    options: Option<StoreOptions>,
}

/// The arguments that recreate a store's handle in another process.
struct StoreOptions {
    /// The text of each settings file and then each assignment, all of which `set` accepts. A copy
    /// thus depends on neither the files nor the environment.
    overrides: Vec<String>,
    no_cache: bool,
}

/// Formats each setting as `key=value`. JSON numbers, strings and arrays are also valid TOML.
fn format_overrides(settings: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let Ok(settings) = settings.cast::<PyDict>() else {
        return extract_items(settings)?
            .iter()
            .map(|item| item.extract())
            .collect();
    };
    let json = settings.py().import("json")?;
    settings
        .iter()
        .map(|(key, value)| Ok(format!("{key}={}", json.call_method1("dumps", (value,))?)))
        .collect()
}

#[pymethods]
impl PyStore {
    #[new]
    #[pyo3(signature = (path = None, *, config = None, set = None, no_cache = false))]
    fn new(
        path: Option<PathBuf>,
        config: OptionalArg<'_, '_>,
        set: OptionalArg<'_, '_>,
        no_cache: bool,
    ) -> PyResult<PyStore> {
        let path = path
            .or_else(|| std::env::var_os("ONFLOOR_STORE").map(PathBuf::from))
            .unwrap_or_else(|| "onfloor-store".into());
        let files: Vec<PathBuf> = match config {
            Some(config) => extract_items(config)?
                .iter()
                .map(|file| file.extract())
                .collect::<PyResult<_>>()?,
            None => std::env::var_os("ONFLOOR_CONFIG")
                .into_iter()
                .map(PathBuf::from)
                .collect(),
        };
        let assignments = set.map(format_overrides).transpose()?.unwrap_or_default();
        let settings = Settings::load(&files, &assignments).map_err(to_exception)?;
        let mut overrides: Vec<String> = files
            .iter()
            .map(|file| {
                onfloor_io::read_text_file(file).map_err(|error| to_exception(error.into()))
            })
            .collect::<PyResult<_>>()?;
        // A file without `=` sets nothing, and is not a valid assignment.
        overrides.retain(|text| text.contains('='));
        overrides.extend(assignments);
        // The working directory may change after this call.
        let handle = onfloor_api::Store::with_settings(std::path::absolute(path)?, settings);
        Ok(PyStore {
            handle: if no_cache {
                handle.without_cache()
            } else {
                handle
            },
            options: Some(StoreOptions {
                overrides,
                no_cache,
            }),
        })
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<((PathBuf,), Bound<'py, PyDict>)> {
        let options = self.options.as_ref().ok_or_else(|| {
            create_usage_error(
                "the read-only store that a user function receives cannot be pickled",
            )
        })?;
        let keywords = PyDict::new(py);
        keywords.set_item("config", PyList::empty(py))?;
        keywords.set_item("set", &options.overrides)?;
        keywords.set_item("no_cache", options.no_cache)?;
        Ok(((self.path()?,), keywords))
    }

    /// The store directory.
    #[getter]
    fn path(&self) -> PyResult<PathBuf> {
        Ok(self.handle.root().map_err(to_exception)?.into())
    }

    /// Returns the effective settings, as TOML.
    fn config(&self) -> &str {
        &self.handle.settings().text
    }

    fn __repr__(&self) -> String {
        self.handle.root().map_or_else(
            |_| "<onfloor.Store that ends before the games to predict>".into(),
            |root| format!("onfloor.Store({root:?})"),
        )
    }
}

impl PyStore {
    /// Wraps a `handle` that has a cutoff.
    pub fn from_read_only_handle(handle: onfloor_api::Store) -> Self {
        Self {
            handle,
            options: None,
        }
    }

    pub fn can_be_pickled(&self) -> bool {
        self.options.is_some()
    }

    /// Runs `query` on a worker thread, and converts its table to a polars frame.
    pub fn query_frame(
        &self,
        py: Python<'_>,
        query: impl FnOnce(&onfloor_api::Store) -> Result<RecordBatch> + Send + 'static,
    ) -> PyResult<Py<PyAny>> {
        to_frame(py, run_on_worker(py, &self.handle, query)?)
    }

    /// Runs a `command` that may partly fail. The exception then lists each logged error, and its
    /// attribute `result` holds the partial value.
    pub fn run_partial_command<T: Send + 'static>(
        &self,
        py: Python<'_>,
        command: impl FnOnce(&onfloor_api::Store) -> Result<PartialResult<T>> + Send + 'static,
        convert_value: impl FnOnce(Python<'_>, T) -> PyResult<Py<PyAny>>,
    ) -> PyResult<Py<PyAny>> {
        let (result, logged_errors) =
            run_with_channel(py, &self.handle, |store, _| command(store))?;
        let value = convert_value(py, result.value)?;
        raise_partial_error(py, value, result.error, &logged_errors)
    }
}

/// Returns `value` if there is no `error`. Otherwise raises `error` with the lines `details`, and
/// with `value` as its attribute `result`.
pub fn raise_partial_error(
    py: Python<'_>,
    value: Py<PyAny>,
    error: Option<onfloor_api::Error>,
    details: &[String],
) -> PyResult<Py<PyAny>> {
    let Some(error) = error else {
        return Ok(value);
    };
    let exception = to_exception_with_details(&error, details);
    exception.value(py).setattr("result", value)?;
    Err(exception)
}
