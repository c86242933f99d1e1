//! Games from the perspective of each of their teams.

use std::{borrow::Cow, sync::Arc};

use onfloor_core::{Game, PlayerId, Side, TeamTenures};
use rayon::prelude::*;

use crate::possession_filter::PossessionFilter;

/// A list of `(game, side)` pairs, in which each game has only the possessions selected for that
/// side.
pub struct TeamGames<'g> {
    entries: Vec<(Arc<Cow<'g, Game>>, Side)>,
    pub(crate) tenures: Arc<TeamTenures>,
}

impl<'g> TeamGames<'g> {
    /// Lists both sides of `games`, which must be sorted by season and then by id.
    ///
    /// Off-court filters support only `tracked_players`, because computing team tenures takes a
    /// pass over the games.
    pub fn new(games: &[&'g Game], tracked_players: &[PlayerId]) -> Self {
        let tenures = if tracked_players.is_empty() {
            TeamTenures::default()
        } else {
            TeamTenures::from_games(games, |id| tracked_players.contains(&id))
        };
        Self::with_tenures(games, tenures)
    }

    /// Lists both sides of `games`, and tracks the team tenures of every player.
    pub fn with_all_tenures(games: &[&'g Game]) -> Self {
        Self::with_tenures(games, TeamTenures::from_games(games, |_| true))
    }

    fn with_tenures(games: &[&'g Game], tenures: TeamTenures) -> Self {
        let entries = games.iter().flat_map(|&game| {
            let game = Arc::new(Cow::Borrowed(game));
            Side::BOTH.map(|side| (Arc::clone(&game), side))
        });
        Self {
            entries: entries.collect(),
            tenures: Arc::new(tenures),
        }
    }

    /// Iterates over the `(game, side)` pairs.
    pub fn iter(&self) -> impl Iterator<Item = (&Game, Side)> + Clone {
        self.entries.iter().map(|(game, side)| (&***game, *side))
    }

    /// Returns the pairs that match `predicate`.
    pub fn filter(&self, predicate: impl Fn(&Game, Side) -> bool) -> Self {
        let entries = self
            .entries
            .iter()
            .filter(|(game, side)| predicate(game, *side));
        Self {
            entries: entries.cloned().collect(),
            tenures: Arc::clone(&self.tenures),
        }
    }

    /// Returns the games of the first player's teams, except those played while any of `players`
    /// was with another team. A teammate who missed a whole season counts as on the roster.
    pub fn filter_by_tenure(&self, players: &[PlayerId]) -> Self {
        self.filter(|game, side| {
            let team = game.header.teams[side];
            players
                .first()
                .is_some_and(|&id| self.tenures.has_played_for(id, team, game.season()))
                && !players
                    .iter()
                    .any(|&id| self.tenures.is_off_roster(id, team, game))
        })
    }

    /// Returns the games in which all of `players` appeared for the side.
    pub fn filter_by_appearance(&self, players: &[PlayerId]) -> Self {
        self.filter(|game, side| {
            players.iter().all(|id| {
                game.stints
                    .iter()
                    .any(|stint| stint.players[side].contains(id))
            })
        })
    }

    /// Restricts each game to the possessions that match `filter` for its side.
    pub fn filter_possessions(mut self, filter: &PossessionFilter) -> Self {
        self.entries
            .retain(|(game, side)| filter.matches_game(game, *side));
        if !filter.splits_stints() && filter.periods.is_empty() {
            return self;
        }
        let entries_by_game = self
            .entries
            .par_chunk_by_mut(|left, right| Arc::ptr_eq(&left.0, &right.0));
        entries_by_game.for_each(|entries| {
            // With a symmetric lead both sides match the same possessions, and share one copy.
            let mut previous_result = None;
            for (game, side) in entries {
                *game = match previous_result {
                    Some(filtered_game) if !filter.has_asymmetric_lead() => filtered_game,
                    _ => Arc::new(Cow::Owned(filter.filter_for_side(game, *side))),
                };
                previous_result = Some(Arc::clone(game));
            }
        });
        self
    }
}
