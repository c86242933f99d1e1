//! The method that scores built-in models, external ratings and user functions.

use std::{num::NonZeroU16, sync::Arc};

use onfloor_api::{CustomModel, EvalReport, EvalRequest, RatingScale};
use pyo3::{
    prelude::*,
    types::{PyDict, PyMapping, PyString},
};

use crate::{
    arguments::{
        OptionalArg, extract_items, extract_names, extract_optional_table, extract_text,
        parse_choice, parse_optional, parse_selection,
    },
    channel::WorkerChannel,
    errors::{create_type_error, create_usage_error},
    frames::{extract_user_table, to_frame},
    store::PyStore,
    worker::run_with_channel,
};

/// Extracts the items of a mapping whose keys are model names.
fn extract_named_items<'py>(
    mapping: Option<&Bound<'py, PyMapping>>,
) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
    let items: Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>)> = match mapping {
        Some(mapping) => mapping.items()?.extract()?,
        None => Vec::new(),
    };
    items
        .into_iter()
        .map(|(name, value)| Ok((extract_text("a model's name", &name)?, value)))
        .collect()
}

/// Extracts each candidate and its label. In a list, the label is a built-in model's name or a
/// function's `__name__`.
fn extract_candidates<'py>(
    models: &Bound<'py, PyAny>,
) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
    if let Ok(models) = models.cast::<PyMapping>() {
        return extract_named_items(Some(models));
    }
    let mut candidates = Vec::new();
    for model in extract_items(models)? {
        if model.is_instance_of::<PyString>() {
            candidates.extend(
                extract_names("models", Some(&model))?
                    .into_iter()
                    .map(|name| (name.clone(), PyString::new(model.py(), &name).into_any())),
            );
        } else if model.is_callable() && model.hasattr("__name__")? {
            candidates.push((model.getattr("__name__")?.extract()?, model));
        } else {
            return Err(create_type_error(
                "models",
                "model names, functions, or a dict from labels to candidates",
                &model,
            ));
        }
    }
    Ok(candidates)
}

/// Stops an evaluation after a user function has raised. The caller sees the original exception.
#[derive(Debug, thiserror::Error)]
#[error("an exception was raised while computing {result_name}")]
struct CallbackError {
    result_name: String,
}

/// Wraps `function` to run on the calling thread, where exceptions and Ctrl-C behave normally.
fn wrap_function(name: &str, function: Py<PyAny>, channel: WorkerChannel) -> CustomModel {
    let result_name = Arc::new(format!("the result of {name}"));
    let function = Arc::new(function);
    CustomModel(Arc::new(move |past| {
        let result_name = result_name.clone();
        let error_name = result_name.to_string();
        let function = function.clone();
        let ratings = channel.run_callback(move |py| {
            let result = function.call1(py, (PyStore::from_read_only_handle(past),))?;
            extract_user_table(&result_name, result.bind(py))
        });
        ratings.ok_or_else(|| {
            onfloor_api::Error::CustomModel(Box::new(CallbackError {
                result_name: error_name,
            }))
        })
    }))
}

fn parse_scales(value: Option<&Bound<'_, PyMapping>>) -> PyResult<Vec<(String, RatingScale)>> {
    let parse_scale =
        |factor: Bound<'_, PyAny>| factor.str()?.to_cow()?.parse().map_err(create_usage_error);
    extract_named_items(value)?
        .into_iter()
        .map(|(name, factor)| Ok((name, parse_scale(factor)?)))
        .collect()
}

#[pymethods]
impl PyStore {
    /// Scores models on held-out games.
    ///
    /// `models` is a list of built-in names and functions, or a dict from names to any of these:
    ///
    /// - the name of a built-in model;
    /// - a frame, or a file's path, of `season` or `date`, `player_id` or `player`, and `net` or
    ///   `offense` and `defense`;
    /// - a function. It receives a read-only store that ends before the games to be predicted, and
    ///   returns such a frame, which needs no season, or a `Fit`. It is called for each season, or
    ///   under `daily` once in `every` days.
    ///
    /// `protocol` is `known`, `all` or `daily`. `report` is `scores`, `pairs`, `teams`, `lineups`,
    /// `games` or `calibration`. `ratings` and `scale` are dicts by name.
    #[pyo3(signature = (
        models = None, *, protocol = "known", baseline = None, ratings = None, scale = None,
        rates_everyone = None, replacement_for_all = false, split = None, rosters = None,
        lines = None, every = None, report = "scores", team = None, seed = 1, **selection
    ))]
    fn evaluate(
        &self,
        py: Python<'_>,
        models: OptionalArg<'_, '_>,
        protocol: &str,
        baseline: Option<String>,
        ratings: Option<&Bound<'_, PyMapping>>,
        scale: Option<&Bound<'_, PyMapping>>,
        rates_everyone: OptionalArg<'_, '_>,
        replacement_for_all: bool,
        split: OptionalArg<'_, '_>,
        rosters: Option<&str>,
        lines: OptionalArg<'_, '_>,
        every: Option<NonZeroU16>,
        report: &str,
        team: OptionalArg<'_, '_>,
        seed: u64,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let report: EvalReport = parse_choice("report", report)?;
        let mut request = EvalRequest {
            selection: parse_selection(selection)?,
            protocol: parse_choice("protocol", protocol)?,
            rosters: rosters
                .map(|rosters| parse_choice("rosters", rosters))
                .transpose()?,
            lines: extract_optional_table("lines", lines)?,
            refit_interval_days: every,
            scales: parse_scales(scale)?,
            rates_all_players: extract_names("rates_everyone", rates_everyone)?,
            replacement_for_all,
            split: parse_optional("split", split)?,
            seed,
            ..EvalRequest::new(&[])
        };
        let mut functions = Vec::new();
        for (name, model) in models
            .map(extract_candidates)
            .transpose()?
            .unwrap_or_default()
        {
            match model.extract::<String>() {
                // A path contains a dot or a slash; a model name contains neither.
                Ok(text) if !text.contains(['.', '/', '\\']) => request.models.push((name, text)),
                _ if model.is_callable() => functions.push((name, model.unbind())),
                _ => request
                    .ratings
                    .push((name.clone(), extract_user_table(&name, &model)?)),
            }
        }
        for (name, table) in extract_named_items(ratings)? {
            request
                .ratings
                .push((name.clone(), extract_user_table(&name, &table)?));
        }

        let team = parse_optional("team", team)?;
        let evaluate_models = move |store: &onfloor_api::Store, channel: &WorkerChannel| {
            report.configure_request(&mut request, baseline)?;
            for (name, function) in functions {
                let model = wrap_function(&name, function, channel.clone());
                request.custom_models.push((name, model));
            }
            store.evaluate(&request)?.build_report(report, team)
        };
        let (table, _) = run_with_channel(py, &self.handle, evaluate_models)?;
        to_frame(py, table)
    }
}
