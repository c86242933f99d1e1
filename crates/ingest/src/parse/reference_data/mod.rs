//! Parsers for reference data: game logs, box scores, game lists and player lists.

pub(super) mod game_log;
mod game_rows;
pub(super) mod minutes;
mod name_columns;
pub(super) mod player_list;
pub(super) mod schedule;
pub(super) mod stat_columns;
pub(super) mod team_columns;
pub(super) mod validation;
