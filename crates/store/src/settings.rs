//! The settings that games are solved with.

use std::collections::BTreeMap;

use onfloor_core::ColumnNames;
use onfloor_ingest::{Correction, CountingRules, InputLimits, NameAlias};

/// The rules that differ from their defaults, by dotted key such as `rules.foul_limit`.
pub type RuleOverrides = BTreeMap<String, serde_json::Value>;

/// The rules, limits, corrections and aliases that apply to every game of a store.
#[derive(Debug, Clone)]
pub struct SolveSettings {
    /// The league's counting rules.
    pub rules: CountingRules,
    /// The differences between `rules` and the defaults, which the store records.
    pub rule_overrides: RuleOverrides,
    /// The limits on input size and on the lineup search.
    pub limits: InputLimits,
    /// The column names that newly ingested files are parsed with.
    pub columns: ColumnNames,
    /// The corrections of all games.
    pub corrections: Vec<Correction>,
    /// The player ids of ambiguous names.
    pub identities: Vec<NameAlias>,
}

impl SolveSettings {
    /// Creates settings with `rules`, the default limits, and no overrides, corrections or aliases.
    pub fn new(rules: CountingRules) -> Self {
        Self {
            rules,
            rule_overrides: RuleOverrides::new(),
            limits: InputLimits::default(),
            columns: ColumnNames::default(),
            corrections: Vec::new(),
            identities: Vec::new(),
        }
    }
}
