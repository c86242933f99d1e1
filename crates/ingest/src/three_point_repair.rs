//! Restores the threes of a game whose feed recorded them as twos.

use onfloor_core::{
    Diagnostic, EventKind, EventSubtype, HomeAway, OfficialGame, Severity, ShotLocation, Side,
    Stat, Team,
};

use crate::{play::Play, shot_zones::CORNER_THREE_FEET};

const ARC_RADIUS_FEET: f64 = 23.75;
/// Coordinates are whole feet, so a shot within this distance of the line could be on either side
/// of it.
const TOLERANCE_FEET: f64 = 2.0;

/// Returns the distance beyond the three-point line in feet, which is negative inside it.
fn compute_distance_beyond_arc(location: ShotLocation) -> f64 {
    if location.y() <= ShotLocation::CORNER_MAX_Y {
        location.lateral_offset() - CORNER_THREE_FEET
    } else {
        location.distance() - ARC_RADIUS_FEET
    }
}

/// Relabels shots beyond the line as threes, in a game that has no shot labelled as a three.
///
/// Where the official count is known, that many of the deepest shots are the threes, unless this
/// would mislabel a shot that is more than `TOLERANCE_FEET` from the line. In that case rows are
/// missing, and only the coordinates are used. Where only the official score is known, it caps the
/// made threes. It does not raise them, because a shortfall is as likely to be a missing row.
pub(crate) fn restore_threes(
    plays: &mut [Play],
    teams: HomeAway<Team>,
    official: Option<&OfficialGame>,
) -> Option<Diagnostic> {
    if plays.iter().any(|play| play.event.value == 3) {
        return None;
    }
    let mut restored_count = 0;
    for side in Side::BOTH {
        let get_total =
            |stat| official.and_then(|official| official.get_team_total(teams[side], stat));
        let makes = get_total(Stat::Fg3m);
        let misses = get_total(Stat::Fg3a)
            .zip(makes)
            .map(|(attempts, makes)| attempts.saturating_sub(makes));
        let side_plays = plays.iter().filter(|play| play.event.side == Some(side));
        let points: usize = side_plays
            .map(|play| usize::from(play.event.points()))
            .sum();
        let max_makes = official
            .and_then(|official| official.get_score(teams))
            .and_then(|score| usize::from(score[side]).checked_sub(points));
        for (made, official_count, max_count) in [(true, makes, max_makes), (false, misses, None)] {
            let mut shots: Vec<(f64, &mut Play)> = plays
                .iter_mut()
                .filter(|Play { event, .. }| {
                    (event.kind, event.side, event.made) == (EventKind::Shot, Some(side), made)
                })
                .filter(|play| play.event.subtype != EventSubtype::AtRim)
                // A jump shot without coordinates ranks just inside the line.
                .map(|play| {
                    (
                        play.event
                            .location
                            .map_or(-0.25, compute_distance_beyond_arc),
                        play,
                    )
                })
                .collect();
            shots.sort_by(|a, b| b.0.total_cmp(&a.0));
            let count_deeper_than = |feet: f64| shots.partition_point(|&(depth, _)| depth >= feet);
            let plausible_counts =
                count_deeper_than(TOLERANCE_FEET)..=count_deeper_than(-TOLERANCE_FEET);
            let three_count = official_count
                .map(usize::from)
                .or(max_count.map(|max_count| max_count.min(count_deeper_than(0.0))))
                .filter(|official_count| plausible_counts.contains(official_count))
                .unwrap_or(count_deeper_than(0.0));
            for (_, play) in &mut shots[..three_count] {
                play.event.value = 3;
            }
            restored_count += three_count;
        }
    }
    let text = format!(
        "{restored_count} three-point attempts recorded as twos were restored \
         from their spots"
    );
    (restored_count > 0).then(|| Diagnostic::new(Severity::Repair, text))
}

#[cfg(test)]
mod tests {
    use onfloor_core::{BoxScoreLine, Event, OfficialTeam};

    use super::*;

    #[test]
    fn official_score_lowers_but_never_raises_made_threes() {
        let teams = HomeAway {
            home: "BOS",
            away: "CLE",
        }
        .map(|tricode| tricode.parse::<Team>().unwrap());
        for (points, expected_values) in [(7, [3, 2, 2]), (8, [3, 3, 2]), (9, [3, 3, 2])] {
            let mut plays = [27.0, 24.0, 23.0].map(|feet| {
                let event = Event {
                    kind: EventKind::Shot,
                    side: Some(Side::Home),
                    value: 2,
                    made: true,
                    location: ShotLocation::from_hoop(0.0, feet),
                    ..Event::default()
                };
                Play::from_event(0, &event)
            });
            let mut official = OfficialGame::new("20061101.CLEBOS".parse().unwrap());
            for (team, points) in [(teams.home, points), (teams.away, 0)] {
                let box_score =
                    BoxScoreLine::from_fn(|stat| (stat == Stat::Points).then_some(points));
                official.merge_team(OfficialTeam { team, box_score });
            }
            restore_threes(&mut plays, teams, Some(&official));
            assert_eq!(plays.map(|play| play.event.value), expected_values);
        }
    }
}
