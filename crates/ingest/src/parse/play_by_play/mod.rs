//! The parts that all play-by-play parsers share.

pub(super) mod columns;
pub(super) mod event_types;
pub(super) mod feed_parser;
mod file_name;
pub(super) mod game_builder;
pub(super) mod game_collector;
pub(super) mod text;
