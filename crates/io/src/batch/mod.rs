//! Builds Arrow record batches from rows of any type.

mod builder;
mod cell;

pub use builder::{BatchBuilder, assemble_batch, is_high_cardinality, strip_metadata};
pub use cell::{Cell, date_from_epoch_days};
