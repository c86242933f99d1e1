//! The players whom a request marks as absent.

use std::collections::BTreeSet;

use onfloor_core::{Game, GameId, PlayerId, PlayerRegistry, Side, Team};
use onfloor_model::{Matchup, OnlineModel};

use crate::{
    error::{ForecastError, Result},
    name_search::find_player,
    tables::predictions::PredictionRow,
};

/// The absent players of a request.
pub(super) struct AbsentPlayers {
    player_ids: Vec<PlayerId>,
    /// Those of `player_ids` who belonged to a team in a predicted game.
    applied_ids: BTreeSet<PlayerId>,
}

impl AbsentPlayers {
    /// Resolves `queries`, searching the recent players of `teams` first so that a surname is more
    /// often unambiguous.
    pub fn resolve(
        queries: &[String],
        players: &PlayerRegistry,
        model: &dyn OnlineModel,
        games: &[Game],
        teams: &BTreeSet<Team>,
    ) -> Result<AbsentPlayers> {
        let mut team_players = BTreeSet::new();
        for game in games {
            for player in &game.players {
                if teams.contains(&game.header.teams[player.side]) {
                    team_players.insert(player.id);
                }
            }
        }
        let is_on_teams = |id| {
            team_players.contains(&id)
                || model
                    .find_team(id)
                    .is_some_and(|team| teams.contains(&team))
        };
        let mut player_ids = Vec::new();
        for query in queries {
            player_ids.push(
                find_player(players, query, is_on_teams)
                    .or_else(|_| find_player(players, query, |_| true))?,
            );
        }
        Ok(AbsentPlayers {
            player_ids,
            applied_ids: BTreeSet::new(),
        })
    }

    /// Predicts `matchup` with `model`, without the absent players.
    pub fn predict_game(
        &mut self,
        model: &dyn OnlineModel,
        game_id: Option<&GameId>,
        mut matchup: Matchup,
    ) -> PredictionRow {
        for &id in &self.player_ids {
            let is_on_side = |side: Side| {
                let active_players = matchup.active_players.as_ref();
                model.find_team(id) == Some(matchup.teams[side])
                    || active_players.is_some_and(|ids| ids[side].contains(&id))
            };
            if Side::BOTH.into_iter().any(is_on_side) {
                self.applied_ids.insert(id);
            }
            matchup.absent_players.push(id);
        }
        PredictionRow {
            id: game_id.cloned(),
            prediction: model.predict_game(&matchup),
            matchup,
        }
    }

    /// Returns the caption clause that lists the players. Fails if one of them affected no game.
    pub fn format_clause(&self, players: &PlayerRegistry) -> Result<String> {
        if let Some(&id) = self
            .player_ids
            .iter()
            .find(|id| !self.applied_ids.contains(id))
        {
            let player = players.get_display_name(id);
            return Err(ForecastError::AbsentPlayerNotOnTeams { player }.into());
        }
        if self.player_ids.is_empty() {
            Ok(String::new())
        } else {
            Ok(format!(
                ", without {}",
                players.join_names(&self.player_ids)
            ))
        }
    }
}
