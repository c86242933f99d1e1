//! The `playbyplayv2` feed: numeric event types, and up to three participants with ids in each row.
//!
//! hoopR renames some of its columns.

use onfloor_core::{Event, EventKind, EventSubtype, Feed, HomeAway, Side};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

use crate::parse::play_by_play::{
    columns::TimingColumns,
    feed_parser::FeedParser,
    game_builder::{Affiliation, PlayByPlayBuilder},
    text::{contains_ignore_ascii_case, join_non_empty},
};

struct ParticipantColumns {
    /// 2 and 3 are the home and away teams, 4 and 5 their players, and 6 and 7 their coaches.
    person_type: ColumnIndex,
    id: ColumnIndex,
    name: ColumnIndex,
    team: ColumnIndex,
}

impl ParticipantColumns {
    fn new(header: &TableHeader, number: u8) -> Result<Self, ParseError> {
        Ok(ParticipantColumns {
            person_type: header.find_column(&format!("PERSON{number}TYPE")),
            id: header.require_column(&format!("PLAYER{number}_ID"))?,
            name: header.find_column(&format!("PLAYER{number}_NAME")),
            team: header.require_column(&format!("PLAYER{number}_TEAM_ABBREVIATION"))?,
        })
    }
}

pub(in crate::parse) struct V2Parser {
    timing: TimingColumns,
    event_type: ColumnIndex,
    action_type: ColumnIndex,
    /// The home, neutral and visitor descriptions.
    descriptions: [ColumnIndex; 3],
    score: ColumnIndex,
    participants: [ParticipantColumns; 3],
}

impl FeedParser for V2Parser {
    const FEED: Feed = Feed::V2;
    type GameState = ();

    fn new(header: &TableHeader) -> Result<Self, ParseError> {
        let home_description = header.require_column("HOMEDESCRIPTION")?;
        Ok(V2Parser {
            timing: TimingColumns::new(header, "PCTIMESTRING|time_quarter")?,
            event_type: header.require_column("EVENTMSGTYPE|event_type")?,
            action_type: header.require_column("EVENTMSGACTIONTYPE|event_action_type")?,
            descriptions: [
                home_description,
                header.find_column("NEUTRALDESCRIPTION"),
                header.require_column("VISITORDESCRIPTION")?,
            ],
            score: header.find_column("SCORE"),
            participants: [
                ParticipantColumns::new(header, 1)?,
                ParticipantColumns::new(header, 2)?,
                ParticipantColumns::new(header, 3)?,
            ],
        })
    }

    fn parse_row(
        &self,
        row: &TableRow<'_>,
        builder: &mut PlayByPlayBuilder,
        _state: &mut (),
    ) -> Result<(), ParseError> {
        let mut event = self.timing.parse_event(row)?;
        let descriptions = self.descriptions.map(|column| row.text(column));
        event.text = match descriptions {
            [text, "", ""] | ["", text, ""] | ["", "", text] => text.into(),
            _ => join_non_empty(&descriptions, " | ").into(),
        };
        event.score = parse_score(row.text(self.score));

        let event_type = row.require_value(self.event_type, row.parse_integer(self.event_type))?;
        let action_type = row.parse_integer(self.action_type)?.unwrap_or(0);
        (event.kind, event.subtype) = classify_event(event_type, action_type, &event.text);
        if event.kind == EventKind::Shot {
            let is_three = contains_ignore_ascii_case(&event.text, "3pt");
            event.value = if is_three { 3 } else { 2 };
            event.made = event_type == 1;
        } else if event.kind == EventKind::FreeThrow {
            event.value = 1;
            event.made = builder.is_free_throw_made(&event);
            [event.attempt, event.attempts] = get_free_throw_sequence(action_type);
        }

        let description_side = match descriptions {
            [home, _, ""] if !home.is_empty() => Some(Side::Home),
            ["", _, away] if !away.is_empty() => Some(Side::Away),
            _ => None,
        };
        event.side = description_side.filter(|_| event.kind != EventKind::JumpBall);
        if has_player_ids(event.kind) {
            self.parse_participants(row, description_side, &mut event, builder)?;
        }
        if event.kind == EventKind::Rebound && event.players[0].is_some() {
            event.subtype = EventSubtype::Ordinary;
        }
        builder.push_event(event, None);
        Ok(())
    }
}

impl V2Parser {
    /// Sets `event.players`, and sets `event.side` if the acting participant's side is known.
    fn parse_participants(
        &self,
        row: &TableRow<'_>,
        description_side: Option<Side>,
        event: &mut Event,
        builder: &mut PlayByPlayBuilder,
    ) -> Result<(), ParseError> {
        let acting_slot = if event.kind == EventKind::JumpBall {
            2
        } else {
            0
        };
        for (slot, columns) in self.participants.iter().enumerate() {
            let Some(id) = row.parse_integer::<i64>(columns.id)?.filter(|&id| id != 0) else {
                continue;
            };
            let person_type = row.parse_integer::<u8>(columns.person_type)?;
            let team = row.parse_value(columns.team)?;
            let side = match person_type {
                Some(2 | 4 | 6) => Some(Side::Home),
                Some(3 | 5 | 7) => Some(Side::Away),
                _ => description_side.filter(|_| slot == 0 && event.made),
            };
            builder.record_team_side(team, side);
            if slot == acting_slot {
                event.side = side.or(event.side);
            }
            let is_player = team.is_some()
                || !event.can_involve_bench() && matches!(person_type, None | Some(4 | 5));
            if is_player {
                let affiliation = Affiliation {
                    team,
                    opponent: None,
                    side,
                };
                let name = row.text(columns.name);
                event.players[slot] = builder.register_player(Some(id), name, affiliation)?;
            }
        }
        Ok(())
    }
}

/// Parses `away - home`. The score is only a check, so a cell that a spreadsheet has converted to a
/// date is ignored.
fn parse_score(text: &str) -> Option<HomeAway<u16>> {
    let (away, home) = text.split_once(" - ")?;
    Some(HomeAway {
        home: home.parse().ok()?,
        away: away.parse().ok()?,
    })
}

/// Returns whether the ids in a row of this `kind` identify players. A replay's id never does, and
/// a timeout's id is unreliable.
fn has_player_ids(kind: EventKind) -> bool {
    !matches!(
        kind,
        EventKind::PeriodStart
            | EventKind::PeriodEnd
            | EventKind::Replay
            | EventKind::Timeout
            | EventKind::Other
    )
}

/// Maps `EVENTMSGTYPE` and `EVENTMSGACTIONTYPE` to a kind and a subtype.
fn classify_event(event_type: u16, action_type: u16, text: &str) -> (EventKind, EventSubtype) {
    match (event_type, action_type) {
        (1 | 2, _) => (EventKind::Shot, EventSubtype::Ordinary),
        (3, 16 | 21 | 22) => (EventKind::FreeThrow, EventSubtype::Technical),
        (3, 18..=20 | 27..=29) => (EventKind::FreeThrow, EventSubtype::Flagrant),
        (3, 17 | 25 | 26) => (EventKind::FreeThrow, EventSubtype::ClearPath),
        (3, _) => (EventKind::FreeThrow, EventSubtype::Ordinary),
        (4, 0) => (EventKind::Rebound, EventSubtype::Ordinary),
        (4, _) => (EventKind::Rebound, EventSubtype::Placeholder),
        // A `No Turnover` with a count, as in `(P1.T2)`, still appears in the box score.
        (5, 0) if !contains_ignore_ascii_case(text, "(p") => {
            (EventKind::Other, EventSubtype::Ordinary)
        }
        (5, 11 | 19) => (EventKind::Turnover, EventSubtype::DeadBall),
        (5, _) => (EventKind::Turnover, EventSubtype::Ordinary),
        (6 | 7 | 11, 0) => (EventKind::Other, EventSubtype::Ordinary),
        (6, 2 | 29) => (EventKind::Foul, EventSubtype::Shooting),
        (6, 3) => (EventKind::Foul, EventSubtype::LooseBall),
        (6, 4 | 26) => (EventKind::Foul, EventSubtype::Offensive),
        (6, 5 | 6 | 31) => (EventKind::Foul, EventSubtype::AwayFromPlay),
        (6, 9) => (EventKind::Foul, EventSubtype::ClearPath),
        (6, 10) => (EventKind::Foul, EventSubtype::Double),
        (6, 14 | 15) => (EventKind::Foul, EventSubtype::Flagrant),
        (6, 17) => (EventKind::Foul, EventSubtype::ThreeSeconds),
        (6, 11..=13 | 16 | 18 | 19 | 25 | 30 | 32) => (EventKind::Foul, EventSubtype::Technical),
        (6, _) => (EventKind::Foul, EventSubtype::Ordinary),
        (7, _) => (EventKind::Violation, EventSubtype::Ordinary),
        (8, _) => (EventKind::Substitution, EventSubtype::Ordinary),
        (9, _) => (EventKind::Timeout, EventSubtype::Ordinary),
        (10, _) => (EventKind::JumpBall, EventSubtype::Ordinary),
        (11, _) => (EventKind::Ejection, EventSubtype::Ordinary),
        (12, _) => (EventKind::PeriodStart, EventSubtype::Ordinary),
        (13, _) => (EventKind::PeriodEnd, EventSubtype::Ordinary),
        (18, _) => (EventKind::Replay, EventSubtype::Ordinary),
        _ => (EventKind::Other, EventSubtype::Ordinary),
    }
}

/// Returns `[attempt, attempts]` for a free throw's `EVENTMSGACTIONTYPE`.
fn get_free_throw_sequence(action_type: u16) -> [u8; 2] {
    match action_type {
        11 | 18 | 21 | 25 => [1, 2],
        12 | 19 | 22 | 26 => [2, 2],
        13 | 27 => [1, 3],
        14 | 28 => [2, 3],
        15 | 29 => [3, 3],
        _ => [1, 1],
    }
}
