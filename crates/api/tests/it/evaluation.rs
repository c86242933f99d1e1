//! Out-of-sample evaluation of models, external ratings and betting lines.

use onfloor_api::{ErrorKind, EvalRequest, Protocol, RatingScale, Selection};
use onfloor_core::{Date, GameHeader, HomeAway};
use onfloor_sim::{feeds, simulate_seasons};
use serde_json::Value;

use crate::support::{
    ApiSandbox, assert_close, assert_error, create_daily_eval_request, find_pooled_row,
    format_player_lines, get_number, inflate_home_score, select_seasons, sum_column, to_rows,
};

/// Returns the values of `column`, each prefixed with its model, game and team, in sorted order.
fn collect_keyed_cells(rows: &[Value], column: &str) -> Vec<String> {
    let mut cells: Vec<String> = rows
        .iter()
        .map(|row| {
            format!(
                "{} {} {} {}",
                row["model"], row["game_id"], row["team"], row[column]
            )
        })
        .collect();
    cells.sort();
    cells
}

/// Builds a file of betting lines that miss each result by one point. `sign` multiplies the spread.
fn build_lines_csv(headers: &[GameHeader], sign: f64) -> String {
    let mut csv = String::from("Date;Home;Away;Spread\n");
    for header in headers {
        let date = header.date.unwrap().strftime("%d.%m.%Y");
        let HomeAway { home, away } = header.teams;
        let spread = sign * (f64::from(header.score.away) - f64::from(header.score.home) + 1.0);
        csv += &format!("{date};{home};{away};{spread}\n");
    }
    csv
}

#[test]
fn predictions_are_independent_of_holdout_results() {
    let mut seasons = simulate_seasons(1, 4, 6, 30);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let rating_lines = format_player_lines(&seasons, |season, player| {
        format!("{season},{},{}", player.bio.id, player.ability.offense)
    });
    let ratings_path =
        sandbox.write_file("truth.csv", format!("season,player_id,net\n{rating_lines}"));
    let request = EvalRequest {
        ratings: vec![("truth".into(), ratings_path.into())],
        scales: vec![("truth".into(), RatingScale::Earlier)],
        protocol: Protocol::All,
        selection: select_seasons("2022-23"),
        baseline: None,
        ..EvalRequest::new(&[
            "forecast",
            "hier",
            "poisson",
            "ridge",
            "on-off",
            "game-score",
        ])
    };
    let run_evaluation = || {
        let evaluation = sandbox
            .open_store()
            .without_cache()
            .evaluate(&request)
            .unwrap();
        let game_rows = to_rows(&evaluation.to_game_table().unwrap());
        let team_rows = to_rows(&evaluation.to_team_table(None).unwrap());
        (game_rows, team_rows)
    };
    let (original_games, original_teams) = run_evaluation();

    // Modify the holdout season and the season after it.
    let mut added_points = 0;
    for game in &mut seasons[2].games {
        added_points += inflate_home_score(game);
    }
    for game in &mut seasons[3].games {
        inflate_home_score(game);
    }
    let games = [&seasons[2].games[..], &seasons[3].games].concat();
    sandbox.write_file("modified.csv", feeds::to_v2_csv(&games).unwrap());
    sandbox.ingest_path("modified.csv");

    let (modified_games, modified_teams) = run_evaluation();
    // Each game has one row for each of the 7 candidates.
    assert_eq!(
        sum_column(&modified_games, "actual") - sum_column(&original_games, "actual"),
        7.0 * f64::from(added_points)
    );
    assert_eq!(
        collect_keyed_cells(&modified_games, "predicted"),
        collect_keyed_cells(&original_games, "predicted")
    );
    for column in ["predicted_net", "net_sd"] {
        assert_eq!(
            collect_keyed_cells(&modified_teams, column),
            collect_keyed_cells(&original_teams, column)
        );
    }
}

#[test]
fn true_abilities_and_bayesian_models_outperform_baselines() {
    let seasons = simulate_seasons(2, 3, 16, 60);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    // Each season's abilities are listed under the previous season. The file is in spreadsheet
    // format: a byte order mark, a title, semicolons, decimal commas, and names instead of ids.
    let rating_lines = format_player_lines(&seasons, |season, player| {
        let name = player.bio.name.to_uppercase();
        let offense = player.ability.offense;
        let defense = player.ability.defense;
        format!("{};{name};{offense};{defense}", season.previous()).replace('.', ",")
    });
    let csv = format!(
        "\u{feff}Ratings\n\nSeason;Player;Offence;Defence\n{rating_lines}2020-21;Nobody Atall;1;1\n"
    );
    let request = EvalRequest {
        ratings: vec![(
            "oracle".into(),
            sandbox.write_file("oracle.csv", csv).into(),
        )],
        rates_all_players: vec!["oracle".into()],
        selection: select_seasons("2021-22..2022-23"),
        ..EvalRequest::new(&["hier", "poisson", "forecast", "zero"])
    };
    let compute_scores =
        |request: &EvalRequest| to_rows(&sandbox.open_store().evaluate(request).unwrap().scores());

    let scores = compute_scores(&request);
    sandbox.assert_logged(&["1 player could not be matched: Nobody Atall"]);
    for model in ["hier", "poisson", "forecast", "oracle"] {
        let net_row = find_pooled_row(&scores, model, "net");
        let offense_row = find_pooled_row(&scores, model, "offense");
        assert!(get_number(net_row, "rmse_diff") < 0.0, "{model}");
        assert!(get_number(offense_row, "share") < 1.0, "{model}");
    }
    for row in scores.iter().filter(|row| row["model"] == "zero") {
        assert_eq!(row["measure"], "net");
    }

    let scores = compute_scores(&EvalRequest {
        protocol: Protocol::All,
        baseline: Some("oracle".into()),
        ..request
    });
    let get_net_rmse = |model| get_number(find_pooled_row(&scores, model, "net"), "rmse");
    assert!(get_number(find_pooled_row(&scores, "zero", "game"), "rmse_diff_low") > 0.0);
    assert!(get_net_rmse("forecast") < get_net_rmse("zero"));
    assert_eq!(find_pooled_row(&scores, "hier", "game")["count"], 960);

    // A split date and the equivalent start date both score only the later games.
    let later_game_count = seasons[2]
        .games
        .iter()
        .filter(|game| game.play_by_play.date > Some(Date::constant(2023, 1, 15)))
        .count();
    let create_request = || EvalRequest {
        protocol: Protocol::All,
        baseline: None,
        ..EvalRequest::new(&["hier"])
    };
    let split_request = EvalRequest {
        split: "01-15".parse().ok(),
        ..create_request()
    };
    let start_date_request = EvalRequest {
        selection: Selection {
            from: Some(Date::constant(2023, 1, 16)),
            ..select_seasons("2022-23")
        },
        ..create_request()
    };
    for request in [split_request, start_date_request] {
        let scores = compute_scores(&request);
        assert_eq!(
            find_pooled_row(&scores, "hier", "game")["count"],
            later_game_count
        );
    }
}

#[test]
fn betting_lines_are_scored_without_affecting_predictions() {
    let seasons = simulate_seasons(9, 2, 6, 60);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let store = sandbox.open_store();
    let headers: Vec<GameHeader> = seasons[1]
        .games
        .iter()
        .map(|game| game.to_true_game().header)
        .collect();
    // The first game has no line.
    let evaluate_with_lines = |sign: f64| {
        let lines_path = sandbox.write_file("lines.csv", build_lines_csv(&headers[1..], sign));
        store.evaluate(&EvalRequest {
            lines: Some(lines_path.into()),
            baseline: Some("line".into()),
            ..create_daily_eval_request(&["forecast"], "2021-22")
        })
    };
    let with_lines = evaluate_with_lines(1.0).unwrap();
    let without_lines = store
        .evaluate(&create_daily_eval_request(&["forecast"], "2021-22"))
        .unwrap();
    sandbox.assert_logged(&["no line for 1 of the 180 games"]);

    let mut forecast_rows = to_rows(&with_lines.to_game_table().unwrap());
    forecast_rows.retain(|row| row["model"] == "forecast");
    assert_eq!(forecast_rows.len(), 179);
    let rows_without_lines = to_rows(&without_lines.to_game_table().unwrap());
    let mut squared_error_sum = 0.0;
    for row in &forecast_rows {
        assert!(rows_without_lines.contains(row), "{row}");
        let home_win = f64::from(get_number(row, "actual") > 0.0);
        squared_error_sum += (get_number(row, "home_win_probability") - home_win).powi(2);
    }

    let scores = to_rows(&with_lines.scores());
    let forecast_scores = find_pooled_row(&scores, "forecast", "game");
    assert_eq!(find_pooled_row(&scores, "line", "game")["rmse"], 1.0);
    assert_close(
        get_number(forecast_scores, "brier"),
        squared_error_sum / 179.0,
        1e-6,
    );
    assert!(get_number(forecast_scores, "log_loss_diff_low") > 0.0);
    let calibration_rows = to_rows(&with_lines.to_calibration_table().unwrap());
    assert_eq!(sum_column(&calibration_rows, "games"), 2.0 * 179.0);

    assert_error(
        evaluate_with_lines(-1.0),
        ErrorKind::Input,
        "negative when that is favoured",
    );
    let result = store.evaluate(&EvalRequest {
        lines: Some("lines.csv".into()),
        ..EvalRequest::new(&["ridge"])
    });
    assert_error(
        result,
        ErrorKind::InvalidArgument,
        "`lines` requires `protocol=daily`",
    );
}
