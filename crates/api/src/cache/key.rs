//! Computes cache keys from the build, the games and the other inputs of a value.

use std::{fs, path::PathBuf, sync::OnceLock};

use onfloor_core::{Game, Player};
use serde::Serialize;

use super::file::KEY_LENGTH;
use crate::store::Store;

static PROGRAM_PATH: OnceLock<PathBuf> = OnceLock::new();

/// Sets the path of the shared library that contains this code, if that is not the executable.
///
/// Cache entries are valid only while that file is unchanged. Only the first call has an effect.
pub fn set_program_path(path: PathBuf) {
    PROGRAM_PATH.get_or_init(|| path);
}

/// Collects the fields of `players` that a model can read: everything but their names.
pub(crate) fn collect_bios<'a>(players: impl Iterator<Item = &'a Player>) -> Vec<Player> {
    players
        .filter(|player| player.has_bio())
        .map(|player| Player {
            name: String::new(),
            other_names: Vec::new(),
            ..player.clone()
        })
        .collect()
}

/// Collects, for each of `games`, the header fields that determine all of its contents.
pub fn collect_game_fingerprints<'a>(games: &[&'a Game]) -> Vec<impl Serialize + use<'a>> {
    games
        .iter()
        .map(|game| game.header.compute_content_key())
        .collect()
}

impl Store {
    /// Computes the path, without an extension, of the value `name` that depends on `games` and
    /// `parameters`. Returns `None` if the cache is disabled or the key cannot be computed.
    pub(super) fn compute_cache_stem(
        &self,
        name: &str,
        games: &[&Game],
        parameters: impl Serialize,
    ) -> Option<PathBuf> {
        if !self.uses_cache {
            return None;
        }
        // Any build may change a model, even with the same version number.
        let program_path = PROGRAM_PATH
            .get()
            .cloned()
            .or_else(|| std::env::current_exe().ok())?;
        let program = fs::metadata(program_path).ok()?;
        let build_id = (program.len(), program.modified().ok()?);
        let inputs = (build_id, collect_game_fingerprints(games), parameters);
        let key = onfloor_io::compute_sha256([postcard::to_stdvec(&inputs).ok()?]);
        Some(
            self.root
                .join("cache")
                .join(format!("{name}-{}", &key[..KEY_LENGTH])),
        )
    }
}
