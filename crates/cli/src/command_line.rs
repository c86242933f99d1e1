//! The top-level parser, and dispatch to each command.

use std::{num::NonZeroUsize, sync::Arc};

use clap::{CommandFactory, Parser, Subcommand};
use onfloor_api::{Settings, SqlEngine, Store};

use crate::{
    args::GlobalArgs,
    commands::{
        audit::AuditCommand,
        compare::CompareCommand,
        demo::DemoCommand,
        eval::EvalCommand,
        fit::FitCommand,
        history::HistoryCommand,
        ingest::IngestCommand,
        lineups::{LineupsCommand, MatchupCommand},
        maintenance::{ForgetCommand, RulesCommand, VerifyCommand},
        player::PlayerCommand,
        predict::PredictCommand,
        publish::PublishCommand,
        refresh::{FetchCommand, RefreshCommand},
        shots::ShotsCommand,
        sql::SqlCommand,
    },
    console::ConsoleObserver,
    error::{CliError, CliResult},
    output::{TablePrinter, write_stdout},
};

const EXAMPLES: &str = "\
Examples:
  onfloor demo                                    run every stage on a simulated league, offline
  onfloor refresh --seasons 2021-22..2022-23      fetch real seasons and solve their lineups
  onfloor fit --model hier --seasons 2022-23      rate the players
  onfloor eval --models hier,poisson --seasons 2022-23

Exit status: 0 on success, 1 on failure, 2 for invalid arguments.";

const FETCH_EXAMPLES: &str = "\
Example:
  onfloor fetch --seasons 2022-23 --source stats";

const COMPLETIONS_EXAMPLES: &str = "\
Example:
  onfloor completions bash > ~/.local/share/bash-completion/completions/onfloor";

/// Verified NBA and WNBA lineups, adjusted plus-minus models, and a fair way to compare them.
#[derive(Debug, Parser)]
#[command(name = "onfloor", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Debug, Subcommand)]
enum CliCommand {
    /// Run every stage on a simulated league, offline
    Demo(DemoCommand),
    /// Fetch, ingest and audit new and changed games
    Refresh(RefreshCommand),
    /// Download play-by-play and reference data into the store's raw directory
    #[command(after_help = FETCH_EXAMPLES)]
    Fetch(FetchCommand),
    /// Read play-by-play and reference data into the store
    Ingest(IngestCommand),
    /// List each ingested input and what it contributed
    Sources,
    /// Remove a file, a game or a season from the store
    Forget(ForgetCommand),
    /// Check the store for missing, unexpected and corrupt files
    Verify(VerifyCommand),
    /// Show or change the rules used to solve the store's games
    Rules(RulesCommand),
    /// Show which games were accepted, repaired or rejected, and why
    Audit(AuditCommand),
    /// Rate players
    Fit(FitCommand),
    /// Compute the probability that one player is better than another
    Compare(CompareCommand),
    /// Show daily ratings, and the largest changes
    History(HistoryCommand),
    /// Predict a day's games, whole seasons, or a game between any two teams
    Predict(PredictCommand),
    /// Score models and external ratings on held-out games
    Eval(EvalCommand),
    /// Show the results and estimated strength of lineups
    Lineups(LineupsCommand),
    /// Predict the margin between two groups of one to five players
    Matchup(MatchupCommand),
    /// Show a player's career ratings, their components, and on/off splits
    Player(PlayerCommand),
    /// Show a team's and its opponents' shots by zone
    Shots(ShotsCommand),
    /// Query the store (requires the Python package, or a build with the feature `sql`)
    Sql(SqlCommand),
    /// Write the tables and the site for the seasons in the store
    Publish(PublishCommand),
    /// Print the effective settings
    Config,
    /// Print a completion script for a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub fn execute(self, sql_engine: Option<SqlEngine>) -> CliResult {
        if let Some(max_threads) = self.global.threads {
            limit_thread_count(max_threads)?;
        }
        let store = &open_store(&self.global)?;
        let printer = &TablePrinter {
            format: self.global.format,
            show_all_columns: self.global.wide,
        };
        match self.command {
            CliCommand::Demo(command) => command.execute(store, printer),
            CliCommand::Refresh(command) => command.execute(store, printer),
            CliCommand::Fetch(command) => command.execute(store, printer),
            CliCommand::Ingest(command) => command.execute(store, printer),
            CliCommand::Sources => printer.print_table(&store.list_sources()?),
            CliCommand::Forget(command) => command.execute(store, printer),
            CliCommand::Verify(command) => command.execute(store, printer),
            CliCommand::Rules(command) => command.execute(store, printer),
            CliCommand::Audit(command) => command.execute(store, printer),
            CliCommand::Fit(command) => command.execute(store, printer),
            CliCommand::Compare(command) => command.execute(store, printer),
            CliCommand::History(command) => command.execute(store, printer),
            CliCommand::Predict(command) => command.execute(store, printer),
            CliCommand::Eval(command) => command.execute(store, printer),
            CliCommand::Lineups(command) => command.execute(store, printer),
            CliCommand::Matchup(command) => command.execute(store, printer),
            CliCommand::Player(command) => command.execute(store, printer),
            CliCommand::Shots(command) => command.execute(store, printer),
            CliCommand::Sql(command) => command.execute(store, printer, sql_engine),
            CliCommand::Publish(command) => command.execute(store),
            CliCommand::Config => write_stdout(&store.settings().text),
            CliCommand::Completions { shell } => print_completions(shell),
        }
    }
}

fn limit_thread_count(max_threads: NonZeroUsize) -> CliResult {
    let core_count = std::thread::available_parallelism().unwrap_or(max_threads);
    let thread_count = max_threads.min(core_count).get();
    rayon::ThreadPoolBuilder::new()
        .num_threads(thread_count)
        .build_global()
        .map_err(|source| CliError::ThreadPool {
            thread_count,
            source,
        })
}

fn open_store(args: &GlobalArgs) -> onfloor_api::Result<Store> {
    let settings = Settings::load(&args.config, &args.set)?;
    let store = Store::with_settings(&args.store, settings)
        .with_observer(Arc::new(ConsoleObserver::default()));
    Ok(if args.no_cache {
        store.without_cache()
    } else {
        store
    })
}

fn print_completions(shell: clap_complete::Shell) -> CliResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "onfloor", &mut script);
    write_stdout(&String::from_utf8_lossy(&script))
}
