//! Builds the `events` table: each parsed event, with the values that solving derived for it.

use arrow_array::RecordBatch;
use onfloor_core::{Event, Participant, PlayerId, ShotLocation, Side};
use onfloor_ingest::Play;
use onfloor_io::BatchBuilder;

use super::game_rows::create_keyed_builder;
use crate::{annotation::PlayAnnotation, audit::AuditedGame};

struct EventRow<'a> {
    game: &'a AuditedGame,
    /// The index of `game` among the games of the table.
    game_index: usize,
    event: &'a Event,
    /// The index into `game.solved.plays`, or `None` if the event was removed as a duplicate.
    play_index: Option<usize>,
}

impl<'a> EventRow<'a> {
    fn get_play(&self) -> Option<&'a Play> {
        Some(&self.game.solved.plays[self.play_index?])
    }

    fn get_annotation(&self) -> Option<&'a PlayAnnotation> {
        Some(&self.game.annotations[self.play_index?])
    }

    fn get_participant(&self, slot: usize) -> Option<&'a Participant> {
        let index = self.event.players[slot]?;
        Some(&self.game.play_by_play.participants[usize::from(index)])
    }

    /// Returns the feed's id of the player in `slot`, or else the id resolved from the name.
    fn get_player_id(&self, slot: usize) -> Option<PlayerId> {
        self.get_participant(slot)?.id.or_else(|| {
            let index = self.get_play()?.event.players[slot]?;
            self.game.solved.participants[usize::from(index)].id
        })
    }
}

/// Builds the `events` table of `games`.
pub fn build_events_table(games: &[AuditedGame]) -> RecordBatch {
    let rows = collect_event_rows(games);
    let mut builder = create_keyed_builder(&rows, |row| &row.game.play_by_play.id);
    add_event_columns(&mut builder);
    builder.build()
}

/// Builds an `events` table with an extra `fingerprint` column, so that it can hold several
/// versions of one game.
///
/// # Panics
///
/// Panics if `fingerprints` does not have an element for each of `games`.
pub fn build_fingerprinted_events_table(
    games: &[AuditedGame],
    fingerprints: &[String],
) -> RecordBatch {
    let rows = collect_event_rows(games);
    let mut builder = create_keyed_builder(&rows, |row| &row.game.play_by_play.id);
    builder.column("fingerprint", |row| &fingerprints[row.game_index]);
    add_event_columns(&mut builder);
    builder.build()
}

fn collect_event_rows(games: &[AuditedGame]) -> Vec<EventRow<'_>> {
    let row_count = games
        .iter()
        .map(|game| game.play_by_play.events.len())
        .sum();
    let mut rows = Vec::with_capacity(row_count);
    for (game_index, game) in games.iter().enumerate() {
        let game_offset = rows.len();
        for event in &game.play_by_play.events {
            rows.push(EventRow {
                game,
                game_index,
                event,
                play_index: None,
            });
        }
        for (play_index, play) in game.solved.plays.iter().enumerate() {
            if let Some(source_index) = play.source_index {
                rows[game_offset + source_index].play_index = Some(play_index);
            }
        }
    }
    rows
}

fn add_event_columns<'a>(builder: &mut BatchBuilder<'a, EventRow<'a>>) {
    let to_nonzero = |value: u8| (value > 0).then_some(value);
    builder
        .column("source_row", |row| row.event.row)
        .high_cardinality()
        .column("number", |row| row.event.number)
        .column("period", |row| row.event.period)
        .column("clock", |row| row.event.clock.seconds())
        .column("kind", |row| <&str>::from(row.event.kind))
        .column("detail", |row| <&str>::from(row.event.subtype))
        .column("home", |row| row.event.side.map(|side| side == Side::Home))
        .column("team", |row| {
            row.event
                .side
                .map(|side| row.game.play_by_play.teams[side].as_str())
        })
        .column("value", |row| to_nonzero(row.event.value))
        .column("made", |row| row.event.made)
        .column("attempt", |row| to_nonzero(row.event.attempt))
        .column("attempts", |row| to_nonzero(row.event.attempts));
    for slot in 0..3 {
        let prefix = format!("player{}", slot + 1);
        builder
            .column(format!("{prefix}_id"), |row| row.get_player_id(slot))
            .column(format!("{prefix}_name"), |row| {
                row.get_participant(slot)
                    .map(|participant| participant.name.as_str())
            })
            .column(format!("{prefix}_espn_id"), |row| {
                row.get_participant(slot)?.espn_id
            })
            .column(format!("{prefix}_home"), |row| {
                row.get_participant(slot)?
                    .side
                    .map(|side| side == Side::Home)
            })
            .column(format!("{prefix}_by_name"), |row| {
                row.get_participant(slot)
                    .is_some_and(|participant| participant.id.is_none())
            });
    }
    builder
        .column("x", |row| row.event.location.map(ShotLocation::x))
        .column("y", |row| row.event.location.map(ShotLocation::y))
        .column("distance", |row| {
            row.get_annotation()?.shot_position.distance
        })
        .column("zone", |row| {
            row.get_annotation()?.shot_position.zone.map(<&str>::from)
        })
        .column("home_score", |row| row.event.score.map(|score| score.home))
        .column("away_score", |row| row.event.score.map(|score| score.away))
        .column("points", |row| {
            row.get_play().map_or(0, |play| play.event.points())
        })
        .column("stint", |row| row.get_annotation()?.stint)
        .column("possession", |row| row.get_annotation()?.possession)
        .column("description", |row| &*row.event.text)
        .high_cardinality();
}
