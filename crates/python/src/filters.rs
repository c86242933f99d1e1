//! Parses the keywords that filter and group possessions. Each is removed from the keywords, so
//! that only the selection remains.

use onfloor_api::{Breakdown, IntRange, PossessionFilter};
use pyo3::{prelude::*, types::PyTuple};

use crate::{
    arguments::{
        KeywordArgs, extract_names, extract_text, parse_argument, parse_choice, parse_text,
    },
    errors::{create_type_error, create_usage_error},
};

fn pop_keyword<'py>(
    keywords: KeywordArgs<'_, 'py>,
    name: &str,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let Some(keywords) = keywords else {
        return Ok(None);
    };
    let value = keywords.call_method1("pop", (name, keywords.py().None()))?;
    Ok(Some(value).filter(|value| !value.is_none()))
}

fn pop_bool(keywords: KeywordArgs<'_, '_>, name: &str) -> PyResult<Option<bool>> {
    let Some(value) = pop_keyword(keywords, name)? else {
        return Ok(None);
    };
    value
        .extract()
        .map(Some)
        .map_err(|_| create_type_error(name, "True or False", &value))
}

/// Combines `name` and `no_name`: `name=False` and `no_name=True` both exclude.
fn pop_negatable_flag(keywords: KeywordArgs<'_, '_>, name: &str) -> PyResult<Option<bool>> {
    let flag = pop_bool(keywords, name)?;
    let negated_flag = pop_bool(keywords, &format!("no_{name}"))?;
    match (flag, negated_flag) {
        (Some(true), Some(true)) => Err(create_usage_error(format!(
            "`{name}` conflicts with `no_{name}`"
        ))),
        (_, Some(true)) => Ok(Some(false)),
        _ => Ok(flag),
    }
}

/// Parses one value, a list, or a comma-separated string.
fn pop_list<T>(
    keywords: KeywordArgs<'_, '_>,
    name: &str,
    parse_item: fn(&str, &str) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    extract_names(name, pop_keyword(keywords, name)?.as_ref())?
        .iter()
        .map(|item| parse_item(name, item.trim()))
        .collect()
}

/// Parses a range such as `"-5..5"`, an integer, or a pair in which `None` is unbounded.
fn parse_lead(value: &Bound<'_, PyAny>) -> PyResult<IntRange> {
    if !value.is_instance_of::<PyTuple>() {
        return parse_argument("lead", value);
    }
    let bounds = value.extract::<[Option<i16>; 2]>().map_err(|_| {
        create_usage_error("lead: expected a pair of integers or None, such as (-5, 5)")
    })?;
    let bounds = bounds.map(|bound| bound.map_or_else(String::new, |points| points.to_string()));
    parse_text("lead", &bounds.join(".."))
}

pub fn pop_possession_filter(keywords: KeywordArgs<'_, '_>) -> PyResult<PossessionFilter> {
    Ok(PossessionFilter {
        clutch: pop_negatable_flag(keywords, "clutch")?,
        garbage_time: pop_negatable_flag(keywords, "garbage_time")?,
        periods: pop_list(keywords, "periods", parse_text)?,
        lead: pop_keyword(keywords, "lead")?
            .as_ref()
            .map(parse_lead)
            .transpose()?,
        venue: pop_keyword(keywords, "venue")?
            .map(|value| parse_choice("venue", &extract_text("venue", &value)?))
            .transpose()?,
        opponents: pop_list(keywords, "opponent", parse_text)?,
        began_after: pop_list(keywords, "began_after", parse_choice)?,
    })
}

pub fn pop_breakdown(keywords: KeywordArgs<'_, '_>) -> PyResult<Breakdown> {
    Ok(Breakdown {
        group_by: pop_list(keywords, "by", parse_choice)?,
        filter: pop_possession_filter(keywords)?,
    })
}
