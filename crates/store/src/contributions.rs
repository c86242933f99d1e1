//! Lists a store's input files, with the number of games that each contributes.

use rustc_hash::FxHashMap;

use crate::{error::StoreError, provenance::InputFile, storage::StoreReader};

/// An input file, with counts of the games whose plays it contains.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputContribution {
    /// The input file.
    pub input: InputFile,
    /// The number of games whose plays the file contains.
    pub game_count: usize,
    /// The number of those games whose stored plays equal the file's.
    pub selected_game_count: usize,
}

impl StoreReader {
    /// Loads every input file with its contribution, in order of latest ingestion.
    ///
    /// # Errors
    ///
    /// Returns an error if a table that describes the inputs is missing, corrupt or unreadable.
    pub fn load_contributions(&self) -> Result<Vec<InputContribution>, StoreError> {
        let (mut manifest, versions) = match self.load_manifest()? {
            Some(manifest) => (manifest, self.read_game_versions(|_| true)?),
            None => self.infer_inputs()?,
        };
        let mut counts = FxHashMap::<&str, (usize, usize)>::default();
        for version in &versions {
            let (game_count, selected_game_count) = counts.entry(&version.input_key).or_default();
            *game_count += 1;
            *selected_game_count += usize::from(version.is_selected);
        }
        manifest.inputs.sort_by_key(|input| input.ingest_rank);
        let create_contribution = |input: &InputFile| {
            let (game_count, selected_game_count) =
                counts.get(input.key.as_str()).copied().unwrap_or_default();
            InputContribution {
                input: input.with_store_directory(self.root()),
                game_count,
                selected_game_count,
            }
        };
        Ok(manifest.inputs.iter().map(create_contribution).collect())
    }
}
