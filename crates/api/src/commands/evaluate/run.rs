//! Runs an evaluation, with the store's caches of fits and checkpoints.

use onfloor_core::{FieldRef, Game, PlayerRegistry, Season, Severity, calendar, message};
use onfloor_eval::{EvaluationPlan, ModelRunner, Protocol, REPLACEMENT_RATING, SeasonPredictions};
use onfloor_model::{
    Fit, FitOptions, Model, ModelError, NamedOnlineModel, OnlineModel, TrainingData, TrainingGames,
};
use onfloor_stints::Projection;

use super::{evaluation::Evaluation, request::EvalRequest};
use crate::{
    error::Result,
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    store::Store,
};

/// A lower share of rated possessions triggers a warning. Newcomers play about 10% of the
/// possessions, so a complete table of ratings is well above it.
const MIN_RATED_SHARE: f64 = 0.75;

/// A function that returns an existing fit, given the model's name and the season to predict.
type FitLookup<'a> = dyn Fn(&str, Season) -> Option<Fit> + Sync + 'a;

/// Runs models through the store's cache.
struct CachedRunner<'a> {
    store: &'a Store,
    request: &'a EvalRequest,
    find_fit: &'a FitLookup<'a>,
}

impl ModelRunner for CachedRunner<'_> {
    fn fit_datasets(
        &self,
        candidate_name: &str,
        model: &dyn Model,
        datasets: &[TrainingData<'_>],
        options: FitOptions,
    ) -> Vec<Result<Fit, ModelError>> {
        // Fits are cached under the model's name, which may differ from the candidate's.
        let model_name = self
            .request
            .models
            .iter()
            .find(|(name, _)| name == candidate_name)
            .map_or(candidate_name, |(_, model_name)| model_name);
        let task = self
            .store
            .observer
            .begin_task(&format!("fitting {model_name}"));
        let existing_fits: Option<Vec<_>> = datasets
            .iter()
            .map(|data| (self.find_fit)(model_name, data.horizon).map(Ok))
            .collect();
        existing_fits.unwrap_or_else(|| {
            self.store
                .fit_datasets(model_name, model, datasets, options, &*task)
        })
    }

    fn replay_online_model<'a>(
        &self,
        model: &'a NamedOnlineModel,
        earlier_games: &[&Game],
        season: Season,
        players: &'a PlayerRegistry,
    ) -> Box<dyn OnlineModel + 'a> {
        self.store
            .replay_online_model(model, earlier_games, season, players)
    }
}

impl Store {
    /// Predicts the selected games from earlier ones with each candidate of `request`.
    ///
    /// # Errors
    ///
    /// Fails if `request` is invalid, the store lacks the games to fit or predict, a table of
    /// ratings or lines cannot be used, or a model fails.
    pub fn evaluate(&self, request: &EvalRequest) -> Result<Evaluation> {
        self.validate_eval_request(request)?;
        self.pin_snapshot()?.evaluate_snapshot(request)
    }

    /// Runs a validated `request`. The handles that custom models receive share this snapshot.
    fn evaluate_snapshot(&self, request: &EvalRequest) -> Result<Evaluation> {
        let selection =
            ResolvedSelection::resolve(self, &request.selection, DefaultSeasons::Latest)?;
        let mut plan = self.build_evaluation_plan(request, selection.seasons)?;
        let is_daily = request.protocol == Protocol::Daily;
        if request.split.is_none() && !is_daily {
            selection.require_season(selection.seasons.first.previous())?;
        }
        let requirements = plan.data_requirements();
        let projection = Projection {
            players: requirements.box_scores,
            ..Projection::ALL_EXCEPT_PLAYS
        };
        let games = selection.without_start_date().load_training_games(
            requirements,
            |season| plan.reads_season(season),
            projection,
        )?;
        let players = selection.load_players()?;
        let selected_games: Vec<&Game> = games
            .iter()
            .filter(|game| selection.matches_season_type(game))
            .collect();
        let last_season = plan.seasons.last;
        if !is_daily && calendar::is_season_sparse(&selected_games, last_season) {
            let warning = format!(
                "{last_season} has far fewer games than the season before, so its team errors are \
                 mostly noise, especially under "
            );
            self.log(
                Severity::Warning,
                message![warning, FieldRef::with_value("protocol", Protocol::Known)],
            );
        }
        self.load_external_candidates(&mut plan, request, &selected_games, &players)?;

        let training_games = TrainingGames {
            selected: &selected_games,
            all_types: &to_refs(&games),
        };
        let evaluation =
            self.run_evaluation_plan(&plan, request, training_games, &players, &|_, _| None)?;
        for (name, table) in &request.ratings {
            self.log_rated_share(name, &table.to_string(), &evaluation.predictions);
        }
        for (name, _) in &request.custom_models {
            self.log_rated_share(name, name, &evaluation.predictions);
        }
        Ok(evaluation)
    }

    /// Rejects an invalid `request` before the store is read.
    fn validate_eval_request(&self, request: &EvalRequest) -> Result<()> {
        let reference_model =
            (request.protocol == Protocol::Daily).then(|| self.create_default_online_model());
        for (_, model_name) in request.resolve_built_in_models()? {
            self.create_model_source(model_name, reference_model.as_ref())?;
        }
        Ok(())
    }

    /// Logs the share of possessions that `candidate` rates. Unrated players get the replacement
    /// rating, so the score of a sparse table hardly reflects its ratings.
    fn log_rated_share(
        &self,
        candidate: &str,
        source_name: &str,
        predictions: &[SeasonPredictions],
    ) {
        let seasons: Vec<_> = predictions
            .iter()
            .filter(|season| season.candidate == candidate)
            .collect();
        let mean_share =
            seasons.iter().map(|season| season.rated_share).sum::<f64>() / seasons.len() as f64;
        let sparsest = seasons
            .iter()
            .min_by(|a, b| a.rated_share.total_cmp(&b.rated_share))
            .filter(|season| season.rated_share < MIN_RATED_SHARE);
        let minimum_clause = match sparsest {
            Some(sparsest) if seasons.len() > 1 => {
                format!(
                    ", and {:.1}% in {}",
                    100.0 * sparsest.rated_share,
                    sparsest.season
                )
            }
            _ => String::new(),
        };
        let text = format!(
            "{source_name} rates {:.1}% of the players' possessions that are \
             predicted{minimum_clause}; unrated players count as {REPLACEMENT_RATING:.1}",
            100.0 * mean_share,
        );
        let severity = if sparsest.is_some() {
            Severity::Warning
        } else {
            Severity::Note
        };
        self.log(severity, text);
    }

    /// Runs `plan`, which was built from `request`, on `games`. A model is not fitted if `find_fit`
    /// returns its fit for every predicted season.
    ///
    /// # Errors
    ///
    /// Fails if `games` lacks what `plan` requires, or if a model fails.
    pub fn run_evaluation_plan(
        &self,
        plan: &EvaluationPlan,
        request: &EvalRequest,
        games: TrainingGames<'_>,
        players: &PlayerRegistry,
        find_fit: &FitLookup<'_>,
    ) -> Result<Evaluation> {
        let runner = CachedRunner {
            store: self,
            request,
            find_fit,
        };
        let first_candidate = plan.candidates.first().map(|candidate| &candidate.name);
        Ok(Evaluation {
            description: request.describe_plan(plan),
            baseline: request
                .baseline
                .as_ref()
                .or(first_candidate)
                .cloned()
                .unwrap_or_default(),
            predictions: onfloor_eval::evaluate(games, players, plan, &runner)?,
            protocol: plan.protocol,
            players: players.clone(),
        })
    }
}
