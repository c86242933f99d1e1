//! A solved game: its stints, possessions, players and plays.

use crate::{
    box_score::BoxScoreLine, clock::Clock, game_header::GameHeader, home_away::Side,
    official_record::OfficialPlayer, play::CountedPlay, player_id::PlayerId,
    possession::Possession, season::Season, stint::Stint,
};

/// One player's statistics in one game, computed from the play-by-play.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayerGame {
    /// The player's id.
    pub id: PlayerId,
    /// The player's side.
    pub side: Side,
    /// Whether the player started the first period.
    pub starter: bool,
    /// The total duration of the player's stints, in seconds.
    pub seconds: f64,
    /// The margin of `side` over the player's stints.
    pub plus_minus: i16,
    /// The player's box-score counts, including those of dropped periods.
    pub box_score: BoxScoreLine,
    /// The player's official statistics, if available.
    pub official: Option<OfficialPlayer>,
}

/// A game whose lineups and possessions have been solved.
#[derive(Debug, Clone, PartialEq)]
pub struct Game {
    /// The game's identity, provenance and audit result.
    pub header: GameHeader,
    /// The stints, in chronological order.
    pub stints: Vec<Stint>,
    /// The possessions, in chronological order.
    pub possessions: Vec<Possession>,
    /// The players' statistics, sorted by player id.
    pub players: Vec<PlayerGame>,
    /// The plays that make up [`Stint::counts`], in chronological order.
    pub plays: Vec<CountedPlay>,
}

impl Game {
    /// Returns the game's season.
    pub fn season(&self) -> Season {
        self.header.id.season()
    }

    /// Returns the statistics of `player_id`.
    pub fn get_player(&self, player_id: PlayerId) -> Option<&PlayerGame> {
        let index = self
            .players
            .binary_search_by_key(&player_id, |player| player.id)
            .ok()?;
        Some(&self.players[index])
    }

    /// Returns the distinct players in the lineups of `side`, sorted by id.
    pub fn collect_player_ids(&self, side: Side) -> Vec<PlayerId> {
        let mut player_ids = Vec::with_capacity(16);
        for player_id in self.stints.iter().flat_map(|stint| stint.players[side]) {
            if !player_ids.contains(&player_id) {
                player_ids.push(player_id);
            }
        }
        player_ids.sort_unstable();
        player_ids
    }

    /// Returns the distinct `(player, side)` pairs in stints of nonzero duration, in order of first
    /// appearance, for the players that satisfy `predicate`.
    pub fn collect_appearances(
        &self,
        predicate: impl Fn(PlayerId) -> bool,
    ) -> Vec<(PlayerId, Side)> {
        let mut appearances = Vec::new();
        for stint in self.stints.iter().filter(|stint| stint.seconds() > 0.0) {
            for side in Side::BOTH {
                for player_id in stint.players[side] {
                    if predicate(player_id) && !appearances.contains(&(player_id, side)) {
                        appearances.push((player_id, side));
                    }
                }
            }
        }
        appearances
    }

    /// Returns the period of `possession`.
    pub fn get_period(&self, possession: &Possession) -> u8 {
        self.stints[usize::from(possession.stint)].period
    }

    /// Returns whether `possession` starts in clutch time: in the last regulation period or in
    /// overtime, with at most five minutes remaining and a lead of at most five points.
    pub fn is_clutch(&self, possession: &Possession) -> bool {
        possession.lead.abs() <= 5
            && possession.start <= Clock::from_seconds(300.0)
            && self.get_period(possession) >= self.header.id.league().periods
    }

    /// Returns whether `possession` starts in garbage time.
    ///
    /// That requires the last regulation period, at most two starters on the floor, and a lead of
    /// at least 25 with 12 to 9 minutes remaining, 20 with 9 to 6, or 10 with 6 or fewer. The
    /// minutes are for a 48-minute game, and scale with the regulation length.
    pub fn is_garbage_time(&self, possession: &Possession) -> bool {
        if possession.lead.abs() < 10 {
            return false;
        }
        let league = self.header.id.league();
        let stint = &self.stints[usize::from(possession.stint)];
        let quarter_seconds = league.compute_regulation_minutes() * 15.0;
        let min_lead = match possession.start.seconds() / quarter_seconds {
            remaining_fraction if remaining_fraction > 1.0 => return false,
            remaining_fraction if remaining_fraction > 0.75 => 25,
            remaining_fraction if remaining_fraction > 0.5 => 20,
            _ => 10,
        };
        stint.period == league.periods
            && possession.lead.abs() >= min_lead
            && self.count_starters(stint) <= 2
    }

    /// Counts the starters of both sides in `stint`. Returns 0 if the first period was dropped.
    fn count_starters(&self, stint: &Stint) -> usize {
        let Some(first_stint) = self.stints.first().filter(|first| first.period == 1) else {
            return 0;
        };
        let count_for_side = |side: Side| {
            let starters = &first_stint.players[side];
            stint.players[side]
                .iter()
                .filter(|id| starters.contains(id))
                .count()
        };
        count_for_side(Side::Home) + count_for_side(Side::Away)
    }
}

/// Splits `games`, which must be sorted by season, into one slice for each season.
pub fn group_by_season<'a, 'g>(
    games: &'a [&'g Game],
) -> impl Iterator<Item = (Season, &'a [&'g Game])> {
    games
        .chunk_by(|left, right| left.season() == right.season())
        .map(|season_games| (season_games[0].season(), season_games))
}
