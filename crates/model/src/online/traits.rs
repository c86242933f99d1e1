//! The traits that an online model implements.

use std::sync::Arc;

use onfloor_core::{Date, Game, HomeAway, PlayerId, PlayerRegistry, Season, Team};
use serde::{Deserialize, Serialize};

use super::{matchup::Matchup, prediction::GamePrediction};
use crate::{DataRequirements, Fit, FitOptions, ModelCapabilities, PlayerRating};

/// The serialized state of an [`OnlineModel`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OnlineCheckpoint {
    /// The state, in a format that is private to the model.
    pub state: Vec<u8>,
    /// The players whose ages and draft picks `state` depends on. The checkpoint is stale once
    /// any of those values changes.
    pub player_ids: Vec<PlayerId>,
}

/// The state of a model that is updated one day at a time.
///
/// Every result depends only on the games passed to [`update_day`](Self::update_day) so far. Use
/// [`OnlineDriver`](crate::OnlineDriver) to make the calls in the required order.
pub trait OnlineModel: Send + Sync {
    /// Returns the season that the model has advanced to.
    fn season(&self) -> Season;

    /// Applies the off-season transition up to the start of `season`. Does nothing if the model
    /// is already in `season` or a later one.
    fn advance_to_season(&mut self, season: Season);

    /// Updates the state with one day's `games`, which belong to the current season and are later
    /// than all games of previous calls.
    fn update_day(&mut self, games: &[&Game]);

    /// Predicts a game of the current season.
    fn predict_game(&self, matchup: &Matchup) -> GamePrediction;

    /// Returns the ratings as a [`Fit`] for the season `horizon`. Exposures are computed from
    /// `latest_games`, the games of the last season that the model was updated with.
    fn snapshot(&self, latest_games: &[&Game], horizon: Season, options: FitOptions) -> Fit;

    /// Returns the teams that played in the current or the previous season, in ascending order.
    fn list_teams(&self) -> Vec<Team>;

    /// Returns the current rating, without exposure, of each active player who matches
    /// `predicate`, sorted by id. The default, for a model of teams, is empty.
    fn compute_ratings(&self, _predicate: &dyn Fn(PlayerId) -> bool) -> Vec<PlayerRating> {
        Vec::new()
    }

    /// Returns the team that a player last played for in the current or the previous season.
    fn find_team(&self, _player_id: PlayerId) -> Option<Team> {
        None
    }

    /// Records a game whose result is unknown, so that later predictions can account for rest.
    fn record_scheduled_game(&mut self, _teams: HomeAway<Team>, _date: Date) {}

    /// Serializes the state. The default, `None`, suits a model that is cheap to replay.
    fn save_checkpoint(&self) -> Option<OnlineCheckpoint> {
        None
    }

    /// Replaces the state with a `checkpoint` saved under the same settings. Returns `false`, and
    /// leaves the state unchanged, if the checkpoint cannot be decoded.
    fn restore_checkpoint(&mut self, _checkpoint: &OnlineCheckpoint) -> bool {
        false
    }
}

/// The settings of an online model, from which its initial state is created.
pub trait OnlineModelFactory: Send + Sync {
    /// Creates the model with no games observed, at the start of `first_season`.
    fn create_model<'a>(
        &'a self,
        first_season: Season,
        players: &'a PlayerRegistry,
    ) -> Box<dyn OnlineModel + 'a>;

    /// Returns the data that the model reads. The default is every earlier game of every
    /// competitive season type, without box scores or player biographies.
    fn data_requirements(&self) -> DataRequirements {
        DataRequirements {
            earlier_seasons: true,
            all_season_types: true,
            ..DataRequirements::default()
        }
    }

    /// Returns what the fits from [`OnlineModel::snapshot`] contain.
    fn snapshot_capabilities(&self) -> ModelCapabilities {
        ModelCapabilities::default()
    }
}

/// An [`OnlineModelFactory`] with the name under which it is registered.
#[derive(Clone)]
pub struct NamedOnlineModel {
    /// The model's name, such as `forecast`.
    pub name: &'static str,
    /// The model's settings.
    pub factory: Arc<dyn OnlineModelFactory>,
}
