//! Playing time by player.

use onfloor_core::{Game, PlayerId, Side, Team, calendar::get_chronological_key};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// One player's playing time in a set of games.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Exposure {
    /// The number of offensive possessions.
    pub offense: u32,
    /// The number of defensive possessions.
    pub defense: u32,
    /// The seconds played.
    pub seconds: f64,
    /// The number of games played.
    pub game_count: u32,
    /// The player's team in the latest game played.
    pub team: Option<Team>,
}

impl Exposure {
    /// Computes the exposure of every player who has a stint in `games`.
    pub fn compute_by_player(games: &[&Game]) -> FxHashMap<PlayerId, Self> {
        let mut games = games.to_vec();
        games.sort_by_key(|game| get_chronological_key(&game.header));
        // Each value is an exposure and the index of the latest game counted in it.
        let mut by_player = FxHashMap::<PlayerId, (Self, Option<usize>)>::default();
        for (game_index, game) in games.iter().enumerate() {
            for stint in &game.stints {
                let seconds = stint.seconds();
                for side in Side::BOTH {
                    for id in stint.players[side] {
                        let (exposure, last_game_index) = by_player.entry(id).or_default();
                        let is_new_game = last_game_index.replace(game_index) != Some(game_index);
                        exposure.game_count += u32::from(is_new_game);
                        exposure.team = Some(game.header.teams[side]);
                        exposure.offense += u32::from(stint.possessions[side]);
                        exposure.defense += u32::from(stint.possessions[side.opposite()]);
                        exposure.seconds += seconds;
                    }
                }
            }
        }
        by_player
            .into_iter()
            .map(|(id, (exposure, _))| (id, exposure))
            .collect()
    }
}
