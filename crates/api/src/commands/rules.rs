//! The command `rules`, which lists and changes the rules that the store's games are solved with.

use onfloor_render::{RecordBatch, TableBuilder};
use onfloor_store::RuleOverrides;

use crate::{
    error::Result,
    rule_settings::{format_rules, resolve_rules},
    store::Store,
    tables::changes::build_changes_table,
};

impl Store {
    /// Lists each rule with its value in the store and its default.
    ///
    /// # Errors
    /// Fails if the store cannot be read, or this handle has a cutoff.
    pub fn list_rules(&self) -> Result<RecordBatch> {
        let reader = self.open_reader()?;
        let caption = if reader.format_version() == 1 {
            "A store of format 1 has no record of its rules. It takes those in force when it is \
             next written to."
        } else {
            "The rules that this store's games are solved by."
        };
        let rules = resolve_rules(reader.rule_overrides())?;
        let defaults = resolve_rules(&RuleOverrides::new())?;
        let rows: Vec<_> = rules.iter().zip(defaults.values()).collect();
        Ok(TableBuilder::with_caption(caption, &rows)
            .column("rule", |&((key, _), _)| key)
            .column("value", |((_, value), _)| value.to_string())
            .column("default", |(_, default)| default.to_string())
            .build())
    }

    /// Stores the rules that this handle's settings set explicitly, and solves every game again.
    /// The store's other rules are unchanged or, with `reset`, return to their defaults.
    ///
    /// # Errors
    /// Fails if the store does not exist or cannot be updated, a correction file is invalid, or
    /// this handle has a cutoff.
    pub fn change_rules(&self, reset: bool) -> Result<RecordBatch> {
        // Opening a writer would create a store that does not exist.
        self.open_unchecked_reader()?;
        let writer = self.open_writer()?;
        let base_overrides = if reset {
            RuleOverrides::new()
        } else {
            writer.open_snapshot()?.rule_overrides().clone()
        };
        let overrides = self.settings.merge_rules(&base_overrides)?;
        let description = if overrides.is_empty() {
            "the default rules".into()
        } else {
            format_rules(&overrides)
        };
        let ((), report) = self.apply_update_with_rules(&writer, overrides, |_| Ok(()))?;
        self.log_findings(&report);
        let caption = format!("The store's games are solved with {description}.");
        Ok(build_changes_table(caption, &report))
    }
}
