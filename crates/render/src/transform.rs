//! Filters, extends and concatenates tables.

use std::sync::Arc;

use arrow_array::{BooleanArray, RecordBatch, StringArray, cast::AsArray};
use arrow_schema::{DataType, Field, Schema};
use arrow_select::{concat::concat_batches, filter::filter_record_batch};
use onfloor_io::assemble_batch;

/// Returns the rows of `table` whose value in the string column `column_name` satisfies
/// `predicate`, or no rows if there is no such column. `predicate` is called once for each run of
/// equal values.
pub fn filter_rows(
    table: &RecordBatch,
    column_name: &str,
    predicate: impl Fn(&str) -> bool,
) -> RecordBatch {
    let Some(values) = table
        .column_by_name(column_name)
        .and_then(|array| array.as_string_opt::<i32>())
    else {
        return table.slice(0, 0);
    };
    let mut cached_result = None;
    let mut is_selected = |value| match cached_result {
        Some((previous_value, result)) if previous_value == value => result,
        _ => cached_result.insert((value, predicate(value))).1,
    };
    let mask: BooleanArray = values
        .iter()
        .map(|value| Some(value.is_some_and(&mut is_selected)))
        .collect();
    filter_record_batch(table, &mask).unwrap_or_else(|_| table.slice(0, 0))
}

/// Returns `table` with an extra column, `column_name`, that has `value` in every row. The caption
/// is not retained.
pub fn append_text_column(table: &RecordBatch, column_name: &str, value: &str) -> RecordBatch {
    let mut fields = table.schema_ref().fields().to_vec();
    fields.push(Arc::new(Field::new(column_name, DataType::Utf8, false)));
    let values = StringArray::from_iter_values(std::iter::repeat_n(value, table.num_rows()));
    let mut arrays = table.columns().to_vec();
    arrays.push(Arc::new(values));
    assemble_batch(Schema::new(fields), arrays, table.num_rows())
}

/// Concatenates the rows of `tables`, with the metadata of the first. Returns `None` if `tables` is
/// empty or their column types differ.
pub fn concat_rows(tables: &[RecordBatch]) -> Option<RecordBatch> {
    let first_schema = tables.first()?.schema_ref();
    let nullable_fields: Vec<Field> = first_schema
        .fields()
        .iter()
        .map(|field| field.as_ref().clone().with_nullable(true))
        .collect();
    let schema = Schema::new_with_metadata(nullable_fields, first_schema.metadata().clone());
    concat_batches(&Arc::new(schema), tables).ok()
}

/// Returns the columns of `left` followed by those of `right`, with the caption of `right`.
///
/// # Panics
///
/// Panics if `left` has columns and its row count differs from that of `right`.
pub fn concat_columns(left: &RecordBatch, right: &RecordBatch) -> RecordBatch {
    let fields = [&left.schema_ref().fields()[..], right.schema_ref().fields()].concat();
    let schema = Schema::new_with_metadata(fields, right.schema_ref().metadata().clone());
    assemble_batch(
        schema,
        [left.columns(), right.columns()].concat(),
        right.num_rows(),
    )
}
