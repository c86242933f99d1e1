//! Model fits and their ratings tables.

use onfloor_api::{
    ErrorKind, FitRequest, Fitting, Listing, MODELS, RatingSortKey, RatingTarget, RecordBatch,
    Store,
};
use onfloor_sim::simulate_seasons;
use rayon::ThreadPoolBuilder;
use serde_json::Value;
use strum::VariantNames;

use crate::support::{
    ApiSandbox, assert_close, assert_error, find_player_row, get_number, to_rows,
};

fn create_target_request(model: &str, target: RatingTarget) -> FitRequest {
    FitRequest {
        target,
        ..Fitting::new(model).into()
    }
}

fn fit_in_thread_pool(store: &Store, model: &str, seed: u64, thread_count: usize) -> RecordBatch {
    let pool = ThreadPoolBuilder::new()
        .num_threads(thread_count)
        .build()
        .unwrap();
    let request = Fitting {
        seed,
        ..Fitting::new(model)
    }
    .into();
    let fit = pool.install(|| store.fit(&request)).unwrap();
    fit.ratings(Listing::default())
}

#[test]
fn seed_determines_fit_regardless_of_thread_count_and_cache() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 2, 6, 20));
    for model in ["hier", "poisson", "ridge", "forecast"] {
        let uncached_store = sandbox.open_store().without_cache();
        let expected_ratings = fit_in_thread_pool(&uncached_store, model, 1, 1);
        // The first fit fills the cache, and the second reads it.
        for thread_count in [3, 2] {
            let ratings = fit_in_thread_pool(&sandbox.open_store(), model, 1, thread_count);
            assert_eq!(ratings, expected_ratings, "{model}");
        }

        // Another seed shifts sampled means by Monte Carlo error, and closed-form means not at all.
        let reseeded_rows = to_rows(&fit_in_thread_pool(&sandbox.open_store(), model, 2, 2));
        let mut max_shift_in_sds: f64 = 0.0;
        for row in &to_rows(&expected_ratings) {
            let reseeded_row = find_player_row(&reseeded_rows, &row["player_id"]);
            let shift = (get_number(reseeded_row, "net") - get_number(row, "net")).abs();
            max_shift_in_sds = max_shift_in_sds.max(shift / get_number(row, "net_sd"));
        }
        let expected_range = if matches!(model, "hier" | "poisson") {
            1e-3..0.2
        } else {
            0.0..1e-12
        };
        assert!(expected_range.contains(&max_shift_in_sds), "{model}");
    }
}

#[test]
fn single_game_yields_valid_intervals_or_model_error() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 1, 2, 1));
    for &(model, ..) in MODELS.iter() {
        let result = sandbox.open_store().fit(&Fitting::new(model).into());
        let Ok(fit) = &result else {
            assert!(
                !matches!(model, "hier" | "poisson" | "forecast"),
                "{result:?}"
            );
            assert_error(result, ErrorKind::Model, "too little data");
            continue;
        };
        let ratings = to_rows(&fit.ratings(Listing::default()));
        for row in ratings.iter().filter(|row| !row["net_low"].is_null()) {
            let net = get_number(row, "net");
            assert!(get_number(row, "net_low") < net, "{model}: {row}");
            assert!(net < get_number(row, "net_high"), "{model}: {row}");
        }
    }
    sandbox.assert_logged(&["these games do not determine alpha"]);

    let store = sandbox.open_store_with_overrides(&["sampling.draws=10", "sampling.most_draws=20"]);
    let result = store.fit(&Fitting::new("hier").into());
    assert_error(result, ErrorKind::Model, "no convergence");
}

#[test]
fn top_shooting_ratings_have_high_true_offense() {
    let seasons = simulate_seasons(4, 1, 30, 82);
    let sandbox = ApiSandbox::from_seasons(&seasons);
    let request = create_target_request("ridge", RatingTarget::Shooting);
    let fit = sandbox.open_store().fit(&request).unwrap();
    let ratings = to_rows(&fit.ratings(Listing {
        sort: RatingSortKey::Offense,
        min_possessions: 0,
        ..Listing::default()
    }));
    let find_true_offense = |row: &Value| {
        let mut players = seasons[0].players.iter();
        let player = players.find(|player| row["player_id"] == player.bio.id.0);
        player.unwrap().ability.offense
    };
    let offense_sum: f64 = ratings[..30].iter().map(find_true_offense).sum();
    assert!(offense_sum > 30.0, "{offense_sum}");
}

#[test]
fn rank_and_percentile_count_only_listed_players() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 1, 4, 20));
    let fit = sandbox
        .open_store()
        .fit(&Fitting::new("ridge").into())
        .unwrap();
    let all_rows = to_rows(&fit.ratings(Listing::default()));
    let listed_rows = to_rows(&fit.ratings(Listing {
        min_minutes: 400.0,
        ..Listing::default()
    }));
    let expected_count = all_rows
        .iter()
        .filter(|row| get_number(row, "minutes") >= 400.0)
        .count();
    assert_eq!(listed_rows.len(), expected_count);
    for (index, row) in listed_rows.iter().enumerate() {
        let expected_percentile = 100.0 * (1.0 - index as f64 / expected_count as f64);
        assert_eq!(row["rank"], index + 1);
        assert_close(get_number(row, "percentile"), expected_percentile, 1e-6);
        assert!(row["team"].is_string(), "{row}");
        assert!((18.0..45.0).contains(&get_number(row, "age")), "{row}");
        assert!((1.0..=20.0).contains(&get_number(row, "games")), "{row}");
    }
}

#[test]
fn rejects_unsupported_requests_before_opening_store() {
    let sandbox = ApiSandbox::new();
    let store = sandbox.open_store();
    let draws_request = FitRequest {
        draws_path: Some(sandbox.resolve_path("draws")),
        ..Fitting::new("ridge").into()
    };
    let diagnostics_request = FitRequest {
        needs_diagnostics: true,
        ..Fitting::new("ridge").into()
    };
    for request in [draws_request, diagnostics_request] {
        assert_error(
            store.fit(&request),
            ErrorKind::InvalidArgument,
            "not sampled",
        );
    }
    let result = store.fit(&create_target_request("poisson", RatingTarget::Shooting));
    assert_error(result, ErrorKind::InvalidArgument, "only points");
    let result = store.compare_players("1", "2", &Fitting::new("zero"));
    assert_error(result, ErrorKind::InvalidArgument, "no uncertainty");
    let result = store.rank_lineups(&Fitting::new("on-off").into());
    assert_error(result, ErrorKind::InvalidArgument, "no uncertainty");
}

#[test]
fn documented_unit_of_each_target_matches_ratings_table() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 1, 4, 6));
    let documentation = include_str!("../../../../docs/models.md");
    for target_name in RatingTarget::VARIANTS {
        let request = create_target_request("ridge", target_name.parse().unwrap());
        let fit = sandbox.open_store().fit(&request).unwrap();
        let ratings = to_rows(&fit.ratings(Listing::default()));
        let unit = ratings[0]["unit"].as_str().unwrap();
        let expected_cells = format!("| `{target_name}` | {unit} |");
        assert!(documentation.contains(&expected_cells), "{expected_cells}");
    }
}
