//! Builds stints and possessions from a solved game's lineup segments.

use onfloor_core::{Clock, CountedPlay, Lineup, PlayByPlay, Possession, Stint};
use onfloor_ingest::{CountingRules, PlayerSet, SolvedGame};

use crate::annotation::{PlayAnnotation, annotate_plays};

/// A game's stints, with the possessions and plays attributed to them.
pub(crate) struct GameStints {
    pub stints: Vec<Stint>,
    pub possessions: Vec<Possession>,
    pub plays: Vec<CountedPlay>,
    /// One annotation for each solved play.
    pub annotations: Vec<PlayAnnotation>,
}

impl GameStints {
    /// Removes every stint, possession and counted play, and the references to them.
    pub fn clear(&mut self) {
        self.stints.clear();
        self.possessions.clear();
        self.plays.clear();
        for annotation in &mut self.annotations {
            annotation.stint = None;
            annotation.possession = None;
        }
    }
}

/// Builds the stints of `solved`, and counts its possessions and plays in them.
pub(crate) fn build_stints(
    play_by_play: &PlayByPlay,
    solved: &SolvedGame,
    rules: &CountingRules,
) -> GameStints {
    let (mut stints, stint_by_segment) = merge_segments(solved, rules);
    let mut annotations = annotate_plays(play_by_play, solved);
    for (annotation, segment_index) in annotations.iter_mut().zip(&solved.play_segments) {
        annotation.stint = segment_index
            .map(|index| stint_by_segment[index])
            .filter(|&stint_index| usize::from(stint_index) < stints.len());
    }
    let possessions = build_possessions(solved, &mut annotations);
    let plays = build_counted_plays(solved, &annotations, &stints);
    for possession in &possessions {
        stints[usize::from(possession.stint)].possessions[possession.offense] += 1;
    }
    for play in &plays {
        play.outcome
            .add_to_box_score(&mut stints[usize::from(play.stint)].counts[play.side]);
    }
    GameStints {
        stints,
        possessions,
        plays,
        annotations,
    }
}

/// Returns the stints, with zero counts, and the stint index of each of `solved.segments`.
///
/// A segment with neither duration nor points is not a stint. Its plays are attributed to the
/// previous stint, or to the first stint of the period if there is none.
fn merge_segments(solved: &SolvedGame, rules: &CountingRules) -> (Vec<Stint>, Vec<u16>) {
    let mut has_points = vec![false; solved.segments.len()];
    for (play, segment_index) in solved.plays.iter().zip(&solved.play_segments) {
        if let Some(index) = *segment_index {
            has_points[index] |= play.event.made && play.event.side.is_some();
        }
    }

    let min_duration = Clock::from_seconds(rules.min_stint_seconds).0.max(1);
    let mut stints: Vec<Stint> = Vec::new();
    let mut stint_by_segment = Vec::with_capacity(solved.segments.len());
    for segments in solved
        .segments
        .chunk_by(|left, right| left.period == right.period)
    {
        let period_offset = stints.len();
        let end_clocks = segments
            .iter()
            .skip(1)
            .map(|next| next.start)
            .chain([Clock(0)]);
        for (segment, end) in segments.iter().zip(end_clocks) {
            let segment_index = stint_by_segment.len();
            if segment.start > end || has_points[segment_index] {
                let players = segment
                    .lineups
                    .map(|members| resolve_lineup(members, solved));
                match stints[period_offset..].last_mut() {
                    Some(previous) if previous.players == players => previous.end = end,
                    _ => stints.push(Stint {
                        period: segment.period,
                        start: segment.start,
                        end,
                        players,
                        lineup_source: segment.source,
                        possessions: Default::default(),
                        counts: Default::default(),
                    }),
                }
            }
            stint_by_segment.push(stints.len().saturating_sub(1).max(period_offset) as u16);
        }
        extend_zero_length_stints(&mut stints[period_offset..], min_duration);
    }
    (stints, stint_by_segment)
}

/// Returns the sorted player ids of the participants in `members`.
fn resolve_lineup(members: PlayerSet, solved: &SolvedGame) -> Lineup {
    let mut lineup = Lineup::default();
    for (id, participant) in lineup.iter_mut().zip(members.iter()) {
        *id = solved.participants[usize::from(participant)]
            .id
            .unwrap_or_default();
    }
    lineup.sort_unstable();
    lineup
}

/// Gives each zero-length stint of one period `min_duration` tenths of a second, taken from the
/// nearest earlier stint that is longer than that, or else from the nearest later one.
fn extend_zero_length_stints(stints: &mut [Stint], min_duration: u16) {
    let mut durations: Vec<u16> = stints
        .iter()
        .map(|stint| stint.start.0 - stint.end.0)
        .collect();
    for index in 0..durations.len() {
        if durations[index] > 0 {
            continue;
        }
        let mut candidates = (0..index).rev().chain(index + 1..durations.len());
        if let Some(source_index) = candidates.find(|&other| durations[other] > min_duration) {
            durations[source_index] -= min_duration;
            durations[index] = min_duration;
        }
    }
    let mut clock = 0;
    for (stint, duration) in stints.iter_mut().zip(durations).rev() {
        stint.end = Clock(clock);
        clock += duration;
        stint.start = Clock(clock);
    }
}

/// Returns the possessions that end in a stint, and sets `possession` in `annotations`.
fn build_possessions(solved: &SolvedGame, annotations: &mut [PlayAnnotation]) -> Vec<Possession> {
    let home_leads = compute_home_leads(solved);
    let mut possessions = Vec::with_capacity(solved.possessions.len());
    let mut technical_free_throws = Vec::new();
    for span in &solved.possessions {
        let Some(stint) = annotations[span.deciding_play].stint else {
            continue;
        };
        let possession_index = Some(possessions.len() as u16);
        for annotation in &mut annotations[span.plays.clone()] {
            annotation.possession = possession_index;
        }
        for &play_index in &span.technical_free_throws {
            technical_free_throws.push((play_index, possession_index));
        }
        // The opening play is the last play of the previous possession. At the start of a period
        // it is this possession's first play, whose points are not part of the initial lead.
        let opening_event = &solved.plays[span.opening_play].event;
        let contains_opening_play =
            span.plays.start <= span.opening_play && opening_event.side == Some(span.offense);
        let opening_points = if contains_opening_play {
            i16::from(opening_event.points())
        } else {
            0
        };
        possessions.push(Possession {
            stint,
            offense: span.offense,
            start: span.start,
            end: span.end,
            lead: home_leads[span.opening_play] * span.offense.sign() as i16 - opening_points,
            began_after: span.began_after,
            points: span.points,
            threes: span.threes,
            free_throws: span.free_throws,
        });
    }
    // Assigned last, because a technical free throw can lie in another possession's play range.
    for (play_index, possession_index) in technical_free_throws {
        annotations[play_index].possession = possession_index;
    }
    possessions
}

/// Returns the home team's lead after each of `solved.plays`.
fn compute_home_leads(solved: &SolvedGame) -> Vec<i16> {
    let mut leads = Vec::with_capacity(solved.plays.len());
    let mut lead = 0;
    for play in &solved.plays {
        let sign = play.event.side.map_or(0, |side| side.sign() as i16);
        lead += sign * i16::from(play.event.points());
        leads.push(lead);
    }
    leads
}

/// Returns the plays that have a stint, a side and an outcome. A play outside every possession
/// gets the index of the latest one.
fn build_counted_plays(
    solved: &SolvedGame,
    annotations: &[PlayAnnotation],
    stints: &[Stint],
) -> Vec<CountedPlay> {
    let mut counted_plays = Vec::new();
    let mut latest_possession = 0;
    for (play, annotation) in solved.plays.iter().zip(annotations) {
        latest_possession = latest_possession.max(annotation.possession.unwrap_or(0));
        let (Some(stint), Some(side), Some(outcome)) =
            (annotation.stint, play.event.side, annotation.outcome)
        else {
            continue;
        };
        let player_id = play.event.players[0]
            .and_then(|participant| solved.participants[usize::from(participant)].id);
        let lineup = stints[usize::from(stint)].players[side];
        let lineup_index = lineup.iter().position(|&id| Some(id) == player_id);
        counted_plays.push(CountedPlay {
            stint,
            possession: annotation.possession.unwrap_or(latest_possession),
            side,
            player: lineup_index.map(|index| index as u8),
            outcome,
        });
    }
    counted_plays
}
