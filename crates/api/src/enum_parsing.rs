//! Parses enum variants regardless of letter case and word separator.

use std::str::FromStr;

/// Replaces the underscores in `name` with hyphens or, if it has none, the hyphens with
/// underscores. Column names use underscores, and option values use hyphens.
pub fn swap_separators(name: &str) -> String {
    if name.contains('_') {
        name.replace('_', "-")
    } else {
        name.replace('-', "_")
    }
}

/// Parses `name` in any letter case, with either hyphens or underscores between its words.
pub fn parse_enum<T: FromStr>(name: &str) -> Option<T> {
    let name = name.to_lowercase();
    name.parse()
        .or_else(|_| swap_separators(&name).parse())
        .ok()
}
