//! The one type for findings, warnings and notes.

use std::fmt;

use crate::message::Message;

/// How serious a [`Diagnostic`] is, in increasing order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// Progress information.
    Info,
    /// A fact that helps to interpret the result. Nothing was changed or lost.
    Note,
    /// An error in the input was repaired. Nothing was lost.
    Repair,
    /// Data is missing or was skipped, so the result is incomplete.
    Warning,
    /// A unit of work failed, such as one game or one file.
    Error,
}

/// Identifies the diagnostics that code branches on, so that it never matches message text.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum DiagnosticCode {
    /// The plays are between other teams than the game with this id.
    GameIdConflict,
    /// A correction does not apply to its event, or does not change it.
    IneffectiveCorrection,
}

/// A finding about a game, a file or a command that does not stop the work.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// Its machine-readable identity, if code branches on it.
    pub code: Option<DiagnosticCode>,
    /// What was found.
    pub message: Message,
    /// For a finding about a game, the index of the nearest event in the plays as parsed.
    pub event_index: Option<usize>,
    /// What the user can do about it. Empty if no action is needed.
    pub advice: Message,
}

impl Diagnostic {
    /// Creates a diagnostic with no code, event index or advice.
    pub fn new(severity: Severity, message: impl Into<Message>) -> Self {
        Self {
            severity,
            code: None,
            message: message.into(),
            event_index: None,
            advice: Message::default(),
        }
    }

    /// Returns `self` identified by `code`.
    pub fn with_code(self, code: DiagnosticCode) -> Self {
        Self {
            code: Some(code),
            ..self
        }
    }

    /// Returns `self` located at `event_index`.
    pub fn with_event_index(self, event_index: Option<usize>) -> Self {
        Self {
            event_index,
            ..self
        }
    }

    /// Returns `self` with `advice`.
    pub fn with_advice(self, advice: impl Into<Message>) -> Self {
        Self {
            advice: advice.into(),
            ..self
        }
    }

    /// Returns the message followed by the advice, if there is any.
    pub fn to_message(&self) -> Message {
        let mut message = self.message.clone();
        if !self.advice.is_empty() {
            message.push("; ");
            message.push(self.advice.clone());
        }
        message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_message().fmt(formatter)
    }
}
