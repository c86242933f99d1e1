//! The constraints that the plays put on one team's lineup in one period.

use onfloor_core::{
    Clock, Event, EventKind, EventSubtype, League, ParticipantIndex, PlayByPlay, RepairLevel, Side,
};

use crate::{
    get_feed_capabilities,
    participants::ParticipantTable,
    play::{Play, find_period_range},
    player_set::PlayerSet,
    solve_inputs::SolveInputs,
};

/// A substitution, with the candidates for each of its two players.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Substitution {
    pub clock: Clock,
    pub leaving: PlayerSet,
    pub entering: PlayerSet,
    /// The index of the play after which it takes effect: its own, unless it was moved or inserted.
    pub play_index: usize,
}

impl Substitution {
    /// Returns the candidates for the player who makes `movement`.
    pub fn get_players(&self, movement: Movement) -> PlayerSet {
        match movement {
            Movement::Leave => self.leaving,
            Movement::Enter => self.entering,
        }
    }
}

/// One player's half of a substitution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Movement {
    Leave,
    Enter,
}

impl Movement {
    pub const BOTH: [Self; 2] = [Self::Leave, Self::Enter];
}

/// The team's players who must be on the floor at one clock time.
#[derive(Debug, Clone, Copy)]
pub(super) struct PresenceConstraint {
    pub clock: Clock,
    pub players: PlayerSet,
}

/// A clock time at which either team has a play.
#[derive(Debug, Clone, Copy)]
pub(super) struct PlayTime {
    pub clock: Clock,
    pub last_play_index: usize,
    /// Whether the ball was dead, so that a substitution was possible.
    pub is_stoppage: bool,
}

/// The constraints on one team's period. Each list is in time order.
#[derive(Debug, Clone, Default)]
pub(super) struct LineupConstraints {
    pub period_length: Clock,
    /// The players known to start the period.
    pub starters: PlayerSet,
    /// One for each clock time, since the order of plays on the same clock is unreliable.
    pub presences: Vec<PresenceConstraint>,
    pub substitutions: Vec<Substitution>,
    pub play_times: Vec<PlayTime>,
    /// The team's players, except those ejected or fouled out in earlier periods.
    pub eligible: PlayerSet,
    /// Whether official minutes can identify a starter who has no play.
    pub has_minutes: bool,
}

impl LineupConstraints {
    /// Returns the source index of the last play at or before `clock`.
    pub fn find_event_index(&self, clock: Clock, plays: &[Play]) -> Option<usize> {
        let time = self
            .play_times
            .iter()
            .rfind(|time| time.clock >= clock)
            .or(self.play_times.first())?;
        plays[time.last_play_index].source_index
    }

    /// Returns the start and end of the first gap between plays that exceeds
    /// `max_event_gap_seconds`. The shot clock makes such a gap impossible, so rows are missing.
    pub fn find_event_gap(&self, inputs: &SolveInputs<'_>) -> Option<(Clock, Clock)> {
        let clocks = self.play_times.iter().map(|time| time.clock);
        std::iter::once(self.period_length)
            .chain(clocks.clone())
            .zip(clocks.chain([Clock(0)]))
            .find(|(start, end)| {
                start.seconds() - end.seconds() > inputs.rules.max_event_gap_seconds
            })
            .filter(|_| inputs.repair_level != RepairLevel::NoRepairs || self.play_times.is_empty())
    }
}

/// Builds one team's constraints period by period, tracking fouls and ejections.
pub(super) struct ConstraintBuilder<'a> {
    plays: &'a [Play],
    side: Side,
    participants: &'a ParticipantTable,
    inputs: &'a SolveInputs<'a>,
    team_players: PlayerSet,
    eligible: PlayerSet,
    foul_counts: [u8; PlayerSet::CAPACITY],
    has_minutes: bool,
    league: &'static League,
    /// Whether the feed lists the lineups, which then take precedence over its plays.
    has_listed_lineups: bool,
    /// Whether the feed logs substitutions between periods.
    has_break_substitutions: bool,
}

impl<'a> ConstraintBuilder<'a> {
    pub fn new(
        game: &PlayByPlay,
        plays: &'a [Play],
        side: Side,
        participants: &'a ParticipantTable,
        inputs: &'a SolveInputs<'a>,
        has_minutes: bool,
    ) -> Self {
        let team_players = participants.collect_players(Some(side));
        Self {
            plays,
            side,
            participants,
            inputs,
            team_players,
            eligible: team_players | participants.collect_players(None),
            foul_counts: [0; PlayerSet::CAPACITY],
            has_minutes,
            league: game.id.league(),
            has_listed_lineups: get_feed_capabilities(game.feed).has_lineups,
            has_break_substitutions: plays
                .iter()
                .any(|play| play.event.subtype == EventSubtype::BetweenPeriods),
        }
    }

    /// Returns the constraints of `period`, and its starters if they follow from a box score or
    /// from `previous_lineup` and the substitutions between periods.
    pub fn build_period(
        &mut self,
        period: u8,
        previous_lineup: Option<PlayerSet>,
    ) -> (LineupConstraints, Option<PlayerSet>) {
        let period_length = self.league.get_period_start_clock(period);
        let mut constraints = LineupConstraints {
            period_length,
            eligible: self.eligible,
            has_minutes: self.has_minutes,
            ..LineupConstraints::default()
        };
        let mut logged_starters = if period == 1 {
            self.find_box_score_starters()
        } else {
            previous_lineup.filter(|_| self.has_break_substitutions)
        };
        for play_index in find_period_range(self.plays, period) {
            let event = &self.plays[play_index].event;
            let clock = event.clock;
            let same_time = constraints.play_times.pop_if(|time| time.clock == clock);
            constraints.play_times.push(PlayTime {
                clock,
                last_play_index: play_index,
                is_stoppage: is_stoppage(event) || same_time.is_some_and(|time| time.is_stoppage),
            });

            let players = self.collect_required_players(event, period_length);
            if !players.is_empty() {
                match constraints.presences.last_mut() {
                    Some(presence) if presence.clock == clock => presence.players |= players,
                    _ => constraints
                        .presences
                        .push(PresenceConstraint { clock, players }),
                }
            }
            if event.kind == EventKind::Substitution && event.side == Some(self.side) {
                let leaving = self.get_substitution_candidates(event.players[0]);
                let entering = self.get_substitution_candidates(event.players[1]);
                if event.subtype == EventSubtype::BetweenPeriods {
                    logged_starters = logged_starters.map(|lineup| (lineup - leaving) | entering);
                } else {
                    constraints.substitutions.push(Substitution {
                        clock,
                        leaving,
                        entering,
                        play_index,
                    });
                }
            }
            self.update_eligibility(event);
        }
        (
            constraints,
            logged_starters.filter(|lineup| lineup.len() == 5),
        )
    }

    fn find_box_score_starters(&self) -> Option<PlayerSet> {
        let official = self.inputs.official?;
        let is_starter = |&player: &ParticipantIndex| {
            let line = self.participants[player]
                .id
                .and_then(|id| official.get_player(id));
            line.is_some_and(|line| line.starter == Some(true))
        };
        Some(self.team_players.iter().filter(is_starter).collect())
    }

    /// A name with no match on the team could be an unknown player, or any teammate under another
    /// name.
    fn get_substitution_candidates(&self, player: Option<ParticipantIndex>) -> PlayerSet {
        let candidates = player.map_or_else(PlayerSet::default, |index| {
            self.participants.get_candidates(index)
        });
        if candidates.intersects(self.team_players) {
            candidates & self.team_players
        } else {
            candidates | self.team_players
        }
    }

    /// Returns the only candidate for `player`, if it is on this team.
    fn resolve_team_player(&self, player: Option<ParticipantIndex>) -> Option<ParticipantIndex> {
        self.participants
            .get_candidates(player?)
            .get_single()
            .filter(|&index| self.team_players.contains(index))
    }

    /// Returns the team's players who must be on the floor for `event`.
    fn collect_required_players(&self, event: &Event, period_length: Clock) -> PlayerSet {
        let is_between_periods = event.clock == period_length || event.clock == Clock(0);
        let is_technical = event.subtype == EventSubtype::Technical;
        let requires_presence = match event.kind {
            EventKind::OnFloor => true,
            _ if self.has_listed_lineups => false,
            EventKind::Foul => !is_technical,
            // A technical free throw between periods may be shot by a player of either period.
            EventKind::FreeThrow => !(is_technical && is_between_periods),
            EventKind::Shot
            | EventKind::Rebound
            | EventKind::Turnover
            | EventKind::Violation
            | EventKind::JumpBall => true,
            _ => false,
        };
        if !requires_presence {
            return PlayerSet::default();
        }
        event
            .players
            .iter()
            .filter_map(|&player| self.resolve_team_player(player))
            .collect()
    }

    /// Counts the fouls of `event`, and removes the players that it ejects or fouls out.
    fn update_eligibility(&mut self, event: &Event) {
        if !matches!(event.kind, EventKind::Foul | EventKind::Ejection) {
            return;
        }
        let is_double_foul = event.is_personal_foul() && event.subtype == EventSubtype::Double;
        let offender_count = if is_double_foul { 2 } else { 1 };
        for &offender in &event.players[..offender_count] {
            let Some(player) = self.resolve_team_player(offender) else {
                continue;
            };
            let foul_count = &mut self.foul_counts[usize::from(player)];
            *foul_count = foul_count.saturating_add(event.is_personal_foul().into());
            if event.kind == EventKind::Ejection || *foul_count >= self.inputs.rules.foul_limit {
                self.eligible = self.eligible - PlayerSet::from(player);
            }
        }
    }
}

/// Returns whether the ball is dead after `event`.
fn is_stoppage(event: &Event) -> bool {
    match event.kind {
        EventKind::Shot | EventKind::PeriodStart | EventKind::PeriodEnd | EventKind::OnFloor => {
            false
        }
        EventKind::Rebound => event.players[0].is_none(),
        EventKind::Turnover => event.players[1].is_none(),
        _ => true,
    }
}
