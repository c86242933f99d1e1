//! A temporary store whose diagnostics are captured.

use std::{
    collections::BTreeMap,
    fs, mem,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use onfloor_api::{Diagnostic, Listing, Observer, PredictRequest, Selection, Settings, Store};
use onfloor_core::Game;
use onfloor_sim::{SimulatedSeason, feeds, reference_data};
use onfloor_stints::Projection;
use onfloor_store::StoreReader;
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{assertions::assert_contains_all, json_rows::to_rows, requests::create_fitting};

/// An observer that appends each diagnostic to a string, as a `severity: message` line.
#[derive(Default)]
struct CapturingObserver(Mutex<String>);

impl Observer for CapturingObserver {
    fn log(&self, diagnostic: &Diagnostic) {
        *self.0.lock().unwrap() += &format!("{}: {diagnostic}\n", diagnostic.severity);
    }
}

/// A temporary directory with a store at the relative path `store`, and the store's log.
pub struct ApiSandbox {
    directory: TempDir,
    observer: Arc<CapturingObserver>,
}

impl ApiSandbox {
    pub fn new() -> Self {
        Self {
            directory: tempfile::tempdir().unwrap(),
            observer: Arc::default(),
        }
    }

    /// Writes the plays and reference data of `seasons` to the directory `in`, and ingests it.
    pub fn from_seasons(seasons: &[SimulatedSeason]) -> Self {
        let sandbox = Self::new();
        for SimulatedSeason {
            season,
            games,
            players,
        } in seasons
        {
            let player_list = reference_data::to_player_list_csv(players).unwrap();
            sandbox.write_file(&format!("in/players_{season}.csv"), player_list);
            if !games.is_empty() {
                let plays = feeds::to_v2_csv(games).unwrap();
                let player_log = reference_data::to_player_log_csv(games).unwrap();
                sandbox.write_file(&format!("in/plays_{season}.csv"), plays);
                sandbox.write_file(&format!("in/log_{season}.csv"), player_log);
            }
        }
        sandbox.ingest_path("in");
        sandbox
    }

    pub fn open_store(&self) -> Store {
        self.open_store_with_overrides(&[])
    }

    /// Opens the store with settings `overrides`, such as `sampling.chains=4`.
    pub fn open_store_with_overrides(&self, overrides: &[&str]) -> Store {
        let overrides: Vec<String> = overrides.iter().map(ToString::to_string).collect();
        let settings = Settings::load(&[], &overrides).unwrap();
        Store::with_settings(self.resolve_path("store"), settings)
            .with_observer(self.observer.clone())
    }

    pub fn open_reader(&self) -> StoreReader {
        StoreReader::open(&self.resolve_path("store")).unwrap()
    }

    pub fn resolve_path(&self, relative_path: &str) -> PathBuf {
        self.directory.path().join(relative_path)
    }

    /// Writes `contents` to `relative_path`, creating its directories, and returns the full path.
    pub fn write_file(&self, relative_path: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.resolve_path(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read_file(&self, relative_path: &str) -> String {
        fs::read_to_string(self.resolve_path(relative_path)).unwrap()
    }

    /// Returns the contents and modification time of every file under `relative_directory`.
    pub fn snapshot_files(
        &self,
        relative_directory: &str,
    ) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
        let root = self.resolve_path(relative_directory);
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(&root).into_iter().flatten() {
            if entry.file_type().is_file() {
                let path = entry.path();
                let relative_path = path.strip_prefix(&root).unwrap().to_owned();
                let modified_time = path.metadata().unwrap().modified().unwrap();
                files.insert(relative_path, (fs::read(path).unwrap(), modified_time));
            }
        }
        files
    }

    /// Ingests the file or directory at `relative_path`, and returns the summary rows.
    #[track_caller]
    pub fn ingest_path(&self, relative_path: &str) -> Vec<Value> {
        let request = [self.resolve_path(relative_path)].into();
        match self.open_store().ingest(&request).unwrap().into_result() {
            Ok(summary) => to_rows(&summary),
            Err(error) => panic!("{error}\n{}", self.take_log()),
        }
    }

    pub fn load_games(&self) -> Vec<Game> {
        self.open_reader()
            .load_games(|_| true, Projection::ALL_EXCEPT_PLAYS)
            .unwrap()
    }

    /// Fits `model` to `selection`, and returns the rows of the ratings table.
    #[track_caller]
    pub fn fit_ratings(&self, model: &str, selection: Selection) -> Vec<Value> {
        let request = create_fitting(model, selection).into();
        let fit = self.open_store().fit(&request).unwrap();
        to_rows(&fit.ratings(Listing::default()))
    }

    /// Runs `request`, and returns one row for each predicted game.
    #[track_caller]
    pub fn predict_games(&self, request: &PredictRequest) -> Vec<Value> {
        let predictions = self.open_store().predict_games(request).unwrap();
        to_rows(&predictions.to_game_table())
    }

    /// Returns the captured log and clears it.
    pub fn take_log(&self) -> String {
        mem::take(&mut self.observer.0.lock().unwrap())
    }

    /// Asserts that the captured log contains every one of `expected_texts`, and clears it.
    #[track_caller]
    pub fn assert_logged(&self, expected_texts: &[&str]) {
        assert_contains_all(&self.take_log(), expected_texts);
    }
}
