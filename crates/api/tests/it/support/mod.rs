//! Fixtures and assertions shared by the test modules.

mod assertions;
mod json_rows;
mod mock_server;
mod requests;
mod sandbox;
mod simulation;

pub use assertions::{assert_close, assert_contains_all, assert_error};
pub use json_rows::{
    find_player_row, find_pooled_row, get_number, sum_column, sum_rating_components, to_rows,
};
pub use mock_server::{MockResponse, MockServer};
pub use requests::{
    create_daily_eval_request, create_fitting, create_matchup_prediction_request, select_seasons,
    select_until,
};
pub use sandbox::ApiSandbox;
pub use simulation::{
    collect_lineup_intervals, format_player_lines, inflate_home_score, simulate_wnba_season,
    truncate_seasons,
};
