//! The command `verify`, which checks every file of the store and optionally repairs it.

use onfloor_io::pluralize;
use onfloor_render::TableBuilder;
use onfloor_store::{CheckLevel, InputFile, IntegrityProblemKind, StoreError};
use rayon::prelude::*;

use crate::{
    error::{CheckError, Error, PartialResult, Result},
    store::Store,
};

/// One row of the table of problems.
struct ProblemRow {
    file: String,
    problem: String,
    remedy: &'static str,
}

impl Store {
    /// Reads every file of the store, and lists those that are missing, corrupt or unexpected.
    ///
    /// With `repair`, it first rebuilds the tables and quarantines the unexpected files, and lists
    /// the remaining problems. The result has a [`CheckError`] if any remain.
    ///
    /// # Errors
    /// Fails if the store cannot be opened or repaired, or this handle has a cutoff.
    pub fn verify_files(&self, repair: bool) -> Result<PartialResult> {
        // Opening a writer would create a store that does not exist.
        self.open_unchecked_reader()?;
        let mut is_repaired = false;
        let mut lost_inputs = Vec::new();
        if repair {
            match self.apply_update(|update| Ok(update.quarantine_unexpected_files()?)) {
                Ok(((), report)) => is_repaired = !report.repairs.is_empty(),
                Err(Error::Store(StoreError::InputsRequired { inputs })) => lost_inputs = inputs,
                Err(error) => return Err(error),
            }
        }
        let rows = self.collect_problems(lost_inputs)?;
        let caption = if !rows.is_empty() {
            format!(
                "{} in {}.",
                pluralize(rows.len(), "problem"),
                self.root.display()
            )
        } else if is_repaired {
            "The store is repaired, and every file is now as onfloor wrote it.".into()
        } else {
            "Every file of the store is as onfloor wrote it.".into()
        };
        let table = TableBuilder::with_caption(caption, &rows)
            .column("file", |row| &row.file)
            .column("problem", |row| &row.problem)
            .column("remedy", |row| row.remedy)
            .build();
        let problem_count = rows.len();
        let error = (problem_count > 0).then(|| {
            let store_directory = self.root.clone();
            CheckError::VerificationFailed {
                store_directory,
                problem_count,
            }
            .into()
        });
        Ok(PartialResult {
            value: table,
            error,
        })
    }

    /// Lists the damaged files, and the `lost_inputs` that a repair requires.
    fn collect_problems(&self, lost_inputs: Vec<InputFile>) -> Result<Vec<ProblemRow>> {
        let reader = self.open_unchecked_reader()?;
        let remedy = if lost_inputs.is_empty() {
            "run `onfloor verify --repair`"
        } else {
            "ingest again, in one command, the files that are listed here"
        };
        let mut rows: Vec<ProblemRow> = reader
            .find_integrity_problems(CheckLevel::Checksum)?
            .into_iter()
            .map(|problem| ProblemRow {
                file: problem.relative_path,
                problem: problem.kind.to_string(),
                remedy,
            })
            .collect();

        // Listing the inputs fails if their own files are corrupt, which `rows` already reports.
        let contributions = reader.load_contributions().unwrap_or_default();
        let inputs: Vec<&InputFile> = contributions
            .iter()
            .map(|contribution| &contribution.input)
            .collect();
        let lost_inputs = if lost_inputs.is_empty() {
            inputs
                .iter()
                .filter(|input| input.is_lost)
                .map(|&input| input.clone())
                .collect()
        } else {
            lost_inputs
        };
        rows.extend(lost_inputs.into_iter().map(|input| ProblemRow {
            problem: format!("part of what version {} gave is lost", input.version()),
            file: input.file,
            remedy: "ingest that version again, or forget it",
        }));
        let corrupt_inputs = inputs
            .par_iter()
            .filter(|input| self.is_corrupt_raw_file(input));
        rows.par_extend(corrupt_inputs.map(|input| ProblemRow {
            file: input.path.clone(),
            problem: IntegrityProblemKind::Corrupt.to_string(),
            remedy: "refresh its season, which fetches it again",
        }));
        Ok(rows)
    }

    /// A missing raw file is not a problem, because it may be deleted to save space. Neither is a
    /// corrupt one that a later download superseded.
    fn is_corrupt_raw_file(&self, input: &InputFile) -> bool {
        let path = self.root.join(&input.path);
        path.starts_with(self.raw_directory())
            && onfloor_io::compute_file_sha256(&path).is_ok_and(|hash| hash != input.sha256)
            && !onfloor_fetch::is_outdated(&path)
    }
}
