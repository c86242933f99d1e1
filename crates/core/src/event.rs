//! The feed-independent play-by-play event.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use crate::{
    clock::Clock,
    home_away::{HomeAway, Side},
    shot::ShotLocation,
};

/// The type of an event. Each variant documents the roles in [`Event::players`], in order.
///
/// The discriminants are hashed into each stored game's `events_hash`, and must never change.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// The start of a period.
    PeriodStart = 0,
    /// The end of a period.
    PeriodEnd = 1,
    /// A field-goal attempt: shooter, assister, blocker.
    Shot = 2,
    /// A free-throw attempt: shooter.
    FreeThrow = 3,
    /// A rebound: rebounder, or `None` for a team rebound.
    Rebound = 4,
    /// A turnover: the player who lost the ball, the player who stole it.
    Turnover = 5,
    /// A foul: the player who committed it, the player who drew it.
    Foul = 6,
    /// A violation that is not a turnover: offender.
    Violation = 7,
    /// A substitution: outgoing player, incoming player.
    Substitution = 8,
    /// A timeout.
    Timeout = 9,
    /// A jump ball: the two jumpers, the player who recovered the tip. [`Event::side`] is the side
    /// that gained possession.
    JumpBall = 10,
    /// An ejection: the ejected participant.
    Ejection = 11,
    /// A replay review.
    Replay = 12,
    /// An explicit statement, by the feed or a correction, that a player is on the floor.
    OnFloor = 13,
    /// An event that has no effect or was discarded.
    #[default]
    Other = 14,
}

/// A refinement of [`EventKind`] that affects lineups, possessions or the box score.
///
/// The discriminants are hashed into each stored game's `events_hash`, and must never change.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum EventSubtype {
    /// No subtype.
    #[default]
    Ordinary = 0,
    /// A shooting foul.
    Shooting = 1,
    /// A loose-ball foul.
    LooseBall = 2,
    /// An offensive foul or charge.
    Offensive = 3,
    /// A double personal foul.
    Double = 4,
    /// An away-from-play, inbound or transition take foul: one free throw and retained possession.
    AwayFromPlay = 5,
    /// A clear-path foul, or its free throws.
    ClearPath = 6,
    /// A flagrant foul, or its free throws.
    Flagrant = 7,
    /// A technical foul, which can be charged to the bench, or its free throws.
    Technical = 8,
    /// Defensive three seconds: a technical foul by a player on the floor.
    ThreeSeconds = 9,
    /// A dead-ball team rebound, recorded only so that every miss has a rebound.
    Placeholder = 10,
    /// A shot-clock or kicked-ball turnover, after which a team rebound is ignored.
    DeadBall = 11,
    /// A layup, dunk, tip or hook shot, which cannot be a three-point attempt.
    AtRim = 12,
    /// A substitution between periods.
    BetweenPeriods = 13,
}

/// An index into [`PlayByPlay::participants`](crate::PlayByPlay::participants).
pub type ParticipantIndex = u8;

/// One play-by-play row, normalized across feeds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Event {
    /// The line number in a CSV file, or the position among the rows of a response.
    pub row: u32,
    /// The feed's event number. Event numbers are not in chronological order.
    pub number: u32,
    /// The period, starting from 1. Overtime periods continue the numbering.
    pub period: u8,
    /// The time remaining in the period.
    pub clock: Clock,
    /// The event type.
    pub kind: EventKind,
    /// The refinement of `kind`.
    pub subtype: EventSubtype,
    /// The side that performs the action.
    pub side: Option<Side>,
    /// The point value of a shot or free throw.
    pub value: u8,
    /// Whether the shot or free throw was made.
    pub made: bool,
    /// The number of this free throw within its trip, starting from 1.
    pub attempt: u8,
    /// The number of free throws in the trip.
    pub attempts: u8,
    /// The participants, in the role order that [`EventKind`] documents.
    pub players: [Option<ParticipantIndex>; 3],
    /// The location of a shot, if the feed provides it.
    pub location: Option<ShotLocation>,
    /// The running score reported by the feed.
    pub score: Option<HomeAway<u16>>,
    /// The feed's description of the event.
    pub text: Box<str>,
}

impl Event {
    /// Returns the points scored by this event.
    pub fn points(&self) -> u8 {
        if self.made { self.value } else { 0 }
    }

    /// Returns whether this is an ejection or a technical foul, which can be charged to a coach or
    /// a player on the bench.
    pub fn can_involve_bench(&self) -> bool {
        self.kind == EventKind::Ejection || self.kind == EventKind::Foul && !self.is_personal_foul()
    }

    /// Returns whether this is a foul that counts toward the personal-foul limit.
    pub fn is_personal_foul(&self) -> bool {
        self.kind == EventKind::Foul
            && !matches!(
                self.subtype,
                EventSubtype::Technical | EventSubtype::ThreeSeconds
            )
    }
}
