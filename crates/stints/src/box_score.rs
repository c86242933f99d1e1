//! Aggregates plays and stints into one box-score row for each player.

use std::collections::BTreeMap;

use onfloor_core::{
    BoxScoreLine, Event, EventKind, EventSubtype, OfficialGame, OfficialMinutes, PlayerGame,
    PlayerId, Side, Stat, Stint,
};
use onfloor_ingest::SolvedGame;

use crate::annotation::PlayAnnotation;

/// Returns a row for each player who is in a stint, has a counted statistic, or is a participant
/// with minutes in `official`. The rows are sorted by player id.
pub(crate) fn build_player_games(
    solved: &SolvedGame,
    annotations: &[PlayAnnotation],
    stints: &[Stint],
    official: Option<&OfficialGame>,
) -> Vec<PlayerGame> {
    let create_row = |id, side| PlayerGame {
        id,
        side,
        starter: false,
        seconds: 0.0,
        plus_minus: 0,
        box_score: BoxScoreLine::default(),
        official: official.and_then(|game| game.get_player(id)).cloned(),
    };

    let mut players = BTreeMap::<PlayerId, PlayerGame>::new();
    let box_scores = sum_box_scores(solved, annotations);
    for (participant, box_score) in solved.participants.iter().zip(box_scores) {
        let Some((id, side)) = participant.id.zip(participant.side) else {
            continue;
        };
        let player = PlayerGame {
            box_score,
            ..create_row(id, side)
        };
        let minutes = player.official.as_ref().and_then(|line| line.minutes);
        if box_score != BoxScoreLine::default() || minutes.is_some_and(OfficialMinutes::has_played)
        {
            players.insert(id, player);
        }
    }
    for (stint_index, stint) in stints.iter().enumerate() {
        for side in Side::BOTH {
            let margin = stint.margin(side) as i16;
            for id in stint.players[side] {
                let player = players.entry(id).or_insert_with(|| create_row(id, side));
                player.starter |= stint_index == 0 && stint.period == 1;
                player.seconds += stint.seconds();
                player.plus_minus += margin;
            }
        }
    }
    players
        .into_values()
        .map(|player| PlayerGame {
            seconds: (player.seconds * 10.0).round() / 10.0,
            ..player
        })
        .collect()
}

/// Returns one box score for each of `solved.participants`.
fn sum_box_scores(solved: &SolvedGame, annotations: &[PlayAnnotation]) -> Vec<BoxScoreLine<u16>> {
    let mut box_scores = vec![BoxScoreLine::<u16>::default(); solved.participants.len()];
    for (play, annotation) in solved.plays.iter().zip(annotations) {
        let event = &play.event;
        if let Some((outcome, participant)) = annotation.outcome.zip(event.players[0]) {
            outcome.add_to_box_score(&mut box_scores[usize::from(participant)]);
        }
        for &(slot, stat) in list_player_only_stats(event) {
            if let Some(participant) = event.players[slot] {
                box_scores[usize::from(participant)][stat] += 1;
            }
        }
    }
    box_scores
}

/// Returns the statistics of `event` that stints do not count, each with the index into
/// `event.players` of the player who is credited.
fn list_player_only_stats(event: &Event) -> &'static [(usize, Stat)] {
    match event.kind {
        EventKind::Shot if event.made => &[(1, Stat::Ast)],
        EventKind::Shot => &[(2, Stat::Blk)],
        EventKind::Turnover => &[(1, Stat::Stl)],
        EventKind::Foul if event.subtype == EventSubtype::Double => &[(0, Stat::Pf), (1, Stat::Pf)],
        EventKind::Foul if event.is_personal_foul() => &[(0, Stat::Pf)],
        _ => &[],
    }
}
