//! A record batch built column by column.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{Field, Schema};

use super::cell::Cell;

const HIGH_CARDINALITY_KEY: &str = "onfloor.rarely_repeats";

/// Builds a record batch with one row for each item of a slice.
pub struct BatchBuilder<'a, R> {
    rows: &'a [R],
    fields: Vec<Field>,
    arrays: Vec<ArrayRef>,
}

impl<'a, R> BatchBuilder<'a, R> {
    /// Creates a builder over `rows` with no columns.
    pub fn new(rows: &'a [R]) -> Self {
        Self {
            rows,
            fields: Vec::new(),
            arrays: Vec::new(),
        }
    }

    /// Appends the column `name`, whose cells are `get_value` applied to each row.
    pub fn column<T: Cell>(
        &mut self,
        name: impl Into<String>,
        get_value: impl FnMut(&'a R) -> T,
    ) -> &mut Self {
        let array = T::build_array(self.rows.iter().map(get_value));
        self.push_array(name.into(), array, T::NULLABLE)
    }

    /// The part of [`column`](Self::column) that is not compiled again for each closure.
    fn push_array(&mut self, name: String, array: ArrayRef, is_nullable: bool) -> &mut Self {
        let is_nullable = is_nullable || array.null_count() > 0;
        self.fields
            .push(Field::new(name, array.data_type().clone(), is_nullable));
        self.arrays.push(array);
        self
    }

    /// Sets `key` to `value` in the Arrow metadata of the last column.
    pub fn column_metadata(&mut self, key: &str, value: impl ToString) -> &mut Self {
        if let Some(field) = self.fields.last_mut() {
            field
                .metadata_mut()
                .insert(key.to_owned(), value.to_string());
        }
        self
    }

    /// Marks the last column as having mostly distinct values, so that Parquet writers skip
    /// dictionary encoding.
    pub fn high_cardinality(&mut self) -> &mut Self {
        self.column_metadata(HIGH_CARDINALITY_KEY, true)
    }

    /// Moves the columns into a record batch.
    pub fn build(&mut self) -> RecordBatch {
        let schema = Schema::new(std::mem::take(&mut self.fields));
        assemble_batch(schema, std::mem::take(&mut self.arrays), self.rows.len())
    }
}

/// Creates a record batch of `row_count` rows, which may have no columns.
///
/// # Panics
///
/// Panics unless `arrays` match `schema` and each has `row_count` values.
pub fn assemble_batch(schema: Schema, arrays: Vec<ArrayRef>, row_count: usize) -> RecordBatch {
    let options = RecordBatchOptions::new().with_row_count(Some(row_count));
    RecordBatch::try_new_with_options(Arc::new(schema), arrays, &options)
        .expect("arrays match the schema and row_count")
}

/// Returns whether `field` was marked by [`BatchBuilder::high_cardinality`].
pub fn is_high_cardinality(field: &Field) -> bool {
    field.metadata().contains_key(HIGH_CARDINALITY_KEY)
}

/// Returns `batch` without schema or field metadata, as it is written to Parquet.
pub fn strip_metadata(batch: &RecordBatch) -> RecordBatch {
    let fields: Vec<Field> = batch
        .schema_ref()
        .fields()
        .iter()
        .map(|field| Field::new(field.name(), field.data_type().clone(), field.is_nullable()))
        .collect();
    assemble_batch(
        Schema::new(fields),
        batch.columns().to_vec(),
        batch.num_rows(),
    )
}
