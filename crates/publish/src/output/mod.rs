//! Changes the files of the output directory together, or not at all.

mod journal;
mod legacy_staging;
mod lock;
mod transaction;

pub use journal::ensure_no_journal;
pub use lock::DirectoryLock;
pub use transaction::OutputTransaction;
