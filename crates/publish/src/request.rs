//! The parameters of one call to [`publish`](crate::publish).

use std::path::PathBuf;

use onfloor_core::Date;

/// The destination and extent of a publication.
#[derive(Debug, Clone)]
pub struct PublishRequest {
    /// The directory of the tables. The site is written to its subdirectory `site`.
    pub output_directory: PathBuf,
    /// Whether to compare the regenerated tables with the published ones instead of writing them.
    pub check: bool,
    /// The directory of the external ratings. Defaults to `ratings` in the store.
    pub ratings_directory: Option<PathBuf>,
    /// The file of betting lines. Defaults to the configured file in `ratings_directory`.
    pub lines_file: Option<PathBuf>,
    /// If not empty, only tables whose names start with one of these are generated, and no site.
    pub table_prefixes: Vec<String>,
    /// Whether to write the tables without the site.
    pub skip_site: bool,
    /// If set, games after this date are treated as absent from the store.
    pub end_date: Option<Date>,
    /// Whether to regenerate tables from less data than the manifest records, remove the published
    /// tables that cannot be regenerated, and omit the seasons below `publish.coverage_floor`.
    /// Otherwise each of these is an error.
    pub allow_less_data: bool,
}

impl PublishRequest {
    /// Creates a request to write every table and the site to `output_directory`.
    pub fn new(output_directory: impl Into<PathBuf>) -> Self {
        Self {
            output_directory: output_directory.into(),
            check: false,
            ratings_directory: None,
            lines_file: None,
            table_prefixes: Vec::new(),
            skip_site: false,
            end_date: None,
            allow_less_data: false,
        }
    }

    pub(crate) fn includes_site(&self) -> bool {
        !self.check && !self.skip_site && self.table_prefixes.is_empty()
    }

    pub(crate) fn includes_table(&self, table_name: &str) -> bool {
        self.table_prefixes.is_empty()
            || self
                .table_prefixes
                .iter()
                .any(|prefix| table_name.starts_with(prefix))
    }
}
