//! Methods that return stored tables and the design matrix.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int32Array, RecordBatch};
use onfloor_api::ExportedDesign;
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{
    arguments::{parse_choice, parse_selection},
    filters::pop_possession_filter,
    frames::{concat_to_frame, to_frame},
    store::PyStore,
    worker::{run_on_worker, run_with_channel},
};

#[pymethods]
impl PyStore {
    /// Lists the names of the store's tables.
    fn tables(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        run_on_worker(py, &self.handle, |store| store.list_tables())
    }

    /// Reads the table `name`, such as `stints` or `player_games`. By default it includes every
    /// season and season type.
    #[pyo3(signature = (name, **selection))]
    fn table(
        &self,
        py: Python<'_>,
        name: String,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let selection = parse_selection(selection)?;
        concat_to_frame(
            py,
            run_on_worker(py, &self.handle, move |store| {
                store.read_table(&name, &selection)
            })?,
        )
    }

    /// Runs a query over the store's tables, in polars' SQL dialect.
    fn sql(&self, py: Python<'_>, query: String) -> PyResult<Py<PyAny>> {
        let (frame, _) = run_with_channel(py, &self.handle, move |store, channel| {
            store.with_table_files(|files| {
                let arguments = (files.clone(), query.clone());
                // A concurrent commit can cause an exception, and then this closure is repeated.
                channel.run_callback(move |py| {
                    let module = py.import("onfloor._sql")?;
                    Ok(module
                        .call_method1("execute_query", arguments)
                        .map(Bound::unbind))
                })
            })
        })?;
        // Without a value, the import's exception has already been returned.
        frame.unwrap_or_else(|| Ok(py.None()))
    }

    /// Builds the design matrix that `apm`, `ridge` and `hier` fit to the selected games, for any
    /// `target` that they support.
    ///
    /// `lead` and `venue` refer to the team on offense.
    #[pyo3(signature = (*, target = "points", **selection))]
    fn design(
        &self,
        py: Python<'_>,
        target: &str,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let filter = pop_possession_filter(selection)?;
        let selection = parse_selection(selection)?;
        let target = parse_choice("target", target)?;
        let ExportedDesign {
            rows,
            columns,
            players,
            games,
        } = run_on_worker(py, &self.handle, move |store| {
            store.build_design_matrix(&selection, target, &filter)
        })?;
        let entries = RecordBatch::try_from_iter([(
            "column",
            Arc::new(Int32Array::from(columns)) as ArrayRef,
        )])
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
        let tables = (
            to_frame(py, rows)?,
            to_frame(py, entries)?,
            to_frame(py, players)?,
            to_frame(py, games)?,
        );
        Ok(py
            .import("onfloor.design")?
            .call_method1("assemble_design", tables)?
            .unbind())
    }
}
