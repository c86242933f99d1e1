//! The `shots` command.

use clap::Args;
use onfloor_api::{ShotsRequest, Store, Team, split_names};

use crate::{args::SelectionArgs, error::CliResult, filters::FilterArgs, output::TablePrinter};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor shots --team DEN
  onfloor shots --on \"jokic,Jamal Murray\" --no-garbage-time
  onfloor shots --player gobert --by season")]
pub struct ShotsCommand {
    /// Only this team
    #[arg(long)]
    team: Option<Team>,
    /// Only while all of these players are on the floor
    #[arg(long, value_name = "PLAYERS", allow_hyphen_values = true)]
    on: Vec<String>,
    /// Only while none of these players is on the floor
    #[arg(long, value_name = "PLAYERS", allow_hyphen_values = true)]
    off: Vec<String>,
    /// This player's teams, with the player on the floor and off it
    #[arg(long, allow_negative_numbers = true)]
    player: Option<String>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    filters: FilterArgs,
}

impl ShotsCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        printer.print_table(&store.compute_shot_profiles(&ShotsRequest {
            selection: self.selection.into(),
            team: self.team,
            on: split_names(&self.on),
            off: split_names(&self.off),
            player: self.player,
            breakdown: self.filters.into(),
        })?)
    }
}
