//! English plurals for counts in text output.

/// Formats `count` with `noun` in the matching number: `1 game`, `2 games`.
pub fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
