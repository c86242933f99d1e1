//! Applies a list of mutations to a valid simulated game, so that the lineup engine receives games
//! that are almost valid.

#![no_main]

use std::sync::LazyLock;

use onfloor_core::{Clock, Event, EventKind, EventSubtype, OfficialGame, PlayByPlay, Season, Side};
use onfloor_ingest::{InputLimits, ParsedFile, parse_reader};
use onfloor_sim::{Simulation, feeds, reference_data};

const MAX_MUTATIONS: usize = 60;
const KINDS: [EventKind; 9] = [
    EventKind::Shot,
    EventKind::FreeThrow,
    EventKind::Rebound,
    EventKind::Turnover,
    EventKind::Foul,
    EventKind::Substitution,
    EventKind::JumpBall,
    EventKind::Ejection,
    EventKind::OnFloor,
];
const SUBTYPES: [EventSubtype; 6] = [
    EventSubtype::Ordinary,
    EventSubtype::Technical,
    EventSubtype::Flagrant,
    EventSubtype::AwayFromPlay,
    EventSubtype::Double,
    EventSubtype::BetweenPeriods,
];
const SIDES: [Option<Side>; 3] = [Some(Side::Home), Some(Side::Away), None];

struct SeedGame {
    /// The play-by-play as parsed from the v3, cdn and v2 feeds.
    feeds: [PlayByPlay; 3],
    official: OfficialGame,
}

static SEED_GAME: LazyLock<SeedGame> = LazyLock::new(|| {
    let games = Simulation::new(1, Season::new_nba(2020), 2)
        .simulate_season(1)
        .games;
    let feed_files: [Vec<u8>; 3] = [
        feeds::to_v3_response(&games[0]).to_string().into(),
        feeds::to_cdn_response(&games[0]).to_string().into(),
        feeds::to_v2_csv(&games).unwrap(),
    ];
    let box_score = reference_data::to_box_score_response(&games[0]).to_string();
    SeedGame {
        feeds: feed_files.map(|bytes| parse_bytes(&bytes).games.remove(0).0),
        official: parse_bytes(box_score.as_bytes()).official.remove(0),
    }
});

fn parse_bytes(bytes: &[u8]) -> ParsedFile {
    parse_reader("", bytes, &InputLimits::default()).unwrap()
}

/// Applies one `mutation`: an opcode, a big-endian event index and an operand.
fn apply_mutation(game: &mut PlayByPlay, mutation: [u8; 4]) {
    let [opcode, index_high, index_low, operand] = mutation;
    let participant_count = game.participants.len() as u8;
    let events = &mut game.events;
    let index = usize::from(u16::from_be_bytes([index_high, index_low])) % events.len();
    let other_index = (index + usize::from(operand)) % events.len();
    match opcode % 12 {
        0 => drop(events.remove(index)),
        1 => events.swap(index, other_index),
        2 => {
            let duplicate = Event {
                number: 9000 + u32::from(operand),
                ..events[index].clone()
            };
            events.insert(index, duplicate);
        }
        3 => events[index].clock = events[other_index].clock,
        4 => events[index].clock = Clock(u16::from(operand) * 30),
        5 => events[index].period = operand % 7,
        6 => events[index].kind = KINDS[usize::from(operand) % KINDS.len()],
        7 => events[index].subtype = SUBTYPES[usize::from(operand) % SUBTYPES.len()],
        8 => events[index].side = SIDES[usize::from(operand) % SIDES.len()],
        _ => {
            let player = Some(operand % 64).filter(|&player| player < participant_count);
            events[index].players[usize::from(opcode % 3)] = player;
        }
    }
    // Every parser guarantees that only shots and free throws have a point value.
    for event in events {
        if !matches!(event.kind, EventKind::Shot | EventKind::FreeThrow) {
            event.value = 0;
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&selector, mutations)) = bytes.split_first() else {
        return;
    };
    let mut game = SEED_GAME.feeds[usize::from(selector) % SEED_GAME.feeds.len()].clone();
    for &mutation in mutations.as_chunks().0.iter().take(MAX_MUTATIONS) {
        apply_mutation(&mut game, mutation);
    }
    onfloor_fuzz::solve_and_check(game, (selector >= 128).then_some(&SEED_GAME.official));
});
