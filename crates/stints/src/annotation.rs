//! The values derived for each solved play: shot position, outcome, stint and possession.

use onfloor_core::{Clock, Event, EventKind, PlayByPlay, PlayOutcome, Side};
use onfloor_ingest::{ShotPosition, SolvedGame, get_feed_capabilities, locate_shot};

/// The maximum game time between a missed shot and its rebound, in tenths of a second.
const MAX_REBOUND_DELAY_TENTHS: u16 = 60;

/// The values derived for one solved play.
#[derive(Debug, Clone, Copy, Default)]
pub struct PlayAnnotation {
    /// The distance and zone, if the play is a shot.
    pub shot_position: ShotPosition,
    /// What the play adds to its side's box score.
    pub outcome: Option<PlayOutcome>,
    /// The index of the stint that the play is attributed to.
    pub stint: Option<u16>,
    /// The index of the possession that contains the play.
    pub possession: Option<u16>,
}

/// Returns one annotation for each of `solved.plays`, with `stint` and `possession` unset.
pub(crate) fn annotate_plays(
    play_by_play: &PlayByPlay,
    solved: &SolvedGame,
) -> Vec<PlayAnnotation> {
    let capabilities = get_feed_capabilities(play_by_play.feed);
    let mut misses = MissTracker::default();
    let mut annotations = Vec::with_capacity(solved.plays.len());
    for play in &solved.plays {
        let event = &play.event;
        let shooting_side = misses.record_event(event);
        // Only the parsed event has the description, and an assister whose name is unresolved.
        let parsed_event = play
            .source_index
            .map(|index| &play_by_play.events[index])
            .filter(|parsed_event| parsed_event.kind == event.kind)
            .unwrap_or(event);
        let shot_position = locate_shot(parsed_event, event.value, capabilities);
        let outcome = match event.kind {
            EventKind::Shot => Some(PlayOutcome::Shot {
                zone: shot_position.zone,
                has_location: event.location.is_some(),
                made: event.made,
                assisted: event.made && parsed_event.players[1].or(event.players[1]).is_some(),
            }),
            EventKind::FreeThrow => Some(PlayOutcome::FreeThrow { made: event.made }),
            EventKind::Rebound if event.players[0].is_some() => Some(PlayOutcome::Rebound {
                offensive: shooting_side == event.side,
            }),
            EventKind::Turnover => Some(PlayOutcome::Turnover),
            _ => None,
        };
        annotations.push(PlayAnnotation {
            shot_position,
            outcome,
            ..PlayAnnotation::default()
        });
    }
    annotations
}

/// Matches rebounds to misses, which distinguishes offensive from defensive rebounds.
#[derive(Default)]
struct MissTracker {
    /// The side, period and clock of each missed field goal with no rebound yet, oldest first.
    /// This is a queue because a feed can log a rebound after the next shot.
    pending_misses: Vec<(Option<Side>, u8, Clock)>,
    /// The side of the latest missed field goal or free throw.
    latest_side: Option<Side>,
}

impl MissTracker {
    /// Advances past `event`. If it is a rebound, returns the side whose miss was rebounded.
    fn record_event(&mut self, event: &Event) -> Option<Side> {
        self.pending_misses.retain(|&(_, period, clock)| {
            period == event.period && clock.0 <= event.clock.0 + MAX_REBOUND_DELAY_TENTHS
        });
        if matches!(event.kind, EventKind::Shot | EventKind::FreeThrow) && !event.made {
            self.latest_side = event.side;
            if event.kind == EventKind::Shot {
                self.pending_misses
                    .push((event.side, event.period, event.clock));
            }
        } else if event.kind == EventKind::Rebound && !self.pending_misses.is_empty() {
            let (oldest_side, ..) = self.pending_misses.remove(0);
            if !self.pending_misses.is_empty() {
                return oldest_side;
            }
        }
        self.latest_side
    }
}
