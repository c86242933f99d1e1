//! The command `ingest`, which reads files into the store.

use std::{cmp::Reverse, collections::BTreeSet, path::PathBuf, sync::Arc};

use onfloor_core::{CommandRef, FieldRef, Message, RepairLevel, Severity, message};
use onfloor_io::pluralize;
use onfloor_store::{GameChange, ImportRequest, StoreUpdate, UpdateReport};

use super::audit::create_audit_error;
use crate::{
    error::{Error, PartialResult, Result},
    store::Store,
    tables::changes::build_changes_table,
};

/// The number of digits of a table's SHA-256 hash in its file name.
const TABLE_HASH_LENGTH: usize = 16;

/// The request of [`Store::ingest`].
#[derive(Debug, Clone, Default)]
pub struct IngestRequest {
    /// The files, directories and archives to read.
    pub paths: Vec<PathBuf>,
    /// Tables in memory, as CSV. Each is first saved in the store's directory `raw`, and is then
    /// ingested like any other file.
    pub tables: Vec<Arc<[u8]>>,
    /// The corrections and repairs that may be applied to these games.
    pub repair_level: RepairLevel,
    /// Whether a partial or rejected game is an error.
    pub strict: bool,
}

impl<T: IntoIterator<Item: Into<PathBuf>>> From<T> for IngestRequest {
    /// Requests `paths`, with corrections and repairs.
    fn from(paths: T) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

impl Store {
    /// Reads play-by-play and reference files into the store, which is created if necessary.
    ///
    /// A file that cannot be parsed is reported to the observer and in the result's `error`.
    /// Everything else is stored.
    ///
    /// # Errors
    /// Fails if the store cannot be updated, the settings conflict with its rules, a correction
    /// file is invalid, or this handle has a cutoff.
    pub fn ingest(&self, request: &IngestRequest) -> Result<PartialResult> {
        let ((), report) = self.apply_update(|update| {
            let mut paths = request.paths.clone();
            for csv in &request.tables {
                paths.push(self.save_table(csv)?);
            }
            let import = ImportRequest {
                repair_level: request.repair_level,
                ..ImportRequest::new(paths)
            };
            self.import_files(update, &import)
        })?;
        Ok(self.report_import(&report, request.strict))
    }

    /// Saves `csv` under its hash, so that the same table ingested twice is one input.
    fn save_table(&self, csv: &[u8]) -> Result<PathBuf> {
        let hash = onfloor_io::compute_sha256([csv]);
        let path = self
            .raw_directory()
            .join(format!("frames/{}.csv", &hash[..TABLE_HASH_LENGTH]));
        onfloor_io::write_atomically(&path, csv).map_err(|cause| Error::from_io(&path, cause))?;
        Ok(path)
    }

    /// Imports the files of `request` into `update`, and reports the progress.
    pub(crate) fn import_files(
        &self,
        update: &mut StoreUpdate<'_>,
        request: &ImportRequest,
    ) -> Result<()> {
        let task = self.observer.begin_task("reading");
        Ok(update.import_files(request, &|completed, total| {
            task.set_progress(completed, total)
        })?)
    }

    /// Logs the findings of the games that changed, worst first, and the update's warnings.
    pub(super) fn log_findings(&self, report: &UpdateReport) {
        let mut headers: Vec<_> = report
            .games
            .values()
            .filter(|(change, header)| *change < GameChange::Unchanged && header.has_findings())
            .map(|(_, header)| header)
            .collect();
        headers.sort_by_key(|header| Reverse(header.status));
        self.log_batch(
            Severity::Info,
            headers
                .iter()
                .map(|header| format!("{} {}: {}", header.status, header.id, header.reason)),
            message![
                "; see ",
                CommandRef::new("audit").with_field(FieldRef::with_value("report", "games"))
            ],
        );
        self.observer
            .log_batch(&report.warnings, &Message::default());
    }

    /// Logs the findings and the parse errors of `report`, and builds the command's result.
    pub(crate) fn report_import(&self, report: &UpdateReport, strict: bool) -> PartialResult {
        self.log_findings(report);
        for file_errors in report
            .errors
            .chunk_by(|left, right| left.file == right.file)
        {
            self.log_batch(
                Severity::Error,
                file_errors.iter().map(ToString::to_string),
                " of the same file",
            );
        }
        let rejected_files: BTreeSet<_> = report.errors.iter().map(|error| &error.file).collect();
        let error = if !rejected_files.is_empty() {
            Some(Error::InputsRejected {
                input_count: rejected_files.len(),
            })
        } else if strict {
            create_audit_error(
                report
                    .games
                    .values()
                    .filter(|(_, header)| header.has_failed_audit())
                    .count(),
            )
        } else {
            None
        };
        let caption = format!(
            "Read {}: side files told of {}, and player lists of {}.",
            pluralize(report.file_count, "file"),
            pluralize(report.official_game_count, "game"),
            pluralize(report.listed_player_count, "player")
        );
        PartialResult {
            value: build_changes_table(caption, report),
            error,
        }
    }
}
