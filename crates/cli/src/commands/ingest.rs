//! The `ingest` command.

use std::path::PathBuf;

use clap::Args;
use onfloor_api::{IngestRequest, RepairLevel, Store};

use crate::{error::CliResult, output::TablePrinter};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor ingest nbastats_2022.tar.xz
  onfloor ingest games/ player_logs_2022-23.csv players.csv

A file's format is detected from its content. Reference data (box scores, game logs, schedules
and player lists) also applies to games that are already stored.")]
pub struct IngestCommand {
    /// Files or directories: CSV, JSON, Parquet or xlsx, plain or in .xz, .gz, .zip or a tarball
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Ignore the corrections
    #[arg(long)]
    no_corrections: bool,
    /// Also skip the repairs of a feed's known errors
    #[arg(long)]
    no_repairs: bool,
    /// Fail if a game is partial or rejected
    #[arg(long)]
    strict: bool,
}

impl IngestCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        let repair_level = RepairLevel::from_disabled_flags(self.no_corrections, self.no_repairs);
        printer.print_partial_result(store.ingest(&IngestRequest {
            paths: self.paths,
            tables: Vec::new(),
            repair_level,
            strict: self.strict,
        })?)
    }
}
