//! The hook through which an evaluation runs models, so that a caller can cache the results.

use onfloor_core::{Game, PlayerRegistry, Season};
use onfloor_model::{
    Fit, FitOptions, Model, ModelError, NamedOnlineModel, OnlineDriver, OnlineModel, TrainingData,
};

/// Runs models for an evaluation. The provided methods cache nothing.
pub trait ModelRunner: Sync {
    /// Fits `model`, the source of the candidate `candidate_name`, to each of `datasets`.
    fn fit_datasets(
        &self,
        _candidate_name: &str,
        model: &dyn Model,
        datasets: &[TrainingData<'_>],
        options: FitOptions,
    ) -> Vec<Result<Fit, ModelError>> {
        model.fit_many(datasets, options)
    }

    /// Returns `model` at the start of `season`, updated with `earlier_games`, which are sorted by
    /// season.
    fn replay_online_model<'a>(
        &self,
        model: &'a NamedOnlineModel,
        earlier_games: &[&Game],
        season: Season,
        players: &'a PlayerRegistry,
    ) -> Box<dyn OnlineModel + 'a> {
        let first_season = earlier_games.first().map_or(season, |game| game.season());
        let mut state = model.factory.create_model(first_season, players);
        OnlineDriver::new(&mut *state, earlier_games).update_all();
        state.advance_to_season(season);
        state
    }
}

/// A [`ModelRunner`] that computes every result.
pub struct UncachedRunner;

impl ModelRunner for UncachedRunner {}
