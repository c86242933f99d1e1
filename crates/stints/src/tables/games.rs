//! The `games` table: one header for each game.

use arrow_array::RecordBatch;
use onfloor_core::{Game, GameHeader, HomeAway, Side, SourceFile};

use super::{
    decoder::{ParquetTable, get_home_away_columns},
    error::TableError,
    game_rows::create_keyed_builder,
};
use crate::audit::AuditedGame;

/// Builds the `games` table, with one row for each of `games`.
pub fn build_games_table(games: &[AuditedGame]) -> RecordBatch {
    let headers: Vec<&GameHeader> = games.iter().map(|audited| &audited.game.header).collect();
    let mut builder = create_keyed_builder(&headers, |header| &header.id);
    builder.column("date", |header| header.date);
    for side in Side::BOTH {
        builder.column(format!("{side}_team"), |header| header.teams[side].as_str());
        builder.column(format!("{side}_points"), |header| header.score[side]);
    }
    builder
        .column("periods", |header| header.periods)
        .column("seconds", |header| header.seconds)
        .column("status", |header| <&str>::from(header.status))
        .column("reason", |header| header.reason.as_str())
        .column("finding_codes", |header| {
            Vec::from_iter(header.finding_codes.iter().map(<&str>::from)).join(" ")
        })
        .column("periods_dropped", |header| header.periods_dropped)
        .column("seconds_lost", |header| header.seconds_lost)
        .column("points_lost", |header| header.points_lost)
        .column("finished", |header| header.finished)
        .column("feed", |header| <&str>::from(header.feed))
        .column("treatment", |header| <&str>::from(header.repair_level))
        .column("source_file", |header| header.source.file.as_str())
        .column("source_sha256", |header| header.source.sha256.as_str())
        .column("events_hash", |header| header.events_hash.as_str())
        .column("evidence_hash", |header| header.evidence_hash.as_str())
        .build()
}

/// Reads the `games` table in `bytes`. Each returned game has only its header.
///
/// # Errors
///
/// Returns an error if `bytes` is not a valid `games` table.
pub fn read_games(bytes: Vec<u8>) -> Result<Vec<Game>, TableError> {
    let table = ParquetTable::from_bytes(bytes)?;
    let id = table.get_parsed_column("game_id")?;
    let date = table.get_date_column("date")?;
    let teams = get_home_away_columns("team", |name| table.get_parsed_column(name))?;
    let score = get_home_away_columns("points", |name| table.get_integer_column(name))?;
    let periods = table.get_integer_column("periods")?;
    let seconds = table.get_float_column("seconds")?;
    let status = table.get_parsed_column("status")?;
    let reason = table.get_string_column("reason")?;
    // Formats 1 and 2 have no such column.
    let finding_codes = table.get_string_column_or_empty("finding_codes")?;
    let periods_dropped = table.get_integer_column("periods_dropped")?;
    let seconds_lost = table.get_float_column("seconds_lost")?;
    let points_lost = table.get_integer_column("points_lost")?;
    let finished = table.get_boolean_column("finished")?;
    let feed = table.get_parsed_column("feed")?;
    let repair_level = table.get_parsed_column("treatment")?;
    let source_file = table.get_string_column("source_file")?;
    let source_sha256 = table.get_string_column("source_sha256")?;
    let events_hash = table.get_string_column("events_hash")?;
    let evidence_hash = table.get_string_column("evidence_hash")?;
    let read_game = |row| {
        let header = GameHeader {
            id: id(row)?,
            date: date(row),
            teams: HomeAway {
                home: (teams.home)(row)?,
                away: (teams.away)(row)?,
            },
            score: HomeAway::from_fn(|side| score[side](row)),
            periods: periods(row),
            seconds: seconds(row).unwrap_or_default(),
            status: status(row)?,
            reason: reason(row).into(),
            finding_codes: finding_codes(row).split(' ').flat_map(str::parse).collect(),
            periods_dropped: periods_dropped(row),
            seconds_lost: seconds_lost(row).unwrap_or_default(),
            points_lost: points_lost(row),
            feed: feed(row)?,
            source: SourceFile {
                file: source_file(row).into(),
                sha256: source_sha256(row).into(),
            },
            repair_level: repair_level(row)?,
            finished: finished(row) == Some(true),
            events_hash: events_hash(row).into(),
            evidence_hash: evidence_hash(row).into(),
        };
        Ok(Game {
            header,
            stints: Vec::new(),
            possessions: Vec::new(),
            players: Vec::new(),
            plays: Vec::new(),
        })
    };
    table.row_indices().map(read_game).collect()
}
