//! The errors specific to publishing and to the demo.

use std::{
    io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use onfloor_api::{ErrorKind, ExtensionError};
use onfloor_core::{CommandRef, FieldRef, Message, Season, message};
use onfloor_io::pluralize;

use crate::data_loss::DataLoss;

/// An error of [`publish`](crate::publish) or of the demo, which return it wrapped in
/// [`onfloor_api::Error::Extension`].
#[derive(Debug, thiserror::Error)]
#[error("{}", self.to_message())]
#[expect(missing_docs, reason = "each variant documents its fields")]
pub enum PublishError {
    /// No regular-season game passed the audit and the coverage floor.
    NoPublishableGames,
    /// No season has a fit of `model_name`, the model that the site's pages display.
    SiteModelNotFitted { model_name: String },
    /// The file or directory at `path` could not be read or written.
    Io { path: PathBuf, cause: io::Error },
    /// The manifest at `path` could not be deserialized.
    InvalidManifest {
        path: PathBuf,
        cause: serde_json::Error,
    },
    /// The site needs `relative_path`, where `site_directory` has a file of unknown origin.
    UnmanagedSiteFile {
        site_directory: PathBuf,
        relative_path: String,
    },
    /// The template `template_name` could not be compiled or rendered.
    Template {
        template_name: &'static str,
        cause: minijinja::Error,
    },
    /// The content of the file `relative_path` could not be serialized as JSON.
    Serialization {
        relative_path: String,
        cause: serde_json::Error,
    },
    /// A check found `file_count` files in `output_directory` that would change.
    StaleFiles {
        output_directory: PathBuf,
        file_count: usize,
    },
    /// A check found that a process was killed while it committed to `output_directory`.
    UnfinishedCommit { output_directory: PathBuf },
    /// The table `table_name` could not be computed, for a reason other than too few games.
    TableFailed {
        table_name: String,
        cause: Box<onfloor_api::Error>,
    },
    /// No table whose name starts with `prefix` can be generated. `reason` is that of the first
    /// such table, if one is configured.
    NoMatchingTable {
        prefix: String,
        reason: Option<Message>,
    },
    /// The published tables were generated from more data than is available now.
    LessData { loss: DataLoss },
    /// The request does not select `unselected_count` published tables, whose manifest has other
    /// values of `changed_keys`.
    MixedSettings {
        changed_keys: Vec<String>,
        unselected_count: usize,
    },
    /// The `shares` of these seasons' time that have known lineups are below `floor`.
    LowCoverage {
        shares: Vec<(Season, f64)>,
        floor: f64,
    },
    /// The demo's `season_count` is outside `valid_range`.
    InvalidSeasonCount {
        season_count: u8,
        valid_range: RangeInclusive<u8>,
    },
    /// The demo's `output_directory` is not empty and was not created by a demo.
    DemoDirectoryNotEmpty { output_directory: PathBuf },
    /// The store at `store_directory`, which the demo would replace, has real data.
    DemoStoreHasRealData { store_directory: PathBuf },
}

impl PublishError {
    pub(crate) fn from_io(path: &Path, cause: io::Error) -> Self {
        Self::Io {
            path: path.into(),
            cause,
        }
    }
}

impl ExtensionError for PublishError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::InvalidSeasonCount { .. } => ErrorKind::InvalidArgument,
            Self::NoPublishableGames | Self::SiteModelNotFitted { .. } => ErrorKind::NoData,
            Self::Io { .. }
            | Self::InvalidManifest { .. }
            | Self::UnmanagedSiteFile { .. }
            | Self::Template { .. }
            | Self::Serialization { .. }
            | Self::DemoDirectoryNotEmpty { .. }
            | Self::DemoStoreHasRealData { .. } => ErrorKind::Store,
            Self::TableFailed { cause, .. } => cause.kind(),
            Self::StaleFiles { .. }
            | Self::UnfinishedCommit { .. }
            | Self::NoMatchingTable { .. }
            | Self::LessData { .. }
            | Self::MixedSettings { .. }
            | Self::LowCoverage { .. } => ErrorKind::Check,
        }
    }

    fn to_message(&self) -> Message {
        match self {
            Self::NoPublishableGames => "there is no regular season to publish".into(),
            Self::SiteModelNotFitted { model_name } => message![
                format!(
                    "no season has a fit of {model_name} (publish.site_model) for the site; use "
                ),
                FieldRef::enabled("no_site"),
            ],
            Self::Io { path, cause } => format!("{}: {cause}", path.display()).into(),
            Self::InvalidManifest { path, cause } => message![format!(
                "{}: invalid manifest ({cause}); restore or delete the file",
                path.display()
            )],
            Self::UnmanagedSiteFile {
                site_directory,
                relative_path,
            } => message![
                format!(
                    "{} contains {relative_path}, which onfloor did not write; move it, or use ",
                    site_directory.display()
                ),
                FieldRef::enabled("no_site"),
            ],
            Self::Template {
                template_name,
                cause,
            } => format!("cannot render the template {template_name}: {cause:#}").into(),
            Self::Serialization {
                relative_path,
                cause,
            } => format!("cannot serialize {relative_path}: {cause}").into(),
            Self::StaleFiles {
                output_directory,
                file_count,
            } => message![
                format!(
                    "{} in {} would change; ",
                    pluralize(*file_count, "file"),
                    output_directory.display()
                ),
                CommandRef::new("publish"),
                " rewrites them",
            ],
            Self::UnfinishedCommit { output_directory } => message![
                format!(
                    "a publication to {} was interrupted; ",
                    output_directory.display()
                ),
                CommandRef::new("publish"),
                " repairs the directory",
            ],
            Self::TableFailed { table_name, cause } => {
                message![
                    format!("cannot generate {table_name}: "),
                    cause.to_message()
                ]
            }
            Self::NoMatchingTable { prefix, reason } => message![
                FieldRef::with_value("only", prefix),
                " selects no table that can be generated: ",
                reason
                    .clone()
                    .unwrap_or_else(|| "no table's name starts with that".into()),
            ],
            Self::LessData { loss } => message![
                "the published tables have more data than is available now, so nothing was \
                 changed:",
                loss.format_lines(),
                "\nRestore that data, or publish without it with ",
                FieldRef::enabled("allow_less_data"),
            ],
            Self::MixedSettings {
                changed_keys,
                unselected_count,
            } => message![
                FieldRef::new("only"),
                format!(
                    " would leave {} generated with another {} than the manifest would record; \
                     publish every table, or to another directory",
                    pluralize(*unselected_count, "table"),
                    changed_keys.join(", ")
                ),
            ],
            Self::LowCoverage { shares, floor } => {
                let descriptions: Vec<String> = shares
                    .iter()
                    .map(|(season, share)| format!("{season} has {:.1}%", 100.0 * share))
                    .collect();
                message![
                    format!(
                        "{} refused for coverage below {:.1}% (publish.coverage_floor), so \
                         nothing was changed: {}; ",
                        pluralize(shares.len(), "season"),
                        100.0 * floor,
                        descriptions.join(", ")
                    ),
                    CommandRef::new("audit"),
                    " lists the causes, and ",
                    FieldRef::enabled("allow_less_data"),
                    " publishes the other seasons",
                ]
            }
            Self::InvalidSeasonCount {
                season_count,
                valid_range,
            } => message![
                FieldRef::new("years"),
                format!(
                    " must be from {} to {}, not {season_count}",
                    valid_range.start(),
                    valid_range.end()
                ),
            ],
            Self::DemoDirectoryNotEmpty { output_directory } => message![
                format!(
                    "{} contains files that no demo wrote; name an empty directory with ",
                    output_directory.display()
                ),
                FieldRef::new("out"),
            ],
            Self::DemoStoreHasRealData { store_directory } => message![
                format!(
                    "{} contains data that is not simulated, and was not modified; name another \
                     directory with ",
                    store_directory.display()
                ),
                FieldRef::new("out"),
            ],
        }
    }
}

impl From<PublishError> for onfloor_api::Error {
    fn from(error: PublishError) -> Self {
        Self::Extension(Box::new(error))
    }
}
