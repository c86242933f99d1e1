//! Methods that rate players and predict games.

use std::path::PathBuf;

use onfloor_api::{HistoryRequest, Listing, OnOffRequest, PredictRequest, PredictionReport};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    arguments::{
        OptionalArg, extract_names, extract_optional_table, extract_text, parse_choice,
        parse_fitting, parse_optional, parse_selection,
    },
    errors::create_choice_error,
    filters::pop_breakdown,
    fit::PyFit,
    fit_arguments::FitArguments,
    store::PyStore,
};

#[pymethods]
impl PyStore {
    /// Rates players, by default on the latest regular season.
    ///
    /// `prior` is a frame or file of `player_id` or `player`, and `net` or `offense` and `defense`,
    /// which `ridge` and `hier` shrink toward. `sort`, `top`, `min_possessions` and `min_minutes`
    /// sort and filter the table `Fit.ratings`.
    #[pyo3(signature = (
        model = "hier", *, prior = None, target = "points", sort = "net", top = None,
        min_possessions = 0, min_minutes = 0.0, draws_out = None, seed = 1, **selection
    ))]
    fn fit(
        store: &Bound<'_, Self>,
        model: &str,
        prior: OptionalArg<'_, '_>,
        target: &str,
        sort: &str,
        top: Option<usize>,
        min_possessions: u32,
        min_minutes: f64,
        draws_out: Option<PathBuf>,
        seed: u64,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyFit> {
        let arguments = FitArguments {
            model: model.into(),
            prior: extract_optional_table("prior", prior)?.map(Into::into),
            target: target.into(),
            seed,
            selection: selection
                .map_or_else(|| PyDict::new(store.py()), Clone::clone)
                .unbind(),
        };
        PyFit::new(
            store,
            arguments,
            draws_out,
            Listing {
                sort: parse_choice("sort", sort)?,
                min_possessions,
                min_minutes,
                top,
            },
        )
    }

    /// Computes the probability that `player` is better than `other`. Each is a name or an id.
    #[pyo3(signature = (player, other, *, model = "hier", prior = None, seed = 1, **selection))]
    fn compare(
        &self,
        py: Python<'_>,
        player: &Bound<'_, PyAny>,
        other: &Bound<'_, PyAny>,
        model: &str,
        prior: OptionalArg<'_, '_>,
        seed: u64,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let player = extract_text("player", player)?;
        let other = extract_text("other", other)?;
        let fitting = parse_fitting(model, prior, seed, selection)?;
        self.query_frame(py, move |store| {
            store.compare_players(&player, &other, &fitting)
        })
    }

    /// Returns a player's `career`: the forecast rating after each season, and its components. With
    /// `report="on-off"`, a filter, or `with_` up to four teammates, it returns the team's
    /// statistics with the player on the floor and off it.
    #[pyo3(signature = (player, *, with_ = None, all_played = false, report = None, **selection))]
    fn player(
        &self,
        py: Python<'_>,
        player: &Bound<'_, PyAny>,
        with_: OptionalArg<'_, '_>,
        all_played: bool,
        report: Option<&str>,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let request = OnOffRequest {
            players: [
                vec![extract_text("player", player)?],
                extract_names("with_", with_)?,
            ]
            .concat(),
            breakdown: pop_breakdown(selection)?,
            selection: parse_selection(selection)?,
            all_played,
        };
        match report.unwrap_or(if request.has_filters() {
            "on-off"
        } else {
            "career"
        }) {
            "career" => self.query_frame(py, move |store| {
                store.compute_career(&request.to_career_request()?)
            }),
            "on-off" => self.query_frame(py, move |store| store.compute_on_off(&request)),
            report => Err(create_choice_error("report", report, &["career", "on-off"])),
        }
    }

    /// Returns the daily forecast rating of every player, or of each `player`. With
    /// `report="movers"`, it returns the change from the first day to the last, or only the `top`
    /// largest changes in each direction.
    #[pyo3(signature = (player = None, *, report = None, top = None, **selection))]
    fn history(
        &self,
        py: Python<'_>,
        player: OptionalArg<'_, '_>,
        report: Option<&str>,
        top: Option<usize>,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let request = HistoryRequest {
            players: extract_names("player", player)?,
            selection: parse_selection(selection)?,
        };
        match report.unwrap_or(if top.is_some() { "movers" } else { "days" }) {
            "days" => self.query_frame(py, move |store| store.compute_rating_history(&request)),
            "movers" => {
                self.query_frame(py, move |store| store.compute_rating_changes(&request, top))
            }
            report => Err(create_choice_error("report", report, &["days", "movers"])),
        }
    }

    /// Predicts the games of a `date` or of whole `seasons`, or one between `home` and `away`; by
    /// default, the schedule's next day.
    ///
    /// `rosters` is `last` or `played`, and `out` excludes players. `ratings` replaces the
    /// forecast's ratings. `report="minutes"` returns each player's projected minutes and rating.
    /// `model` is `forecast`, or `elo`, which rates only teams.
    #[pyo3(signature = (
        *, date = None, home = None, away = None, neutral = false, rosters = "last", out = None,
        ratings = None, model = "forecast", report = "games", **selection
    ))]
    fn predict(
        &self,
        py: Python<'_>,
        date: OptionalArg<'_, '_>,
        home: OptionalArg<'_, '_>,
        away: OptionalArg<'_, '_>,
        neutral: bool,
        rosters: &str,
        out: OptionalArg<'_, '_>,
        ratings: OptionalArg<'_, '_>,
        model: &str,
        report: &str,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let request = PredictRequest {
            model: Some(model.into()),
            selection: parse_selection(selection)?,
            date: parse_optional("date", date)?,
            home: parse_optional("home", home)?,
            away: parse_optional("away", away)?,
            neutral,
            rosters: parse_choice("rosters", rosters)?,
            absent_players: extract_names("out", out)?,
            ratings: extract_optional_table("ratings", ratings)?,
        };
        let build_table = match report {
            "games" => |report: &PredictionReport| Ok(report.to_game_table()),
            "minutes" => PredictionReport::to_minutes_table,
            _ => return Err(create_choice_error("report", report, &["games", "minutes"])),
        };
        self.query_frame(py, move |store| {
            store
                .predict_games(&request)
                .and_then(|report| build_table(&report))
        })
    }
}
