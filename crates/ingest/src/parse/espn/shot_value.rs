//! Tells threes from twos where no column gives a shot's value, as for misses before 2025-26.

use onfloor_core::{League, ShotLocation};

use crate::shot_zones::{CORNER_THREE_FEET, SPELLED_FEET_SUFFIXES, parse_feet_before};

/// The rounded distance from which a shot without coordinates is a three in any league. Inside the
/// NBA's arc, such a shot is usually from a corner.
const MAX_UNLOCATED_THRESHOLD_FEET: f64 = 23.0;

/// Returns the value of a shot from its lower-case `text` and `event_type`, or else its distance.
pub(super) fn infer_shot_value(
    text: &str,
    event_type: &str,
    location: Option<ShotLocation>,
    league: &League,
) -> u8 {
    let has_any = |keywords: &[&str]| keywords.iter().any(|keyword| text.contains(keyword));
    if has_any(&["three point", "3-pt"]) || event_type.contains("three point") {
        return 3;
    }
    if has_any(&["two point", "2-pt", "layup", "dunk", "tip shot"]) {
        return 2;
    }
    let Some(feet) = parse_feet_before(text, &SPELLED_FEET_SUFFIXES)
        .map(f64::from)
        .or_else(|| location.map(|location| location.distance().round()))
    else {
        return 2;
    };
    let arc_feet = league.compute_three_point_arc_feet();
    // A plain jumper is labelled if it is a three, so an unlabelled one near the line is a two.
    let is_plain_jumper = event_type.replace(' ', "") == "jumpshot";
    let is_three = match location {
        _ if is_plain_jumper => feet >= arc_feet + 1.0,
        Some(location) => {
            feet >= arc_feet
                || feet >= CORNER_THREE_FEET && location.lateral_offset() >= CORNER_THREE_FEET
        }
        None => feet >= arc_feet.min(MAX_UNLOCATED_THRESHOLD_FEET),
    };
    if is_three { 3 } else { 2 }
}
