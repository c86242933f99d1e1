//! Errors of SQL queries.

/// The reason that a SQL query could not be executed.
#[derive(Debug, thiserror::Error)]
pub enum SqlError {
    /// The Cargo feature `sql` is disabled.
    #[error(
        "this onfloor was built without SQL; install the Python package, or in a checkout run \
         `cargo install --locked --path crates/cli --features sql`"
    )]
    FeatureDisabled,
    /// The query is invalid, or a Parquet file could not be read.
    #[error("{cause}\nThe tables are: {}.", table_names.join(", "))]
    QueryFailed {
        /// The query engine's error.
        cause: Box<dyn std::error::Error + Send + Sync>,
        /// The tables that the query can refer to.
        table_names: Vec<String>,
    },
}
