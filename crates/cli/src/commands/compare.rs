//! The `compare` command.

use clap::Args;
use onfloor_api::Store;

use crate::{args::ModelArgs, error::CliResult, output::TablePrinter};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  onfloor compare jokic \"Joel Embiid\" --seasons 2022-23")]
pub struct CompareCommand {
    /// Two players, by name or id
    #[arg(
        num_args = 2,
        required = true,
        value_name = "PLAYER",
        allow_negative_numbers = true
    )]
    players: Vec<String>,
    #[command(flatten)]
    model_args: ModelArgs,
}

impl CompareCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        printer.print_table(&store.compare_players(
            &self.players[0],
            &self.players[1],
            &self.model_args.into(),
        )?)
    }
}
