//! Builds a table and its display metadata, column by column.

use arrow_array::RecordBatch;
use onfloor_io::{BatchBuilder, Cell};

use crate::metadata::{CONTAINS_COUNTS_KEY, DECIMALS_KEY, HIDDEN_KEY, replace_caption};

/// Builds a table with one row for each item of a slice.
pub struct TableBuilder<'a, R> {
    batch: BatchBuilder<'a, R>,
    caption: Option<String>,
}

impl<'a, R> TableBuilder<'a, R> {
    /// Creates a builder over `rows` with no columns and no caption.
    pub fn new(rows: &'a [R]) -> Self {
        Self {
            batch: BatchBuilder::new(rows),
            caption: None,
        }
    }

    /// Creates a builder over `rows` with no columns. `caption` describes the table's values.
    pub fn with_caption(caption: impl Into<String>, rows: &'a [R]) -> Self {
        Self {
            caption: Some(caption.into()),
            ..Self::new(rows)
        }
    }

    /// Appends the column `name`, whose cells are `get_value` applied to each row.
    pub fn column<T: Cell>(
        &mut self,
        name: impl Into<String>,
        get_value: impl FnMut(&'a R) -> T,
    ) -> &mut Self {
        self.batch.column(name, get_value);
        self
    }

    /// Sets the number of decimal places displayed in the last column. The default is 2.
    pub fn decimals(&mut self, decimals: usize) -> &mut Self {
        self.batch.column_metadata(DECIMALS_KEY, decimals);
        self
    }

    /// Hides the last column in text, Markdown and HTML, except in
    /// [`render_wide`](crate::render_wide).
    pub fn hide_by_default(&mut self) -> &mut Self {
        self.batch.column_metadata(HIDDEN_KEY, true);
        self
    }

    /// Marks the last column as a float column whose integral values are counts, which are rendered
    /// without decimals.
    pub fn contains_counts(&mut self) -> &mut Self {
        self.batch.column_metadata(CONTAINS_COUNTS_KEY, true);
        self
    }

    /// Marks the last column as having mostly distinct values, so that Parquet writers skip
    /// dictionary encoding.
    pub fn high_cardinality(&mut self) -> &mut Self {
        self.batch.high_cardinality();
        self
    }

    /// Moves the columns and the caption into a record batch.
    pub fn build(&mut self) -> RecordBatch {
        let batch = self.batch.build();
        match self.caption.take() {
            Some(caption) => replace_caption(&batch, caption),
            None => batch,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metadata::get_decimals;

    #[test]
    fn stores_nan_as_null_and_decimals_as_metadata() {
        let table = TableBuilder::new(&[("Jokić", 7.25), ("Unrated", f64::NAN)])
            .column("player", |row| row.0)
            .column("net", |row| row.1)
            .decimals(1)
            .build();
        assert_eq!(table.num_rows(), 2);
        assert_eq!(table["net"].null_count(), 1);
        assert_eq!(get_decimals(table.schema().field(1)), 1);
    }
}
