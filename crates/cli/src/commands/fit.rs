//! The `fit` command.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use onfloor_api::{FitRequest, Listing, RatingSortKey, RatingTarget, Store};

use crate::{
    args::ModelArgs, error::CliResult, filters::FilterArgs, output::TablePrinter,
    value_parsers::create_enum_parser,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FitReportArg {
    /// One row for each player
    Ratings,
    /// Hyperparameters, home advantage, the prior of a new player, and model checks
    Summary,
    /// R-hat, ESS and Monte Carlo error of every parameter
    Diagnostics,
}

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor fit --model hier --seasons 2022-23 --top 20
  onfloor fit --model poisson --seasons 2009-10 --sort net_low --top 50
  onfloor fit --model ridge --seasons 2020-21..2022-23 --target rebounding --format csv
  onfloor fit --model ridge --target rim-accuracy --no-garbage-time --sort defense
  onfloor fit --model forecast")]
pub struct FitCommand {
    #[command(flatten)]
    model_args: ModelArgs,
    /// Rate points, one of the four factors, or shots at the rim
    #[arg(long, default_value = "points", value_parser = create_enum_parser::<RatingTarget>())]
    target: RatingTarget,
    /// The table to print
    #[arg(long, value_enum, default_value = "ratings")]
    report: FitReportArg,
    /// The column to rank by
    #[arg(long, default_value = "net", value_parser = create_enum_parser::<RatingSortKey>())]
    sort: RatingSortKey,
    /// Only the first N rows
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Only players with at least this many offensive possessions
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_possessions: u32,
    /// Only players with at least this many minutes
    #[arg(long, value_name = "N", default_value_t = 0.0)]
    min_minutes: f64,
    /// Save every draw as Parquet (hier and poisson)
    #[arg(long, value_name = "FILE")]
    draws_out: Option<PathBuf>,
    #[command(flatten)]
    filters: FilterArgs,
}

impl FitCommand {
    pub fn execute(self, store: &Store, printer: &TablePrinter) -> CliResult {
        let listing = Listing {
            sort: self.sort,
            min_possessions: self.min_possessions,
            min_minutes: self.min_minutes,
            top: self.top,
        };
        let fit = store.fit(&FitRequest {
            fitting: self.model_args.into(),
            target: self.target,
            breakdown: self.filters.into(),
            needs_diagnostics: self.report == FitReportArg::Diagnostics,
            needs_offense_defense: self.report == FitReportArg::Ratings
                && listing.needs_offense_defense(),
            needs_draws: false,
            draws_path: self.draws_out,
        })?;
        let table = match self.report {
            FitReportArg::Ratings => return printer.print_table(&fit.ratings(listing)),
            FitReportArg::Summary => fit.to_summary_table(),
            FitReportArg::Diagnostics => fit.to_diagnostics_table(),
        };
        let row_count = self.top.unwrap_or(usize::MAX).min(table.num_rows());
        printer.print_table(&table.slice(0, row_count))
    }
}
