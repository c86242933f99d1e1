//! A temporary store with a captured log, and assertions shared by the tests.

use std::{
    collections::BTreeMap,
    fmt::Debug,
    fs,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use onfloor_api::{ErrorKind, Observer, Result, Settings, Store};
use onfloor_core::{Date, Diagnostic};
use onfloor_publish::{PublishReport, PublishRequest, publish};
use onfloor_sim::{SimulatedSeason, feeds, reference_data};
use tempfile::TempDir;
use walkdir::WalkDir;

/// Limits the published models to three, which keeps the tests fast.
pub const MODELS_OVERRIDE: &str = "publish.models=['hier','ridge','forecast']";

#[derive(Default)]
struct LogCapture(Mutex<String>);

impl Observer for LogCapture {
    fn log(&self, diagnostic: &Diagnostic) {
        *self.0.lock().unwrap() += &format!("{}: {diagnostic}\n", diagnostic.severity);
    }
}

/// A temporary directory with a store in its subdirectory `store`.
pub struct PublishSandbox {
    directory: TempDir,
    log: Arc<LogCapture>,
}

impl PublishSandbox {
    pub fn new() -> Self {
        Self {
            directory: tempfile::tempdir().unwrap(),
            log: Arc::default(),
        }
    }

    /// Creates a sandbox whose store has the play-by-play, game logs and players of `seasons`.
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
                let game_log = reference_data::to_player_log_csv(games).unwrap();
                sandbox.write_file(&format!("in/plays_{season}.csv"), plays);
                sandbox.write_file(&format!("in/log_{season}.csv"), game_log);
            }
        }
        sandbox.ingest_path("in");
        sandbox
    }

    /// Opens the store with setting `overrides` such as `sampling.chains=4`.
    pub fn open_store(&self, overrides: &[&str]) -> Store {
        let overrides: Vec<String> = overrides.iter().map(ToString::to_string).collect();
        let settings = Settings::load(&[], &overrides).unwrap();
        Store::with_settings(self.resolve_path("store"), settings).with_observer(self.log.clone())
    }

    pub fn resolve_path(&self, relative_path: &str) -> PathBuf {
        self.directory.path().join(relative_path)
    }

    pub fn read_file(&self, relative_path: &str) -> String {
        fs::read_to_string(self.resolve_path(relative_path)).unwrap()
    }

    pub fn write_file(&self, relative_path: &str, content: impl AsRef<[u8]>) {
        let path = self.resolve_path(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn ingest_path(&self, relative_path: &str) {
        let request = [self.resolve_path(relative_path)].into();
        if let Some(error) = self.open_store(&[]).ingest(&request).unwrap().error {
            panic!("{error}\n{}", self.take_log());
        }
    }

    /// Publishes with [`MODELS_OVERRIDE`], and treats a partial failure as an error.
    pub fn publish(&self, request: &PublishRequest) -> Result<PublishReport> {
        publish(&self.open_store(&[MODELS_OVERRIDE]), request)?.into_result()
    }

    /// Returns the content and the modification time of every file under `relative_path`.
    pub fn snapshot_files(&self, relative_path: &str) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
        let root = self.resolve_path(relative_path);
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(&root).into_iter().flatten() {
            if entry.file_type().is_file() {
                let content = fs::read(entry.path()).unwrap();
                let modified = entry.metadata().unwrap().modified().unwrap();
                files.insert(
                    entry.path().strip_prefix(&root).unwrap().into(),
                    (content, modified),
                );
            }
        }
        files
    }

    /// Returns the content of every file under `relative_path`, and `None` for every directory.
    pub fn read_tree(&self, relative_path: &str) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let root = self.resolve_path(relative_path);
        WalkDir::new(&root)
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
            .map(|path| {
                (
                    path.strip_prefix(&root).unwrap().into(),
                    fs::read(&path).ok(),
                )
            })
            .collect()
    }

    fn take_log(&self) -> String {
        std::mem::take(&mut self.log.0.lock().unwrap())
    }

    /// Asserts that the log contains `expected`, and clears the log.
    #[track_caller]
    pub fn assert_logged(&self, expected: &str) {
        let log = self.take_log();
        assert!(log.contains(expected), "`{expected}` is not in:\n{log}");
    }
}

#[track_caller]
pub fn assert_error<T: Debug>(result: Result<T>, expected_kind: ErrorKind, expected_text: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), expected_kind, "{error}");
    assert!(error.to_string().contains(expected_text), "{error}");
}

/// Returns `seasons` without the games after `end_date`.
pub fn truncate_seasons(seasons: &[SimulatedSeason], end_date: Date) -> Vec<SimulatedSeason> {
    let mut seasons = seasons.to_vec();
    for season in &mut seasons {
        season
            .games
            .retain(|game| game.play_by_play.date <= Some(end_date));
    }
    seasons
}
