//! Maps the textual event types of every feed except v2 to kinds and subtypes.

use onfloor_core::{EventKind, EventSubtype};

use super::text::contains_ignore_ascii_case;

const KINDS_BY_ACTION_TYPE: [(&str, EventKind); 18] = [
    ("rebound", EventKind::Rebound),
    ("substitution", EventKind::Substitution),
    ("missed shot", EventKind::Shot),
    ("made shot", EventKind::Shot),
    ("2pt", EventKind::Shot),
    ("3pt", EventKind::Shot),
    ("shot", EventKind::Shot),
    ("free throw", EventKind::FreeThrow),
    ("freethrow", EventKind::FreeThrow),
    ("foul", EventKind::Foul),
    ("turnover", EventKind::Turnover),
    ("sub", EventKind::Substitution),
    ("timeout", EventKind::Timeout),
    ("violation", EventKind::Violation),
    ("jump ball", EventKind::JumpBall),
    ("jumpball", EventKind::JumpBall),
    ("ejection", EventKind::Ejection),
    ("instant replay", EventKind::Replay),
];

/// Returns the kind that `action_type` names. `subtype` distinguishes period starts from period
/// ends, and identifies overturned calls.
pub(in crate::parse) fn parse_event_kind(action_type: &str, subtype: &str) -> EventKind {
    if action_type.eq_ignore_ascii_case("period") {
        return if contains_ignore_ascii_case(subtype, "start") {
            EventKind::PeriodStart
        } else {
            EventKind::PeriodEnd
        };
    }
    // Subtypes such as `No Foul` and `No Turnover` are overturned calls.
    let is_overturned = subtype
        .get(..3)
        .is_some_and(|prefix| prefix.eq_ignore_ascii_case("no "));
    KINDS_BY_ACTION_TYPE
        .iter()
        .find(|(name, _)| action_type.eq_ignore_ascii_case(name))
        .map(|&(_, kind)| kind)
        .filter(|&kind| kind == EventKind::Shot || !is_overturned)
        .unwrap_or(EventKind::Other)
}

/// Returns the subtype of the first keyword for `kind` that occurs in either of `labels`.
pub(in crate::parse) fn parse_event_subtype(kind: EventKind, labels: [&str; 2]) -> EventSubtype {
    let keywords: &[(&str, EventSubtype)] = match kind {
        EventKind::Foul => &[
            ("shooting", EventSubtype::Shooting),
            ("second", EventSubtype::ThreeSeconds),
            ("illegal defense", EventSubtype::ThreeSeconds),
            ("tech", EventSubtype::Technical),
            ("taunting", EventSubtype::Technical),
            ("flopping", EventSubtype::Technical),
            ("unsport", EventSubtype::Technical),
            ("flagrant", EventSubtype::Flagrant),
            ("offensive", EventSubtype::Offensive),
            ("loose", EventSubtype::LooseBall),
            ("double", EventSubtype::Double),
            ("clear", EventSubtype::ClearPath),
            ("away", EventSubtype::AwayFromPlay),
            ("inbound", EventSubtype::AwayFromPlay),
            ("transition", EventSubtype::AwayFromPlay),
        ],
        EventKind::FreeThrow => &[
            ("tech", EventSubtype::Technical),
            ("flagrant", EventSubtype::Flagrant),
            ("clear", EventSubtype::ClearPath),
        ],
        EventKind::Turnover => &[
            ("shot clock", EventSubtype::DeadBall),
            ("24 sec", EventSubtype::DeadBall),
            ("kick", EventSubtype::DeadBall),
        ],
        _ => &[],
    };
    keywords
        .iter()
        .find(|(keyword, _)| {
            labels
                .iter()
                .any(|label| contains_ignore_ascii_case(label, keyword))
        })
        .map_or(EventSubtype::Ordinary, |&(_, subtype)| subtype)
}
