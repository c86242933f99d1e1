//! Counting rules, missing games and correction files.

use onfloor_api::{ErrorKind, Selection};
use onfloor_sim::simulate_seasons;

use crate::support::{ApiSandbox, assert_error, to_rows};

fn count_possessions(sandbox: &ApiSandbox) -> usize {
    sandbox
        .load_games()
        .iter()
        .map(|game| game.possessions.len())
        .sum()
}

#[test]
fn rules_change_only_on_explicit_request_and_are_logged() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 1, 4, 6));
    let initial_files = sandbox.snapshot_files("store");
    let default_count = count_possessions(&sandbox);
    let overridden_store = sandbox.open_store_with_overrides(&["rules.buzzer_seconds=60"]);
    let result = overridden_store.ingest(&[sandbox.resolve_path("in")].into());
    assert_error(
        result,
        ErrorKind::InvalidArgument,
        "solved with rules.buzzer_seconds=2.0",
    );
    assert!(sandbox.snapshot_files("store") == initial_files);

    let summary = to_rows(&overridden_store.change_rules(false).unwrap());
    assert_eq!(summary[0]["solved_again"], 12);
    let overridden_count = count_possessions(&sandbox);
    assert!(overridden_count < default_count);
    assert_eq!(sandbox.ingest_path("in")[0]["unchanged"], 12);
    assert_eq!(count_possessions(&sandbox), overridden_count);

    sandbox.take_log();
    sandbox.fit_ratings("ridge", Selection::default());
    sandbox.assert_logged(&["solved with rules.buzzer_seconds=60.0"]);
    sandbox.open_store().change_rules(true).unwrap();
    assert_eq!(count_possessions(&sandbox), default_count);
}

#[test]
fn fit_warns_of_missing_games_only_in_seasons_that_it_uses() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(1, 2, 4, 10));
    sandbox.fit_ratings("forecast", Selection::default());
    assert!(!sandbox.take_log().contains("missing"));

    sandbox
        .open_store()
        .forget_inputs(&["0022000003", "0022000004"])
        .unwrap();
    // The second fit is read from the cache.
    for _ in 0..2 {
        sandbox.fit_ratings("forecast", Selection::default());
        sandbox.assert_logged(&["2020-21 is missing 2 of its 20 games"]);
    }
    sandbox.fit_ratings("ridge", Selection::default());
    assert!(!sandbox.take_log().contains("missing"));
}

#[test]
fn backup_file_in_corrections_directory_is_ignored_with_warning() {
    let sandbox = ApiSandbox::from_seasons(&simulate_seasons(3, 1, 2, 1));
    sandbox.write_file("store/corrections/fix.toml.bak", "not TOML");
    sandbox.ingest_path("in");
    sandbox.assert_logged(&["fix.toml.bak is not applied"]);
}
