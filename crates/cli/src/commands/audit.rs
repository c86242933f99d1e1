//! The `audit` command.

use clap::{Args, ValueEnum};
use onfloor_api::{GameId, Store};

use crate::{args::SelectionArgs, error::CliResult, output::TablePrinter};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum AuditReportArg {
    /// Coverage and agreement by season
    Seasons,
    /// Every game that has a finding
    Games,
    /// Games in the reference data that have no play-by-play
    Missing,
}

#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  onfloor audit --seasons 2022-23\n  onfloor audit --game 0022200234"
)]
pub struct AuditCommand {
    #[command(flatten)]
    selection: SelectionArgs,
    /// Show one game's findings, with the surrounding events and advice
    #[arg(long, value_name = "ID", conflicts_with_all = ["report", "from", "to"])]
    game: Option<GameId>,
    /// The table to print [default: seasons, followed in text by the partial and rejected games]
    #[arg(long, value_enum)]
    report: Option<AuditReportArg>,
    /// Fail if a game is partial, rejected or missing
    #[arg(long)]
    strict: bool,
}

impl AuditCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        if let Some(id) = &self.game {
            return printer.print_partial_result(store.audit_game(id, self.strict)?);
        }
        let audit = store.audit_seasons(&self.selection.into())?;
        let mut print_result =
            printer.print_table(&match self.report.unwrap_or(AuditReportArg::Seasons) {
                AuditReportArg::Seasons => audit.to_coverage_table(),
                AuditReportArg::Games => audit.to_findings_table(),
                AuditReportArg::Missing => audit.to_missing_games_table(),
            });
        let failed_games = audit.to_failed_games_table();
        if self.report.is_none() && printer.is_human_readable() && failed_games.num_rows() > 0 {
            print_result =
                print_result.and_then(|()| printer.print_additional_table(&failed_games));
        }
        // A failed audit takes precedence over a broken pipe.
        if self.strict {
            audit.ensure_passed()?;
        }
        print_result
    }
}
