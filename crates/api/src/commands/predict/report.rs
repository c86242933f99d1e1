//! The result of the `predict` command, and its tables.

use onfloor_core::{FieldRef, League, PlayerRegistry};
use onfloor_render::RecordBatch;

use crate::{
    error::{ForecastError, Result},
    registry::is_team_model,
    tables::predictions::{PredictionRow, build_game_table, build_minutes_table},
};

/// The predictions of some games, each made from earlier days only.
#[derive(Debug, Clone)]
pub struct PredictionReport {
    /// The predicted games, in chronological order.
    pub games: Vec<PredictionRow>,
    pub(super) model_name: &'static str,
    pub(super) description: String,
    pub(super) players: PlayerRegistry,
    pub(super) league: &'static League,
}

impl PredictionReport {
    /// Returns each game's margin, total and home win probability.
    pub fn to_game_table(&self) -> RecordBatch {
        build_game_table(&self.description, &self.games)
    }

    /// Returns the projected minutes and ratings from which the games are predicted.
    ///
    /// # Errors
    ///
    /// Fails if the model rates only teams.
    pub fn to_minutes_table(&self) -> Result<RecordBatch> {
        if is_team_model(self.model_name) {
            return Err(ForecastError::PlayersNotModeled {
                model: self.model_name,
                field: FieldRef::with_value("report", "minutes"),
            }
            .into());
        }
        Ok(build_minutes_table(
            &self.description,
            &self.games,
            &self.players,
            self.league,
        ))
    }
}
