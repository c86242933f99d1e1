//! A Parquet reader that decodes only the columns that the sink requests.

mod sizes;
mod timestamps;

use std::fmt::{self, Write};

use arrow_array::{
    Array, cast::AsArray, downcast_primitive_array, downcast_temporal_array, types::Decimal128Type,
};
use arrow_schema::DataType;
use bytes::Bytes;
use jiff::tz::TimeZone;
use parquet::arrow::{
    ArrowBinaryType, ArrowStringType, ProjectionMask,
    arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder},
};

use crate::{
    budget::InputBudget,
    error::{InputLocation, ParseCause, ParseError},
    table::{
        header::{ColumnIndex, TableHeader},
        row::{CellStorage, RowSink, TableRow},
    },
};

const MAX_ROW_MB: u64 = 1;
const MAX_ROW_BYTES: usize = (MAX_ROW_MB << 20) as usize;

/// Reads the Parquet file in `bytes` into the sink that `create_sink` returns for its schema.
///
/// Only the columns that `create_sink` looks up are decoded. `expected` describes the matching
/// schema in error messages.
///
/// # Errors
///
/// Fails if the file is invalid, empty or larger than `budget` allows, if `create_sink`
/// returns `None`, if a requested column has an unsupported type, or if the sink fails.
pub fn read_parquet<S: RowSink>(
    bytes: Bytes,
    expected: &str,
    create_sink: impl Fn(&TableHeader) -> Option<Result<S, ParseError>>,
    budget: &InputBudget,
) -> Result<S, ParseError> {
    sizes::check_footer_size(&bytes, budget)?;
    // Views share the bytes of a dictionary entry, however many rows repeat it.
    let options = ArrowReaderOptions::new()
        .with_skip_arrow_metadata(true)
        .with_arrow_string_type(Some(ArrowStringType::Utf8View))
        .with_arrow_binary_type(Some(ArrowBinaryType::BinaryView));
    let builder = ParquetRecordBatchReaderBuilder::try_new_with_options(bytes, options)
        .map_err(convert_parquet_error)?;
    let fields = builder.schema().fields();
    let names: Vec<&str> = fields.iter().map(|field| field.name().as_str()).collect();
    let header = TableHeader::new(names.iter().copied());
    let mut sink = create_sink(&header).ok_or_else(|| ParseCause::SchemaNotRecognized {
        expected: expected.into(),
        first_columns: names[..names.len().min(6)].join(", ").into(),
    })??;
    let zones = timestamps::read_time_zones(builder.metadata().file_metadata()).unwrap_or_default();

    let column_indices = header.list_requested_indices();
    let mask = ProjectionMask::roots(builder.parquet_schema(), column_indices.iter().copied());
    let batch_size = sizes::compute_batch_size(builder.metadata(), &mask, budget)?;
    let batches = builder
        .with_projection(mask)
        .with_batch_size(batch_size)
        .build();
    let mut row_number: u32 = 0;
    let mut row_text = String::new();
    let mut spans = vec![[0; 2]; header.column_count()];
    for batch in batches.map_err(convert_parquet_error)? {
        let batch = batch.map_err(convert_parquet_error)?;
        for row_index in 0..batch.num_rows() {
            row_number += 1;
            row_text.clear();
            for (&column_index, array) in column_indices.iter().zip(batch.columns()) {
                let start = row_text.len();
                let zone = zones.get(column_index).and_then(Option::as_ref);
                let result = write_cell(array, row_index, zone, &mut row_text);
                if result.is_err() || row_text.len() > MAX_ROW_BYTES {
                    let location = InputLocation::Row {
                        number: row_number.into(),
                        column: header.get_name(ColumnIndex(column_index)).map(Box::from),
                    };
                    return Err(create_cell_error(array, &row_text).with_location(location));
                }
                spans[column_index] = [start as u32, row_text.len() as u32];
            }
            budget.charge_cost(row_text.len() as u64 + 1, 0)?;
            if !row_text.is_empty() {
                sink.write_row(&TableRow {
                    number: row_number,
                    cells: CellStorage::Spans {
                        buffers: [&row_text, ""],
                        spans: &spans,
                    },
                    header: &header,
                })?;
            }
        }
    }
    if row_number == 0 {
        return Err(ParseCause::NoRows.into());
    }
    Ok(sink)
}

fn convert_parquet_error(error: impl fmt::Display) -> ParseError {
    let detail = error.to_string();
    ParseCause::InvalidParquet { detail }.into()
}

/// Creates the error for a cell of `array` that could not be appended to `row_text`.
fn create_cell_error(array: &dyn Array, row_text: &str) -> ParseError {
    ParseError::from(if row_text.len() > MAX_ROW_BYTES {
        ParseCause::ParquetRowTooLong {
            limit_mb: MAX_ROW_MB,
        }
    } else {
        ParseCause::UnsupportedDataType {
            data_type: array.data_type().to_string(),
        }
    })
}

/// Appends `array[index]` to `output` as CSV would represent it, with a timestamp in `zone`.
fn write_cell(
    array: &dyn Array,
    index: usize,
    zone: Option<&TimeZone>,
    output: &mut String,
) -> fmt::Result {
    if output.len() > MAX_ROW_BYTES {
        return Err(fmt::Error);
    }
    if array.is_null(index) {
        return Ok(());
    }
    match array.data_type() {
        DataType::Null => Ok(()),
        DataType::Utf8View => output.write_str(array.as_string_view().value(index)),
        DataType::BinaryView => {
            let bytes = array.as_binary_view().value(index);
            output.write_str(str::from_utf8(bytes).or(Err(fmt::Error))?)
        }
        DataType::Boolean => write!(output, "{}", array.as_boolean().value(index)),
        DataType::Decimal128(..) => {
            let decimals = array.as_primitive::<Decimal128Type>();
            output.write_str(&decimals.value_as_string(index))
        }
        DataType::List(_) => {
            let items = array.as_list::<i32>().value(index);
            for item_index in 0..items.len() {
                if item_index > 0 {
                    output.push_str(", ");
                }
                write_cell(&items, item_index, zone, output)?;
            }
            Ok(())
        }
        DataType::Timestamp(unit, stored_zone) => {
            timestamps::write_timestamp(array, index, *unit, stored_zone.is_some(), zone, output)
        }
        data_type if data_type.is_integer() || data_type.is_floating() => {
            downcast_primitive_array!(
                array => write!(output, "{:?}", array.value(index)),
                _ => Err(fmt::Error),
            )
        }
        data_type => downcast_temporal_array!(
            array => match data_type {
                DataType::Date32 => write_debug(array.value_as_date(index), output),
                _ => write_debug(array.value_as_time(index), output),
            },
            _ => Err(fmt::Error),
        ),
    }
}

fn write_debug(value: Option<impl fmt::Debug>, output: &mut String) -> fmt::Result {
    write!(output, "{:?}", value.ok_or(fmt::Error)?)
}
