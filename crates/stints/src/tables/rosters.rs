//! The `rosters` table: the names under which players appear for each team in one season.

use arrow_array::RecordBatch;
use onfloor_core::Season;
use onfloor_ingest::RosterEntry;
use onfloor_io::BatchBuilder;

use super::{decoder::ParquetTable, error::TableError};

/// Builds the `rosters` table of one season.
pub fn build_rosters_table(entries: &[RosterEntry]) -> RecordBatch {
    let mut builder = BatchBuilder::new(entries);
    add_roster_columns(&mut builder, |entry| entry);
    builder.build()
}

/// Appends the columns of the `rosters` table to `builder`, for the entry that `get_entry`
/// returns for each row.
pub fn add_roster_columns<'a, R>(
    builder: &mut BatchBuilder<'a, R>,
    get_entry: impl Fn(&'a R) -> &'a RosterEntry,
) {
    builder
        .column("team", |row| get_entry(row).team.as_str())
        .column("player_id", |row| get_entry(row).id)
        .column("player", |row| get_entry(row).name.as_str())
        .column("called", |row| get_entry(row).text_name.as_str());
}

/// Reads the `rosters` table of `season` in `bytes`.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `rosters` table.
pub fn read_rosters(bytes: Vec<u8>, season: Season) -> Result<Vec<RosterEntry>, TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    table
        .row_indices()
        .map(create_roster_reader(&table, season)?)
        .collect()
}

/// Returns a function that reads an entry of `season` from the columns of [`add_roster_columns`]
/// at a row index of `table`.
///
/// # Errors
///
/// Returns [`TableError::InvalidColumn`] if a column is missing or has another type. The function
/// returns [`TableError::InvalidValue`] if the row's team is invalid.
pub fn create_roster_reader(
    table: &ParquetTable,
    season: Season,
) -> Result<impl Fn(usize) -> Result<RosterEntry, TableError>, TableError> {
    let team = table.get_parsed_column("team")?;
    let id = table.get_player_id_column("player_id")?;
    let name = table.get_string_column("player")?;
    let text_name = table.get_string_column("called")?;
    Ok(move |row| {
        Ok(RosterEntry {
            season,
            team: team(row)?,
            id: id(row).unwrap_or_default(),
            name: name(row).into(),
            text_name: text_name(row).into(),
        })
    })
}
