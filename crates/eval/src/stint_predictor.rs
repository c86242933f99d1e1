//! Predicts stints from a fit: selects the stints that a protocol includes, and substitutes the
//! replacement rating for unrated players. No prediction reads a score.

use std::collections::BTreeMap;

use onfloor_core::{
    Game, HomeAway, Lineup, OffenseDefense, Phase, PlayerId, Season, Side, Stint, Team,
};
use onfloor_model::{Fit, RatingLookup, ScoringFunction};
use rustc_hash::FxHashMap;

use crate::{
    outcomes::{GameOutcome, PredictionPair, SeasonPredictions, TeamOutcome},
    protocol::Protocol,
    training_stats::{HOME_EDGE, TrainingStats},
};

/// The net rating of an unrated player, in points per 100 possessions.
pub const REPLACEMENT_RATING: f64 = -2.0;
/// Except under protocol `known`, a player with fewer offensive possessions since the start of the
/// previous season is unrated.
const MIN_RATED_POSSESSIONS: u32 = 500;

/// A fit, with the protocol and training statistics under which it predicts.
pub(crate) struct StintPredictor<'a> {
    pub fit: &'a Fit,
    pub stats: &'a TrainingStats,
    pub protocol: Protocol,
    pub scale: f64,
    /// Whether ratings are also used below [`MIN_RATED_POSSESSIONS`].
    pub rates_all_players: bool,
}

/// The sums of a team or a lineup over the predicted stints.
#[derive(Default)]
struct StintSums {
    possessions: OffenseDefense<f64>,
    /// Points scored and allowed.
    points: OffenseDefense<PredictionPair>,
    /// Each player's possessions during the team's offense and defense: positive for its own
    /// players and negative for opponents.
    signed_possessions: FxHashMap<PlayerId, OffenseDefense<f64>>,
}

impl StintSums {
    fn add_points(&mut self, stint: &Stint, side: Side, points: HomeAway<PredictionPair>) {
        for phase in Phase::BOTH {
            let offense_side = phase.get_offense_side(side);
            self.possessions[phase] += f64::from(stint.possessions[offense_side]);
            self.points[phase].predicted += points[offense_side].predicted;
            self.points[phase].actual += points[offense_side].actual;
        }
    }

    fn add_players(&mut self, stint: &Stint, side: Side) {
        let possessions = OffenseDefense::from_fn(|phase| {
            f64::from(stint.possessions[phase.get_offense_side(side)])
        });
        for (lineup, sign) in [
            (stint.players[side], 1.0),
            (stint.players[side.opposite()], -1.0),
        ] {
            for id in lineup {
                let sums = self.signed_possessions.entry(id).or_default();
                *sums = OffenseDefense::from_fn(|phase| sums[phase] + sign * possessions[phase]);
            }
        }
    }
}

/// Returns each side's points in each stint, attributed to the stint in which a possession ends.
fn sum_points_by_stint(game: &Game) -> Vec<HomeAway<f64>> {
    let mut points = vec![HomeAway::default(); game.stints.len()];
    for possession in &game.possessions {
        points[usize::from(possession.stint)][possession.offense] += f64::from(possession.points);
    }
    points
}

impl StintPredictor<'_> {
    /// Looks up player `id` in the fit, after applying [`MIN_RATED_POSSESSIONS`].
    pub fn lookup_rating(&self, id: PlayerId) -> RatingLookup {
        let is_eligible = self.protocol == Protocol::Known
            || self.rates_all_players
            || self.stats.count_possessions(id) >= MIN_RATED_POSSESSIONS;
        if is_eligible {
            self.fit.lookup_rating(id)
        } else {
            RatingLookup::Unrated
        }
    }

    /// Returns whether points come from the fit's scoring function, as opposed to net ratings.
    fn uses_scoring_function(&self) -> bool {
        self.protocol == Protocol::Known
            && !matches!(self.fit.scoring, ScoringFunction::Margin { .. })
    }

    /// Returns `scale`, times the conversion to points per 100 possessions if that is required.
    fn compute_rating_factor(&self) -> f64 {
        if self.uses_scoring_function() {
            self.scale
        } else {
            self.scale * self.fit.unit.compute_per_hundred_factor(self.stats.pace)
        }
    }

    /// Returns the scaled rating of player `id`, or the scaled replacement rating.
    pub fn compute_effects(&self, id: PlayerId) -> OffenseDefense<f64> {
        match self.lookup_rating(id) {
            RatingLookup::Rated(effects) | RatingLookup::Unseen { effects, .. } => {
                effects.map(|effect| effect * self.compute_rating_factor())
            }
            RatingLookup::Unrated => OffenseDefense::from_net(self.scale * REPLACEMENT_RATING),
        }
    }

    fn is_predicted(&self, stint: &Stint) -> bool {
        let mut player_ids = stint.players.home.iter().chain(&stint.players.away);
        self.protocol == Protocol::All
            || player_ids.all(|&id| self.stats.has_played_both_phases(id))
    }

    /// Returns the expected points of `side` in `stint`. A margin from net ratings is divided
    /// equally between offense and defense.
    fn predict_points(
        &self,
        stint: &Stint,
        side: Side,
        effects: &HomeAway<[OffenseDefense<f64>; 5]>,
    ) -> f64 {
        if self.uses_scoring_function()
            && let Some(points) = self.fit.scoring.predict_points(stint, side, effects)
        {
            return points;
        }
        let sum_net_ratings =
            |side: Side| effects[side].iter().map(|rating| rating.net()).sum::<f64>();
        let base_rate = if self.protocol == Protocol::Known {
            self.stats.scoring_rates[side]
        } else {
            self.stats.compute_mean_scoring_rate()
        };
        f64::from(stint.possessions[side]) / 100.0
            * ((sum_net_ratings(side) - sum_net_ratings(side.opposite())) / 2.0 + base_rate)
    }

    /// Predicts the stints of `games`, and aggregates them by team, by game and, if `by_lineup`, by
    /// lineup.
    pub fn predict_season(
        &self,
        candidate_name: &str,
        season: Season,
        games: &[&Game],
        by_lineup: bool,
    ) -> SeasonPredictions {
        let mut predictions = SeasonPredictions::new(candidate_name, season, self.scale);
        let mut sums = BTreeMap::<(Team, Option<Lineup>), StintSums>::new();
        let mut cached_ratings = FxHashMap::default();
        let mut rated_possessions = 0;
        for game in games {
            let teams = game.header.teams;
            let mut margin = PredictionPair {
                predicted: HOME_EDGE,
                actual: 0.0,
            };
            for (stint, actual_points) in game.stints.iter().zip(sum_points_by_stint(game)) {
                let possessions = u64::from(stint.possessions.home + stint.possessions.away);
                predictions.total_possessions += possessions;
                if !self.is_predicted(stint) {
                    continue;
                }
                predictions.predicted_possessions += possessions;
                let mut get_effects = |id| {
                    let (effects, is_rated) = *cached_ratings.entry(id).or_insert_with(|| {
                        let is_rated = self.fit.lookup_rating(id) != RatingLookup::Unrated;
                        (self.compute_effects(id), is_rated)
                    });
                    rated_possessions += possessions * u64::from(is_rated);
                    effects
                };
                let effects = stint.players.map(|lineup| lineup.map(&mut get_effects));
                let points = HomeAway::from_fn(|side| PredictionPair {
                    predicted: self.predict_points(stint, side, &effects),
                    actual: actual_points[side],
                });

                for side in Side::BOTH {
                    // The margin excludes the base rate, because unequal possession counts would
                    // leak the winner.
                    let base_points = f64::from(stint.possessions[side])
                        * self.stats.compute_mean_scoring_rate()
                        / 100.0;
                    margin.predicted += side.sign() * (points[side].predicted - base_points);
                    margin.actual += side.sign() * points[side].actual;

                    let team_sums = sums.entry((teams[side], None)).or_default();
                    team_sums.add_points(stint, side, points);
                    if !self.fit.covariance.is_empty() {
                        team_sums.add_players(stint, side);
                    }
                    if by_lineup {
                        let key = (teams[side], Some(stint.players[side]));
                        sums.entry(key).or_default().add_points(stint, side, points);
                    }
                }
            }
            if self.protocol == Protocol::All {
                predictions.games.push(GameOutcome {
                    id: game.header.id.clone(),
                    teams,
                    date: game.header.date,
                    margin,
                    probabilistic: None,
                });
            }
        }
        predictions.rated_share =
            rated_possessions as f64 / (10 * predictions.predicted_possessions.max(1)) as f64;
        (predictions.teams, predictions.lineups) = sums
            .iter()
            .filter(|(_, sums)| sums.possessions.offense > 0.0 && sums.possessions.defense > 0.0)
            .map(|(&(team, lineup), sums)| self.build_outcome(team, lineup, sums))
            .partition(|outcome| outcome.lineup.is_none());
        predictions
    }

    fn build_outcome(&self, team: Team, lineup: Option<Lineup>, sums: &StintSums) -> TeamOutcome {
        let rates = OffenseDefense::from_fn(|phase| {
            let per_100_factor = 100.0 / sums.possessions[phase];
            PredictionPair {
                predicted: sums.points[phase].predicted * per_100_factor,
                actual: sums.points[phase].actual * per_100_factor,
            }
        });
        TeamOutcome {
            team,
            lineup,
            possessions: sums.possessions.offense as u32,
            by_phase: self.uses_scoring_function().then_some(rates),
            net: PredictionPair {
                predicted: rates.offense.predicted - rates.defense.predicted,
                actual: rates.offense.actual - rates.defense.actual,
            },
            net_sd: (!sums.signed_possessions.is_empty()).then(|| self.compute_net_sd(sums)),
        }
    }

    /// A team's net rating is a weighted sum of player ratings, so its predictive variance is the
    /// variance of that sum plus the game noise.
    fn compute_net_sd(&self, sums: &StintSums) -> f64 {
        let OffenseDefense { offense, defense } = sums.possessions;
        let mut variance = 1e4 * self.stats.noise_variance / ((offense + defense) / 2.0);
        let mut rated_weights = Vec::new();
        for (&id, possessions) in &sums.signed_possessions {
            let weight = self.compute_rating_factor()
                * (possessions.offense / offense + possessions.defense / defense)
                / 2.0;
            match self.lookup_rating(id) {
                RatingLookup::Rated(_) => rated_weights.push((id, weight)),
                RatingLookup::Unseen { net_sd, .. } => variance += (weight * net_sd).powi(2),
                RatingLookup::Unrated => {}
            }
        }
        let index_weights = self.fit.to_index_weights(rated_weights);
        (variance + self.fit.covariance.compute_variance(&index_weights)).sqrt()
    }
}
