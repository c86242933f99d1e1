//! Estimates a lineup's net rating by shrinking its results toward its players' ratings.
//!
//! A lineup's true net rating is the sum of its players' ratings plus a normally distributed
//! interaction term. Coaches give more minutes to lineups with a positive interaction, so the mean
//! of that term increases with usage. The observed net rating, adjusted for opponents and venue,
//! measures the true one with a variance that decreases with possessions. A combination of fewer
//! than five players is the possession-weighted mean of the lineups that contain it.
//!
//! Better players play more, so the league's average lineup is above a model's zero. Ratings are
//! therefore centered here on their possession-weighted league mean.

use onfloor_core::{Game, Lineup, PlayerId, Side, Stint, Team};
use onfloor_model::{Estimate, Fit};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    lineup_filter::LineupFilter,
    team_games::TeamGames,
    totals::StintTotals,
    usage::LineupUsage,
    variance::{PossessionVariance, ScoringMoments},
};

/// The prior of a lineup's interaction term, in points per 100 possessions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineupSettings {
    /// The standard deviation of a lineup's true net rating around the sum of its players' ratings.
    #[serde(rename = "fit_sd")]
    pub interaction_sd: f64,
    /// The increase in the interaction term's mean per unit of the log of a lineup's possessions.
    pub usage_effect: f64,
}

/// The results and the shrunken net rating of one lineup of one team.
#[derive(Debug, Clone)]
pub(crate) struct LineupStats {
    pub team: Team,
    pub players: Lineup,
    pub totals: StintTotals,
    /// The sum of the opposing lineup's net rating over all possessions.
    opposition_sum: f64,
    /// The possessions played at home minus those played away.
    venue_sum: f64,
    /// The sum of the players' centered ratings.
    prior_mean: f64,
    /// The net rating after shrinkage.
    pub posterior_mean: f64,
    /// The weight of the observed net rating in `posterior_mean`.
    observation_weight: f64,
}

impl LineupStats {
    /// Returns the number of offensive plus defensive possessions.
    pub fn possession_count(&self) -> f64 {
        f64::from(self.totals.possessions.offense + self.totals.possessions.defense)
    }
}

/// A net rating against average opponents at a neutral site, with the terms of its variance.
#[derive(Debug, Clone, Default)]
pub struct LineupStrength {
    /// The net rating from the players' ratings alone.
    pub prior: f64,
    /// The net rating after shrinkage.
    pub mean: f64,
    /// The mean net rating of the opposing lineups.
    pub opposition: f64,
    /// The weight of each player's rating in `mean`.
    player_weights: Vec<(PlayerId, f64)>,
    /// The variance that is independent of the players' ratings.
    interaction_variance: f64,
}

impl LineupStrength {
    /// Returns `self - other`. The rating errors of players who are in both cancel.
    pub fn subtract(mut self, other: &Self) -> Self {
        self.prior -= other.prior;
        self.mean -= other.mean;
        self.interaction_variance += other.interaction_variance;
        self.player_weights.extend(
            other
                .player_weights
                .iter()
                .map(|&(id, weight)| (id, -weight)),
        );
        self
    }
}

/// The shrinkage estimator of lineup net ratings, based on one [`Fit`].
pub struct LineupModel<'a> {
    fit: &'a Fit,
    /// Each player's net rating per 100 possessions.
    net_ratings: FxHashMap<PlayerId, f64>,
    /// The possession-weighted mean of `net_ratings`.
    league_mean: f64,
    /// The covariance of the league mean with each of the fit's ratings, in the fit's unit.
    league_covariances: Vec<f64>,
    /// The variance of the league mean, in the fit's unit.
    league_variance: f64,
    /// The factor from the fit's unit to points per 100 possessions.
    unit_factor: f64,
    /// The home advantage in net rating.
    pub home_edge: f64,
    pub(crate) possession_variance: PossessionVariance,
    interaction_variance: f64,
    usage: LineupUsage,
    usage_effect: f64,
}

impl<'a> LineupModel<'a> {
    /// Creates the estimator. `fit` must include its covariance. `games` provide the pace, the
    /// lineup usage and the variance of a possession.
    pub fn new(fit: &'a Fit, games: &[&Game], settings: &LineupSettings) -> Self {
        let sum_stints = || {
            let stints = games.iter().flat_map(|game| &game.stints);
            let seconds: f64 = stints.map(Stint::seconds).sum();
            (ScoringMoments::from_games(games), seconds)
        };
        let ((moments, seconds), usage) =
            rayon::join(sum_stints, || LineupUsage::from_games(games));
        // One team's possessions per minute.
        let pace = moments.possessions.max(1.0) / 2.0 / seconds * 60.0;
        let unit_factor = fit.unit.compute_per_hundred_factor(pace);
        let net_ratings: FxHashMap<_, _> = fit
            .ratings
            .iter()
            .map(|rating| (rating.id, unit_factor * rating.effects.net()))
            .collect();

        let shares = usage.compute_player_shares();
        let league_mean = shares
            .iter()
            .filter_map(|(id, share)| Some(share * net_ratings.get(id)?))
            .sum();
        let league_weights = fit.to_index_weights(shares);
        let league_covariances: Vec<f64> = (0..fit.ratings.len())
            .map(|index| {
                fit.covariance
                    .compute_covariance_with_sum(index, &league_weights)
            })
            .collect();
        let league_variance = league_weights
            .iter()
            .map(|&(index, weight)| weight * league_covariances[index])
            .sum();
        Self {
            fit,
            net_ratings,
            league_mean,
            league_covariances,
            league_variance,
            unit_factor,
            home_edge: unit_factor * fit.home_edge(),
            possession_variance: moments.compute_variance(),
            interaction_variance: settings.interaction_sd.powi(2),
            usage,
            usage_effect: settings.usage_effect,
        }
    }

    /// Computes the strength of exactly `players`. Their results in `team_games` count only if
    /// they are a full lineup that has played.
    pub fn compute_players_strength(
        &self,
        team_games: &TeamGames<'_>,
        players: &[PlayerId],
    ) -> LineupStrength {
        if players.len() == 5 {
            let filter = LineupFilter {
                on: players.to_vec(),
                ..LineupFilter::default()
            };
            let lineups = self.collect_lineups(team_games, &filter);
            if !lineups.is_empty() {
                return self.compute_mean_strength(lineups.iter());
            }
        }
        self.compute_prior_strength(players)
    }

    /// Computes the mean strength and the totals of the lineups that match `filter`. If none does,
    /// the strength is that of the `filter.on` players' ratings alone.
    pub fn compute_filtered_strength(
        &self,
        team_games: &TeamGames<'_>,
        filter: &LineupFilter,
    ) -> (LineupStrength, StintTotals) {
        let lineups = self.collect_lineups(team_games, filter);
        let strength = if lineups.is_empty() {
            self.compute_prior_strength(&filter.on)
        } else {
            self.compute_mean_strength(lineups.iter())
        };
        (strength, filter.compute_totals(team_games))
    }

    /// Estimates the net rating of `strength`, with its interval.
    pub fn estimate_net(&self, strength: &LineupStrength) -> Estimate {
        // Var(w·x − k·mean) = Var(w·x) − 2k Cov(w·x, mean) + k² Var(mean), where w sums to k.
        let weight_sum: f64 = strength
            .player_weights
            .iter()
            .map(|(_, weight)| weight)
            .sum();
        let weights = self
            .fit
            .to_index_weights(strength.player_weights.iter().copied());
        let league_covariance: f64 = weights
            .iter()
            .map(|&(index, weight)| weight * self.league_covariances[index])
            .sum();
        let centered_variance = self.fit.covariance.compute_variance(&weights)
            - 2.0 * weight_sum * league_covariance
            + weight_sum * weight_sum * self.league_variance;
        let rating_variance = self.unit_factor * self.unit_factor * centered_variance.max(0.0);
        let sd = (rating_variance + strength.interaction_variance).sqrt();
        Estimate::from_normal(strength.mean, sd)
    }

    /// Collects the lineups that match `filter`, ordered by team and then by first appearance.
    pub(crate) fn collect_lineups(
        &self,
        team_games: &TeamGames<'_>,
        filter: &LineupFilter,
    ) -> Vec<LineupStats> {
        filter
            .group_games_by_team(team_games)
            .into_par_iter()
            .flat_map_iter(|(team, games)| self.collect_team_lineups(team, &games, filter))
            .collect()
    }

    /// Computes the possession-weighted mean strength of `lineups`.
    pub(crate) fn compute_mean_strength<'l>(
        &self,
        lineups: impl Iterator<Item = &'l LineupStats> + Clone,
    ) -> LineupStrength {
        let possession_count: f64 = lineups.clone().map(LineupStats::possession_count).sum();
        let lineup_count = lineups.clone().count() as f64;
        let opposition_sum: f64 = lineups.clone().map(|lineup| lineup.opposition_sum).sum();
        let mut strength = LineupStrength {
            opposition: opposition_sum / possession_count,
            ..LineupStrength::default()
        };
        for lineup in lineups {
            let share = if possession_count > 0.0 {
                lineup.possession_count() / possession_count
            } else {
                1.0 / lineup_count
            };
            let prior_weight = 1.0 - lineup.observation_weight;
            strength.prior += share * lineup.prior_mean;
            strength.mean += share * lineup.posterior_mean;
            strength.interaction_variance +=
                share * share * prior_weight * self.interaction_variance;
            let weights = &mut strength.player_weights;
            for id in lineup.players {
                match weights.iter_mut().find(|(other_id, _)| *other_id == id) {
                    Some((_, weight)) => *weight += share * prior_weight,
                    None => weights.push((id, share * prior_weight)),
                }
            }
        }
        strength
    }

    /// Computes the strength of `players` from their ratings alone.
    fn compute_prior_strength(&self, players: &[PlayerId]) -> LineupStrength {
        let rating_sum = self.sum_centered_ratings(players);
        let interaction_variance = if players.len() == 5 {
            self.interaction_variance
        } else {
            0.0
        };
        LineupStrength {
            prior: rating_sum,
            mean: rating_sum,
            opposition: f64::NAN,
            player_weights: players.iter().map(|&id| (id, 1.0)).collect(),
            interaction_variance,
        }
    }

    /// Sums the net ratings of `players`, each centered on the league mean.
    fn sum_centered_ratings(&self, players: &[PlayerId]) -> f64 {
        players
            .iter()
            .map(|id| self.net_ratings.get(id).unwrap_or(&0.0) - self.league_mean)
            .sum()
    }

    fn collect_team_lineups(
        &self,
        team: Team,
        games: &[(&Game, Side)],
        filter: &LineupFilter,
    ) -> Vec<LineupStats> {
        let mut lineups = Vec::new();
        let mut index_by_lineup = FxHashMap::default();
        for &(game, side) in games {
            for stint in &game.stints {
                if !filter.matches_stint(stint, side) {
                    continue;
                }
                let players = stint.players[side];
                let index = *index_by_lineup.entry(players).or_insert_with(|| {
                    lineups.push(LineupStats {
                        team,
                        players,
                        totals: StintTotals::default(),
                        opposition_sum: 0.0,
                        venue_sum: 0.0,
                        prior_mean: self.sum_centered_ratings(&players),
                        posterior_mean: 0.0,
                        observation_weight: 0.0,
                    });
                    lineups.len() - 1
                });
                let possessions = f64::from(stint.possessions.home + stint.possessions.away);
                let opposition = self.sum_centered_ratings(&stint.players[side.opposite()]);
                let lineup = &mut lineups[index];
                lineup.totals.add_stint(stint, side);
                lineup.opposition_sum += possessions * opposition;
                lineup.venue_sum += possessions * side.sign();
            }
        }
        for lineup in &mut lineups {
            self.apply_shrinkage(lineup);
        }
        lineups
    }

    /// Moves `lineup` from its prior toward its observed net rating by τ² / (τ² + v), where τ² is
    /// the interaction variance and v is the sampling variance of the observation.
    fn apply_shrinkage(&self, lineup: &mut LineupStats) {
        let log_usage = self.usage.compute_log_usage(lineup.team, &lineup.players);
        lineup.posterior_mean = lineup.prior_mean + self.usage_effect * log_usage;
        // The observed net rating, adjusted to average opponents and a neutral site.
        let adjusted_net = lineup.totals.compute_net_rating()
            + (lineup.opposition_sum - self.home_edge * lineup.venue_sum)
                / lineup.possession_count();
        let sampling_variance = self
            .possession_variance
            .compute_net_variance(&lineup.totals);
        let weight = self.interaction_variance / (self.interaction_variance + sampling_variance);
        if (adjusted_net + weight).is_finite() {
            lineup.observation_weight = weight;
            lineup.posterior_mean += weight * (adjusted_net - lineup.posterior_mean);
        }
    }
}
