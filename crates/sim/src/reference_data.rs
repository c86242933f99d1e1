//! Serializes the official record of simulated games: game logs, player lists and box scores.

use onfloor_core::{HomeAway, Participant, Side};
use serde_json::{Value, json};

use crate::{
    csv_table::serialize_csv,
    game::{SimulatedGame, TrueStint},
    player::SimulatedPlayer,
};

/// One player's ground-truth totals in one game.
struct PlayerGameTotals<'a> {
    participant: &'a Participant,
    seconds: u16,
    plus_minus: i32,
    is_starter: bool,
}

impl<'a> PlayerGameTotals<'a> {
    fn from_stints(stints: &[TrueStint], side: Side, participant: &'a Participant) -> Self {
        let is_on_floor = |stint: &TrueStint| {
            participant
                .id
                .is_some_and(|id| stint.players[side].contains(&id))
        };
        let mut totals = Self {
            participant,
            seconds: 0,
            plus_minus: 0,
            is_starter: stints.first().is_some_and(is_on_floor),
        };
        for stint in stints.iter().filter(|stint| is_on_floor(stint)) {
            totals.seconds += stint.seconds;
            totals.plus_minus +=
                i32::from(stint.points[side]) - i32::from(stint.points[side.opposite()]);
        }
        totals
    }
}

fn iter_player_totals(
    game: &SimulatedGame,
    side: Side,
) -> impl Iterator<Item = PlayerGameTotals<'_>> {
    game.play_by_play
        .participants
        .iter()
        .filter(move |participant| participant.side == Some(side))
        .map(move |participant| PlayerGameTotals::from_stints(&game.stints, side, participant))
}

fn format_optional(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

/// Serializes the player game log of `games` as CSV, with playing time rounded to whole minutes.
///
/// # Errors
///
/// Returns an error if CSV serialization fails.
pub fn to_player_log_csv(games: &[SimulatedGame]) -> csv::Result<Vec<u8>> {
    let mut rows = Vec::new();
    for game in games {
        let play_by_play = &game.play_by_play;
        for side in Side::BOTH {
            let teams = play_by_play.teams;
            let separator = if side == Side::Home { "vs." } else { "@" };
            let matchup = format!("{} {separator} {}", teams[side], teams[side.opposite()]);
            for totals in iter_player_totals(game, side).filter(|totals| totals.seconds > 0) {
                rows.push(vec![
                    play_by_play.id.to_string(),
                    format_optional(play_by_play.date),
                    matchup.clone(),
                    format_optional(totals.participant.id),
                    totals.participant.name.to_string(),
                    ((totals.seconds + 30) / 60).to_string(),
                    totals.plus_minus.to_string(),
                ]);
            }
        }
    }
    serialize_csv(
        "GAME_ID,GAME_DATE,MATCHUP,PLAYER_ID,PLAYER_NAME,MIN,PLUS_MINUS",
        rows,
    )
}

/// Serializes the names and biographical data of `players` as CSV.
///
/// # Errors
///
/// Returns an error if CSV serialization fails.
pub fn to_player_list_csv(players: &[SimulatedPlayer]) -> csv::Result<Vec<u8>> {
    let rows = players.iter().map(|SimulatedPlayer { bio, .. }| {
        vec![
            bio.id.to_string(),
            bio.name.clone(),
            format_optional(bio.birth_date),
            format_optional(bio.height_inches),
            format_optional(bio.draft_year),
            format_optional(bio.draft_pick),
        ]
    });
    serialize_csv(
        "player_id,player,birth_date,height_inches,draft_year,draft_pick",
        rows,
    )
}

/// Serializes `game` as a live-feed box score, with playing time in whole seconds.
pub fn to_box_score_response(game: &SimulatedGame) -> Value {
    let play_by_play = &game.play_by_play;
    let points = play_by_play.sum_points();
    let teams = HomeAway::from_fn(|side| {
        let players: Vec<Value> = iter_player_totals(game, side)
            .map(build_box_score_player)
            .collect();
        json!({
            "teamTricode": play_by_play.teams[side],
            "players": players,
            "statistics": { "points": points[side] },
        })
    });
    json!({
        "game": {
            "gameId": play_by_play.id,
            "gameStatus": 3,
            "gameEt": format_optional(play_by_play.date),
            "homeTeam": teams.home,
            "awayTeam": teams.away,
        }
    })
}

fn build_box_score_player(totals: PlayerGameTotals<'_>) -> Value {
    let (first_name, surname) = totals.participant.name.split_once(' ').unwrap_or_default();
    json!({
        "personId": totals.participant.id,
        "firstName": first_name,
        "familyName": surname,
        "starter": u8::from(totals.is_starter).to_string(),
        "statistics": {
            "minutes": format!("PT{:02}M{:02}.00S", totals.seconds / 60, totals.seconds % 60),
            "plusMinusPoints": totals.plus_minus,
        },
    })
}
