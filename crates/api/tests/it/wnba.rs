//! WNBA stores: period lengths, separation from the NBA, and data sources.

use onfloor_api::{ErrorKind, FetchRequest, FetchSource};
use onfloor_sim::{build_tarball, feeds, reference_data, simulate_seasons};

use crate::support::{
    ApiSandbox, MockServer, assert_error, collect_lineup_intervals, create_fitting, select_seasons,
    simulate_wnba_season,
};

#[test]
fn recovers_true_stints_from_halves_and_quarters() {
    for (year, regulation_period_count) in [("2005", 2), ("2006", 4)] {
        let seasons = [simulate_wnba_season(year, 4, 6)];
        let sandbox = ApiSandbox::from_seasons(&seasons);
        let stored_games = sandbox.load_games();
        assert_eq!(stored_games.len(), 12);
        for (game, simulated_game) in stored_games.iter().zip(&seasons[0].games) {
            assert_eq!(
                collect_lineup_intervals(game),
                collect_lineup_intervals(&simulated_game.to_true_game())
            );
            let overtime_count = f64::from(game.header.periods - regulation_period_count);
            assert_eq!(game.header.seconds, 2400.0 + 300.0 * overtime_count);
        }
        let ratings = sandbox.fit_ratings("forecast", select_seasons(year));
        assert!(!ratings.is_empty());
    }
}

#[test]
fn store_rejects_inputs_and_requests_of_another_league() {
    let sandbox = ApiSandbox::from_seasons(&[simulate_wnba_season("2024", 2, 2)]);
    let store = sandbox.open_store();
    assert!(store.settings().text.contains("wnba_nbastats"));
    let expected_games = sandbox.load_games();
    let nba_games = simulate_seasons(1, 1, 2, 1).remove(0).games;
    let nba_path = sandbox.write_file("nba.csv", feeds::to_v2_csv(&nba_games).unwrap());
    assert!(store.ingest(&[nba_path].into()).unwrap().error.is_some());
    sandbox.assert_logged(&["nba.csv", "second store"]);
    assert_eq!(sandbox.load_games(), expected_games);

    let result = store.fit(&create_fitting("ridge", select_seasons("2024-25")).into());
    assert_error(result, ErrorKind::InvalidArgument, "did you mean 2024?");

    let server = MockServer::new();
    let request = FetchRequest {
        league: "nba".parse().ok(),
        mirror: Some(server.url.clone()),
        ..FetchRequest::default()
    };
    assert_error(
        store.fetch_seasons(&request).map(drop),
        ErrorKind::InvalidArgument,
        "second store",
    );
}

#[test]
fn refresh_requests_wnba_files_and_rejects_nba_only_source() {
    let sandbox = ApiSandbox::new();
    let server = MockServer::new();
    let games = simulate_wnba_season("2024", 2, 3).games;
    let tarball = build_tarball(&[("plays.csv", &feeds::to_v2_csv(&games).unwrap())]).unwrap();
    server.serve_body("wnba_nbastats_2024.tar.xz", tarball);
    for log_name in ["regular-season", "regular-season_p"] {
        server.serve_body(
            &format!("leaguegamelog/2024/{log_name}.json"),
            reference_data::to_player_log_csv(&games).unwrap(),
        );
    }
    let request = FetchRequest {
        league: "wnba".parse().ok(),
        mirror: Some(server.url.clone()),
        today: "2024-12-01".parse().ok(),
        ..FetchRequest::default()
    };
    let result = sandbox
        .open_store()
        .refresh_seasons(&request, true)
        .unwrap();
    assert!(result.error.is_none(), "{}", sandbox.take_log());
    let stored_games = sandbox.load_games();
    let dated_games = stored_games
        .iter()
        .filter(|game| game.header.date.is_some());
    assert_eq!(dated_games.count(), 3);

    let cdn_request = FetchRequest {
        source: Some(FetchSource::Cdn),
        ..request
    };
    let result = sandbox.open_store().fetch_seasons(&cdn_request).map(drop);
    assert_error(result, ErrorKind::InvalidArgument, "no games of the WNBA");
}
