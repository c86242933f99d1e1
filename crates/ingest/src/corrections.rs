//! Corrections: declarative edits of single events, each guarded by the value that it expects.

use std::{cmp::Reverse, fmt::Display, str::FromStr};

use onfloor_core::{
    Clock, Diagnostic, DiagnosticCode, Event, EventKind, GameId, PlayerId, Severity,
};
use serde::{Deserialize, Serialize};

use crate::{participants::ParticipantTable, play::Play};

/// The part of an event that a [`Correction`] changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CorrectionField {
    /// The event's clock. The event moves to its new time.
    Clock,
    /// The event's kind. The kind `other` makes the engine ignore the event.
    Kind,
    /// Whether a shot or free throw was made.
    Made,
    /// A shot's value in points.
    Value,
    /// The first player's id.
    Player1,
    /// The second player's id.
    Player2,
    /// The third player's id.
    Player3,
    /// Asserts that the player whose id is `value`, of the event's team, is on the floor.
    /// `expected` is the event's clock.
    OnFloor,
    /// Inserts the substitution `value`, `ENTERS for LEAVES` in ids, after the event. `expected` is
    /// the event's clock.
    Substitution,
}

/// One edit of one event.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    /// The id of the game.
    pub game: GameId,
    /// The feed's number for the event.
    pub event: u32,
    /// The field to change.
    pub field: CorrectionField,
    /// The field's value in the feed. The correction applies only while it matches.
    pub expected: String,
    /// The field's correct value.
    pub value: String,
    /// The evidence for the correction.
    pub reason: String,
}

/// Why a correction does not apply.
#[derive(Debug, thiserror::Error)]
enum CorrectionError {
    #[error("the game has no such event")]
    EventNotFound,
    #[error("`{value}` is not a value of that field")]
    InvalidValue { value: String },
    #[error("the feed now has `{actual}`")]
    UnexpectedValue { actual: String },
    #[error("period {period} is shorter than {clock}")]
    ClockOutOfRange { period: u8, clock: Clock },
    #[error("write a substitution as `ENTERS for LEAVES`")]
    InvalidSubstitution,
}

/// Applies each of `corrections` and adds a finding for it. Returns the periods that changed.
pub(crate) fn apply_corrections(
    corrections: &[Correction],
    plays: &mut Vec<Play>,
    participants: &mut ParticipantTable,
    findings: &mut Vec<Diagnostic>,
) -> Vec<u8> {
    let mut corrected_periods = Vec::new();
    for correction in corrections {
        let Correction { event, reason, .. } = correction;
        findings.push(match correction.apply_to_plays(plays, participants) {
            Ok(period) => {
                corrected_periods.push(period);
                Diagnostic::new(
                    Severity::Repair,
                    format!("event {event} corrected: {reason}"),
                )
            }
            Err(error) => {
                let text = format!("the correction to event {event} no longer applies: {error}");
                Diagnostic::new(Severity::Note, text)
                    .with_code(DiagnosticCode::IneffectiveCorrection)
                    .with_advice("Remove the correction, or update its `expected` value.")
            }
        });
    }
    corrected_periods
}

fn parse_value<T: FromStr>(text: &str) -> Result<T, CorrectionError> {
    text.trim()
        .parse()
        .map_err(|_| CorrectionError::InvalidValue { value: text.into() })
}

impl Correction {
    /// Edits `plays`, and returns the period of the corrected event.
    fn apply_to_plays(
        &self,
        plays: &mut Vec<Play>,
        participants: &mut ParticipantTable,
    ) -> Result<u8, CorrectionError> {
        let play_index = plays
            .iter()
            .rposition(|play| play.event.number == self.event && play.source_index.is_some())
            .ok_or(CorrectionError::EventNotFound)?;
        let event = &mut plays[play_index].event;
        let period = event.period;
        match self.field {
            CorrectionField::Kind => {
                event.kind = self.replace_value(event.kind)?;
                event.made &= matches!(event.kind, EventKind::Shot | EventKind::FreeThrow);
            }
            CorrectionField::Made => event.made = self.replace_value(event.made)?,
            CorrectionField::Value => event.value = self.replace_value(event.value)?.min(3),
            CorrectionField::Clock => {
                let clock = self.replace_value(event.clock)?;
                if clock > self.game.league().get_period_start_clock(period) {
                    return Err(CorrectionError::ClockOutOfRange { period, clock });
                }
                event.clock = clock;
                plays.sort_by_key(|play| (play.event.period, Reverse(play.event.clock)));
            }
            CorrectionField::Player1 | CorrectionField::Player2 | CorrectionField::Player3 => {
                let slot = self.field as usize - CorrectionField::Player1 as usize;
                let current = event.players[slot].map(|index| &participants[index]);
                let side = current.map_or(event.side, |participant| participant.side);
                let current_id = current.and_then(|participant| participant.id);
                let id = PlayerId(self.replace_value(current_id.map_or(0, |id| id.0))?);
                event.players[slot] = participants.get_or_insert(id, "", side);
            }
            CorrectionField::OnFloor | CorrectionField::Substitution => {
                self.check_expected(event.clock)?;
                let play = Play {
                    event: self.build_inserted_event(event, participants)?,
                    source_index: None,
                };
                plays.insert(play_index + 1, play);
            }
        }
        Ok(period)
    }

    /// Builds the `on_floor` or `substitution` event that follows `anchor`.
    fn build_inserted_event(
        &self,
        anchor: &Event,
        participants: &mut ParticipantTable,
    ) -> Result<Event, CorrectionError> {
        let mut insert_player = |id: &str| {
            parse_value(id).map(|id| participants.get_or_insert(PlayerId(id), "", anchor.side))
        };
        let (kind, players) = if self.field == CorrectionField::OnFloor {
            (
                EventKind::OnFloor,
                [insert_player(&self.value)?, None, None],
            )
        } else {
            let (entering, leaving) = self
                .value
                .split_once(" for ")
                .ok_or(CorrectionError::InvalidSubstitution)?;
            (
                EventKind::Substitution,
                [insert_player(leaving)?, insert_player(entering)?, None],
            )
        };
        Ok(Event {
            number: anchor.number,
            period: anchor.period,
            clock: anchor.clock,
            kind,
            side: players[0].and_then(|index| participants[index].side),
            players,
            ..Event::default()
        })
    }

    fn check_expected<T: FromStr + Display + PartialEq>(
        &self,
        actual: T,
    ) -> Result<(), CorrectionError> {
        if parse_value::<T>(&self.expected)? == actual {
            Ok(())
        } else {
            Err(CorrectionError::UnexpectedValue {
                actual: actual.to_string(),
            })
        }
    }

    /// Returns the corrected value if `actual` is the expected one.
    fn replace_value<T: FromStr + Display + PartialEq>(
        &self,
        actual: T,
    ) -> Result<T, CorrectionError> {
        self.check_expected(actual)?;
        parse_value(&self.value)
    }
}
