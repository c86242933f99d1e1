//! The registry of every built-in model, by name.

use std::sync::{Arc, LazyLock};

use onfloor_forecast::ForecastSettings;
use onfloor_model::{
    BATCH_MODELS, BatchModelSettings, EloSettings, Model, ModelSettingError, NamedOnlineModel,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{error::RegistryError, suggestion::Suggestion};

const FORECAST: &str = "forecast";
const ELO: &str = "elo";

/// The name and description of every model that rates players.
pub static MODELS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let forecast = (
        FORECAST,
        "current player ratings from box scores, age and plus-minus, updated daily",
    );
    let batch_models = BATCH_MODELS
        .iter()
        .map(|&(name, description, _)| (name, description));
    std::iter::once(forecast).chain(batch_models).collect()
});

/// The name and description of every online model that rates only teams. These predict games, and
/// cannot be fitted for player ratings.
pub const TEAM_MODELS: &[(&str, &str)] = &[(
    ELO,
    "team Elo ratings with margin of victory and home advantage",
)];

/// The settings of every built-in model.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RegistrySettings {
    /// The settings of the batch models.
    pub batch: BatchModelSettings,
    /// The settings of `forecast`.
    pub forecast: ForecastSettings,
    /// The settings of `elo`.
    pub elo: EloSettings,
}

impl RegistrySettings {
    /// Checks that every setting is within its range.
    ///
    /// # Errors
    ///
    /// Returns the first setting that is out of range.
    pub fn validate(&self) -> Result<(), ModelSettingError> {
        self.batch.validate()?;
        self.forecast.validate()?;
        self.elo.validate()
    }

    /// Returns the settings that a manifest records, keyed by section. Those of a team model are
    /// included only if it is among `used_models`, because no other table depends on them.
    pub fn to_manifest_json<'a>(&self, used_models: impl IntoIterator<Item = &'a str>) -> Value {
        let mut sections = json!(self.batch);
        sections[FORECAST] = json!(self.forecast);
        if used_models.into_iter().any(|name| name == ELO) {
            sections[ELO] = json!(self.elo);
        }
        sections
    }

    /// Creates the model `name` for fitting player ratings.
    ///
    /// # Errors
    ///
    /// Fails if `name` is not in [`MODELS`].
    pub fn create_model(&self, name: &str) -> Result<Box<dyn Model>, RegistryError> {
        if name == FORECAST {
            return Ok(Box::new(self.forecast.clone()));
        }
        if let Some((.., create)) = BATCH_MODELS
            .iter()
            .find(|(batch_name, ..)| *batch_name == name)
        {
            return Ok(create(&self.batch));
        }
        if is_team_model(name) {
            return Err(RegistryError::NoPlayerRatings { model: name.into() });
        }
        Err(create_unknown_model_error(name))
    }

    /// Creates `forecast`, the default model for predicting games.
    pub(crate) fn create_default_online_model(&self) -> NamedOnlineModel {
        NamedOnlineModel {
            name: FORECAST,
            factory: Arc::new(self.forecast.clone()),
        }
    }

    /// Creates the online model `name`.
    pub(crate) fn create_online_model(
        &self,
        name: &str,
    ) -> Result<NamedOnlineModel, RegistryError> {
        match name {
            FORECAST => Ok(self.create_default_online_model()),
            ELO => Ok(NamedOnlineModel {
                name: ELO,
                factory: Arc::new(self.elo.clone()),
            }),
            _ if MODELS.iter().any(|&(batch_name, _)| batch_name == name) => {
                Err(RegistryError::NotOnline { model: name.into() })
            }
            _ => Err(create_unknown_model_error(name)),
        }
    }
}

/// Returns whether `name` is in [`TEAM_MODELS`].
pub(crate) fn is_team_model(name: &str) -> bool {
    TEAM_MODELS
        .iter()
        .any(|&(team_model, _)| team_model == name)
}

fn create_unknown_model_error(name: &str) -> RegistryError {
    let names = MODELS.iter().chain(TEAM_MODELS).map(|&(name, _)| name);
    RegistryError::UnknownModel {
        model: name.into(),
        suggestion: Suggestion::find_closest(name, names),
    }
}
