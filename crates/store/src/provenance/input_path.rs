//! How the manifest records where a file is.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// Formats `path` with `/` separators, so that a store can be moved between systems.
pub(crate) fn to_slash_path(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The two paths that identify a file. Moving the store alone changes `relative_path`, and moving
/// the project that contains both changes `path`, so a match of either is the same file.
#[derive(Debug, Clone, Default)]
pub(crate) struct InputPath {
    /// The absolute path, or `relative_path` if the file is in the store.
    pub path: String,
    /// The path relative to the store directory.
    pub relative_path: String,
}

impl InputPath {
    /// Locates `path`, which need not exist, relative to the store in `store_directory`.
    pub fn new(path: &Path, store_directory: &Path) -> Self {
        let absolute_path = resolve_directory_links(path);
        let store_directory = resolve_directory_links(store_directory);
        let relative_path = pathdiff::diff_paths(&absolute_path, &store_directory);
        let path = absolute_path.strip_prefix(&store_directory);
        Self {
            path: to_slash_path(path.unwrap_or(&absolute_path)),
            relative_path: to_slash_path(&relative_path.unwrap_or_default()),
        }
    }
}

/// Makes `path` absolute, and resolves symbolic links to directories. A link to a file is not
/// resolved, because it is a distinct input.
fn resolve_directory_links(path: &Path) -> PathBuf {
    let absolute_path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve_ancestor = |ancestor: &Path| {
        let directory = dunce::canonicalize(ancestor).ok()?;
        let remainder = absolute_path.strip_prefix(ancestor).ok()?;
        let components = directory.components().chain(remainder.components());
        directory.is_dir().then(|| components.collect())
    };
    let resolved_path = absolute_path.ancestors().find_map(resolve_ancestor);
    resolved_path.unwrap_or(absolute_path)
}
