//! Converts Python arguments to request fields. Each accepts the same values as the command-line
//! option of the same name.

use std::{fmt::Display, str::FromStr};

use onfloor_api::{Fitting, Selection, UserTable};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyBool, PyDict, PyList, PyString, PyTuple},
};
use strum::VariantNames;

use crate::{
    errors::{create_choice_error, create_type_error, create_usage_error},
    frames::extract_user_table,
};

/// An argument of any Python type that defaults to `None`.
pub type OptionalArg<'a, 'py> = Option<&'a Bound<'py, PyAny>>;
/// A method's `**selection` keywords: `seasons`, `season_type`, `from_`, `to` and any filters.
pub type KeywordArgs<'a, 'py> = Option<&'a Bound<'py, PyDict>>;

/// Formats a string, an integer or a date as it would be written on the command line.
pub fn extract_text(name: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    let is_integer = value.hasattr("__index__")? && !value.is_instance_of::<PyBool>();
    if value.is_instance_of::<PyString>() || is_integer || value.hasattr("isoformat")? {
        value.str()?.extract()
    } else {
        Err(create_type_error(
            name,
            "a string, an integer or a date",
            value,
        ))
    }
}

pub fn parse_text<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse()
        .map_err(|error| create_usage_error(format!("{name}: {error}")))
}

pub fn parse_argument<T: FromStr<Err: Display>>(
    name: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<T> {
    parse_text(name, &extract_text(name, value)?)
}

pub fn parse_optional<T: FromStr<Err: Display>>(
    name: &str,
    value: OptionalArg<'_, '_>,
) -> PyResult<Option<T>> {
    value.map(|value| parse_argument(name, value)).transpose()
}

pub fn parse_choice<T: FromStr + VariantNames>(name: &str, text: &str) -> PyResult<T> {
    onfloor_api::parse_enum(text).ok_or_else(|| create_choice_error(name, text, T::VARIANTS))
}

/// Returns the items of a list or a tuple, or else `value` as the only item.
pub fn extract_items<'py>(value: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        value.try_iter()?.collect()
    } else {
        Ok(vec![value.clone()])
    }
}

/// Extracts names or ids from one value, a list, or a comma-separated string.
pub fn extract_names(name: &str, value: OptionalArg<'_, '_>) -> PyResult<Vec<String>> {
    let items = value.map(extract_items).transpose()?.unwrap_or_default();
    let lists: Vec<String> = items
        .iter()
        .map(|item| extract_text(name, item))
        .collect::<PyResult<_>>()?;
    Ok(onfloor_api::split_names(&lists))
}

pub fn extract_optional_table(
    name: &str,
    value: OptionalArg<'_, '_>,
) -> PyResult<Option<UserTable>> {
    value
        .map(|value| extract_user_table(name, value))
        .transpose()
}

/// Parses the selection in `keywords`. Any other keyword raises `TypeError`.
pub fn parse_selection(keywords: KeywordArgs<'_, '_>) -> PyResult<Selection> {
    let mut selection = Selection::default();
    for (key, value) in keywords.into_iter().flatten() {
        let key: String = key.extract()?;
        let value = Some(&value).filter(|value| !value.is_none());
        match key.as_str() {
            "seasons" => selection.seasons = parse_optional(&key, value)?,
            "season_type" => {
                selection.season_type = value
                    .map(|value| parse_choice(&key, &extract_text(&key, value)?))
                    .transpose()?;
            }
            "from_" | "from" => selection.from = parse_optional(&key, value)?,
            "to" => selection.to = parse_optional(&key, value)?,
            _ => {
                return Err(PyTypeError::new_err(format!(
                    "got an unexpected keyword argument '{key}'"
                )));
            }
        }
    }
    Ok(selection)
}

pub fn parse_fitting(
    model: &str,
    prior: OptionalArg<'_, '_>,
    seed: u64,
    keywords: KeywordArgs<'_, '_>,
) -> PyResult<Fitting> {
    Ok(Fitting {
        model: model.into(),
        prior: extract_optional_table("prior", prior)?,
        selection: parse_selection(keywords)?,
        seed,
    })
}
