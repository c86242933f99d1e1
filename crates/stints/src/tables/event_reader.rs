//! Reads play-by-play back from an `events` table, as it was parsed.

use std::collections::BTreeMap;

use onfloor_core::{Event, HomeAway, Participant, ParticipantIndex, PlayerId, ShotLocation, Side};

use super::{
    decoder::{ParquetTable, get_home_away_columns},
    error::TableError,
};

/// The columns that are derived from the others, and so are not part of the parsed events.
const DERIVED_COLUMNS: [&str; 7] = [
    "team",
    "season_type",
    "distance",
    "zone",
    "points",
    "stint",
    "possession",
];

/// The events of one version of a game, with the participants that they refer to.
#[derive(Debug, Clone, Default)]
pub struct EventLog {
    /// The participants that [`Event::players`] indexes.
    pub participants: Vec<Participant>,
    /// The events in the feed's order.
    pub events: Vec<Event>,
}

/// The column that identifies an [`EventLog`] in an `events` table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EventKey {
    /// `game_id`, in a table from [`build_events_table`](super::build_events_table).
    GameId,
    /// `fingerprint`, in a table from
    /// [`build_fingerprinted_events_table`](super::build_fingerprinted_events_table).
    Fingerprint,
}

/// The cells that describe one participant of an event.
struct ParticipantCells<'a> {
    /// The feed's id, or `None` if the feed gives only a name.
    id: Option<PlayerId>,
    name: &'a str,
    espn_id: Option<i64>,
    side: Option<Side>,
}

/// Reads the event logs of the `events` table in `bytes`, by their value in the column `key`.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `events` table with the column `key`.
pub fn read_event_logs(
    bytes: Vec<u8>,
    key: EventKey,
) -> Result<BTreeMap<String, EventLog>, TableError> {
    let table = ParquetTable::decode_columns(bytes, |name| !DERIVED_COLUMNS.contains(&name))?;
    let key_column = match key {
        EventKey::GameId => "game_id",
        EventKey::Fingerprint => "fingerprint",
    };
    collect_event_logs(&table, key_column)
}

fn collect_event_logs(
    table: &ParquetTable,
    key_column: &str,
) -> Result<BTreeMap<String, EventLog>, TableError> {
    let source_row = table.get_integer_column("source_row")?;
    let number = table.get_integer_column::<i32>("number")?;
    let period = table.get_integer_column("period")?;
    let clock = table.get_clock_column("clock")?;
    let kind = table.get_parsed_column("kind")?;
    let subtype = table.get_parsed_column("detail")?;
    let event_side = table.get_side_column("home")?;
    let value = table.get_optional_integer_column("value")?;
    let made = table.get_boolean_column("made")?;
    let attempt = table.get_optional_integer_column("attempt")?;
    let attempts = table.get_optional_integer_column("attempts")?;
    let x = table.get_numeric_column("x")?;
    let y = table.get_numeric_column("y")?;
    let score = get_home_away_columns("score", |name| table.get_optional_integer_column(name))?;
    let description = table.get_string_column("description")?;
    let participant_readers = [
        create_participant_reader(table, "player1")?,
        create_participant_reader(table, "player2")?,
        create_participant_reader(table, "player3")?,
    ];

    let mut event_logs = BTreeMap::new();
    for (key, rows) in table.group_rows(key_column)? {
        let mut participants = Vec::new();
        let mut events = Vec::with_capacity(rows.len());
        for row in rows {
            let players = participant_readers
                .each_ref()
                .map(|read_cells| intern_participant(&mut participants, read_cells(row)?));
            events.push(Event {
                row: source_row(row),
                number: number(row) as u32,
                period: period(row),
                clock: clock(row),
                kind: kind(row)?,
                subtype: subtype(row)?,
                side: event_side(row),
                value: value(row).unwrap_or(0),
                made: made(row) == Some(true),
                attempt: attempt(row).unwrap_or(0),
                attempts: attempts(row).unwrap_or(0),
                players,
                location: x(row)
                    .zip(y(row))
                    .and_then(|(x, y)| ShotLocation::new(x, y)),
                score: HomeAway::from_fn(|side| score[side](row)).transpose(),
                text: description(row).into(),
            });
        }
        event_logs.insert(
            key.into(),
            EventLog {
                participants,
                events,
            },
        );
    }
    Ok(event_logs)
}

/// Returns a function that reads the participant columns named with `prefix` at a row index. It
/// returns `None` if the event has no such participant.
fn create_participant_reader<'a>(
    table: &'a ParquetTable,
    prefix: &str,
) -> Result<impl Fn(usize) -> Option<ParticipantCells<'a>> + use<'a>, TableError> {
    let id = table.get_player_id_column(&format!("{prefix}_id"))?;
    let name = table.get_string_column(&format!("{prefix}_name"))?;
    let espn_id = table
        .get_player_id_column(&format!("{prefix}_espn_id"))
        .ok();
    let side = table.get_side_column(&format!("{prefix}_home"))?;
    let is_name_only = table.get_boolean_column(&format!("{prefix}_by_name"))?;
    Ok(move |row| {
        // The stored id of a name-only participant comes from name resolution, not from the feed.
        let feed_id = if is_name_only(row) == Some(true) {
            None
        } else {
            Some(id(row)?)
        };
        let (name, espn_id) = match &espn_id {
            Some(espn_id) => (name(row), espn_id(row).map(|id| id.0)),
            None => split_format_2_name(name(row)),
        };
        Some(ParticipantCells {
            id: feed_id,
            name,
            espn_id,
            side: side(row),
        })
    })
}

/// Splits a name of format 2, such as `Ann Lane (ESPN 3142191)`, into the name and the ESPN id.
fn split_format_2_name(stored_name: &str) -> (&str, Option<i64>) {
    let split_suffix = || {
        let (name, espn_id) = stored_name.strip_suffix(')')?.rsplit_once("(ESPN ")?;
        Some((name.trim_end(), Some(espn_id.parse().ok()?)))
    };
    split_suffix().unwrap_or((stored_name, None))
}

/// Returns the index in `participants` of the participant in `cells`, appending it if it is new.
/// Participants are identified by id, or by name, ESPN id and side if they have none.
fn intern_participant(
    participants: &mut Vec<Participant>,
    cells: ParticipantCells<'_>,
) -> Option<ParticipantIndex> {
    let ParticipantCells {
        id,
        name,
        espn_id,
        side,
    } = cells;
    let existing_index = participants.iter().position(|participant| {
        participant.id == id
            && (id.is_some()
                || participant.name == name
                    && participant.espn_id == espn_id
                    && participant.side == side)
    });
    let index = existing_index.unwrap_or(participants.len());
    if existing_index.is_none() {
        participants.push(Participant {
            id,
            espn_id,
            name: name.into(),
            side,
        });
    }
    ParticipantIndex::try_from(index).ok()
}
