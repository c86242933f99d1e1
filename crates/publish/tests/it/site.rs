//! The site's files. The browser tests are in the crate's `site/tests` directory.

use std::fs;

use onfloor_api::ErrorKind;
use onfloor_core::HomeAway;
use onfloor_publish::{PublishRequest, publish};
use onfloor_sim::{feeds, reference_data, simulate_seasons};

use crate::support::{MODELS_OVERRIDE, PublishSandbox, assert_error, truncate_seasons};

#[test]
fn removes_obsolete_pages_and_preserves_unmanaged_files() {
    let sandbox = PublishSandbox::from_seasons(&simulate_seasons(1, 1, 4, 20));
    let request = PublishRequest::new(sandbox.resolve_path("out"));
    sandbox.write_file("out/site/index.html", "user content");
    assert_error(
        sandbox.publish(&request),
        ErrorKind::Store,
        "contains index.html, which onfloor did not write",
    );
    assert_eq!(sandbox.snapshot_files("out").len(), 1);

    let site_directory = sandbox.resolve_path("out/site");
    fs::rename(
        site_directory.join("index.html"),
        site_directory.join("CNAME"),
    )
    .unwrap();
    sandbox.publish(&request).unwrap();
    let game_data_path = site_directory.join("data/games/002200004.js");
    assert!(game_data_path.exists());
    let expected_files = sandbox.snapshot_files("out");
    sandbox.publish(&request).unwrap();
    assert!(
        sandbox.snapshot_files("out") == expected_files,
        "an unchanged file was rewritten"
    );

    let unmanaged_paths = [
        "out/site/CNAME",
        "out/site/.git/HEAD",
        "out/site/games/notes.html",
    ];
    for path in unmanaged_paths {
        sandbox.write_file(path, "user content");
    }
    sandbox
        .open_store(&[])
        .forget_inputs(&["0022000040"])
        .unwrap();
    let request = PublishRequest {
        allow_less_data: true,
        ..request
    };
    sandbox.publish(&request).unwrap();
    assert!(!game_data_path.exists());
    for path in unmanaged_paths {
        assert_eq!(sandbox.read_file(path), "user content");
    }
}

#[test]
fn incremental_output_equals_uncached_output_and_rewrites_only_changed_files() {
    let seasons = simulate_seasons(4, 3, 4, 20);
    let latest_games = &seasons[2].games;
    let end_date = latest_games[30].play_by_play.date.unwrap();
    let sandbox = PublishSandbox::from_seasons(&truncate_seasons(&seasons, end_date));
    let request = PublishRequest::new(sandbox.resolve_path("out"));
    sandbox.publish(&request).unwrap();
    let initial_files = sandbox.snapshot_files("out");

    sandbox.write_file("more/plays.csv", feeds::to_v2_csv(latest_games).unwrap());
    sandbox.write_file(
        "more/log.csv",
        reference_data::to_player_log_csv(latest_games).unwrap(),
    );
    sandbox.ingest_path("more");
    sandbox.publish(&request).unwrap();
    let updated_files = sandbox.snapshot_files("out");
    assert!(updated_files != initial_files);
    for (path, (content, modified)) in &updated_files {
        if let Some((initial_content, initial_modified)) = initial_files.get(path) {
            assert_eq!(
                content == initial_content,
                modified == initial_modified,
                "{path:?}"
            );
        }
    }

    let uncached_store = sandbox.open_store(&[MODELS_OVERRIDE]).without_cache();
    publish(&uncached_store, &request)
        .unwrap()
        .into_result()
        .unwrap();
    assert!(
        sandbox.snapshot_files("out") == updated_files,
        "cached and uncached output differ"
    );
}

#[test]
fn escapes_markup_and_formulas_in_player_names() {
    let seasons = simulate_seasons(1, 2, 4, 20);
    let sandbox = PublishSandbox::from_seasons(&seasons);
    let participants = &seasons[1].games[0].play_by_play.participants;
    let markup_player_id = participants[0].id.unwrap();
    let formula_player_id = participants[1].id.unwrap();
    let game_log = format!(
        "GAME_ID,TEAM_ABBREVIATION,PLAYER_ID,PLAYER_NAME\n\
         22200001,AAA,{markup_player_id},<script>alert(1)</script> x\n\
         22200001,AAA,{formula_player_id},=1+1 x\n"
    );
    sandbox.write_file("names.csv", game_log);
    sandbox.ingest_path("names.csv");
    sandbox
        .publish(&PublishRequest::new(sandbox.resolve_path("out")))
        .unwrap();

    let mut escaped_markup_count = 0;
    let mut escaped_formula_count = 0;
    for (path, (content, _)) in sandbox.snapshot_files("out") {
        let text = String::from_utf8(content).unwrap();
        if path.extension().is_some_and(|extension| extension == "csv") {
            for formula_start in [",=1", "\n=1", "\"=1"] {
                assert!(!text.contains(formula_start), "{}", path.display());
            }
            escaped_formula_count += usize::from(text.contains("'=1+1"));
        } else {
            assert!(!text.contains("<script>alert"), "{}", path.display());
            escaped_markup_count += usize::from(text.contains("&lt;script"));
        }
    }
    assert!(escaped_markup_count > 10);
    assert!(escaped_formula_count > 5);
}

#[test]
fn next_games_follow_day_with_missing_game() {
    let seasons = simulate_seasons(1, 1, 4, 20);
    let last_game = seasons[0]
        .games
        .iter()
        .max_by_key(|game| game.play_by_play.date);
    let last_header = last_game.unwrap().to_true_game().header;
    let HomeAway { home, away } = last_header.teams;
    let last_date = last_header.date.unwrap();
    let next_date = last_date.tomorrow().unwrap();
    let sandbox = PublishSandbox::from_seasons(&seasons);
    let schedule = format!(
        "game_id,date,home,away\n\
         0022000901,{last_date},{home},{away}\n\
         0022000902,{next_date},{away},{home}\n\
         0022000903,{next_date},TBD,TBD\n"
    );
    sandbox.write_file("schedule.csv", schedule);
    sandbox.ingest_path("schedule.csv");
    sandbox
        .publish(&PublishRequest::new(sandbox.resolve_path("out")))
        .unwrap();
    let page = sandbox.read_file("out/site/index.html");
    assert!(page.contains("Next games"));
    assert_eq!(page.matches("<span class=\"teams\">").count(), 1);
    assert!(page.contains(&format!("{home} at {away}")));
}
