//! Restricts a game to some of its periods or possessions.
//!
//! The results of disjoint filters that cover a game sum to that game in every count and in time.

use onfloor_core::{Clock, CountedPlay, Game, HomeAway, Possession, Stint};

/// A clock value that precedes every event of a period.
const BEFORE_PERIOD: Clock = Clock(u16::MAX);

/// Returns a copy of `game` with only the periods that match `predicate`.
pub(crate) fn filter_periods(game: &Game, predicate: impl Fn(u8) -> bool) -> Game {
    let stints = game
        .stints
        .iter()
        .map(|stint| predicate(stint.period).then(|| stint.clone()))
        .collect();
    let possession_mask: Vec<bool> = game
        .possessions
        .iter()
        .map(|possession| predicate(game.get_period(possession)))
        .collect();
    build_filtered_game(game, stints, &possession_mask)
}

/// Returns a copy of `game` with only the possessions that match `predicate`.
///
/// Each stint has only the time and the plays of those possessions, so its `start` and `end` give
/// its duration but not its position in the period.
pub(crate) fn filter_possessions(game: &Game, predicate: impl Fn(&Possession) -> bool) -> Game {
    let possession_mask: Vec<bool> = game.possessions.iter().map(predicate).collect();
    let mut stints: Vec<Stint> = game
        .stints
        .iter()
        .zip(compute_stint_durations(game, &possession_mask))
        .map(|(stint, tenths)| Stint {
            start: Clock(tenths),
            end: Clock(0),
            possessions: HomeAway::default(),
            counts: HomeAway::default(),
            ..*stint
        })
        .collect();
    let mut stint_mask: Vec<bool> = stints.iter().map(|stint| stint.start > Clock(0)).collect();
    for (possession, &is_selected) in game.possessions.iter().zip(&possession_mask) {
        if is_selected {
            let stint_index = usize::from(possession.stint);
            stints[stint_index].possessions[possession.offense] += 1;
            stint_mask[stint_index] = true;
        }
    }
    for play in &game.plays {
        if possession_mask.get(usize::from(play.possession)) == Some(&true) {
            let stint_index = usize::from(play.stint);
            play.outcome
                .add_to_box_score(&mut stints[stint_index].counts[play.side]);
            stint_mask[stint_index] = true;
        }
    }
    let stints = stints
        .into_iter()
        .zip(stint_mask)
        .map(|(stint, is_selected)| is_selected.then_some(stint))
        .collect();
    build_filtered_game(game, stints, &possession_mask)
}

/// Computes each stint's overlap with the possessions in `possession_mask`, in tenths of a second.
///
/// A possession lasts until the next one starts, so the last possession of a period includes any
/// unassigned time before the buzzer.
fn compute_stint_durations(game: &Game, possession_mask: &[bool]) -> Vec<u16> {
    let mut durations = vec![0; game.stints.len()];
    let mut stint_index = 0;
    let mut start = BEFORE_PERIOD;
    for (index, (possession, &is_selected)) in
        game.possessions.iter().zip(possession_mask).enumerate()
    {
        let period = game.get_period(possession);
        let next_possession = game
            .possessions
            .get(index + 1)
            .filter(|next| game.get_period(next) == period);
        let end = next_possession.map_or(Clock(0), |next| next.start.min(start));
        if is_selected {
            let has_ended = |stint: &&Stint| {
                stint.period < period || (stint.period == period && stint.end >= start)
            };
            stint_index += game.stints[stint_index..]
                .iter()
                .take_while(has_ended)
                .count();
            let overlapping_stints = game.stints[stint_index..]
                .iter()
                .take_while(|stint| stint.period == period && stint.start > end);
            for (duration, stint) in durations[stint_index..].iter_mut().zip(overlapping_stints) {
                let overlap_start = stint.start.min(start);
                let overlap_end = stint.end.max(end);
                *duration += overlap_start.0.saturating_sub(overlap_end.0);
            }
        }
        start = if next_possession.is_some() {
            end
        } else {
            BEFORE_PERIOD
        };
    }
    durations
}

/// Builds a game from the `Some` entries of `stints`, the possessions in `possession_mask` and
/// their plays, with all indices remapped.
fn build_filtered_game(game: &Game, stints: Vec<Option<Stint>>, possession_mask: &[bool]) -> Game {
    let stint_indices = remap_indices(stints.iter().map(Option::is_some));
    let possession_indices = remap_indices(possession_mask.iter().copied());
    let remap_possession = |(possession, new_index): (&Possession, &Option<u16>)| {
        let stint = new_index.and(stint_indices[usize::from(possession.stint)])?;
        Some(Possession {
            stint,
            ..*possession
        })
    };
    let remap_play = |play: &CountedPlay| {
        // If the possessions were not loaded, a play is retained whenever its stint is.
        let possession = possession_indices
            .get(usize::from(play.possession))
            .map_or(Some(0), |&index| index)?;
        Some(CountedPlay {
            stint: stint_indices[usize::from(play.stint)]?,
            possession,
            ..*play
        })
    };
    Game {
        header: game.header.clone(),
        possessions: game
            .possessions
            .iter()
            .zip(&possession_indices)
            .filter_map(remap_possession)
            .collect(),
        plays: game.plays.iter().filter_map(remap_play).collect(),
        stints: stints.into_iter().flatten().collect(),
        players: Vec::new(),
    }
}

/// Maps each `true` entry of `mask` to its index among the `true` entries.
fn remap_indices(mask: impl Iterator<Item = bool>) -> Vec<Option<u16>> {
    let mut new_indices = 0..;
    mask.map(|is_selected| {
        if is_selected {
            new_indices.next()
        } else {
            None
        }
    })
    .collect()
}
