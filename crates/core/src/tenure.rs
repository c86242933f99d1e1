//! Team membership over time, inferred from players' appearances.

use rustc_hash::FxHashMap;

use crate::{
    calendar::get_chronological_key,
    game::{Game, group_by_season},
    game_id::GameId,
    player_id::PlayerId,
    season::Season,
    team::Team,
};

/// A player's consecutive appearances for one team, as indices into the season's games in
/// chronological order.
#[derive(Debug, Clone, Copy)]
struct Tenure {
    team: Team,
    first_game_index: usize,
    last_game_index: usize,
}

/// The periods that players spent with each team.
///
/// A player's first tenure of a season extends to the season's start, and the last one to its end.
/// Between two tenures the player belongs to neither team, because the trade date is unknown.
#[derive(Debug, Clone, Default)]
pub struct TeamTenures {
    game_indices: FxHashMap<GameId, usize>,
    tenures: FxHashMap<(Season, PlayerId), Vec<Tenure>>,
}

impl TeamTenures {
    /// Infers the tenures of the players that satisfy `predicate`. `games` must be sorted by
    /// season and id.
    pub fn from_games(games: &[&Game], predicate: impl Fn(PlayerId) -> bool) -> Self {
        let mut result = Self::default();
        for (season, season_games) in group_by_season(games) {
            let mut sorted_games = season_games.to_vec();
            sorted_games.sort_by_key(|game| get_chronological_key(&game.header));
            for (game_index, game) in sorted_games.into_iter().enumerate() {
                result
                    .game_indices
                    .insert(game.header.id.clone(), game_index);
                for (player_id, side) in game.collect_appearances(&predicate) {
                    let team = game.header.teams[side];
                    let tenures = result.tenures.entry((season, player_id)).or_default();
                    match tenures.last_mut().filter(|tenure| tenure.team == team) {
                        Some(tenure) => tenure.last_game_index = game_index,
                        None => tenures.push(Tenure {
                            team,
                            first_game_index: game_index,
                            last_game_index: game_index,
                        }),
                    }
                }
            }
        }
        result
    }

    fn get_tenures(&self, player_id: PlayerId, season: Season) -> &[Tenure] {
        self.tenures
            .get(&(season, player_id))
            .map_or(&[], Vec::as_slice)
    }

    /// Returns whether `player_id` appeared for `team` at any time in `season`.
    pub fn has_played_for(&self, player_id: PlayerId, team: Team, season: Season) -> bool {
        self.get_tenures(player_id, season)
            .iter()
            .any(|tenure| tenure.team == team)
    }

    /// Returns whether `player_id` is known not to have been with `team` at the time of `game`.
    /// Returns `false` for a player with no appearance that season, as after a long injury.
    pub fn is_off_roster(&self, player_id: PlayerId, team: Team, game: &Game) -> bool {
        let tenures = self.get_tenures(player_id, game.season());
        let Some(&game_index) = self.game_indices.get(&game.header.id) else {
            return false;
        };
        let is_on_roster = tenures.iter().enumerate().any(|(tenure_index, tenure)| {
            tenure.team == team
                && (tenure_index == 0 || tenure.first_game_index <= game_index)
                && (tenure_index + 1 == tenures.len() || game_index <= tenure.last_game_index)
        });
        !tenures.is_empty() && !is_on_roster
    }
}
