//! Splits a team's stints by which of some players are on the court.

use std::{collections::BTreeMap, ops::AddAssign};

use onfloor_core::{Game, PlayerId, Season, Side, Team};

use crate::team_games::TeamGames;

/// One sum for each combination of some players being on or off the court.
#[derive(Debug, Clone, PartialEq)]
pub struct OnOffSplit<T> {
    player_count: usize,
    /// Indexed by a bit mask of the players who are off the court, in which the first player is
    /// the most significant bit.
    sums: Vec<T>,
}

/// One entry of an [`OnOffSplit`].
#[derive(Debug, Clone, PartialEq)]
pub struct OnOffCombination<'a, T> {
    /// Whether each player is on the court.
    pub on: Vec<bool>,
    /// The sum over the stints with this combination.
    pub sum: &'a T,
    /// If the first player is on the court, the sum for the combination that differs only in that
    /// player being off.
    pub without_first: Option<&'a T>,
}

impl<T: Default + for<'t> AddAssign<&'t T>> OnOffSplit<T> {
    /// Creates a split of `player_count` players in which every sum is `T::default()`.
    pub fn new(player_count: usize) -> Self {
        Self {
            player_count,
            sums: (0..1 << player_count).map(|_| T::default()).collect(),
        }
    }

    /// Adds the sums of `other`, which must have the same number of players.
    pub fn merge(&mut self, other: &Self) {
        for (sum, other_sum) in self.sums.iter_mut().zip(&other.sums) {
            *sum += other_sum;
        }
    }
}

impl<T> OnOffSplit<T> {
    /// Iterates over the combinations, from all players on the court to all players off.
    pub fn iter_combinations(&self) -> impl Iterator<Item = OnOffCombination<'_, T>> {
        let first_player_bit = self.sums.len() / 2;
        self.sums
            .iter()
            .enumerate()
            .map(move |(off_mask, sum)| OnOffCombination {
                on: (0..self.player_count)
                    .rev()
                    .map(|bit| off_mask >> bit & 1 == 0)
                    .collect(),
                sum,
                without_first: self.sums.get(off_mask + first_player_bit),
            })
    }
}

impl TeamGames<'_> {
    /// Computes the on/off split of `players` for each season and team. `compute_by_stint` returns
    /// one value for each stint of a game, from the perspective of a side.
    pub fn compute_on_off<'s, T: Default + for<'t> AddAssign<&'t T>, Values: AsRef<[T]>>(
        &'s self,
        players: &[PlayerId],
        compute_by_stint: impl Fn(&'s Game, Side) -> Values,
    ) -> BTreeMap<(Season, Team), OnOffSplit<T>> {
        let mut splits = BTreeMap::new();
        for (game, side) in self.iter().filter(|(game, _)| !game.stints.is_empty()) {
            let split = splits
                .entry((game.season(), game.header.teams[side]))
                .or_insert_with(|| OnOffSplit::new(players.len()));
            for (stint, value) in game
                .stints
                .iter()
                .zip(compute_by_stint(game, side).as_ref())
            {
                let off_mask = players.iter().fold(0, |mask, id| {
                    2 * mask + usize::from(!stint.players[side].contains(id))
                });
                split.sums[off_mask] += value;
            }
        }
        splits
    }
}
