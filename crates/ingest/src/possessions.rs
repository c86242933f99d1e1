//! Splits one period's plays into possessions.

use std::ops::Range;

use onfloor_core::{Clock, Event, EventKind, EventSubtype, PossessionStart, ShotCounts, Side};

use crate::{CountingRules, attribution::find_foul, play::Play};

/// A possession, as a span of a game's plays.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PossessionSpan {
    /// The side on offense.
    pub offense: Side,
    /// The clock at the start of the possession.
    pub start: Clock,
    /// The clock at the end of the possession.
    pub end: Clock,
    /// The index of the play that ended the previous possession, or of the first play.
    pub opening_play: usize,
    /// The kind of event that started the possession.
    pub began_after: PossessionStart,
    /// The indices of the possession's plays.
    pub plays: Range<usize>,
    /// The indices of the technical free throws credited to the possession, which may be outside
    /// `plays`.
    pub technical_free_throws: Vec<usize>,
    /// The index of the last shot, free throw or turnover, or else of the last play.
    pub deciding_play: usize,
    /// The points scored by the offense.
    pub points: u8,
    /// The three-point shots made and attempted.
    pub threes: ShotCounts,
    /// The free throws made and attempted.
    pub free_throws: ShotCounts,
    /// Whether the offense has a shot, a free throw or a turnover.
    has_offensive_action: bool,
}

impl PossessionSpan {
    fn new(offense: Side, start: Clock, opening_play: usize) -> PossessionSpan {
        PossessionSpan {
            offense,
            start,
            end: start,
            opening_play,
            began_after: PossessionStart::DeadBall,
            plays: opening_play..opening_play,
            technical_free_throws: Vec::new(),
            deciding_play: opening_play,
            points: 0,
            threes: ShotCounts::default(),
            free_throws: ShotCounts::default(),
            has_offensive_action: false,
        }
    }

    fn record_scoring(&mut self, event: &Event) {
        self.points = self.points.saturating_add(event.points());
        match (event.kind, event.value) {
            (EventKind::FreeThrow, _) => self.free_throws.record_attempt(event.made),
            (EventKind::Shot, 3) => self.threes.record_attempt(event.made),
            _ => {}
        }
    }
}

struct PossessionTracker<'a> {
    plays: &'a [Play],
    completed: Vec<PossessionSpan>,
    /// `None` until the period's first play shows who has the ball.
    current: Option<PossessionSpan>,
    period_start: Clock,
    /// Whether a missed shot or last free throw has no rebound yet.
    is_awaiting_rebound: bool,
}

/// Builds the possessions of the period whose plays are `plays[play_range]`.
pub(crate) fn build_period_possessions(
    plays: &[Play],
    play_range: Range<usize>,
    period_start: Clock,
    rules: &CountingRules,
) -> Vec<PossessionSpan> {
    let mut tracker = PossessionTracker {
        plays,
        completed: Vec::new(),
        current: None,
        period_start,
        is_awaiting_rebound: false,
    };
    let mut technicals = Vec::new();
    for index in play_range.clone() {
        let event = &plays[index].event;
        let Some(side) = event.side else { continue };
        match event.kind {
            EventKind::FreeThrow if event.subtype == EventSubtype::Technical => {
                technicals.push((index, side))
            }
            EventKind::Shot | EventKind::FreeThrow | EventKind::Turnover => {
                tracker.apply_offensive_action(index, side)
            }
            EventKind::Rebound
                if tracker.is_awaiting_rebound
                    && is_live_rebound(&plays[..play_range.end], index) =>
            {
                tracker.is_awaiting_rebound = false;
                tracker.set_offense(side, index);
            }
            EventKind::JumpBall
                if !tracker.is_awaiting_rebound
                    && is_decisive_jump_ball(&plays[..play_range.end], index) =>
            {
                tracker.set_offense(side, index)
            }
            _ => {}
        }
    }
    let mut possessions = tracker.completed;
    if let Some(mut last) = tracker.current {
        last.end = Clock(0);
        if !last.has_offensive_action {
            last.deciding_play = play_range
                .clone()
                .find(|&index| plays[index].event.clock == Clock(0))
                .unwrap_or(play_range.end - 1);
        }
        possessions.push(last);
    }
    assign_play_ranges(&mut possessions, play_range);
    possessions.retain(|possession| {
        possession.start.seconds() > rules.buzzer_seconds
            || possession.points > 0
            || possession.free_throws.attempted > 0
    });
    for (index, side) in technicals {
        credit_technical_free_throw(&mut possessions, &plays[index].event, index, side);
    }
    possessions
}

/// Credits `event`, the play at `index`, to the possession of `side` that is nearest in time.
fn credit_technical_free_throw(
    possessions: &mut Vec<PossessionSpan>,
    event: &Event,
    index: usize,
    side: Side,
) {
    let compute_clock_distance = |possession: &PossessionSpan| {
        possession
            .end
            .0
            .saturating_sub(event.clock.0)
            .max(event.clock.0.saturating_sub(possession.start.0))
    };
    if possessions
        .iter()
        .all(|possession| possession.offense != side)
    {
        possessions.push(PossessionSpan::new(side, event.clock, index));
    }
    let own_possessions = possessions
        .iter_mut()
        .filter(|possession| possession.offense == side);
    if let Some(nearest) =
        own_possessions.min_by_key(|possession| compute_clock_distance(possession))
    {
        nearest.record_scoring(event);
        nearest.technical_free_throws.push(index);
    }
}

/// Assigns each possession the plays up to and including the opening play of the next.
fn assign_play_ranges(possessions: &mut [PossessionSpan], period: Range<usize>) {
    let mut start = period.start;
    for index in 0..possessions.len() {
        let end = possessions
            .get(index + 1)
            .map_or(period.end, |next| next.opening_play + 1);
        possessions[index].plays = start..end.max(start);
        start = end.max(start);
    }
}

/// Classifies the start of a possession by the `play` that ended the previous one.
fn classify_possession_start(play: &Event) -> PossessionStart {
    match play.kind {
        EventKind::Shot | EventKind::FreeThrow if play.made => PossessionStart::Make,
        // The rebound's row is missing, or comes later.
        EventKind::Shot | EventKind::FreeThrow => PossessionStart::Miss,
        EventKind::Rebound if play.players[0].is_some() => PossessionStart::Miss,
        EventKind::Turnover if play.players[1].is_some() => PossessionStart::LiveTurnover,
        _ => PossessionStart::DeadBall,
    }
}

impl PossessionTracker<'_> {
    /// Makes `side` the offence, ending the other side's possession if it has one.
    fn set_offense(&mut self, side: Side, index: usize) {
        match self.current.take() {
            None => self.current = Some(PossessionSpan::new(side, self.period_start, index)),
            Some(possession) if possession.offense == side => self.current = Some(possession),
            Some(possession) => self.end_possession(possession, index),
        }
    }

    fn end_possession(&mut self, possession: PossessionSpan, index: usize) {
        let end = self.plays[index].event.clock;
        self.current = Some(PossessionSpan {
            began_after: classify_possession_start(&self.plays[index].event),
            ..PossessionSpan::new(possession.offense.opposite(), end, index)
        });
        self.completed.push(PossessionSpan {
            end,
            deciding_play: if possession.has_offensive_action {
                possession.deciding_play
            } else {
                index
            },
            ..possession
        });
    }

    /// Applies the shot, free throw or turnover at `index`, which shows that `side` is on offense.
    fn apply_offensive_action(&mut self, index: usize, side: Side) {
        let event = &self.plays[index].event;
        if let Some(empty_possession) = self
            .current
            .take_if(|possession| possession.offense != side && !possession.has_offensive_action)
        {
            // The assumed offense has no action. Either the previous possession continues,
            // as with an and-one, or the row that gave the ball back is missing.
            let continues_previous = event.kind == EventKind::FreeThrow
                && empty_possession.start.0 <= event.clock.0 + 10
                || empty_possession.start == event.clock;
            self.current = self
                .completed
                .pop_if(|last| continues_previous && last.offense == side)
                .or(Some(PossessionSpan {
                    offense: side,
                    began_after: PossessionStart::DeadBall,
                    ..empty_possession
                }));
        } else if let Some(possession) = self
            .current
            .take_if(|possession| possession.offense != side)
        {
            // A rebound is missing, or comes later in the rows: the ball changed hands after the
            // last shot.
            let last_play = possession.deciding_play;
            self.end_possession(possession, last_play);
        }
        self.set_offense(side, index);
        let Some(mut possession) = self.current.take() else {
            return;
        };
        possession.record_scoring(event);
        possession.deciding_play = index;
        possession.has_offensive_action = true;

        let is_live = event.kind == EventKind::Shot
            || event.kind == EventKind::FreeThrow && self.is_live_free_throw(index);
        self.is_awaiting_rebound = is_live && !event.made;
        if event.kind == EventKind::Turnover || is_live && event.made {
            self.end_possession(possession, index);
        } else {
            self.current = Some(possession);
        }
    }

    /// Returns whether the ball is live after the free throw at `index`: it is the last of its
    /// trip, and the shooting team does not retain possession.
    fn is_live_free_throw(&self, index: usize) -> bool {
        let shot = &self.plays[index].event;
        let retains_possession = || {
            let foul = find_foul(self.plays, index).map(|foul| &self.plays[foul].event);
            foul.is_some_and(|foul| {
                matches!(
                    foul.subtype,
                    EventSubtype::AwayFromPlay | EventSubtype::ClearPath | EventSubtype::Flagrant
                )
            })
        };
        shot.subtype == EventSubtype::Ordinary
            && shot.attempt >= shot.attempts
            && !retains_possession()
    }
}

/// Iterates over the events after `index` on the same clock.
fn iter_later_same_clock_events(plays: &[Play], index: usize) -> impl Iterator<Item = &Event> {
    plays[index + 1..]
        .iter()
        .map(|play| &play.event)
        .take_while(move |event| event.clock == plays[index].event.clock)
}

/// Feeds also log team rebounds when the ball is dead, to keep rebounds equal to misses.
fn is_live_rebound(plays: &[Play], index: usize) -> bool {
    let rebound = &plays[index].event;
    let is_last_live_play = || {
        plays[index + 1..]
            .iter()
            .all(|play| matches!(play.event.kind, EventKind::PeriodEnd | EventKind::Replay))
    };
    let is_at_buzzer = rebound.clock.seconds() <= 3.0
        && plays[index - 1].event.clock == rebound.clock
        && is_last_live_play();
    let precedes_violation = iter_later_same_clock_events(plays, index)
        .any(|event| event.subtype == EventSubtype::DeadBall);
    rebound.players[0].is_some()
        || !(rebound.subtype == EventSubtype::Placeholder || is_at_buzzer || precedes_violation)
}

/// A held ball that the defence wins is often logged as a turnover too, and must not change
/// possession twice.
fn is_decisive_jump_ball(plays: &[Play], index: usize) -> bool {
    !iter_later_same_clock_events(plays, index)
        .any(|event| matches!(event.kind, EventKind::Turnover | EventKind::JumpBall))
}
