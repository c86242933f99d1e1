//! Fits models through the cache.

use onfloor_core::{PlayerRegistry, SeasonRange, Severity, group_by_season};
use onfloor_io::pluralize;
use onfloor_model::{Fit, FitOptions, Model, ModelError, TrainingData, UncertaintyOutput};
use onfloor_stints::Projection;

use crate::{
    cache::FitCacheEntry,
    configured_model::ConfiguredModel,
    error::Result,
    fit_description::{DescribedFit, describe_fit},
    observer::ProgressTask,
    resolved_selection::{ResolvedSelection, to_refs},
    store::Store,
};

/// Returns `uncertainty`, without the draws. Draws are large, so they are cached only if they took
/// MCMC or several seasons to compute.
fn exclude_draws(uncertainty: UncertaintyOutput) -> UncertaintyOutput {
    match uncertainty {
        UncertaintyOutput::Draws => UncertaintyOutput::Marginal,
        other => other,
    }
}

impl Store {
    /// Fits `model` to each of `datasets`, whose games have every table that the model needs.
    pub(crate) fn fit_datasets(
        &self,
        model_name: &str,
        model: &dyn Model,
        datasets: &[TrainingData<'_>],
        options: FitOptions,
        task: &dyn ProgressTask,
    ) -> Vec<Result<Fit, ModelError>> {
        let entries: Vec<_> = datasets
            .iter()
            .map(|&data| FitCacheEntry::new(self, model_name, model, data, options))
            .collect();
        let cached_fits: Vec<_> = entries
            .iter()
            .map(|entry| entry.as_ref()?.read(options.uncertainty))
            .collect();
        let heartbeat = &|| task.send_heartbeat();
        let uncached_datasets: Vec<_> = datasets
            .iter()
            .zip(&cached_fits)
            .filter(|(_, fit)| fit.is_none())
            .map(|(&data, _)| TrainingData { heartbeat, ..data })
            .collect();
        let mut new_fits = self
            .compute_fits(model_name, model, &uncached_datasets, options)
            .into_iter();

        let mut results = Vec::new();
        for ((cached_fit, entry), data) in cached_fits.into_iter().zip(entries).zip(datasets) {
            if let Some(fit) = cached_fit {
                results.push(Ok(fit));
            } else if let Some(result) = new_fits.next() {
                if let (Ok(fit), Some(entry)) = (&result, entry) {
                    let is_multi_season = group_by_season(data.games).nth(1).is_some();
                    if model.capabilities().chains || is_multi_season {
                        entry.write(fit, options.uncertainty);
                    } else {
                        entry.write(fit, exclude_draws(options.uncertainty));
                    }
                }
                results.push(result);
            }
        }
        results
    }

    /// Fits each of `datasets`. A single fit of an online model resumes from its checkpoint.
    fn compute_fits(
        &self,
        model_name: &str,
        model: &dyn Model,
        datasets: &[TrainingData<'_>],
        options: FitOptions,
    ) -> Vec<Result<Fit, ModelError>> {
        if let [data] = *datasets
            && let Some(online_model) = self.find_online_model(model_name)
            && let Some(fit) = self.fit_online_model(&online_model, data, options)
        {
            return vec![Ok(fit)];
        }
        model.fit_many(datasets, options)
    }

    /// Fits `configured` to each of `season_ranges`. If every fit is cached, only the games'
    /// headers are loaded.
    pub(crate) fn fit_season_ranges(
        &self,
        resolved: &ResolvedSelection,
        configured: &ConfiguredModel<'_>,
        season_ranges: &[SeasonRange],
        players: &PlayerRegistry,
        options: FitOptions,
    ) -> Result<Vec<DescribedFit>> {
        let model_name = configured.name;
        let model = &*configured.model;
        let requirements = model.requirements();
        let load_games = |projection| {
            let is_required = |season| {
                season_ranges
                    .iter()
                    .any(|&range| requirements.includes_season(range, season))
            };
            resolved.load_training_games(requirements, is_required, projection)
        };

        let headers = load_games(Projection::HEADERS)?;
        let headers = to_refs(&headers);
        let header_datasets: Vec<_> = season_ranges
            .iter()
            .map(|&range| configured.select_training_data(range, &headers, players))
            .collect();
        let descriptions: Vec<String> = header_datasets
            .iter()
            .map(|&data| describe_fit(model_name, model, data, &resolved.selection))
            .collect();
        let create_entry = |data| FitCacheEntry::new(self, model_name, model, data, options);
        let mut cached_fits: Vec<_> = header_datasets
            .iter()
            .map(|&data| create_entry(data)?.read(options.uncertainty))
            .collect();
        let subject = descriptions.last().map_or(model_name, String::as_str);
        let task = self.observer.begin_task(&format!("fitting {subject}"));

        // An online model that misses only its last fit needs only the last season's games.
        if let [earlier_fits @ .., last_fit @ None] = &mut cached_fits[..]
            && earlier_fits.iter().all(Option::is_some)
            && let Some(online_model) = self.find_online_model(model_name)
            && let Some(&data) = header_datasets.last()
            && let Some(fit) =
                self.fit_online_model_from_headers(&online_model, resolved, data, options)?
        {
            if let Some(entry) = create_entry(data) {
                // From a checkpoint, the draws are computed as quickly as they are read.
                entry.write(&fit, exclude_draws(options.uncertainty));
            }
            *last_fit = Some(fit);
        }
        let fits: Vec<Fit> = match cached_fits.into_iter().collect() {
            Some(fits) => fits,
            None => {
                let games = load_games(Projection {
                    players: requirements.box_scores,
                    plays: configured.filter.is_some() || options.target.requires_plays(),
                    ..Projection::ALL_EXCEPT_PLAYS
                })?;
                let games = to_refs(&games);
                let datasets: Vec<_> = season_ranges
                    .iter()
                    .map(|&range| configured.select_training_data(range, &games, players))
                    .collect();
                self.fit_datasets(model_name, model, &datasets, options, &*task)
                    .into_iter()
                    .collect::<Result<_, _>>()?
            }
        };
        Ok(fits
            .into_iter()
            .zip(descriptions)
            .map(|(fit, description)| DescribedFit { fit, description })
            .collect())
    }

    /// Fits `configured` to the games of `resolved`, and logs the fit's notes.
    pub(crate) fn fit_selection(
        &self,
        resolved: &ResolvedSelection,
        configured: &ConfiguredModel<'_>,
        players: &PlayerRegistry,
        options: FitOptions,
    ) -> Result<DescribedFit> {
        let season_ranges = [resolved.requested_seasons];
        let described = self
            .fit_season_ranges(resolved, configured, &season_ranges, players, options)?
            .remove(0);
        if let Some(prior) = &configured.prior {
            let ratings = &described.fit.ratings;
            let missing_count = ratings
                .iter()
                .filter(|rating| !prior.contains_key(&rating.id))
                .count();
            if missing_count > 0 {
                let total = pluralize(ratings.len(), "player");
                self.log(
                    Severity::Note,
                    format!("the prior is 0 for {missing_count} of the {total}, whom it omits"),
                );
            }
        }
        for note in &described.fit.notes {
            self.observer.log(note);
        }
        Ok(described)
    }
}
