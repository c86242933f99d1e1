//! The values that stint building and the audit add to a solved game.

use onfloor_core::{AuditStatus, Clock, Event, EventKind, EventSubtype, Game, Side};
use onfloor_ingest::{Correction, CorrectionField};
use onfloor_sim::{SimulatedGame, feeds};

use crate::support::{MemoryFile, audit_files, round_trip_games, simulate_game};

fn audit_v2_feed(simulated: SimulatedGame, corrections: &[Correction]) -> Game {
    let csv = MemoryFile::new("plays.csv", feeds::to_v2_csv(&[simulated]).unwrap());
    round_trip_games(&audit_files(&[csv], corrections)).remove(0)
}

fn clear_running_scores(simulated: &mut SimulatedGame) {
    for event in &mut simulated.play_by_play.events {
        event.score = None;
    }
}

#[test]
fn counts_seconds_and_points_of_dropped_period() {
    let mut simulated = simulate_game();
    let expected_points_lost: u16 = simulated
        .stints
        .iter()
        .filter(|stint| stint.period == 2)
        .map(|stint| stint.points.home + stint.points.away)
        .sum();
    simulated
        .play_by_play
        .events
        .retain(|event| event.period != 2);

    let header = audit_v2_feed(simulated, &[]).header;
    assert_eq!(header.status, AuditStatus::Partial);
    assert_eq!(header.periods_dropped, 1);
    assert_eq!(header.seconds_lost, 720.0);
    assert_eq!(header.points_lost, expected_points_lost);
}

#[test]
fn extends_zero_length_scoring_stint_to_min_duration() {
    let mut simulated = simulate_game();
    let final_lineup = simulated
        .stints
        .iter()
        .rfind(|stint| stint.period == 1)
        .unwrap()
        .players
        .home;
    let play_by_play = &mut simulated.play_by_play;
    let find_home_player = |is_on_court: bool| {
        let index = play_by_play.participants.iter().position(|participant| {
            participant.side == Some(Side::Home)
                && final_lineup.contains(&participant.id.unwrap()) == is_on_court
        });
        index.map(|index| index as u8)
    };
    let outgoing_player = find_home_player(true);
    let incoming_player = find_home_player(false);
    let zero_clock_event = Event {
        number: 9000,
        period: 1,
        clock: Clock(0),
        side: Some(Side::Home),
        ..Event::default()
    };
    let substitution = Event {
        kind: EventKind::Substitution,
        players: [outgoing_player, incoming_player, None],
        ..zero_clock_event.clone()
    };
    let shot = Event {
        kind: EventKind::Shot,
        value: 2,
        made: true,
        players: [incoming_player, None, None],
        ..zero_clock_event
    };
    let end_index = play_by_play
        .events
        .iter()
        .position(|event| event.kind == EventKind::PeriodEnd)
        .unwrap();
    play_by_play
        .events
        .splice(end_index..end_index, [substitution, shot]);
    clear_running_scores(&mut simulated);

    let game = audit_v2_feed(simulated, &[]);
    let last_stint = game.stints.iter().rfind(|stint| stint.period == 1).unwrap();
    assert_eq!(game.header.seconds_lost, 0.0);
    assert_eq!(last_stint.seconds(), 0.1);
    assert_eq!(last_stint.points(Side::Home), 2);
}

#[test]
fn possession_lead_equals_offense_lead_at_start() {
    let mut simulated = simulate_game();
    let events = &mut simulated.play_by_play.events;
    // The point of a technical free throw is attributed to a possession that it is not scored in.
    events.retain(|event| event.subtype != EventSubtype::Technical);
    // Without turnovers, a team sometimes scores on consecutive possessions.
    events.retain(|event| event.kind != EventKind::Turnover);
    clear_running_scores(&mut simulated);

    let mut home_lead = 0;
    for possession in audit_v2_feed(simulated, &[]).possessions {
        let sign = possession.offense.sign() as i16;
        assert_eq!(possession.lead, home_lead * sign);
        home_lead += i16::from(possession.points) * sign;
    }
}

#[test]
fn reports_correction_that_changes_no_stint() {
    let simulated = simulate_game();
    let play_by_play = &simulated.play_by_play;
    let shot = play_by_play
        .events
        .iter()
        .find(|event| event.kind == EventKind::Shot)
        .unwrap();
    let shooter = &play_by_play.participants[usize::from(shot.players[0].unwrap())];
    let correction = Correction {
        game: play_by_play.id.clone(),
        event: shot.number,
        field: CorrectionField::OnFloor,
        expected: shot.clock.to_string(),
        value: shooter.id.unwrap().to_string(),
        reason: "video".into(),
    };
    let expected_reason = format!("the correction to event {} changes nothing", shot.number);

    let header = audit_v2_feed(simulated, &[correction]).header;
    assert!(
        header.reason.contains(&expected_reason),
        "{}",
        header.reason
    );
}
