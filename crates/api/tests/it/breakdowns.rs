//! Possession filters and group keys in lineups, on/off splits, shot profiles and fits.

use std::collections::BTreeMap;

use onfloor_api::{
    Breakdown, ErrorKind, FitRequest, Fitting, GroupKey, IntRange, LineupsRequest, Listing,
    OnOffRequest, PossessionFilter, RatingTarget, Result, Selection, ShotsRequest, Side,
};
use onfloor_core::Stat;
use onfloor_sim::simulate_seasons;
use serde_json::Value;

use crate::support::{
    ApiSandbox, assert_close, assert_error, create_fitting, get_number, select_seasons, sum_column,
    to_rows,
};

const ADDITIVE_COLUMNS: [&str; 5] = [
    "minutes",
    "possessions",
    "opp_possessions",
    "points",
    "opp_points",
];

fn create_sandbox() -> ApiSandbox {
    ApiSandbox::from_seasons(&simulate_seasons(5, 2, 4, 30))
}

fn create_grouped_breakdown(keys: &[GroupKey]) -> Breakdown {
    Breakdown {
        group_by: keys.into(),
        ..Breakdown::default()
    }
}

fn create_filtered_breakdown(filter: PossessionFilter) -> Breakdown {
    Breakdown {
        filter,
        group_by: Vec::new(),
    }
}

fn create_lineups_request(breakdown: Breakdown) -> LineupsRequest {
    LineupsRequest {
        breakdown,
        ..create_fitting("ridge", select_seasons("2020-21..2021-22")).into()
    }
}

/// Returns the ids of the first game's home starters.
fn load_starter_ids(sandbox: &ApiSandbox) -> Vec<String> {
    let starters = sandbox.load_games()[0].stints[0].players.home;
    starters.map(|id| id.to_string()).into()
}

/// Sums [`ADDITIVE_COLUMNS`] over the rows of each lineup, in rounded thousandths.
fn sum_by_lineup(rows: &[Value]) -> BTreeMap<String, [i64; 5]> {
    let mut sums_by_lineup = BTreeMap::<String, [f64; 5]>::new();
    for row in rows {
        let lineup = format!("{} {}", row["team"], row["player_ids"]);
        let sums = sums_by_lineup.entry(lineup).or_default();
        for (sum, column) in sums.iter_mut().zip(ADDITIVE_COLUMNS) {
            *sum += get_number(row, column);
        }
    }
    sums_by_lineup
        .into_iter()
        .map(|(lineup, sums)| (lineup, sums.map(|sum| (1000.0 * sum).round() as i64)))
        .collect()
}

fn compute_interval_width(row: &Value, column: &str) -> f64 {
    get_number(row, &format!("{column}_high")) - get_number(row, &format!("{column}_low"))
}

#[test]
fn groups_of_each_lineup_sum_to_its_totals() {
    let sandbox = create_sandbox();
    let rank_lineups = |keys: &[GroupKey]| {
        let request = create_lineups_request(create_grouped_breakdown(keys));
        to_rows(&sandbox.open_store().rank_lineups(&request).unwrap())
    };
    let ungrouped_rows = rank_lineups(&[]);
    for keys in [
        &[GroupKey::Season][..],
        &[GroupKey::Clutch],
        &[GroupKey::GarbageTime],
        &[GroupKey::Period],
        &[GroupKey::Lead],
        &[GroupKey::Opponent],
        &[GroupKey::BeganAfter, GroupKey::Venue],
    ] {
        let grouped_rows = rank_lineups(keys);
        // The simulation never substitutes all starters, so it has no garbage time.
        if keys != [GroupKey::GarbageTime] {
            assert!(grouped_rows.len() > ungrouped_rows.len(), "{keys:?}");
        }
        assert!(
            sum_by_lineup(&grouped_rows) == sum_by_lineup(&ungrouped_rows),
            "{keys:?}"
        );
    }
}

#[test]
fn lead_filter_uses_team_perspective_on_offense_and_defense() {
    let sandbox = create_sandbox();
    let games = sandbox.load_games();
    let team = games[0].header.teams.home;
    let lead_range = IntRange::new(3, 9);
    let mut expected_points = 0.0;
    let mut expected_opponent_points = 0.0;
    for game in games.iter().filter(|game| game.header.teams.home == team) {
        for possession in &game.possessions {
            if possession.offense == Side::Home {
                if lead_range.contains(possession.lead) {
                    expected_points += f64::from(possession.points);
                }
            } else if lead_range.contains(-possession.lead) {
                expected_opponent_points += f64::from(possession.points);
            }
        }
    }
    assert!(expected_points > 0.0);

    let breakdown = create_filtered_breakdown(PossessionFilter {
        lead: Some(lead_range),
        venue: Some(Side::Home),
        ..PossessionFilter::default()
    });
    let request = LineupsRequest {
        size: 0,
        team: Some(team),
        ..create_lineups_request(breakdown)
    };
    let rows = to_rows(&sandbox.open_store().rank_lineups(&request).unwrap());
    assert_eq!(sum_column(&rows, "points"), expected_points);
    assert_eq!(sum_column(&rows, "opp_points"), expected_opponent_points);
}

#[test]
fn on_off_lists_every_combination_and_pooled_rows() {
    let sandbox = create_sandbox();
    let compute_on_off = |players: &[String], all_played| -> Result<Vec<Value>> {
        let request = OnOffRequest {
            players: players.into(),
            all_played,
            ..OnOffRequest::default()
        };
        Ok(to_rows(&sandbox.open_store().compute_on_off(&request)?))
    };
    let starters = load_starter_ids(&sandbox);
    let rows = compute_on_off(&starters, false).unwrap();
    let all_played_rows = compute_on_off(&starters, true).unwrap();
    assert_eq!(rows.len() % 32, 0);
    assert!(sum_column(&all_played_rows, "minutes") < sum_column(&rows, "minutes"));
    for column in ["player", "team_mate", "team_mate_4"] {
        assert_eq!(rows[0][column], "on");
        assert_eq!(rows[31][column], "off");
    }

    let (pooled_rows, season_rows): (Vec<Value>, Vec<Value>) =
        compute_on_off(&starters[..1], false)
            .unwrap()
            .into_iter()
            .partition(|row| row["season"] == "all");
    assert_eq!(pooled_rows.len(), 2);
    assert_eq!(
        sum_column(&pooled_rows, "points"),
        sum_column(&season_rows, "points")
    );
    let on_width = compute_interval_width(&pooled_rows[0], "net");
    let off_width = compute_interval_width(&pooled_rows[1], "net");
    let difference_width = compute_interval_width(&pooled_rows[0], "on_off");
    assert_close(difference_width, on_width.hypot(off_width), 1e-6);
    assert!(compute_interval_width(&pooled_rows[0], "on_off_no_luck") < difference_width);
    assert!(on_width < compute_interval_width(&season_rows[0], "net"));

    let six_players = [&starters[..], &starters[..1]].concat();
    assert_error(
        compute_on_off(&six_players, false),
        ErrorKind::InvalidArgument,
        "at most four team-mates",
    );
}

#[test]
fn shot_profile_totals_match_box_scores() {
    let sandbox = create_sandbox();
    let store = sandbox.open_store();
    let selection = select_seasons("2020-21");
    let request = ShotsRequest {
        selection,
        ..ShotsRequest::default()
    };
    let mut team_rows = to_rows(&store.compute_shot_profiles(&request).unwrap());
    let games = sandbox.load_games();
    for (column, stat) in [
        ("attempts", Stat::Fga),
        ("made", Stat::Fgm),
        ("assists", Stat::Ast),
    ] {
        let box_score_total: f64 = games
            .iter()
            .filter(|game| game.season().0 == 2020)
            .flat_map(|game| &game.players)
            .map(|player| f64::from(player.box_score[stat]))
            .sum();
        // Each shot is counted for the offense and for the defense.
        assert_eq!(sum_column(&team_rows, column), 2.0 * box_score_total);
    }
    let zones: Vec<&Value> = team_rows[..4].iter().map(|row| &row["zone"]).collect();
    assert_eq!(zones, ["rim", "short_mid", "long_mid", "three"]);

    let request = ShotsRequest {
        selection,
        player: Some(load_starter_ids(&sandbox).remove(0)),
        breakdown: create_grouped_breakdown(&[GroupKey::Lead]),
        ..ShotsRequest::default()
    };
    let player_rows = to_rows(&store.compute_shot_profiles(&request).unwrap());
    team_rows.retain(|row| row["team"] == player_rows[0]["team"]);
    assert_eq!(
        sum_column(&player_rows, "attempts"),
        sum_column(&team_rows, "attempts")
    );
}

#[test]
fn fit_applies_supported_breakdowns_and_rejects_others() {
    let sandbox = create_sandbox();
    let store = sandbox.open_store();
    let fit_ratings = |model, target, breakdown| -> Result<Vec<Value>> {
        let request = FitRequest {
            target,
            breakdown,
            ..Fitting::new(model).into()
        };
        Ok(to_rows(&store.fit(&request)?.ratings(Listing::default())))
    };

    let breakdown = create_grouped_breakdown(&[GroupKey::BeganAfter]);
    let ungrouped_rows =
        fit_ratings("ridge", RatingTarget::RimAttempts, Breakdown::default()).unwrap();
    let grouped_rows = fit_ratings("ridge", RatingTarget::RimAttempts, breakdown).unwrap();
    assert_eq!(
        sum_column(&grouped_rows, "possessions"),
        sum_column(&ungrouped_rows, "possessions")
    );

    let period_filter = PossessionFilter {
        periods: vec![IntRange::new(3, 9)],
        ..PossessionFilter::default()
    };
    let breakdown = create_filtered_breakdown(period_filter.clone());
    let filtered_rows = fit_ratings("ridge", RatingTarget::RimAccuracy, breakdown).unwrap();
    let design = store
        .build_design_matrix(&Selection::default(), RatingTarget::Points, &period_filter)
        .unwrap();
    assert_eq!(
        sum_column(&filtered_rows, "possessions"),
        5.0 * sum_column(&to_rows(&design.rows), "weight")
    );

    let opponent = sandbox.load_games()[0].header.teams.home;
    let breakdown = create_filtered_breakdown(PossessionFilter {
        opponents: vec![opponent],
        ..PossessionFilter::default()
    });
    for row in &fit_ratings("hier", RatingTarget::Points, breakdown).unwrap() {
        assert_ne!(row["team"], opponent.as_str());
        assert_ne!(get_number(row, "defense"), 0.0);
    }

    let breakdown = create_filtered_breakdown(period_filter);
    let result = fit_ratings("poisson", RatingTarget::Points, breakdown);
    assert_error(
        result,
        ErrorKind::InvalidArgument,
        "not a model of single possessions",
    );
    let breakdown = create_grouped_breakdown(&[GroupKey::Venue]);
    let result = fit_ratings("hier", RatingTarget::Points, breakdown);
    assert_error(result, ErrorKind::InvalidArgument, "one venue");
}

#[test]
fn rejects_filter_that_matches_no_possession() {
    let sandbox = create_sandbox();
    let store = sandbox.open_store();
    let breakdown = create_filtered_breakdown(PossessionFilter {
        clutch: Some(true),
        garbage_time: Some(true),
        ..PossessionFilter::default()
    });
    let request = FitRequest {
        breakdown: breakdown.clone(),
        ..Fitting::new("ridge").into()
    };
    assert_error(
        store.fit(&request),
        ErrorKind::Model,
        "matches the filter: in the clutch, in garbage time",
    );
    let request = ShotsRequest {
        breakdown,
        ..ShotsRequest::default()
    };
    assert_error(
        store.compute_shot_profiles(&request),
        ErrorKind::NoData,
        "loosen a filter",
    );
}
