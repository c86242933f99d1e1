//! Tables and settings for these tests.

use onfloor_core::ColumnNames;

use crate::{Settings, UserTable};

pub fn create_table(text: impl AsRef<[u8]>) -> UserTable {
    UserTable::Csv {
        name: "file".into(),
        text: text.as_ref().into(),
    }
}

/// Returns the column names after `assignments`, such as `net=rating`, to keys of `[columns]`.
pub fn load_columns(assignments: &[&str]) -> ColumnNames {
    if assignments.is_empty() {
        return ColumnNames::default();
    }
    let assignments = Vec::from_iter(assignments.iter().map(|text| format!("columns.{text}")));
    Settings::load(&[], &assignments).unwrap().columns
}
