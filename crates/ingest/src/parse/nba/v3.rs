//! The `playbyplayv3` feed: one player id in each row. The other participants appear only by name
//! in the description, and are resolved later.

use onfloor_core::{EventKind, EventSubtype, Feed, HomeAway, Side};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

use super::columns::ShotColumns;
use crate::{
    parse::play_by_play::{
        columns::{TimingColumns, parse_running_score},
        event_types::{parse_event_kind, parse_event_subtype},
        feed_parser::FeedParser,
        game_builder::{Affiliation, PlayByPlayBuilder},
        text::{contains_ignore_ascii_case, parse_free_throw_sequence},
    },
    text_names::parse_substitution_names,
};

/// The number of preceding events searched for the shot or turnover of a block or steal.
const MAX_LOOKBACK_EVENTS: usize = 8;

pub(in crate::parse) struct V3Parser {
    timing: TimingColumns,
    action_type: ColumnIndex,
    subtype: ColumnIndex,
    player_id: ColumnIndex,
    player_name: ColumnIndex,
    team: ColumnIndex,
    side: ColumnIndex,
    shot_value: ColumnIndex,
    shot: ShotColumns,
    score: HomeAway<ColumnIndex>,
    description: ColumnIndex,
}

impl FeedParser for V3Parser {
    const FEED: Feed = Feed::V3;
    type GameState = ();

    fn new(header: &TableHeader) -> Result<Self, ParseError> {
        Ok(V3Parser {
            timing: TimingColumns::new(header, "clock")?,
            action_type: header.require_column("actionType")?,
            subtype: header.require_column("subType")?,
            player_id: header.require_column("personId")?,
            player_name: header.find_column("playerNameI|playerName"),
            team: header.require_column("teamTricode")?,
            side: header.require_column("location")?,
            shot_value: header.find_column("shotValue"),
            shot: ShotColumns::new(header),
            score: HomeAway {
                home: header.find_column("scoreHome"),
                away: header.find_column("scoreAway"),
            },
            description: header.require_column("description")?,
        })
    }

    fn parse_row(
        &self,
        row: &TableRow<'_>,
        builder: &mut PlayByPlayBuilder,
        _state: &mut (),
    ) -> Result<(), ParseError> {
        let mut event = self.timing.parse_event(row)?;
        let action_type = row.text(self.action_type);
        let subtype = row.text(self.subtype);
        let text = row.text(self.description);
        let team = row.parse_value(self.team)?;
        let side = match row.text(self.side) {
            "h" | "H" => Some(Side::Home),
            "v" | "V" => Some(Side::Away),
            _ => None,
        };
        builder.record_team_side(team, side);
        // Without a tricode, the id belongs to a team, a coach or a referee.
        let id = row
            .parse_integer(self.player_id)?
            .filter(|_| team.is_some());
        let affiliation = Affiliation {
            team,
            opponent: None,
            side,
        };
        let player = builder.register_player(id, row.text(self.player_name), affiliation)?;

        // A steal or a block is a separate row with the number of the turnover or missed shot.
        if action_type.is_empty()
            && let Some(play) = builder
                .events
                .iter_mut()
                .rev()
                .take(MAX_LOOKBACK_EVENTS)
                .find(|play| play.number == event.number)
            && matches!(play.kind, EventKind::Shot | EventKind::Turnover)
        {
            let slot = if play.kind == EventKind::Shot { 2 } else { 1 };
            play.players[slot] = player;
            return Ok(());
        }

        event.kind = parse_event_kind(action_type, subtype);
        // A `No Turnover` with a count, as in `(P1.T2)`, still appears in the box score.
        if event.kind == EventKind::Other
            && contains_ignore_ascii_case(action_type, "turnover")
            && contains_ignore_ascii_case(text, "(p")
        {
            event.kind = EventKind::Turnover;
        }
        event.subtype = parse_event_subtype(event.kind, [subtype, ""]);
        event.side = side;
        event.players[0] = player;
        event.text = text.into();
        event.score = parse_running_score(row, self.score);
        let opposing_side = side.map(Side::opposite);
        match event.kind {
            EventKind::Shot => {
                event.value = match row.parse_integer(self.shot_value)? {
                    Some(value @ (2 | 3)) => value,
                    _ if contains_ignore_ascii_case(text, "3pt") => 3,
                    _ => 2,
                };
                event.made = contains_ignore_ascii_case(action_type, "made");
                event.location = self.shot.parse_location(row, event.value)?;
                let assister = parse_assister_name(text).unwrap_or_default();
                event.players[1] = builder.register_name(assister, side)?;
            }
            EventKind::FreeThrow => {
                event.value = 1;
                event.made = builder.is_free_throw_made(&event);
                [event.attempt, event.attempts] = parse_free_throw_sequence(subtype);
            }
            EventKind::Rebound
                if player.is_none() && contains_ignore_ascii_case(subtype, "normal") =>
            {
                event.subtype = EventSubtype::Placeholder;
            }
            EventKind::Substitution => {
                let (entering, _) = parse_substitution_names(text).unwrap_or_default();
                event.players[1] = builder.register_name(entering, side)?;
            }
            EventKind::JumpBall => {
                let (_, rest) = text.split_once(" vs. ").unwrap_or_default();
                let (jumper, receiver) = rest.split_once(": Tip to").unwrap_or((rest, ""));
                event.players[1] = builder.register_name(jumper, opposing_side)?;
                event.players[2] = builder.register_name(receiver, None)?;
                event.side = None;
            }
            EventKind::Foul if event.subtype == EventSubtype::Double => {
                let (_, rest) = text.split_once("), ").unwrap_or_default();
                let second_fouler = rest.split(" (").next().unwrap_or_default();
                event.players[1] = builder.register_name(second_fouler, opposing_side)?;
            }
            EventKind::Replay | EventKind::Timeout => event.players[0] = None,
            _ => {}
        }
        builder.push_event(event, None);
        Ok(())
    }
}

/// Extracts `Smart` from `Tatum 24' 3PT Jump Shot (3 PTS) (Smart 1 AST)`.
fn parse_assister_name(text: &str) -> Option<&str> {
    let text = text.strip_suffix(" AST)")?;
    // A name can contain an opening parenthesis.
    let (_, name_and_count) = text.rsplit_once(") (").or_else(|| text.rsplit_once('('))?;
    Some(name_and_count.rsplit_once(' ')?.0)
}

#[cfg(test)]
mod tests {
    use super::parse_assister_name;

    #[test]
    fn assister_name_can_contain_parenthesis() {
        let name = parse_assister_name("Ash 2' Layup (2 PTS) (Birch, Bo ( 1 AST)");
        assert_eq!(name, Some("Birch, Bo ("));
    }
}
