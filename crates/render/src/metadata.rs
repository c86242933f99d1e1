//! Display metadata, stored in a table's Arrow schema. Readers of the values can ignore it.

use arrow_array::RecordBatch;
use arrow_schema::{Field, Schema};
use onfloor_io::assemble_batch;

const CAPTION_KEY: &str = "onfloor.caption";
pub(crate) const DECIMALS_KEY: &str = "onfloor.decimals";
pub(crate) const HIDDEN_KEY: &str = "onfloor.minor";
pub(crate) const CONTAINS_COUNTS_KEY: &str = "onfloor.has_counts";
const DEFAULT_DECIMALS: usize = 2;

/// Returns the caption of `table`, or an empty string if it has none.
pub fn get_caption(table: &RecordBatch) -> &str {
    table
        .schema_ref()
        .metadata()
        .get(CAPTION_KEY)
        .map_or("", String::as_str)
}

/// Returns a copy of `table` whose caption is `caption`.
pub fn replace_caption(table: &RecordBatch, caption: String) -> RecordBatch {
    let mut metadata = table.schema_ref().metadata().clone();
    metadata.insert(CAPTION_KEY.to_owned(), caption);
    let schema = Schema::new_with_metadata(table.schema_ref().fields().clone(), metadata);
    assemble_batch(schema, table.columns().to_vec(), table.num_rows())
}

/// Returns the number of decimal places to display for the floats of `field`.
pub(crate) fn get_decimals(field: &Field) -> usize {
    field
        .metadata()
        .get(DECIMALS_KEY)
        .and_then(|decimals| decimals.parse().ok())
        .unwrap_or(DEFAULT_DECIMALS)
}

pub(crate) fn is_hidden_by_default(field: &Field) -> bool {
    field.metadata().contains_key(HIDDEN_KEY)
}

/// Returns whether the integral values of the float column `field` are counts.
pub(crate) fn has_counts(field: &Field) -> bool {
    field.metadata().contains_key(CONTAINS_COUNTS_KEY)
}
