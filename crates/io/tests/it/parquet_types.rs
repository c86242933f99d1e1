//! The text of Parquet's values.

use std::sync::Arc;

use arrow_array::{
    BinaryArray, TimestampMicrosecondArray,
    builder::{ListBuilder, StringBuilder},
};
use jiff::Timestamp;

use crate::support::{build_parquet, read_values};

#[test]
fn timestamp_is_local_time_of_its_zone() {
    let instant: Timestamp = "2024-01-02T03:00:00Z".parse().unwrap();
    for (zone, expected) in [
        (Some("America/New_York"), "2024-01-01T22:00:00"),
        (Some("-08:00"), "2024-01-01T19:00:00"),
        (Some("Europe/London"), "2024-01-02T03:00:00"),
        (Some("UTC"), "2024-01-02T03:00:00Z"),
        (Some("Etc/UTC"), "2024-01-02T03:00:00Z"),
        (Some("+00:00"), "2024-01-02T03:00:00Z"),
        (Some("Unknown/Zone"), "2024-01-02T03:00:00Z"),
        (None, "2024-01-02T03:00:00"),
    ] {
        let array = TimestampMicrosecondArray::from(vec![instant.as_microsecond()]);
        let parquet = build_parquet(Arc::new(array.with_timezone_opt(zone)), 1);
        assert_eq!(read_values(&parquet).unwrap(), [expected], "{zone:?}");
    }
}

#[test]
fn reads_binary_text_and_lists() {
    let binary = BinaryArray::from_vec(vec!["Zoltán".as_bytes()]);
    assert_eq!(
        read_values(&build_parquet(Arc::new(binary), 1)).unwrap(),
        ["Zoltán"]
    );

    let mut builder = ListBuilder::new(StringBuilder::new());
    builder.append_value([Some("fastbreak"), Some("2ndchance")]);
    let parquet = build_parquet(Arc::new(builder.finish()), 1);
    assert_eq!(read_values(&parquet).unwrap(), ["fastbreak, 2ndchance"]);
}
