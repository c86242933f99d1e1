//! The `playbyplayv3` serializer.

use onfloor_core::{Event, EventKind, EventSubtype, HomeAway, Side};
use serde_json::{Value, json};

use super::event_formatter::{
    EventFormatter, format_free_throw_type, format_iso_clock, get_team_id,
};
use crate::game::SimulatedGame;

/// Serializes `game` as a `playbyplayv3` response.
pub fn to_v3_response(game: &SimulatedGame) -> Value {
    let formatter = EventFormatter::new(&game.play_by_play);
    let mut actions = Vec::new();
    for event in formatter.iter_in_period_events() {
        let (action_type, subtype) = encode_event_type(event);
        let mut push_action = |role: usize, action_type: &str, description: &str| {
            actions.push(build_action(
                &formatter,
                event,
                role,
                action_type,
                &subtype,
                description,
            ));
        };
        push_action(0, action_type, &formatter.format_description(event));
        // A steal or block is a second action with the same number and no type.
        match event.kind {
            EventKind::Turnover if event.players[1].is_some() => push_action(1, "", "STEAL"),
            EventKind::Shot if event.players[2].is_some() => push_action(2, "", "BLOCK"),
            _ => {}
        }
    }
    json!({ "game": { "gameId": game.play_by_play.id, "actions": actions } })
}

/// Returns the `actionType` and `subType` of `event`.
fn encode_event_type(event: &Event) -> (&'static str, String) {
    match event.kind {
        EventKind::Shot if event.made => ("Made Shot", "Jump Shot".into()),
        EventKind::Shot => ("Missed Shot", "Jump Shot".into()),
        EventKind::FreeThrow => ("Free Throw", format_free_throw_type(event)),
        EventKind::Rebound if event.subtype == EventSubtype::Placeholder => {
            ("Rebound", "Normal Rebound".into())
        }
        EventKind::Foul => ("Foul", event.subtype.to_string()),
        EventKind::JumpBall => ("Jump Ball", String::new()),
        EventKind::PeriodStart => ("period", "start".into()),
        EventKind::PeriodEnd => ("period", "end".into()),
        kind => (kind.into(), String::new()),
    }
}

fn build_action(
    formatter: &EventFormatter<'_>,
    event: &Event,
    role: usize,
    action_type: &str,
    subtype: &str,
    description: &str,
) -> Value {
    let participant = formatter.get_participant(event, role);
    let participant_side = participant.and_then(|participant| participant.side);
    let person_id = if participant.is_some() {
        formatter.get_player_id(event, role)
    } else {
        event.side.map_or(0, get_team_id)
    };
    let score: HomeAway<String> = event
        .score
        .map(|score| score.map(|points| points.to_string()))
        .unwrap_or_default();
    let location = match participant_side.or(event.side) {
        Some(Side::Home) => "h",
        Some(Side::Away) => "v",
        None => "",
    };
    json!({
        "actionNumber": event.number,
        "clock": format_iso_clock(event.clock),
        "period": event.period,
        "teamTricode": formatter.get_tricode(participant_side),
        "personId": person_id,
        "playerNameI": formatter.format_abbreviated_name(event, role),
        "scoreHome": score.home,
        "scoreAway": score.away,
        "location": location,
        "description": description,
        "actionType": action_type,
        "subType": subtype,
    })
}
