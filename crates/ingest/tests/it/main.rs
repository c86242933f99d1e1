//! The readers and the lineup engine, on games written a few rows at a time and on simulated ones.

mod espn;
mod files;
mod game_builder;
mod lineups;
mod mutants;
mod name_index;
mod player_reconciliation;
mod possessions;
mod reference_data;
mod schedules;
mod shot_locations;
mod support;
