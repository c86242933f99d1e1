//! Serializes record batches as Parquet.

use std::io;

use arrow_array::RecordBatch;
use onfloor_io::{is_high_cardinality, strip_metadata};
use parquet::{
    arrow::ArrowWriter,
    basic::{Compression, Encoding},
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
    },
    schema::types::ColumnPath,
};

use super::version::{FORMAT_VERSION, FORMAT_VERSION_KEY};

const WRITE_BATCH_ROWS: usize = 1 << 14;

/// Returns `table` as the bytes of a Parquet file that records [`FORMAT_VERSION`].
///
/// # Errors
///
/// Returns an error if a column has an Arrow type that Parquet cannot represent.
pub fn encode_parquet(table: &RecordBatch) -> io::Result<Vec<u8>> {
    let properties = build_writer_properties(table);
    let table = strip_metadata(table);
    let mut writer = ArrowWriter::try_new(Vec::new(), table.schema(), Some(properties))?;
    writer.write(&table)?;
    Ok(writer.into_inner()?)
}

fn build_writer_properties(table: &RecordBatch) -> WriterProperties {
    let version = KeyValue::new(FORMAT_VERSION_KEY.into(), FORMAT_VERSION.to_string());
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_write_batch_size(WRITE_BATCH_ROWS)
        .set_key_value_metadata(Some(vec![version]));
    for field in table.schema_ref().fields() {
        if !is_high_cardinality(field) {
            continue;
        }
        let column = ColumnPath::from(field.name().as_str());
        properties = properties.set_column_dictionary_enabled(column.clone(), false);
        // Small integers pack into a few bits each, which decode faster than 4 compressed bytes.
        if field.data_type().is_integer() {
            properties = properties.set_column_encoding(column, Encoding::DELTA_BINARY_PACKED);
        }
    }
    properties.build()
}
