//! Converts an evaluation request to a plan.

use onfloor_core::{
    FieldRef, Game, PlayerRegistry, SeasonRange, Severity, calendar::GameTimeKey, message,
};
use onfloor_eval::{CandidateSource, DailyOptions, EvaluationPlan, ExternalRatings, Protocol};
use onfloor_model::NamedOnlineModel;

use super::request::{CustomModel, DEFAULT_REFIT_INTERVAL_DAYS, EvalRequest, LINE_CANDIDATE};
use crate::{
    error::Result,
    resolved_selection::{DefaultSeasons, ResolvedSelection},
    selection::{SeasonTypeFilter, Selection},
    store::Store,
};

impl Store {
    /// Builds the plan for predicting `seasons`. Its external ratings are empty and it has no
    /// betting lines until [`load_external_candidates`](Self::load_external_candidates) is called,
    /// because matching their players and games requires the stored games.
    ///
    /// # Errors
    ///
    /// Fails if `request` is invalid, or names a model that its protocol cannot score.
    pub fn build_evaluation_plan(
        &self,
        request: &EvalRequest,
        seasons: SeasonRange,
    ) -> Result<EvaluationPlan> {
        let daily = (request.protocol == Protocol::Daily).then(|| DailyOptions {
            reference_model: self.create_default_online_model(),
            roster_mode: request.rosters.unwrap_or_default(),
            refit_interval_days: request
                .refit_interval_days
                .unwrap_or(DEFAULT_REFIT_INTERVAL_DAYS),
        });
        let reference_model = daily.as_ref().map(|daily| &daily.reference_model);
        let mut candidates = Vec::new();
        for (name, model_name) in request.resolve_built_in_models()? {
            let source = self.create_model_source(model_name, reference_model)?;
            candidates.push(request.create_candidate(name, source));
        }
        for (name, _) in &request.ratings {
            let source = CandidateSource::External(ExternalRatings::default());
            candidates.push(request.create_candidate(name, source));
        }
        for (name, model) in &request.custom_models {
            let store = self.clone();
            let model = model.clone();
            let source = CandidateSource::Custom(Box::new(move |cutoff| {
                Ok(store.run_custom_model(&model, cutoff)?)
            }));
            candidates.push(request.create_candidate(name, source));
        }
        Ok(EvaluationPlan {
            candidates,
            seasons,
            start_date: request.selection.from,
            protocol: request.protocol,
            daily,
            split: request.split,
            replacement_for_all: request.replacement_for_all,
            by_lineup: request.by_lineup,
            seed: request.seed,
        })
    }

    /// Creates the source of the built-in model `model_name`. `reference_model` is set under
    /// protocol `daily`, where an online model makes its own predictions.
    pub(super) fn create_model_source(
        &self,
        model_name: &str,
        reference_model: Option<&NamedOnlineModel>,
    ) -> Result<CandidateSource> {
        let online_model = match reference_model {
            Some(reference) if reference.name == model_name => Some(reference.clone()),
            Some(_) => self.find_online_model(model_name),
            None => None,
        };
        Ok(match online_model {
            Some(model) => CandidateSource::Online(model),
            None => CandidateSource::Model(self.settings().models.create_model(model_name)?),
        })
    }

    /// Calls `model` with a store that ends at `cutoff`, and parses the ratings that it returns.
    fn run_custom_model(
        &self,
        model: &CustomModel,
        cutoff: GameTimeKey,
    ) -> Result<ExternalRatings> {
        let truncated_store = Store {
            cutoff: Some(cutoff),
            ..self.clone()
        };
        let table = (model.0)(truncated_store.clone())?;
        let all_games = Selection {
            season_type: Some(SeasonTypeFilter::All),
            ..Selection::default()
        };
        let selection =
            ResolvedSelection::resolve(&truncated_store, &all_games, DefaultSeasons::Latest)?;
        let players = selection.load_players()?;
        let ratings = truncated_store.read_current_ratings(&table, &selection, &players)?;
        Ok(ExternalRatings {
            undated: ratings.select_at_end(&selection)?,
            has_phases: ratings.external.has_phases,
            unit: ratings.external.unit,
            ..ExternalRatings::default()
        })
    }

    /// Reads the external ratings and betting lines of `request` into `plan`.
    ///
    /// # Errors
    ///
    /// Fails if a table cannot be read, or has no usable row.
    pub fn load_external_candidates(
        &self,
        plan: &mut EvaluationPlan,
        request: &EvalRequest,
        games: &[&Game],
        players: &PlayerRegistry,
    ) -> Result<()> {
        let external_candidates = plan
            .candidates
            .iter_mut()
            .filter(|candidate| matches!(candidate.source, CandidateSource::External(_)));
        for (candidate, (_, table)) in external_candidates.zip(&request.ratings) {
            let ratings =
                self.read_external_ratings(table, candidate.scale, plan.protocol, games, players)?;
            if plan.split.is_some()
                && let Some(season) = plan
                    .seasons
                    .iter()
                    .rfind(|&season| ratings.iter_season(season).next().is_some())
            {
                let explanation = format!(
                    " does not use its rows for {season} to predict {season}, because they may \
                     depend on games after the split; it predicts from those for {}",
                    season.previous()
                );
                self.log(
                    Severity::Warning,
                    message![format!("{table}: "), FieldRef::new("split"), explanation],
                );
            }
            candidate.source = CandidateSource::External(ratings);
        }
        if let Some(table) = &request.lines {
            let mut test_games = games.to_vec();
            test_games
                .retain(|game| plan.seasons.contains(game.season()) && plan.is_in_date_range(game));
            let source = CandidateSource::Lines(self.read_betting_lines(table, &test_games)?);
            plan.candidates
                .push(request.create_candidate(LINE_CANDIDATE, source));
        }
        Ok(())
    }
}
