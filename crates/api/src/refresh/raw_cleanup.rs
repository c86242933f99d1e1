//! Deletes superseded downloads, which would otherwise add several megabytes a day.

use std::{collections::BTreeSet, path::Path};

use onfloor_fetch::SeasonPlan;

use crate::{
    error::{Error, Result},
    store::Store,
};

impl Store {
    /// Deletes the superseded versions that `plans` report, except those that are still inputs of
    /// the store. The caller must have the write lock, and no uncommitted update.
    pub(super) fn delete_superseded_files(&self, plans: &[SeasonPlan]) -> Result<()> {
        let reports = plans.iter().flat_map(SeasonPlan::reports);
        let paths: BTreeSet<_> = reports
            .flat_map(|(_, report)| &report.superseded_paths)
            .collect();
        if paths.is_empty() {
            return Ok(());
        }
        // A store whose inputs cannot be listed may need any file for its repair.
        let Ok(contributions) = self.open_unchecked_reader()?.load_contributions() else {
            return Ok(());
        };
        // Names are compared, because a symbolic link can give one file several paths.
        let input_names: BTreeSet<_> = contributions
            .iter()
            .map(|contribution| Path::new(&contribution.input.path).file_name())
            .collect();
        for path in paths {
            if !input_names.contains(&path.file_name()) && path.exists() {
                std::fs::remove_file(path).map_err(|cause| Error::from_io(path, cause))?;
            }
        }
        Ok(())
    }
}
