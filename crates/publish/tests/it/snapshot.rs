//! A publication reads one state of the store, and its caches cover everything in that state.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use onfloor_api::{IngestRequest, Observer, ProgressTask, Store};
use onfloor_publish::{PublishRequest, publish};
use onfloor_sim::{feeds, reference_data, simulate_seasons};

use crate::support::{MODELS_OVERRIDE, PublishSandbox, truncate_seasons};

/// Commits `request` to `store` when the publication begins its first task.
struct ConcurrentWriter {
    store: Store,
    request: IngestRequest,
    task_count: AtomicUsize,
}

struct SilentTask;

impl ProgressTask for SilentTask {}

impl Observer for ConcurrentWriter {
    fn begin_task(&self, _description: &str) -> Box<dyn ProgressTask> {
        if self.task_count.fetch_add(1, Relaxed) == 0 {
            self.store
                .ingest(&self.request)
                .unwrap()
                .into_result()
                .unwrap();
        }
        Box::new(SilentTask)
    }
}

fn publish_to_directory(sandbox: &PublishSandbox, store: &Store, relative_path: &str) {
    let request = PublishRequest::new(sandbox.resolve_path(relative_path));
    publish(store, &request).unwrap().into_result().unwrap();
}

#[test]
fn commit_during_publication_affects_neither_its_output_nor_the_cache() {
    let seasons = simulate_seasons(1, 1, 4, 12);
    let games = &seasons[0].games;
    let end_date = games[12].play_by_play.date.unwrap();
    let sandbox = PublishSandbox::from_seasons(&truncate_seasons(&seasons, end_date));
    sandbox.write_file("more/plays.csv", feeds::to_v2_csv(games).unwrap());
    sandbox.write_file(
        "more/log.csv",
        reference_data::to_player_log_csv(games).unwrap(),
    );
    let store = sandbox.open_store(&[MODELS_OVERRIDE]);
    let uncached_store = store.clone().without_cache();
    publish_to_directory(&sandbox, &uncached_store, "before");

    let writer = ConcurrentWriter {
        store: sandbox.open_store(&[]),
        request: [sandbox.resolve_path("more")].into(),
        task_count: AtomicUsize::new(0),
    };
    publish_to_directory(
        &sandbox,
        &store.clone().with_observer(Arc::new(writer)),
        "out",
    );
    assert!(sandbox.read_tree("out") == sandbox.read_tree("before"));

    publish_to_directory(&sandbox, &store, "out");
    publish_to_directory(&sandbox, &uncached_store, "after");
    assert!(sandbox.read_tree("out") == sandbox.read_tree("after"));
    assert!(sandbox.read_tree("out") != sandbox.read_tree("before"));
}

#[test]
fn correction_of_shot_distance_in_text_reaches_cached_pages() {
    let sandbox = PublishSandbox::from_seasons(&simulate_seasons(1, 1, 4, 6));
    let store = sandbox.open_store(&[MODELS_OVERRIDE]);
    let plays_path = "in/plays_2020-21.csv";
    let plays = sandbox.read_file(plays_path);
    let team_pages = [2, 12].map(|feet| {
        sandbox.write_file(
            plays_path,
            plays.replace("3' Layup", &format!("{feet}' Layup")),
        );
        sandbox.ingest_path(plays_path);
        publish_to_directory(&sandbox, &store, "out");
        sandbox.read_tree("out/site/teams")
    });
    assert!(team_pages[0] != team_pages[1]);
    publish_to_directory(&sandbox, &store.without_cache(), "uncached");
    assert!(sandbox.read_tree("out") == sandbox.read_tree("uncached"));
}
