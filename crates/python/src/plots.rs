//! Charts of the frames that methods return.

use std::path::PathBuf;

use onfloor_api::{RecordBatch, charts};
use onfloor_render::TableBuilder;
use pyo3::prelude::*;

use crate::{errors::to_exception, frames::resolve_fit};

/// A chart, which notebooks display inline.
#[pyclass(frozen, module = "onfloor", name = "Chart")]
pub struct PyChart(pub onfloor_api::Chart);

#[pymethods]
impl PyChart {
    /// The title of the chart.
    #[getter]
    fn title(&self) -> &str {
        &self.0.title
    }

    /// The chart and its title, as SVG.
    #[getter]
    fn svg(&self) -> String {
        self.0.to_standalone_svg()
    }

    /// Writes the chart to `path` as SVG.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        Ok(std::fs::write(path, self.svg())?)
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __repr__(&self) -> String {
        format!("<onfloor.Chart: {}>", self.0.title)
    }
}

/// Extracts `text_columns` from `frame`, and the column `statistic` with its `_low` and `_high`
/// bounds.
fn extract_columns(
    frame: &Bound<'_, PyAny>,
    text_columns: &[&str],
    statistic: &str,
) -> PyResult<RecordBatch> {
    let numeric_columns = ["", "_low", "_high"].map(|suffix| format!("{statistic}{suffix}"));
    let columns = frame.py().import("onfloor._frames")?.call_method1(
        "select_columns",
        (resolve_fit(frame)?, text_columns, &numeric_columns),
    )?;
    let (text_values, numeric_values): (Vec<Vec<String>>, Vec<Vec<Option<f64>>>) =
        columns.extract()?;
    let rows = Vec::from_iter(0..text_values.first().map_or(0, Vec::len));
    let mut table = TableBuilder::new(&rows);
    for (name, values) in text_columns.iter().zip(&text_values) {
        table.column(*name, |&row| &values[row]);
    }
    for (name, values) in numeric_columns.iter().zip(&numeric_values) {
        table.column(name, |&row| values[row]);
    }
    Ok(table.build())
}

/// Plots the net rating and interval of each row of `ratings`, a subset of `Fit.ratings`.
#[pyfunction]
pub fn plot_ratings(ratings: &Bound<'_, PyAny>) -> PyResult<PyChart> {
    charts::plot_ratings(&extract_columns(ratings, &["player"], "net")?)
        .map(PyChart)
        .map_err(to_exception)
}

/// Plots the result of `Store.history` for up to six players.
#[pyfunction]
pub fn plot_history(history: &Bound<'_, PyAny>) -> PyResult<PyChart> {
    // `player_id` distinguishes players with the same name, but is optional.
    let days = extract_columns(history, &["player", "date", "player_id"], "net")
        .or_else(|_| extract_columns(history, &["player", "date"], "net"))?;
    charts::plot_history(&days)
        .map(PyChart)
        .map_err(to_exception)
}

/// Plots each model's RMSE minus the baseline's, from the result of `Store.evaluate`. The default
/// `measure` is teams' net ratings, or games under protocol `daily`.
#[pyfunction]
#[pyo3(signature = (scores, measure = None))]
pub fn plot_comparison(scores: &Bound<'_, PyAny>, measure: Option<&str>) -> PyResult<PyChart> {
    charts::plot_comparison(
        &extract_columns(scores, &["model", "season", "measure"], "rmse_diff")?,
        measure,
    )
    .map(PyChart)
    .map_err(to_exception)
}
