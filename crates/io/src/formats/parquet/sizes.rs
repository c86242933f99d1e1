//! Checks the sizes that a Parquet file declares, before any page is decoded.

use parquet::{
    arrow::ProjectionMask,
    basic::{Encoding, Type},
    file::metadata::{ColumnChunkMetaData, ParquetMetaData},
};

use crate::{
    budget::{InputBudget, ROW_COST_BYTES},
    error::ParseCause,
};

/// The ratio of the decoded footer's size to its size in the file.
const FOOTER_EXPANSION_RATIO: u64 = 16;
/// The decoded size of a number or a string view, with its definition and repetition levels.
const VALUE_BYTES: u64 = 24;
const MAX_BATCH_ROWS: u64 = 1024;
/// One batch may take the allowance divided by this number.
const BATCH_ALLOWANCE_DIVISOR: u64 = 8;

/// Checks the footer, which grows with the number of columns and row groups.
pub(super) fn check_footer_size(bytes: &[u8], budget: &InputBudget) -> Result<(), ParseCause> {
    // A file ends with the length of its footer and the magic number.
    let Some(length) = bytes.strip_suffix(b"PAR1").and_then(<[u8]>::last_chunk) else {
        return Ok(());
    };
    let footer_bytes = u64::from(u32::from_le_bytes(*length)).min(bytes.len() as u64);
    budget.check_cost(0, footer_bytes * FOOTER_EXPANSION_RATIO)
}

/// Checks that the rows and the columns in `mask` fit in `budget`, and returns the number of rows
/// that may be decoded at a time.
pub(super) fn compute_batch_size(
    metadata: &ParquetMetaData,
    mask: &ProjectionMask,
    budget: &InputBudget,
) -> Result<usize, ParseCause> {
    let mut page_bytes: u64 = 0;
    let mut row_count: u64 = 0;
    let mut max_row_bytes: u64 = 1;
    for group in metadata.row_groups() {
        let mut row_bytes: u64 = 0;
        for (index, chunk) in group.columns().iter().enumerate() {
            if mask.leaf_included(index) {
                page_bytes = page_bytes.saturating_add(chunk.uncompressed_size().unsigned_abs());
                row_bytes = row_bytes.saturating_add(compute_max_cell_bytes(chunk));
            }
        }
        row_count = row_count.saturating_add(group.num_rows().unsigned_abs());
        max_row_bytes = max_row_bytes.max(row_bytes);
    }
    let overhead_bytes = row_count.saturating_mul(ROW_COST_BYTES);
    budget.check_cost(page_bytes, overhead_bytes.saturating_add(max_row_bytes))?;
    let batch_bytes = budget.compute_allowance() / BATCH_ALLOWANCE_DIVISOR;
    Ok((batch_bytes / max_row_bytes).clamp(1, MAX_BATCH_ROWS) as usize)
}

/// Returns an upper bound on the decoded size of one row of `chunk`.
fn compute_max_cell_bytes(chunk: &ColumnChunkMetaData) -> u64 {
    let column = chunk.column_descr();
    // A string is a view of its page, except where the decoder must copy it.
    let copied_bytes = if column.physical_type() == Type::FIXED_LEN_BYTE_ARRAY {
        column.type_length().unsigned_abs().into()
    } else if chunk.encodings_mask().is_set(Encoding::DELTA_BYTE_ARRAY) {
        chunk.uncompressed_size().unsigned_abs()
    } else {
        0
    };
    // All the items of a list column can be in one row.
    let value_count = if column.max_rep_level() > 0 {
        chunk.num_values().unsigned_abs()
    } else {
        1
    };
    value_count.saturating_mul(VALUE_BYTES + copied_bytes)
}
