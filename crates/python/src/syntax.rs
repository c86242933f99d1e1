//! Spells the request fields and commands in library messages as keywords and method calls.

use onfloor_core::{CommandRef, FieldRef, FieldValue, MessageSyntax};

pub struct PythonSyntax;

impl MessageSyntax for PythonSyntax {
    fn format_field(&self, field: &FieldRef) -> String {
        let keyword = match field.name {
            "from" => "from_",
            "with" => "with_",
            // The store directory is the first argument of `Store`.
            "store" => "path",
            name => name,
        };
        match &field.value {
            FieldValue::Unspecified => keyword.to_owned(),
            FieldValue::Enabled => format!("{keyword}=True"),
            FieldValue::Text(value) if value.parse::<i64>().is_ok() && !value.starts_with('0') => {
                format!("{keyword}={value}")
            }
            FieldValue::Text(value) => format!("{keyword}={value:?}"),
        }
    }

    fn format_command(&self, command: &CommandRef) -> String {
        let method = if command.name == "eval" {
            "evaluate"
        } else {
            command.name
        };
        let arguments: Vec<String> = command
            .fields
            .iter()
            .map(|field| self.format_field(field))
            .collect();
        format!("store.{method}({})", arguments.join(", "))
    }
}
