//! How much of a season is stored, and how well it agrees with the official record.

use std::collections::BTreeSet;

use onfloor_core::{AuditStatus, Game, GameId, OfficialGame, PlayerGame, Side, Stat};

/// The largest accepted difference from an official playing time that is given in seconds.
const EXACT_MINUTES_TOLERANCE_SECONDS: f64 = 5.0;
/// The largest accepted difference from an official playing time that is rounded to minutes.
const ROUNDED_MINUTES_TOLERANCE_SECONDS: f64 = 35.0;

/// How often a computed statistic equals the official value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Agreement {
    /// The number of player-games in which the two values match.
    pub match_count: usize,
    /// The number of player-games that have an official value.
    pub compared_count: usize,
}

impl Agreement {
    /// Returns the percentage of comparisons that match, or NaN if `compared_count` is 0.
    pub fn to_percent(self) -> f64 {
        100.0 * self.match_count as f64 / self.compared_count as f64
    }

    /// Counts one player-game. `is_match` is `None` if it has no official value.
    fn record_comparison(&mut self, is_match: Option<bool>) {
        self.match_count += usize::from(is_match == Some(true));
        self.compared_count += usize::from(is_match.is_some());
    }
}

/// The aggregated audit results of a set of games.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Coverage {
    /// The number of games known to have been played, whether stored or missing.
    pub expected_game_count: usize,
    /// The games that the official record lists as played and that are not stored.
    pub missing_games: Vec<GameId>,
    /// The number of stored games that are accepted, repaired, partial and rejected, in that order.
    pub counts_by_status: [usize; 4],
    /// The number of games with stints in every period.
    pub resolved_game_count: usize,
    /// The number of periods without stints.
    pub periods_dropped: usize,
    /// The total duration of the stored games.
    pub seconds: f64,
    /// The part of `seconds` that is in no stint.
    pub seconds_lost: f64,
    /// The total absolute difference between stint points and final scores.
    pub points_lost: u64,
    /// How often a player's plus-minus equals the official value, in resolved games.
    pub plus_minus: Agreement,
    /// How often a player's plus-minus equals the official value, in all games. A dropped period
    /// lowers it.
    pub plus_minus_all: Agreement,
    /// How often a player's playing time is within 5 seconds of the official value, after
    /// allowing for its rounding, in resolved games.
    pub minutes: Agreement,
    /// How often a player's box score equals the official one in every official statistic, in
    /// games that are not rejected.
    pub box_lines: Agreement,
}

impl Coverage {
    /// Computes the coverage of `games`, which must be loaded with their players.
    /// `official_games` must be of the same seasons and season types.
    pub fn from_games<'a>(
        games: &[&Game],
        official_games: impl IntoIterator<Item = &'a OfficialGame>,
    ) -> Self {
        let stored_ids: BTreeSet<&GameId> = games.iter().map(|game| &game.header.id).collect();
        let missing_games: Vec<GameId> = official_games
            .into_iter()
            .filter(|game| game.is_played() && !stored_ids.contains(&game.id))
            .map(|game| game.id.clone())
            .collect();
        let mut coverage = Self {
            expected_game_count: games.len() + missing_games.len(),
            missing_games,
            ..Self::default()
        };
        for game in games {
            coverage.add_game(game);
        }
        coverage
    }

    /// Returns the fraction of the expected games' playing time that is in stints.
    pub fn compute_time_share(&self) -> f64 {
        let stored_count = self.expected_game_count - self.missing_games.len();
        if stored_count == 0 {
            return 0.0;
        }
        (1.0 - self.seconds_lost / self.seconds) * stored_count as f64
            / self.expected_game_count as f64
    }

    fn add_game(&mut self, game: &Game) {
        let header = &game.header;
        self.counts_by_status[header.status as usize] += 1;
        self.periods_dropped += usize::from(header.periods_dropped);
        self.seconds += header.seconds;
        self.seconds_lost += header.seconds_lost;
        self.points_lost += u64::from(header.points_lost);
        let is_rejected = header.status == AuditStatus::Rejected;
        let is_resolved = header.periods_dropped == 0 && !is_rejected;
        self.resolved_game_count += usize::from(is_resolved);
        let includes_plus_minus = has_consistent_official_plus_minus(game);
        for player in &game.players {
            let plus_minus_match = compare_plus_minus(player).filter(|_| includes_plus_minus);
            self.plus_minus_all.record_comparison(plus_minus_match);
            if is_resolved {
                self.plus_minus.record_comparison(plus_minus_match);
                self.minutes.record_comparison(compare_minutes(player));
            }
            if !is_rejected {
                self.box_lines.record_comparison(compare_box_score(player));
            }
        }
    }
}

fn compare_plus_minus(player: &PlayerGame) -> Option<bool> {
    Some(player.official.as_ref()?.plus_minus? == player.plus_minus)
}

fn compare_minutes(player: &PlayerGame) -> Option<bool> {
    let minutes = player.official.as_ref()?.minutes?;
    let tolerance = if minutes.rounded {
        ROUNDED_MINUTES_TOLERANCE_SECONDS
    } else {
        EXACT_MINUTES_TOLERANCE_SECONDS
    };
    Some((minutes.seconds() - player.seconds).abs() <= tolerance)
}

fn compare_box_score(player: &PlayerGame) -> Option<bool> {
    let official = player.official.as_ref()?;
    Stat::ALL
        .iter()
        .filter_map(|&stat| Some(official.box_score[stat]? == player.box_score[stat]))
        .reduce(|all_match, is_match| all_match && is_match)
}

/// Returns whether each team's official plus-minus values sum to 5 times its margin. Some
/// official box scores violate this identity.
fn has_consistent_official_plus_minus(game: &Game) -> bool {
    let score = game.header.score;
    Side::BOTH.into_iter().all(|side| {
        let total: i32 = game
            .players
            .iter()
            .filter(|player| player.side == side)
            .filter_map(|player| player.official.as_ref()?.plus_minus)
            .map(i32::from)
            .sum();
        total == 5 * (i32::from(score[side]) - i32::from(score[side.opposite()]))
    })
}
