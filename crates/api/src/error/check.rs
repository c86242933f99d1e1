//! Checks that failed after a command completed.

use std::path::PathBuf;

use onfloor_core::{CommandRef, FieldRef, Message, message};
use onfloor_io::pluralize;

/// A failed check. Its kind is [`Check`](crate::ErrorKind::Check).
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum CheckError {
    /// `game_count` games are partial, rejected or missing.
    AuditFailed { game_count: usize },
    /// `game_count` games that the schedule lists as played or overdue are not in the store.
    GamesMissing { game_count: usize },
    /// Verification of `store_directory` found `problem_count` damaged files or lost records.
    VerificationFailed {
        store_directory: PathBuf,
        problem_count: usize,
    },
}

impl CheckError {
    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        match self {
            Self::AuditFailed { game_count } => message![
                format!("{} failed the audit; ", pluralize(*game_count, "game")),
                CommandRef::new("audit").with_field(FieldRef::with_value("game", "ID")),
                " shows the findings",
            ],
            Self::GamesMissing { game_count } => message![format!(
                "the store is missing {} that the schedule lists as played or overdue",
                pluralize(*game_count, "game")
            )],
            Self::VerificationFailed {
                store_directory,
                problem_count,
            } => message![format!(
                "verification failed: {} (missing, corrupt or unexpected files) in {}",
                pluralize(*problem_count, "problem"),
                store_directory.display()
            )],
        }
    }
}
