//! Predicates on paths.

use std::path::{Component, Path};

/// Returns whether joining `path` to a directory yields a path inside that directory.
pub fn is_contained_path(path: &Path) -> bool {
    path.components()
        .all(|component| matches!(component, Component::Normal(_)))
}

/// Returns whether a directory or archive entry is a hidden, temporary, Markdown or system file.
pub fn is_ignored_file(path: &Path) -> bool {
    let file_name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    file_name.starts_with(['.', '~'])
        || file_name.ends_with(".md")
        || ["thumbs.db", "desktop.ini"].contains(&file_name.as_str())
}
