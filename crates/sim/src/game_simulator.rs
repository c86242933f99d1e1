//! Simulates one game, possession by possession.
//!
//! The events include the edge cases of real feeds: substitutions between periods and between free
//! throws, and-ones, technical fouls on the bench, and overtime.

use std::ops::{Range, RangeInclusive};

use onfloor_core::{
    Clock, Date, Event, EventKind, EventSubtype, Feed, GameId, HomeAway, OffenseDefense,
    Participant, ParticipantIndex, Phase, PlayByPlay, Side, Team,
};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use crate::{
    game::{SimulatedGame, TruePossession, TrueStint},
    player::SimulatedPlayer,
    random::sample_normal,
};

/// The number of players on a team.
pub(crate) const ROSTER_SIZE: usize = 13;
/// The target fraction of the game that each player plays, by rank in the rotation.
const PLAYING_TIME_SHARES: [f64; ROSTER_SIZE] = [
    0.73, 0.69, 0.64, 0.59, 0.53, 0.46, 0.41, 0.36, 0.27, 0.18, 0.08, 0.04, 0.02,
];
/// The derivative of a possession's expected points with respect to the make probability.
const POINTS_PER_MAKE_PROBABILITY: f64 = 1.82;
/// The home advantage, in points per 100 home possessions.
const HOME_ADVANTAGE: f64 = 2.5;
/// The seconds until the first scoring attempt of a possession.
const FIRST_ATTEMPT_SECONDS: RangeInclusive<u16> = 7..=21;
/// The seconds until another scoring attempt in the same possession.
const REPEAT_ATTEMPT_SECONDS: RangeInclusive<u16> = 2..=10;
const MAX_SUBSTITUTIONS_PER_STOPPAGE: usize = 3;

/// A team and its players.
#[derive(Debug, Clone)]
pub(crate) struct TeamRoster {
    pub team: Team,
    pub players: Vec<SimulatedPlayer>,
}

/// The inputs that determine one simulated game.
pub(crate) struct GameSetup {
    pub id: GameId,
    pub date: Option<Date>,
    pub rosters: HomeAway<TeamRoster>,
    pub seed: u64,
}

/// The state of one participant during a game.
struct ParticipantState {
    ability: OffenseDefense<f64>,
    foul_count: u8,
    seconds_played: f64,
}

struct GameSimulator {
    rng: ChaCha8Rng,
    game: SimulatedGame,
    /// The state of each of `game.play_by_play.participants`.
    participant_states: Vec<ParticipantState>,
    lineups: HomeAway<[ParticipantIndex; 5]>,
    score: HomeAway<u16>,
    period: u8,
    seconds_remaining: u16,
}

/// Simulates regulation, then overtime periods until the score is not tied.
pub(crate) fn simulate_game(setup: GameSetup) -> SimulatedGame {
    let regulation_periods = setup.id.league().periods;
    let mut simulator = GameSimulator::new(setup);
    while simulator.period < regulation_periods || simulator.score.home == simulator.score.away {
        simulator.simulate_period();
    }
    simulator.game
}

/// Returns the participant indices of `side`, in rotation order.
fn get_roster_range(side: Side) -> Range<ParticipantIndex> {
    let size = ROSTER_SIZE as ParticipantIndex;
    let start = side as ParticipantIndex * size;
    start..start + size
}

fn create_event(kind: EventKind, side: Side, players: [Option<ParticipantIndex>; 3]) -> Event {
    Event {
        kind,
        side: Some(side),
        players,
        ..Event::default()
    }
}

/// Sorts `players` by descending net rating plus noise. Each player is injured, and sorts last,
/// with probability 0.1.
fn sort_rotation(players: &mut [SimulatedPlayer], rng: &mut ChaCha8Rng) {
    players.sort_by_cached_key(|player| {
        let estimated_rating = player.ability.net() + sample_normal(rng, 1.5);
        let injury_penalty = 20.0 * f64::from(rng.random_bool(0.1));
        (-1000.0 * (estimated_rating - injury_penalty)) as i64
    });
}

impl GameSimulator {
    fn new(mut setup: GameSetup) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(setup.seed);
        let mut participants = Vec::new();
        let mut participant_states = Vec::new();
        for side in Side::BOTH {
            let players = &mut setup.rosters[side].players;
            sort_rotation(players, &mut rng);
            for player in players {
                participants.push(Participant {
                    espn_id: None,
                    id: Some(player.bio.id),
                    name: player.bio.name.as_str().into(),
                    side: Some(side),
                });
                participant_states.push(ParticipantState {
                    ability: player.ability,
                    foul_count: 0,
                    seconds_played: 0.0,
                });
            }
        }
        let play_by_play = PlayByPlay {
            id: setup.id,
            feed: Feed::V2,
            date: setup.date,
            teams: setup.rosters.map(|roster| roster.team),
            participants,
            events: Vec::new(),
        };
        Self {
            rng,
            game: SimulatedGame {
                play_by_play,
                stints: Vec::new(),
                possessions: Vec::new(),
            },
            participant_states,
            lineups: HomeAway::from_fn(|side| {
                std::array::from_fn(|rank| get_roster_range(side).start + rank as ParticipantIndex)
            }),
            score: HomeAway::default(),
            period: 0,
            seconds_remaining: 0,
        }
    }

    fn get_state(&self, player: ParticipantIndex) -> &ParticipantState {
        &self.participant_states[usize::from(player)]
    }

    /// Appends `event` at the current clock, and adds its points to the score and the last stint.
    fn record_event(&mut self, mut event: Event) {
        if event.made
            && let Some(side) = event.side
            && let Some(stint) = self.game.stints.last_mut()
        {
            self.score[side] += u16::from(event.value);
            stint.points[side] += u16::from(event.value);
            event.score = Some(self.score);
        }
        let events = &mut self.game.play_by_play.events;
        events.push(Event {
            number: events.len() as u32 + 1,
            period: self.period,
            clock: Clock(10 * self.seconds_remaining),
            ..event
        });
    }

    /// Advances the clock by a duration sampled from `seconds_range`, and returns whether time
    /// remains in the period.
    ///
    /// A new stint starts only here, so free throws after a substitution are attributed to the
    /// lineups at the time of the foul.
    fn advance_clock(&mut self, seconds_range: RangeInclusive<u16>) -> bool {
        let seconds = self
            .rng
            .random_range(seconds_range)
            .min(self.seconds_remaining);
        let participants = &self.game.play_by_play.participants;
        let players = self.lineups.map(|lineup| {
            let mut player_ids =
                lineup.map(|player| participants[usize::from(player)].id.unwrap_or_default());
            player_ids.sort_unstable();
            player_ids
        });
        match self.game.stints.last_mut() {
            Some(stint) if stint.period == self.period && stint.players == players => {
                stint.seconds += seconds;
            }
            _ => self.game.stints.push(TrueStint {
                period: self.period,
                seconds,
                players,
                points: HomeAway::default(),
            }),
        }
        for &player in self.lineups.home.iter().chain(&self.lineups.away) {
            self.participant_states[usize::from(player)].seconds_played += f64::from(seconds);
        }
        self.seconds_remaining -= seconds;
        self.seconds_remaining > 0
    }

    /// Samples a player other than `excluded` from the lineup of `side`, favoring higher ratings in
    /// `phase`.
    fn sample_player(
        &mut self,
        side: Side,
        phase: Phase,
        excluded: Option<ParticipantIndex>,
    ) -> ParticipantIndex {
        let priorities = self.lineups[side].map(|player| {
            let rating = self.get_state(player).ability[phase];
            (0.12 * rating + sample_normal(&mut self.rng, 1.0), player)
        });
        priorities
            .into_iter()
            .filter(|&(_, player)| Some(player) != excluded)
            .max_by(|left, right| left.0.total_cmp(&right.0))
            .map_or(0, |(_, player)| player)
    }

    /// Returns how many seconds `player` is below the target playing time. A player with five
    /// fouls gets a large negative value.
    fn compute_time_deficit(
        &self,
        side: Side,
        player: ParticipantIndex,
        elapsed_seconds: f64,
    ) -> i32 {
        let share = PLAYING_TIME_SHARES[usize::from(player - get_roster_range(side).start)];
        let state = self.get_state(player);
        (share * elapsed_seconds - state.seconds_played) as i32
            - 9000 * i32::from(state.foul_count >= 5)
    }

    /// Replaces the players furthest above their target playing time with those furthest below it.
    /// `free_throw_shooter` stays on the floor.
    fn make_substitutions(
        &mut self,
        subtype: EventSubtype,
        free_throw_shooter: Option<ParticipantIndex>,
    ) {
        let player_seconds: f64 = self
            .participant_states
            .iter()
            .map(|state| state.seconds_played)
            .sum();
        let elapsed_seconds = player_seconds / 10.0;
        let threshold_range = if subtype == EventSubtype::BetweenPeriods {
            1..120
        } else {
            130..330
        };
        for side in Side::BOTH {
            let mut ineligible: Vec<ParticipantIndex> = free_throw_shooter.into_iter().collect();
            for _ in 0..MAX_SUBSTITUTIONS_PER_STOPPAGE {
                let lineup = self.lineups[side];
                let compute_deficit = |&player: &ParticipantIndex| {
                    self.compute_time_deficit(side, player, elapsed_seconds)
                };
                let outgoing = lineup
                    .into_iter()
                    .filter(|player| !ineligible.contains(player))
                    .min_by_key(compute_deficit);
                let incoming = get_roster_range(side)
                    .filter(|player| !lineup.contains(player) && !ineligible.contains(player))
                    .max_by_key(compute_deficit);
                let Some((outgoing, incoming)) = outgoing.zip(incoming) else {
                    break;
                };
                let deficit_difference = compute_deficit(&incoming) - compute_deficit(&outgoing);
                if deficit_difference < self.rng.random_range(threshold_range.clone()) {
                    break;
                }
                self.lineups[side] =
                    lineup.map(|player| if player == outgoing { incoming } else { player });
                ineligible.extend([outgoing, incoming]);
                let players = [Some(outgoing), Some(incoming), None];
                self.record_event(Event {
                    subtype,
                    ..create_event(EventKind::Substitution, side, players)
                });
            }
        }
    }

    fn simulate_period(&mut self) {
        self.period += 1;
        let league = self.game.play_by_play.id.league();
        self.seconds_remaining = league.get_period_start_clock(self.period).0 / 10;
        self.make_substitutions(EventSubtype::BetweenPeriods, None);
        self.record_event(Event {
            kind: EventKind::PeriodStart,
            ..Event::default()
        });
        let mut offense = if self.rng.random() {
            Side::Home
        } else {
            Side::Away
        };
        if self.period == 1 || self.period > league.periods {
            let players = [
                self.lineups.home[0],
                self.lineups.away[0],
                self.lineups[offense][1],
            ];
            self.record_event(create_event(
                EventKind::JumpBall,
                offense,
                players.map(Some),
            ));
        }
        let first_possession_index = self.game.possessions.len();
        let mut seconds_range = FIRST_ATTEMPT_SECONDS;
        while self.advance_clock(seconds_range) {
            let stint_index = self.game.stints.len() - 1;
            let previous_score = self.score[offense];
            let next_offense = self.simulate_attempt(offense);
            let points = self.score[offense] - previous_score;
            match self.game.possessions[first_possession_index..].last_mut() {
                Some(possession) if possession.offense == offense => {
                    possession.stint_index = stint_index;
                    possession.points += points;
                }
                _ => self.game.possessions.push(TruePossession {
                    stint_index,
                    offense,
                    points,
                }),
            }
            seconds_range = if next_offense == offense {
                REPEAT_ATTEMPT_SECONDS
            } else {
                FIRST_ATTEMPT_SECONDS
            };
            offense = next_offense;
            if self.seconds_remaining == 0 {
                break;
            }
        }
        self.record_event(Event {
            kind: EventKind::PeriodEnd,
            score: Some(self.score),
            ..Event::default()
        });
    }

    /// Simulates one scoring attempt by `offense`, and returns the side that has the ball next.
    fn simulate_attempt(&mut self, offense: Side) -> Side {
        let defense = offense.opposite();
        let ball_handler = self.sample_player(offense, Phase::Offense, None);
        if self.rng.random_bool(0.004) {
            let offender = self.rng.random_range(get_roster_range(defense));
            self.record_event(Event {
                subtype: EventSubtype::Technical,
                ..create_event(EventKind::Foul, defense, [Some(offender), None, None])
            });
            self.simulate_free_throws(offense, ball_handler, 1, EventSubtype::Technical);
            return offense;
        }
        match self.rng.random_range(0..100) {
            0..7 => {
                let stealer = self.sample_player(defense, Phase::Defense, None);
                let players = [Some(ball_handler), Some(stealer), None];
                self.record_event(create_event(EventKind::Turnover, offense, players));
                defense
            }
            7..13 => {
                let players = [Some(ball_handler), None, None];
                self.record_event(create_event(EventKind::Turnover, offense, players));
                self.make_substitutions(EventSubtype::Ordinary, None);
                defense
            }
            13..23 => self.simulate_shooting_foul(offense, ball_handler, 2),
            _ => self.simulate_shot(offense, ball_handler),
        }
    }

    fn sum_lineup_ratings(&self, side: Side, phase: Phase) -> f64 {
        self.lineups[side]
            .iter()
            .map(|&player| self.get_state(player).ability[phase])
            .sum()
    }

    /// Simulates a field-goal attempt, and returns the side that has the ball next.
    fn simulate_shot(&mut self, offense: Side, shooter: ParticipantIndex) -> Side {
        let defense = offense.opposite();
        let home_advantage = if offense == Side::Home {
            HOME_ADVANTAGE
        } else {
            0.0
        };
        let rating_difference = self.sum_lineup_ratings(offense, Phase::Offense)
            - self.sum_lineup_ratings(defense, Phase::Defense)
            + home_advantage;
        let (value, base_probability) = if self.rng.random_bool(0.36) {
            (3, 0.355)
        } else {
            (2, 0.52)
        };
        let make_probability =
            base_probability + rating_difference / 100.0 / POINTS_PER_MAKE_PROBABILITY;
        let made = self.rng.random::<f64>() < make_probability;
        let assister = (made && self.rng.random_bool(0.58))
            .then(|| self.sample_player(offense, Phase::Offense, Some(shooter)));
        let blocker = (!made && self.rng.random_bool(0.1))
            .then(|| self.sample_player(defense, Phase::Defense, None));
        self.record_event(Event {
            value,
            made,
            ..create_event(EventKind::Shot, offense, [Some(shooter), assister, blocker])
        });
        if !made {
            return self.simulate_rebound(offense);
        }
        if self.rng.random_bool(0.06) {
            return self.simulate_shooting_foul(offense, shooter, 1);
        }
        if self.rng.random_bool(0.12) {
            self.record_event(create_event(EventKind::Timeout, defense, [None; 3]));
            self.make_substitutions(EventSubtype::Ordinary, None);
        }
        defense
    }

    /// Simulates a shooting foul and its free throws, and returns the side that has the ball next.
    fn simulate_shooting_foul(
        &mut self,
        offense: Side,
        shooter: ParticipantIndex,
        attempts: u8,
    ) -> Side {
        let defense = offense.opposite();
        // Fouls go mostly to the defender who has the fewest, so that no player fouls out.
        let noisy_foul_counts = self.lineups[defense].map(|player| {
            let noise = self.rng.random_range(0..3);
            (self.get_state(player).foul_count + noise, player)
        });
        let offender = noisy_foul_counts
            .into_iter()
            .min()
            .map_or(0, |(_, player)| player);
        self.participant_states[usize::from(offender)].foul_count += 1;
        self.record_event(Event {
            subtype: EventSubtype::Shooting,
            ..create_event(
                EventKind::Foul,
                defense,
                [Some(offender), Some(shooter), None],
            )
        });
        if self.simulate_free_throws(offense, shooter, attempts, EventSubtype::Ordinary) {
            defense
        } else {
            self.simulate_rebound(offense)
        }
    }

    /// Simulates a trip of `attempts` free throws, and returns whether the last one was made.
    fn simulate_free_throws(
        &mut self,
        side: Side,
        shooter: ParticipantIndex,
        attempts: u8,
        subtype: EventSubtype,
    ) -> bool {
        let mut made = false;
        for attempt in 1..=attempts {
            if attempt == attempts {
                self.make_substitutions(EventSubtype::Ordinary, Some(shooter));
            }
            made = self.rng.random_bool(0.77);
            self.record_event(Event {
                subtype,
                value: 1,
                made,
                attempt,
                attempts,
                ..create_event(EventKind::FreeThrow, side, [Some(shooter), None, None])
            });
            if !made && (attempt < attempts || subtype == EventSubtype::Technical) {
                self.record_event(Event {
                    subtype: EventSubtype::Placeholder,
                    ..create_event(EventKind::Rebound, side, [None; 3])
                });
            }
        }
        made
    }

    /// Simulates the rebound of a miss by `offense`, and returns the side that has the ball next.
    fn simulate_rebound(&mut self, offense: Side) -> Side {
        let side = if self.rng.random_bool(0.26) {
            offense
        } else {
            offense.opposite()
        };
        if self.advance_clock(1..=2) {
            let rebounder = self
                .rng
                .random_bool(0.93)
                .then(|| self.sample_player(side, Phase::Defense, None));
            self.record_event(create_event(
                EventKind::Rebound,
                side,
                [rebounder, None, None],
            ));
        }
        side
    }
}
