//! Game predictions and projected minutes.

use onfloor_api::{
    Date, ErrorKind, EvalRequest, Format, HistoryRequest, PredictRequest, RosterMode, Selection,
    render,
};
use onfloor_core::{GameHeader, GameId, HomeAway};
use onfloor_sim::{SimulatedSeason, feeds, simulate_seasons};
use serde_json::{Value, json};

use crate::support::{
    ApiSandbox, assert_close, assert_error, create_daily_eval_request,
    create_matchup_prediction_request, get_number, inflate_home_score, select_seasons, sum_column,
    to_rows, truncate_seasons,
};

fn build_schedule_csv(seasons: &[SimulatedSeason]) -> String {
    let mut csv = String::from("game_id,date,home,away\n");
    for game in seasons.iter().flat_map(|season| &season.games) {
        let header = game.to_true_game().header;
        let HomeAway { home, away } = header.teams;
        csv += &format!("{},{},{home},{away}\n", header.id, header.date.unwrap());
    }
    csv
}

fn predict_margin(sandbox: &ApiSandbox, request: &PredictRequest) -> f64 {
    get_number(&sandbox.predict_games(request)[0], "margin")
}

/// Returns the dated predictions of both `predict_games` and a daily evaluation.
fn collect_daily_predictions(sandbox: &ApiSandbox, rosters: RosterMode) -> Vec<Value> {
    let mut predictions = sandbox.predict_games(&PredictRequest {
        selection: select_seasons("2020-21..2022-23"),
        rosters,
        ..PredictRequest::default()
    });
    let request = EvalRequest {
        rosters: Some(rosters),
        ..create_daily_eval_request(&["forecast", "ridge"], "2021-22..2022-23")
    };
    let evaluation = sandbox.open_store().evaluate(&request).unwrap();
    for row in to_rows(&evaluation.to_game_table().unwrap()) {
        predictions.push(json!({
            "date": row["date"],
            "margin": row["predicted"],
            "probability": row["home_win_probability"],
        }));
    }
    predictions
}

#[test]
fn predictions_depend_only_on_results_of_earlier_days() {
    let seasons = simulate_seasons(1, 3, 6, 30);
    let first_modified_date = seasons[1].games[40].play_by_play.date.unwrap();
    let mut modified_seasons = seasons.clone();
    let mut added_points = 0;
    for game in modified_seasons
        .iter_mut()
        .flat_map(|season| &mut season.games)
    {
        if game.play_by_play.date >= Some(first_modified_date) {
            added_points += inflate_home_score(game);
        }
    }
    assert!(added_points > 1000);

    let original = ApiSandbox::from_seasons(&seasons);
    let modified = ApiSandbox::from_seasons(&modified_seasons);
    for rosters in [RosterMode::Last, RosterMode::Played] {
        let original_rows = collect_daily_predictions(&original, rosters);
        let modified_rows = collect_daily_predictions(&modified, rosters);
        for (original_row, modified_row) in original_rows.iter().zip(&modified_rows) {
            let date: Date = original_row["date"].as_str().unwrap().parse().unwrap();
            assert_eq!(
                original_row == modified_row,
                date <= first_modified_date,
                "{original_row} {modified_row}"
            );
        }
    }
}

#[test]
fn prediction_equals_prediction_from_store_truncated_at_previous_day() {
    let seasons = simulate_seasons(2, 3, 6, 30);
    let complete = ApiSandbox::from_seasons(&seasons);
    // The first day of the season, and a day in mid-season.
    for game_index in [0, 50] {
        let date = seasons[2].games[game_index..]
            .iter()
            .filter_map(|game| game.play_by_play.date)
            .min()
            .unwrap();
        let truncated =
            ApiSandbox::from_seasons(&truncate_seasons(&seasons, date.yesterday().unwrap()));
        truncated.write_file("schedule.csv", build_schedule_csv(&seasons));
        truncated.ingest_path("schedule.csv");

        let request = PredictRequest {
            date: Some(date),
            ..PredictRequest::default()
        };
        let expected_rows = complete.predict_games(&request);
        assert!(!expected_rows.is_empty());
        assert_eq!(truncated.predict_games(&request), expected_rows);
        assert_eq!(
            truncated.predict_games(&PredictRequest::default()),
            expected_rows
        );

        let played_rosters_request = PredictRequest {
            rosters: RosterMode::Played,
            ..request
        };
        let result = truncated
            .open_store()
            .predict_games(&played_rosters_request);
        assert_error(result, ErrorKind::NoData, "absent players with `out`");
    }
}

#[test]
fn matchup_uses_current_rosters_and_redistributes_absent_minutes() {
    let seasons = simulate_seasons(5, 2, 6, 40);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let store = sandbox.open_store();
    let teams = seasons[1].games[0].to_true_game().header.teams;
    let request = create_matchup_prediction_request(teams);
    let project_minutes = |request: &PredictRequest| {
        let predictions = store.predict_games(request).unwrap();
        to_rows(&predictions.to_minutes_table().unwrap())
    };
    let create_absence_request = |player_row: &Value| PredictRequest {
        absent_players: vec![player_row["player_id"].to_string()],
        ..create_matchup_prediction_request(teams)
    };

    let projections = project_minutes(&request);
    let ratings = sandbox.fit_ratings("forecast", Selection::default());
    for projection in &projections {
        let is_on_current_team = ratings.iter().any(|rating| {
            rating["player_id"] == projection["player_id"] && rating["team"] == projection["team"]
        });
        assert!(is_on_current_team, "{projection}");
    }

    let best_home_player = projections
        .iter()
        .filter(|row| row["team"] == teams.home.as_str() && get_number(row, "minutes") > 20.0)
        .max_by(|left, right| get_number(left, "net").total_cmp(&get_number(right, "net")))
        .unwrap();
    let absence_request = create_absence_request(best_home_player);
    let remaining_players = project_minutes(&absence_request);
    assert_close(sum_column(&remaining_players, "minutes"), 480.0, 1e-4);
    for row in &remaining_players {
        assert_ne!(row["player_id"], best_home_player["player_id"]);
    }
    assert!(predict_margin(&sandbox, &absence_request) < predict_margin(&sandbox, &request));

    let predict_neutral_margin = |teams| {
        let request = PredictRequest {
            neutral: true,
            ..create_matchup_prediction_request(teams)
        };
        predict_margin(&sandbox, &request)
    };
    let swapped_teams = HomeAway {
        home: teams.away,
        away: teams.home,
    };
    assert_close(
        predict_neutral_margin(teams),
        -predict_neutral_margin(swapped_teams),
        1e-6,
    );

    let other_team_player = ratings
        .iter()
        .find(|row| row["team"] != teams.home.as_str() && row["team"] != teams.away.as_str())
        .unwrap();
    let result = store.predict_games(&create_absence_request(other_team_player));
    assert_error(result, ErrorKind::NoData, "none of these teams");
    let result = store.predict_games(&PredictRequest {
        away: "ZZZ".parse().ok(),
        ..request
    });
    assert_error(result, ErrorKind::NoData, "ZZZ is not one of the teams");
}

#[test]
fn predicts_first_week_without_earlier_seasons() {
    let seasons = truncate_seasons(&simulate_seasons(6, 1, 6, 82), Date::constant(2020, 10, 31));
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let predictions = sandbox.predict_games(&PredictRequest {
        selection: select_seasons("2020-21"),
        ..PredictRequest::default()
    });
    assert!(predictions.len() > 6);
    assert!(predictions[0]["total"].is_null());
    for row in &predictions {
        assert!(get_number(row, "margin").abs() < 15.0, "{row}");
    }
    sandbox.assert_logged(&["rated as average"]);
}

#[test]
fn undated_store_predicts_matchup_and_rejects_daily_requests() {
    let games = simulate_seasons(6, 1, 6, 82).remove(0).games;
    let sandbox = ApiSandbox::new();
    sandbox.write_file("plays.csv", feeds::to_v2_csv(&games).unwrap());
    sandbox.ingest_path("plays.csv");
    let request = create_matchup_prediction_request(games[0].to_true_game().header.teams);
    assert_eq!(sandbox.predict_games(&request).len(), 1);

    let store = sandbox.open_store();
    let result = store.compute_rating_history(&HistoryRequest::default());
    assert_error(result, ErrorKind::NoData, "no dated game of 2020-21");
    let result = store.predict_games(&PredictRequest {
        selection: select_seasons("2020-21"),
        ..PredictRequest::default()
    });
    assert_error(result, ErrorKind::NoData, "no dated game");
    let result = store.evaluate(&create_daily_eval_request(&["forecast"], "2020-21"));
    assert_error(result, ErrorKind::NoData, "needs its dates");
}

#[test]
fn matchup_ignores_external_ratings_after_selected_season() {
    let seasons = simulate_seasons(3, 2, 6, 20);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let predict_from_history = |season_range: &str| {
        let request = HistoryRequest {
            selection: select_seasons(season_range),
            players: Vec::new(),
        };
        let history = sandbox
            .open_store()
            .compute_rating_history(&request)
            .unwrap();
        let history_path = sandbox.write_file("history.csv", render(&history, Format::Csv));
        let request = PredictRequest {
            selection: select_seasons("2020-21"),
            ratings: Some(history_path.into()),
            ..create_matchup_prediction_request(seasons[0].games[0].play_by_play.teams)
        };
        predict_margin(&sandbox, &request)
    };
    assert_eq!(
        predict_from_history("2020-21..2021-22"),
        predict_from_history("2020-21")
    );
}

/// A season whose store ends on `last_date`, a day with several games, and lacks one of them.
struct IncompleteDay {
    sandbox: ApiSandbox,
    /// Every game of the season.
    headers: Vec<GameHeader>,
    last_date: Date,
    missing_id: GameId,
}

impl IncompleteDay {
    fn new() -> Self {
        let seasons = simulate_seasons(2, 1, 6, 30);
        let games = seasons[0].games.iter();
        let headers: Vec<GameHeader> = games.map(|game| game.to_true_game().header).collect();
        let same_day_pair = headers[40..]
            .windows(2)
            .find(|pair| pair[0].date == pair[1].date);
        let missing_header = same_day_pair.unwrap()[0].clone();
        let last_date = missing_header.date.unwrap();
        let mut stored_seasons = truncate_seasons(&seasons, last_date);
        stored_seasons[0]
            .games
            .retain(|game| game.play_by_play.id != missing_header.id);
        Self {
            sandbox: ApiSandbox::from_seasons(&stored_seasons),
            headers,
            last_date,
            missing_id: missing_header.id,
        }
    }

    /// Ingests a schedule that has the scores of the games that satisfy `has_result`.
    fn ingest_schedule(&self, has_result: impl Fn(&GameHeader) -> bool) {
        let mut csv = String::from("game_id,date,home,away,home_score,away_score\n");
        for header in &self.headers {
            let HomeAway { home, away } = header.teams;
            let score = if has_result(header) {
                format!("{},{}", header.score.home, header.score.away)
            } else {
                ",".into()
            };
            csv += &format!(
                "{},{},{home},{away},{score}\n",
                header.id,
                header.date.unwrap()
            );
        }
        self.sandbox.write_file("schedule.csv", csv);
        self.sandbox.ingest_path("schedule.csv");
    }

    fn find_next_date(&self, date: Date) -> Date {
        let dates = self.headers.iter().filter_map(|header| header.date);
        dates.filter(|&other| other > date).min().unwrap()
    }

    #[track_caller]
    fn assert_predicts_day(&self, request: &PredictRequest, date: Date) {
        let report = self.sandbox.open_store().predict_games(request).unwrap();
        let ids: Vec<GameId> = report.games.into_iter().filter_map(|row| row.id).collect();
        let expected_ids: Vec<GameId> = self
            .headers
            .iter()
            .filter(|header| header.date == Some(date))
            .map(|header| header.id.clone())
            .collect();
        assert_eq!(ids, expected_ids);
    }
}

#[test]
fn next_day_follows_day_with_missing_or_postponed_game() {
    for was_played in [true, false] {
        let day = IncompleteDay::new();
        day.ingest_schedule(|header| {
            header.date <= Some(day.last_date) && (was_played || header.id != day.missing_id)
        });
        day.assert_predicts_day(
            &PredictRequest::default(),
            day.find_next_date(day.last_date),
        );
        let request = PredictRequest {
            date: Some(day.last_date),
            ..PredictRequest::default()
        };
        day.assert_predicts_day(&request, day.last_date);
    }
}

#[test]
fn next_day_follows_played_day_without_stored_games_unless_after_end_date() {
    let day = IncompleteDay::new();
    let unstored_date = day.find_next_date(day.last_date);
    day.ingest_schedule(|header| header.date <= Some(unstored_date));
    day.assert_predicts_day(
        &PredictRequest::default(),
        day.find_next_date(unstored_date),
    );
    let mut request = PredictRequest::default();
    request.selection.to = Some(day.last_date);
    day.assert_predicts_day(&request, unstored_date);
}

#[test]
fn next_day_of_replayed_season_follows_stored_games() {
    let day = IncompleteDay::new();
    day.ingest_schedule(|_| true);
    day.assert_predicts_day(
        &PredictRequest::default(),
        day.find_next_date(day.last_date),
    );
}

#[test]
fn game_with_undecided_team_is_not_predicted() {
    let day = IncompleteDay::new();
    day.ingest_schedule(|header| header.date <= Some(day.last_date));
    let next_date = day.find_next_date(day.last_date);
    let team = day.headers[0].teams.home;
    let csv = format!(
        "game_id,date,home,away\n\
         0022000901,{next_date},TBD,TBD\n\
         0022000902,{next_date},{team},TBD\n"
    );
    day.sandbox.write_file("undecided.csv", csv);
    day.sandbox.ingest_path("undecided.csv");
    day.assert_predicts_day(&PredictRequest::default(), next_date);
}
