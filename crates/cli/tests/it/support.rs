use std::{fs, path::PathBuf, process::Command};

use onfloor_core::Game;
use onfloor_sim::{SimulatedSeason, feeds, reference_data};
use onfloor_stints::Projection;
use onfloor_store::StoreReader;
use serde_json::Value;

/// A temporary working directory for the binary, which uses the default store path.
pub struct CliSandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct CommandOutput {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

impl CommandOutput {
    #[track_caller]
    pub fn assert_success(self) -> Self {
        assert_eq!(self.exit_code, 0, "{self:#?}");
        self
    }

    /// Asserts the exit code, and that the output contains every one of `expected_texts`.
    #[track_caller]
    pub fn assert_failure(self, expected_exit_code: i32, expected_texts: &[&str]) {
        assert_eq!(self.exit_code, expected_exit_code, "{self:#?}");
        self.assert_contains(expected_texts);
    }

    #[track_caller]
    pub fn assert_contains(self, expected_texts: &[&str]) {
        for text in expected_texts {
            assert!(
                self.stderr.contains(text) || self.stdout.contains(text),
                "no `{text}` in {self:#?}"
            );
        }
    }
}

impl CliSandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Creates a sandbox whose store has the plays and reference data of `seasons`.
    pub fn from_seasons(seasons: &[SimulatedSeason]) -> Self {
        let sandbox = Self::new();
        for SimulatedSeason {
            season,
            games,
            players,
        } in seasons
        {
            for (name, contents) in [
                ("plays", feeds::to_v2_csv(games)),
                ("log", reference_data::to_player_log_csv(games)),
                ("players", reference_data::to_player_list_csv(players)),
            ] {
                sandbox.write_file(&format!("in/{name}_{season}.csv"), contents.unwrap());
            }
        }
        sandbox.run_command("ingest in").assert_success();
        sandbox
    }

    pub fn resolve_path(&self, relative_path: &str) -> PathBuf {
        self.0.path().join(relative_path)
    }

    pub fn write_file(&self, relative_path: &str, contents: impl AsRef<[u8]>) {
        let path = self.resolve_path(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read_file(&self, relative_path: &str) -> String {
        fs::read_to_string(self.resolve_path(relative_path)).unwrap()
    }

    /// Splits `arguments` at whitespace. `·` stands for a space within an argument.
    pub fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_onfloor"));
        command
            .args(
                arguments
                    .split_whitespace()
                    .map(|argument| argument.replace('·', " ")),
            )
            .current_dir(self.0.path())
            .env_remove("ONFLOOR_STORE")
            .env_remove("ONFLOOR_CONFIG")
            .env_remove("ONFLOOR_RATINGS");
        command
    }

    pub fn run_command(&self, arguments: &str) -> CommandOutput {
        let output = self.build_command(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!stderr.contains("panicked"), "{stderr}");
        CommandOutput {
            exit_code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr,
        }
    }

    #[track_caller]
    pub fn query_rows(&self, arguments: &str) -> Vec<Value> {
        let output = self.run_command(&format!("{arguments} --format json"));
        serde_json::from_str(&output.assert_success().stdout).unwrap()
    }

    pub fn load_games(&self) -> Vec<Game> {
        let reader = StoreReader::open(&self.resolve_path("onfloor-store")).unwrap();
        reader
            .load_games(|_| true, Projection::ALL_EXCEPT_PLAYS)
            .unwrap()
    }
}
