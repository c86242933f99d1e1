//! Timestamp columns. Parquet stores instants in UTC, and only Arrow's metadata names their zone.

use std::fmt::{self, Write};

use arrow_array::{
    Array,
    cast::AsArray,
    types::{
        TimestampMicrosecondType, TimestampMillisecondType, TimestampNanosecondType,
        TimestampSecondType,
    },
};
use arrow_schema::TimeUnit;
use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::{
    Timestamp,
    fmt::temporal::DateTimeParser,
    tz::{Offset, TimeZone},
};
use parquet::{arrow::ARROW_SCHEMA_META_KEY, file::metadata::FileMetaData};

/// The marker and the length that precede an Arrow IPC message.
const IPC_PREFIX_BYTES: usize = 8;

/// Returns the time zone of each column that has a known one other than UTC, by column index.
/// Returns `None` if the file has no valid Arrow metadata.
///
/// The `parquet` crate discards a zone if the writer changed the unit, as pyarrow does for seconds.
pub(super) fn read_time_zones(metadata: &FileMetaData) -> Option<Vec<Option<TimeZone>>> {
    let mut entries = metadata.key_value_metadata()?.iter();
    let entry = entries.find(|entry| entry.key == ARROW_SCHEMA_META_KEY)?;
    let bytes = BASE64_STANDARD.decode(entry.value.as_ref()?).ok()?;
    let message = arrow_ipc::root_as_message(bytes.get(IPC_PREFIX_BYTES..)?).ok()?;
    let fields = message.header_as_schema()?.fields()?;
    let parse_zone = |field: arrow_ipc::Field<'_>| {
        let name = field.type_as_timestamp()?.timezone()?;
        let zone = DateTimeParser::new().parse_time_zone(name).ok()?;
        let is_utc = zone.to_offset(Timestamp::UNIX_EPOCH) == Offset::UTC
            && zone.following(Timestamp::UNIX_EPOCH).next().is_none();
        (!is_utc).then_some(zone)
    };
    Some(fields.iter().map(parse_zone).collect())
}

/// Appends `array[index]` to `output` as the local time in `zone`. Without `zone`, the stored time
/// is appended, with the suffix `Z` if `is_instant`.
pub(super) fn write_timestamp(
    array: &dyn Array,
    index: usize,
    unit: TimeUnit,
    is_instant: bool,
    zone: Option<&TimeZone>,
    output: &mut String,
) -> fmt::Result {
    let timestamp = match unit {
        TimeUnit::Second => {
            Timestamp::from_second(array.as_primitive::<TimestampSecondType>().value(index))
        }
        TimeUnit::Millisecond => Timestamp::from_millisecond(
            array
                .as_primitive::<TimestampMillisecondType>()
                .value(index),
        ),
        TimeUnit::Microsecond => Timestamp::from_microsecond(
            array
                .as_primitive::<TimestampMicrosecondType>()
                .value(index),
        ),
        TimeUnit::Nanosecond => Timestamp::from_nanosecond(
            array
                .as_primitive::<TimestampNanosecondType>()
                .value(index)
                .into(),
        ),
    }
    .or(Err(fmt::Error))?;
    match zone {
        Some(zone) => write!(output, "{}", zone.to_datetime(timestamp)),
        None if is_instant => write!(output, "{timestamp}"),
        None => write!(output, "{}", Offset::UTC.to_datetime(timestamp)),
    }
}
