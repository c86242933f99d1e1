//! After any sequence of operations, a store equals a new one built from its remaining inputs.

use std::{fs, thread};

use onfloor_core::{Game, Season};
use onfloor_sim::{feeds, reference_data, simulate_seasons};
use onfloor_stints::Projection;
use onfloor_store::{CheckLevel, RemovalTarget, StoreError, StoreReader};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};

use crate::support::{
    StoreSandbox, assert_files_equal, build_corrected_csv, build_game_list, build_incomplete_csv,
    build_log_with_minutes, build_mislabeled_csv, build_player_log, build_schedule, build_v2_csv,
    to_file_name,
};

/// A file name with one of its contents.
type Input = (&'static str, Vec<u8>);

const METADATA_PATHS: [&str; 3] = ["catalog", "inputs/ledger.json", "ledger.backup"];

/// Builds valid and invalid inputs. The names that start with `daily` have several contents.
///
/// The names of the second season's files start with `next`. Those that contain only the plays of
/// its last game start with `next-last`.
fn build_inputs() -> Vec<Input> {
    let seasons = simulate_seasons(7, 2, 4, 2);
    let games = &seasons[0].games;
    let next_games = &seasons[1].games;
    let players = &seasons[0].players;
    let first_id = &games[0].play_by_play.id;
    let halve_minutes = |minutes: &str| (minutes.parse::<f64>().unwrap() / 2.0).to_string();
    let misspelled_list = format!(
        "player_id,player,draft_pick\n{},Mis Typed,9\n",
        players[0].bio.id
    );
    vec![
        ("stale-schedule", build_schedule(games, -1).into()),
        ("daily-schedule", build_schedule(games, -1).into()),
        ("daily-schedule", build_schedule(&games[1..], 0).into()),
        ("daily-log", build_player_log(&games[..1])),
        ("daily-log", build_player_log(&games[..3])),
        ("daily-log", build_player_log(&games[2..])),
        ("daily-plays", build_v2_csv(&games[..1])),
        ("daily-plays", build_v2_csv(&games[..2])),
        ("daily-plays", build_corrected_csv(&games[1])),
        ("all", build_v2_csv(games)),
        ("subset", build_v2_csv(&games[1..3])),
        ("corrected", build_corrected_csv(&games[1])),
        ("v3", feeds::to_v3_response(&games[1]).to_string().into()),
        ("incomplete", build_incomplete_csv(&games[2])),
        ("other-game", build_mislabeled_csv(&games[1], first_id)),
        ("log", build_player_log(games)),
        (
            "log-with-zeros",
            build_log_with_minutes(games, |minutes| format!("{minutes}:00")).into(),
        ),
        (
            "half-log",
            build_log_with_minutes(games, halve_minutes).into(),
        ),
        (
            "box",
            reference_data::to_box_score_response(&games[1])
                .to_string()
                .into(),
        ),
        ("list", build_game_list(&games[0], first_id).into()),
        ("other-list", build_game_list(&games[1], first_id).into()),
        (
            "schedule",
            "game_id,date\n22000002,2020-10-26\n22000901,2021-04-01\n".into(),
        ),
        (
            "players",
            reference_data::to_player_list_csv(players).unwrap(),
        ),
        ("misspelled", misspelled_list.into()),
        ("unrecognized", "make,model\nSaab,900\n".into()),
        ("next", build_v2_csv(&next_games[..3])),
        ("next-log", build_player_log(&next_games[..3])),
        ("next-last", build_v2_csv(&next_games[3..])),
        (
            "next-last-v3",
            feeds::to_v3_response(&next_games[3]).to_string().into(),
        ),
    ]
}

/// Applies random operations to a store, and tracks the inputs that it should contain.
struct OperationSequence {
    sandbox: StoreSandbox,
    rng: ChaCha8Rng,
    /// The ingested files that have not been removed, in order of ingestion.
    remaining_inputs: Vec<Input>,
    /// The metadata files as they were at an earlier step.
    older_metadata: Vec<Vec<u8>>,
    has_moved: bool,
    /// A description of each operation so far, for failure messages.
    history: Vec<String>,
}

impl OperationSequence {
    fn new(seed: u64) -> Self {
        let sandbox = StoreSandbox::new();
        sandbox.repair_store();
        Self {
            older_metadata: read_metadata(&sandbox),
            sandbox,
            rng: ChaCha8Rng::seed_from_u64(seed),
            remaining_inputs: Vec::new(),
            has_moved: false,
            history: vec![format!("seed {seed}")],
        }
    }

    fn apply_random_operation(&mut self, inputs: &[Input]) {
        let input = inputs.choose(&mut self.rng).unwrap();
        match self.rng.random_range(0..26) {
            0..13 => self.ingest_file(input),
            13..15 => self.ingest_beside_reader(input),
            15..18 => self.remove_random_input(input.0),
            18 => self.remove_season_or_game(),
            19 => self.move_project(),
            20..22 => self.lose_metadata(),
            _ => self.corrupt_and_repair(),
        }
    }

    fn ingest_file(&mut self, input: &Input) {
        let (name, content) = input;
        self.history
            .push(format!("ingest {name} of {} bytes", content.len()));
        self.sandbox.write_file(name, content);
        self.sandbox.try_ingest_files(name);
        self.remaining_inputs.push(input.clone());
    }

    /// Asserts that each read during an ingest gives the state before it or the state after it.
    fn ingest_beside_reader(&mut self, input: &Input) {
        let games_before = self.sandbox.load_games();
        let store_directory = self.sandbox.store_directory();
        let mut observed_games = Vec::new();
        thread::scope(|scope| {
            let writer = scope.spawn(|| self.ingest_file(input));
            while !writer.is_finished() {
                let reader = StoreReader::open(&store_directory).unwrap();
                assert_eq!(
                    reader
                        .find_integrity_problems(CheckLevel::Metadata)
                        .unwrap(),
                    []
                );
                observed_games.push(
                    reader
                        .load_games(|_| true, Projection::ALL_EXCEPT_PLAYS)
                        .unwrap(),
                );
                observed_games.dedup();
            }
        });
        let expected_states = [games_before, self.sandbox.load_games()];
        assert!(
            observed_games
                .iter()
                .all(|games| expected_states.contains(games)),
            "{:?}",
            self.history
        );
    }

    /// Removes one of the remaining inputs, or `fallback_name` if there are none.
    fn remove_random_input(&mut self, fallback_name: &str) {
        let input = self.remaining_inputs.choose(&mut self.rng);
        let file_name = input.map_or(fallback_name, |&(name, _)| name);
        self.remove_files(&[file_name.into()]);
    }

    fn remove_files(&mut self, file_names: &[String]) {
        self.history.push(format!("remove {file_names:?}"));
        let paths = file_names
            .iter()
            .map(|name| self.sandbox.resolve_path(name));
        let targets = Vec::from_iter(paths.map(RemovalTarget::File));
        self.sandbox
            .try_run_update(|update| update.remove_targets(&targets).map(drop))
            .unwrap();
        self.remaining_inputs
            .retain(|(name, _)| !file_names.contains(&name.to_string()));
    }

    /// Removes the second season, or its last game.
    fn remove_season_or_game(&mut self) {
        let (target, name_prefix) = if self.rng.random() {
            (RemovalTarget::Season(Season::new_nba(2021)), "next")
        } else {
            (
                RemovalTarget::Game("0022100004".parse().unwrap()),
                "next-last",
            )
        };
        self.history.push(format!("remove {target:?}"));
        self.sandbox.remove_target(target);
        self.remaining_inputs
            .retain(|(name, _)| !name.starts_with(name_prefix));
    }

    fn move_project(&mut self) {
        self.history.push("move the project".into());
        self.sandbox.move_project();
        self.has_moved = true;
    }

    /// Deletes up to two of the three metadata files, or restores their older versions.
    fn lose_metadata(&mut self) {
        let expected_files = self.sandbox.read_store_files();
        let older_metadata =
            std::mem::replace(&mut self.older_metadata, read_metadata(&self.sandbox));
        let intact_index = self.rng.random_range(0..METADATA_PATHS.len());
        for (index, relative_path) in METADATA_PATHS.iter().enumerate() {
            let path = format!("store/{relative_path}");
            // The catalog alone has no list of inputs.
            if index == intact_index || intact_index == 0 && index == 2 {
                continue;
            } else if self.rng.random() {
                self.history.push(format!("delete {path}"));
                self.sandbox.delete_file(&path);
            } else if self.sandbox.read_table_files().len() > 1
                && self.has_changed_tables(&older_metadata[0])
            {
                self.history.push(format!("restore older {path}"));
                self.sandbox.write_file(&path, &older_metadata[index]);
            }
        }
        self.sandbox.repair_store();
        assert_files_equal(
            &self.sandbox.read_store_files(),
            &expected_files,
            &format!("{:?}", self.history),
        );
    }

    /// Returns whether any table has changed since the commit whose catalog was `older_catalog`.
    fn has_changed_tables(&self, older_catalog: &[u8]) -> bool {
        let older_catalog = String::from_utf8_lossy(older_catalog);
        let files = self.sandbox.read_table_files();
        files
            .values()
            .any(|content| !older_catalog.contains(&onfloor_io::compute_checksum(content)))
    }

    fn corrupt_and_repair(&mut self) {
        let Some(description) = corrupt_random_file(&self.sandbox, &mut self.rng) else {
            return;
        };
        self.history.push(description);
        assert_eq!(
            self.sandbox.find_problems(CheckLevel::Metadata).len(),
            1,
            "{:?}",
            self.history
        );
        let damaged_files = self.sandbox.read_store_files();
        match self
            .sandbox
            .try_run_update(|update| update.quarantine_unexpected_files())
        {
            Ok(_) => {}
            // Only a version that has since been overwritten cannot be parsed again.
            Err(StoreError::InputsRequired { inputs }) => {
                let context = format!("{:?}", self.history);
                assert_files_equal(&self.sandbox.read_store_files(), &damaged_files, &context);
                let file_names =
                    Vec::from_iter(inputs.iter().map(|input| to_file_name(&input.file)));
                assert!(
                    file_names.iter().all(|name| name.starts_with("daily")),
                    "{context}"
                );
                self.remove_files(&file_names);
            }
            Err(error) => panic!("{error}: {:?}", self.history),
        }
    }

    /// Asserts that the store is intact, and equals a new one built from the remaining inputs.
    fn assert_equal_to_rebuilt_store(&self) {
        let sandbox = &self.sandbox;
        let context = format!("{:?}", self.history);
        assert_eq!(sandbox.find_problems(CheckLevel::Checksum), [], "{context}");
        let read_state = || {
            let mut files = sandbox.read_store_files();
            if self.has_moved {
                // The other files contain the absolute paths of the inputs.
                files = sandbox.read_table_files();
                files.retain(|path, _| !path.starts_with("games/"));
            }
            let mut games: Vec<Game> = sandbox.load_games();
            for game in &mut games {
                game.header.source.file = to_file_name(&game.header.source.file);
            }
            (files, games, sandbox.list_inputs())
        };
        let (actual_files, actual_games, actual_inputs) = read_state();

        let backup_directory = sandbox.resolve_path("backup");
        fs::rename(sandbox.store_directory(), &backup_directory).unwrap();
        sandbox.repair_store();
        for (name, content) in &self.remaining_inputs {
            sandbox.write_file(name, content);
            sandbox.try_ingest_files(name);
        }
        let (expected_files, expected_games, expected_inputs) = read_state();
        assert_eq!(actual_inputs, expected_inputs, "{context}");
        assert_files_equal(&actual_files, &expected_files, &context);
        assert!(actual_games == expected_games, "{context}");
        sandbox.delete_store();
        fs::rename(backup_directory, sandbox.store_directory()).unwrap();
    }

    /// Asserts that no schedule has changed the date or the played flag of a game in the log.
    fn assert_log_outranks_schedules(&self) {
        let has_input = |file_name| {
            self.remaining_inputs
                .iter()
                .any(|&(name, _)| name == file_name)
        };
        if has_input("log") && !has_input("other-list") {
            let official_games = self
                .sandbox
                .open_reader()
                .load_official_games(|_| true)
                .unwrap();
            for game in simulate_seasons(7, 2, 4, 2).remove(0).games {
                let official = &official_games[&game.play_by_play.id];
                assert!(official.is_played(), "{:?}", self.history);
                assert_eq!(official.date, game.play_by_play.date, "{:?}", self.history);
            }
        }
    }
}

fn read_metadata(sandbox: &StoreSandbox) -> Vec<Vec<u8>> {
    let read_file =
        |relative_path| fs::read(sandbox.store_directory().join(relative_path)).unwrap();
    METADATA_PATHS.map(read_file).into()
}

/// Deletes, truncates, modifies or duplicates a random store file, and describes the operation.
/// Returns `None` if the store has no table.
fn corrupt_random_file(sandbox: &StoreSandbox, rng: &mut ChaCha8Rng) -> Option<String> {
    let mut files = Vec::from_iter(sandbox.read_store_files());
    files.retain(|(relative_path, _)| {
        relative_path.ends_with(".parquet") || METADATA_PATHS.contains(&relative_path.as_str())
    });
    let (relative_path, mut content) = files
        .choose(rng)
        .filter(|_| files.len() > METADATA_PATHS.len())?
        .clone();
    let path = sandbox.store_directory().join(&relative_path);
    let operation_count = if relative_path.ends_with(".parquet") {
        4
    } else {
        3
    };
    let operation = match rng.random_range(0..operation_count) {
        0 => {
            fs::remove_file(path).unwrap();
            "delete"
        }
        1 => {
            fs::write(path, &content[..content.len() / 2]).unwrap();
            "truncate"
        }
        2 => {
            let byte_index = rng.random_range(0..content.len());
            content[byte_index] ^= 4;
            fs::write(path, content).unwrap();
            "flip a bit of"
        }
        _ => {
            fs::write(path.with_extension("(1).parquet"), content).unwrap();
            "duplicate"
        }
    };
    Some(format!("{operation} {relative_path}"))
}

#[test]
fn store_equals_rebuild_from_remaining_inputs() {
    let inputs = build_inputs();
    for seed in 0..10 {
        let mut sequence = OperationSequence::new(seed);
        for step in 1..=24 {
            sequence.apply_random_operation(&inputs);
            if step % 6 == 0 {
                sequence.assert_log_outranks_schedules();
                sequence.assert_equal_to_rebuilt_store();
            }
        }
    }
}
