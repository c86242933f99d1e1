//! Executes SQL with polars.

use std::{collections::BTreeMap, path::PathBuf};

use onfloor_render::{RecordBatch, TableBuilder};
use polars::{prelude::*, sql::SQLContext};

use crate::error::SqlError;

/// Executes `query` over `tables`, which maps each table's name to its Parquet files.
pub(crate) fn execute_query(
    tables: &BTreeMap<String, Vec<PathBuf>>,
    query: &str,
) -> Result<RecordBatch, SqlError> {
    match collect_frame(tables, query) {
        Ok(frame) => Ok(to_record_batch(&frame)),
        Err(cause) => Err(SqlError::QueryFailed {
            cause: Box::new(cause),
            table_names: tables.keys().cloned().collect(),
        }),
    }
}

fn collect_frame(tables: &BTreeMap<String, Vec<PathBuf>>, query: &str) -> PolarsResult<DataFrame> {
    let mut context = SQLContext::new();
    for (name, files) in tables {
        context.register(name, scan_table(files, name != "players")?);
    }
    context.execute(query)?.collect()
}

fn scan_table(files: &[PathBuf], is_partitioned_by_season: bool) -> PolarsResult<LazyFrame> {
    let paths = files
        .iter()
        .map(|path| PlRefPath::try_from_path(path))
        .collect::<PolarsResult<_>>()?;
    // Globbing is disabled, so that a `*` or `[` in the store's path is literal.
    let mut options = ScanArgsParquet {
        glob: false,
        ..ScanArgsParquet::default()
    };
    options.hive_options.enabled = Some(true);
    options.hive_options.try_parse_dates = false;
    // A season such as `2024` would otherwise be parsed as a number.
    options.hive_options.schema = is_partitioned_by_season.then(|| {
        Arc::new(Schema::from_iter([Field::new(
            "season".into(),
            DataType::String,
        )]))
    });
    LazyFrame::scan_parquet_files(paths, options)
}

/// Converts integer and float columns to 64 bits, and every other column to text.
fn to_record_batch(frame: &DataFrame) -> RecordBatch {
    let row_indices: Vec<usize> = (0..frame.height()).collect();
    let mut table = TableBuilder::new(&row_indices);
    for column in frame.columns() {
        let name = column.name().as_str();
        let get_value = |&row: &usize| column.get(row).ok().filter(|value| !value.is_null());
        if column.dtype().is_integer() {
            table.column(name, |row| get_value(row)?.extract::<i64>());
        } else if column.dtype().is_float() {
            table
                .column(name, |row| get_value(row)?.extract::<f64>())
                .decimals(3);
        } else {
            table.column(name, |row| get_value(row).map(format_value));
        }
    }
    table.build()
}

fn format_value(value: AnyValue<'_>) -> String {
    match value {
        AnyValue::List(items) => {
            let items: Vec<String> = items
                .rechunk()
                .iter()
                .map(|item| item.str_value().into_owned())
                .collect();
            format!("[{}]", items.join(", "))
        }
        _ => value.str_value().into_owned(),
    }
}
