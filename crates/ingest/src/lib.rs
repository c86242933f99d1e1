//! Parses play-by-play and reference data, and reconstructs lineups and possessions.
//!
//! [`parse_file`] and [`parse_reader`] convert any supported file to games and official records.
//! [`solve_game`] then applies repairs, name resolution, the lineup search, attribution and
//! possession counting to one game, with the same code for every feed. This crate writes no files
//! and does not use the network.
//!
//! ```
//! use onfloor_ingest::{InputLimits, parse_reader};
//!
//! let limits = InputLimits::default();
//! let csv = "Game list\n\ngame_id;date;home;away\n22200001;18.10.2022;BOS;PHI\n";
//! let parsed = parse_reader("games.csv", csv.as_bytes(), &limits)?;
//! assert_eq!(parsed.official[0].id.as_str(), "0022200001");
//!
//! let error = parse_reader("response.json", &b"{}"[..], &limits).unwrap_err();
//! assert!(error.to_string().starts_with("response.json: the response is an empty"));
//! # Ok::<(), onfloor_io::ParseError>(())
//! ```

mod attribution;
mod capabilities;
mod completeness;
mod corrections;
mod limits;
mod lineups;
mod minutes_tolerance;
mod name_aliases;
mod name_index;
mod name_matching;
mod official_score;
mod order;
mod parse;
mod participants;
mod play;
mod player_evidence;
mod player_reconciliation;
mod player_set;
mod possessions;
mod roster;
mod rules;
mod running_score;
mod shot_locations;
mod shot_zones;
mod solve;
mod solve_inputs;
mod text_names;
mod three_point_repair;

pub use capabilities::{FeedCapabilities, PlayerIdScheme};
pub use completeness::{compute_verified_score, is_finished, is_nearly_finished};
pub use corrections::{Correction, CorrectionField};
pub use limits::InputLimits;
pub use lineups::LineupSegment;
pub use minutes_tolerance::MinutesTolerance;
pub use name_aliases::infer_name_aliases;
pub use name_index::{NameAlias, PlayerNameIndex};
pub use official_score::find_official_score;
pub use parse::{
    ContentError, ParsedFile, PlayerRecord, get_feed_capabilities, parse_file,
    parse_file_with_columns, parse_reader,
};
pub use play::Play;
pub use player_set::PlayerSet;
pub use possessions::PossessionSpan;
pub use roster::{RosterEntry, extract_roster_entries};
pub use rules::{CountingRules, RuleRangeError};
pub use shot_locations::fill_shot_locations;
pub use shot_zones::{ShotPosition, locate_shot};
pub use solve::{SolvedGame, solve_game};
pub use solve_inputs::SolveInputs;
pub use text_names::parse_rebounder_name;
