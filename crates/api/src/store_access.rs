//! Opens the store for reading and for updates, and reports its integrity problems.

use std::{
    io,
    path::{Path, PathBuf},
};

use onfloor_core::{CommandRef, FieldRef, Message, Severity, message};
use onfloor_store::{
    CheckLevel, RuleOverrides, StoreReader, StoreUpdate, StoreWriter, UpdateReport,
};

use crate::{
    cutoff_reader::CutoffReader,
    error::{Error, Result},
    rule_settings::format_rules,
    store::Store,
};

fn list_directory(directory: &Path) -> io::Result<Vec<PathBuf>> {
    directory
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect()
}

fn has_toml_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

impl Store {
    /// Opens a reader that applies this handle's cutoff.
    pub(crate) fn open_cutoff_reader(&self) -> Result<CutoffReader> {
        let store_reader = match &self.snapshot {
            Some(snapshot) => snapshot.clone(),
            None => self.open_reader()?,
        };
        Ok(CutoffReader {
            store_reader,
            cutoff: self.cutoff,
        })
    }

    /// Returns a handle whose commands all read one commit: this handle's, or else the latest.
    pub(crate) fn pin_snapshot(&self) -> Result<Self> {
        Ok(Self {
            snapshot: Some(self.open_cutoff_reader()?.store_reader),
            ..self.clone()
        })
    }

    /// Opens a reader of the whole store without checking its integrity.
    pub(crate) fn open_unchecked_reader(&self) -> Result<StoreReader> {
        self.ensure_no_cutoff()?;
        match &self.snapshot {
            Some(snapshot) => Ok(snapshot.clone()),
            None => Ok(StoreReader::open(&self.root)?),
        }
    }

    /// Opens a reader of the whole store, and logs its integrity problems and rule overrides.
    pub(crate) fn open_reader(&self) -> Result<StoreReader> {
        let reader = self.open_unchecked_reader()?;
        if self.snapshot.is_some() {
            return Ok(reader);
        }
        let problems = reader.find_integrity_problems(CheckLevel::Metadata)?;
        let warnings = problems.iter().map(|problem| {
            message![
                format!("in the store, {problem}; run "),
                CommandRef::new("verify").with_field(FieldRef::enabled("repair")),
            ]
        });
        self.log_batch(
            Severity::Warning,
            warnings,
            message!["; see ", CommandRef::new("verify")],
        );
        let overrides = reader.rule_overrides();
        if !overrides.is_empty() {
            let rules = format_rules(overrides);
            self.log(
                Severity::Note,
                message![
                    format!("this store's games are solved with {rules}; see "),
                    CommandRef::new("rules"),
                ],
            );
        }
        Ok(reader)
    }

    /// Acquires the write lock, and creates the store if it does not exist.
    pub(crate) fn open_writer(&self) -> Result<StoreWriter> {
        self.ensure_no_cutoff()?;
        let on_contention = || {
            self.log(
                Severity::Info,
                "waiting for another onfloor to finish writing to the store",
            );
        };
        Ok(StoreWriter::open(&self.root, on_contention)?)
    }

    /// Lists the store's `corrections/*.toml` in order of name. Any other file in that directory
    /// may be a backup, so it is reported and not applied.
    pub(crate) fn list_correction_files(&self) -> Result<Vec<PathBuf>> {
        let directory = self.root.join("corrections");
        if !directory.exists() {
            return Ok(Vec::new());
        }
        let mut paths =
            list_directory(&directory).map_err(|cause| Error::from_io(&directory, cause))?;
        paths.retain(|path| !onfloor_io::is_ignored_file(path));
        paths.sort();
        for path in paths.extract_if(.., |path| !has_toml_extension(path)) {
            let path = path.display();
            self.log(
                Severity::Warning,
                format!("{path} is not applied, since its name does not end in .toml"),
            );
        }
        Ok(paths)
    }

    /// Runs `modify` in an update under the store's own rules, and commits it.
    pub(crate) fn apply_update<T>(
        &self,
        modify: impl FnOnce(&mut StoreUpdate<'_>) -> Result<T>,
    ) -> Result<(T, UpdateReport)> {
        let writer = self.open_writer()?;
        let snapshot = writer.open_snapshot()?;
        let stored_overrides = snapshot.rule_overrides();
        // Format 1 did not record rules: each ingest used its own.
        let accepts_new_rules =
            snapshot.format_version() == 1 || snapshot.list_seasons().is_empty();
        let overrides = if accepts_new_rules {
            self.settings.merge_rules(stored_overrides)?
        } else {
            self.settings.merge_compatible_rules(stored_overrides)?
        };
        self.apply_update_with_rules(&writer, overrides, modify)
    }

    /// Runs `modify` in an update under the rule `overrides`, and commits it.
    pub(crate) fn apply_update_with_rules<T>(
        &self,
        writer: &StoreWriter,
        overrides: RuleOverrides,
        modify: impl FnOnce(&mut StoreUpdate<'_>) -> Result<T>,
    ) -> Result<(T, UpdateReport)> {
        let settings = self
            .settings
            .build_solve_settings(&self.list_correction_files()?, overrides)?;
        let mut update = {
            let _task = self.observer.begin_task("checking the store");
            StoreUpdate::open(writer, &settings)?
        };
        let value = modify(&mut update)?;
        let report = {
            let _task = self.observer.begin_task("saving");
            update.finish()?
        };
        self.observer
            .log_batch(&report.repairs, &Message::default());
        // Reopening logs the stray files, which only a repair quarantines.
        self.open_reader()?;
        Ok((value, report))
    }
}
