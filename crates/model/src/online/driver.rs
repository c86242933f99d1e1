//! The day loop that runs every online model.

use std::{iter::Peekable, vec};

use onfloor_core::{
    Date, Game, HomeAway, Team,
    calendar::{self, GameTimeKey},
};

use super::{matchup::Matchup, prediction::GamePrediction, traits::OnlineModel};

/// One day's games, with the predictions made before the model was updated with them.
#[derive(Debug, Clone)]
pub struct PredictedDay<'g> {
    /// All games of the day, in chronological order. It is never empty.
    pub games: Vec<&'g Game>,
    /// The games for which a prediction was requested, in the same order.
    pub predictions: Vec<(&'g Game, GamePrediction)>,
}

/// Runs an [`OnlineModel`] over games, one day at a time and in chronological order.
///
/// For each day it advances the model to the day's season, makes the requested predictions, and
/// then updates the model. No prediction can therefore depend on a result of its own day.
pub struct OnlineDriver<'m, 'g> {
    model: &'m mut dyn OnlineModel,
    remaining_days: Peekable<vec::IntoIter<Vec<&'g Game>>>,
}

impl<'m, 'g> OnlineDriver<'m, 'g> {
    /// Creates a driver over `games`, which may be in any order and must all be later than the
    /// games that `model` has already observed.
    pub fn new(model: &'m mut dyn OnlineModel, games: &[&'g Game]) -> Self {
        OnlineDriver {
            model,
            remaining_days: calendar::group_by_day(games).into_iter().peekable(),
        }
    }

    /// Returns the model, updated with all days processed so far.
    pub fn model(&self) -> &dyn OnlineModel {
        self.model
    }

    /// Predicts each game of the next day for which `build_matchup` returns a matchup, and then
    /// updates the model with the whole day. Returns `None` after the last day.
    pub fn predict_next_day(
        &mut self,
        mut build_matchup: impl FnMut(&Game) -> Option<Matchup>,
    ) -> Option<PredictedDay<'g>> {
        let games = self.remaining_days.next()?;
        self.model.advance_to_season(games[0].season());
        let predictions = games
            .iter()
            .filter_map(|&game| Some((game, self.model.predict_game(&build_matchup(game)?))))
            .collect();
        self.model.update_day(&games);
        Some(PredictedDay { games, predictions })
    }

    /// Updates the model with the next day and returns its games, or `None` after the last day.
    pub fn update_next_day(&mut self) -> Option<Vec<&'g Game>> {
        self.predict_next_day(|_| None).map(|day| day.games)
    }

    /// Updates the model with all remaining days.
    pub fn update_all(&mut self) {
        while self.update_next_day().is_some() {}
    }

    /// Updates the model with every remaining day before `cutoff`, and advances it to the season
    /// of `cutoff`, so that it can predict a game at that time.
    pub fn advance_to(&mut self, cutoff: GameTimeKey) {
        let is_before_cutoff = |day: &Vec<&Game>| GameTimeKey::from_game(day[0]) < cutoff;
        while self.remaining_days.peek().is_some_and(is_before_cutoff) {
            self.update_next_day();
        }
        self.model.advance_to_season(cutoff.season());
    }

    /// Records a game whose result is unknown, with [`OnlineModel::record_scheduled_game`].
    pub fn record_scheduled_game(&mut self, teams: HomeAway<Team>, date: Date) {
        self.model.record_scheduled_game(teams, date);
    }
}
