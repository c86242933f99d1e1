//! The command `sql`.

use std::{collections::BTreeMap, path::PathBuf};

use onfloor_io::pluralize;
use onfloor_render::{RecordBatch, metadata};

use crate::{
    error::{Result, SqlError},
    sql::execute_query,
    store::Store,
};

/// The Parquet files of each table, by the table's name.
pub type TableFiles = BTreeMap<String, Vec<PathBuf>>;

/// A function that executes a SQL query over the files of the tables.
pub type SqlEngine = fn(&TableFiles, &str) -> Result<RecordBatch, SqlError>;

impl Store {
    /// Calls `read_files` with the files of one committed state, for a caller that has its own
    /// query engine. The call is repeated if a commit intervenes.
    ///
    /// # Errors
    /// Fails if the store cannot be read, or this handle has a cutoff.
    pub fn with_table_files<T>(&self, read_files: impl FnMut(&TableFiles) -> T) -> Result<T> {
        Ok(self.open_reader()?.with_table_files(read_files)?)
    }

    /// Executes the SQL `query` over the store's tables.
    ///
    /// # Errors
    /// Fails if the Cargo feature `sql` is disabled, or as [`Self::execute_sql_with_engine`] does.
    pub fn execute_sql(&self, query: &str) -> Result<RecordBatch> {
        // This precedes any error about the store, which could not be queried anyway.
        if !cfg!(feature = "sql") {
            return Err(SqlError::FeatureDisabled.into());
        }
        self.execute_sql_with_engine(query, execute_query)
    }

    /// Executes the SQL `query` with `engine` instead of the built-in one.
    ///
    /// # Errors
    /// Fails if `query` is invalid, the store cannot be read, or this handle has a cutoff.
    pub fn execute_sql_with_engine(&self, query: &str, engine: SqlEngine) -> Result<RecordBatch> {
        let table = self.with_table_files(|tables| engine(tables, query))??;
        Ok(metadata::replace_caption(
            &table,
            pluralize(table.num_rows(), "row"),
        ))
    }
}
