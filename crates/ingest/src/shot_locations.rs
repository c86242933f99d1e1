//! Copies shot coordinates between two versions of one game's plays.

use onfloor_core::{Event, EventKind, Participant, PlayByPlay};

use crate::{get_feed_capabilities, name_matching::NameKeys, shot_zones::locate_shot};

/// The largest difference between two feeds' clocks for one shot, in tenths of a second.
const MAX_CLOCK_DIFFERENCE: u16 = 50;
/// The largest difference between a described distance and that of the coordinates, in feet.
const MAX_DISTANCE_DIFFERENCE: f64 = 2.0;

/// Gives each shot of `game` that has no location that of the same shot in `other`, which must be a
/// version of the same game. Returns the number of locations that were filled.
///
/// Two rows can be one shot if they have the same period, side, shooter, value and result, and
/// nearly the same clock. Among several, as after repeated tips, the event number decides, or else
/// the order if both versions have equally many. A location that contradicts the distance in the
/// shot's description is not used.
pub fn fill_shot_locations(game: &mut PlayByPlay, other: &PlayByPlay) -> usize {
    let shots = list_shots(game);
    let other_shots = list_shots(other);
    let capabilities = get_feed_capabilities(game.feed);
    let mut locations = Vec::new();
    for shot in shots.iter().filter(|shot| shot.event.location.is_none()) {
        let Some(location) = find_same_shot(shot, &shots, &other_shots)
            .and_then(|other_shot| other_shot.event.location)
        else {
            continue;
        };
        let described_distance = locate_shot(shot.event, shot.event.value, capabilities).distance;
        if described_distance
            .is_none_or(|feet| (feet - location.distance()).abs() <= MAX_DISTANCE_DIFFERENCE)
        {
            locations.push((shot.event_index, location));
        }
    }
    for &(event_index, location) in &locations {
        game.events[event_index].location = Some(location);
    }
    locations.len()
}

/// A field-goal attempt in one version of a game.
struct Shot<'a> {
    event_index: usize,
    event: &'a Event,
    shooter: &'a Participant,
}

impl Shot<'_> {
    /// Returns whether `self` and `other`, which are from different versions, can be one shot.
    fn matches(&self, other: &Shot<'_>) -> bool {
        let get_key = |event: &Event| (event.period, event.side, event.value, event.made);
        get_key(self.event) == get_key(other.event)
            && self.event.clock.0.abs_diff(other.event.clock.0) <= MAX_CLOCK_DIFFERENCE
            && is_same_player(self.shooter, other.shooter)
    }
}

fn list_shots(game: &PlayByPlay) -> Vec<Shot<'_>> {
    let events = game.events.iter().enumerate();
    events
        .filter(|(_, event)| event.kind == EventKind::Shot)
        .filter_map(|(event_index, event)| {
            let shooter = game.participants.get(usize::from(event.players[0]?))?;
            Some(Shot {
                event_index,
                event,
                shooter,
            })
        })
        .collect()
}

/// Compares ids if `left` and `right` have the same kind, and otherwise names.
fn is_same_player(left: &Participant, right: &Participant) -> bool {
    if let Some((left_id, right_id)) = left.id.zip(right.id) {
        return left_id == right_id;
    }
    if let Some((left_id, right_id)) = left.espn_id.zip(right.espn_id) {
        return left_id == right_id;
    }
    NameKeys::new([left.name.as_str()]).matches(&NameKeys::new([right.name.as_str()]))
}

/// Returns the element of `other_shots` that is `shot`, which is one of `shots`.
fn find_same_shot<'s, 'a>(
    shot: &Shot<'_>,
    shots: &[Shot<'_>],
    other_shots: &'s [Shot<'a>],
) -> Option<&'s Shot<'a>> {
    let candidates = Vec::from_iter(other_shots.iter().filter(|other| shot.matches(other)));
    // The feeds with league ids share their event numbers.
    let has_same_number = |other: &&Shot<'_>| {
        shot.shooter.id.is_some()
            && other.shooter.id.is_some()
            && other.event.number == shot.event.number
    };
    candidates
        .iter()
        .copied()
        .find(has_same_number)
        .or_else(|| {
            let own_candidates: Vec<&Shot<'_>> = shots
                .iter()
                .filter(|own| candidates.iter().any(|other| own.matches(other)))
                .collect();
            let rank = own_candidates
                .iter()
                .position(|own| own.event_index == shot.event_index)?;
            (own_candidates.len() == candidates.len()).then(|| candidates[rank])
        })
}
