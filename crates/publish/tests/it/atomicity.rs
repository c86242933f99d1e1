//! A publication changes the tables, the manifest and the site together, or not at all.

use std::fs;

use onfloor_api::ErrorKind;
use onfloor_publish::{PublishRequest, prepare_publication, publish};
use onfloor_sim::simulate_seasons;

use crate::support::{MODELS_OVERRIDE, PublishSandbox, assert_error};

/// Publishes the first half of a stored season, and returns the request for all of it.
fn publish_half_season() -> (PublishSandbox, PublishRequest) {
    let seasons = simulate_seasons(1, 1, 4, 20);
    let sandbox = PublishSandbox::from_seasons(&seasons);
    let request = PublishRequest::new(sandbox.resolve_path("out"));
    let half_request = PublishRequest {
        end_date: seasons[0].games[20].play_by_play.date,
        ..request.clone()
    };
    sandbox.publish(&half_request).unwrap();
    (sandbox, request)
}

#[test]
fn nonconvergent_model_changes_nothing() {
    let (sandbox, request) = publish_half_season();
    let expected_tree = sandbox.read_tree("out");
    let store = sandbox.open_store(&[
        MODELS_OVERRIDE,
        "sampling.ess=1e9",
        "sampling.most_draws=500",
    ]);
    let new_directory_request = PublishRequest {
        allow_less_data: true,
        ..PublishRequest::new(sandbox.resolve_path("new/out"))
    };
    for request in [request, new_directory_request] {
        let expected_text = "ratings/2020-21/hier: no convergence";
        assert_error(publish(&store, &request), ErrorKind::Model, expected_text);
    }
    assert!(sandbox.read_tree("out") == expected_tree);
    assert!(!sandbox.resolve_path("new").exists());
}

#[test]
fn nothing_is_visible_before_the_commit() {
    let (sandbox, request) = publish_half_season();
    let expected_tree = sandbox.read_tree("out");
    let publication =
        prepare_publication(&sandbox.open_store(&[MODELS_OVERRIDE]), &request).unwrap();
    assert!(sandbox.read_tree("out") == expected_tree);
    drop(publication);
    assert!(sandbox.read_tree("out") == expected_tree);
}

#[test]
fn error_during_commit_restores_tables_manifest_and_site() {
    let (sandbox, request) = publish_half_season();
    // Team pages are among the last files of a commit.
    fs::remove_dir_all(sandbox.resolve_path("out/site/teams")).unwrap();
    sandbox.write_file("out/site/teams", "a file instead of the directory");
    let expected_tree = sandbox.read_tree("out");
    assert_error(sandbox.publish(&request), ErrorKind::Store, "teams");
    assert!(sandbox.read_tree("out") == expected_tree);
}

#[test]
fn removes_staging_directories_of_interrupted_runs_only() {
    let (sandbox, request) = publish_half_season();
    sandbox.write_file("out/.onfloor-staging/0.new", "");
    sandbox.write_file("out/.site-x3Fq9Z/players/1.html", "");
    let unmanaged_paths = ["out/.site-backup/CNAME", "out/.site-old/index.html"];
    for path in unmanaged_paths {
        sandbox.write_file(path, "user content");
    }
    sandbox.publish(&request).unwrap();
    assert!(!sandbox.resolve_path("out/.onfloor-staging").exists());
    assert!(!sandbox.resolve_path("out/.site-x3Fq9Z").exists());
    for path in unmanaged_paths {
        assert_eq!(sandbox.read_file(path), "user content");
    }
}

#[cfg(unix)]
#[test]
fn concurrent_publications_leave_one_of_them_complete() {
    let sandbox = PublishSandbox::from_seasons(&simulate_seasons(1, 1, 4, 10));
    let publish_with_seed = |seed: u64, directory: &str| {
        let store = sandbox.open_store(&[MODELS_OVERRIDE, &format!("publish.seed={seed}")]);
        let request = PublishRequest::new(sandbox.resolve_path(directory));
        publish(&store, &request).unwrap().into_result().unwrap();
    };
    publish_with_seed(1, "first");
    publish_with_seed(2, "second");
    std::thread::scope(|scope| {
        scope.spawn(|| publish_with_seed(1, "out"));
        publish_with_seed(2, "out");
    });
    let expected_trees = [sandbox.read_tree("first"), sandbox.read_tree("second")];
    assert!(expected_trees.contains(&sandbox.read_tree("out")));
}
