//! The cache entry of one fit.

use std::path::PathBuf;

use onfloor_model::{Fit, FitOptions, Model, TrainingData, UncertaintyOutput};

use super::{
    file::{
        COVARIANCE_EXTENSION, DRAWS_EXTENSION, FIT_EXTENSION, evict_files, read_value, write_value,
    },
    key::collect_bios,
};
use crate::store::Store;

/// The cache files of one fit. Its covariance and its draws are large, so each has its own file.
pub(crate) struct FitCacheEntry {
    stem: PathBuf,
    limit_mb: u64,
}

impl FitCacheEntry {
    /// Returns `None` if the cache is disabled. Only the headers of `data.games` are read.
    pub fn new(
        store: &Store,
        model_name: &str,
        model: &dyn Model,
        data: TrainingData<'_>,
        options: FitOptions,
    ) -> Option<Self> {
        let requirements = model.requirements();
        let parameters = (
            &store.settings().models,
            options.seed,
            options.target as u8,
            requirements.earlier_seasons.then_some(data.horizon),
            collect_bios(data.players.iter().filter(|_| requirements.bios)),
            data.prior,
            data.filter.map(|filter| filter.to_cache_key()),
        );
        Some(Self {
            stem: store.compute_cache_stem(model_name, data.games, parameters)?,
            limit_mb: store.settings.cache.limit_mb,
        })
    }

    /// Reads the fit, or returns `None` unless it is cached with `uncertainty`.
    pub fn read(&self, uncertainty: UncertaintyOutput) -> Option<Fit> {
        let mut fit: Fit = read_value(&self.stem.with_extension(FIT_EXTENSION))?;
        match uncertainty {
            UncertaintyOutput::Marginal => {}
            UncertaintyOutput::Covariance => {
                fit.covariance = read_value(&self.stem.with_extension(COVARIANCE_EXTENSION))?;
            }
            UncertaintyOutput::Draws => {
                fit.joint_draws = read_value(&self.stem.with_extension(DRAWS_EXTENSION))?;
            }
        }
        Some(fit)
    }

    /// Writes `fit` with `uncertainty`, and evicts the files that exceed the cache's limit.
    pub fn write(&self, fit: &Fit, uncertainty: UncertaintyOutput) {
        write_value(&self.stem.with_extension(FIT_EXTENSION), fit);
        match uncertainty {
            UncertaintyOutput::Marginal => {}
            UncertaintyOutput::Covariance => {
                write_value(
                    &self.stem.with_extension(COVARIANCE_EXTENSION),
                    &fit.covariance,
                );
            }
            UncertaintyOutput::Draws => {
                write_value(&self.stem.with_extension(DRAWS_EXTENSION), &fit.joint_draws);
            }
        }
        evict_files(&self.stem, self.limit_mb);
    }
}
