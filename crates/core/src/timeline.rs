//! Player shifts and the lead as functions of elapsed game time.

use std::cmp::Reverse;

use crate::{
    clock::Clock,
    game::{Game, PlayerGame},
    home_away::Side,
    league::League,
};

/// A made field goal or free throw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ScoringPlay {
    /// The period, starting from 1.
    pub period: u8,
    /// The time remaining in the period.
    pub clock: Clock,
    /// The side that scored.
    pub side: Side,
    /// The points scored.
    pub points: u8,
}

/// A player's uninterrupted time on the floor, which may span several periods.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shift {
    /// The start, in seconds since the opening tip.
    pub start_seconds: f64,
    /// The end, in seconds since the opening tip.
    pub end_seconds: f64,
    /// The points of the player's team during the shift, minus the opponent's.
    pub margin: i32,
}

impl League {
    /// Returns the seconds from the opening tip to `clock` in `period`.
    pub fn compute_elapsed_seconds(&self, period: u8, clock: Clock) -> f64 {
        self.compute_game_seconds(period) - clock.seconds()
    }

    /// Returns `(elapsed seconds, home lead)` after each of `scoring_plays`, in time order.
    pub fn compute_lead_timeline(&self, scoring_plays: &[ScoringPlay]) -> Vec<(f64, i32)> {
        // An event that was entered late is out of order but has the correct clock.
        let mut sorted_plays = scoring_plays.to_vec();
        sorted_plays.sort_by_key(|play| (play.period, Reverse(play.clock)));
        let mut timeline = Vec::with_capacity(sorted_plays.len());
        let mut home_lead = 0;
        for play in sorted_plays {
            home_lead += play.side.sign() as i32 * i32::from(play.points);
            timeline.push((
                self.compute_elapsed_seconds(play.period, play.clock),
                home_lead,
            ));
        }
        timeline
    }
}

impl Game {
    /// Returns the players of `side`: starters first, then by descending playing time.
    pub fn list_rotation(&self, side: Side) -> Vec<&PlayerGame> {
        let mut players: Vec<_> = self
            .players
            .iter()
            .filter(|player| player.side == side)
            .collect();
        players.sort_by_key(|player| (!player.starter, Reverse(player.seconds as i64)));
        players
    }

    /// Merges the consecutive stints of `player` into shifts, in time order.
    pub fn compute_shifts(&self, player: &PlayerGame) -> Vec<Shift> {
        let league = self.header.id.league();
        let mut shifts = Vec::<Shift>::new();
        for stint in &self.stints {
            if !stint.players[player.side].contains(&player.id) {
                continue;
            }
            let start_seconds = league.compute_elapsed_seconds(stint.period, stint.start);
            let end_seconds = league.compute_elapsed_seconds(stint.period, stint.end);
            let margin = stint.margin(player.side);
            match shifts
                .last_mut()
                .filter(|shift| shift.end_seconds == start_seconds)
            {
                Some(shift) => {
                    shift.end_seconds = end_seconds;
                    shift.margin += margin;
                }
                None => shifts.push(Shift {
                    start_seconds,
                    end_seconds,
                    margin,
                }),
            }
        }
        shifts
    }
}
