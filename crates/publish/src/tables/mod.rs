//! The published tables, each as a CSV file and a Markdown file.

mod comparisons;
mod context;
mod files;
mod generate;
mod omission_reason;
mod ratings;
mod table_set;

pub use context::TableContext;
pub use files::{diff_files, write_files};
pub use generate::{GeneratedTables, generate_tables};
