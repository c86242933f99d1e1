//! The `sql` command.

use clap::Args;
use onfloor_api::{SqlEngine, Store};

use crate::{error::CliResult, output::TablePrinter};

#[derive(Debug, Args)]
#[command(after_help = "\
Example:
  onfloor sql \"select season, avg(points) * 100 as per_100 from possessions \
group by season order by season\"

The tables are described in docs/columns.md.")]
pub struct SqlCommand {
    /// The query, in polars' SQL dialect
    query: String,
}

impl SqlCommand {
    pub fn execute(
        self,
        store: &Store,
        printer: &TablePrinter,
        engine: Option<SqlEngine>,
    ) -> CliResult {
        let table = match engine {
            Some(engine) => store.execute_sql_with_engine(&self.query, engine)?,
            None => store.execute_sql(&self.query)?,
        };
        printer.print_table(&table)
    }
}
