//! User-facing text that refers to request fields and commands without choosing their syntax.

use std::fmt;

/// A reference to a field of a request, such as `protocol`, optionally with a value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FieldRef {
    /// The field's name in `snake_case`.
    pub name: &'static str,
    /// The value that the text mentions, if any.
    pub value: FieldValue,
}

/// The value in a [`FieldRef`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum FieldValue {
    /// The text names the field alone.
    Unspecified,
    /// The field is a boolean set to true.
    Enabled,
    /// The field has this value.
    Text(String),
}

impl FieldRef {
    /// Refers to the field `name` alone.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            value: FieldValue::Unspecified,
        }
    }

    /// Refers to the boolean field `name` set to true.
    pub fn enabled(name: &'static str) -> Self {
        Self {
            name,
            value: FieldValue::Enabled,
        }
    }

    /// Refers to the field `name` set to `value`.
    pub fn with_value(name: &'static str, value: impl ToString) -> Self {
        Self {
            name,
            value: FieldValue::Text(value.to_string()),
        }
    }
}

/// A reference to a command, such as `verify` with `repair` enabled.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CommandRef {
    /// The command's name in `snake_case`.
    pub name: &'static str,
    /// The fields to run it with.
    pub fields: Vec<FieldRef>,
}

impl CommandRef {
    /// Refers to the command `name` with no fields.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            fields: Vec::new(),
        }
    }

    /// Returns `self` with `field` appended.
    pub fn with_field(mut self, field: FieldRef) -> Self {
        self.fields.push(field);
        self
    }
}

/// How a front end spells fields and commands. The provided methods use the library's own names.
pub trait MessageSyntax {
    /// Formats a reference to a request field.
    fn format_field(&self, field: &FieldRef) -> String {
        match &field.value {
            FieldValue::Unspecified => field.name.to_owned(),
            FieldValue::Enabled => format!("{}=true", field.name),
            FieldValue::Text(value) => format!("{}={value}", field.name),
        }
    }

    /// Formats a reference to a command.
    fn format_command(&self, command: &CommandRef) -> String {
        let fields: Vec<String> = command
            .fields
            .iter()
            .map(|field| self.format_field(field))
            .collect();
        format!("{}({})", command.name, fields.join(", "))
    }
}

struct LibrarySyntax;

impl MessageSyntax for LibrarySyntax {}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum MessageSegment {
    Text(String),
    Field(FieldRef),
    Command(CommandRef),
}

/// Text with references to request fields and commands. Build one with
/// [`message!`](crate::message!).
///
/// ```
/// use onfloor_core::{FieldRef, MessageSyntax, message};
///
/// struct CommandLine;
///
/// impl MessageSyntax for CommandLine {
///     fn format_field(&self, field: &FieldRef) -> String {
///         format!("--{}", field.name)
///     }
/// }
///
/// let message = message![FieldRef::new("seed"), format!(" must be below {}", 10)];
/// assert_eq!(message.to_string(), "`seed` must be below 10");
/// assert_eq!(message.render(&CommandLine), "`--seed` must be below 10");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Message(Vec<MessageSegment>);

impl Message {
    /// Appends text, a [`FieldRef`], a [`CommandRef`] or another message.
    pub fn push(&mut self, part: impl Into<Message>) {
        self.0.append(&mut part.into().0);
    }

    /// Returns whether the message has no text and no references.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Formats the message, with each reference spelled by `syntax` between backticks.
    pub fn render(&self, syntax: &dyn MessageSyntax) -> String {
        self.0
            .iter()
            .map(|segment| match segment {
                MessageSegment::Text(text) => text.clone(),
                MessageSegment::Field(field) => format!("`{}`", syntax.format_field(field)),
                MessageSegment::Command(command) => format!("`{}`", syntax.format_command(command)),
            })
            .collect()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(&LibrarySyntax))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        if text.is_empty() {
            Self::default()
        } else {
            Self(vec![MessageSegment::Text(text)])
        }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<FieldRef> for Message {
    fn from(field: FieldRef) -> Self {
        Self(vec![MessageSegment::Field(field)])
    }
}

impl From<CommandRef> for Message {
    fn from(command: CommandRef) -> Self {
        Self(vec![MessageSegment::Command(command)])
    }
}

/// Concatenates strings, [`FieldRef`]s, [`CommandRef`]s and messages into a [`Message`].
#[macro_export]
macro_rules! message {
    ($($part:expr),+ $(,)?) => {{
        let mut message = $crate::Message::default();
        $(message.push($part);)+
        message
    }};
}
