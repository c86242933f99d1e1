//! Determines the kind and subtype of a play from its description and its type.
//!
//! Some games of 2012 and 2013 have the types of shots on their fouls and turnovers, and older ones
//! have `Foul Turnover` on fouls. So the type decides only if the description is inconclusive.

use onfloor_core::{EventKind, EventSubtype};

use super::description::Description;
use crate::parse::play_by_play::event_types::parse_event_subtype;

/// The phrases of a description that identify a kind regardless of the type. The first decides.
const KINDS_BY_PHRASE: [(&str, EventKind); 13] = [
    (" rebound", EventKind::Rebound),
    ("enters the game", EventKind::Substitution),
    (" vs. ", EventKind::JumpBall),
    ("turnover", EventKind::Turnover),
    ("bad pass", EventKind::Turnover),
    (" steals", EventKind::Turnover),
    ("stolen by", EventKind::Turnover),
    ("draws the foul", EventKind::Foul),
    ("personal foul", EventKind::Foul),
    ("shooting foul", EventKind::Foul),
    ("technical foul", EventKind::Foul),
    // The older wording of `draws the foul`.
    ("foul. ", EventKind::Foul),
    ("loose ball foul", EventKind::Foul),
];

/// The keywords of a type or an action. The first decides, so `Foul Turnover` is a turnover.
const KINDS_BY_KEYWORD: [(&str, EventKind); 33] = [
    ("rebound", EventKind::Rebound),
    ("substitution", EventKind::Substitution),
    ("turnover", EventKind::Turnover),
    ("travel", EventKind::Turnover),
    ("bad pass", EventKind::Turnover),
    ("lost ball", EventKind::Turnover),
    ("foul", EventKind::Foul),
    ("technical", EventKind::Foul),
    ("charge", EventKind::Foul),
    ("personal", EventKind::Foul),
    ("shooting block", EventKind::Foul),
    ("shootingblock", EventKind::Foul),
    ("flagrant", EventKind::Foul),
    ("taunting", EventKind::Foul),
    ("illegal defense", EventKind::Foul),
    ("defensive 3", EventKind::Foul),
    ("timeout", EventKind::Timeout),
    ("time out", EventKind::Timeout),
    ("end period", EventKind::PeriodEnd),
    ("end game", EventKind::PeriodEnd),
    ("end of", EventKind::PeriodEnd),
    ("start period", EventKind::PeriodStart),
    ("violation", EventKind::Violation),
    ("jumpball", EventKind::JumpBall),
    ("eject", EventKind::Ejection),
    ("review", EventKind::Replay),
    ("replay", EventKind::Replay),
    ("challenge", EventKind::Replay),
    ("kicked ball", EventKind::Violation),
    ("goaltending", EventKind::Violation),
    ("lane", EventKind::Violation),
    ("delay", EventKind::Violation),
    ("jump ball", EventKind::Violation),
];

/// The cells of a row that determine its kind.
pub(super) struct PlayLabels<'a> {
    /// The row's type, in lower case.
    pub event_type: &'a str,
    pub description: &'a Description<'a>,
    pub is_shooting_play: bool,
    pub is_scoring_play: bool,
    pub has_second_player: bool,
}

impl PlayLabels<'_> {
    /// Returns whether the row is a made shot or free throw, provided that it is either.
    pub fn is_made(&self) -> bool {
        self.description
            .find_shot_result()
            .unwrap_or(self.is_scoring_play)
    }

    /// Returns the kind that the type alone gives, unless it is the type of a shot or free throw.
    pub fn find_type_kind(&self) -> Option<EventKind> {
        if self.event_type.contains("free throw") {
            return None;
        }
        find_kind(&KINDS_BY_KEYWORD, self.event_type)
    }

    pub fn classify_kind(&self) -> EventKind {
        if self.description.find_shot_result().is_some() {
            return self.classify_attempt();
        }
        let is_overturned = ["no turnover", "no foul", "no violation"].contains(&self.event_type);
        if is_overturned {
            return EventKind::Other;
        }
        if let Some(kind) = find_kind(&KINDS_BY_PHRASE, self.description.text) {
            // The description of a review can quote the call.
            let is_review = ["review", "challenge"]
                .iter()
                .any(|keyword| self.event_type.contains(keyword));
            return if is_review { EventKind::Replay } else { kind };
        }
        if self.is_shooting_play || self.is_scoring_play {
            return self.classify_attempt();
        }
        // `Jump Ball` is the type of both a tip, which has two players, and a violation.
        if self.event_type == "jump ball" && self.has_second_player {
            return EventKind::JumpBall;
        }
        self.find_type_kind()
            .or_else(|| find_kind(&KINDS_BY_KEYWORD, self.description.action))
            .unwrap_or(EventKind::Other)
    }

    fn classify_attempt(&self) -> EventKind {
        let action = self.description.action;
        // The action of some attempts is only `makes` or `misses`.
        let is_free_throw = if action.contains(' ') {
            action.contains("free throw")
        } else {
            self.event_type.contains("free throw") || self.find_type_kind() == Some(EventKind::Foul)
        };
        if is_free_throw {
            EventKind::FreeThrow
        } else if self.event_type.contains("heave") && !self.is_made() {
            // The league introduced this type for the misses that it charges to no player.
            EventKind::Other
        } else {
            EventKind::Shot
        }
    }

    /// Returns the subtype of a play of `kind`. The type is ignored if it is that of another kind.
    pub fn classify_subtype(&self, kind: EventKind) -> EventSubtype {
        let label = match kind {
            EventKind::FreeThrow if self.event_type.contains("free throw") => self.event_type,
            EventKind::Foul | EventKind::Turnover if self.find_type_kind() == Some(kind) => {
                self.event_type
            }
            _ => self.description.action,
        };
        match kind {
            EventKind::Foul if label.contains("charge") => EventSubtype::Offensive,
            _ => parse_event_subtype(kind, [label, ""]),
        }
    }
}

fn find_kind(kinds: &[(&str, EventKind)], text: &str) -> Option<EventKind> {
    kinds
        .iter()
        .find(|(keyword, _)| text.contains(keyword))
        .map(|&(_, kind)| kind)
}
