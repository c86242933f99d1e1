//! The SQL engine of the `onfloor` command that the package installs: Python's polars.

use onfloor_api::{RecordBatch, SqlError, TableFiles};
use onfloor_render::TableBuilder;
use pyo3::prelude::*;

/// Executes `query` over `tables`, with the column types and formats of the built-in engine.
pub fn execute_query(tables: &TableFiles, query: &str) -> Result<RecordBatch, SqlError> {
    Python::attach(|py| {
        collect_table(py, tables, query).map_err(|error| SqlError::QueryFailed {
            cause: error.value(py).to_string().into(),
            table_names: tables.keys().cloned().collect(),
        })
    })
}

fn collect_table(py: Python<'_>, tables: &TableFiles, query: &str) -> PyResult<RecordBatch> {
    let module = py.import("onfloor._sql")?;
    let frame = module.call_method1("execute_query", (tables, query))?;
    let row_indices: Vec<usize> = (0..frame.len()?).collect();
    let mut table = TableBuilder::new(&row_indices);
    for column in frame.try_iter()? {
        let column = column?;
        let name: String = column.getattr("name")?.extract()?;
        let data_type = column.getattr("dtype")?;
        let values = module.call_method1("list_values", (&column,))?;
        if data_type.call_method0("is_integer")?.is_truthy()? {
            let values: Vec<Option<i64>> = values.extract()?;
            table.column(name, |&row| values[row]);
        } else if data_type.call_method0("is_float")?.is_truthy()? {
            let values: Vec<Option<f64>> = values.extract()?;
            table.column(name, |&row| values[row]).decimals(3);
        } else {
            let values: Vec<Option<String>> = values.extract()?;
            table.column(name, |&row| values[row].clone());
        }
    }
    Ok(table.build())
}
