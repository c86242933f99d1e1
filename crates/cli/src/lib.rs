//! The `onfloor` command: argument parsing, progress, output and exit codes. The binary and the
//! Python package both run it.

mod args;
mod command_line;
mod commands;
mod console;
mod error;
mod filters;
mod output;
mod syntax;
mod value_parsers;

use std::ffi::OsString;

use clap::Parser;
use onfloor_api::SqlEngine;

use command_line::Cli;
use error::{EXIT_SUCCESS, EXIT_USAGE};

/// Runs the command line `arguments`, whose first item is the program name. `sql_engine`
/// replaces the built-in engine of the command `sql`.
///
/// Returns the exit code: 0 on success, 1 on failure and 2 for invalid arguments.
pub fn run_command_line(
    arguments: impl IntoIterator<Item = OsString>,
    sql_engine: Option<SqlEngine>,
) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        // clap also returns `--help` and `--version` as errors, which it prints to stdout.
        Err(error) => {
            error.print().ok();
            return if error.use_stderr() {
                EXIT_USAGE
            } else {
                EXIT_SUCCESS
            };
        }
    };
    match cli.execute(sql_engine) {
        Ok(()) => EXIT_SUCCESS,
        // The reader closed the pipe on purpose, as `| head` does.
        Err(error) if error.is_broken_pipe() => EXIT_SUCCESS,
        Err(error) => {
            console::print_line(format_args!("error: {error}"));
            error.exit_code()
        }
    }
}
