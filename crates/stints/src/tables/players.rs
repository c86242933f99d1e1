//! The `players` table: one row for each player, with names and biographical data.

use arrow_array::RecordBatch;
use onfloor_core::{Player, PlayerRegistry};
use onfloor_io::BatchBuilder;

use super::{decoder::ParquetTable, error::TableError};

/// The separator between the names in the `other_names` column.
const NAME_SEPARATOR: &str = " | ";

/// Builds the `players` table.
pub fn build_players_table(players: &PlayerRegistry) -> RecordBatch {
    let rows: Vec<&Player> = players.iter().collect();
    let mut builder = BatchBuilder::new(&rows);
    add_player_columns(&mut builder, |player| player);
    builder.build()
}

/// Appends the columns of the `players` table to `builder`, for the player that `get_player`
/// returns for each row.
pub fn add_player_columns<'a, R>(
    builder: &mut BatchBuilder<'a, R>,
    get_player: impl Fn(&'a R) -> &'a Player,
) {
    builder
        .column("player_id", |row| get_player(row).id)
        .column("player", |row| {
            Some(get_player(row).name.as_str()).filter(|name| !name.is_empty())
        })
        .column("listed", |row| get_player(row).listed)
        .column("birth_date", |row| get_player(row).birth_date)
        .column("birth_year", |row| get_player(row).birth_year)
        .column("height_inches", |row| get_player(row).height_inches)
        .column("draft_year", |row| get_player(row).draft_year)
        .column("draft_pick", |row| get_player(row).draft_pick)
        .column("other_names", |row| {
            Some(get_player(row).other_names.join(NAME_SEPARATOR)).filter(|names| !names.is_empty())
        });
}

/// Reads the `players` table in `bytes`.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `players` table.
pub fn read_players(bytes: Vec<u8>) -> Result<PlayerRegistry, TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    let read_player = create_player_reader(&table)?;
    let mut players = PlayerRegistry::default();
    for row in table.row_indices() {
        players.merge_player(read_player(row));
    }
    Ok(players)
}

/// Returns a function that reads a player from the columns of [`add_player_columns`] at a row
/// index of `table`.
///
/// # Errors
///
/// Returns [`TableError::InvalidColumn`] if a column is missing or has another type.
pub fn create_player_reader(table: &ParquetTable) -> Result<impl Fn(usize) -> Player, TableError> {
    let id = table.get_player_id_column("player_id")?;
    let name = table.get_string_column("player")?;
    let listed = table.get_boolean_column("listed")?;
    let birth_date = table.get_date_column("birth_date")?;
    let birth_year = table.get_optional_integer_column("birth_year")?;
    let height_inches = table.get_optional_integer_column("height_inches")?;
    let draft_year = table.get_optional_integer_column("draft_year")?;
    let draft_pick = table.get_optional_integer_column("draft_pick")?;
    // Format 1 has no `other_names` column.
    let other_names = table.get_string_column_or_empty("other_names")?;
    Ok(move |row| Player {
        id: id(row).unwrap_or_default(),
        name: name(row).into(),
        other_names: other_names(row)
            .split_terminator(NAME_SEPARATOR)
            .map(String::from)
            .collect(),
        listed: listed(row) == Some(true),
        birth_date: birth_date(row),
        birth_year: birth_year(row),
        height_inches: height_inches(row),
        draft_year: draft_year(row),
        draft_pick: draft_pick(row),
    })
}
