//! The `playbyplayv2` serializer.

use onfloor_core::{Event, EventKind, EventSubtype, Side};

use super::event_formatter::{EventFormatter, get_team_id};
use crate::{csv_table::serialize_csv, game::SimulatedGame};

const HEADER: &str = "GAME_ID,EVENTNUM,EVENTMSGTYPE,EVENTMSGACTIONTYPE,PERIOD,PCTIMESTRING,\
    HOMEDESCRIPTION,NEUTRALDESCRIPTION,VISITORDESCRIPTION,SCORE,\
    PERSON1TYPE,PLAYER1_ID,PLAYER1_NAME,PLAYER1_TEAM_ABBREVIATION,\
    PERSON2TYPE,PLAYER2_ID,PLAYER2_NAME,PLAYER2_TEAM_ABBREVIATION,\
    PERSON3TYPE,PLAYER3_ID,PLAYER3_NAME,PLAYER3_TEAM_ABBREVIATION";
/// The `PERSONnTYPE` of the home team. The away team has the next value.
const HOME_TEAM_PERSON_TYPE: u8 = 2;
/// The `PERSONnTYPE` of a home player. An away player has the next value.
const HOME_PLAYER_PERSON_TYPE: u8 = 4;

/// Serializes `games` as one `playbyplayv2` CSV file.
///
/// # Errors
///
/// Returns an error if CSV serialization fails.
pub fn to_v2_csv(games: &[SimulatedGame]) -> csv::Result<Vec<u8>> {
    let rows = games.iter().flat_map(|game| {
        let formatter = EventFormatter::new(&game.play_by_play);
        formatter
            .iter_in_period_events()
            .map(move |event| build_row(&formatter, event))
    });
    serialize_csv(HEADER, rows)
}

/// Returns the `EVENTMSGTYPE` and `EVENTMSGACTIONTYPE` of `event`.
fn encode_event_type(event: &Event) -> (u8, u8) {
    let is_technical = event.subtype == EventSubtype::Technical;
    match event.kind {
        EventKind::Shot if event.made => (1, 1),
        EventKind::Shot => (2, 1),
        EventKind::FreeThrow if is_technical => (3, 16),
        EventKind::FreeThrow => (3, 8 + event.attempts + event.attempt),
        EventKind::Rebound => (4, u8::from(event.subtype == EventSubtype::Placeholder)),
        EventKind::Turnover => (5, 2),
        EventKind::Foul if is_technical => (6, 11),
        EventKind::Foul => (6, 2),
        EventKind::Substitution => (8, 0),
        EventKind::Timeout => (9, 1),
        EventKind::JumpBall => (10, 0),
        EventKind::PeriodStart => (12, 0),
        _ => (13, 0),
    }
}

fn build_row(formatter: &EventFormatter<'_>, event: &Event) -> Vec<String> {
    let (message_type, action_type) = encode_event_type(event);
    let mut row = vec![
        formatter.play_by_play.id.to_string(),
        event.number.to_string(),
        message_type.to_string(),
        action_type.to_string(),
        event.period.to_string(),
        event.clock.to_string(),
    ];
    row.extend([Some(Side::Home), None, Some(Side::Away)].map(|side| {
        if side == event.side {
            formatter.format_description(event)
        } else {
            String::new()
        }
    }));
    row.push(event.score.map_or_else(String::new, |score| {
        format!("{} - {}", score.away, score.home)
    }));
    for role in 0..event.players.len() {
        let participant = formatter.get_participant(event, role);
        let participant_side = participant.and_then(|participant| participant.side);
        let (person_type, person_id) = match (participant_side, event.side) {
            (Some(side), _) => (
                HOME_PLAYER_PERSON_TYPE + side as u8,
                formatter.get_player_id(event, role),
            ),
            (None, Some(side)) if role == 0 => {
                (HOME_TEAM_PERSON_TYPE + side as u8, get_team_id(side))
            }
            _ => (0, 0),
        };
        row.extend([
            person_type.to_string(),
            person_id.to_string(),
            participant
                .map_or("", |participant| &participant.name)
                .into(),
            formatter.get_tricode(participant_side).into(),
        ]);
    }
    row
}
