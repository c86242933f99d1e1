//! A player's name in a row of a log or a player list.

use onfloor_core::{ColumnNames, ColumnRole};
use onfloor_io::{ColumnIndex, TableHeader, TableRow};

pub(super) struct NameColumns {
    full_name: ColumnIndex,
    first_name: ColumnIndex,
    last_name: ColumnIndex,
}

impl NameColumns {
    pub fn new(header: &TableHeader, columns: &ColumnNames) -> Self {
        NameColumns {
            full_name: header.find_role(columns, ColumnRole::Player),
            first_name: header.find_role(columns, ColumnRole::FirstName),
            last_name: header.find_role(columns, ColumnRole::LastName),
        }
    }

    pub fn is_present(&self) -> bool {
        self.full_name.is_present() || self.last_name.is_present()
    }

    /// Returns the full name with single spaces, and with the apostrophe that the league writes.
    pub fn format_name(&self, row: &TableRow<'_>) -> String {
        let parts = match row.text(self.full_name) {
            "" => [row.text(self.first_name), row.text(self.last_name)],
            full_name => [full_name, ""],
        };
        let words = parts
            .iter()
            .flat_map(|part| {
                part.split(|letter: char| letter.is_whitespace() || letter.is_control())
            })
            .filter(|word| !word.is_empty());
        Vec::from_iter(words).join(" ").replace('’', "'")
    }
}
