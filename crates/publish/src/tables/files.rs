//! Compares the regenerated files with those on disk, and writes the ones that differ.

use std::{collections::BTreeMap, fs, path::Path};

use crate::{error::PublishError, output::OutputTransaction};

const MAX_DIFF_LINES: usize = 30;

/// The text of each file, or `None` if it must not exist, by its path in the output directory.
pub type TableFiles = BTreeMap<String, Option<String>>;

/// A file that is missing, is obsolete or differs from its regenerated text.
struct StaleFile<'a> {
    relative_path: &'a str,
    published_text: Option<String>,
    regenerated_text: Option<&'a str>,
}

impl StaleFile<'_> {
    fn format_diff(&self) -> String {
        let path = self.relative_path;
        let Some(published_text) = &self.published_text else {
            return format!("{path} is not published\n");
        };
        let Some(regenerated_text) = self.regenerated_text else {
            return format!("{path} would be removed\n");
        };
        // In the manifest, the key of an input is at most four lines above its hash.
        let context_radius = if path.ends_with(".json") { 4 } else { 0 };
        let diff = similar::TextDiff::from_lines(published_text.as_str(), regenerated_text)
            .unified_diff()
            .context_radius(context_radius)
            .header(
                &format!("{path} (published)"),
                &format!("{path} (regenerated)"),
            )
            .to_string();
        let mut truncated: String = diff.split_inclusive('\n').take(MAX_DIFF_LINES).collect();
        let omitted_count = diff.lines().count().saturating_sub(MAX_DIFF_LINES);
        if omitted_count > 0 {
            truncated += &format!("... and {omitted_count} more lines\n");
        }
        truncated
    }
}

/// Returns the `files` that differ from those in `output_directory`, ignoring line endings.
fn find_stale_files<'a>(output_directory: &Path, files: &'a TableFiles) -> Vec<StaleFile<'a>> {
    files
        .iter()
        .map(|(relative_path, regenerated_text)| StaleFile {
            relative_path,
            published_text: fs::read(output_directory.join(relative_path))
                .ok()
                .map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n")),
            regenerated_text: regenerated_text.as_deref(),
        })
        .filter(|file| file.published_text.as_deref() != file.regenerated_text)
        .collect()
}

/// Returns a unified diff for each of `files` that differs from the one in `output_directory`.
pub fn diff_files(output_directory: &Path, files: &TableFiles) -> Vec<String> {
    find_stale_files(output_directory, files)
        .iter()
        .map(StaleFile::format_diff)
        .collect()
}

/// Adds the `files` that differ from the published ones to `transaction`, and returns their number.
pub fn write_files(
    transaction: &OutputTransaction,
    files: &TableFiles,
) -> Result<usize, PublishError> {
    let stale_files = find_stale_files(transaction.root(), files);
    for file in &stale_files {
        if let Some(text) = file.regenerated_text {
            transaction.write_file(file.relative_path.into(), text)?;
        } else {
            transaction.remove_file(file.relative_path.into());
        }
    }
    Ok(stale_files.len())
}
