//! The summary that [`publish`](crate::publish) returns.

use std::{fmt, path::PathBuf};

use onfloor_io::pluralize;

/// The result of writing or checking the published files. `Display` prints a summary.
#[derive(Debug, Clone)]
pub struct PublishReport {
    /// The directory of the tables.
    pub output_directory: PathBuf,
    /// The number of tables that were regenerated.
    pub table_count: usize,
    /// The number of table and manifest files written or removed, or `None` for a check.
    pub changed_file_count: Option<usize>,
    /// For a check, a unified diff of each file that differs from its regenerated text.
    pub diffs: Vec<String>,
    /// The result of writing the site, if it was requested.
    pub site: Option<SiteReport>,
}

/// The result of writing the site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SiteReport {
    /// The number of HTML files. All games share one.
    pub page_count: usize,
    /// The number of files that were written or removed.
    pub changed_file_count: usize,
}

impl fmt::Display for PublishReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables = pluralize(self.table_count, "table");
        let directory = self.output_directory.display();
        if let Some(changed_file_count) = self.changed_file_count {
            let files = pluralize(changed_file_count, "file");
            writeln!(
                formatter,
                "{tables} regenerated in {directory}; {files} changed."
            )?;
        } else if self.diffs.is_empty() {
            writeln!(
                formatter,
                "{tables} in {directory} regenerated, and the same."
            )?;
        } else {
            formatter.write_str(&self.diffs.concat())?;
        }
        if let Some(site) = self.site {
            writeln!(
                formatter,
                "The site has {}, and {} changed; open {}",
                pluralize(site.page_count, "page"),
                pluralize(site.changed_file_count, "file"),
                self.output_directory.join("site/index.html").display()
            )?;
        }
        Ok(())
    }
}
