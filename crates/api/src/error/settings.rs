//! Errors of settings and correction files.

use std::path::PathBuf;

use onfloor_core::{CommandRef, FieldRef, Message, message};

use super::kind::ErrorKind;
use crate::suggestion::Suggestion;

/// The layer that supplied a setting.
#[derive(Debug, Clone)]
pub enum SettingsOrigin {
    /// The defaults that are compiled into the library.
    BuiltIn,
    /// A TOML file.
    File(PathBuf),
    /// A `KEY=VALUE` assignment.
    Assignment(String),
}

impl SettingsOrigin {
    fn to_message(&self) -> Message {
        match self {
            Self::BuiltIn => "the built-in settings".into(),
            Self::File(path) => path.display().to_string().into(),
            Self::Assignment(assignment) => FieldRef::with_value("set", assignment).into(),
        }
    }
}

/// The reason that settings or corrections could not be loaded or applied.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum SettingsError {
    /// The text of `origin` is not valid TOML, or does not match the expected schema.
    InvalidToml {
        origin: SettingsOrigin,
        cause: Box<toml::de::Error>,
    },
    /// `assignment` contains no `=`.
    MalformedAssignment { assignment: String },
    /// `origin` sets the dotted `key`, which has no default.
    UnknownKey {
        origin: SettingsOrigin,
        key: String,
        suggestion: Suggestion,
    },
    /// A value has the wrong type. `section` is `None` for the settings of the batch models.
    InvalidType {
        section: Option<&'static str>,
        cause: Box<toml::de::Error>,
    },
    /// A value violates the constraint that `cause` states.
    OutOfRange {
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The store's games were solved with `rule` at `stored`, and the settings have `requested`.
    RuleConflict {
        rule: String,
        stored: String,
        requested: String,
    },
}

impl SettingsError {
    /// Returns the error's category.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::InvalidToml {
                origin: SettingsOrigin::File(_),
                ..
            } => ErrorKind::Input,
            _ => ErrorKind::InvalidArgument,
        }
    }

    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        match self {
            // The error's excerpt would show the re-quoted assignment, which nobody wrote.
            Self::InvalidToml {
                origin: origin @ SettingsOrigin::Assignment(_),
                cause,
            } => message![origin.to_message(), ": ", cause.message()],
            Self::InvalidToml { origin, cause } => {
                message![origin.to_message(), format!(": {cause}")]
            }
            Self::MalformedAssignment { assignment } => message![
                FieldRef::with_value("set", assignment),
                ": expected KEY=VALUE"
            ],
            Self::UnknownKey {
                origin,
                key,
                suggestion,
            } => message![
                origin.to_message(),
                format!(": there is no setting `{key}`{suggestion} ("),
                CommandRef::new("config"),
                " lists them)",
            ],
            Self::InvalidType { section, cause } => {
                let location = section.map_or_else(String::new, |name| format!(" in [{name}]"));
                let cause = cause.to_string().trim().replace('\n', " ");
                message![format!("invalid setting{location}: {cause}")]
            }
            Self::OutOfRange { cause } => message![cause.to_string()],
            Self::RuleConflict {
                rule,
                stored,
                requested,
            } => message![
                format!(
                    "this store's games are solved with {rule}={stored}, but the settings have \
                     {requested}; nothing was changed. To solve them all again, run "
                ),
                CommandRef::new("rules")
                    .with_field(FieldRef::enabled("change"))
                    .with_field(FieldRef::with_value("set", format!("{rule}={requested}"))),
            ],
        }
    }
}
