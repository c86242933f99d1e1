//! The `elo` model in predictions and evaluations.

use onfloor_api::{ErrorKind, EvalRequest, Fitting, PredictRequest, Protocol, RosterMode};
use onfloor_sim::simulate_seasons;

use crate::support::{
    ApiSandbox, assert_error, create_daily_eval_request, get_number, select_seasons, to_rows,
};

fn create_predict_request(model: &str) -> PredictRequest {
    PredictRequest {
        model: Some(model.into()),
        selection: select_seasons("2021-22"),
        ..PredictRequest::default()
    }
}

#[test]
fn daily_evaluation_matches_predict_for_each_online_model() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 2, 6, 10));
    let store = sandbox.open_store();
    let request = EvalRequest {
        baseline: Some("elo".into()),
        ..create_daily_eval_request(&["forecast"], "2021-22")
    };
    let evaluation_rows = to_rows(&store.evaluate(&request).unwrap().to_game_table().unwrap());
    let [elo_margins, forecast_margins] = ["elo", "forecast"].map(|model| {
        let report = store.predict_games(&create_predict_request(model)).unwrap();
        let expected: Vec<f64> = to_rows(&report.to_game_table())
            .iter()
            .map(|row| get_number(row, "margin"))
            .collect();
        let actual: Vec<f64> = evaluation_rows
            .iter()
            .filter(|row| row["model"] == model)
            .map(|row| get_number(row, "predicted"))
            .collect();
        assert_eq!(actual.len(), 30);
        assert_eq!(actual, expected, "{model}");
        actual
    });
    assert_ne!(elo_margins, forecast_margins);

    let constant_store = sandbox.open_store_with_overrides(&["elo.k_factor=0"]);
    let report = constant_store
        .predict_games(&create_predict_request("elo"))
        .unwrap();
    assert!(
        to_rows(&report.to_game_table())
            .iter()
            .all(|row| get_number(row, "margin") == 2.5)
    );
}

#[test]
fn commands_that_require_player_ratings_reject_elo() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 2, 6, 10));
    let store = sandbox.open_store();
    let expected_kind = ErrorKind::InvalidArgument;
    let expected_text = "elo rates teams, not players";
    assert_error(
        store.fit(&Fitting::new("elo").into()).map(drop),
        expected_kind,
        expected_text,
    );
    for protocol in [Protocol::Known, Protocol::All] {
        let request = EvalRequest {
            protocol,
            ..EvalRequest::new(&["elo"])
        };
        assert_error(store.evaluate(&request), expected_kind, expected_text);
    }
    let request = create_predict_request("elo");
    assert_error(
        store.predict_games(&request).unwrap().to_minutes_table(),
        expected_kind,
        expected_text,
    );
    for request in [
        PredictRequest {
            rosters: RosterMode::Played,
            ..request.clone()
        },
        PredictRequest {
            absent_players: vec!["1".into()],
            ..request.clone()
        },
        PredictRequest {
            ratings: Some("ratings.csv".into()),
            ..request
        },
    ] {
        assert_error(store.predict_games(&request), expected_kind, expected_text);
    }
    for (model, expected_text) in [
        ("ridge", "not an online model"),
        ("eloo", "did you mean `elo`"),
    ] {
        assert_error(
            store.predict_games(&create_predict_request(model)),
            expected_kind,
            expected_text,
        );
    }
}
