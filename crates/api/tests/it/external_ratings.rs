//! Validation and unit conversion of user-provided ratings files.

use onfloor_api::{
    ErrorKind, EvalRequest, FitRequest, Fitting, Format, Listing, PredictRequest, Protocol,
    RatingTarget, UserTable, render,
};
use onfloor_sim::{SimulatedPlayer, simulate_seasons};

use crate::support::{
    ApiSandbox, assert_close, assert_error, create_fitting, find_pooled_row, format_player_lines,
    get_number, select_seasons, to_rows,
};

const PER_48_MINUTES: &str = "points per 48 minutes";

/// Writes `csv` to a file, and creates a request to evaluate it as the candidate `external`.
fn create_file_eval_request(sandbox: &ApiSandbox, csv: String) -> EvalRequest {
    let path = sandbox.write_file("external.csv", csv);
    EvalRequest {
        ratings: vec![("external".into(), path.into())],
        protocol: Protocol::All,
        baseline: Some("zero".into()),
        ..EvalRequest::new(&[])
    }
}

#[test]
fn rejects_ambiguous_or_incomplete_files() {
    let seasons = simulate_seasons(1, 2, 2, 4);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let player_id = seasons[0].players[0].bio.id;
    let cases = [
        (
            format!("season,player_id,net\n2021,{player_id},1"),
            ErrorKind::Input,
            "did you mean 2020-21 or 2021-22",
        ),
        (
            format!("season,player_id,net\n2020-21,{player_id},1\n2020-21,{player_id},2"),
            ErrorKind::Input,
            "line 3",
        ),
        (
            format!("season,player_id,net,offense,defense\n2020-21,{player_id},3,2,-1"),
            ErrorKind::Input,
            "higher must be better",
        ),
        (
            format!("season,player_id,net\n2015-16,{player_id},1"),
            ErrorKind::NoData,
            "no ratings for 2020-21",
        ),
        (
            format!("season,player_id,rating\n2020-21,{player_id},1"),
            ErrorKind::Input,
            "the column net is missing",
        ),
    ];
    for (csv, expected_kind, expected_text) in cases {
        let request = create_file_eval_request(&sandbox, csv);
        assert_error(
            sandbox.open_store().evaluate(&request),
            expected_kind,
            expected_text,
        );
    }
}

#[test]
fn reports_rated_share_and_rejects_values_that_are_not_net_ratings() {
    let seasons = simulate_seasons(1, 2, 4, 8);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let store = sandbox.open_store();
    let create_request = |get_rating: &dyn Fn(&SimulatedPlayer) -> &'static str| {
        let lines = format_player_lines(&seasons, |season, player| {
            format!("{season},{},{}", player.bio.id, get_rating(player))
        });
        create_file_eval_request(&sandbox, format!("season,player_id,net\n{lines}"))
    };

    let rated_player_id = seasons[0].players[0].bio.id;
    let mut rated_possessions = 0.0;
    let mut total_possessions = 0.0;
    for stint in seasons[1]
        .games
        .iter()
        .flat_map(|game| game.to_true_game().stints)
    {
        let possessions = f64::from(stint.possessions.home + stint.possessions.away);
        total_possessions += possessions;
        if [stint.players.home, stint.players.away]
            .concat()
            .contains(&rated_player_id)
        {
            rated_possessions += possessions;
        }
    }
    let expected_share = rated_possessions / (10.0 * total_possessions);
    assert!(expected_share > 0.0);

    let sparse_request = create_request(&|player| {
        if player.bio.id == rated_player_id {
            "3"
        } else {
            "#N/A"
        }
    });
    let scores = to_rows(&store.evaluate(&sparse_request).unwrap().scores());
    let rated_share = get_number(find_pooled_row(&scores, "external", "net"), "rated");
    assert_close(rated_share, expected_share, 1e-3);
    sandbox.assert_logged(&[
        "no rating in 102 of its 104 rows",
        &format!("rates {:.1}% of", 100.0 * expected_share),
    ]);

    let result = store.evaluate(&create_request(&|_| "112"));
    assert_error(
        result,
        ErrorKind::Input,
        "2020-21 are 112 or more from zero",
    );

    let split_request = EvalRequest {
        split: "01-15".parse().ok(),
        ..create_request(&|_| "1")
    };
    store.evaluate(&split_request).unwrap();
    sandbox.assert_logged(&["`split` does not use its rows for 2021-22"]);
}

#[test]
fn converts_ratings_per_48_minutes_by_pace() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(5, 2, 4, 12));
    let store = sandbox.open_store();
    let poisson_ratings = sandbox.fit_ratings("poisson", select_seasons("2020-21"));
    let write_ratings = |time_column: &str, time: &str, unit: &str, factor: f64| -> UserTable {
        let mut csv = format!("{time_column},player_id,net,unit\n");
        for row in &poisson_ratings {
            let net = factor * get_number(row, "net");
            csv += &format!("{time},{},{net},{unit}\n", row["player_id"]);
        }
        sandbox
            .write_file(&format!("{time_column} {unit} {factor}.csv"), csv)
            .into()
    };
    let games = sandbox.load_games();
    let first_season_games: Vec<_> = games
        .iter()
        .filter(|game| game.season() == games[0].season())
        .collect();
    let pace_factor = 100.0 / (48.0 * onfloor_eval::compute_pace(&first_season_games));
    let labelled = write_ratings("season", "2020-21", PER_48_MINUTES, 1.0);
    let unlabelled = write_ratings("season", "2020-21", "", 1.0);
    let converted = write_ratings("season", "2020-21", "", pace_factor);

    let request = EvalRequest {
        ratings: vec![
            ("labelled".into(), labelled.clone()),
            ("unlabelled".into(), unlabelled.clone()),
        ],
        protocol: Protocol::All,
        ..EvalRequest::new(&["poisson"])
    };
    let scores = to_rows(&store.evaluate(&request).unwrap().scores());
    let get_rmse = |model| get_number(find_pooled_row(&scores, model, "game"), "rmse");
    assert_close(get_rmse("labelled"), get_rmse("poisson"), 1e-5);
    assert!((get_rmse("unlabelled") - get_rmse("poisson")).abs() > 1e-3);

    let fit_top_rating = |prior: &UserTable| {
        let fitting = Fitting {
            prior: Some(prior.clone()),
            ..create_fitting("ridge", select_seasons("2020-21"))
        };
        let fit = store.fit(&fitting.into()).unwrap();
        get_number(&to_rows(&fit.ratings(Listing::default()))[0], "net")
    };
    assert_close(fit_top_rating(&labelled), fit_top_rating(&converted), 1e-5);

    // A prediction uses the game's expected pace, which is only close to the previous season's.
    let predict_margins = |ratings: UserTable| -> Vec<f64> {
        let predictions = sandbox.predict_games(&PredictRequest {
            ratings: Some(ratings),
            selection: select_seasons("2021-22"),
            ..PredictRequest::default()
        });
        predictions
            .iter()
            .map(|row| get_number(row, "margin"))
            .collect()
    };
    let expected_margins = predict_margins(converted);
    let sum_absolute_errors = |ratings: UserTable| -> f64 {
        predict_margins(ratings)
            .iter()
            .zip(&expected_margins)
            .map(|(margin, expected_margin)| (margin - expected_margin).abs())
            .sum()
    };
    assert!(sum_absolute_errors(labelled) < sum_absolute_errors(unlabelled) / 2.0);

    let fitting = Fitting {
        prior: Some(write_ratings("date", "2021-01-01", PER_48_MINUTES, 1.0)),
        ..Fitting::new("ridge")
    };
    assert_error(
        store.fit(&fitting.into()),
        ErrorKind::Input,
        "give points per 100 possessions",
    );
}

#[test]
fn rejects_prior_fitted_to_another_target() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(3, 1, 4, 6));
    let store = sandbox.open_store();
    let request = FitRequest {
        target: RatingTarget::Shooting,
        ..Fitting::new("ridge").into()
    };
    let shooting_ratings = store.fit(&request).unwrap().ratings(Listing::default());
    let prior_path = sandbox.write_file("prior.csv", render(&shooting_ratings, Format::Csv));
    let fitting = Fitting {
        prior: Some(prior_path.into()),
        ..Fitting::new("ridge")
    };
    assert_error(
        store.fit(&fitting.into()),
        ErrorKind::Input,
        "give points per 100 possessions",
    );
}
