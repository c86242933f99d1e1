//! The result of an update.

use std::collections::BTreeMap;

use onfloor_core::{Diagnostic, GameHeader, GameId, Message, Severity};
use onfloor_io::ParseError;

/// How an update changed a game. If several variants apply, the first is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GameChange {
    /// The game was not in the store.
    New,
    /// The selected plays differ from the previously stored ones.
    Corrected,
    /// The same plays were solved again with other reference data, rules or corrections.
    Recomputed,
    /// The imported plays equal the stored ones.
    Unchanged,
    /// The stored version was retained, because it is better or from a preferred feed.
    EarlierRetained,
}

/// The changes, errors and diagnostics of one [`StoreUpdate`](super::StoreUpdate).
#[derive(Debug, Default)]
pub struct UpdateReport {
    /// The number of files that were imported.
    pub file_count: usize,
    /// The change and the current header of each game that was imported or solved again.
    pub games: BTreeMap<GameId, (GameChange, GameHeader)>,
    /// The last header of each game that is no longer stored.
    pub removed_games: BTreeMap<GameId, GameHeader>,
    /// The number of official game records in the imported files.
    pub official_game_count: usize,
    /// The number of player-list and biography rows in the imported files.
    pub listed_player_count: usize,
    /// The files and games that could not be parsed, or were rejected.
    pub errors: Vec<ParseError>,
    /// Warnings about input that was ignored, such as a worse version of a stored game.
    pub warnings: Vec<Diagnostic>,
    /// Notes about the migrations and repairs of the store's own files.
    pub repairs: Vec<Diagnostic>,
}

impl UpdateReport {
    /// Records `header` as current, with `change` or an earlier change that takes precedence.
    pub(super) fn record_change(&mut self, change: GameChange, header: GameHeader) {
        let change = match self.games.get(&header.id) {
            Some(&(earlier_change, _)) => earlier_change.min(change),
            None => change,
        };
        self.removed_games.remove(&header.id);
        self.games.insert(header.id.clone(), (change, header));
    }

    /// Returns whether files were requested and none could be imported.
    pub(super) fn has_only_errors(&self) -> bool {
        self.file_count == 0 && !self.errors.is_empty()
    }

    pub(super) fn add_repair(&mut self, message: impl Into<Message>) {
        self.repairs.push(Diagnostic::new(Severity::Note, message));
    }

    pub(super) fn add_warning(&mut self, message: impl Into<Message>) {
        self.warnings
            .push(Diagnostic::new(Severity::Warning, message));
    }

    /// Adds the game changes, errors and warnings of `shard_report`, which is the later of the two.
    pub(super) fn merge_shard_report(&mut self, shard_report: Self) {
        self.games
            .retain(|id, _| !shard_report.removed_games.contains_key(id));
        self.removed_games.extend(shard_report.removed_games);
        for (change, header) in shard_report.games.into_values() {
            self.record_change(change, header);
        }
        self.errors.extend(shard_report.errors);
        self.warnings.extend(shard_report.warnings);
    }
}
