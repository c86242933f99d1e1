//! The static site. Its templates, style sheet and scripts are in the crate's `site` directory.
//!
//! Each season's pages are rendered first, independently of the other seasons, and are skipped if
//! they are cached. Each season yields a [`SeasonSummary`](season_summary::SeasonSummary), from
//! which the pages that span seasons are rendered.

mod build;
mod context;
mod convergence;
mod filters;
mod forecast_history;
mod game_row;
mod leaderboard;
mod output_directory;
mod pages;
mod percentiles;
mod player_index;
mod player_season_stats;
mod season;
mod season_summary;
mod templates;
mod writer;

pub use build::write_site;
pub use context::SiteContext;
pub use forecast_history::ForecastHistory;
