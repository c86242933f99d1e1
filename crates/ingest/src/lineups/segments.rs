//! Merges both teams' rotations into a sequence of ten-player segments.

use std::ops::Range;

use onfloor_core::{Clock, EventKind, HomeAway, LineupSource, ParticipantIndex, Side};

use super::{
    constraints::Substitution,
    rotation::{Rotation, SubstitutionBatch},
};
use crate::{play::Play, player_set::PlayerSet};

/// Both lineups from one substitution to the next. Its duration may be zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineupSegment {
    /// The period of the segment.
    pub period: u8,
    /// The clock at the start of the segment.
    pub start: Clock,
    /// Each side's five players.
    pub lineups: HomeAway<PlayerSet>,
    /// How the lineups were determined.
    pub source: LineupSource,
}

/// The segments of a game's resolved periods.
pub(crate) struct LineupTimeline {
    pub segments: Vec<LineupSegment>,
    /// The position of each play. `None` in a dropped period.
    pub play_positions: Vec<Option<PlayPosition>>,
    /// The value of [`SolvedGame::minutes_error`](crate::SolvedGame::minutes_error).
    pub minutes_error: Option<u16>,
}

/// The indices of the segments that share a play's clock.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PlayPosition {
    /// The segment at the play's own row.
    pub row_segment: usize,
    /// The segment before any substitution on this clock.
    pub first_segment: usize,
    /// The segment after every substitution on this clock.
    pub last_segment: usize,
}

impl LineupTimeline {
    /// Appends the segments of `period`, whose plays are `plays[play_range]`.
    pub(super) fn append_period(
        &mut self,
        period: u8,
        rotations: HomeAway<&Rotation>,
        source: LineupSource,
        plays: &mut [Play],
        play_range: Range<usize>,
    ) {
        let mut segment = LineupSegment {
            period,
            start: rotations.home.spans[0].start,
            lineups: rotations.map(|rotation| rotation.starters),
            source,
        };
        self.segments.push(segment);
        let mut play_index = play_range.start;
        for same_clock_plays in
            plays[play_range].chunk_by_mut(|a, b| a.event.clock == b.event.clock)
        {
            segment.start = same_clock_plays[0].event.clock;
            let substitutions =
                rotations.map(|rotation| rotation.get_substitutions_at(segment.start));
            let final_lineups = HomeAway::from_fn(|side| {
                SubstitutionBatch::from_substitutions(substitutions[side])
                    .apply_to_lineup(segment.lineups[side])
            });
            let first_segment = self.segments.len() - 1;
            let first_play_index = play_index;
            let mut pending = Vec::new();
            for Play { event, .. } in same_clock_plays {
                self.play_positions[play_index] = Some(PlayPosition {
                    row_segment: self.segments.len() - 1,
                    first_segment,
                    last_segment: first_segment,
                });
                for side in Side::BOTH {
                    for &substitution in substitutions[side]
                        .iter()
                        .filter(|substitution| substitution.play_index == play_index)
                    {
                        if event.kind == EventKind::Substitution && event.side == Some(side) {
                            set_resolved_players(&mut event.players, substitution);
                        }
                        pending.push((side, substitution));
                    }
                }
                self.apply_pending_substitutions(&mut pending, &mut segment);
                play_index += 1;
            }
            if segment.lineups != final_lineups {
                segment.lineups = final_lineups;
                self.segments.push(segment);
            }
            for position in self.play_positions[first_play_index..play_index]
                .iter_mut()
                .flatten()
            {
                position.last_segment = self.segments.len() - 1;
            }
        }
    }

    /// Applies each of `pending` that is valid for `segment`, appending a segment for each. A
    /// substitution logged too early stays pending until another makes it valid.
    fn apply_pending_substitutions(
        &mut self,
        pending: &mut Vec<(Side, Substitution)>,
        segment: &mut LineupSegment,
    ) {
        while let Some(index) = pending.iter().position(|&(side, substitution)| {
            let lineup = segment.lineups[side];
            lineup.intersects(substitution.leaving) && !lineup.intersects(substitution.entering)
        }) {
            let (side, substitution) = pending.remove(index);
            segment.lineups[side] =
                (segment.lineups[side] - substitution.leaving) | substitution.entering;
            self.segments.push(*segment);
        }
    }
}

fn set_resolved_players(players: &mut [Option<ParticipantIndex>; 3], substitution: Substitution) {
    if players[0].is_none_or(|player| substitution.leaving.contains(player)) {
        players[0] = substitution.leaving.get_single();
        players[1] = substitution.entering.get_single();
    }
}
