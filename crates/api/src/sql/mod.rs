//! SQL over the store's Parquet files. The engine is polars, behind the Cargo feature `sql`.

#[cfg(not(feature = "sql"))]
mod disabled;
#[cfg(feature = "sql")]
mod engine;

#[cfg(not(feature = "sql"))]
pub(crate) use disabled::execute_query;
#[cfg(feature = "sql")]
pub(crate) use engine::execute_query;
