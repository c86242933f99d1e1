//! The store format: earlier versions, later versions, and the column documentation.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::Path,
};

use onfloor_core::{
    AuditStatus, Game, GameId, OfficialGame, PlayByPlay, PlayerRegistry, PossessionStart,
};
use onfloor_sim::simulate_seasons;
use onfloor_stints::Projection;
use onfloor_store::{
    CheckLevel, GameChange, InputContribution, RemovalTarget, StoreError, StoreReader, StoreUpdate,
    StoreWriter,
};
use parquet::file::{
    metadata::FileMetaData,
    reader::{FileReader, SerializedFileReader},
};

use crate::support::{
    StoreSandbox, assert_files_equal, build_player_log, build_v2_csv, read_directory_files,
};

/// The contents of a store that migration must preserve.
#[derive(PartialEq)]
struct StoreContents {
    row_counts: BTreeMap<String, i64>,
    /// The games, with their hashes cleared.
    games: Vec<Game>,
    play_by_plays: Vec<PlayByPlay>,
    official_games: BTreeMap<GameId, OfficialGame>,
    players: PlayerRegistry,
}

/// Copies the store that the release of `format_version` wrote from simulated games. Never
/// regenerate it.
fn copy_released_store(format_version: u32) -> StoreSandbox {
    let sandbox = StoreSandbox::new();
    let fixture_directory =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/store-v{format_version}"));
    for (relative_path, content) in read_directory_files(&fixture_directory) {
        sandbox.write_file(&format!("store/{relative_path}"), content);
    }
    sandbox
}

/// Reads the Parquet metadata of each file of the public tables, by relative path.
fn read_table_metadata(sandbox: &StoreSandbox) -> BTreeMap<String, FileMetaData> {
    let mut metadata = BTreeMap::new();
    for relative_path in sandbox.read_table_files().into_keys() {
        let file = File::open(sandbox.store_directory().join(&relative_path)).unwrap();
        let reader = SerializedFileReader::new(file).unwrap();
        metadata.insert(relative_path, reader.metadata().file_metadata().clone());
    }
    metadata
}

fn load_store_contents(sandbox: &StoreSandbox) -> StoreContents {
    let reader = sandbox.open_reader();
    let mut games = sandbox.load_games();
    let mut play_by_plays = Vec::new();
    for game in &mut games {
        game.header.evidence_hash.clear();
        game.header.events_hash.clear();
        let (_, play_by_play) = reader.load_play_by_play(&game.header.id).unwrap().unwrap();
        play_by_plays.push(play_by_play);
    }
    StoreContents {
        row_counts: read_table_metadata(sandbox)
            .into_iter()
            .map(|(relative_path, metadata)| (relative_path, metadata.num_rows()))
            .collect(),
        games,
        play_by_plays,
        official_games: reader.load_official_games(|_| true).unwrap(),
        players: reader.load_players().unwrap(),
    }
}

/// Returns whether `documentation` mentions `column`. Columns that differ only in a side or slot
/// prefix are documented once.
fn is_documented(column: &str, documentation: &str) -> bool {
    let prefixes = [
        "home_",
        "away_",
        "official_",
        "player1_",
        "player2_",
        "player3_",
    ];
    let stem = prefixes
        .iter()
        .find_map(|prefix| column.strip_prefix(prefix));
    documentation.contains(&format!("`{column}`"))
        || stem.is_some_and(|stem| {
            documentation.contains(&format!("_{stem}`"))
                || documentation.contains(&format!("`{stem}`"))
        })
}

#[test]
fn reads_format_1_store_without_modifying_it() {
    let sandbox = copy_released_store(1);
    let original_files = sandbox.read_store_files();
    let games = sandbox.load_games();
    assert_eq!(games.len(), 2);
    assert_eq!(sandbox.find_problems(CheckLevel::Checksum), []);
    for game in &games {
        let header = &game.header;
        let seconds: f64 = game.stints.iter().map(|stint| stint.seconds()).sum();
        let points: u16 = game
            .possessions
            .iter()
            .map(|possession| u16::from(possession.points))
            .sum();
        assert_eq!(header.status, AuditStatus::Accepted);
        assert_eq!(seconds, header.seconds);
        assert_eq!(points, header.score.home + header.score.away);
        for player in &game.players {
            assert_eq!(
                player.official.as_ref().unwrap().plus_minus,
                Some(player.plus_minus)
            );
        }
    }
    assert_files_equal(
        &sandbox.read_store_files(),
        &original_files,
        "after reading",
    );
}

#[test]
fn migrates_format_1_store_with_every_row() {
    let sandbox = copy_released_store(1);
    let original_contents = load_store_contents(&sandbox);
    let projection = Projection {
        plays: true,
        ..Projection::ALL_EXCEPT_PLAYS
    };
    let load_games_with_plays = || sandbox.open_reader().load_games(|_| true, projection);
    assert!(matches!(
        load_games_with_plays(),
        Err(StoreError::MigrationRequired { .. })
    ));

    let report = sandbox.repair_store();
    assert!(report.repairs[0].to_string().contains("from format 1 to 3"));
    assert!(load_store_contents(&sandbox) == original_contents);
    assert_eq!(sandbox.open_reader().format_version(), 3);
    assert_eq!(sandbox.find_problems(CheckLevel::Checksum), []);
    for game in load_games_with_plays().unwrap() {
        assert!(
            game.plays
                .iter()
                .any(|play| play.outcome.as_rim_attempt().is_some())
        );
        assert!(
            game.possessions
                .iter()
                .any(|possession| possession.began_after == PossessionStart::Miss)
        );
    }

    // A migrated input can be removed by the file name in its games' headers.
    let source_file = &original_contents.games[0].header.source.file;
    let report = sandbox.remove_target(RemovalTarget::File(source_file.into()));
    assert_eq!(report.removed_games.len(), 2);
}

#[test]
fn migrates_format_2_store_with_every_row_and_input() {
    let sandbox = copy_released_store(2);
    let original_contents = load_store_contents(&sandbox);
    let original_inputs = sandbox.list_inputs();
    let original_rules = sandbox.open_reader().rule_overrides().clone();
    assert_eq!(original_inputs.len(), 4);
    assert_eq!(sandbox.find_problems(CheckLevel::Checksum), []);

    let report = sandbox.repair_store();
    assert!(report.repairs[0].to_string().contains("from format 2 to 3"));
    assert!(
        report
            .games
            .values()
            .all(|(change, _)| *change <= GameChange::Recomputed)
    );
    assert!(load_store_contents(&sandbox) == original_contents);
    assert_eq!(sandbox.list_inputs(), original_inputs);
    assert_eq!(*sandbox.open_reader().rule_overrides(), original_rules);
    assert_eq!(sandbox.find_problems(CheckLevel::Checksum), []);

    // Only the input in `raw` could be parsed again by this release.
    let contributions = sandbox.open_reader().load_contributions().unwrap();
    for InputContribution { input, .. } in contributions {
        assert_eq!(
            input.has_outdated_parser(),
            !input.path.starts_with("raw/"),
            "{input:?}"
        );
    }
    // The alternate version of the first game survives the migration.
    sandbox.remove_target(RemovalTarget::File("plays.csv".into()));
    assert_eq!(sandbox.load_games().len(), 1);
}

#[test]
fn failed_update_does_not_migrate() {
    for format_version in [1, 2] {
        let sandbox = copy_released_store(format_version);
        let original_files = sandbox.read_store_files();
        assert_eq!(sandbox.try_ingest_files("unknown.csv").errors.len(), 1);
        let writer = StoreWriter::open(&sandbox.store_directory(), || {}).unwrap();
        let mut update = StoreUpdate::open(&writer, &sandbox.settings).unwrap();
        let inputs = update
            .remove_targets(&[RemovalTarget::File("unknown.csv".into())])
            .unwrap();
        assert_eq!(inputs, [[]]);
        assert_files_equal(
            &sandbox.read_store_files(),
            &original_files,
            "after the update",
        );
    }
}

#[test]
fn reader_of_format_1_store_fails_after_its_migration() {
    let sandbox = copy_released_store(1);
    let reader = sandbox.open_reader();
    sandbox.repair_store();
    let result = reader.load_games(|_| true, Projection::HEADERS);
    assert!(matches!(result, Err(StoreError::SnapshotExpired { .. })));
}

#[test]
fn rejects_newer_format_without_modifying_store() {
    let sandbox = copy_released_store(1);
    sandbox.write_file("store/format_version", "4\n");
    let root = sandbox.store_directory();
    let original_files = read_directory_files(&root);
    let reader_error = StoreReader::open(&root).unwrap_err();
    let writer_error = StoreWriter::open(&root, || {}).unwrap_err();
    for error in [reader_error, writer_error] {
        assert!(
            matches!(error, StoreError::UnsupportedVersion { version: 4, .. }),
            "{error}"
        );
    }
    assert_files_equal(
        &read_directory_files(&root),
        &original_files,
        "after the rejection",
    );
}

#[test]
fn documentation_lists_every_public_column() {
    let documentation_path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/columns.md");
    let documentation = fs::read_to_string(documentation_path).unwrap();
    let sandbox = StoreSandbox::new();
    let games = simulate_seasons(1, 1, 2, 1).remove(0).games;
    sandbox.write_file("plays", build_v2_csv(&games));
    sandbox.write_file("log", build_player_log(&games));
    sandbox.ingest_files("plays log");

    let table_metadata = read_table_metadata(&sandbox);
    assert_eq!(table_metadata.len(), 10);
    for (relative_path, metadata) in table_metadata {
        for field in metadata.schema().get_fields() {
            let column = field.name();
            assert!(
                is_documented(column, &documentation),
                "{relative_path}: {column}"
            );
        }
    }
}

#[test]
fn partial_input_of_format_2_is_not_parsed_again_implicitly() {
    let sandbox = copy_released_store(2);
    let manifest =
        String::from_utf8(sandbox.read_store_files()["inputs/ledger.json"].clone()).unwrap();
    sandbox.write_file(
        "store/inputs/ledger.json",
        manifest.replace(r#""is_partial": false"#, r#""is_partial": true"#),
    );
    sandbox.delete_file("store/catalog");
    sandbox.remove_target(RemovalTarget::Game("0029600002".parse().unwrap()));
    let contributions = sandbox.open_reader().load_contributions().unwrap();
    assert!(
        contributions
            .iter()
            .all(|contribution| contribution.input.has_outdated_parser())
    );
    assert_eq!(sandbox.load_games().len(), 1);
}

#[test]
fn format_1_store_without_games_table_is_not_migrated() {
    let sandbox = copy_released_store(1);
    sandbox.delete_file("store/games/season=1996-97/00296000.parquet");
    assert!(matches!(
        sandbox.import_files(""),
        Err(StoreError::SourceLost { .. })
    ));
}
