//! Parsers for ESPN's tables, as hoopR and wehoop save them, and for its `summary` response.
//!
//! ESPN has its own ids for games, teams and players. In its plays, any one of a row's type, ids
//! and team can be wrong, so [`plays`] reads each row by its [`description`] first, and then
//! resolves the [`participants`], [`substitutions`] and [`stoppages`] from the entire game.

mod box_scores;
mod description;
pub(super) mod detect;
mod event_kind;
mod game_columns;
mod league_filter;
mod participants;
mod plays;
mod schedule;
mod shot_value;
mod stoppages;
mod substitutions;
pub(super) mod summary;
