//! Methods about lineups, matchups and shots.

use onfloor_api::{LineupsRequest, MatchupRequest, ShotsRequest};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    arguments::{
        OptionalArg, extract_names, extract_optional_table, parse_argument, parse_choice,
        parse_fitting, parse_optional, parse_selection,
    },
    errors::create_usage_error,
    filters::pop_breakdown,
    plots::PyChart,
    store::PyStore,
    worker::run_on_worker,
};

#[pymethods]
impl PyStore {
    /// Returns the results and estimated strength of lineups of `size` players. A size of 0 gives
    /// whole teams.
    ///
    /// `on` and `off` select the time with those players on or off the floor. `compare` takes two
    /// lineups, and returns the probability that the first is better. `ratings` is a frame or file
    /// to use instead of the model.
    #[pyo3(signature = (
        *, size = 5, team = None, on = None, off = None, min_minutes = 0.0, sort = "estimate",
        top = None, compare = None, model = "hier", prior = None, ratings = None, seed = 1,
        **selection
    ))]
    fn lineups(
        &self,
        py: Python<'_>,
        size: u8,
        team: OptionalArg<'_, '_>,
        on: OptionalArg<'_, '_>,
        off: OptionalArg<'_, '_>,
        min_minutes: f64,
        sort: &str,
        top: Option<usize>,
        compare: Option<[Bound<'_, PyAny>; 2]>,
        model: &str,
        prior: OptionalArg<'_, '_>,
        ratings: OptionalArg<'_, '_>,
        seed: u64,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let breakdown = pop_breakdown(selection)?;
        let fitting = parse_fitting(model, prior, seed, selection)?;
        let ratings = extract_optional_table("ratings", ratings)?;
        let team = parse_optional("team", team)?;
        if let Some([first, second]) = &compare {
            if !breakdown.is_default() || on.or(off).is_some() || top.is_some() {
                return Err(create_usage_error(
                    "`compare` conflicts with `on`, `off`, `top`, `by` and the filters",
                ));
            }
            let request = MatchupRequest {
                fitting,
                ratings,
                first: extract_names("compare", Some(first))?,
                second: extract_names("compare", Some(second))?,
            };
            return self.query_frame(py, move |store| store.compare_lineups(&request, team));
        }
        let request = LineupsRequest {
            fitting,
            ratings,
            size,
            team,
            on: extract_names("on", on)?,
            off: extract_names("off", off)?,
            breakdown,
            min_minutes,
            sort: parse_choice("sort", sort)?,
            top,
        };
        self.query_frame(py, move |store| store.rank_lineups(&request))
    }

    /// Predicts the margin per 100 possessions between two sides of one to five players, with the
    /// first at `home` or at a neutral site. For two teams, use `predict`.
    #[pyo3(signature = (
        first, second, *, home = false, model = "hier", prior = None, ratings = None, seed = 1,
        **selection
    ))]
    fn matchup(
        &self,
        py: Python<'_>,
        first: &Bound<'_, PyAny>,
        second: &Bound<'_, PyAny>,
        home: bool,
        model: &str,
        prior: OptionalArg<'_, '_>,
        ratings: OptionalArg<'_, '_>,
        seed: u64,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let request = MatchupRequest {
            fitting: parse_fitting(model, prior, seed, selection)?,
            ratings: extract_optional_table("ratings", ratings)?,
            first: extract_names("first", Some(first))?,
            second: extract_names("second", Some(second))?,
        };
        self.query_frame(py, move |store| store.predict_matchup(&request, home))
    }

    /// Returns shots by zone on offense and defense: of every team or one `team`, while players are
    /// `on` or `off` the floor, or with one `player` on and off.
    #[pyo3(signature = (*, team = None, on = None, off = None, player = None, **selection))]
    fn shots(
        &self,
        py: Python<'_>,
        team: OptionalArg<'_, '_>,
        on: OptionalArg<'_, '_>,
        off: OptionalArg<'_, '_>,
        player: OptionalArg<'_, '_>,
        selection: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let request = ShotsRequest {
            breakdown: pop_breakdown(selection)?,
            selection: parse_selection(selection)?,
            team: parse_optional("team", team)?,
            on: extract_names("on", on)?,
            off: extract_names("off", off)?,
            player: parse_optional("player", player)?,
        };
        self.query_frame(py, move |store| store.compute_shot_profiles(&request))
    }

    /// Plots each player's time on the floor in one `game`, over the score margin.
    fn plot_game(&self, py: Python<'_>, game: &Bound<'_, PyAny>) -> PyResult<PyChart> {
        let id = parse_argument("game", game)?;
        run_on_worker(py, &self.handle, move |store| store.plot_rotations(&id)).map(PyChart)
    }
}
