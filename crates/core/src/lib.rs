//! The domain types of onfloor: leagues, seasons, ids, the clock, events, stints and possessions.
//!
//! ```
//! use onfloor_core::{GameId, SeasonType};
//!
//! // Parsing restores the leading zeros that spreadsheets drop.
//! let game_id: GameId = "42200111".parse()?;
//! assert_eq!(game_id.as_str(), "0042200111");
//! assert_eq!(game_id.season().to_string(), "2022-23");
//! assert_eq!(game_id.season_type(), SeasonType::Playoffs);
//! # Ok::<(), onfloor_core::ParseValueError>(())
//! ```

mod box_score;
mod builtin;
pub mod calendar;
mod clock;
mod column_names;
mod diagnostic;
mod error;
mod event;
mod game;
mod game_header;
mod game_id;
mod game_identity;
mod home_away;
mod league;
mod message;
mod minutes;
pub mod names;
mod offense_defense;
mod official_record;
mod play;
mod play_by_play;
mod player;
mod player_id;
mod player_name_lookup;
mod possession;
mod season;
mod season_range;
mod season_type;
mod shot;
mod stint;
mod string_serde;
mod team;
mod team_table;
mod tenure;
mod timeline;

pub use box_score::{BoxScoreLine, Stat};
pub use clock::Clock;
pub use column_names::{ColumnNames, ColumnRole};
pub use compact_str::CompactString;
pub use diagnostic::{Diagnostic, DiagnosticCode, Severity};
pub use error::ParseValueError;
pub use event::{Event, EventKind, EventSubtype, ParticipantIndex};
pub use game::{Game, PlayerGame, group_by_season};
pub use game_header::{AuditStatus, GameHeader, RepairLevel, SourceFile};
pub use game_id::GameId;
pub use game_identity::GameIdentity;
pub use home_away::{HomeAway, Side};
pub use jiff::civil::Date;
pub use league::{League, LeagueId};
pub use message::{CommandRef, FieldRef, FieldValue, Message, MessageSyntax};
pub use minutes::{OfficialMinutes, TeamMinutes};
pub use offense_defense::{OffenseDefense, Phase};
pub use official_record::{OfficialGame, OfficialPlayer, OfficialTeam};
pub use play::{CountedPlay, PlayOutcome};
pub use play_by_play::{Feed, Participant, PlayByPlay};
pub use player::{Player, PlayerRegistry};
pub use player_id::PlayerId;
pub use player_name_lookup::PlayerNameLookup;
pub use possession::{Possession, PossessionStart, ShotCounts};
pub use season::Season;
pub use season_range::SeasonRange;
pub use season_type::SeasonType;
pub use shot::{ShotLocation, ShotZone};
pub use stint::{Lineup, LineupSource, Stint};
pub use team::Team;
pub use tenure::TeamTenures;
pub use timeline::{ScoringPlay, Shift};
