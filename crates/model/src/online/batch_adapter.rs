//! Implements [`Model`] for every online model: a fit is a snapshot after the last day.

use std::ptr;

use onfloor_core::{Game, PlayerRegistry, calendar};

use super::{
    driver::OnlineDriver,
    traits::{OnlineModel, OnlineModelFactory},
};
use crate::{
    DataRequirements, Fit, FitOptions, Model, ModelCapabilities, ModelError, TrainingData,
};

/// An online model, with the inputs that it has been updated with.
struct TrainedModel<'a> {
    model: Box<dyn OnlineModel + 'a>,
    players: &'a PlayerRegistry,
    days: Vec<Vec<&'a Game>>,
}

impl TrainedModel<'_> {
    /// Returns whether `days` begins with the observed days. Games and `players` are compared by
    /// address.
    fn is_prefix_of(&self, days: &[Vec<&Game>], players: &PlayerRegistry) -> bool {
        let is_same_day = |(left, right): (&Vec<&Game>, &Vec<&Game>)| {
            left.len() == right.len() && left.iter().zip(right).all(|(&a, &b)| ptr::eq(a, b))
        };
        ptr::eq(self.players, players)
            && self.days.len() <= days.len()
            && self.days.iter().zip(days).all(is_same_day)
    }
}

impl<F: OnlineModelFactory> Model for F {
    fn requirements(&self) -> DataRequirements {
        self.data_requirements()
    }

    fn capabilities(&self) -> ModelCapabilities {
        self.snapshot_capabilities()
    }

    fn fit(&self, data: TrainingData<'_>, options: FitOptions) -> Result<Fit, ModelError> {
        self.fit_many(&[data], options).remove(0)
    }

    /// Continues from the previous dataset's state whenever a dataset extends that one.
    fn fit_many(
        &self,
        datasets: &[TrainingData<'_>],
        options: FitOptions,
    ) -> Vec<Result<Fit, ModelError>> {
        let mut previous: Option<TrainedModel<'_>> = None;
        let mut fits = Vec::new();
        for &data in datasets {
            let Some(first_game) = data.games.first() else {
                fits.push(Err(ModelError::NoGames));
                continue;
            };
            let days = calendar::group_by_day(data.games);
            let mut trained = previous
                .take()
                .filter(|trained| trained.is_prefix_of(&days, data.players))
                .unwrap_or_else(|| TrainedModel {
                    model: self.create_model(first_game.season(), data.players),
                    players: data.players,
                    days: Vec::new(),
                });
            let new_games = days[trained.days.len()..].concat();
            OnlineDriver::new(&mut *trained.model, &new_games).update_all();
            trained.days = days;

            let latest_games = data.get_last_season_games();
            fits.push(Ok(trained.model.snapshot(
                latest_games,
                data.horizon,
                options,
            )));
            previous = Some(trained);
        }
        fits
    }
}
