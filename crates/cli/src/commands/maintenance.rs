//! The `forget`, `verify` and `rules` commands.

use std::path::PathBuf;

use clap::Args;
use onfloor_api::Store;

use crate::{error::CliResult, output::TablePrinter};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor forget bad_log.csv      every row from this file
  onfloor forget 0022200001       this game's plays, from every file
  onfloor forget 2022-23          the season's plays and reference data

The input files are not modified. `onfloor sources` lists the inputs; its column `version`
identifies one version of a file.")]
pub struct ForgetCommand {
    /// Files, directories, game ids or seasons
    #[arg(required = true, value_name = "FILE|GAME_ID|SEASON")]
    targets: Vec<PathBuf>,
}

impl ForgetCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        printer.print_table(&store.forget_inputs(&self.targets)?)
    }
}

#[derive(Debug, Args)]
pub struct VerifyCommand {
    /// Rebuild missing and corrupt tables, and move unexpected files to `set-aside` in the store
    #[arg(long)]
    repair: bool,
}

impl VerifyCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        printer.print_partial_result(store.verify_files(self.repair)?)
    }
}

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  onfloor rules --change --set rules.buzzer_seconds=1")]
pub struct RulesCommand {
    /// Apply the rules in --set and --config to the store, and solve all its games again
    #[arg(long)]
    change: bool,
    /// As --change, but starting from the default rules
    #[arg(long)]
    reset: bool,
}

impl RulesCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        printer.print_table(&if self.change || self.reset {
            store.change_rules(self.reset)?
        } else {
            store.list_rules()?
        })
    }
}
