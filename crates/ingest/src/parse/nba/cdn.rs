//! The live-data feed: an id for every participant, and two rows for each substitution.

use onfloor_core::{Event, EventKind, EventSubtype, Feed, HomeAway, Side, Team};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

use super::columns::ShotColumns;
use crate::parse::play_by_play::{
    columns::{TimingColumns, parse_running_score},
    event_types::{parse_event_kind, parse_event_subtype},
    feed_parser::FeedParser,
    game_builder::{Affiliation, PlayByPlayBuilder},
    text::{contains_ignore_ascii_case, parse_free_throw_sequence},
};

pub(in crate::parse) struct CdnParser {
    timing: TimingColumns,
    action_type: ColumnIndex,
    subtype: ColumnIndex,
    descriptor: ColumnIndex,
    qualifiers: ColumnIndex,
    player_id: ColumnIndex,
    player_name: ColumnIndex,
    team: ColumnIndex,
    shot_result: ColumnIndex,
    assister_id: ColumnIndex,
    blocker_id: ColumnIndex,
    stealer_id: ColumnIndex,
    fouled_player_id: ColumnIndex,
    jump_winner_id: ColumnIndex,
    jump_loser_id: ColumnIndex,
    shot: ShotColumns,
    score: HomeAway<ColumnIndex>,
    description: ColumnIndex,
}

/// A substitution of which only the `in` row or only the `out` row has been parsed.
pub(in crate::parse) struct PendingSubstitution {
    event_index: usize,
    team: Option<Team>,
}

impl FeedParser for CdnParser {
    const FEED: Feed = Feed::Cdn;
    type GameState = Vec<PendingSubstitution>;

    fn new(header: &TableHeader) -> Result<Self, ParseError> {
        Ok(CdnParser {
            timing: TimingColumns::new(header, "clock")?,
            action_type: header.require_column("actionType")?,
            subtype: header.require_column("subType")?,
            descriptor: header.find_column("descriptor"),
            qualifiers: header.find_column("qualifiers"),
            player_id: header.require_column("personId")?,
            player_name: header.find_column("playerNameI|playerName"),
            team: header.require_column("teamTricode")?,
            shot_result: header.require_column("shotResult")?,
            assister_id: header.find_column("assistPersonId"),
            blocker_id: header.find_column("blockPersonId"),
            stealer_id: header.find_column("stealPersonId"),
            fouled_player_id: header.find_column("foulDrawnPersonId"),
            jump_winner_id: header.find_column("jumpBallWonPersonId"),
            jump_loser_id: header.find_column("jumpBallLostPersonId"),
            shot: ShotColumns::new(header),
            score: HomeAway {
                home: header.require_column("scoreHome")?,
                away: header.require_column("scoreAway")?,
            },
            description: header.find_column("description"),
        })
    }

    fn parse_row(
        &self,
        row: &TableRow<'_>,
        builder: &mut PlayByPlayBuilder,
        pending: &mut Vec<PendingSubstitution>,
    ) -> Result<(), ParseError> {
        let mut event = self.timing.parse_event(row)?;
        let action_type = row.text(self.action_type);
        let subtype = row.text(self.subtype);
        let qualifiers = row.text(self.qualifiers);
        let team = row.parse_value(self.team)?;
        event.kind = parse_event_kind(action_type, subtype);
        event.subtype = parse_event_subtype(event.kind, [subtype, row.text(self.descriptor)]);
        let teammate = Affiliation::from_team(team);
        let opponent = Affiliation::from_opponent(team);
        if !matches!(event.kind, EventKind::Replay | EventKind::Timeout) && team.is_some() {
            let id = row.parse_integer(self.player_id)?;
            event.players[0] = builder.register_player(id, row.text(self.player_name), teammate)?;
        }
        // The row of the shot or turnover already identifies the blocker or stealer.
        if action_type.eq_ignore_ascii_case("block") || action_type.eq_ignore_ascii_case("steal") {
            return Ok(());
        }
        event.score = parse_running_score(row, self.score);
        event.text = row.text(self.description).into();
        event.made = row.text(self.shot_result).eq_ignore_ascii_case("made");
        let mut parse_player = |column, affiliation| {
            builder.register_player(row.parse_integer(column)?, "", affiliation)
        };
        match event.kind {
            EventKind::Shot => {
                event.value = if action_type.starts_with('3') { 3 } else { 2 };
                event.location = self.shot.parse_location(row, event.value)?;
                event.players[1] = parse_player(self.assister_id, teammate)?;
                event.players[2] = parse_player(self.blocker_id, opponent)?;
            }
            EventKind::FreeThrow => {
                event.value = 1;
                [event.attempt, event.attempts] = parse_free_throw_sequence(subtype);
            }
            EventKind::Turnover => event.players[1] = parse_player(self.stealer_id, opponent)?,
            // Each player in a double foul has a separate row.
            EventKind::Foul if event.subtype != EventSubtype::Double => {
                event.players[1] = parse_player(self.fouled_player_id, opponent)?;
            }
            EventKind::Rebound if contains_ignore_ascii_case(qualifiers, "deadball") => {
                event.subtype = EventSubtype::Placeholder;
            }
            EventKind::JumpBall => {
                let winner = parse_player(self.jump_winner_id, Affiliation::default())?;
                let loser = parse_player(self.jump_loser_id, Affiliation::default())?;
                event.players = [winner, loser, event.players[0]];
            }
            EventKind::Substitution => {
                if contains_ignore_ascii_case(qualifiers, "startperiod") {
                    event.subtype = EventSubtype::BetweenPeriods;
                }
                if subtype.eq_ignore_ascii_case("in") {
                    event.players.swap(0, 1);
                }
                if merge_substitution(&event, team, &mut builder.events, pending) {
                    return Ok(());
                }
            }
            _ => {}
        }
        // No column identifies the home team, so infer it from the side whose score increased.
        if let Some(score) = event.score.filter(|_| event.made) {
            let has_scored = HomeAway::from_fn(|side| score[side] > builder.score()[side]);
            let scoring_side = Side::BOTH
                .into_iter()
                .find(|&side| has_scored[side] && !has_scored[side.opposite()]);
            builder.record_team_side(team, scoring_side);
        }
        builder.push_event(event, team);
        Ok(())
    }
}

/// Merges `partial` into the earliest pending substitution of `team` at the same clock, and returns
/// `true`. If there is none, records `partial` as pending, and the caller must push it to `events`.
fn merge_substitution(
    partial: &Event,
    team: Option<Team>,
    events: &mut [Event],
    pending: &mut Vec<PendingSubstitution>,
) -> bool {
    let slot = usize::from(partial.players[0].is_none());
    pending.retain(|candidate| {
        let event = &events[candidate.event_index];
        event.period == partial.period && event.clock == partial.clock
    });
    let matching_index = pending.iter().position(|candidate| {
        let event = &events[candidate.event_index];
        candidate.team == team && event.subtype == partial.subtype && event.players[slot].is_none()
    });
    let Some(matching_index) = matching_index else {
        let event_index = events.len();
        pending.push(PendingSubstitution { event_index, team });
        return false;
    };
    let merged = &mut events[pending.remove(matching_index).event_index];
    merged.players[slot] = partial.players[slot];
    merged.text = [&*merged.text, &*partial.text].join(" | ").into();
    true
}
