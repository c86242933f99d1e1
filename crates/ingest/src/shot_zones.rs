//! Determines a shot's distance and zone.

use onfloor_core::{Event, EventKind, EventSubtype, ShotZone};

use crate::FeedCapabilities;

/// The distance from the hoop to the straight sections of the three-point line.
pub(crate) const CORNER_THREE_FEET: f64 = 22.0;
/// The spellings of the unit in descriptions such as `misses 17-foot jumper`.
pub(crate) const SPELLED_FEET_SUFFIXES: [&str; 3] = ["-foot", "- foot", " ft"];

/// A shot's distance and zone, where known.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ShotPosition {
    /// The distance from the hoop, in feet.
    pub distance: Option<f64>,
    /// The zone. It can be unknown only for a two.
    pub zone: Option<ShotZone>,
}

/// Parses the first integer in `text` that is followed by one of `suffixes`. Names such as
/// `De'Aaron` have none.
pub(crate) fn parse_feet_before(text: &str, suffixes: &[&str]) -> Option<u8> {
    suffixes
        .iter()
        .flat_map(|suffix| text.match_indices(suffix))
        .find_map(|(offset, _)| text[..offset].rsplit(' ').next()?.parse().ok())
}

/// Locates `shot` from its coordinates, or else from its description. `value` is its value in
/// points after any repair.
pub fn locate_shot(shot: &Event, value: u8, feed: FeedCapabilities) -> ShotPosition {
    if shot.kind != EventKind::Shot {
        return ShotPosition::default();
    }
    let parse_text_distance = || {
        let suffixes: &[&str] = if feed.has_distances_in_text {
            &["'"]
        } else {
            &SPELLED_FEET_SUFFIXES
        };
        let rim_distance =
            (feed.has_distances_in_text && value != 3 && !shot.text.is_empty()).then_some(0);
        parse_feet_before(&shot.text, suffixes)
            .or(rim_distance)
            .map(f64::from)
    };
    // Rounded to 0.01 ft, so that the stored distance gives the stored zone.
    let coordinate_distance = shot
        .location
        .map(|location| (100.0 * location.distance()).round() / 100.0);
    let distance = coordinate_distance.or_else(parse_text_distance);
    let zone = match value {
        3 => Some(ShotZone::from_three_point_location(shot.location)),
        _ => distance
            .map(ShotZone::from_two_point_distance)
            .or((shot.subtype == EventSubtype::AtRim).then_some(ShotZone::Rim)),
    };
    ShotPosition { distance, zone }
}

#[cfg(test)]
mod tests {
    use onfloor_core::{Feed, ShotLocation};

    use super::*;

    fn locate_test_shot(
        feed: Feed,
        text: &str,
        value: u8,
        location: Option<ShotLocation>,
    ) -> (Option<f64>, Option<ShotZone>) {
        let shot = Event {
            kind: EventKind::Shot,
            text: text.into(),
            location,
            ..Event::default()
        };
        let ShotPosition { distance, zone } =
            locate_shot(&shot, value, crate::get_feed_capabilities(feed));
        (distance, zone)
    }

    #[test]
    fn parses_distance_from_text_without_coordinates() {
        let locate_v2 = |text, value| locate_test_shot(Feed::V2, text, value, None);
        assert_eq!(
            locate_v2("O'Neale BLOCK (1 BLK) | MISS D'Arcy 13' Hook Shot", 2),
            (Some(13.0), Some(ShotZone::ShortMid))
        );
        assert_eq!(
            locate_v2("Lane 14' Jump Shot (2 PTS)", 2).1,
            Some(ShotZone::LongMid)
        );
        assert_eq!(
            locate_v2("Lane 4' Layup (2 PTS)", 2).1,
            Some(ShotZone::ShortMid)
        );
        assert_eq!(
            locate_v2("O'Neale Tip Layup Shot (2 PTS)", 2),
            (Some(0.0), Some(ShotZone::Rim))
        );
        assert_eq!(
            locate_v2("MISS Lane 3PT Jump Shot", 3),
            (None, Some(ShotZone::Three))
        );
        assert_eq!(
            locate_test_shot(Feed::Espn, "Ann Lane makes 17-foot jumper", 2, None).0,
            Some(17.0)
        );
        assert_eq!(
            locate_test_shot(Feed::Espn, "Ann Lane misses jump shot", 2, None),
            (None, None)
        );
    }

    #[test]
    fn coordinates_override_text_and_identify_corner_threes() {
        let locate_v3 = |value, x, y| {
            locate_test_shot(
                Feed::V3,
                "Lane 4' Layup",
                value,
                ShotLocation::from_hoop(x, y),
            )
        };
        assert_eq!(locate_v3(2, -3.6, 0.0), (Some(3.6), Some(ShotZone::Rim)));
        assert_eq!(
            [locate_v3(3, 23.0, 8.7).1, locate_v3(3, 23.0, 8.8).1],
            [Some(ShotZone::CornerThree), Some(ShotZone::Three)]
        );
    }
}
