//! Parsers that turn files into games, official records and player lists.
//!
//! [`mod@file`] dispatches each document by format, and [`detect`] selects a parser by table
//! header. Each provider has a module: [`nba`], [`espn`] and [`basketball_geek`]. [`play_by_play`]
//! holds what their play-by-play parsers share, and [`reference_data`] parses provider-independent
//! tables.

mod basketball_geek;
mod detect;
mod error;
mod espn;
mod feeds;
mod file;
mod json;
mod nba;
mod parsed_file;
mod play_by_play;
mod reference_data;
mod table_parser;

pub use error::ContentError;
pub use feeds::get_feed_capabilities;
pub use file::{parse_file, parse_file_with_columns, parse_reader};
pub use parsed_file::{ParsedFile, PlayerRecord};
