//! Model names that a command cannot use.

use onfloor_core::{CommandRef, FieldRef, Message, message};

use crate::suggestion::Suggestion;

/// A model name that a command cannot use. Its kind is
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument).
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum RegistryError {
    /// No built-in model has the name `model`.
    UnknownModel {
        model: String,
        suggestion: Suggestion,
    },
    /// The command needs player ratings, and `model` rates only teams.
    NoPlayerRatings { model: String },
    /// The command needs an online model, and `model` is a batch model.
    NotOnline { model: String },
}

impl RegistryError {
    /// Returns the message, for a front end to render in its own syntax.
    pub fn to_message(&self) -> Message {
        match self {
            Self::UnknownModel { model, suggestion } => {
                message![format!("there is no model `{model}`{suggestion}")]
            }
            Self::NoPlayerRatings { model } => message![
                format!("{model} rates teams, not players; use it with "),
                CommandRef::new("eval").with_field(FieldRef::with_value("protocol", "daily")),
                " or ",
                CommandRef::new("predict").with_field(FieldRef::with_value("model", model)),
            ],
            Self::NotOnline { model } => message![
                format!(
                    "{model} is not an online model, so it cannot predict games; fit it and pass \
                     the result as "
                ),
                FieldRef::new("ratings"),
            ],
        }
    }
}
