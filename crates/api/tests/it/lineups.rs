//! Lineup rankings, comparisons and matchups.

use onfloor_api::{
    CareerRequest, Fitting, LineupRanking, LineupsRequest, MatchupRequest, OnOffRequest, Selection,
    Store,
};
use onfloor_sim::simulate_seasons;
use serde_json::Value;

use crate::support::{
    ApiSandbox, assert_close, get_number, sum_column, sum_rating_components, to_rows,
};

const MODEL: &str = "hier";

fn create_sandbox() -> ApiSandbox {
    ApiSandbox::from_seasons(&simulate_seasons(1, 1, 4, 30))
}

/// Ranks the lineups of `size` players, or whole teams if `size` is 0.
fn rank_lineups(store: &Store, size: u8) -> Vec<Value> {
    let request = LineupsRequest {
        size,
        ..Fitting::new(MODEL).into()
    };
    to_rows(&store.rank_lineups(&request).unwrap())
}

fn parse_player_ids(lineup_row: &Value) -> Vec<String> {
    let player_ids = lineup_row["player_ids"].as_str().unwrap();
    player_ids.split(' ').map(String::from).collect()
}

fn create_matchup_request(first: &[String], second: &[String]) -> MatchupRequest {
    MatchupRequest {
        fitting: Fitting::new(MODEL),
        first: first.into(),
        second: second.into(),
        ratings: None,
    }
}

#[test]
fn lineup_totals_sum_to_team_totals() {
    let sandbox = create_sandbox();
    let store = sandbox.open_store();
    let teams = rank_lineups(&store, 0);
    assert_eq!(
        sum_column(&rank_lineups(&store, 5), "points"),
        sum_column(&teams, "points")
    );
    // Each lineup of 5 players contains 10 pairs.
    assert_eq!(
        sum_column(&rank_lineups(&store, 2), "possessions"),
        10.0 * sum_column(&teams, "possessions")
    );
}

#[test]
fn small_sample_outlier_is_shrunk_to_prior() {
    let sandbox = create_sandbox();
    let request = LineupsRequest {
        sort: LineupRanking::Net,
        top: Some(1),
        ..Fitting::new(MODEL).into()
    };
    let outlier = &to_rows(&sandbox.open_store().rank_lineups(&request).unwrap())[0];
    assert!(get_number(outlier, "net") > 100.0);
    assert_close(
        get_number(outlier, "estimate"),
        get_number(outlier, "prior"),
        1.0,
    );
}

#[test]
fn comparison_probabilities_are_complementary() {
    let sandbox = create_sandbox();
    let store = sandbox.open_store();
    let lineups = rank_lineups(&store, 5);
    let best_lineup = parse_player_ids(&lineups[0]);
    let worst_lineup = parse_player_ids(lineups.last().unwrap());
    let compute_probability = |first, second| {
        let request = create_matchup_request(first, second);
        let comparison = to_rows(&store.compare_lineups(&request, None).unwrap());
        get_number(&comparison[0], "probability")
    };
    let probability = compute_probability(&best_lineup, &worst_lineup);
    let reversed_probability = compute_probability(&worst_lineup, &best_lineup);
    assert!(probability > 0.6);
    assert_close(probability + reversed_probability, 1.0, 1e-6);
}

#[test]
fn home_matchup_adds_home_advantage() {
    let sandbox = create_sandbox();
    let store = sandbox.open_store();
    let starters = sandbox.load_games()[0].stints[0]
        .players
        .map(|lineup| lineup.map(|id| id.to_string()));
    let request = create_matchup_request(&starters.home, &starters.away);
    let predict_matchup =
        |is_home| to_rows(&store.predict_matchup(&request, is_home).unwrap()).remove(0);
    let neutral_row = predict_matchup(false);
    let home_row = predict_matchup(true);
    let fit = store.fit(&Fitting::new(MODEL).into()).unwrap();
    let summary = to_rows(&fit.to_summary_table());
    let home_advantage_row = summary
        .iter()
        .find(|row| row["figure"] == "home_edge")
        .unwrap();
    assert!(get_number(&neutral_row, "minutes") > 0.0);
    assert_close(
        get_number(&home_row, "margin") - get_number(&neutral_row, "margin"),
        get_number(home_advantage_row, "value"),
        1e-6,
    );
}

#[test]
fn on_off_points_match_lineups_and_career_components_sum_to_net() {
    let sandbox = create_sandbox();
    let store = sandbox.open_store();
    let players = parse_player_ids(&rank_lineups(&store, 5)[0]);
    let request = OnOffRequest {
        players: players[..2].into(),
        ..OnOffRequest::default()
    };
    let both_on_row = &to_rows(&store.compute_on_off(&request).unwrap())[0];
    let request = LineupsRequest {
        size: 0,
        team: both_on_row["team"].as_str().unwrap().parse().ok(),
        on: players[..2].into(),
        ..Fitting::new(MODEL).into()
    };
    let lineup_rows = to_rows(&store.rank_lineups(&request).unwrap());
    assert_eq!(
        get_number(both_on_row, "points"),
        sum_column(&lineup_rows, "points")
    );

    let request = CareerRequest {
        player: players[0].clone(),
        selection: Selection::default(),
    };
    let career_row = &to_rows(&store.compute_career(&request).unwrap())[0];
    assert_close(
        sum_rating_components(career_row),
        get_number(career_row, "net"),
        1e-6,
    );
}
