//! The `forecast` model's ratings, rating history and careers.

use std::collections::BTreeMap;

use onfloor_api::{
    CareerRequest, Date, ErrorKind, EvalRequest, Format, HistoryRequest, Result, Selection, render,
};
use onfloor_core::Season;
use onfloor_sim::{feeds, simulate_seasons};
use serde_json::Value;

use crate::support::{
    ApiSandbox, assert_close, assert_error, create_daily_eval_request, find_player_row, get_number,
    select_seasons, select_until, sum_rating_components, to_rows,
};

fn compute_career_rows(sandbox: &ApiSandbox, player: &str) -> Result<Vec<Value>> {
    let request = CareerRequest {
        player: player.into(),
        selection: Selection::default(),
    };
    Ok(to_rows(&sandbox.open_store().compute_career(&request)?))
}

#[test]
fn history_equals_daily_fit_and_evaluates_as_external_ratings() {
    let seasons = simulate_seasons(3, 2, 6, 40);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let store = sandbox.open_store();
    let date = seasons[1].games[60].play_by_play.date.unwrap();
    let request = HistoryRequest {
        selection: select_seasons("2020-21..2021-22"),
        players: Vec::new(),
    };
    let history = store.compute_rating_history(&request).unwrap();
    let mut history_rows = to_rows(&history);
    history_rows.retain(|row| row["date"] == date.to_string());
    let ratings = sandbox.fit_ratings("forecast", select_until(date));
    assert_eq!(history_rows.len(), ratings.len());
    for history_row in &history_rows {
        let rating = find_player_row(&ratings, &history_row["player_id"]);
        for column in ["team", "offense", "defense", "net_low"] {
            assert_eq!(
                history_row[column], rating[column],
                "{history_row} {rating}"
            );
        }
    }

    // By `date` every player has appeared, so the file has exactly the ratings of the model.
    let history_path = sandbox.write_file("history.csv", render(&history, Format::Csv));
    let request = EvalRequest {
        ratings: vec![("file".into(), history_path.into())],
        selection: Selection {
            from: Some(date),
            ..Selection::default()
        },
        ..create_daily_eval_request(&["forecast"], "2021-22")
    };
    let game_rows = to_rows(&store.evaluate(&request).unwrap().to_game_table().unwrap());
    let (model_rows, file_rows) = game_rows.split_at(game_rows.len() / 2);
    for (model_row, file_row) in model_rows.iter().zip(file_rows) {
        assert_close(
            get_number(file_row, "predicted"),
            get_number(model_row, "predicted"),
            1e-6,
        );
    }
}

#[test]
fn rating_changes_list_gains_before_losses() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(3, 2, 6, 40));
    let table = sandbox
        .open_store()
        .compute_rating_changes(&HistoryRequest::default(), Some(3))
        .unwrap();
    let changes = to_rows(&table);
    assert_eq!(changes.len(), 6);
    assert!(get_number(&changes[2], "change") > 0.0);
    assert!(get_number(&changes[3], "change") < 0.0);
}

#[test]
fn undated_playoffs_affect_only_later_seasons() {
    let seasons = simulate_seasons(7, 2, 4, 82);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let fit_until = |end_date| sandbox.fit_ratings("forecast", select_until(end_date));
    let offseason_date = Date::constant(2021, 6, 1);
    let next_season_date = Date::constant(2021, 10, 26);
    let offseason_ratings = fit_until(offseason_date);
    let next_season_ratings = fit_until(next_season_date);

    let mut playoff_games = seasons[0].games[..3].to_vec();
    for (index, game) in playoff_games.iter_mut().enumerate() {
        game.play_by_play.id = format!("004200010{}", index + 1).parse().unwrap();
    }
    sandbox.write_file("playoffs.csv", feeds::to_v2_csv(&playoff_games).unwrap());
    sandbox.ingest_path("playoffs.csv");
    assert_eq!(fit_until(offseason_date), offseason_ratings);
    assert_ne!(fit_until(next_season_date), next_season_ratings);
    sandbox.assert_logged(&["the playoffs of 2020-21 have no dates"]);
}

#[test]
fn drafted_player_has_career_row_before_debut_but_is_not_listed() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(8, 3, 4, 82)[..2]);
    let draft_csv = "player_id,player,birth_date,draft_year,draft_pick\n\
                     77,Next Year,2003-01-01,2022,1\n\
                     78,Year After,2004-01-01,2023,1\n";
    sandbox.write_file("draft.csv", draft_csv);
    sandbox.ingest_path("draft.csv");

    let row = &compute_career_rows(&sandbox, "Next Year").unwrap()[0];
    assert_eq!(row["for_season"], Season::new_nba(2022).to_string());
    assert_eq!(row["games"], 0);
    assert_close(sum_rating_components(row), get_number(row, "net"), 1e-6);
    let result = compute_career_rows(&sandbox, "Year After");
    assert_error(result, ErrorKind::NoData, "no player");
    let ratings = sandbox.fit_ratings("forecast", Selection::default());
    assert!(ratings.iter().all(|row| row["player_id"] != 77));
}

#[test]
fn single_season_includes_earlier_seasons_and_range_excludes_them() {
    let mut seasons = simulate_seasons(1, 5, 4, 10);
    seasons.remove(1);
    let all_seasons = ApiSandbox::from_seasons(&seasons);
    let range_only = ApiSandbox::from_seasons(&seasons[1..3]);
    let range_ratings = range_only.fit_ratings("forecast", Selection::default());
    assert_eq!(
        all_seasons.fit_ratings("forecast", select_seasons("2022-23..2023-24")),
        range_ratings
    );
    assert_ne!(
        all_seasons.fit_ratings("forecast", select_seasons("2023-24")),
        range_ratings
    );
}

#[test]
fn career_row_equals_forecast_from_truncated_store() {
    let seasons = simulate_seasons(1, 4, 4, 20);
    let complete = ApiSandbox::from_seasons(&seasons);
    let truncated = ApiSandbox::from_seasons(&seasons[..2]);
    let expected_row = truncated
        .fit_ratings("forecast", Selection::default())
        .remove(0);
    let career = compute_career_rows(&complete, &expected_row["player_id"].to_string()).unwrap();
    let row = career.iter().find(|row| row["after"] == "2021-22").unwrap();
    for column in ["offense", "defense", "net_low"] {
        assert_eq!(row[column], expected_row[column], "{column}");
    }
}

#[test]
fn lists_players_of_last_two_seasons_with_last_played_date() {
    let seasons = simulate_seasons(5, 4, 6, 82);
    let mut expected_dates = BTreeMap::new();
    for simulated_game in seasons[2..].iter().flat_map(|season| &season.games) {
        let game = simulated_game.to_true_game();
        let date = game.header.date.unwrap();
        for (player_id, _) in game.collect_appearances(|_| true) {
            let last_date = expected_dates.entry(player_id.0).or_insert(date);
            *last_date = date.max(*last_date);
        }
    }
    assert!(
        expected_dates
            .values()
            .any(|&date| date < Date::constant(2023, 7, 1)),
        "the fixture has no player who is absent from the last season"
    );

    let ratings = ApiSandbox::from_seasons(&seasons).fit_ratings("forecast", Selection::default());
    let mut listed_dates = BTreeMap::new();
    for row in &ratings {
        let last_played: Date = row["last_played"].as_str().unwrap().parse().unwrap();
        listed_dates.insert(row["player_id"].as_i64().unwrap(), last_played);
    }
    assert_eq!(listed_dates, expected_dates);
}
