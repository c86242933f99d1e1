//! The merged settings, deserialized and validated.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use onfloor_core::{ColumnNames, LeagueId};
use onfloor_fetch::FetchSettings;
use onfloor_ingest::{CountingRules, InputLimits};
use onfloor_stats::LineupSettings;
use serde::{Deserialize, de::DeserializeOwned};
use toml::Table;

use super::{
    layers::SettingsLayer,
    publish::PublishSettings,
    sources::{DEFAULTS, LEAGUE_DEFAULTS, parse_built_in_toml},
};
use crate::{
    error::{Result, SettingsError},
    registry::RegistrySettings,
};

/// The section `[cache]`.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CacheSettings {
    /// The maximum total size of the cache directory, in MiB.
    pub limit_mb: u64,
}

/// The value of every setting.
#[derive(Debug, Clone)]
pub struct Settings {
    /// Every setting as TOML, for display. It has the built-in comments if nothing was overridden.
    pub text: String,
    /// Every setting as TOML without comments, for cache keys.
    pub(crate) canonical_toml: String,
    /// The dotted keys that a file or an assignment set, even to the default value.
    pub(crate) explicit_keys: BTreeSet<String>,
    pub(crate) cache: CacheSettings,
    pub(crate) rules: CountingRules,
    pub(crate) limits: InputLimits,
    /// The names that the settings give to the columns of input tables.
    pub columns: ColumnNames,
    pub(crate) fetch: FetchSettings,
    pub(crate) lineups: LineupSettings,
    pub(crate) publish: PublishSettings,
    pub(crate) models: RegistrySettings,
    /// The settings of each league that has its own defaults.
    by_league: BTreeMap<LeagueId, Settings>,
}

impl Settings {
    /// Loads the defaults, then applies the TOML `files` and then `assignments` such as
    /// `sampling.chains=4`, each in order.
    ///
    /// # Errors
    /// Fails if a file cannot be read or parsed, a key is unknown, or a value has the wrong type or
    /// is out of range.
    pub fn load(files: &[PathBuf], assignments: &[String]) -> Result<Self> {
        let defaults: Table = parse_built_in_toml(DEFAULTS)?;
        let file_layers = files.iter().map(|path| SettingsLayer::from_file(path));
        let assignment_layers = assignments
            .iter()
            .map(|text| SettingsLayer::from_assignment(text));
        let layers: Vec<_> = file_layers
            .chain(assignment_layers)
            .collect::<Result<_>>()?;
        let mut settings = Self::from_layers(defaults.clone(), &layers)?;
        if layers.is_empty() {
            settings.text = DEFAULTS.into();
        }
        for (league, text) in LEAGUE_DEFAULTS {
            let mut league_defaults = defaults.clone();
            SettingsLayer::from_built_in(text)?.merge_into(&mut league_defaults)?;
            let league = league.parse().map_err(to_range_error)?;
            settings
                .by_league
                .insert(league, Self::from_layers(league_defaults, &layers)?);
        }
        Ok(settings)
    }

    /// Applies `update` to the settings of every league.
    pub(crate) fn update_all_leagues(&mut self, update: impl Fn(&mut Self)) {
        for league_settings in self.by_league.values_mut() {
            update(league_settings);
        }
        update(self);
    }

    /// Returns the settings for a store of `league`.
    pub(crate) fn get_for_league(&self, league: LeagueId) -> &Self {
        self.by_league.get(&league).unwrap_or(self)
    }

    fn from_layers(mut values: Table, layers: &[SettingsLayer]) -> Result<Self> {
        let mut explicit_keys = BTreeSet::new();
        for layer in layers {
            explicit_keys.extend(layer.merge_into(&mut values)?);
        }
        let canonical_toml = values.to_string();
        let settings = Self {
            text: canonical_toml.clone(),
            canonical_toml,
            explicit_keys,
            cache: take_section(&mut values, "cache")?,
            rules: take_section(&mut values, "rules")?,
            limits: take_section(&mut values, "limits")?,
            columns: take_section(&mut values, "columns")?,
            fetch: take_section(&mut values, "fetch")?,
            lineups: take_section(&mut values, "lineups")?,
            publish: take_section(&mut values, "publish")?,
            models: RegistrySettings {
                forecast: take_section(&mut values, "forecast")?,
                elo: take_section(&mut values, "elo")?,
                // The remaining sections belong to the batch models.
                batch: deserialize_section(values.into(), None)?,
            },
            by_league: BTreeMap::new(),
        };
        settings.rules.validate().map_err(to_range_error)?;
        settings.models.validate().map_err(to_range_error)?;
        Ok(settings)
    }
}

fn to_range_error(cause: impl std::error::Error + Send + Sync + 'static) -> SettingsError {
    SettingsError::OutOfRange {
        cause: Box::new(cause),
    }
}

/// Removes the section `name` from `values` and deserializes it.
fn take_section<T: DeserializeOwned>(values: &mut Table, name: &'static str) -> Result<T> {
    let section = values.remove(name).unwrap_or_else(|| Table::new().into());
    deserialize_section(section, Some(name))
}

fn deserialize_section<T: DeserializeOwned>(
    value: toml::Value,
    section: Option<&'static str>,
) -> Result<T> {
    value.try_into().map_err(|cause| {
        let cause = Box::new(cause);
        SettingsError::InvalidType { section, cause }.into()
    })
}
