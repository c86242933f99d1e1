//! The event fields and descriptions that the feed serializers share.

use onfloor_core::{Clock, Event, EventKind, EventSubtype, Participant, PlayByPlay, Side, names};

/// The league team id that simulated feeds use for the home side. The away side has the next id.
const HOME_TEAM_ID: i64 = 1_610_612_701;

/// Resolves and describes the events of one game. A `role` is an index into [`Event::players`].
pub(super) struct EventFormatter<'a> {
    pub play_by_play: &'a PlayByPlay,
    /// The name of each participant in event descriptions.
    short_names: Vec<String>,
}

impl<'a> EventFormatter<'a> {
    pub fn new(play_by_play: &'a PlayByPlay) -> Self {
        let participants = &play_by_play.participants;
        let short_names = participants
            .iter()
            .map(|participant| build_short_name(participant, participants))
            .collect();
        Self {
            play_by_play,
            short_names,
        }
    }

    /// Iterates over the events except substitutions between periods, which v2 and v3 omit.
    pub fn iter_in_period_events(&self) -> impl Iterator<Item = &'a Event> + use<'a> {
        self.play_by_play
            .events
            .iter()
            .filter(|event| event.subtype != EventSubtype::BetweenPeriods)
    }

    pub fn get_participant(&self, event: &Event, role: usize) -> Option<&'a Participant> {
        event.players[role].map(|index| &self.play_by_play.participants[usize::from(index)])
    }

    /// Returns the id of the participant in `role`, or 0 if there is none.
    pub fn get_player_id(&self, event: &Event, role: usize) -> i64 {
        self.get_participant(event, role)
            .and_then(|participant| participant.id)
            .map_or(0, |id| id.0)
    }

    pub fn get_tricode(&self, side: Option<Side>) -> &'a str {
        side.map_or("", |side| self.play_by_play.teams[side].as_str())
    }

    /// Formats the participant in `role` as `N. Jokić`. The result is empty if there is none.
    pub fn format_abbreviated_name(&self, event: &Event, role: usize) -> String {
        self.get_participant(event, role)
            .and_then(|participant| participant.name.split_once(' '))
            .map_or_else(String::new, |(first_name, surname)| {
                prepend_initial(first_name, surname)
            })
    }

    /// Formats the description that v2 and v3 have for `event`.
    pub fn format_description(&self, event: &Event) -> String {
        let [first, second, third] = event
            .players
            .map(|player| player.map_or("", |index| &self.short_names[usize::from(index)]));
        let format_attempt = |shot_type: &str| {
            if event.made {
                format!("{first} {shot_type} ({} PTS)", event.value)
            } else {
                format!("MISS {first} {shot_type}")
            }
        };
        match event.kind {
            EventKind::Shot if second.is_empty() => format_attempt(select_shot_type(event)),
            EventKind::Shot => format!(
                "{} ({second} 1 AST)",
                format_attempt(select_shot_type(event))
            ),
            EventKind::FreeThrow => format_attempt(&format_free_throw_type(event)),
            EventKind::Rebound if first.is_empty() => {
                format!("{} Rebound", self.get_tricode(event.side))
            }
            EventKind::Rebound => format!("{first} REBOUND"),
            EventKind::Turnover => format!("{first} Lost Ball Turnover (P1.T1)"),
            EventKind::Foul if event.subtype == EventSubtype::Technical => {
                format!("{first} T.FOUL")
            }
            EventKind::Foul => format!("{first} S.FOUL"),
            EventKind::Substitution => format!("SUB: {second} FOR {first}"),
            EventKind::JumpBall => format!("Jump Ball {first} vs. {second}: Tip to {third}"),
            kind => names::normalize_name(kind.into()),
        }
    }
}

fn split_name(participant: &Participant) -> (&str, &str) {
    participant
        .name
        .split_once(' ')
        .unwrap_or(("", &participant.name))
}

fn prepend_initial(first_name: &str, surname: &str) -> String {
    format!("{}. {surname}", first_name.get(..1).unwrap_or(first_name))
}

/// Returns the ASCII surname of `participant`, with an initial if a teammate has the same surname.
fn build_short_name(participant: &Participant, participants: &[Participant]) -> String {
    let (first_name, surname) = split_name(participant);
    let same_surname_count = participants
        .iter()
        .filter(|other| other.side == participant.side && split_name(other).1 == surname)
        .count();
    let ascii_surname = surname.replace('ć', "c");
    if same_surname_count > 1 {
        prepend_initial(first_name, &ascii_surname)
    } else {
        ascii_surname
    }
}

/// Selects a shot type using the clock as a pseudo-random number. Half of the two-point attempts
/// are layups.
fn select_shot_type(event: &Event) -> &'static str {
    if event.value == 3 {
        return "25' 3PT Jump Shot";
    }
    match event.clock.0 / 10 % 4 {
        0 => "17' Jump Shot",
        1 => "8' Hook Shot",
        _ => "3' Layup",
    }
}

pub(super) fn format_free_throw_type(event: &Event) -> String {
    if event.subtype == EventSubtype::Technical {
        "Free Throw Technical".into()
    } else {
        format!("Free Throw {} of {}", event.attempt, event.attempts)
    }
}

/// Formats `clock` as an ISO 8601 duration in whole seconds, such as `PT11M31.00S`.
pub(super) fn format_iso_clock(clock: Clock) -> String {
    format!("PT{:02}M{:02}.00S", clock.0 / 600, clock.0 % 600 / 10)
}

pub(super) fn get_team_id(side: Side) -> i64 {
    HOME_TEAM_ID + side as i64
}
