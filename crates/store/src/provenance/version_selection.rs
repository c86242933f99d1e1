//! Selects the version of a game that the tables are built from.

use std::cmp::Reverse;

use onfloor_core::{AuditStatus, GameHeader, GameIdentity, OfficialGame};
use onfloor_stints::AuditedGame;

use super::game_version::GameVersion;

/// The result of solving the versions of a game that share one fingerprint.
pub(crate) struct SolvedVersion {
    /// The latest ingested of those versions.
    pub version: GameVersion,
    pub audited: AuditedGame,
    /// The position of the first ingested one.
    pub first_order: Option<usize>,
    /// Whether any is from a newly ingested input.
    pub is_new: bool,
    /// Whether the stored game was built from them before.
    pub was_selected: bool,
}

impl SolvedVersion {
    pub fn header(&self) -> &GameHeader {
        &self.audited.game.header
    }

    /// Returns the number of plays after deduplication.
    pub fn play_count(&self) -> usize {
        self.audited.solved.plays.len()
    }

    /// Returns whether `other` is from the same feed and `self` has under 90% as many plays, as
    /// when a file omits one event type.
    pub fn is_sparser_than(&self, other: &Self) -> bool {
        self.version.feed == other.version.feed && 10 * self.play_count() < 9 * other.play_count()
    }
}

/// Returns the index of the best of `candidates`. The last wins a tie.
///
/// Candidates can be different games with one id. Only those compatible with a reference candidate
/// are eligible: the one with the score of `official`, or else the first ingested, so that a later
/// file can correct a game but cannot replace it with another.
pub(crate) fn select_version(
    candidates: &[SolvedVersion],
    official: Option<&OfficialGame>,
) -> usize {
    let official = official.filter(|_| candidates.len() > 1);
    let official_identity = official.map(GameIdentity::from_official);
    let reference = candidates.iter().max_by_key(|candidate| {
        let has_official_score = official_identity
            .as_ref()
            .is_some_and(|identity| identity.has_same_score(&candidate.version.to_identity()));
        let is_usable = candidate.header().status != AuditStatus::Rejected;
        (
            is_usable,
            has_official_score,
            Reverse(candidate.first_order),
        )
    });
    let eligible = candidates.iter().enumerate().filter(|(_, candidate)| {
        reference.is_some_and(|reference| !candidate.version.conflicts_with(&reference.version))
    });
    let best = eligible.clone().max_by_key(|(_, candidate)| {
        let header = candidate.header();
        let is_sparse = eligible
            .clone()
            .any(|(_, other)| candidate.is_sparser_than(other));
        // The preferred feed outranks the absence of repairs, since every feed needs routine ones.
        (
            header.status != AuditStatus::Rejected,
            header.finished,
            header.status <= AuditStatus::Repaired,
            Reverse((header.seconds_lost as u64, header.points_lost, is_sparse)),
            header.feed,
            Reverse(header.status),
        )
    });
    best.map_or(0, |(index, _)| index)
}
