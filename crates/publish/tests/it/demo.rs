//! The demo's guards against overwriting a user's data.

use onfloor_api::ErrorKind;
use onfloor_publish::{DemoRequest, run_demo};

use crate::support::{PublishSandbox, assert_error};

#[test]
fn rejects_demo_store_with_real_data_without_modifying_it() {
    let sandbox = PublishSandbox::new();
    sandbox.write_file("players.csv", "player_id,player\n203999,Some One\n");
    sandbox.ingest_path("players.csv");
    sandbox.write_file("SIMULATED.md", "");
    let expected_files = sandbox.snapshot_files("");
    let request = DemoRequest {
        output_directory: sandbox.resolve_path(""),
        season_count: 2,
        seed: 1,
    };
    let result = run_demo(&sandbox.open_store(&[]), &request);
    assert_error(
        result,
        ErrorKind::Store,
        "contains data that is not simulated",
    );
    assert!(sandbox.snapshot_files("") == expected_files);
}
