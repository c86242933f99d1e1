//! A simulated league of players with known ratings. Its games have ground-truth stints and
//! possessions, and serialize to the formats of the real feeds.
//!
//! ```
//! use onfloor_core::Season;
//! use onfloor_sim::Simulation;
//!
//! // Four teams that play six games each.
//! let season = Simulation::new(7, Season::new_nba(2010), 4).simulate_season(6);
//! assert_eq!(season.games.len(), 12);
//! let csv = onfloor_sim::feeds::to_v2_csv(&season.games)?;
//! assert!(csv.starts_with(b"GAME_ID,EVENTNUM"));
//! # Ok::<(), csv::Error>(())
//! ```

mod csv_table;
pub mod feeds;
mod game;
mod game_simulator;
mod mutants;
mod player;
mod random;
pub mod reference_data;
mod simulation;
mod tarball;

pub use game::{SimulatedGame, TruePossession, TrueStint};
pub use mutants::iter_mutants;
pub use player::SimulatedPlayer;
pub use simulation::{SimulatedSeason, Simulation, is_simulated_id, simulate_seasons};
pub use tarball::build_tarball;
