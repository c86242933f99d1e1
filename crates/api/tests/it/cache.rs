//! The cache of fits and checkpoints, which must never change a result.

use std::{path::PathBuf, sync::Arc};

use onfloor_api::{
    FitRequest, Fitting, Listing, Observer, ProgressTask, RatingTarget, Selection, Store,
};
use onfloor_sim::{feeds, reference_data, simulate_seasons};
use serde_json::Value;

use crate::support::{ApiSandbox, to_rows, truncate_seasons};

const MEBIBYTE: usize = 1 << 20;

fn fit_forecast(store: &Store) -> Vec<Value> {
    let fit = store.fit(&Fitting::new("forecast").into()).unwrap();
    to_rows(&fit.ratings(Listing::default()))
}

fn read_checkpoints(sandbox: &ApiSandbox) -> Vec<(PathBuf, Vec<u8>)> {
    sandbox
        .snapshot_files("store/cache")
        .into_iter()
        .filter(|(path, _)| path.extension().unwrap() == "walk")
        .map(|(path, (contents, _))| (path, contents))
        .collect()
}

#[test]
fn forecast_resumed_from_checkpoint_equals_uncached_forecast() {
    let seasons = simulate_seasons(4, 3, 4, 20);
    let latest_games = &seasons[2].games;
    let end_date = latest_games[20].play_by_play.date.unwrap();
    let sandbox = ApiSandbox::from_seasons(&truncate_seasons(&seasons, end_date));
    let cached_store = sandbox.open_store();
    let uncached_store = sandbox.open_store().without_cache();
    let initial_ratings = fit_forecast(&cached_store);
    let initial_checkpoints = read_checkpoints(&sandbox);
    assert_eq!(initial_checkpoints.len(), 1);

    sandbox.write_file("more/plays.csv", feeds::to_v2_csv(latest_games).unwrap());
    sandbox.write_file(
        "more/log.csv",
        reference_data::to_player_log_csv(latest_games).unwrap(),
    );
    sandbox.ingest_path("more");
    let resumed_ratings = fit_forecast(&cached_store);
    assert_ne!(resumed_ratings, initial_ratings);
    assert_eq!(resumed_ratings, fit_forecast(&uncached_store));
    assert!(read_checkpoints(&sandbox) == initial_checkpoints);

    // A changed birth date invalidates the checkpoint.
    let player_id = seasons[0].players[0].bio.id;
    let player_csv = format!("player_id,player,birth_date\n{player_id},Someone Older,1980-01-01\n");
    sandbox.write_file("age.csv", player_csv);
    sandbox.ingest_path("age.csv");
    assert_ne!(fit_forecast(&cached_store), resumed_ratings);
    assert_eq!(fit_forecast(&cached_store), fit_forecast(&uncached_store));
}

/// An observer that ingests `path` into `store` when a fit begins.
struct IngestingObserver {
    store: Store,
    path: PathBuf,
}

struct IgnoredTask;

impl ProgressTask for IgnoredTask {}

impl Observer for IngestingObserver {
    fn begin_task(&self, _description: &str) -> Box<dyn ProgressTask> {
        self.store
            .ingest(&[&self.path].into())
            .unwrap()
            .into_result()
            .unwrap();
        Box::new(IgnoredTask)
    }
}

#[test]
fn commit_during_fit_changes_neither_its_result_nor_the_cache() {
    let seasons = simulate_seasons(4, 1, 4, 20);
    let games = &seasons[0].games;
    let end_date = games[20].play_by_play.date.unwrap();
    for model in ["ridge", "forecast"] {
        let sandbox = ApiSandbox::from_seasons(&truncate_seasons(&seasons, end_date));
        let fit_ratings = |store: Store| {
            let fit = store.fit(&Fitting::new(model).into()).unwrap();
            to_rows(&fit.ratings(Listing::default()))
        };
        let expected_ratings = fit_ratings(sandbox.open_store().without_cache());
        let observer = IngestingObserver {
            store: sandbox.open_store(),
            path: sandbox.write_file("all.csv", feeds::to_v2_csv(games).unwrap()),
        };
        let ratings = fit_ratings(sandbox.open_store().with_observer(Arc::new(observer)));
        assert_eq!(ratings, expected_ratings, "{model}");
        assert_eq!(sandbox.load_games().len(), games.len());

        sandbox
            .open_store()
            .forget_inputs(&[sandbox.resolve_path("all.csv")])
            .unwrap();
        assert_eq!(
            fit_ratings(sandbox.open_store()),
            expected_ratings,
            "{model}"
        );
    }
}

#[test]
fn corrected_description_invalidates_cached_rim_fit() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(4, 1, 4, 20));
    let fit_rim_ratings = |store: Store| {
        let request = FitRequest {
            target: RatingTarget::RimAttempts,
            ..Fitting::new("ridge").into()
        };
        to_rows(&store.fit(&request).unwrap().ratings(Listing::default()))
    };
    let original_ratings = fit_rim_ratings(sandbox.open_store());
    let plays = sandbox.read_file("in/plays_2020-21.csv");
    sandbox.write_file(
        "in/plays_2020-21.csv",
        plays.replacen("3' Layup", "13' Layup", 5),
    );
    assert_eq!(sandbox.ingest_path("in")[0]["corrected"], 1);
    let ratings = fit_rim_ratings(sandbox.open_store());
    assert_ne!(ratings, original_ratings);
    assert_eq!(
        ratings,
        fit_rim_ratings(sandbox.open_store().without_cache())
    );
}

#[test]
fn omits_closed_form_draws_ignores_corrupt_entries_and_enforces_size_limit() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 1, 4, 20));
    sandbox
        .open_store()
        .rank_lineups(&Fitting::new("ridge").into())
        .unwrap();
    let cache_files = sandbox.snapshot_files("store/cache");
    let extensions: Vec<_> = cache_files
        .keys()
        .map(|path| path.extension().unwrap())
        .collect();
    assert_eq!(extensions, ["covariance", "fit"]);

    let expected_ratings = sandbox.fit_ratings("hier", Selection::default());
    for (path, (mut contents, _)) in sandbox.snapshot_files("store/cache") {
        for byte in contents[40..400].iter_mut().step_by(8) {
            *byte ^= 1;
        }
        sandbox.write_file(&format!("store/cache/{}", path.display()), contents);
    }
    assert_eq!(
        sandbox.fit_ratings("hier", Selection::default()),
        expected_ratings
    );

    // Eviction must not delete a file that is not a cache entry.
    sandbox.write_file("store/cache/notes.txt", vec![0; 2 * MEBIBYTE]);
    for seed in 2..6 {
        let fitting = Fitting {
            seed,
            ..Fitting::new("hier")
        };
        let store = sandbox.open_store_with_overrides(&["cache.limit_mb=1"]);
        store.fit(&fitting.into()).unwrap();
    }
    let cache_files = sandbox.snapshot_files("store/cache");
    let byte_count: usize = cache_files
        .values()
        .map(|(contents, _)| contents.len())
        .sum();
    assert!(
        (2 * MEBIBYTE..=3 * MEBIBYTE).contains(&byte_count),
        "{byte_count}"
    );
}
