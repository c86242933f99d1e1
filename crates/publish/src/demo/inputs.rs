//! Simulates a league and writes it in the formats of real input files.

use onfloor_api::{Result, Store, extension::ExtensionStore};
use onfloor_core::LeagueId;
use onfloor_io::write_atomically;
use onfloor_sim::{SimulatedPlayer, Simulation, feeds, reference_data};

use super::{cleanup::remove_previous_demo, request::DemoRequest};
use crate::error::PublishError;

/// The file that identifies a directory as a demo's output, which a later demo may replace.
const MARKER_FILE_NAME: &str = "SIMULATED.md";
const MARKER_TEXT: &str = "The league here is simulated, and `onfloor demo` replaces it.\n";
const TEAM_COUNT: usize = 30;

/// Writes the input files of a simulated league to `raw` in `request.output_directory`. Only the
/// settings and the observer of `store` are used.
///
/// # Errors
/// Fails if `request.season_count` is not from 1 to 50, if the directory contains anything that is
/// not a previous demo's output, or if a file cannot be written.
pub fn write_demo_inputs(store: &Store, request: &DemoRequest) -> Result<()> {
    request.validate_season_count(1)?;
    simulate_league(&ExtensionStore::new(store.clone()), request)?;
    Ok(())
}

/// Writes the input files of every season, and returns the players of the last.
pub fn simulate_league(
    store: &ExtensionStore,
    request: &DemoRequest,
) -> Result<Vec<SimulatedPlayer>> {
    prepare_output_directory(store, request)?;
    let seasons = request.seasons();
    let games_per_team = LeagueId::NBA.current_rules().games_per_team;
    let task = store.begin_task("simulating");
    let mut simulation = Simulation::new(request.seed, seasons.first, TEAM_COUNT);
    let mut players = Vec::new();
    for (completed_count, season) in (1..).zip(seasons.iter()) {
        let simulated = simulation.simulate_season(games_per_team.into());
        let contents = [
            feeds::to_v2_csv(&simulated.games),
            reference_data::to_player_log_csv(&simulated.games),
            reference_data::to_player_list_csv(&simulated.players),
        ];
        for (path, content) in request.list_input_paths(season).iter().zip(contents) {
            let bytes = content.map_err(|cause| PublishError::from_io(path, cause.into()))?;
            write_atomically(path, &bytes).map_err(|cause| PublishError::from_io(path, cause))?;
        }
        players = simulated.players;
        task.set_progress(completed_count, request.season_count.into());
    }
    Ok(players)
}

fn prepare_output_directory(store: &ExtensionStore, request: &DemoRequest) -> Result<()> {
    let directory = &request.output_directory;
    let marker_path = directory.join(MARKER_FILE_NAME);
    if marker_path.exists() {
        remove_previous_demo(store, request)?;
    } else if directory
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some())
    {
        let output_directory = directory.clone();
        return Err(PublishError::DemoDirectoryNotEmpty { output_directory }.into());
    }
    write_atomically(&marker_path, MARKER_TEXT.as_bytes())
        .map_err(|cause| PublishError::from_io(&marker_path, cause).into())
}
