//! Converts errors to Python exceptions.

use onfloor_api::{Error, ErrorKind};
use pyo3::{exceptions::PyTypeError, import_exception, prelude::*};

use crate::syntax::PythonSyntax;

import_exception!(onfloor.errors, WrongCallError);
import_exception!(onfloor.errors, NoDataError);
import_exception!(onfloor.errors, InputError);
import_exception!(onfloor.errors, StoreError);
import_exception!(onfloor.errors, ModelError);
import_exception!(onfloor.errors, NetworkError);
import_exception!(onfloor.errors, CheckError);

pub fn to_exception(error: Error) -> PyErr {
    to_exception_with_details(&error, &[])
}

/// Converts `error` to the exception of its kind, appending each of `details` as a line.
pub fn to_exception_with_details(error: &Error, details: &[String]) -> PyErr {
    let summary = error.to_message().render(&PythonSyntax);
    let text = [&[summary], details].concat().join(
        "
",
    );
    match error.kind() {
        ErrorKind::InvalidArgument => WrongCallError::new_err(text),
        ErrorKind::NoData => NoDataError::new_err(text),
        ErrorKind::Input => InputError::new_err(text),
        ErrorKind::Store => StoreError::new_err(text),
        ErrorKind::Model => ModelError::new_err(text),
        ErrorKind::Network => NetworkError::new_err(text),
        ErrorKind::Check => CheckError::new_err(text),
    }
}

pub fn create_usage_error(message: impl ToString) -> PyErr {
    WrongCallError::new_err(message.to_string())
}

pub fn create_type_error(name: &str, expected: &str, value: &Bound<'_, PyAny>) -> PyErr {
    let actual = value
        .get_type()
        .name()
        .map_or_else(|_| "an unnamed type".into(), |name| name.to_string());
    PyTypeError::new_err(format!("{name} must be {expected}, not {actual}"))
}

pub fn create_choice_error(name: &str, value: &str, choices: &[&str]) -> PyErr {
    create_usage_error(format!(
        "invalid {name} `{value}`; expected one of {}",
        choices.join(", ")
    ))
}
