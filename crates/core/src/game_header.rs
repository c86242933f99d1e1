//! A game's identity, provenance and audit result.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use crate::{
    diagnostic::DiagnosticCode, game_id::GameId, home_away::HomeAway, play_by_play::Feed,
    team::Team,
};

/// The result of a game's audit, ordered from best to worst.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum AuditStatus {
    /// The stints account for every second and point.
    Accepted,
    /// The stints account for every second and point after an error in the feed was repaired.
    Repaired,
    /// Some periods or points are missing. The remaining stints are used.
    Partial,
    /// No stint is usable.
    Rejected,
}

/// The kinds of repair that may be applied to a game's events.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum RepairLevel {
    /// Both corrections and automatic repairs are applied.
    #[default]
    Full,
    /// Only automatic repairs are applied.
    NoCorrections,
    /// Neither is applied, so the feed's known errors remain.
    NoRepairs,
}

impl RepairLevel {
    /// Returns the level selected by two opt-out flags. `no_repairs` implies `no_corrections`.
    pub fn from_disabled_flags(no_corrections: bool, no_repairs: bool) -> Self {
        if no_repairs {
            Self::NoRepairs
        } else if no_corrections {
            Self::NoCorrections
        } else {
            Self::Full
        }
    }
}

/// The input file that a game was parsed from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SourceFile {
    /// The file's path, followed by the member name if the file is an archive.
    pub file: String,
    /// The SHA-256 checksum of the file on disk, in hexadecimal.
    pub sha256: String,
}

/// A game's identity, provenance and audit result.
#[derive(Debug, Clone, PartialEq)]
pub struct GameHeader {
    /// The game's id.
    pub id: GameId,
    /// The game's date, if known.
    pub date: Option<Date>,
    /// The home and away teams.
    pub teams: HomeAway<Team>,
    /// The official final score if it is known, and otherwise the feed's.
    pub score: HomeAway<u16>,
    /// The number of periods played.
    pub periods: u8,
    /// The game's length in seconds.
    pub seconds: f64,
    /// The audit result.
    pub status: AuditStatus,
    /// The audit's findings: dropped data, repairs and mismatches. Empty if there are none.
    pub reason: String,
    /// The distinct codes of those findings, in ascending order.
    pub finding_codes: Vec<DiagnosticCode>,
    /// The number of periods that have no stints.
    pub periods_dropped: u8,
    /// The number of seconds that no stint covers.
    pub seconds_lost: f64,
    /// The absolute difference between stint points and `score`, summed over both sides.
    pub points_lost: u16,
    /// The feed that the game was parsed from.
    pub feed: Feed,
    /// The file that the game was parsed from.
    pub source: SourceFile,
    /// The kinds of repair that were enabled.
    pub repair_level: RepairLevel,
    /// Whether the events reach the end of the game.
    pub finished: bool,
    /// A hash of the parsed events with their descriptions, independent of their file and rows.
    pub events_hash: String,
    /// A hash of the rules, reference data and corrections that the game was solved with.
    pub evidence_hash: String,
}

impl GameHeader {
    /// The text between two findings in `reason`.
    pub const FINDING_SEPARATOR: &str = "; ";

    /// Returns the fields that determine all of the game's rows, for comparisons and cache keys.
    pub fn compute_content_key(&self) -> impl PartialEq + Serialize {
        (
            &self.id,
            self.date,
            &self.events_hash,
            &self.evidence_hash,
            self.repair_level,
        )
    }

    /// Returns whether the audit has any finding about the game.
    pub fn has_findings(&self) -> bool {
        !self.reason.is_empty()
    }

    /// Iterates over the messages of the findings, most severe first.
    pub fn iter_finding_messages(&self) -> impl Iterator<Item = &str> {
        self.reason
            .split(Self::FINDING_SEPARATOR)
            .filter(|message| !message.is_empty())
    }

    /// Returns whether `status` is [`AuditStatus::Partial`] or [`AuditStatus::Rejected`].
    pub fn has_failed_audit(&self) -> bool {
        self.status >= AuditStatus::Partial
    }
}
