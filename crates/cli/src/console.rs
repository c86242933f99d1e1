//! Diagnostics and progress bars, on standard error.

use std::{collections::BTreeSet, fmt::Display, io::Write, sync::Mutex, time::Duration};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use onfloor_api::{Observer, ProgressTask};
use onfloor_core::{Diagnostic, Message, Severity};

use crate::syntax::CommandLineSyntax;

/// The maximum number of diagnostics printed from one batch.
const MAX_BATCH_LINES: usize = 20;

/// Prints `message` to standard error, ignoring a closed stream. Control characters are replaced
/// with spaces, so that text from data cannot drive the terminal.
pub fn print_line(message: impl Display) {
    let line = message.to_string().replace(
        |character: char| character.is_control() && character != '\n',
        " ",
    );
    writeln!(std::io::stderr(), "{line}").ok();
}

/// Prints a store's diagnostics and progress.
#[derive(Default)]
pub struct ConsoleObserver {
    /// A command may report the same diagnostic twice. It is printed once.
    printed_lines: Mutex<BTreeSet<String>>,
}

impl Observer for ConsoleObserver {
    fn log(&self, diagnostic: &Diagnostic) {
        let text = diagnostic.to_message().render(&CommandLineSyntax);
        let is_duplicate = self
            .printed_lines
            .lock()
            .is_ok_and(|mut lines| !lines.insert(text.clone()));
        if is_duplicate {
            return;
        }
        match diagnostic.severity {
            Severity::Info => print_line(text),
            severity => print_line(format_args!("{severity}: {text}")),
        }
    }

    fn log_batch(&self, diagnostics: &[Diagnostic], truncation_suffix: &Message) {
        let (shown, omitted) = diagnostics.split_at(diagnostics.len().min(MAX_BATCH_LINES));
        for diagnostic in shown {
            self.log(diagnostic);
        }
        if !omitted.is_empty() {
            let suffix = truncation_suffix.render(&CommandLineSyntax);
            print_line(format_args!("... and {} more{suffix}", omitted.len()));
        }
    }

    fn begin_task(&self, description: &str) -> Box<dyn ProgressTask> {
        let bar = ProgressBar::no_length()
            .with_style(create_style("{spinner} {msg} {elapsed}"))
            .with_message(description.to_owned())
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Box::new(ConsoleProgress(bar))
    }
}

/// A spinner that becomes a bar once the total is known. It is drawn only on a terminal.
struct ConsoleProgress(ProgressBar);

impl ProgressTask for ConsoleProgress {
    fn set_progress(&self, completed: u64, total: u64) {
        let Self(bar) = self;
        if bar.length().is_none() {
            bar.set_style(create_style(
                "{spinner} {msg} {bar:30} {percent}% {elapsed}",
            ));
        }
        bar.set_length(total);
        bar.set_position(completed);
    }
}

fn create_style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}
