//! The Parquet schemas of the provenance tables under `inputs`.

use onfloor_core::{HomeAway, Player, Season, Side};
use onfloor_ingest::PlayerRecord;
use onfloor_io::{BatchBuilder, RecordBatch};
use onfloor_stints::tables::{
    ParquetTable, TableError, add_player_columns, add_roster_columns, create_player_reader,
    create_roster_reader, get_home_away_columns,
};

use super::{
    game_version::GameVersion,
    records::{RosterObservation, Sourced},
};

pub(crate) fn build_player_records_table(records: &[Sourced<PlayerRecord>]) -> RecordBatch {
    let mut builder = BatchBuilder::new(records);
    builder
        .column("input", |record| record.input_key.as_str())
        .column("reply_of", |record| record.value.response_season);
    add_player_columns(&mut builder, |record| &record.value.player);
    builder.build()
}

pub(crate) fn read_player_records(
    bytes: Vec<u8>,
) -> Result<Vec<Sourced<PlayerRecord>>, TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    let input_key = table.get_string_column("input")?;
    let response_season = table.get_optional_parsed_column("reply_of")?;
    let read_player = create_player_reader(&table)?;
    let read_record = |row| {
        let record = PlayerRecord {
            player: read_player(row),
            response_season: response_season(row),
        };
        Sourced::new(input_key(row), record)
    };
    Ok(table.row_indices().map(read_record).collect())
}

pub(crate) fn build_roster_observations_table(
    observations: &[Sourced<RosterObservation>],
) -> RecordBatch {
    let mut builder = BatchBuilder::new(observations);
    builder
        .column("input", |observation| observation.input_key.as_str())
        .column("game_id", |observation| {
            observation.value.game_id.as_ref().map(|id| id.as_str())
        });
    add_roster_columns(&mut builder, |observation| &observation.value.entry);
    builder.build()
}

pub(crate) fn read_roster_observations(
    bytes: Vec<u8>,
    season: Season,
) -> Result<Vec<Sourced<RosterObservation>>, TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    let input_key = table.get_string_column("input")?;
    let game_id = table.get_optional_parsed_column("game_id")?;
    let read_entry = create_roster_reader(&table, season)?;
    let read_observation = |row| {
        let observation = RosterObservation {
            game_id: game_id(row),
            entry: read_entry(row)?,
        };
        Ok(Sourced::new(input_key(row), observation))
    };
    table.row_indices().map(read_observation).collect()
}

pub(crate) fn build_game_versions_table(versions: &[GameVersion]) -> RecordBatch {
    let mut builder = BatchBuilder::new(versions);
    builder
        .column("input", |version| version.input_key.as_str())
        .column("file", |version| version.file.as_str())
        .column("read_as", |version| version.source_id.as_str())
        .column("feed", |version| <&str>::from(version.feed))
        .column("date", |version| version.date)
        .column("treatment", |version| <&str>::from(version.repair_level))
        .column("fingerprint", |version| version.fingerprint.as_str())
        .column("first_row", |version| version.first_row)
        .column("game_id", |version| version.stored_id.as_str())
        .column("standing", |version| {
            if version.is_selected {
                "chosen"
            } else {
                "spare"
            }
        })
        .column("evidence_hash", |version| version.evidence_hash.as_str())
        .column("minutes_error", |version| version.minutes_error)
        .column("borrowed_locations", |version| {
            version.has_borrowed_locations
        });
    for side in Side::BOTH {
        builder
            .column(format!("{side}_team"), |version| {
                version.teams[side].as_str()
            })
            .column(format!("{side}_points"), |version| {
                version.score.map(|score| score[side])
            })
            .column(format!("{side}_running_points"), |version| {
                version.running_score.map(|score| score[side])
            })
            .column(format!("{side}_summed_points"), |version| {
                version.summed_score.map(|score| score[side])
            });
    }
    builder.build()
}

pub(crate) fn read_game_versions(bytes: Vec<u8>) -> Result<Vec<GameVersion>, TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    let input_key = table.get_string_column("input")?;
    let file = table.get_string_column("file")?;
    let source_id = table.get_parsed_column("read_as")?;
    let feed = table.get_parsed_column("feed")?;
    let date = table.get_date_column("date")?;
    let repair_level = table.get_parsed_column("treatment")?;
    let fingerprint = table.get_string_column("fingerprint")?;
    let first_row = table.get_optional_integer_column("first_row")?;
    let stored_id = table.get_parsed_column("game_id")?;
    let standing = table.get_string_column("standing")?;
    let evidence_hash = table.get_string_column("evidence_hash")?;
    let teams = get_home_away_columns("team", |name| table.get_parsed_column(name))?;
    // Format 2 has only the first score, and neither of the next two columns.
    let [score, running_score, summed_score] =
        ["points", "running_points", "summed_points"].map(|suffix| {
            let points =
                get_home_away_columns(suffix, |name| table.get_optional_integer_column(name)).ok();
            move |row| HomeAway::from_fn(|side| points.as_ref()?[side](row)).transpose()
        });
    let minutes_error = table.get_optional_integer_column("minutes_error").ok();
    let has_borrowed_locations = table.get_boolean_column("borrowed_locations").ok();
    let read_version = |row| {
        Ok(GameVersion {
            input_key: input_key(row).into(),
            file: file(row).into(),
            source_id: source_id(row)?,
            stored_id: stored_id(row)?,
            feed: feed(row)?,
            date: date(row),
            teams: HomeAway {
                home: (teams.home)(row)?,
                away: (teams.away)(row)?,
            },
            score: score(row),
            running_score: running_score(row),
            summed_score: summed_score(row),
            has_borrowed_locations: has_borrowed_locations.as_ref().and_then(|get| get(row))
                == Some(true),
            repair_level: repair_level(row)?,
            fingerprint: fingerprint(row).into(),
            first_row: first_row(row),
            is_selected: standing(row) != "spare",
            evidence_hash: evidence_hash(row).into(),
            minutes_error: minutes_error.as_ref().and_then(|get| get(row)),
        })
    };
    table.row_indices().map(read_version).collect()
}

pub(crate) fn build_resolved_names_table(players: &[Player]) -> RecordBatch {
    BatchBuilder::new(players)
        .column("player_id", |player| player.id)
        .column("player", |player| player.name.as_str())
        .build()
}

pub(crate) fn read_resolved_names(bytes: Vec<u8>) -> Result<Vec<Player>, TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    let id = table.get_player_id_column("player_id")?;
    let name = table.get_string_column("player")?;
    Ok(table
        .row_indices()
        .map(|row| Player::new(id(row).unwrap_or_default(), name(row)))
        .collect())
}
