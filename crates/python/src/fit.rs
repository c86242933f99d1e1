//! The class `Fit`.

use std::path::PathBuf;

use onfloor_api::{
    FitRequest, FitResult, Format, Listing, RecordBatch, charts, render, render_html,
};
use pyo3::{
    IntoPyObjectExt,
    prelude::*,
    types::{PyBytes, PyType},
};

use crate::{
    errors::{StoreError, create_usage_error, to_exception},
    fit_arguments::FitArguments,
    frames::{decode_table, encode_table, to_frame},
    plots::PyChart,
    store::PyStore,
    worker::run_on_worker,
};

/// The number of players in a fit's `repr`.
const PREVIEW_ROW_COUNT: usize = 10;

/// The draws that a fit has without being repeated.
enum RetainedDraws {
    /// Their table is large, so it is built only on request.
    InResult(Box<FitResult>),
    Unpickled(Option<RecordBatch>),
}

/// A fitted model, from `Store.fit`.
#[pyclass(frozen, module = "onfloor", name = "Fit")]
pub struct PyFit {
    /// The ratings as the call sorted and filtered them.
    ratings: RecordBatch,
    all_ratings: RecordBatch,
    summary: RecordBatch,
    diagnostics: RecordBatch,
    convergence: Option<String>,
    draws: RetainedDraws,
    /// The store and the arguments are retained to recompute the draws. A pickle omits a store that
    /// cannot be pickled.
    store: Option<Py<PyStore>>,
    arguments: FitArguments,
}

impl PyFit {
    pub fn new(
        store: &Bound<'_, PyStore>,
        arguments: FitArguments,
        draws_path: Option<PathBuf>,
        listing: Listing,
    ) -> PyResult<PyFit> {
        let py = store.py();
        let request = FitRequest {
            needs_offense_defense: listing.needs_offense_defense(),
            draws_path,
            ..arguments.to_request(py)?
        };
        let result = run_on_worker(py, &store.get().handle, move |store| store.fit(&request))?;
        Ok(PyFit {
            ratings: result.ratings(listing),
            all_ratings: result.ratings(Listing::default()),
            summary: result.to_summary_table(),
            diagnostics: result.to_diagnostics_table(),
            convergence: result.describe_convergence(),
            draws: RetainedDraws::InResult(result.into()),
            store: Some(store.clone().unbind()),
            arguments,
        })
    }

    fn get_top_rows(&self, row_count: usize) -> RecordBatch {
        self.ratings
            .slice(0, row_count.min(self.ratings.num_rows()))
    }

    fn get_retained_draws(&self) -> Option<RecordBatch> {
        match &self.draws {
            RetainedDraws::InResult(result) => result.to_draws_table(),
            RetainedDraws::Unpickled(draws) => draws.clone(),
        }
    }

    /// Returns the draws. A cached fit has none, so it is repeated with the same seed.
    fn load_draws(&self, py: Python<'_>) -> PyResult<RecordBatch> {
        if let Some(draws) = self.get_retained_draws() {
            return Ok(draws);
        }
        let store = self.store.as_ref().ok_or_else(|| {
            create_usage_error(
                "this fit was pickled without draws, and without its read-only store",
            )
        })?;
        let request = FitRequest {
            needs_draws: true,
            ..self.arguments.to_request(py)?
        };
        let refit = run_on_worker(py, &store.get().handle, move |store| store.fit(&request))?;
        if refit.ratings(Listing::default()) != self.all_ratings {
            return Err(StoreError::new_err(
                "the store or the prior has changed since this fit; fit it again",
            ));
        }
        refit
            .to_draws_table()
            .ok_or_else(|| create_usage_error("this fit has no draws"))
    }
}

#[pymethods]
impl PyFit {
    /// A row for each player, best first. Higher is better on both offense and defense, and
    /// intervals are 95%.
    #[getter]
    fn ratings(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        to_frame(py, self.ratings.clone())
    }

    /// Hyperparameters, home advantage, the prior of a new player, and model checks.
    #[getter]
    fn summary(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        to_frame(py, self.summary.clone())
    }

    /// R-hat, effective sample sizes and Monte Carlo error of every sampled parameter. Only `hier`
    /// and `poisson` have any.
    #[getter]
    fn diagnostics(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        to_frame(py, self.diagnostics.clone())
    }

    /// Every draw: `chain`, `draw`, and a column for each parameter. A model that is not sampled
    /// gives one chain of independent draws of the net ratings.
    fn draws(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        to_frame(py, self.load_draws(py)?)
    }

    /// Converts the draws for ArviZ, with `offense`, `defense` and `net` along the coordinate
    /// `player`.
    fn to_arviz(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let module = py.import("onfloor._arviz")?;
        let all_ratings = to_frame(py, self.all_ratings.clone())?;
        Ok(module
            .call_method1("convert_draws", (self.draws(py)?, all_ratings))?
            .unbind())
    }

    /// Plots the net ratings of the first `top` players, with their intervals.
    #[pyo3(signature = (top = 20))]
    fn plot(&self, top: usize) -> PyResult<PyChart> {
        charts::plot_ratings(&self.get_top_rows(top))
            .map(PyChart)
            .map_err(to_exception)
    }

    fn __reduce__(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let tables = [
            &self.ratings,
            &self.all_ratings,
            &self.summary,
            &self.diagnostics,
        ]
        .into_iter()
        .chain(&self.get_retained_draws())
        .map(|table| encode_table(py, table))
        .collect::<PyResult<Vec<_>>>()?;
        let store = self
            .store
            .as_ref()
            .filter(|store| store.get().can_be_pickled());
        let state = (tables, &self.convergence, store, &self.arguments);
        (py.get_type::<Self>().getattr("_unpickle")?, state).into_py_any(py)
    }

    /// Recreates a fit from the state that `__reduce__` returns.
    #[classmethod]
    #[pyo3(name = "_unpickle")]
    fn from_pickled_state(
        _class: &Bound<'_, PyType>,
        tables: Vec<Bound<'_, PyBytes>>,
        convergence: Option<String>,
        store: Option<Py<PyStore>>,
        arguments: FitArguments,
    ) -> PyResult<PyFit> {
        let mut tables = tables.iter().map(|bytes| decode_table(bytes.as_bytes()));
        let mut decode_next = || {
            let table = tables.next();
            table.ok_or_else(|| create_usage_error("the pickled fit lacks a table"))?
        };
        Ok(PyFit {
            ratings: decode_next()?,
            all_ratings: decode_next()?,
            summary: decode_next()?,
            diagnostics: decode_next()?,
            draws: RetainedDraws::Unpickled(tables.next().transpose()?),
            convergence,
            store,
            arguments,
        })
    }

    fn __repr__(&self) -> String {
        format!(
            "{}{}",
            render(&self.get_top_rows(PREVIEW_ROW_COUNT), Format::Table),
            self.format_footer()
        )
    }

    fn _repr_html_(&self) -> String {
        format!(
            "{}<p>{}</p>",
            render_html(&self.get_top_rows(PREVIEW_ROW_COUNT)),
            self.format_footer()
        )
    }
}

impl PyFit {
    fn format_footer(&self) -> String {
        let convergence = self
            .convergence
            .as_ref()
            .map_or_else(String::new, |line| format!(" {line}."));
        format!(
            "All {} are in .ratings.{convergence}",
            onfloor_io::pluralize(self.ratings.num_rows(), "player")
        )
    }
}
