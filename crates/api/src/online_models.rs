//! Advances an online model to the start of a season, from a cached checkpoint if there is one.

use std::convert::Infallible;

use onfloor_core::{Game, PlayerRegistry, Season, group_by_season};
use onfloor_model::{
    Fit, FitOptions, NamedOnlineModel, OnlineCheckpoint, OnlineDriver, OnlineModel, TrainingData,
};
use onfloor_stints::Projection;

use crate::{
    cache::collect_bios,
    error::Result,
    resolved_selection::{ResolvedSelection, to_refs},
    store::Store,
};

/// Returns the prefix of `games`, which are sorted by season, that precedes `season`.
fn take_before_season<'a, 'g>(games: &'a [&'g Game], season: Season) -> &'a [&'g Game] {
    &games[..games.partition_point(|game| game.season() < season)]
}

/// Serializes the biographies that `checkpoint` depends on. Players added to the registry since,
/// as on most refreshes, do not change the result.
fn encode_bios(checkpoint: &OnlineCheckpoint, players: &PlayerRegistry) -> Option<Vec<u8>> {
    let observed_players = checkpoint
        .player_ids
        .iter()
        .filter_map(|&id| players.get(id));
    postcard::to_stdvec(&collect_bios(observed_players)).ok()
}

/// Loads the games of `season` in `selection` that `model` is updated with.
pub(crate) fn load_season_games(
    model: &NamedOnlineModel,
    selection: &ResolvedSelection,
    season: Season,
) -> Result<Vec<Game>> {
    selection.load_training_games(
        model.factory.data_requirements(),
        |stored_season| stored_season == season,
        Projection::ALL_EXCEPT_PLAYS,
    )
}

impl Store {
    /// Returns the online model `name`, or `None` if `name` is a batch model or is unknown.
    pub fn find_online_model(&self, name: &str) -> Option<NamedOnlineModel> {
        self.settings().models.create_online_model(name).ok()
    }

    /// Returns `forecast`, the default model for predicting games.
    pub fn create_default_online_model(&self) -> NamedOnlineModel {
        self.settings().models.create_default_online_model()
    }

    /// Caches `state`, which must be at the start of a season and updated with all earlier `games`.
    pub fn save_online_checkpoint(
        &self,
        model: &NamedOnlineModel,
        state: &dyn OnlineModel,
        games: &[&Game],
        players: &PlayerRegistry,
    ) {
        let season = state.season();
        if let Some(entry) =
            self.open_checkpoint_entry(model.name, take_before_season(games, season), season)
            && let Some(checkpoint) = state.save_checkpoint()
            && let Some(bios) = encode_bios(&checkpoint, players)
        {
            entry.write(&(checkpoint, bios));
        }
    }

    /// Reads the checkpoint at the start of `season`, unless a biography in it has changed.
    fn read_online_checkpoint(
        &self,
        model: &NamedOnlineModel,
        earlier_games: &[&Game],
        season: Season,
        players: &PlayerRegistry,
    ) -> Option<OnlineCheckpoint> {
        let entry = self.open_checkpoint_entry(model.name, earlier_games, season)?;
        let (checkpoint, bios): (OnlineCheckpoint, Vec<u8>) = entry.read()?;
        (bios == encode_bios(&checkpoint, players)?).then_some(checkpoint)
    }

    /// Returns `model` at the start of `season`. On a cache miss, `replay` must update it with
    /// `earlier_games`, of which this function reads only the headers.
    fn restore_or_replay<'a, E>(
        &self,
        model: &'a NamedOnlineModel,
        earlier_games: &[&Game],
        season: Season,
        players: &'a PlayerRegistry,
        replay: impl FnOnce(&mut dyn OnlineModel) -> Result<(), E>,
    ) -> Result<Box<dyn OnlineModel + 'a>, E> {
        let Some(first_game) = earlier_games.first() else {
            return Ok(model.factory.create_model(season, players));
        };
        let mut state = model.factory.create_model(first_game.season(), players);
        let checkpoint = self.read_online_checkpoint(model, earlier_games, season, players);
        if !checkpoint.is_some_and(|checkpoint| state.restore_checkpoint(&checkpoint)) {
            replay(&mut *state)?;
            state.advance_to_season(season);
            self.save_online_checkpoint(model, &*state, earlier_games, players);
        }
        Ok(state)
    }

    /// Returns `model` at the start of `season`, updated with the earlier games of `selection`.
    /// `headers` lists those games, and may include later ones.
    pub(crate) fn load_online_model<'a>(
        &self,
        model: &'a NamedOnlineModel,
        selection: &ResolvedSelection,
        headers: &[&Game],
        season: Season,
        players: &'a PlayerRegistry,
    ) -> Result<Box<dyn OnlineModel + 'a>> {
        let earlier_headers = take_before_season(headers, season);
        self.restore_or_replay(model, earlier_headers, season, players, |state| {
            // Each season is loaded while the model is updated with the previous one.
            let mut games = Vec::new();
            for (next_season, _) in group_by_season(earlier_headers) {
                let ((), next_games) = rayon::join(
                    || OnlineDriver::new(state, &to_refs(&games)).update_all(),
                    || load_season_games(model, selection, next_season),
                );
                games = next_games?;
            }
            OnlineDriver::new(state, &to_refs(&games)).update_all();
            Ok(())
        })
    }

    /// Returns `model` at the start of `season`, updated with those of `games` that precede it.
    pub fn replay_online_model<'a>(
        &self,
        model: &'a NamedOnlineModel,
        games: &[&Game],
        season: Season,
        players: &'a PlayerRegistry,
    ) -> Box<dyn OnlineModel + 'a> {
        let earlier_games = take_before_season(games, season);
        let Ok(state) = self.restore_or_replay(model, earlier_games, season, players, |state| {
            OnlineDriver::new(state, earlier_games).update_all();
            Ok::<(), Infallible>(())
        });
        state
    }

    /// Fits `model` to `data`, starting from the checkpoint of its last season. Returns `None` if
    /// `data` has no games.
    pub(crate) fn fit_online_model(
        &self,
        model: &NamedOnlineModel,
        data: TrainingData<'_>,
        options: FitOptions,
    ) -> Option<Fit> {
        let latest_games = data.get_last_season_games();
        let season = latest_games.first()?.season();
        let mut state = self.replay_online_model(model, data.games, season, data.players);
        OnlineDriver::new(&mut *state, latest_games).update_all();
        Some(state.snapshot(latest_games, data.horizon, options))
    }

    /// Fits `model` to the games whose headers are in `data`, loading from `selection` only the
    /// seasons after its checkpoint. Returns `None` if `data` has no games.
    pub(crate) fn fit_online_model_from_headers(
        &self,
        model: &NamedOnlineModel,
        selection: &ResolvedSelection,
        data: TrainingData<'_>,
        options: FitOptions,
    ) -> Result<Option<Fit>> {
        let Some(season) = data.games.last().map(|game| game.season()) else {
            return Ok(None);
        };
        let (state, latest_games) = rayon::join(
            || self.load_online_model(model, selection, data.games, season, data.players),
            || load_season_games(model, selection, season),
        );
        let mut state = state?;
        let latest_games = latest_games?;
        let latest_games = to_refs(&latest_games);
        OnlineDriver::new(&mut *state, &latest_games).update_all();
        Ok(Some(state.snapshot(&latest_games, data.horizon, options)))
    }
}
