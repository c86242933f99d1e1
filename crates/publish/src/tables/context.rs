//! The data shared by the generators of all tables.

use onfloor_api::extension::{ExtensionStore, PublishSettings};
use onfloor_core::{Game, PlayerRegistry};
use onfloor_model::{DataRequirements, TrainingGames};

use crate::{
    manifest::inputs::{TableInputs, hash_games, hash_player_bios},
    request::PublishRequest,
    season_hashes::SeasonHashes,
};

pub struct TableContext<'a> {
    pub store: &'a ExtensionStore,
    pub settings: &'a PublishSettings,
    pub request: &'a PublishRequest,
    /// The publishable games. `selected` has those of the regular seasons.
    pub games: TrainingGames<'a>,
    pub players: &'a PlayerRegistry,
    pub season_hashes: &'a SeasonHashes,
}

impl TableContext<'_> {
    /// Hashes everything that a model with `requirements` reads about `games`.
    pub fn hash_inputs(&self, games: &[&Game], requirements: DataRequirements) -> TableInputs {
        let mut inputs = hash_games(games);
        if requirements.bios {
            inputs.extend(hash_player_bios(games, self.players));
        }
        inputs
    }
}
