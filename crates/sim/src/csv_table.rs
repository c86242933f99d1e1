//! In-memory CSV serialization.

/// Serializes `rows` under `header`, a comma-separated list of column names.
pub(crate) fn serialize_csv(
    header: &str,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header.split(','))?;
    for row in rows {
        writer.write_record(row)?;
    }
    writer
        .into_inner()
        .map_err(|error| error.into_error().into())
}
