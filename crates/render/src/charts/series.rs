//! Extracts data series from a table. Each function returns `None` if a column is missing.

use arrow_array::RecordBatch;

use crate::column::ColumnView;

/// A point estimate and its uncertainty interval.
#[derive(Clone, Copy)]
pub(super) struct IntervalEstimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

pub(super) fn read_labels(table: &RecordBatch, column_name: &str) -> Option<Vec<String>> {
    let column = ColumnView::find_by_name(table, column_name)?;
    Some(
        (0..table.num_rows())
            .map(|row_index| column.format_value(row_index))
            .collect(),
    )
}

/// Reads each row's estimate from `column_name` and its `_low` and `_high` columns. A row without
/// a finite estimate yields `None`, and a missing bound defaults to the estimate.
pub(super) fn read_estimates(
    table: &RecordBatch,
    column_name: &str,
) -> Option<Vec<Option<IntervalEstimate>>> {
    let means = ColumnView::find_by_name(table, column_name)?;
    let lows = ColumnView::find_by_name(table, &format!("{column_name}_low"))?;
    let highs = ColumnView::find_by_name(table, &format!("{column_name}_high"))?;
    let read_row = |row_index| {
        let mean = means.get_float(row_index).filter(|mean| mean.is_finite())?;
        Some(IntervalEstimate {
            mean,
            low: lows.get_float(row_index).map_or(mean, |low| low.min(mean)),
            high: highs
                .get_float(row_index)
                .map_or(mean, |high| high.max(mean)),
        })
    };
    Some((0..table.num_rows()).map(read_row).collect())
}

/// Reads the label and estimate of each row that has a finite value in `value_column`.
pub(super) fn read_labeled_estimates(
    table: &RecordBatch,
    label_column: &str,
    value_column: &str,
) -> Option<Vec<(String, IntervalEstimate)>> {
    let labels = read_labels(table, label_column)?;
    let estimates = read_estimates(table, value_column)?;
    let rows = labels.into_iter().zip(estimates);
    Some(
        rows.filter_map(|(label, estimate)| Some((label, estimate?)))
            .collect(),
    )
}
