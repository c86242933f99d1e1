//! Selects one of an evaluation's tables by name.

use onfloor_core::Team;
use onfloor_render::RecordBatch;

use super::{
    evaluation::{Evaluation, require_game_predictions},
    request::EvalRequest,
};
use crate::error::Result;

/// One of the tables of an [`Evaluation`].
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum EvalReport {
    /// The error metrics: [`Evaluation::scores`].
    Scores,
    /// The differences between every two candidates: [`Evaluation::to_pair_table`].
    Pairs,
    /// The predictions of teams: [`Evaluation::to_team_table`].
    Teams,
    /// The predictions of lineups: [`Evaluation::to_lineup_table`].
    Lineups,
    /// The predictions of games: [`Evaluation::to_game_table`].
    Games,
    /// The calibration of win probabilities: [`Evaluation::to_calibration_table`].
    Calibration,
}

impl EvalReport {
    /// Sets `request` to compute only what this table needs. `baseline` overrides the protocol's
    /// default, and applies only to [`EvalReport::Scores`].
    ///
    /// # Errors
    ///
    /// Fails for [`EvalReport::Games`] under protocol `known`.
    pub fn configure_request(
        self,
        request: &mut EvalRequest,
        baseline: Option<String>,
    ) -> Result<()> {
        request.by_lineup = self == EvalReport::Lineups;
        request.baseline = baseline
            .or(request.select_default_baseline())
            .filter(|_| self == EvalReport::Scores);
        if self == EvalReport::Games {
            require_game_predictions(request.protocol)?;
        }
        Ok(())
    }
}

impl Evaluation {
    /// Builds the table `report`. `team` filters the tables of teams and lineups.
    ///
    /// # Errors
    ///
    /// Fails if the protocol does not produce that table, or if `team` has no rows in it.
    pub fn build_report(&self, report: EvalReport, team: Option<Team>) -> Result<RecordBatch> {
        match report {
            EvalReport::Scores => Ok(self.scores()),
            EvalReport::Pairs => Ok(self.to_pair_table()),
            EvalReport::Teams => self.to_team_table(team),
            EvalReport::Lineups => self.to_lineup_table(team),
            EvalReport::Games => self.to_game_table(),
            EvalReport::Calibration => self.to_calibration_table(),
        }
    }
}
