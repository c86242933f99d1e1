//! The live-feed serializer.

use onfloor_core::{Event, EventKind, EventSubtype, HomeAway};
use serde_json::{Value, json};

use super::event_formatter::{EventFormatter, format_iso_clock};
use crate::game::SimulatedGame;

/// Serializes `game` as a response of the live feed.
pub fn to_cdn_response(game: &SimulatedGame) -> Value {
    let formatter = EventFormatter::new(&game.play_by_play);
    let mut actions = Vec::new();
    let mut score = HomeAway::default();
    for event in &game.play_by_play.events {
        score = event.score.unwrap_or(score);
        let mut push_action = |role: usize, action_type: &str, subtype: &str| {
            actions.push(build_action(
                &formatter,
                event,
                score,
                role,
                action_type,
                subtype,
            ));
        };
        match event.kind {
            EventKind::Shot => push_action(0, &format!("{}pt", event.value), "Jump Shot"),
            EventKind::FreeThrow => {
                push_action(
                    0,
                    "freethrow",
                    &format!("{} of {}", event.attempt, event.attempts),
                );
            }
            EventKind::Turnover => push_action(0, "turnover", "lost ball"),
            EventKind::Foul => push_action(0, "foul", event.subtype.into()),
            EventKind::JumpBall => push_action(2, "jumpball", "recovered"),
            EventKind::Substitution => {
                push_action(0, "substitution", "out");
                push_action(1, "substitution", "in");
            }
            EventKind::PeriodStart => push_action(0, "period", "start"),
            EventKind::PeriodEnd => push_action(0, "period", "end"),
            kind => push_action(0, kind.into(), ""),
        }
    }
    json!({ "game": { "gameId": game.play_by_play.id, "actions": actions } })
}

/// Returns the JSON key and the role of each participant that is not the action's `personId`.
fn get_secondary_roles(kind: EventKind) -> &'static [(&'static str, usize)] {
    match kind {
        EventKind::Shot => &[("assistPersonId", 1), ("blockPersonId", 2)],
        EventKind::Turnover => &[("stealPersonId", 1)],
        EventKind::Foul => &[("foulDrawnPersonId", 1)],
        EventKind::JumpBall => &[("jumpBallWonPersonId", 0), ("jumpBallLostPersonId", 1)],
        _ => &[],
    }
}

fn build_action(
    formatter: &EventFormatter<'_>,
    event: &Event,
    score: HomeAway<u16>,
    role: usize,
    action_type: &str,
    subtype: &str,
) -> Value {
    let qualifiers: &[&str] = match event.subtype {
        EventSubtype::BetweenPeriods => &["startperiod"],
        EventSubtype::Placeholder => &["deadball", "team"],
        _ => &[],
    };
    let mut action = json!({
        "actionNumber": event.number,
        "clock": format_iso_clock(event.clock),
        "period": event.period,
        "teamTricode": formatter.get_tricode(event.side),
        "actionType": action_type,
        "subType": subtype,
        "descriptor": if event.subtype == EventSubtype::Technical { "technical" } else { "" },
        "qualifiers": qualifiers,
        "personId": formatter.get_player_id(event, role),
        "playerNameI": formatter.format_abbreviated_name(event, role),
        "shotResult": if event.made { "Made" } else { "" },
        "scoreHome": score.home.to_string(),
        "scoreAway": score.away.to_string(),
    });
    for &(key, secondary_role) in get_secondary_roles(event.kind) {
        action[key] = formatter.get_player_id(event, secondary_role).into();
    }
    action
}
