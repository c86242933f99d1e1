//! Infers the inputs of a format 1 store, which has only the public tables.

use std::path::{Path, PathBuf};

use onfloor_core::{Game, SourceFile};
use onfloor_ingest::PlayerRecord;
use onfloor_stints::Projection;
use rustc_hash::FxHashSet;

use crate::{
    error::StoreError,
    provenance::{
        GameVersion, InputFile, InputManifest, InputPath, RosterObservation, SeasonRecords, Sourced,
    },
    storage::StoreReader,
};

/// The key of the input that owns the reference data, which format 1 stored only as merged.
pub(crate) const MERGED_INPUT_KEY: &str = "merged-side-files";

impl StoreReader {
    /// Infers the manifest and the game versions from the headers, each of which names its file.
    pub(crate) fn infer_inputs(&self) -> Result<(InputManifest, Vec<GameVersion>), StoreError> {
        let mut merged_input = InputFile {
            key: MERGED_INPUT_KEY.into(),
            file: MERGED_INPUT_KEY.into(),
            listed_player_count: self.load_players()?.iter().count(),
            ..InputFile::default()
        };
        for game in self.load_schedule(|_| true)? {
            *merged_input.seasons.entry(game.id.season()).or_default() += 1;
        }
        let mut inputs = vec![merged_input];
        let mut keys = FxHashSet::default();
        let mut versions = Vec::new();
        for Game { header, .. } in self.load_games(|_| true, Projection::HEADERS)? {
            let mut input = infer_input(&header.source, self.root());
            let season = header.id.season();
            inputs[0].seasons.entry(season).or_default();
            versions.push(GameVersion::from_header(&input.key, header));
            if keys.insert(input.key.clone()) {
                input.seasons.insert(season, 0);
                inputs.push(input);
            } else if let Some(known) = inputs.iter_mut().rfind(|known| known.key == input.key) {
                known.seasons.insert(season, 0);
            }
        }
        inputs.retain(InputFile::has_records);
        let manifest = InputManifest {
            inputs,
            ..InputManifest::default()
        };
        Ok((manifest, versions))
    }

    /// Converts the merged official games and rosters of all seasons to the records of one input.
    pub(crate) fn infer_records(&self) -> Result<SeasonRecords, StoreError> {
        let mut records = SeasonRecords::default();
        for mut game in self.load_official_games(|_| true)?.into_values() {
            game.detect_rounded_minutes();
            records.games.push(Sourced::new(MERGED_INPUT_KEY, game));
        }
        for entry in self.load_rosters(|_| true)?.into_values().flatten() {
            let observation = RosterObservation {
                game_id: None,
                entry,
            };
            records
                .roster_observations
                .push(Sourced::new(MERGED_INPUT_KEY, observation));
        }
        Ok(records)
    }

    /// Converts the `players` table to the rows of one player list.
    pub(crate) fn infer_player_records(&self) -> Result<Vec<Sourced<PlayerRecord>>, StoreError> {
        let players = self.load_players()?;
        // Negative ids are synthetic, and are assigned again when their games are solved.
        let league_players = players.iter().filter(|player| player.id.0 > 0);
        let records = league_players.map(|player| PlayerRecord {
            player: player.clone(),
            response_season: None,
        });
        Ok(records
            .map(|record| Sourced::new(MERGED_INPUT_KEY, record))
            .collect())
    }
}

/// Infers the input of a game from the `source` in its header. The path is known only if the file
/// is under `raw` in `store_directory`.
fn infer_input(source: &SourceFile, store_directory: &Path) -> InputFile {
    // An archive member follows a colon, and a colon at index 1 follows a Windows drive letter.
    let member_index = source.file.match_indices(':').find(|&(index, _)| index > 1);
    let file = member_index.map_or(&*source.file, |(index, _)| &source.file[..index]);
    let components: Vec<&str> = file.split(['/', '\\']).collect();
    let location = components
        .iter()
        .rposition(|&component| component == "raw")
        .map(|index| store_directory.join(PathBuf::from_iter(&components[index..])))
        .filter(|path| path.is_file())
        .map(|path| InputPath::new(&path, store_directory));
    InputFile::new(file, location.unwrap_or_default(), &source.sha256)
}
