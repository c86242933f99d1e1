//! Renders the site's files, and records the checksum of each.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use serde::Serialize;

use super::{
    context::SiteGlobals,
    output_directory::SiteDirectory,
    templates::{TemplateEngine, TemplateVariables},
};
use crate::{error::PublishError, output::OutputTransaction, report::SiteReport};

/// The checksum of each file, by its path relative to the site's directory.
pub type FileChecksums = BTreeMap<String, String>;

/// The resources that a writer shares with its children.
struct WriterResources {
    templates: TemplateEngine,
    site_directory: SiteDirectory,
}

/// A thread-safe sink for the site's files.
pub struct SiteWriter {
    resources: Arc<WriterResources>,
    files: Mutex<FileChecksums>,
}

impl SiteWriter {
    pub fn new(
        transaction: Arc<OutputTransaction>,
        globals: &SiteGlobals<'_>,
    ) -> Result<Self, PublishError> {
        let resources = WriterResources {
            templates: TemplateEngine::new(globals)?,
            site_directory: SiteDirectory::open(transaction),
        };
        Ok(Self {
            resources: Arc::new(resources),
            files: Mutex::default(),
        })
    }

    fn lock_files(&self) -> MutexGuard<'_, FileChecksums> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Creates a writer that tracks its files separately until [`Self::merge_child`] is called.
    pub fn create_child(&self) -> Self {
        Self {
            resources: self.resources.clone(),
            files: Mutex::default(),
        }
    }

    /// Adds the files of `child` to this writer, and returns their checksums.
    pub fn merge_child(&self, child: Self) -> FileChecksums {
        let checksums = std::mem::take(&mut *child.lock_files());
        self.lock_files().extend(checksums.clone());
        checksums
    }

    /// Adds existing files to the site if all of them still have their `checksums`, and returns
    /// whether they do.
    pub fn try_reuse_files(&self, checksums: FileChecksums) -> bool {
        let directory = &self.resources.site_directory;
        let are_up_to_date = checksums
            .iter()
            .all(|(path, checksum)| directory.is_up_to_date(path, checksum));
        if are_up_to_date {
            self.lock_files().extend(checksums);
        }
        are_up_to_date
    }

    pub fn write_file(&self, relative_path: &str, text: &str) -> Result<(), PublishError> {
        let checksum = onfloor_io::compute_checksum(text.as_bytes());
        let directory = &self.resources.site_directory;
        if !directory.is_up_to_date(relative_path, &checksum) {
            directory.write_file(relative_path, text)?;
        }
        self.lock_files().insert(relative_path.into(), checksum);
        Ok(())
    }

    pub fn write_page(
        &self,
        template_name: &'static str,
        relative_path: &str,
        variables: TemplateVariables,
    ) -> Result<(), PublishError> {
        let html = self
            .resources
            .templates
            .render_page(template_name, relative_path, variables)?;
        self.write_file(relative_path, &html)
    }

    /// Writes the script from which `loadData(name)` in `site/scripts/common.js` loads `content`.
    pub fn write_data_file(
        &self,
        name: &str,
        content: &impl Serialize,
    ) -> Result<(), PublishError> {
        let relative_path = format!("data/{name}.js");
        let json = serde_json::to_string(content).map_err(|cause| PublishError::Serialization {
            relative_path: relative_path.clone(),
            cause,
        })?;
        let script = format!("DATA[{}] = {json};\n", serde_json::Value::from(name));
        // `<` occurs only inside JSON strings. Escaping it keeps a player's name from opening a
        // tag, even if the script is inlined in HTML.
        self.write_file(&relative_path, &script.replace('<', "\\u003c"))
    }

    /// Removes the files of the previous site that were neither written nor reused.
    pub fn finish(self) -> Result<SiteReport, PublishError> {
        let all_files: BTreeSet<String> = self.lock_files().keys().cloned().collect();
        let changed_file_count = self
            .resources
            .site_directory
            .replace_file_list(&all_files)?;
        Ok(SiteReport {
            page_count: all_files
                .iter()
                .filter(|path| path.ends_with(".html"))
                .count(),
            changed_file_count,
        })
    }
}
