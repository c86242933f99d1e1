//! Methods that add data to a store, remove it, and check it.

use std::path::PathBuf;

use onfloor_api::{FetchRequest, IngestRequest, PartialResult, RepairLevel, UserTable};
use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};

use crate::{
    arguments::{
        OptionalArg, extract_items, extract_text, parse_choice, parse_optional, parse_selection,
    },
    errors::{create_choice_error, create_usage_error},
    frames::{extract_user_table, to_frame},
    store::PyStore,
};

fn build_fetch_request(
    seasons: OptionalArg<'_, '_>,
    league: OptionalArg<'_, '_>,
    source: Option<&str>,
    mirror: Option<String>,
    recheck: bool,
) -> PyResult<FetchRequest> {
    let source = source
        .map(|source| parse_choice("source", source))
        .transpose()?;
    Ok(FetchRequest {
        league: parse_optional("league", league)?,
        seasons: parse_optional("seasons", seasons)?,
        source,
        mirror,
        recheck,
        today: None,
    })
}

/// Flattens the lists in `*args`. Raises an error that names `expected` if there are no items.
fn flatten_arguments<'py>(
    value: &Bound<'py, PyTuple>,
    expected: &str,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let items = value
        .iter()
        .map(|item| extract_items(&item))
        .collect::<PyResult<Vec<_>>>()?
        .concat();
    if items.is_empty() {
        Err(create_usage_error(format!(
            "expected one or more {expected}"
        )))
    } else {
        Ok(items)
    }
}

#[pymethods]
impl PyStore {
    /// Reads play-by-play and reference data into the store, and returns the count of games by
    /// outcome.
    ///
    /// Each input is a file, a directory, an archive, a data frame with a file's columns, or a list
    /// of those. A frame is saved under `raw/frames` in the store. If some cannot be used, the
    /// others are stored and `InputError` is raised.
    #[pyo3(signature = (*inputs, no_corrections = false, no_repairs = false, strict = false))]
    fn ingest(
        &self,
        py: Python<'_>,
        inputs: &Bound<'_, PyTuple>,
        no_corrections: bool,
        no_repairs: bool,
        strict: bool,
    ) -> PyResult<Py<PyAny>> {
        let mut request = IngestRequest {
            repair_level: RepairLevel::from_disabled_flags(no_corrections, no_repairs),
            strict,
            ..IngestRequest::default()
        };
        for value in flatten_arguments(inputs, "files or frames to ingest")? {
            match extract_user_table("an input", &value)? {
                UserTable::File(path) => request.paths.push(path),
                UserTable::Csv { text, .. } => request.tables.push(text),
            }
        }
        self.run_partial_command(py, move |store| store.ingest(&request), to_frame)
    }

    /// Fetches, ingests and audits new and changed games, by default of the current season.
    #[pyo3(signature = (
        seasons = None, *, league = None, source = None, mirror = None, recheck = false,
        strict = false
    ))]
    fn refresh(
        &self,
        py: Python<'_>,
        seasons: OptionalArg<'_, '_>,
        league: OptionalArg<'_, '_>,
        source: Option<&str>,
        mirror: Option<String>,
        recheck: bool,
        strict: bool,
    ) -> PyResult<Py<PyAny>> {
        let request = build_fetch_request(seasons, league, source, mirror, recheck)?;
        self.run_partial_command(
            py,
            move |store| store.refresh_seasons(&request, strict),
            to_frame,
        )
    }

    /// Downloads play-by-play and reference data into the store's directory `raw`.
    #[pyo3(signature = (
        seasons = None, *, league = None, source = None, mirror = None, recheck = false
    ))]
    fn fetch(
        &self,
        py: Python<'_>,
        seasons: OptionalArg<'_, '_>,
        league: OptionalArg<'_, '_>,
        source: Option<&str>,
        mirror: Option<String>,
        recheck: bool,
    ) -> PyResult<Py<PyAny>> {
        let request = build_fetch_request(seasons, league, source, mirror, recheck)?;
        self.run_partial_command(py, move |store| store.fetch_seasons(&request), to_frame)
    }

    /// Lists each ingested input and what it contributed.
    fn sources(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.query_frame(py, |store| store.list_sources())
    }

    /// Removes files, games or seasons from the store. The input files are not modified.
    #[pyo3(signature = (*what))]
    fn forget(&self, py: Python<'_>, what: &Bound<'_, PyTuple>) -> PyResult<Py<PyAny>> {
        let extract_target = |value: &Bound<'_, PyAny>| {
            value
                .extract()
                .or_else(|_: PyErr| extract_text("what", value).map(PathBuf::from))
        };
        let targets: Vec<PathBuf> = flatten_arguments(what, "files, games or seasons to forget")?
            .iter()
            .map(extract_target)
            .collect::<PyResult<_>>()?;
        self.query_frame(py, move |store| store.forget_inputs(&targets))
    }

    /// Checks for missing, unexpected and corrupt files, and with `repair` repairs them. Any that
    /// remain raise `CheckError`.
    #[pyo3(signature = (*, repair = false))]
    fn verify(&self, py: Python<'_>, repair: bool) -> PyResult<Py<PyAny>> {
        self.run_partial_command(py, move |store| store.verify_files(repair), to_frame)
    }

    /// Returns the rules used to solve the store's games. `change` applies the rules in the
    /// settings, and `reset` the default rules.
    #[pyo3(signature = (*, change = false, reset = false))]
    fn rules(&self, py: Python<'_>, change: bool, reset: bool) -> PyResult<Py<PyAny>> {
        self.query_frame(py, move |store| {
            if change || reset {
                store.change_rules(reset)
            } else {
                store.list_rules()
            }
        })
    }

    /// Returns which games were accepted, repaired or rejected, and why. `report` is `seasons`,
    /// `games` or `missing`; `game` selects one game.
    #[pyo3(signature = (*, report = "seasons", game = None, strict = false, **selection))]
    fn audit(
        &self,
        py: Python<'_>,
        report: &str,
        game: OptionalArg<'_, '_>,
        strict: bool,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let selection = parse_selection(selection)?;
        if let Some(id) = parse_optional("game", game)? {
            if report != "seasons" || selection.from.or(selection.to).is_some() {
                return Err(create_usage_error(
                    "`game` conflicts with `report`, `from_` and `to`",
                ));
            }
            return self.run_partial_command(
                py,
                move |store| store.audit_game(&id, strict),
                to_frame,
            );
        }
        let build_table = match report {
            "seasons" => onfloor_api::AuditReport::to_coverage_table,
            "games" => onfloor_api::AuditReport::to_findings_table,
            "missing" => onfloor_api::AuditReport::to_missing_games_table,
            _ => {
                return Err(create_choice_error(
                    "report",
                    report,
                    &["seasons", "games", "missing"],
                ));
            }
        };
        let run_audit = move |store: &onfloor_api::Store| {
            let audit = store.audit_seasons(&selection)?;
            Ok(PartialResult {
                value: build_table(&audit),
                error: audit.ensure_passed().err().filter(|_| strict),
            })
        };
        self.run_partial_command(py, run_audit, to_frame)
    }
}
