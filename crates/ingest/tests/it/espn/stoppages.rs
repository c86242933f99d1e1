use onfloor_core::{Clock, EventKind, EventSubtype};

use super::support::parse_rows;

const BASKET: &str = "Jump Shot|Dot Hardaway makes three point jumper|14|11|";
const FOUL: &str = "Shooting Foul|Ann Lane shooting foul|9|1|";
const TECHNICAL: &str = "Technical Foul|Ann Lane technical foul|9|1|";
const CHANGE: &str = "Substitution|Fay Hill enters the game for Bea de Vos|9|4|2";
const FREE_THROW: &str = "Free Throw - 1 of 1|Dot Hardaway makes free throw 1 of 1|14|11|";
const TECHNICAL_FREE_THROW: &str =
    "Free Throw - Technical|Dot Hardaway makes technical free throw|14|11|";

fn format_row(clock: &str, row: &str, wall_second: u8) -> String {
    format!("1 {clock}|{row}|||||2019-06-01T23:00:{wall_second:02}Z")
}

/// Parses `rows`, which share a clock, and returns their indices in the order of the events.
fn list_row_indices(rows: &[(&str, Option<u8>)]) -> Vec<u32> {
    let lines = Vec::from_iter(rows.iter().map(|&(row, wall_second)| match wall_second {
        Some(second) => format_row("5:00", row, second),
        None => format!("1 5:00|{row}"),
    }));
    let events = parse_rows(2019, &lines.join("\n")).events;
    let first_row = events.iter().map(|event| event.row).min().unwrap();
    events.iter().map(|event| event.row - first_row).collect()
}

#[test]
fn substitution_is_ordered_by_wall_time() {
    for (wall_second, expected) in [
        (Some(5), [2, 0, 1]),
        (Some(15), [0, 2, 1]),
        (Some(20), [0, 1, 2]),
        (None, [0, 1, 2]),
    ] {
        let rows = [
            (TECHNICAL, Some(10)),
            (TECHNICAL_FREE_THROW, Some(20)),
            (CHANGE, wall_second),
        ];
        assert_eq!(list_row_indices(&rows), expected, "{wall_second:?}");
    }
}

#[test]
fn substitution_is_not_moved_before_personal_foul() {
    let rows = [(FOUL, Some(10)), (FREE_THROW, Some(20)), (CHANGE, Some(5))];
    assert_eq!(list_row_indices(&rows), [0, 2, 1]);
}

#[test]
fn substitution_is_not_moved_past_later_row() {
    let rows = [
        (FOUL, Some(10)),
        (CHANGE, Some(15)),
        (TECHNICAL, Some(20)),
        (FREE_THROW, Some(12)),
    ];
    assert_eq!(list_row_indices(&rows), [0, 1, 2, 3]);
}

#[test]
fn substitution_after_clock_reset_follows_earlier_play() {
    for (basket_clock, expected) in [("4:59", (1, 299.0)), ("4:57", (0, 300.0))] {
        let rows = [
            format_row("5:00", CHANGE, 30),
            format_row(basket_clock, BASKET, 10),
        ];
        let events = parse_rows(2019, &rows.join("\n")).events;
        let (index, seconds) = expected;
        assert_eq!(events[index].kind, EventKind::Substitution);
        assert_eq!(events[index].clock, Clock::from_seconds(seconds));
    }
}

#[test]
fn foul_precedes_its_free_throw_and_substitutions() {
    let rows = [BASKET, CHANGE, FREE_THROW, FOUL].map(|row| (row, None));
    assert_eq!(list_row_indices(&rows), [0, 3, 1, 2]);
}

#[test]
fn basket_precedes_foul_only_in_and_one() {
    let rows = [FOUL, CHANGE, BASKET, FREE_THROW].map(|row| (row, None));
    assert_eq!(list_row_indices(&rows), [2, 0, 1, 3]);
    assert_eq!(list_row_indices(&rows[..3]), [0, 1, 2]);
}

#[test]
fn surplus_technical_free_throw_belongs_to_and_one() {
    for (technical_count, expected) in [(1, EventSubtype::Ordinary), (2, EventSubtype::Technical)] {
        let rows = [
            vec![BASKET, FOUL],
            vec![TECHNICAL; technical_count],
            vec![TECHNICAL_FREE_THROW; 2],
        ];
        let lines = Vec::from_iter(rows.concat().iter().map(|row| format!("1 5:00|{row}")));
        let events = parse_rows(2019, &lines.join("\n")).events;
        let subtypes = [2, 1].map(|offset| events[events.len() - offset].subtype);
        assert_eq!(subtypes, [EventSubtype::Technical, expected]);
    }
}
