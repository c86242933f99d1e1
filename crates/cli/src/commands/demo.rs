//! The `demo` command.

use std::path::PathBuf;

use clap::Args;
use onfloor_api::{DEFAULT_SEED, Store};
use onfloor_publish::DemoRequest;

use crate::{
    console::print_line,
    error::CliResult,
    output::{TablePrinter, write_stdout},
};

#[derive(Debug, Args)]
#[command(after_help = "\
Example:
  onfloor demo
  onfloor lineups --store onfloor-demo/store")]
pub struct DemoCommand {
    /// The output directory for the raw files, the store and the site. --store is not modified
    #[arg(long, value_name = "DIR", default_value = "onfloor-demo")]
    out: PathBuf,
    /// The number of seasons to simulate
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=50))]
    years: u8,
    /// The random seed of the league and the fits
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Write only the raw files
    #[arg(long)]
    raw_only: bool,
}

impl DemoCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        print_line("This league is simulated: its players, teams and games are invented.\n");
        let request = DemoRequest {
            output_directory: self.out,
            season_count: self.years,
            seed: self.seed,
        };
        if self.raw_only {
            onfloor_publish::write_demo_inputs(store, &request)?;
            print_line(format_args!(
                "The raw files are in {}.",
                request.output_directory.join("raw").display()
            ));
            return Ok(());
        }
        let report = onfloor_publish::run_demo(store, &request)?;
        let footer = format!(
            "\n{}\nAll of the above is simulated. For real seasons, run:\n  \
             onfloor refresh --seasons 2021-22..2022-23\n  \
             onfloor fit --model hier --seasons 2022-23\n",
            report.publish_report
        );
        if !printer.is_human_readable() {
            print_line(footer);
            return printer.print_table(&report.scores);
        }
        printer.print_table(&report.ingest_summary)?;
        printer.print_additional_table(&report.top_players)?;
        printer.print_additional_table(&report.scores)?;
        write_stdout(&footer)
    }
}
