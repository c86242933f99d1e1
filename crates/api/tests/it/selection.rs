//! Selection by date and season type. Games after the end date must not affect any result.

use onfloor_api::{
    CareerRequest, Date, Error, ErrorKind, EvalRequest, Fitting, HistoryRequest, LineupsRequest,
    Listing, MODELS, MatchupRequest, OnOffRequest, PredictRequest, Protocol, RecordBatch, Result,
    SeasonTypeFilter, Selection, ShotsRequest, Store,
};
use onfloor_sim::{feeds, simulate_seasons};
use rand::RngExt;
use serde_json::Value;

use crate::support::{
    ApiSandbox, assert_close, assert_error, create_fitting, create_matchup_prediction_request,
    select_seasons, select_until, sum_column, to_rows, truncate_seasons,
};

/// The label of each query that was run, with its rows or its error kind.
#[derive(Default)]
struct QueryResults(Vec<(String, Result<Vec<Value>, ErrorKind>)>);

impl QueryResults {
    fn record_table(&mut self, label: &str, result: Result<RecordBatch>) {
        self.record_derived_table(label, &result, RecordBatch::clone);
    }

    /// Records the table that `build_table` derives from `result`, or the error kind of `result`.
    fn record_derived_table<T>(
        &mut self,
        label: &str,
        result: &Result<T>,
        build_table: impl FnOnce(&T) -> RecordBatch,
    ) {
        let rows = result
            .as_ref()
            .map(|value| to_rows(&build_table(value)))
            .map_err(Error::kind);
        self.0.push((label.to_owned(), rows));
    }
}

/// Runs every query that takes a selection. `players` is a home lineup followed by an away lineup.
fn run_all_queries(sandbox: &ApiSandbox, selection: Selection, players: &[String]) -> QueryResults {
    let store = sandbox.open_store_with_overrides(&[
        "sampling.ess=100",
        "sampling.r_hat=1.1",
        "sampling.draws=100",
    ]);
    let mut results = QueryResults::default();
    run_fit_queries(&store, selection, &mut results);
    run_lineup_queries(&store, selection, players, &mut results);
    run_statistics_queries(&store, selection, players, &mut results);

    let matchup_request = PredictRequest {
        selection: Selection {
            to: selection.to,
            ..Selection::default()
        },
        ..create_matchup_prediction_request(sandbox.load_games()[0].header.teams)
    };
    let predictions = store.predict_games(&matchup_request);
    results.record_table(
        "matchup minutes",
        predictions.and_then(|games| games.to_minutes_table()),
    );
    if selection.seasons.is_some() {
        let predictions = store.predict_games(&PredictRequest {
            selection,
            ..PredictRequest::default()
        });
        results.record_table(
            "season games",
            predictions.map(|games| games.to_game_table()),
        );
    }

    let audit = store.audit_seasons(&selection);
    results.record_derived_table("coverage", &audit, |audit| audit.to_coverage_table());
    results.record_derived_table("findings", &audit, |audit| audit.to_findings_table());
    results.record_derived_table("missing games", &audit, |audit| {
        audit.to_missing_games_table()
    });
    run_evaluation_queries(&store, selection, &mut results);
    results
}

fn run_fit_queries(store: &Store, selection: Selection, results: &mut QueryResults) {
    for &(model, ..) in MODELS.iter() {
        let fit = store.fit(&create_fitting(model, selection).into());
        results.record_derived_table(&format!("{model} summary"), &fit, |fit| {
            fit.to_summary_table()
        });
        results.record_derived_table(&format!("{model} diagnostics"), &fit, |fit| {
            fit.to_diagnostics_table()
        });
        results.record_derived_table(&format!("{model} ratings"), &fit, |fit| {
            fit.ratings(Listing::default())
        });
    }
}

fn run_lineup_queries(
    store: &Store,
    selection: Selection,
    players: &[String],
    results: &mut QueryResults,
) {
    for model in ["hier", "forecast"] {
        let fitting = create_fitting(model, selection);
        let on_off_request = LineupsRequest {
            size: 0,
            on: players[..1].into(),
            off: players[1..2].into(),
            ..fitting.clone().into()
        };
        let matchup_request = MatchupRequest {
            fitting: fitting.clone(),
            first: players[..5].into(),
            second: players[5..].into(),
            ratings: None,
        };
        results.record_table(
            "compare players",
            store.compare_players(&players[0], &players[5], &fitting),
        );
        results.record_table("lineups", store.rank_lineups(&fitting.into()));
        results.record_table("lineups on/off", store.rank_lineups(&on_off_request));
        results.record_table(
            "compare lineups",
            store.compare_lineups(&matchup_request, None),
        );
        results.record_table("matchup", store.predict_matchup(&matchup_request, true));
    }
}

fn run_statistics_queries(
    store: &Store,
    selection: Selection,
    players: &[String],
    results: &mut QueryResults,
) {
    let request = CareerRequest {
        player: players[0].clone(),
        selection,
    };
    results.record_table("career", store.compute_career(&request));
    for (label, player_count) in [("on/off", 1), ("on/off with teammate", 2)] {
        let request = OnOffRequest {
            players: players[..player_count].into(),
            selection,
            ..OnOffRequest::default()
        };
        results.record_table(label, store.compute_on_off(&request));
    }
    let request = ShotsRequest {
        selection,
        ..ShotsRequest::default()
    };
    results.record_table("shots", store.compute_shot_profiles(&request));
    let request = HistoryRequest {
        selection,
        players: Vec::new(),
    };
    results.record_table("history", store.compute_rating_history(&request));
    results.record_table("changes", store.compute_rating_changes(&request, None));
}

fn run_evaluation_queries(store: &Store, selection: Selection, results: &mut QueryResults) {
    for protocol in [Protocol::Known, Protocol::All, Protocol::Daily] {
        let evaluation = store.evaluate(&EvalRequest {
            selection,
            protocol,
            baseline: None,
            ..EvalRequest::new(&["ridge", "forecast", "game-score"])
        });
        results.record_derived_table("scores", &evaluation, |evaluation| evaluation.scores());
        let detail_table = evaluation.and_then(|evaluation| {
            evaluation
                .to_team_table(None)
                .or_else(|_| evaluation.to_game_table())
        });
        results.record_table("teams or games", detail_table);
    }
}

#[test]
fn end_date_is_equivalent_to_truncated_store() {
    let seasons = simulate_seasons(2, 3, 4, 24);
    let complete = ApiSandbox::from_seasons(&seasons);
    let mut rng = onfloor_model::create_rng(11, 0);
    let mut query_count = 0;
    let mut success_count = 0;
    for iteration in 0..12 {
        // The end date is in the offseason, then the first day of a season, and then random.
        let season = &seasons[iteration % 3];
        let game_index = if iteration == 1 {
            0
        } else {
            rng.random_range(0..season.games.len())
        };
        let game = &season.games[game_index];
        let end_date = if iteration == 0 {
            Date::constant(2021, 7, 15)
        } else {
            game.play_by_play.date.unwrap()
        };
        let selection = match iteration / 3 {
            0 => Selection::default(),
            1 => select_seasons(&season.season.to_string()),
            2 => select_seasons(&format!("2020-21..{}", season.season)),
            _ => {
                let start_date = end_date - jiff::Span::new().days(200);
                Selection {
                    from: Some(start_date.max(Date::constant(2020, 10, 25))),
                    ..Selection::default()
                }
            }
        };
        let lineups = game.stints[0].players;
        let players: Vec<String> = lineups
            .home
            .iter()
            .chain(&lineups.away)
            .map(ToString::to_string)
            .collect();

        let truncated = ApiSandbox::from_seasons(&truncate_seasons(&seasons, end_date));
        let bounded_selection = Selection {
            to: Some(end_date),
            ..selection
        };
        let QueryResults(results) = run_all_queries(&complete, bounded_selection, &players);
        let QueryResults(expected_results) = run_all_queries(&truncated, selection, &players);
        for ((label, result), (_, expected_result)) in results.iter().zip(&expected_results) {
            assert!(result == expected_result, "{label}: {bounded_selection:?}");
            query_count += 1;
            success_count += usize::from(result.is_ok());
        }
    }
    assert!(
        success_count * 10 > query_count * 8,
        "only {success_count} of {query_count} queries succeeded"
    );
}

#[test]
fn end_date_selects_its_season_and_forecast_retains_earlier_seasons() {
    let seasons = simulate_seasons(1, 3, 4, 24);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let end_date = Date::constant(2022, 1, 15);
    let expected_minutes: f64 = sandbox
        .load_games()
        .iter()
        .filter(|game| game.season() == seasons[1].season && game.header.date <= Some(end_date))
        .map(|game| 10.0 * game.header.seconds / 60.0)
        .sum();
    let ratings = sandbox.fit_ratings("hier", select_until(end_date));
    assert_close(sum_column(&ratings, "minutes"), expected_minutes, 1e-3);

    let fit_forecast = |season_range| {
        let selection = Selection {
            to: Some(end_date),
            ..select_seasons(season_range)
        };
        sandbox.fit_ratings("forecast", selection)
    };
    let expected_ratings = fit_forecast("2020-21..2021-22");
    assert_eq!(fit_forecast("2021-22"), expected_ratings);
    assert_eq!(fit_forecast("2020-21..2022-23"), expected_ratings);
}

#[test]
fn undated_game_is_rejected_only_if_end_date_is_within_its_season() {
    let seasons = simulate_seasons(1, 3, 4, 6);
    let sandbox = ApiSandbox::from_seasons(&seasons[1..]);
    sandbox.write_file("undated.csv", feeds::to_v2_csv(&seasons[0].games).unwrap());
    sandbox.ingest_path("undated.csv");
    let audit_until = |end_date| sandbox.open_store().audit_seasons(&select_until(end_date));

    let audit = audit_until(Date::constant(2021, 12, 1)).unwrap();
    assert_eq!(to_rows(&audit.to_coverage_table())[0]["stored"], 12);
    let result = audit_until(Date::constant(2021, 1, 1));
    assert_error(result, ErrorKind::NoData, "0022000001 has no date");
}

#[test]
fn playoffs_are_excluded_by_default_and_selected_by_season_type() {
    let sandbox = ApiSandbox::new();
    let games = simulate_seasons(1, 1, 4, 6).remove(0).games;
    let plays_csv = String::from_utf8(feeds::to_v2_csv(&games[9..]).unwrap()).unwrap();
    sandbox.write_file("playoffs.csv", plays_csv.replace("\n002", "\n004"));
    assert_eq!(
        sandbox.ingest_path("playoffs.csv")[0]["season_type"],
        "playoffs"
    );
    let store = sandbox.open_store();
    let career_request = CareerRequest {
        player: "1".into(),
        selection: Selection::default(),
    };
    for result in [
        store.fit(&Fitting::new("hier").into()).map(drop),
        store.audit_seasons(&Selection::default()).map(drop),
        store.compute_career(&career_request).map(drop),
    ] {
        assert_error(result, ErrorKind::NoData, "`season_type=playoffs`");
    }

    sandbox.write_file("regular.csv", feeds::to_v2_csv(&games[..9]).unwrap());
    sandbox.ingest_path("regular.csv");
    let stored_games = sandbox.load_games();
    let sum_seconds = |game_id_prefix: &str| -> f64 {
        stored_games
            .iter()
            .filter(|game| game.header.id.as_str().starts_with(game_id_prefix))
            .flat_map(|game| &game.stints)
            .map(|stint| stint.seconds())
            .sum()
    };
    let regular_seconds = sum_seconds("002");
    let playoff_seconds = sum_seconds("004");
    for (season_type, seconds) in [
        (SeasonTypeFilter::Regular, regular_seconds),
        (SeasonTypeFilter::Playoffs, playoff_seconds),
        (SeasonTypeFilter::All, regular_seconds + playoff_seconds),
    ] {
        let selection = Selection {
            season_type: Some(season_type),
            ..Selection::default()
        };
        let ratings = sandbox.fit_ratings("zero", selection);
        assert_close(sum_column(&ratings, "minutes"), 10.0 * seconds / 60.0, 1e-3);
    }
}
