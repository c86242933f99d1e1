//! Moving averages of the league's scoring, pace and box-score rates, which drift both between and
//! within seasons.

use onfloor_core::{BoxScoreLine, OffenseDefense, Side, Stat};
use serde::{Deserialize, Serialize};

use crate::{
    ewma::{Ewma, compute_decay_factor},
    features::FeatureVector,
    observation::{GameObservation, OffenseTotals},
};

// Half-lives, in league games. Scoring drifts quickly, and rarer events need larger samples.
const SCORING_HALF_LIFE: f64 = 150.0;
const BOX_SCORE_HALF_LIFE: f64 = 400.0;
const SHOOTING_HALF_LIFE: f64 = 600.0;
/// The points per 100 possessions added at home and subtracted away. Errors in it cancel over a
/// team's home and away games.
const VENUE_EFFECT: f64 = 1.2;

/// The share-weighted mean of the players in recent games.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct AveragePlayer {
    pub vectors: OffenseDefense<FeatureVector>,
    pub features: FeatureVector,
    weight: f64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct LeagueAverages {
    points_per_possession: Ewma,
    three_point_percentage: Ewma,
    pace: Ewma,
    relative_length: Ewma,
    /// One player's box-score counts per possession.
    box_score_rates: BoxScoreLine<Ewma>,
    /// The player whose rating is zero.
    average_player: AveragePlayer,
}

impl LeagueAverages {
    /// Decays every average by `game_count` league games.
    pub fn apply_decay(&mut self, game_count: f64) {
        let scoring_decay = compute_decay_factor(game_count, SCORING_HALF_LIFE);
        self.points_per_possession.apply_decay(scoring_decay);
        self.pace.apply_decay(scoring_decay);
        self.relative_length.apply_decay(scoring_decay);
        self.average_player.weight *= scoring_decay;
        self.three_point_percentage
            .apply_decay(compute_decay_factor(game_count, SHOOTING_HALF_LIFE));
        let box_score_decay = compute_decay_factor(game_count, BOX_SCORE_HALF_LIFE);
        for &stat in Stat::ALL {
            self.box_score_rates[stat].apply_decay(box_score_decay);
        }
    }

    pub fn add_game(&mut self, observation: &GameObservation<'_>) {
        let totals = observation.totals;
        self.points_per_possession
            .add_weighted(totals.points, totals.possessions);
        self.three_point_percentage
            .add_weighted(totals.threes_made, totals.threes_attempted);
        // The possession count of a game with a dropped period is incomplete.
        if observation.game.header.periods_dropped == 0 {
            self.pace.add_weighted(observation.get_pace(), 1.0);
            self.relative_length
                .add_weighted(observation.get_relative_length(), 1.0);
        }
        for player in observation
            .players
            .home
            .iter()
            .chain(&observation.players.away)
        {
            let Some(box_score) = player.box_score else {
                continue;
            };
            for &stat in Stat::ALL {
                self.box_score_rates[stat].add_weighted(box_score[stat].into(), player.possessions);
            }
        }
    }

    /// Adds a player to the average player, weighted by the projected `share` of one game.
    pub fn add_player(
        &mut self,
        share: f64,
        vectors: &OffenseDefense<FeatureVector>,
        features: &FeatureVector,
    ) {
        let average = &mut self.average_player;
        average.weight += share;
        let step_size = share / average.weight.max(f64::MIN_POSITIVE);
        for (means, values) in [
            (&mut average.vectors.offense, &vectors.offense),
            (&mut average.vectors.defense, &vectors.defense),
            (&mut average.features, features),
        ] {
            for (mean, value) in means.iter_mut().zip(values) {
                *mean += step_size * (value - *mean);
            }
        }
    }

    /// Returns the points per 100 possessions.
    pub fn get_scoring_rate(&self) -> f64 {
        100.0 * self.points_per_possession.mean()
    }

    /// Returns the points per 100 possessions of the home or the away `side`.
    pub fn get_venue_scoring_rate(&self, side: Side) -> f64 {
        self.get_scoring_rate() + side.sign() * VENUE_EFFECT
    }

    /// Returns one team's possessions in regulation time, or 0 before the first complete game.
    pub fn get_pace(&self) -> f64 {
        self.pace.mean()
    }

    /// Returns the mean game length as a multiple of regulation time.
    pub fn get_relative_length(&self) -> f64 {
        self.relative_length.mean()
    }

    /// Returns the three-point points in `totals` above those expected at the league's percentage.
    pub fn compute_three_point_luck(&self, totals: &OffenseTotals) -> f64 {
        3.0 * (totals.threes_made - self.three_point_percentage.mean() * totals.threes_attempted)
    }

    /// Returns `box_score` minus the counts of an average player in `possessions` possessions.
    pub fn compute_excess_counts(
        &self,
        box_score: &BoxScoreLine,
        possessions: f64,
    ) -> BoxScoreLine<f64> {
        BoxScoreLine::from_fn(|stat| {
            f64::from(box_score[stat]) - self.box_score_rates[stat].mean() * possessions
        })
    }

    pub fn average_player(&self) -> &AveragePlayer {
        &self.average_player
    }
}
