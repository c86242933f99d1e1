//! Copying shot coordinates from another version of a game.

use onfloor_core::{EventKind, Feed, PlayByPlay, ShotLocation};
use onfloor_ingest::fill_shot_locations;

use crate::game_builder::TestGameBuilder;

fn parse_plays(rows: &str) -> PlayByPlay {
    let mut game = TestGameBuilder::new(rows).parse_plays();
    game.events
        .retain(|event| event.period == 1 && event.kind == EventKind::Shot);
    game
}

/// Returns the shots of `rows` as v3, with other event numbers. Shot `n` is `n` tenths of a foot
/// from the hoop.
fn parse_located_plays(rows: &str) -> PlayByPlay {
    let mut game = parse_plays(rows);
    game.feed = Feed::V3;
    for (event, number) in game.events.iter_mut().zip(1..) {
        event.number = number;
        event.location = ShotLocation::from_hoop(0.0, f64::from(number) / 10.0);
    }
    game
}

/// Returns the number of the shot in `other` that each shot of `game` is located by, or 0.
fn fill_and_list_sources(mut game: PlayByPlay, other: &PlayByPlay) -> Vec<u32> {
    fill_shot_locations(&mut game, other);
    let distances = game
        .events
        .iter()
        .map(|event| event.location.map_or(0.0, ShotLocation::distance));
    distances.map(|feet| (10.0 * feet).round() as u32).collect()
}

#[test]
fn matches_by_shooter_result_value_and_clock() {
    let game = parse_plays(
        "9:00 make H1; 8:00 miss A1; 7:00 make H2; 6:00 three H3; 5:00 make H4; 4:00 miss H5",
    );
    let other = parse_located_plays(
        "9:30 make A2; 9:01 make H1; 8:00 miss A3; 7:00 miss H2; 6:00 make H3; 5:20 make H4; \
         4:00 miss H5",
    );
    assert_eq!(fill_and_list_sources(game, &other), [2, 0, 0, 0, 0, 7]);
}

#[test]
fn repeated_shots_need_event_numbers_or_equal_counts() {
    let rows = "9:00 miss H1; 9:00 miss H1";
    assert_eq!(
        fill_and_list_sources(parse_plays(rows), &parse_located_plays(rows)),
        [1, 2]
    );

    let other = parse_located_plays("9:00 miss H1");
    let mut game = parse_plays(rows);
    assert_eq!(fill_and_list_sources(game.clone(), &other), [0, 0]);
    game.events[1].number = 1;
    assert_eq!(fill_and_list_sources(game, &other), [0, 1]);
}

#[test]
fn retains_own_location_and_described_distance() {
    let rows = "9:00 make H1; 8:00 make H1";
    let mut game = parse_plays(rows);
    game.events[0].location = ShotLocation::from_hoop(0.0, 0.9);
    game.events[1].text = "Ash 18' Jump Shot".into();
    assert_eq!(
        fill_and_list_sources(game, &parse_located_plays(rows)),
        [9, 0]
    );
}

#[test]
fn matches_shooters_by_name_without_shared_ids() {
    let rows = "9:00 make H1; 8:00 make H2";
    let mut game = parse_plays(rows);
    let mut other = parse_located_plays(rows);
    for (index, name) in ["Al Ash", "Bo Birch"].into_iter().enumerate() {
        game.participants[index].name = name.into();
        other.participants[index].name = "A. Ash".into();
        other.participants[index].id = None;
    }
    assert_eq!(fill_and_list_sources(game, &other), [1, 0]);
}
