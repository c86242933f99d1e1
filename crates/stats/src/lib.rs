//! Lineup, on/off and shot statistics, possession filters, and shrinkage estimates of lineups with
//! few possessions.
//!
//! ```
//! use onfloor_stats::{LineupFilter, TeamGames};
//!
//! let game = onfloor_sim::simulate_seasons(1, 1, 2, 1)[0].games[0].to_true_game();
//! let team = Some(game.header.teams.home);
//! let starter = game.stints[0].players.home[0];
//! let team_games = TeamGames::new(&[&game], &[starter]);
//!
//! let on_filter = LineupFilter { team, on: vec![starter], ..LineupFilter::default() };
//! let off_filter = LineupFilter { team, off: vec![starter], ..LineupFilter::default() };
//! let on_minutes = on_filter.compute_totals(&team_games).minutes();
//! let off_minutes = off_filter.compute_totals(&team_games).minutes();
//!
//! // The player's on-court and off-court stints partition the game.
//! assert!(on_minutes > 0.0 && off_minutes > 0.0);
//! assert!((on_minutes + off_minutes - game.header.seconds / 60.0).abs() < 1e-9);
//! ```

mod combinations;
mod game_filter;
mod int_range;
mod lineup_filter;
mod luck;
mod on_off;
mod possession_filter;
mod shots;
mod shrinkage;
mod team_games;
mod totals;
mod usage;
mod variance;

pub use combinations::{
    CombinationGroup, CombinationQuery, LineupRanking, PlayerCombination, rank_combinations,
};
pub use int_range::IntRange;
pub use lineup_filter::LineupFilter;
pub use luck::{LuckAdjustedTotals, NetRatingNoise, ShootingLuckModel};
pub use on_off::{OnOffCombination, OnOffSplit};
pub use possession_filter::PossessionFilter;
pub use shots::{ShotChart, ShotProfile, ZoneShotCounts};
pub use shrinkage::{LineupModel, LineupSettings, LineupStrength};
pub use team_games::TeamGames;
pub use totals::StintTotals;
