//! The `history` command.

use clap::{Args, ValueEnum};
use onfloor_api::{HistoryRequest, Store, split_names};

use crate::{
    args::SelectionArgs,
    error::{CliError, CliResult},
    output::TablePrinter,
};

/// The default number of largest increases, and of largest decreases, in text output.
const DEFAULT_MOVER_COUNT: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum HistoryReportArg {
    /// Each player's rating after every day
    Days,
    /// The change from the first day to the last, largest increase first
    Movers,
}

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor history --seasons 2022-23 --player jokic
  onfloor history --seasons 2022-23 --format csv > ratings.csv
  onfloor history --from 2023-01-01 --to 2023-02-01 --report movers")]
pub struct HistoryCommand {
    /// Only these players
    #[arg(
        long,
        alias = "players",
        value_name = "PLAYERS",
        allow_hyphen_values = true
    )]
    player: Vec<String>,
    /// The table to print [default: days; in text without --player, movers]
    #[arg(long, value_enum)]
    report: Option<HistoryReportArg>,
    /// Only the N largest changes in each direction [default: 10 in text, and all in csv and json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl HistoryCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        if let (Some(top), Some(HistoryReportArg::Days)) = (self.top, self.report) {
            return Err(CliError::TopWithoutMovers { top });
        }
        let request = HistoryRequest {
            selection: self.selection.into(),
            players: split_names(&self.player),
        };
        let is_summary =
            self.top.is_some() || printer.is_human_readable() && request.players.is_empty();
        let default_report = if is_summary {
            HistoryReportArg::Movers
        } else {
            HistoryReportArg::Days
        };
        let default_top = printer.is_human_readable().then_some(DEFAULT_MOVER_COUNT);
        let table = match self.report.unwrap_or(default_report) {
            HistoryReportArg::Days => store.compute_rating_history(&request)?,
            HistoryReportArg::Movers => {
                store.compute_rating_changes(&request, self.top.or(default_top))?
            }
        };
        printer.print_table(&table)
    }
}
