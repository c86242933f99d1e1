//! The Basketball Geek feed: names without ids, and both lineups in every row.
//!
//! Substitutions are derived from the changes between consecutive lineups.

use onfloor_core::{
    Event, EventKind, EventSubtype, Feed, HomeAway, ParticipantIndex, ShotLocation, Side,
};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

use super::{
    error::ContentError,
    play_by_play::{
        columns::TimingColumns,
        event_types::{parse_event_kind, parse_event_subtype},
        feed_parser::FeedParser,
        game_builder::PlayByPlayBuilder,
        text::{contains_ignore_ascii_case, join_non_empty},
    },
    table_parser::create_value_error,
};

const RIM_SHOT_KEYWORDS: [&str; 5] = ["layup", "dunk", "tip", "hook", "finger"];

pub(super) struct BasketballGeekParser {
    timing: TimingColumns,
    lineups: HomeAway<[ColumnIndex; 5]>,
    team: ColumnIndex,
    action_type: ColumnIndex,
    subtype: ColumnIndex,
    reason: ColumnIndex,
    result: ColumnIndex,
    points: ColumnIndex,
    player: ColumnIndex,
    assister: ColumnIndex,
    blocker: ColumnIndex,
    stealer: ColumnIndex,
    fouled_player: ColumnIndex,
    leaving_player: ColumnIndex,
    entering_player: ColumnIndex,
    jumpers: HomeAway<ColumnIndex>,
    tip_receiver: ColumnIndex,
    attempt: ColumnIndex,
    attempt_count: ColumnIndex,
    x: ColumnIndex,
    y: ColumnIndex,
}

/// One side's lineup in the previous row.
#[derive(Default)]
pub(super) struct PreviousLineup {
    period: u8,
    /// Empty if the row did not have five distinct names.
    players: Vec<ParticipantIndex>,
    /// The concatenated cells, for detecting an unchanged lineup without a name lookup.
    cell_text: String,
}

impl FeedParser for BasketballGeekParser {
    const FEED: Feed = Feed::BasketballGeek;
    type GameState = HomeAway<PreviousLineup>;

    fn new(header: &TableHeader) -> Result<Self, ParseError> {
        Ok(BasketballGeekParser {
            timing: TimingColumns::new(header, "time")?,
            lineups: HomeAway {
                home: require_lineup_columns(header, 'h')?,
                away: require_lineup_columns(header, 'a')?,
            },
            team: header.require_column("team")?,
            action_type: header.require_column("etype")?,
            subtype: header.require_column("type")?,
            reason: header.require_column("reason")?,
            result: header.require_column("result")?,
            points: header.find_column("points"),
            player: header.require_column("player")?,
            assister: header.find_column("assist"),
            blocker: header.find_column("block"),
            stealer: header.find_column("steal"),
            fouled_player: header.find_column("opponent"),
            leaving_player: header.find_column("left"),
            entering_player: header.find_column("entered"),
            jumpers: HomeAway {
                home: header.find_column("home"),
                away: header.find_column("away"),
            },
            tip_receiver: header.find_column("possession"),
            attempt: header.require_column("num")?,
            attempt_count: header.require_column("outof")?,
            x: header.find_column("x"),
            y: header.find_column("y"),
        })
    }

    fn parse_row(
        &self,
        row: &TableRow<'_>,
        builder: &mut PlayByPlayBuilder,
        previous: &mut HomeAway<PreviousLineup>,
    ) -> Result<(), ParseError> {
        let action_type = row.text(self.action_type);
        if action_type.is_empty() {
            return Ok(());
        }
        let subtype = row.text(self.subtype);
        let reason = row.text(self.reason);
        let result = row.text(self.result);
        let mut event = self.timing.parse_event(row)?;
        event.kind = parse_event_kind(action_type, "");
        event.made = result.eq_ignore_ascii_case("made");
        let teams = builder
            .teams()
            .ok_or(ContentError::MissingTeamsInFileName)?;
        let side = teams.find_side(|team| team.as_str().eq_ignore_ascii_case(row.text(self.team)));
        self.validate_row(row, &event, side)?;

        let is_lineup_valid = HomeAway {
            home: self.update_lineup(row, &event, Side::Home, builder, &mut previous.home)?,
            away: self.update_lineup(row, &event, Side::Away, builder, &mut previous.away)?,
        };
        event.subtype = parse_event_subtype(event.kind, [subtype, reason]);
        match event.kind {
            EventKind::Shot => self.parse_shot(row, &mut event)?,
            EventKind::FreeThrow => {
                event.value = 1;
                event.attempt = row.parse_integer(self.attempt)?.unwrap_or(1);
                event.attempts = row.parse_integer(self.attempt_count)?.unwrap_or(1);
            }
            // A substitution row is needed only if its lineup columns are invalid.
            EventKind::Substitution if side.is_none_or(|side| is_lineup_valid[side]) => {
                return Ok(());
            }
            _ => {}
        }
        let name_columns = self.select_name_columns(row, event.kind, side);
        for (player, (column, player_side)) in event.players.iter_mut().zip(name_columns) {
            if player_side.is_some() {
                *player = builder.register_name(row.text(column), player_side)?;
            }
        }
        let text_parts = [row.text(self.player), action_type, subtype, reason, result];
        event.text = join_non_empty(&text_parts, " ").into();
        event.side = side;
        builder.push_event(event, None);
        Ok(())
    }
}

impl BasketballGeekParser {
    /// Rejects an unrecognized event type, team or result. The feed has no running score that would
    /// reveal a misparsed play later.
    fn validate_row(
        &self,
        row: &TableRow<'_>,
        event: &Event,
        side: Option<Side>,
    ) -> Result<(), ParseError> {
        if event.kind == EventKind::Other {
            return Err(create_value_error(row, self.action_type, "an event type"));
        }
        let is_attempt = matches!(event.kind, EventKind::Shot | EventKind::FreeThrow);
        // `OFF` denotes the officials, whose rows belong to neither team.
        let is_team_optional = matches!(event.kind, EventKind::JumpBall | EventKind::Timeout)
            || !is_attempt && row.text(self.team).eq_ignore_ascii_case("OFF");
        if side.is_none() && !is_team_optional {
            let expected = "one of the teams in the file name";
            return Err(create_value_error(row, self.team, expected));
        }
        if is_attempt && !event.made && !row.text(self.result).eq_ignore_ascii_case("missed") {
            return Err(create_value_error(row, self.result, "`made` or `missed`"));
        }
        Ok(())
    }

    fn parse_shot(&self, row: &TableRow<'_>, event: &mut Event) -> Result<(), ParseError> {
        let has_keyword = |keyword| contains_ignore_ascii_case(row.text(self.subtype), keyword);
        event.value = match row.parse_integer(self.points)? {
            Some(points @ (2 | 3)) => points,
            _ if has_keyword("3pt") => 3,
            _ => 2,
        };
        if RIM_SHOT_KEYWORDS.into_iter().any(has_keyword) {
            event.subtype = EventSubtype::AtRim;
        }
        let coordinates = row.parse_float(self.x)?.zip(row.parse_float(self.y)?);
        event.location = coordinates.and_then(|(x, y)| ShotLocation::new(x, y));
        Ok(())
    }

    /// Returns the name column and the side for each slot of `Event::players`.
    fn select_name_columns(
        &self,
        row: &TableRow<'_>,
        kind: EventKind,
        side: Option<Side>,
    ) -> [(ColumnIndex, Option<Side>); 3] {
        let opposing_side = side.map(Side::opposite);
        let actor = (self.player, side);
        let unused = (ColumnIndex::default(), None);
        match kind {
            EventKind::Shot => [actor, (self.assister, side), (self.blocker, opposing_side)],
            EventKind::Turnover => [actor, (self.stealer, opposing_side), unused],
            EventKind::Foul => [actor, (self.fouled_player, opposing_side), unused],
            EventKind::Substitution => [
                (self.leaving_player, side),
                (self.entering_player, side),
                unused,
            ],
            EventKind::JumpBall => {
                let receiver = row.text(self.tip_receiver);
                let receiver_side = self
                    .lineups
                    .find_side(|lineup| lineup.iter().any(|&column| row.text(column) == receiver));
                [
                    (self.jumpers.home, Some(Side::Home)),
                    (self.jumpers.away, Some(Side::Away)),
                    (self.tip_receiver, receiver_side),
                ]
            }
            _ => [actor, unused, unused],
        }
    }

    /// Adds the events that transform `previous` into the lineup of `side` in `row`, at the time of
    /// `event`. Returns whether the row has five distinct names.
    fn update_lineup(
        &self,
        row: &TableRow<'_>,
        event: &Event,
        side: Side,
        builder: &mut PlayByPlayBuilder,
        previous: &mut PreviousLineup,
    ) -> Result<bool, ParseError> {
        let names = self.lineups[side].map(|column| row.text(column));
        let is_same_period = previous.period == event.period;
        let is_unchanged = names
            .iter()
            .try_fold(previous.cell_text.as_str(), |rest, name| {
                rest.strip_prefix(name)
            })
            == Some("");
        if is_unchanged && is_same_period && !previous.players.is_empty() {
            return Ok(true);
        }
        let mut lineup = Vec::with_capacity(5);
        for name in names {
            if let Some(player) = builder.register_name(name, Some(side))?
                && !lineup.contains(&player)
            {
                lineup.push(player);
            }
        }
        let mut push_event = |kind, players| {
            let lineup_event = Event {
                kind,
                players,
                side: Some(side),
                ..event.clone()
            };
            builder.push_event(lineup_event, None);
        };
        let is_valid = lineup.len() == 5;
        if is_valid && previous.players.len() == 5 && is_same_period {
            let removed = previous
                .players
                .iter()
                .filter(|player| !lineup.contains(player));
            let added = lineup
                .iter()
                .filter(|player| !previous.players.contains(player));
            for (&leaving, &entering) in removed.zip(added) {
                push_event(
                    EventKind::Substitution,
                    [Some(leaving), Some(entering), None],
                );
            }
        } else if is_valid || !is_same_period {
            for &player in &lineup {
                push_event(EventKind::OnFloor, [Some(player), None, None]);
            }
        }
        *previous = PreviousLineup {
            period: event.period,
            players: if is_valid { lineup } else { Vec::new() },
            cell_text: names.concat(),
        };
        Ok(is_valid)
    }
}

/// Returns the columns `{prefix}1` to `{prefix}5`.
fn require_lineup_columns(
    header: &TableHeader,
    prefix: char,
) -> Result<[ColumnIndex; 5], ParseError> {
    let mut columns = [ColumnIndex::default(); 5];
    for (number, column) in (1..).zip(&mut columns) {
        *column = header.require_column(&format!("{prefix}{number}"))?;
    }
    Ok(columns)
}
