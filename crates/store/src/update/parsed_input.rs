//! Parses one input file, and derives its manifest entry and game versions.

use std::path::Path;

use onfloor_core::RepairLevel;
use onfloor_ingest::{ParsedFile, extract_roster_entries, parse_file_with_columns};
use onfloor_io::ParseError;
use rayon::prelude::*;

use crate::{
    provenance::{GameVersion, InputFile, InputPath, RELEASE_VERSION, to_slash_path},
    settings::SolveSettings,
};

/// An input file that has been parsed and not yet registered.
pub(super) struct ParsedInput {
    pub input: InputFile,
    /// The parser's output. Its `rosters` include the players in the play-by-play.
    pub contents: ParsedFile,
    /// One version for each of `contents.games`.
    pub versions: Vec<GameVersion>,
    /// The manifest paths of the other files that this one is a newer version of.
    pub earlier_paths: Vec<String>,
}

impl ParsedInput {
    /// Parses the file at `path` as a new input of the store in `store_directory`.
    pub fn from_file(
        path: &Path,
        store_directory: &Path,
        repair_level: RepairLevel,
        settings: &SolveSettings,
    ) -> Result<Self, ParseError> {
        let contents = parse_file_with_columns(path, &settings.limits, &settings.columns)?;
        // The path of a pipe, such as `/dev/stdin`, does not identify its data.
        let is_device = path.starts_with("/dev/stdin") || path.starts_with("/dev/fd");
        let location = if path.is_file() && !is_device {
            InputPath::new(path, store_directory)
        } else {
            InputPath::default()
        };
        let input = InputFile {
            repair_level,
            columns: settings.columns.clone(),
            ..InputFile::new(&to_slash_path(path), location, &contents.sha256)
        };
        Ok(Self::from_contents(input, path, contents))
    }

    /// Parses the file at `path`, which has the content of the existing entry `input`.
    pub fn from_entry(
        input: InputFile,
        path: &Path,
        settings: &SolveSettings,
    ) -> Result<Self, ParseError> {
        let contents = parse_file_with_columns(path, &settings.limits, &input.columns)?;
        Ok(Self::from_contents(input, path, contents))
    }

    fn from_contents(mut input: InputFile, path: &Path, mut contents: ParsedFile) -> Self {
        input.is_partial = !contents.errors.is_empty() || !input.removed_parts.is_empty();
        input.parser_version = RELEASE_VERSION.into();
        let parsed_name = path.display().to_string();
        let versions = contents
            .games
            .par_iter()
            .map(|(play_by_play, source)| {
                let file = source.file.replacen(&parsed_name, &input.file, 1);
                GameVersion::new(&input.key, play_by_play, file, input.repair_level)
            })
            .collect();
        let roster_entries = contents
            .games
            .par_iter()
            .flat_map_iter(|(play_by_play, _)| {
                extract_roster_entries(play_by_play).map(|entry| (play_by_play.id.clone(), entry))
            });
        contents.rosters.par_extend(roster_entries);
        Self {
            input,
            contents,
            versions,
            earlier_paths: Vec::new(),
        }
    }
}
