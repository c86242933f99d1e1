//! Converts tables to and from Python data frames.

use std::{path::PathBuf, sync::Arc};

use arrow_array::{RecordBatchIterator, ffi_stream::FFI_ArrowArrayStream};
use arrow_ipc::{reader::StreamReader, writer::StreamWriter};
use arrow_schema::ArrowError;
use onfloor_api::{RecordBatch, UserTable};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyCapsule},
};

use crate::errors::create_usage_error;

/// Exports record batches without a copy, through Arrow's PyCapsule interface.
#[pyclass(frozen)]
struct ArrowStreamExporter(Vec<RecordBatch>);

#[pymethods]
impl ArrowStreamExporter {
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The interface allows a producer to ignore `requested_schema`.
        let _ = requested_schema;
        let schema = self
            .0
            .first()
            .ok_or_else(|| create_usage_error("the table has no columns"))?
            .schema();
        let batches = RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), schema);
        PyCapsule::new_with_value(
            py,
            FFI_ArrowArrayStream::new(Box::new(batches)),
            c"arrow_array_stream",
        )
    }
}

/// Concatenates `batches`, which share a schema, into a polars frame.
pub fn concat_to_frame(py: Python<'_>, mut batches: Vec<RecordBatch>) -> PyResult<Py<PyAny>> {
    // polars uses its threads to import several batches, and a forked process may lack them.
    if batches.len() > 1
        && py
            .import("onfloor._fork")?
            .getattr("has_inherited_polars")?
            .is_truthy()?
        && let Some(table) = onfloor_render::transform::concat_rows(&batches)
    {
        batches = vec![table];
    }
    Ok(py
        .import("polars")?
        .call_method1("DataFrame", (ArrowStreamExporter(batches),))?
        .unbind())
}

pub fn to_frame(py: Python<'_>, table: RecordBatch) -> PyResult<Py<PyAny>> {
    concat_to_frame(py, vec![table])
}

/// Encodes `table`, with its display metadata, as an Arrow IPC stream.
pub fn encode_table<'py>(py: Python<'py>, table: &RecordBatch) -> PyResult<Bound<'py, PyBytes>> {
    let write_stream = || -> Result<Vec<u8>, ArrowError> {
        let mut writer = StreamWriter::try_new(Vec::new(), table.schema_ref())?;
        writer.write(table)?;
        writer.into_inner()
    };
    Ok(PyBytes::new(
        py,
        &write_stream().map_err(create_usage_error)?,
    ))
}

/// Decodes the output of [`encode_table`].
pub fn decode_table(bytes: &[u8]) -> PyResult<RecordBatch> {
    StreamReader::try_new(bytes, None)
        .and_then(|mut reader| reader.next().transpose())
        .map_err(create_usage_error)?
        .ok_or_else(|| create_usage_error("the Arrow stream has no record batch"))
}

/// Extracts a path, or a polars, pandas or pyarrow frame. Messages refer to a frame as `name`.
pub fn extract_user_table(name: &str, value: &Bound<'_, PyAny>) -> PyResult<UserTable> {
    match value.extract::<PathBuf>() {
        Ok(path) => Ok(UserTable::File(path)),
        Err(_) => Ok(UserTable::Csv {
            name: name.into(),
            text: encode_csv(name, value)?,
        }),
    }
}

/// Returns the ratings of `value` if it is a `Fit`, and otherwise `value` itself.
pub fn resolve_fit<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let fit_class = value.py().import("onfloor")?.getattr("Fit")?;
    if value.is_instance(&fit_class)? {
        value.getattr("ratings")
    } else {
        Ok(value.clone())
    }
}

/// Encodes `frame` as CSV, so that it gets the same parsers, checks and messages as a file.
fn encode_csv(name: &str, frame: &Bound<'_, PyAny>) -> PyResult<Arc<[u8]>> {
    let frame = &resolve_fit(frame)?;
    let text = frame
        .py()
        .import("onfloor._frames")?
        .call_method1("encode_csv", (name, frame))?;
    Ok(text.cast::<PyBytes>()?.as_bytes().into())
}
