//! The `player` command.

use clap::{Args, ValueEnum};
use onfloor_api::{ErrorKind, OnOffRequest, Store, split_names};

use crate::{args::SelectionArgs, error::CliResult, filters::FilterArgs, output::TablePrinter};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PlayerReportArg {
    /// The forecast rating after each season, and its components
    Career,
    /// The team's statistics with the player on and off
    OnOff,
}

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor player jokic
  onfloor player jokic --seasons 2022-23 --report on-off
  onfloor player jokic --with \"Jamal Murray,Aaron Gordon\" --all-played
  onfloor player jokic --by clutch")]
pub struct PlayerCommand {
    /// A name or an id
    #[arg(allow_negative_numbers = true)]
    player: String,
    /// Also split by every combination of up to four teammates
    #[arg(long, value_name = "PLAYERS", allow_hyphen_values = true)]
    with: Vec<String>,
    /// Only the games in which all of these players played
    #[arg(long)]
    all_played: bool,
    /// The table to print [default: on-off with --with or a filter; otherwise career, followed in
    /// text by on-off]
    #[arg(long, value_enum)]
    report: Option<PlayerReportArg>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    filters: FilterArgs,
}

impl PlayerCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        let request = OnOffRequest {
            players: [vec![self.player], split_names(&self.with)].concat(),
            selection: self.selection.into(),
            all_played: self.all_played,
            breakdown: self.filters.into(),
        };
        match self.report {
            Some(PlayerReportArg::OnOff) => printer.print_table(&store.compute_on_off(&request)?),
            None if request.has_filters() => printer.print_table(&store.compute_on_off(&request)?),
            None if printer.is_human_readable() => {
                let career_request = request.to_career_request()?;
                let (career, on_off) = rayon::join(
                    || store.compute_career(&career_request),
                    || store.compute_on_off(&request),
                );
                printer.print_table(&career?)?;
                match on_off {
                    // A drafted player has a rating before playing any game.
                    Err(error) if error.kind() == ErrorKind::NoData => Ok(()),
                    on_off => printer.print_additional_table(&on_off?),
                }
            }
            Some(PlayerReportArg::Career) | None => {
                printer.print_table(&store.compute_career(&request.to_career_request()?)?)
            }
        }
    }
}
