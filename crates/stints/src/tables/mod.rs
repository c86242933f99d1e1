//! The Parquet schemas, writers and readers.
//!
//! A `build_*_table` function converts domain values to an Arrow record batch, which
//! [`encode_parquet`] serializes. A `read_*` function converts the bytes of a Parquet file back
//! to domain values, and decodes only the columns that it needs.
//!
//! ```
//! use onfloor_core::{Player, PlayerId, PlayerRegistry};
//! use onfloor_stints::tables::{build_players_table, encode_parquet, read_players};
//!
//! let mut players = PlayerRegistry::default();
//! players.merge_player(Player::new(PlayerId(203_999), "Nikola Jokić"));
//! let bytes = encode_parquet(&build_players_table(&players))?;
//! assert_eq!(read_players(bytes)?, players);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decoder;
mod encoder;
mod error;
mod event_queries;
mod event_reader;
mod event_writer;
mod game_rows;
mod games;
mod official;
mod play_index;
mod player_games;
mod players;
mod possessions;
mod projection;
mod rosters;
mod stints;
mod version;

pub use decoder::{ParquetTable, get_home_away_columns};
pub use encoder::encode_parquet;
pub use error::TableError;
pub use event_queries::{read_rebounder_names, read_scoring_plays};
pub use event_reader::{EventKey, EventLog, read_event_logs};
pub use event_writer::{build_events_table, build_fingerprinted_events_table};
pub use games::{build_games_table, read_games};
pub use official::{
    OfficialRecord, OfficialSchema, build_official_tables, read_official_games,
    read_official_players, read_official_teams,
};
pub use play_index::{build_play_index_table, read_play_index};
pub use player_games::{build_player_games_table, read_player_games};
pub use players::{add_player_columns, build_players_table, create_player_reader, read_players};
pub use possessions::{build_possessions_table, read_possessions};
pub use projection::Projection;
pub use rosters::{add_roster_columns, build_rosters_table, create_roster_reader, read_rosters};
pub use stints::{build_stints_table, read_stints};
pub use version::FORMAT_VERSION;
