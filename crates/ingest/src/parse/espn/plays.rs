//! ESPN's plays: a textual event type, and up to three participants with ESPN ids in each row.
//! Names appear only in the description.

use jiff::Timestamp;
use onfloor_core::{
    Clock, Event, EventKind, EventSubtype, Feed, GameId, HomeAway, League, ShotLocation, Side,
};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

use super::{
    description::Description,
    event_kind::PlayLabels,
    game_columns::EspnGameColumns,
    participants::{PlayerMentions, assign_players},
    shot_value::infer_shot_value,
    stoppages::resolve_stoppages,
    substitutions::{discard_event, resolve_substitutions},
};
use crate::parse::play_by_play::{
    columns::parse_running_score, feed_parser::FeedParser, game_builder::PlayByPlayBuilder,
    text::parse_free_throw_sequence,
};

/// What the rows of one game contain in addition to its events.
#[derive(Default)]
pub(super) struct EspnGameState {
    /// Set by the game's first row.
    league: Option<&'static League>,
    /// One for each event.
    mentions: Vec<PlayerMentions>,
    /// The time of day of each event. Older seasons have none.
    wall_times: Vec<Option<Timestamp>>,
    /// The indices of the events that are described only as a foul or a turnover, and have the type
    /// of another kind.
    unspecified_indices: Vec<usize>,
}

pub(super) struct EspnPlayParser {
    game: EspnGameColumns,
    event_number: ColumnIndex,
    period: ColumnIndex,
    clock: ColumnIndex,
    wall_time: ColumnIndex,
    event_type: ColumnIndex,
    description: ColumnIndex,
    score: HomeAway<ColumnIndex>,
    is_shooting_play: ColumnIndex,
    is_scoring_play: ColumnIndex,
    points: ColumnIndex,
    points_attempted: ColumnIndex,
    x: ColumnIndex,
    y: ColumnIndex,
    acting_team_id: ColumnIndex,
    team_ids: HomeAway<ColumnIndex>,
    player_ids: [ColumnIndex; 3],
}

impl FeedParser for EspnPlayParser {
    const FEED: Feed = Feed::Espn;
    type GameState = EspnGameState;

    fn new(header: &TableHeader) -> Result<Self, ParseError> {
        Ok(EspnPlayParser {
            game: EspnGameColumns::new(header)?,
            event_number: header.find_column("game_play_number"),
            period: header.require_column("period_number|period")?,
            clock: header.require_column("clock_display_value")?,
            wall_time: header.find_column("wallclock"),
            event_type: header.require_column("type_text")?,
            description: header.require_column("text")?,
            score: HomeAway {
                home: header.find_column("home_score"),
                away: header.find_column("away_score"),
            },
            is_shooting_play: header.require_column("shooting_play")?,
            is_scoring_play: header.require_column("scoring_play")?,
            points: header.require_column("score_value")?,
            points_attempted: header.find_column("points_attempted"),
            x: header.find_column("coordinate_x_raw"),
            y: header.find_column("coordinate_y_raw"),
            acting_team_id: header.require_column("team_id")?,
            team_ids: HomeAway {
                home: header.require_column("home_team_id")?,
                away: header.require_column("away_team_id")?,
            },
            player_ids: [
                header.require_column("athlete_id_1")?,
                header.require_column("athlete_id_2")?,
                header.find_column("athlete_id_3"),
            ],
        })
    }

    fn parse_game_id(&self, row: &TableRow<'_>) -> Option<Result<GameId, ParseError>> {
        Some(self.game.parse_game_id(row))
    }

    fn parse_row(
        &self,
        row: &TableRow<'_>,
        builder: &mut PlayByPlayBuilder,
        state: &mut EspnGameState,
    ) -> Result<(), ParseError> {
        let league = match state.league {
            Some(league) => league,
            None => *state.league.insert(self.game.parse_game_id(row)?.league()),
        };
        let text = row.text(self.description);
        let lowercase_text = text.to_ascii_lowercase();
        let description = Description::parse(&lowercase_text);
        let labels = PlayLabels {
            event_type: &row.text(self.event_type).to_ascii_lowercase(),
            description: &description,
            is_shooting_play: row.is_true(self.is_shooting_play),
            is_scoring_play: row.is_true(self.is_scoring_play),
            has_second_player: !row.text(self.player_ids[1]).is_empty(),
        };
        let clock = self.parse_clock(row)?;
        let kind = match labels.classify_kind() {
            // A deleted play can remain, without its text and at the end of its period.
            EventKind::Shot | EventKind::Turnover if text.is_empty() && clock == Clock(0) => {
                EventKind::Other
            }
            kind => kind,
        };
        let mut event = Event {
            row: row.number(),
            number: row
                .parse_integer(self.event_number)?
                .unwrap_or(row.number()),
            period: row.require_value(self.period, row.parse_integer(self.period))?,
            clock,
            kind,
            subtype: labels.classify_subtype(kind),
            side: self.parse_side(row)?,
            score: parse_running_score(row, self.score),
            text: text.into(),
            ..Event::default()
        };
        match kind {
            EventKind::Shot => {
                event.made = labels.is_made();
                event.location = self.parse_location(row)?;
                event.value = self.parse_shot_value(row)?.unwrap_or_else(|| {
                    infer_shot_value(description.text, labels.event_type, event.location, league)
                });
            }
            EventKind::FreeThrow => {
                event.made = labels.is_made();
                event.value = 1;
                let action = description.action.trim_end_matches('.');
                let label = if action.contains(" of ") {
                    action
                } else {
                    labels.event_type
                };
                [event.attempt, event.attempts] = parse_free_throw_sequence(label);
            }
            EventKind::Foul | EventKind::Turnover
                if matches!(description.action, "" | "foul." | "turnover")
                    && labels.find_type_kind() != Some(kind) =>
            {
                state.unspecified_indices.push(builder.events.len());
            }
            _ => {}
        }
        state
            .mentions
            .push(self.parse_mentions(row, &event, &description)?);
        state.wall_times.push(row.text(self.wall_time).parse().ok());
        builder.push_event(event, None);
        Ok(())
    }

    fn finish_game(
        &self,
        builder: &mut PlayByPlayBuilder,
        state: EspnGameState,
    ) -> Result<(), ParseError> {
        assign_players(builder, &state.mentions)?;
        if let Some(league) = state.league {
            resolve_substitutions(&mut builder.events, league);
        }
        for index in state.unspecified_indices {
            resolve_unspecified_event(&mut builder.events, index);
        }
        mark_placeholder_rebounds(&mut builder.events);
        resolve_stoppages(&mut builder.events, &state.wall_times);
        Ok(())
    }
}

impl EspnPlayParser {
    fn parse_side(&self, row: &TableRow<'_>) -> Result<Option<Side>, ParseError> {
        let acting_id = row.parse_integer::<u32>(self.acting_team_id)?;
        let team_ids = HomeAway {
            home: row.parse_integer::<u32>(self.team_ids.home)?,
            away: row.parse_integer(self.team_ids.away)?,
        };
        Ok(team_ids.find_side(|&id| acting_id.is_some() && id == acting_id))
    }

    /// Parses the clock, which in the last minute has only seconds, as in `44.6`.
    fn parse_clock(&self, row: &TableRow<'_>) -> Result<Clock, ParseError> {
        if !row.text(self.clock).contains(':')
            && let Some(seconds) = row.parse_float(self.clock)?
            && (0.0..=60.0).contains(&seconds)
        {
            return Ok(Clock::from_seconds(seconds));
        }
        row.require_value(self.clock, row.parse_value(self.clock))
    }

    /// Parses coordinates in whole feet: `x` from the sideline on the shooter's left, and `y` from
    /// 5 feet off the baseline. (0, 0) means unknown.
    fn parse_location(&self, row: &TableRow<'_>) -> Result<Option<ShotLocation>, ParseError> {
        let coordinates = row.parse_float(self.x)?.zip(row.parse_float(self.y)?);
        Ok(coordinates
            .filter(|&coordinates| coordinates != (0.0, 0.0))
            .and_then(|(x, y)| ShotLocation::new(50.0 - x, 5.0 + y)))
    }

    /// Returns the shot's value, if a column has it.
    fn parse_shot_value(&self, row: &TableRow<'_>) -> Result<Option<u8>, ParseError> {
        let values = [
            row.parse_integer(self.points)?,
            row.parse_integer(self.points_attempted)?,
        ];
        Ok(values
            .into_iter()
            .flatten()
            .find(|value| matches!(value, 2 | 3)))
    }

    fn parse_mentions(
        &self,
        row: &TableRow<'_>,
        event: &Event,
        description: &Description<'_>,
    ) -> Result<PlayerMentions, ParseError> {
        let subject = &description.text[description.names[0].clone()];
        // A team's play can have an id that is no player's.
        let is_team_play = matches!(
            event.kind,
            EventKind::Rebound | EventKind::Turnover | EventKind::Violation
        ) && (description.action.contains("team ")
            || self.game.is_team_name(row, subject));
        if is_team_play {
            return Ok(PlayerMentions::default());
        }
        let mut ids = [None; 3];
        for (id, column) in ids.iter_mut().zip(self.player_ids) {
            *id = row.parse_integer(column)?;
        }
        // The only id of `enters the game for B` is in the first column.
        if event.kind == EventKind::Substitution && ids[1].is_none() && subject.is_empty() {
            ids.swap(0, 1);
        }
        let names = description.names.clone();
        Ok(PlayerMentions { ids, names })
    }
}

/// Resolves the unspecified foul or turnover at `index` by the other plays on its clock. An
/// offensive foul has a row of each kind. Such a turnover after any other foul is not in the box
/// score.
fn resolve_unspecified_event(events: &mut [Event], index: usize) {
    let event = &events[index];
    let is_same_clock = |other: &&Event| (other.period, other.clock) == (event.period, event.clock);
    if event.kind == EventKind::Foul {
        let has_turnover = events[index..]
            .iter()
            .take_while(is_same_clock)
            .any(|other| other.kind == EventKind::Turnover && other.players[0] == event.players[0]);
        if has_turnover {
            events[index].subtype = EventSubtype::Offensive;
        }
    } else {
        let is_after_other_foul = events[..index]
            .iter()
            .rev()
            .take_while(is_same_clock)
            .find(|other| other.is_personal_foul())
            .is_some_and(|foul| foul.subtype != EventSubtype::Offensive);
        if is_after_other_foul {
            discard_event(&mut events[index]);
        }
    }
}

/// Marks the team rebounds that ESPN records after a missed free throw although the ball is dead.
fn mark_placeholder_rebounds(events: &mut [Event]) {
    for index in 1..events.len() {
        let previous = &events[index - 1];
        let is_dead_ball = previous.kind == EventKind::FreeThrow
            && (previous.attempt < previous.attempts || previous.subtype != EventSubtype::Ordinary);
        let event = &mut events[index];
        if is_dead_ball && event.kind == EventKind::Rebound && event.players[0].is_none() {
            event.subtype = EventSubtype::Placeholder;
        }
    }
}
