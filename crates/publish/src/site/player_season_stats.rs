//! Each player's statistics in one regular season: box score, on/off splits and two-player lineups.

use std::collections::BTreeMap;

use onfloor_core::{
    BoxScoreLine, Game, PlayerGame, PlayerId, PlayerRegistry, Season, Stat, Team,
    calendar::get_chronological_key,
};
use onfloor_model::{Estimate, Fit};
use onfloor_stats::{
    CombinationQuery, LineupFilter, LineupModel, LineupRanking, LineupSettings, NetRatingNoise,
    PlayerCombination, ShootingLuckModel, TeamGames, rank_combinations,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::percentiles::{EmpiricalDistribution, PercentileRank, compute_qualifying_minutes};

const MAX_PARTNERS: usize = 8;
const REBOUND_STATS: &[Stat] = &[Stat::Oreb, Stat::Dreb];

/// The label of a rate statistic, and the function that computes it.
type RateStatistic = (&'static str, fn(&BoxScoreTotals) -> f64);

const RATE_STATISTICS: [RateStatistic; 6] = [
    ("Points", |totals| {
        totals.compute_per_36_minutes(&[Stat::Points])
    }),
    ("True shooting, %", BoxScoreTotals::compute_true_shooting),
    ("Assists", |totals| {
        totals.compute_per_36_minutes(&[Stat::Ast])
    }),
    ("Rebounds", |totals| {
        totals.compute_per_36_minutes(REBOUND_STATS)
    }),
    ("Steals", |totals| {
        totals.compute_per_36_minutes(&[Stat::Stl])
    }),
    ("Blocks", |totals| {
        totals.compute_per_36_minutes(&[Stat::Blk])
    }),
];

#[derive(Debug, Clone, Default)]
struct BoxScoreTotals {
    game_count: u32,
    minutes: f64,
    box_score: BoxScoreLine<f64>,
}

impl BoxScoreTotals {
    fn add_game(&mut self, player: &PlayerGame) {
        self.game_count += 1;
        self.minutes += player.seconds / 60.0;
        self.box_score += &player.box_score;
    }

    fn sum_stats(&self, stats: &[Stat]) -> f64 {
        stats.iter().map(|&stat| self.box_score[stat]).sum()
    }

    fn compute_per_36_minutes(&self, stats: &[Stat]) -> f64 {
        36.0 * self.sum_stats(stats) / self.minutes
    }

    fn compute_per_game(&self, stats: &[Stat]) -> f64 {
        self.sum_stats(stats) / f64::from(self.game_count)
    }

    /// Returns the true shooting percentage. A free throw counts as 0.44 attempts, not 0.5, because
    /// and-ones and technicals use no attempt.
    fn compute_true_shooting(&self) -> f64 {
        let attempts = self.box_score[Stat::Fga] + 0.44 * self.box_score[Stat::Fta];
        50.0 * self.box_score[Stat::Points] / attempts
    }
}

#[derive(Default)]
struct PlayerTotals {
    season: BoxScoreTotals,
    /// In order of the player's first game for each team.
    by_team: Vec<(Team, BoxScoreTotals)>,
}

impl PlayerTotals {
    fn add_game(&mut self, team: Team, player: &PlayerGame) {
        let team_index = self
            .by_team
            .iter()
            .position(|&(other, _)| other == team)
            .unwrap_or_else(|| {
                self.by_team.push((team, BoxScoreTotals::default()));
                self.by_team.len() - 1
            });
        self.season.add_game(player);
        self.by_team[team_index].1.add_game(player);
    }
}

/// A player's statistics with one team. `points`, `rebounds` and `assists` are per game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TenureStats {
    pub team: Team,
    game_count: u32,
    pub minutes: f64,
    points: f64,
    rebounds: f64,
    assists: f64,
    minutes_off: f64,
    net_on: f64,
    net_off: f64,
    on_off_difference: Estimate,
    luck_adjusted_difference: f64,
}

/// The team's results with both a player and the teammate `id` on the floor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PartnerStats {
    id: PlayerId,
    name: String,
    team: Team,
    minutes: f64,
    net: f64,
    estimate: Estimate,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlayerSeasonStats {
    pub season: Season,
    pub tenures: Vec<TenureStats>,
    pub net: Option<Estimate>,
    offense: Option<Estimate>,
    defense: Option<Estimate>,
    percentiles: Vec<PercentileRank>,
    /// Sorted by descending `estimate`.
    pub partners: Vec<PartnerStats>,
}

/// The games of a regular season, with the fit and the model that estimate its lineups.
pub struct SeasonLineups<'a> {
    games: &'a [&'a Game],
    fit: &'a Fit,
    lineup_model: LineupModel<'a>,
    pub team_games: TeamGames<'a>,
    pub qualifying_minutes: u32,
}

impl<'a> SeasonLineups<'a> {
    pub fn new(games: &'a [&'a Game], fit: &'a Fit, settings: &'a LineupSettings) -> Self {
        Self {
            games,
            fit,
            lineup_model: LineupModel::new(fit, games, settings),
            team_games: TeamGames::with_all_tenures(games),
            qualifying_minutes: compute_qualifying_minutes(fit),
        }
    }

    pub fn rank_combinations(&self, query: &CombinationQuery) -> Vec<PlayerCombination> {
        rank_combinations(&[(&self.lineup_model, &self.team_games)], query)
    }

    /// Returns the statistics of every player who has playing time. `has_plays` is whether the
    /// games were loaded with their plays, which the luck adjustment needs.
    pub fn compute_player_stats(
        &self,
        players: &PlayerRegistry,
        has_plays: bool,
    ) -> BTreeMap<PlayerId, PlayerSeasonStats> {
        let totals_by_player = self.sum_box_scores();
        let partners = self.find_best_partners(players);
        let luck_model = ShootingLuckModel::new(self.games);
        let noise = NetRatingNoise::from_games(self.games, has_plays.then_some(&luck_model));
        // Stint totals are computed once for each team and game, and shared by the team's players.
        let stint_totals: FxHashMap<_, _> = self
            .team_games
            .iter()
            .map(|(game, side)| {
                (
                    (&game.header.id, side),
                    luck_model.compute_stint_totals(game, side),
                )
            })
            .collect();
        let distributions = RATE_STATISTICS.map(|(_, compute_rate)| {
            let qualified_totals = totals_by_player
                .values()
                .map(|totals| &totals.season)
                .filter(|totals| totals.minutes.round() >= self.qualifying_minutes.into());
            EmpiricalDistribution::new(qualified_totals.map(compute_rate))
        });

        let compute_stats = |id: PlayerId, totals: &PlayerTotals| {
            let season = self.games[0].season();
            let splits = self
                .team_games
                .filter_by_tenure(&[id])
                .compute_on_off(&[id], |game, side| &stint_totals[&(&game.header.id, side)]);
            let tenures = totals.by_team.iter().filter_map(|(team, team_totals)| {
                let combination = splits.get(&(season, *team))?.iter_combinations().next()?;
                let on_floor = combination.sum;
                let off_floor = combination.without_first?;
                Some(TenureStats {
                    team: *team,
                    game_count: team_totals.game_count,
                    minutes: team_totals.minutes,
                    points: team_totals.compute_per_game(&[Stat::Points]),
                    rebounds: team_totals.compute_per_game(REBOUND_STATS),
                    assists: team_totals.compute_per_game(&[Stat::Ast]),
                    minutes_off: off_floor.totals.minutes(),
                    net_on: on_floor.totals.compute_net_rating(),
                    net_off: off_floor.totals.compute_net_rating(),
                    on_off_difference: noise
                        .estimate_net(on_floor)
                        .subtract(noise.estimate_net(off_floor)),
                    luck_adjusted_difference: noise
                        .estimate_luck_adjusted_net(on_floor)
                        .subtract(noise.estimate_luck_adjusted_net(off_floor))
                        .mean,
                })
            });
            let percentiles = RATE_STATISTICS.iter().zip(&distributions).filter_map(
                |((label, compute_rate), distribution)| {
                    distribution.compute_percentile(label, compute_rate(&totals.season))
                },
            );
            let rating = self.fit.find_rating(id);
            PlayerSeasonStats {
                season,
                tenures: tenures.collect(),
                net: rating.and_then(|rating| rating.net),
                offense: rating.and_then(|rating| rating.offense),
                defense: rating.and_then(|rating| rating.defense),
                percentiles: percentiles.collect(),
                partners: partners.get(&id).cloned().unwrap_or_default(),
            }
        };
        totals_by_player
            .par_iter()
            .map(|(&id, totals)| (id, compute_stats(id, totals)))
            .collect()
    }

    fn sum_box_scores(&self) -> BTreeMap<PlayerId, PlayerTotals> {
        let mut games = self.games.to_vec();
        games.sort_by_key(|game| get_chronological_key(&game.header));
        let mut totals = BTreeMap::<PlayerId, PlayerTotals>::new();
        for game in games {
            for player in game.players.iter().filter(|player| player.seconds != 0.0) {
                let team = game.header.teams[player.side];
                totals.entry(player.id).or_default().add_game(team, player);
            }
        }
        totals
    }

    /// Returns each player's best teammates, among the pairs that have `qualifying_minutes`.
    fn find_best_partners(
        &self,
        players: &PlayerRegistry,
    ) -> BTreeMap<PlayerId, Vec<PartnerStats>> {
        let query = CombinationQuery {
            filter: LineupFilter::default(),
            size: 2,
            min_minutes: self.qualifying_minutes.into(),
            ranking: LineupRanking::Estimate,
            limit: usize::MAX,
        };
        let mut partners_by_player = BTreeMap::<PlayerId, Vec<PartnerStats>>::new();
        for pair in self.rank_combinations(&query) {
            let ids = &pair.players;
            for (player_id, partner_id) in [(ids[0], ids[1]), (ids[1], ids[0])] {
                let partners = partners_by_player.entry(player_id).or_default();
                if partners.len() < MAX_PARTNERS {
                    partners.push(PartnerStats {
                        id: partner_id,
                        name: players.get_display_name(partner_id),
                        team: pair.team,
                        minutes: pair.totals.minutes(),
                        net: pair.totals.compute_net_rating(),
                        estimate: pair.estimate,
                    });
                }
            }
        }
        partners_by_player
    }
}
