//! The result of an evaluation, and its tables.

use onfloor_core::{PlayerRegistry, Team};
use onfloor_eval::{ErrorMetrics, Protocol, SeasonPredictions, TeamOutcome};
use onfloor_render::RecordBatch;

use crate::{
    error::{EvalRequestError, Result},
    tables::evaluation as tables,
};

/// The predictions of every candidate in an evaluation.
#[derive(Debug, Clone)]
pub struct Evaluation {
    /// The caption text that states the predicted games and the protocol.
    pub description: String,
    /// The name of the candidate that differences are relative to.
    pub baseline: String,
    /// The predictions, by candidate and then by season.
    pub predictions: Vec<SeasonPredictions>,
    pub(super) protocol: Protocol,
    pub(super) players: PlayerRegistry,
}

/// Fails unless `protocol` predicts whole games.
pub(super) fn require_game_predictions(protocol: Protocol) -> Result<()> {
    if protocol == Protocol::Known {
        return Err(EvalRequestError::NoGamePredictions.into());
    }
    Ok(())
}

impl Evaluation {
    /// Computes the error metrics by candidate, season and measure.
    pub fn compute_scores(&self) -> Vec<ErrorMetrics> {
        onfloor_eval::compute_scores(&self.predictions)
    }

    /// Returns the table of error metrics, with their differences from the baseline's.
    pub fn scores(&self) -> RecordBatch {
        tables::build_score_table(&self.description, &self.compute_scores(), &self.baseline)
    }

    /// Returns the table of differences between every two candidates.
    pub fn to_pair_table(&self) -> RecordBatch {
        tables::build_pair_table(&self.description, &self.compute_scores())
    }

    /// Returns the predicted and actual ratings of `team` or of all teams, largest error first.
    ///
    /// # Errors
    ///
    /// Fails under protocol `daily`, or if `team` has no predicted game.
    pub fn to_team_table(&self, team: Option<Team>) -> Result<RecordBatch> {
        self.build_error_table(team, |season| &season.teams)
    }

    /// Returns the predicted and actual ratings of the lineups of `team` or of all teams, largest
    /// error first. The request must have `by_lineup` set.
    ///
    /// # Errors
    ///
    /// Fails under protocol `daily`, or if `team` has no predicted lineup.
    pub fn to_lineup_table(&self, team: Option<Team>) -> Result<RecordBatch> {
        self.build_error_table(team, |season| &season.lineups)
    }

    /// Returns the predicted and actual margin of each game.
    ///
    /// # Errors
    ///
    /// Fails under protocol `known`, which does not predict whole games.
    pub fn to_game_table(&self) -> Result<RecordBatch> {
        require_game_predictions(self.protocol)?;
        Ok(tables::build_game_error_table(
            &self.description,
            &self.predictions,
        ))
    }

    /// Returns the home win rate in each bin of predicted probability.
    ///
    /// # Errors
    ///
    /// Fails unless the protocol is `daily`.
    pub fn to_calibration_table(&self) -> Result<RecordBatch> {
        if self.protocol != Protocol::Daily {
            return Err(EvalRequestError::NoProbabilities.into());
        }
        let bins = onfloor_eval::compute_calibration(&self.predictions);
        Ok(tables::build_calibration_table(&self.description, &bins))
    }

    fn build_error_table(
        &self,
        team: Option<Team>,
        get_outcomes: fn(&SeasonPredictions) -> &[TeamOutcome],
    ) -> Result<RecordBatch> {
        if self.protocol == Protocol::Daily {
            return Err(EvalRequestError::NoTeamPredictions.into());
        }
        let compute_total_error =
            |outcome: &TeamOutcome| (outcome.net.error() * f64::from(outcome.possessions)).abs();
        let mut rows = Vec::new();
        for season in &self.predictions {
            let mut outcomes: Vec<_> = get_outcomes(season)
                .iter()
                .filter(|outcome| team.is_none_or(|team| team == outcome.team))
                .collect();
            outcomes.sort_by(|a, b| compute_total_error(b).total_cmp(&compute_total_error(a)));
            rows.extend(outcomes.into_iter().map(|outcome| (season, outcome)));
        }
        if let Some(team) = team
            && rows.is_empty()
        {
            return Err(EvalRequestError::TeamNotPredicted { team }.into());
        }
        Ok(tables::build_team_error_table(
            &self.description,
            &rows,
            &self.players,
        ))
    }
}
