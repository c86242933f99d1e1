//! A built-in model with the prior and the possession filter of a request.

use onfloor_core::{Game, PlayerRegistry, SeasonRange};
use onfloor_model::{Model, PriorMeans, TrainingData, TrainingFilter};
use onfloor_stats::PossessionFilter;

use crate::{
    error::{RequestError, Result},
    resolved_selection::ResolvedSelection,
    store::Store,
    user_tables::UserTable,
};

/// A built-in model with its name, prior and possession filter.
pub struct ConfiguredModel<'a> {
    /// The model's name in the registry.
    pub name: &'a str,
    /// The model, with the store's settings.
    pub model: Box<dyn Model>,
    /// The ratings to shrink toward, if not zero.
    pub prior: Option<PriorMeans>,
    /// The possessions to fit, if not all.
    pub filter: Option<PossessionFilter>,
}

impl ConfiguredModel<'_> {
    /// Selects the training data for `seasons` from `games`, with this prior and filter.
    pub(crate) fn select_training_data<'a>(
        &'a self,
        seasons: SeasonRange,
        games: &'a [&'a Game],
        players: &'a PlayerRegistry,
    ) -> TrainingData<'a> {
        TrainingData {
            prior: self.prior.as_ref(),
            filter: self
                .filter
                .as_ref()
                .map(|filter| filter as &dyn TrainingFilter),
            ..TrainingData::select(self.model.requirements(), seasons, games, players)
        }
    }
}

impl Store {
    /// Creates the model called `name`, with no prior and no filter.
    pub(crate) fn create_model<'a>(&self, name: &'a str) -> Result<ConfiguredModel<'a>> {
        Ok(ConfiguredModel {
            name,
            model: self.settings().models.create_model(name)?,
            prior: None,
            filter: None,
        })
    }

    /// Creates the model called `name`, and fails unless it estimates uncertainty.
    pub(crate) fn create_model_with_intervals<'a>(
        &self,
        name: &'a str,
    ) -> Result<ConfiguredModel<'a>> {
        let configured = self.create_model(name)?;
        if !configured.model.capabilities().intervals {
            return Err(RequestError::UncertaintyNotSupported { model: name.into() }.into());
        }
        Ok(configured)
    }

    /// Reads `prior`, if there is one, as of the end of `resolved`, and sets it on `configured`.
    pub(crate) fn attach_prior<'a>(
        &self,
        mut configured: ConfiguredModel<'a>,
        prior: Option<&UserTable>,
        resolved: &ResolvedSelection,
        players: &PlayerRegistry,
    ) -> Result<ConfiguredModel<'a>> {
        if let Some(table) = prior {
            if !configured.model.capabilities().accepts_prior {
                let model = configured.name.into();
                return Err(RequestError::PriorNotSupported { model }.into());
            }
            configured.prior = Some(self.read_prior(table, resolved, players)?);
        }
        Ok(configured)
    }
}
