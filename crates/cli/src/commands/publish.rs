//! The `publish` command.

use std::{path::PathBuf, sync::Arc};

use clap::Args;
use onfloor_api::{Date, Store};
use onfloor_publish::PublishRequest;

use crate::{error::CliResult, output::write_stdout};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  onfloor publish --ratings-dir ratings/
  onfloor publish --check --only ratings/2022-23

It regenerates everything that it is asked for, or exits with 1 and changes nothing.
`onfloor config` shows, under [publish], what is published and where its inputs come from.")]
pub struct PublishCommand {
    /// The output directory. The site is written to its subdirectory `site` [default:
    /// data/published, or data/published-wnba]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing: regenerate the tables, and fail if they differ from the published ones
    #[arg(long)]
    check: bool,
    /// The directory of external ratings [default: `ratings` in the store]
    #[arg(long, value_name = "DIR", env = "ONFLOOR_RATINGS")]
    ratings_dir: Option<PathBuf>,
    /// The betting lines [default: `lines.csv` in the ratings directory]
    #[arg(long, value_name = "FILE", env = "ONFLOOR_LINES")]
    lines: Option<PathBuf>,
    /// Only the tables whose names start with NAME, and no site
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Write the tables and no site
    #[arg(long)]
    no_site: bool,
    /// Ignore all data after this date
    #[arg(long, value_name = "DATE")]
    to: Option<Date>,
    /// Publish from less data than the manifest records: remove the tables that cannot be
    /// regenerated, and omit the seasons below publish.coverage_floor
    #[arg(long)]
    allow_less_data: bool,
}

impl PublishCommand {
    pub fn execute(self, store: &Store) -> CliResult {
        let request = PublishRequest {
            output_directory: self.out.unwrap_or_else(|| store.publish_directory().into()),
            check: self.check,
            ratings_directory: self.ratings_dir,
            lines_file: self.lines,
            table_prefixes: self.only,
            skip_site: self.no_site,
            end_date: self.to,
            allow_less_data: self.allow_less_data,
        };
        let publication = onfloor_publish::prepare_publication(store, &request)?;
        ignore_termination_signals();
        let result = publication.commit()?;
        let print_result = write_stdout(&result.value.to_string());
        result.into_result()?;
        print_result
    }
}

/// Lets the commit finish, after which the process exits anyway. If a handler cannot be installed,
/// that signal acts like a kill, which the next publication rolls back.
fn ignore_termination_signals() {
    let signals = [
        signal_hook::consts::SIGINT,
        signal_hook::consts::SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ];
    for signal in signals {
        signal_hook::flag::register(signal, Arc::default()).ok();
    }
}
