//! Errors of the command line, and their exit codes.

use std::io;

use onfloor_api::ErrorKind;

use crate::syntax::CommandLineSyntax;

pub const EXIT_SUCCESS: u8 = 0;
pub const EXIT_FAILURE: u8 = 1;
pub const EXIT_USAGE: u8 = 2;

pub type CliResult = Result<(), CliError>;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error("{}", source.to_message().render(&CommandLineSyntax))]
    Api {
        #[from]
        source: onfloor_api::Error,
    },
    #[error("`--top {top}` requires `--report movers`")]
    TopWithoutMovers { top: usize },
    #[error("cannot start {thread_count} threads: {source}")]
    ThreadPool {
        thread_count: usize,
        source: rayon::ThreadPoolBuildError,
    },
    #[error("cannot write to standard output: {source}")]
    Stdout { source: io::Error },
}

impl CliError {
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Stdout { source } if source.kind() == io::ErrorKind::BrokenPipe)
    }

    pub fn exit_code(&self) -> u8 {
        let is_usage_error = match self {
            Self::Api { source } => source.kind() == ErrorKind::InvalidArgument,
            Self::TopWithoutMovers { .. } => true,
            Self::ThreadPool { .. } | Self::Stdout { .. } => false,
        };
        if is_usage_error {
            EXIT_USAGE
        } else {
            EXIT_FAILURE
        }
    }
}
