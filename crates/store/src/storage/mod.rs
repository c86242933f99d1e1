//! The store's files: their layout and catalog, snapshots for reading, and atomic commits.

mod catalog;
mod integrity;
mod journal;
mod locks;
mod reader;
mod table_reads;
mod table_writes;
mod transaction;
mod writer;

pub use integrity::{CheckLevel, IntegrityProblem, IntegrityProblemKind};
pub use reader::StoreReader;
pub(crate) use transaction::Transaction;
pub use writer::StoreWriter;
