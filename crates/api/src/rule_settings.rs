//! The settings that determine how games are solved. All games of a store use the same rules.

use std::path::PathBuf;

use onfloor_ingest::{Correction, InputLimits, NameAlias};
use onfloor_store::{RuleOverrides, SolveSettings};
use serde::Deserialize;

use crate::{
    error::{Result, SettingsError},
    settings::{BUILT_IN_CORRECTIONS, Settings, parse_built_in_toml, read_toml_file},
};

/// The key of the only limit that can change a game's solution.
const SEARCH_STEPS_KEY: &str = "limits.lineup_search_steps";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CorrectionsFile {
    #[serde(default, rename = "correction")]
    corrections: Vec<Correction>,
    #[serde(default, rename = "identity")]
    aliases: Vec<NameAlias>,
}

fn to_assignments(overrides: &RuleOverrides) -> Vec<String> {
    overrides
        .iter()
        .map(|(key, value)| format!("{key}={value}"))
        .collect()
}

/// Formats `overrides` as `rules.foul_limit=7, rules.buzzer_seconds=1.0`.
pub(crate) fn format_rules(overrides: &RuleOverrides) -> String {
    to_assignments(overrides).join(", ")
}

/// Loads the default settings with `overrides` applied.
pub(crate) fn load_settings_with_rules(overrides: &RuleOverrides) -> Result<Settings> {
    Settings::load(&[], &to_assignments(overrides))
}

/// Returns the value of every rule by dotted key: its override, or else its default.
pub(crate) fn resolve_rules(overrides: &RuleOverrides) -> Result<RuleOverrides> {
    Ok(load_settings_with_rules(overrides)?.collect_rules())
}

impl Settings {
    /// Returns the value of every rule by dotted key.
    fn collect_rules(&self) -> RuleOverrides {
        let rules = serde_json::json!(self.rules)
            .as_object()
            .cloned()
            .unwrap_or_default();
        rules
            .into_iter()
            .map(|(name, value)| (format!("rules.{name}"), value))
            .chain([(
                SEARCH_STEPS_KEY.into(),
                self.limits.lineup_search_steps.into(),
            )])
            .collect()
    }

    /// Applies the explicitly set rules over `stored`, and drops those that equal the default.
    pub(crate) fn merge_rules(&self, stored: &RuleOverrides) -> Result<RuleOverrides> {
        let defaults = resolve_rules(&RuleOverrides::new())?;
        let mut overrides = stored.clone();
        overrides.extend(
            self.collect_rules()
                .into_iter()
                .filter(|(key, _)| self.explicit_keys.contains(key)),
        );
        overrides.retain(|key, value| defaults.get(key) != Some(value));
        Ok(overrides)
    }

    /// Merges the rules for a store that has games, and fails if that changes any of them. A higher
    /// search limit is allowed, because it can only resolve more periods.
    pub(crate) fn merge_compatible_rules(&self, stored: &RuleOverrides) -> Result<RuleOverrides> {
        let overrides = self.merge_rules(stored)?;
        let stored_rules = resolve_rules(stored)?;
        for (key, requested_value) in resolve_rules(&overrides)? {
            let stored_value = &stored_rules[&key];
            let raises_search_limit =
                key == SEARCH_STEPS_KEY && requested_value.as_u64() > stored_value.as_u64();
            if requested_value != *stored_value && !raises_search_limit {
                return Err(SettingsError::RuleConflict {
                    rule: key,
                    stored: stored_value.to_string(),
                    requested: requested_value.to_string(),
                }
                .into());
            }
        }
        Ok(overrides)
    }

    /// Builds the solver's settings under `rule_overrides`. The corrections in `correction_files`
    /// precede the built-in ones.
    pub(crate) fn build_solve_settings(
        &self,
        correction_files: &[PathBuf],
        rule_overrides: RuleOverrides,
    ) -> Result<SolveSettings> {
        let overridden = load_settings_with_rules(&rule_overrides)?;
        let mut settings = SolveSettings {
            rules: overridden.rules,
            rule_overrides,
            limits: InputLimits {
                lineup_search_steps: overridden.limits.lineup_search_steps,
                ..self.limits.clone()
            },
            columns: self.columns.clone(),
            corrections: Vec::new(),
            identities: Vec::new(),
        };
        let files = correction_files
            .iter()
            .map(|path| read_toml_file(path))
            .chain([parse_built_in_toml(BUILT_IN_CORRECTIONS)]);
        for file in files {
            let file: CorrectionsFile = file?;
            settings.corrections.extend(file.corrections);
            settings.identities.extend(file.aliases);
        }
        Ok(settings)
    }
}
