//! Standalone SVG charts, as displayed in notebooks.

mod canvas;
mod chart;
mod intervals;
mod rating_history;
mod rotation;
mod series;

pub use chart::Chart;
pub use intervals::{draw_rmse_differences, draw_top_ratings};
pub use rating_history::draw_rating_history;
pub use rotation::draw_rotation;
