//! Table headers and column lookup.

use std::{cell::RefCell, collections::BTreeSet};

use onfloor_core::{ColumnNames, ColumnRole};

use crate::error::{ParseCause, ParseError};

/// A column's index in a [`TableHeader`]. The default is an absent column, whose cells are empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ColumnIndex(pub(crate) usize);

impl Default for ColumnIndex {
    #[inline]
    fn default() -> Self {
        ColumnIndex(usize::MAX)
    }
}

impl ColumnIndex {
    /// Returns whether the header contains this column.
    #[inline]
    pub fn is_present(self) -> bool {
        self != ColumnIndex::default()
    }
}

/// A table's column names. Lookup ignores case, spaces and punctuation: `GAME_ID` matches `gameId`.
#[derive(Debug)]
pub struct TableHeader {
    names: Vec<String>,
    normalized_names: Vec<String>,
    /// The indices returned by lookups so far. The Parquet reader decodes only these columns.
    requested_indices: RefCell<BTreeSet<usize>>,
}

impl TableHeader {
    /// Creates a header from column `names`, which are trimmed.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> TableHeader {
        let names: Vec<String> = names.into_iter().map(|name| name.trim().into()).collect();
        TableHeader {
            normalized_names: names.iter().map(|name| normalize_name(name)).collect(),
            names,
            requested_indices: RefCell::default(),
        }
    }

    /// Returns the column of the first of the `|`-separated `aliases` that the header contains, or
    /// an absent column.
    pub fn find_column(&self, aliases: &str) -> ColumnIndex {
        self.find_named_column(aliases.split('|'))
    }

    /// Returns the column with `role`: the first that `columns` names for it, or else the first
    /// with a built-in name that `columns` gives to no other role.
    pub fn find_role(&self, columns: &ColumnNames, role: ColumnRole) -> ColumnIndex {
        let is_custom = |name: &str| {
            columns
                .iter_custom_names()
                .any(|custom_name| normalize_name(custom_name) == normalize_name(name))
        };
        let known_names = role
            .get_known_names()
            .iter()
            .filter(|name| !is_custom(name));
        self.find_named_column(columns.get_custom_names(role).iter().chain(known_names))
    }

    /// Returns the column of the first of `names` that the header contains, or an absent column.
    pub fn find_named_column(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> ColumnIndex {
        for name in names {
            let target = normalize_name(name.as_ref());
            let mut names = self.normalized_names.iter();
            if let Some(index) = names.position(|name| *name == target) {
                self.requested_indices.borrow_mut().insert(index);
                return ColumnIndex(index);
            }
        }
        ColumnIndex::default()
    }

    /// Returns whether the header contains any of the `|`-separated `aliases`.
    pub fn has_column(&self, aliases: &str) -> bool {
        self.find_column(aliases).is_present()
    }

    /// Returns the column of the first of the `|`-separated `aliases` that the header contains.
    ///
    /// # Errors
    ///
    /// Returns [`ParseCause::MissingColumn`] if the header contains none of them.
    pub fn require_column(&self, aliases: &str) -> Result<ColumnIndex, ParseError> {
        let column = self.find_column(aliases);
        if !column.is_present() {
            let aliases = aliases.split('|').map(String::from).collect();
            return Err(ParseCause::MissingColumn { aliases }.into());
        }
        Ok(column)
    }

    pub(crate) fn list_requested_indices(&self) -> Vec<usize> {
        self.requested_indices.borrow().iter().copied().collect()
    }

    pub(crate) fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Iterates over the names of the columns that no lookup has returned, except unnamed ones.
    pub fn iter_unread_names(&self) -> impl Iterator<Item = &str> {
        (0..self.names.len())
            .filter(|index| !self.requested_indices.borrow().contains(index))
            .map(|index| self.names[index].as_str())
            .filter(|name| !name.is_empty())
    }

    /// Returns the name of `column` as the file spells it.
    pub fn get_name(&self, column: ColumnIndex) -> Option<&str> {
        self.names.get(column.0).map(String::as_str)
    }

    #[inline]
    pub(crate) fn column_count(&self) -> usize {
        self.names.len()
    }
}

/// Keeps letters, digits and `%` in lower case. A name such as `+/-` is unchanged.
fn normalize_name(name: &str) -> String {
    let normalized: String = name
        .chars()
        .filter(|&character| character.is_alphanumeric() || character == '%')
        .flat_map(char::to_lowercase)
        .collect();
    if normalized.is_empty() {
        name.into()
    } else {
        normalized
    }
}
