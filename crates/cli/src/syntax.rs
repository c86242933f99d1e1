//! Spells the request fields and commands in library messages as options and subcommands.

use onfloor_core::{CommandRef, FieldRef, FieldValue, MessageSyntax};

pub struct CommandLineSyntax;

impl MessageSyntax for CommandLineSyntax {
    fn format_field(&self, field: &FieldRef) -> String {
        let option = format!("--{}", field.name.replace('_', "-"));
        match &field.value {
            FieldValue::Unspecified | FieldValue::Enabled => option,
            FieldValue::Text(value) => format!("{option} {value}"),
        }
    }

    fn format_command(&self, command: &CommandRef) -> String {
        let mut words = vec!["onfloor".to_owned(), command.name.replace('_', "-")];
        words.extend(command.fields.iter().map(|field| self.format_field(field)));
        words.join(" ")
    }
}
