//! A temporary store, and builders of input files.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use onfloor_core::{Game, GameId};
use onfloor_sim::{SimulatedGame, feeds, reference_data};
use onfloor_stints::Projection;
use onfloor_store::{
    CheckLevel, ImportRequest, IntegrityProblem, RemovalTarget, SolveSettings, StoreError,
    StoreReader, StoreUpdate, StoreWriter, UpdateReport,
};

/// File contents by relative path.
pub type FileContents = BTreeMap<String, Vec<u8>>;

fn load_default_settings() -> SolveSettings {
    let mut config: toml::Table =
        toml::from_str(include_str!("../../../../config/rules.toml")).unwrap();
    SolveSettings {
        limits: config.remove("limits").unwrap().try_into().unwrap(),
        ..SolveSettings::new(config.remove("rules").unwrap().try_into().unwrap())
    }
}

/// A temporary directory for input files, with a store in its subdirectory `store`.
pub struct StoreSandbox {
    directory: tempfile::TempDir,
    /// The name of the subdirectory that contains everything.
    project_name: String,
    pub settings: SolveSettings,
}

impl StoreSandbox {
    pub fn new() -> Self {
        Self {
            directory: tempfile::tempdir().unwrap(),
            project_name: "project".into(),
            settings: load_default_settings(),
        }
    }

    pub fn resolve_path(&self, relative_path: &str) -> PathBuf {
        self.directory
            .path()
            .join(&self.project_name)
            .join(relative_path)
    }

    /// Renames the directory that contains the store and the input files.
    pub fn move_project(&mut self) {
        let previous_directory = self.resolve_path("");
        self.project_name.push('x');
        fs::rename(previous_directory, self.resolve_path("")).unwrap();
    }

    pub fn store_directory(&self) -> PathBuf {
        self.resolve_path("store")
    }

    pub fn write_file(&self, relative_path: &str, content: impl AsRef<[u8]>) {
        let path = self.resolve_path(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn delete_file(&self, relative_path: &str) {
        fs::remove_file(self.resolve_path(relative_path)).unwrap();
    }

    /// Deletes the store, if it exists.
    pub fn delete_store(&self) {
        if self.store_directory().exists() {
            fs::remove_dir_all(self.store_directory()).unwrap();
        }
    }

    /// Opens an update, calls `operation` on it, and finishes it.
    pub fn try_run_update(
        &self,
        operation: impl FnOnce(&mut StoreUpdate<'_>) -> Result<(), StoreError>,
    ) -> Result<UpdateReport, StoreError> {
        let writer = StoreWriter::open(&self.store_directory(), || {})?;
        let mut update = StoreUpdate::open(&writer, &self.settings)?;
        operation(&mut update)?;
        update.finish()
    }

    /// Imports the space-separated `file_names`.
    pub fn import_files(&self, file_names: &str) -> Result<UpdateReport, StoreError> {
        let paths = file_names
            .split_whitespace()
            .map(|name| self.resolve_path(name));
        let request = ImportRequest::new(paths.collect());
        self.try_run_update(|update| update.import_files(&request, &|_, _| {}))
    }

    /// Imports the space-separated `file_names`, which may have errors.
    #[track_caller]
    pub fn try_ingest_files(&self, file_names: &str) -> UpdateReport {
        self.import_files(file_names).unwrap()
    }

    /// Imports the space-separated `file_names`, and asserts that none has an error.
    #[track_caller]
    pub fn ingest_files(&self, file_names: &str) -> UpdateReport {
        let report = self.try_ingest_files(file_names);
        assert!(report.errors.is_empty(), "{:?}", report.errors);
        report
    }

    pub fn remove_target(&self, target: RemovalTarget) -> UpdateReport {
        self.try_run_update(|update| update.remove_targets(&[target]).map(drop))
            .unwrap()
    }

    /// Removes from the store the inputs that were imported from `file_name`.
    pub fn remove_input(&self, file_name: &str) -> UpdateReport {
        self.remove_target(RemovalTarget::File(self.resolve_path(file_name)))
    }

    pub fn repair_store(&self) -> UpdateReport {
        self.try_run_update(|update| update.quarantine_unexpected_files())
            .unwrap()
    }

    /// Returns the file name, the number of official games and the number of games with plays of
    /// each input.
    pub fn list_inputs(&self) -> Vec<(String, usize, usize)> {
        let contributions = self.open_reader().load_contributions().unwrap();
        Vec::from_iter(contributions.iter().map(|contribution| {
            let input = &contribution.input;
            (
                to_file_name(&input.file),
                input.seasons.values().sum(),
                contribution.game_count,
            )
        }))
    }

    pub fn open_reader(&self) -> StoreReader {
        StoreReader::open(&self.store_directory()).unwrap()
    }

    pub fn load_games(&self) -> Vec<Game> {
        self.open_reader()
            .load_games(|_| true, Projection::ALL_EXCEPT_PLAYS)
            .unwrap()
    }

    pub fn find_problems(&self, level: CheckLevel) -> Vec<IntegrityProblem> {
        self.open_reader().find_integrity_problems(level).unwrap()
    }

    /// Reads the files of the store, except hidden and quarantined ones.
    pub fn read_store_files(&self) -> FileContents {
        let mut files = read_directory_files(&self.store_directory());
        files.retain(|path, _| !path.starts_with('.') && !path.starts_with("set-aside"));
        files
    }

    /// Reads the Parquet files of the store's public tables.
    pub fn read_table_files(&self) -> FileContents {
        let mut files = self.read_store_files();
        files.retain(|path, _| {
            path.ends_with(".parquet") && !path.starts_with("inputs") && !path.starts_with("index")
        });
        files
    }
}

pub fn to_file_name(path: &str) -> String {
    path.rsplit('/').next().unwrap().into()
}

/// Returns the file names of the inputs that `result`, which must have failed, requires.
#[track_caller]
pub fn list_required_inputs(result: Result<UpdateReport, StoreError>) -> Vec<String> {
    match result {
        Err(StoreError::InputsRequired { inputs }) => inputs
            .iter()
            .map(|input| to_file_name(&input.file))
            .collect(),
        other => panic!("{other:?}"),
    }
}

/// Builds a schedule with an empty score for each of `games`, dated `day_offset` days later.
pub fn build_schedule(games: &[SimulatedGame], day_offset: i64) -> String {
    let mut schedule = String::from("game_id,date,home,away,home_points,away_points\n");
    for SimulatedGame { play_by_play, .. } in games {
        let date = play_by_play.date.unwrap() + jiff::Span::new().days(day_offset);
        let teams = play_by_play.teams;
        schedule += &format!(
            "{},{date},{},{},,\n",
            play_by_play.id, teams.home, teams.away
        );
    }
    schedule
}

/// Reads every file under `directory`, recursively.
pub fn read_directory_files(directory: &Path) -> FileContents {
    let mut files = FileContents::new();
    for entry in walkdir::WalkDir::new(directory).into_iter().flatten() {
        if entry.file_type().is_file() {
            let relative_path = entry
                .path()
                .strip_prefix(directory)
                .unwrap()
                .display()
                .to_string();
            files.insert(
                relative_path.replace('\\', "/"),
                fs::read(entry.path()).unwrap(),
            );
        }
    }
    files
}

/// Asserts that `actual` equals `expected`. On failure, prints `context` and the differing paths.
#[track_caller]
pub fn assert_files_equal(actual: &FileContents, expected: &FileContents, context: &str) {
    let differing_paths: Vec<_> = actual
        .keys()
        .chain(expected.keys())
        .filter(|&path| actual.get(path) != expected.get(path))
        .collect();
    assert!(differing_paths.is_empty(), "{context}: {differing_paths:?}");
}

pub fn build_v2_csv(games: &[SimulatedGame]) -> Vec<u8> {
    feeds::to_v2_csv(games).unwrap()
}

pub fn build_player_log(games: &[SimulatedGame]) -> Vec<u8> {
    reference_data::to_player_log_csv(games).unwrap()
}

/// Builds a v2 file with the plays of `game` under the game id `id`.
pub fn build_mislabeled_csv(game: &SimulatedGame, id: &GameId) -> Vec<u8> {
    let mut game = game.clone();
    game.play_by_play.id = id.clone();
    build_v2_csv(&[game])
}

/// Builds a v2 file with the plays of `game`, except those of period 2.
pub fn build_incomplete_csv(game: &SimulatedGame) -> Vec<u8> {
    let mut game = game.clone();
    game.play_by_play.events.retain(|event| event.period != 2);
    build_v2_csv(&[game])
}

/// Builds a v2 file with the plays of `game`, with its first missed three changed to a two.
pub fn build_corrected_csv(game: &SimulatedGame) -> Vec<u8> {
    let mut game = game.clone();
    let mut events = game.play_by_play.events.iter_mut();
    events
        .find(|event| event.value == 3 && !event.made)
        .unwrap()
        .value = 2;
    build_v2_csv(&[game])
}

/// Builds a game list with the date, teams and score of `game` under the game id `id`.
pub fn build_game_list(game: &SimulatedGame, id: &GameId) -> String {
    let date = game.play_by_play.date.unwrap();
    let teams = game.play_by_play.teams;
    let score = game.play_by_play.sum_points();
    format!(
        "game_id,date,home,away,home_points,away_points\n{id},{date},{},{},{},{}\n",
        teams.home, teams.away, score.home, score.away
    )
}

/// Builds the player log of `games`, with `transform` applied to each cell of the `MIN` column.
pub fn build_log_with_minutes(
    games: &[SimulatedGame],
    transform: impl Fn(&str) -> String,
) -> String {
    let log = String::from_utf8(build_player_log(games)).unwrap();
    let (header, rows) = log.split_once('\n').unwrap();
    let minutes_index = header.split(',').position(|name| name == "MIN").unwrap();
    let mut output = format!("{header}\n");
    for row in rows.lines() {
        let mut cells: Vec<String> = row.split(',').map(String::from).collect();
        cells[minutes_index] = transform(&cells[minutes_index]);
        output += &cells.join(",");
        output.push('\n');
    }
    output
}
