//! Access to a store's settings, observer, cache and models.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use onfloor_core::{Diagnostic, Game, Message, PlayerRegistry, Season};
use onfloor_model::{
    Fit, FitOptions, Model, ModelError, NamedOnlineModel, OnlineModel, TrainingData,
};
use onfloor_stats::LineupSettings;
use serde::Serialize;

use crate::{
    cache::CacheEntry,
    error::Result,
    observer::{NullObserver, ProgressTask},
    resolved_selection::{DefaultSeasons, ResolvedSelection},
    rule_settings::load_settings_with_rules,
    selection::Selection,
    settings::PublishSettings,
    store::Store,
};

/// A summary of what a store contains.
#[derive(Debug, Clone)]
pub struct StoreInventory {
    /// The name of each ingested file that has a recorded path.
    pub input_files: Vec<String>,
    /// Every known player.
    pub players: PlayerRegistry,
    /// The seasons that have games.
    pub seasons: BTreeSet<Season>,
}

/// The limits within which a sampled fit counts as converged.
#[derive(Debug, Clone, Copy)]
pub struct ConvergenceThresholds {
    /// The exclusive upper bound on R-hat.
    pub max_r_hat: f64,
    /// The exclusive lower bound on the effective sample size.
    pub min_ess: f64,
}

/// A [`Store`] with access to its settings, observer, cache and models.
#[derive(Clone)]
pub struct ExtensionStore(pub(super) Store);

impl ExtensionStore {
    /// Wraps `store`.
    pub fn new(store: Store) -> Self {
        Self(store)
    }

    /// Returns the wrapped store, for running commands.
    pub fn as_store(&self) -> &Store {
        &self.0
    }

    /// Returns the store's directory.
    pub fn directory(&self) -> &Path {
        &self.0.root
    }

    /// Returns the store in `directory`, with the settings and the observer of `self`.
    pub fn with_directory(self, directory: PathBuf) -> Self {
        Self(Store {
            root: directory,
            snapshot: None,
            ..self.0
        })
    }

    /// Returns `self` pinned to the store's latest commit, which every later read sees.
    ///
    /// # Errors
    /// Fails if the store cannot be opened.
    pub fn with_snapshot(self) -> Result<Self> {
        Ok(Self(self.0.pin_snapshot()?))
    }

    /// Returns `self` with an observer that discards everything.
    pub fn without_observer(self) -> Self {
        Self(self.0.with_observer(Arc::new(NullObserver)))
    }

    /// Returns `self` with `update` applied to the `[publish]` settings of every league.
    pub fn with_publish_settings(mut self, update: impl Fn(&mut PublishSettings)) -> Self {
        self.0
            .settings
            .update_all_leagues(|settings| update(&mut settings.publish));
        self
    }

    /// Returns `self` with the `[rules]` settings that the stored games were solved with.
    ///
    /// # Errors
    /// Fails if the store cannot be read or has a cutoff.
    pub fn with_stored_rules(mut self) -> Result<Self> {
        let reader = self.0.open_unchecked_reader()?;
        let rules = load_settings_with_rules(reader.rule_overrides())?.rules;
        self.0
            .settings
            .update_all_leagues(|settings| settings.rules = rules.clone());
        Ok(self)
    }

    /// Returns the `[publish]` settings of the store's league.
    pub fn publish_settings(&self) -> &PublishSettings {
        &self.0.settings().publish
    }

    /// Returns the `[lineups]` settings of the store's league.
    pub fn lineup_settings(&self) -> &LineupSettings {
        &self.0.settings().lineups
    }

    /// Returns the convergence limits in the `[sampling]` settings.
    pub fn convergence_thresholds(&self) -> ConvergenceThresholds {
        let sampling = &self.0.settings().models.batch.sampling;
        ConvergenceThresholds {
            max_r_hat: sampling.r_hat,
            min_ess: sampling.ess,
        }
    }

    /// Serializes the settings that published results depend on, as `manifest.json` records them.
    pub fn serialize_result_settings(&self) -> serde_json::Value {
        let settings = self.0.settings();
        let compared_models = settings
            .publish
            .comparisons
            .iter()
            .flat_map(|comparison| comparison.models.iter().chain([&comparison.baseline]))
            .map(String::as_str);
        serde_json::json!({
            "rules": settings.rules,
            "models": settings.models.to_manifest_json(compared_models),
            "publish": settings.publish,
        })
    }

    /// Sends `diagnostic` to the observer.
    pub fn log(&self, diagnostic: &Diagnostic) {
        self.0.observer.log(diagnostic);
    }

    /// Sends related `diagnostics` to the observer, which may display only the first few.
    pub fn log_batch(&self, diagnostics: &[Diagnostic]) {
        self.0.observer.log_batch(diagnostics, &Message::default());
    }

    /// Reports the start of a step to the observer. The step ends when the task is dropped.
    pub fn begin_task(&self, description: &str) -> Box<dyn ProgressTask> {
        self.0.observer.begin_task(description)
    }

    /// Returns the cache entry of type `name` for a value that depends only on the settings,
    /// `games` (whose headers suffice) and `extra_key`. Returns `None` if caching is disabled.
    pub fn get_cache_entry(
        &self,
        name: &str,
        games: &[&Game],
        extra_key: impl Serialize,
    ) -> Option<CacheEntry> {
        self.0.open_season_cache_entry(name, games, extra_key)
    }

    /// Lists the store's seasons, inputs and players, without checking its integrity.
    ///
    /// # Errors
    /// Fails if the store cannot be read or has a cutoff.
    pub fn load_inventory(&self) -> Result<StoreInventory> {
        let reader = self.0.open_unchecked_reader()?;
        let inputs = reader
            .load_contributions()?
            .into_iter()
            .map(|contribution| contribution.input);
        Ok(StoreInventory {
            input_files: inputs
                .filter(|input| !input.path.is_empty())
                .map(|input| input.file)
                .collect(),
            players: reader.load_players()?,
            seasons: reader.list_seasons(),
        })
    }

    /// Removes every input, and therefore every game, from the store.
    ///
    /// # Errors
    /// Fails if the store cannot be written.
    pub fn remove_all_inputs(&self) -> Result<()> {
        self.0
            .apply_update(|update| Ok(update.remove_all_inputs()?))?;
        Ok(())
    }

    /// Creates the built-in model `model_name` with the store's settings.
    ///
    /// # Errors
    /// Fails if no model has that name.
    pub fn create_model(&self, model_name: &str) -> Result<Box<dyn Model>> {
        Ok(self.0.create_model(model_name)?.model)
    }

    /// Fits `model`, whose name is `model_name`, to each of `datasets`, through the cache.
    ///
    /// # Errors
    /// An element is an error if the model cannot be fitted to that dataset.
    pub fn fit_datasets(
        &self,
        model_name: &str,
        model: &dyn Model,
        datasets: &[TrainingData<'_>],
        options: FitOptions,
    ) -> Vec<Result<Fit, ModelError>> {
        let task = self.begin_task(&format!("fitting {model_name}"));
        self.0
            .fit_datasets(model_name, model, datasets, options, &*task)
    }

    /// Fits `model_name` to the latest regular season. Returns the fit and its description.
    ///
    /// # Errors
    /// Fails if the store has no games, if no model has that name, or if the fit fails.
    pub fn fit_latest_season(
        &self,
        model_name: &str,
        options: FitOptions,
    ) -> Result<(Fit, String)> {
        let resolved =
            ResolvedSelection::resolve(&self.0, &Selection::default(), DefaultSeasons::Latest)?;
        let model = self.0.create_model(model_name)?;
        let players = resolved.load_players()?;
        let described = self.0.fit_selection(&resolved, &model, &players, options)?;
        Ok((described.fit, described.description))
    }

    /// Returns the online model `forecast` with the store's settings.
    pub fn create_default_online_model(&self) -> NamedOnlineModel {
        self.0.create_default_online_model()
    }

    /// Returns the state of `model` at the start of `season`, from a checkpoint or by replaying the
    /// earlier `games`.
    pub fn replay_online_model<'a>(
        &self,
        model: &'a NamedOnlineModel,
        games: &[&Game],
        season: Season,
        players: &'a PlayerRegistry,
    ) -> Box<dyn OnlineModel + 'a> {
        self.0.replay_online_model(model, games, season, players)
    }

    /// Caches `state`, which must be at the start of a season and updated with all earlier `games`.
    pub fn save_online_checkpoint(
        &self,
        model: &NamedOnlineModel,
        state: &dyn OnlineModel,
        games: &[&Game],
        players: &PlayerRegistry,
    ) {
        self.0.save_online_checkpoint(model, state, games, players);
    }
}
