//! Tables, on standard output.

use std::io::Write;

use onfloor_api::{Format, PartialResult, RecordBatch, render, render_wide};

use crate::error::{CliError, CliResult};

pub struct TablePrinter {
    pub format: Format,
    pub show_all_columns: bool,
}

impl TablePrinter {
    /// Returns whether the format is meant for people, so that one command may print several
    /// tables.
    pub fn is_human_readable(&self) -> bool {
        matches!(self.format, Format::Table | Format::Markdown)
    }

    pub fn print_table(&self, table: &RecordBatch) -> CliResult {
        let render_table = if self.show_all_columns {
            render_wide
        } else {
            render
        };
        write_stdout(&render_table(table, self.format))?;
        if table.num_rows() == 0 && self.is_human_readable() {
            write_stdout("(no rows)\n")?;
        }
        Ok(())
    }

    /// Prints a blank line and then `table`.
    pub fn print_additional_table(&self, table: &RecordBatch) -> CliResult {
        write_stdout("\n")?;
        self.print_table(table)
    }

    /// Prints the table in `result`, and then returns its error, which takes precedence over a
    /// broken pipe.
    pub fn print_partial_result(&self, result: PartialResult) -> CliResult {
        let print_result = self.print_table(&result.value);
        result.into_result()?;
        print_result
    }
}

/// Writes `text` to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub fn write_stdout(text: &str) -> CliResult {
    let mut stdout = std::io::stdout().lock();
    stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(|source| CliError::Stdout { source })
}
