//! Evaluations that an extension runs season by season.

use onfloor_core::{Game, PlayerRegistry, Season, SeasonRange};
use onfloor_eval::{EvaluationPlan, SeasonPredictions};
use onfloor_model::{Fit, TrainingGames};
use onfloor_render::RecordBatch;

use super::store::ExtensionStore;
use crate::{
    commands::evaluate::{evaluation::Evaluation, request::EvalRequest},
    error::Result,
    store::Store,
    tables::evaluation::build_score_table,
};

/// An evaluation whose games and external files are loaded.
pub struct PreparedEvaluation<'a> {
    store: &'a Store,
    request: &'a EvalRequest,
    plan: EvaluationPlan,
    selected_games: Vec<&'a Game>,
    training_games: Vec<&'a Game>,
    players: &'a PlayerRegistry,
}

impl PreparedEvaluation<'_> {
    /// Returns the candidates, seasons and protocol.
    pub fn plan(&self) -> &EvaluationPlan {
        &self.plan
    }

    /// Returns the games that the evaluation reads.
    pub fn games(&self) -> TrainingGames<'_> {
        TrainingGames {
            selected: &self.selected_games,
            all_types: &self.training_games,
        }
    }

    /// Describes what is predicted and under which protocol, for a table's caption.
    pub fn describe_plan(&self) -> String {
        self.request.describe_plan(&self.plan)
    }

    /// Restricts the plan to the seasons from `first_season` on, and predicts them.
    /// `find_existing_fit` may supply a model's fit for a season, which is then not computed.
    ///
    /// # Errors
    /// Fails if a model cannot be fitted or a season cannot be predicted.
    pub fn predict_from_season(
        &mut self,
        first_season: Season,
        find_existing_fit: &(dyn Fn(&str, Season) -> Option<Fit> + Sync),
    ) -> Result<Vec<SeasonPredictions>> {
        self.plan.seasons.first = first_season;
        let games = TrainingGames {
            selected: &self.selected_games,
            all_types: &self.training_games,
        };
        let evaluation = self.store.run_evaluation_plan(
            &self.plan,
            self.request,
            games,
            self.players,
            find_existing_fit,
        )?;
        Ok(evaluation.predictions)
    }
}

impl ExtensionStore {
    /// Plans the evaluation of `request` on `predicted_seasons` of `games`, and reads its files.
    ///
    /// # Errors
    /// Fails if `request` is invalid, or if a file of ratings or betting lines cannot be read.
    pub fn prepare_evaluation<'a>(
        &'a self,
        request: &'a EvalRequest,
        predicted_seasons: SeasonRange,
        games: TrainingGames<'a>,
        players: &'a PlayerRegistry,
    ) -> Result<PreparedEvaluation<'a>> {
        let mut plan = self.0.build_evaluation_plan(request, predicted_seasons)?;
        let filter_games = |games: &[&'a Game]| -> Vec<&'a Game> {
            games
                .iter()
                .copied()
                .filter(|game| plan.reads_season(game.season()))
                .collect()
        };
        let selected_games = filter_games(games.selected);
        let training_games = filter_games(games.select_games(plan.data_requirements()));
        self.0
            .load_external_candidates(&mut plan, request, &selected_games, players)?;
        Ok(PreparedEvaluation {
            store: &self.0,
            request,
            plan,
            selected_games,
            training_games,
            players,
        })
    }
}

/// Builds the table of the scores of `evaluation` pooled over its seasons. The caption starts with
/// `caption_prefix`.
pub fn build_pooled_score_table(evaluation: &Evaluation, caption_prefix: &str) -> RecordBatch {
    let mut scores = evaluation.compute_scores();
    scores.retain(|score| score.season.is_none());
    let description = format!("{caption_prefix}{}", evaluation.description);
    build_score_table(&description, &scores, &evaluation.baseline)
}
