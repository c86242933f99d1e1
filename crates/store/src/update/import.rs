//! Imports files in batches, with one commit for each batch.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use onfloor_core::RepairLevel;
use onfloor_io::ParseError;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    file_discovery::{
        DiscoveredFile, discover_files, sort_reference_files_first, split_into_batches,
    },
    league::validate_league,
    parsed_input::ParsedInput,
    state::StoreUpdate,
};
use crate::{
    error::StoreError,
    provenance::{InputPath, to_slash_path},
};

/// A function that receives the estimated number of bytes parsed so far, and the estimated total.
pub type ProgressCallback<'a> = dyn Fn(u64, u64) + Sync + 'a;

/// The files to import, and how to solve their games.
#[derive(Debug, Clone, Default)]
pub struct ImportRequest {
    /// The files, directories and archives to import. A later file takes precedence over an
    /// earlier one of equal quality.
    pub paths: Vec<PathBuf>,
    /// The repairs that are allowed in the imported games. Stored games keep their own level.
    pub repair_level: RepairLevel,
    /// The earlier versions of each imported file that has any at other paths. The file replaces
    /// them game by game, as it does an earlier version at its own path.
    pub earlier_versions: BTreeMap<PathBuf, Vec<PathBuf>>,
}

impl ImportRequest {
    /// Creates a request to import `paths` with corrections and repairs enabled.
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self {
            paths,
            ..Self::default()
        }
    }
}

impl StoreUpdate<'_> {
    /// Returns a predicate that is true for a path that need not be imported: either this release
    /// imported the file completely and none of its data is lost, or this update has attempted it.
    pub fn build_imported_filter(&self) -> impl Fn(&Path) -> bool {
        let mut imported_paths: FxHashSet<&str> = self
            .manifest
            .inputs
            .iter()
            .filter(|input| !input.is_partial && !input.has_outdated_parser())
            .map(|input| input.path.as_str())
            .collect();
        for input in self.list_lost_inputs() {
            imported_paths.remove(input.path.as_str());
        }
        imported_paths.extend(self.attempted_paths.iter().map(String::as_str));
        move |path| {
            imported_paths.contains(InputPath::new(path, self.snapshot.root()).path.as_str())
        }
    }

    /// Imports and commits the files of `request`, calling `on_progress` after each is parsed.
    ///
    /// # Errors
    ///
    /// Returns an error if a store file cannot be read or written. Errors in the input files are
    /// recorded in [`UpdateReport::errors`](super::UpdateReport::errors) instead.
    pub fn import_files(
        &mut self,
        request: &ImportRequest,
        on_progress: &ProgressCallback<'_>,
    ) -> Result<(), StoreError> {
        let root = &self.snapshot.root().to_owned();
        let mut files = discover_files(&request.paths, root, &mut self.report.errors);
        // Precedence follows the order of the request, and not the order of parsing.
        let ranks = self.manifest.inputs.iter().map(|input| input.ingest_rank);
        let rank_by_file: FxHashMap<String, usize> = files
            .iter()
            .map(|file| to_slash_path(&file.path))
            .zip(ranks.max().unwrap_or(0) + 1..)
            .collect();
        sort_reference_files_first(&mut files);
        self.attempted_paths.extend(
            files
                .iter()
                .map(|file| InputPath::new(&file.path, root).path),
        );

        let total_bytes = files
            .iter()
            .map(|file| file.estimated_bytes)
            .fold(0, u64::saturating_add);
        let parsed_bytes = AtomicU64::new(0);
        for batch in split_into_batches(&files) {
            let parse_with_progress = |file: &DiscoveredFile| {
                let result = self.parse_requested_file(&file.path, request);
                let previous_bytes =
                    parsed_bytes.fetch_add(file.estimated_bytes, Ordering::Relaxed);
                on_progress(previous_bytes + file.estimated_bytes, total_bytes);
                result
            };
            let results = batch
                .par_iter()
                .with_max_len(1)
                .map(parse_with_progress)
                .collect();
            let mut parsed_inputs = self.collect_accepted_inputs(results);
            for ParsedInput { input, .. } in &mut parsed_inputs {
                input.ingest_rank = rank_by_file[&input.file];
            }
            self.register_inputs(parsed_inputs)?;
            self.commit_unless_damaged()?;
        }
        self.commit_unless_damaged()
    }

    /// Commits, unless data is still lost. A later batch or import may restore it.
    fn commit_unless_damaged(&mut self) -> Result<(), StoreError> {
        match self.rebuild_and_commit() {
            Err(StoreError::InputsRequired { .. }) => Ok(()),
            result => result,
        }
    }

    fn parse_requested_file(
        &self,
        path: &Path,
        request: &ImportRequest,
    ) -> Result<ParsedInput, ParseError> {
        let root = self.snapshot.root();
        let mut parsed = ParsedInput::from_file(path, root, request.repair_level, self.settings)?;
        let earlier_paths = request.earlier_versions.get(path).into_iter().flatten();
        parsed.earlier_paths = earlier_paths
            .map(|path| InputPath::new(path, root).path)
            .collect();
        Ok(parsed)
    }

    /// Returns the inputs in `results` that were parsed and belong to the store's league. Adds the
    /// counts, errors and warnings of `results` to the report.
    fn collect_accepted_inputs(
        &mut self,
        results: Vec<Result<ParsedInput, ParseError>>,
    ) -> Vec<ParsedInput> {
        let mut stored_seasons = self
            .manifest
            .inputs
            .iter()
            .flat_map(|input| input.seasons.keys());
        let mut store_league = stored_seasons.next().map(|season| season.1);
        let report = &mut self.report;
        let mut accepted_inputs = Vec::new();
        for result in results {
            let mut parsed = match result {
                Ok(parsed) => parsed,
                Err(error) => {
                    report.errors.push(error);
                    continue;
                }
            };
            match validate_league(store_league, &parsed.contents) {
                Ok(league) => store_league = league,
                Err(rejection) => {
                    report
                        .errors
                        .push(rejection.into_parse_error(&parsed.input.file));
                    continue;
                }
            }
            report.file_count += 1;
            report.official_game_count += parsed.contents.official.len();
            report.listed_player_count += parsed.contents.players.len();
            report.errors.append(&mut parsed.contents.errors);
            report.warnings.append(&mut parsed.contents.warnings);
            accepted_inputs.push(parsed);
        }
        accepted_inputs
    }
}
