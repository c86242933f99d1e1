//! Adjusts net ratings for shooting luck.
//!
//! Whether a three or a free throw is made depends on the shooter, and very little on the other
//! players on the court. Luck is the points from those shots minus the points expected of their
//! shooters.

use std::ops::AddAssign;

use onfloor_core::{
    CountedPlay, Game, HomeAway, OffenseDefense, Phase, PlayOutcome, PlayerId, Season, Side,
    group_by_season,
};
use onfloor_model::Estimate;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    totals::StintTotals,
    variance::{PossessionVariance, ScoringMoments},
};

/// A type of shot that is adjusted for luck.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum AdjustedShotType {
    Three,
    FreeThrow,
}

impl AdjustedShotType {
    fn point_value(self) -> f64 {
        match self {
            Self::Three => 3.0,
            Self::FreeThrow => 1.0,
        }
    }

    /// Returns the number of league-average attempts added to a shooter's own. It is about the
    /// sample size at which skill explains half the variance of a percentage.
    fn prior_attempt_count(self) -> f64 {
        match self {
            Self::Three => 240.0,
            Self::FreeThrow => 25.0,
        }
    }
}

/// Returns the shot type of `play` and whether it was made, or `None` if it is not adjusted.
fn classify_shot(play: &CountedPlay) -> Option<(AdjustedShotType, bool)> {
    match play.outcome {
        PlayOutcome::Shot {
            zone: Some(zone),
            made,
            ..
        } if zone.is_three() => Some((AdjustedShotType::Three, made)),
        PlayOutcome::FreeThrow { made } => Some((AdjustedShotType::FreeThrow, made)),
        _ => None,
    }
}

fn find_shooter(game: &Game, play: &CountedPlay) -> Option<PlayerId> {
    let lineup = &game.stints[usize::from(play.stint)].players[play.side];
    Some(lineup[usize::from(play.player?)])
}

#[derive(Debug, Clone, Copy, Default)]
struct ShootingTotals {
    made: f64,
    attempted: f64,
}

/// One season's totals by shooter and shot type. The shooter `None` is the whole league.
type SeasonShootingTotals = FxHashMap<(Option<PlayerId>, AdjustedShotType), ShootingTotals>;

fn sum_shots(games: &[&Game]) -> SeasonShootingTotals {
    let mut season_totals = SeasonShootingTotals::default();
    for game in games {
        for play in &game.plays {
            let Some((shot_type, is_made)) = classify_shot(play) else {
                continue;
            };
            let mut record_attempt = |shooter| {
                let totals = season_totals.entry((shooter, shot_type)).or_default();
                totals.made += f64::from(is_made);
                totals.attempted += 1.0;
            };
            if let Some(id) = find_shooter(game, play) {
                record_attempt(Some(id));
            }
            record_attempt(None);
        }
    }
    season_totals
}

/// Stint totals, with the points that are due to shooting luck.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct LuckAdjustedTotals {
    /// The observed totals.
    pub totals: StintTotals,
    /// The points from threes and free throws, minus the points expected of their shooters.
    pub luck_points: OffenseDefense<f64>,
}

impl LuckAdjustedTotals {
    /// Computes the net rating with every three and free throw valued at its expected points.
    pub fn compute_adjusted_net_rating(&self) -> f64 {
        let luck_per_hundred = OffenseDefense::from_fn(|phase| {
            100.0 * self.luck_points[phase] / f64::from(self.totals.possessions[phase])
        });
        self.totals.compute_net_rating() - luck_per_hundred.offense + luck_per_hundred.defense
    }
}

impl AddAssign<&LuckAdjustedTotals> for LuckAdjustedTotals {
    fn add_assign(&mut self, other: &Self) {
        self.totals += &other.totals;
        for phase in Phase::BOTH {
            self.luck_points[phase] += other.luck_points[phase];
        }
    }
}

/// The expected three-point and free-throw percentages of each shooter in each season.
#[derive(Debug, Clone, Default)]
pub struct ShootingLuckModel {
    by_season: FxHashMap<Season, SeasonShootingTotals>,
}

impl ShootingLuckModel {
    /// Estimates the percentages from `games`, which must be sorted by season and have their plays.
    pub fn new(games: &[&Game]) -> Self {
        let seasons: Vec<_> = group_by_season(games).collect();
        let by_season = seasons
            .into_par_iter()
            .map(|(season, games)| (season, sum_shots(games)))
            .collect();
        Self { by_season }
    }

    /// Computes the totals and the luck of `side` in each stint of `game`.
    pub fn compute_stint_totals(&self, game: &Game, side: Side) -> Vec<LuckAdjustedTotals> {
        StintTotals::compute_by_stint(game, side)
            .into_iter()
            .zip(self.compute_luck_points(game))
            .map(|(totals, luck_points)| LuckAdjustedTotals {
                totals,
                luck_points: OffenseDefense::from_fn(|phase| {
                    luck_points[phase.get_offense_side(side)]
                }),
            })
            .collect()
    }

    /// Computes each side's points due to luck in each stint of `game`.
    fn compute_luck_points(&self, game: &Game) -> Vec<HomeAway<f64>> {
        let mut luck_points = vec![HomeAway::<f64>::default(); game.stints.len()];
        let Some(season_totals) = self.by_season.get(&game.season()) else {
            return luck_points;
        };
        for play in &game.plays {
            let Some((shot_type, is_made)) = classify_shot(play) else {
                continue;
            };
            let get_totals = |shooter| {
                season_totals
                    .get(&(shooter, shot_type))
                    .copied()
                    .unwrap_or_default()
            };
            let shooter = get_totals(find_shooter(game, play));
            let league = get_totals(None);
            let prior_count = shot_type.prior_attempt_count();
            let make_probability = (shooter.made + prior_count * league.made / league.attempted)
                / (shooter.attempted + prior_count);
            luck_points[usize::from(play.stint)][play.side] +=
                shot_type.point_value() * (f64::from(is_made) - make_probability);
        }
        luck_points
    }

    /// Computes the variance of a possession in `games` after luck is subtracted.
    fn compute_adjusted_variance(&self, games: &[&Game]) -> PossessionVariance {
        let luck_by_game: Vec<_> = games
            .par_iter()
            .map(|game| self.compute_luck_points(game))
            .collect();
        let mut moments = ScoringMoments::default();
        for (game, luck_by_stint) in games.iter().zip(luck_by_game) {
            for (stint, luck_points) in game.stints.iter().zip(luck_by_stint) {
                for side in Side::BOTH {
                    let adjusted_points = f64::from(stint.points(side)) - luck_points[side];
                    moments.add_observation(stint.possessions[side].into(), adjusted_points);
                }
            }
        }
        moments.compute_variance()
    }
}

/// The sampling error of net ratings, with and without the luck adjustment.
#[derive(Debug, Clone, Copy)]
pub struct NetRatingNoise {
    observed_variance: PossessionVariance,
    adjusted_variance: Option<PossessionVariance>,
}

impl NetRatingNoise {
    /// Estimates the sampling error from `games`. Pass `None` as `luck_model` if they have no
    /// plays.
    pub fn from_games(games: &[&Game], luck_model: Option<&ShootingLuckModel>) -> Self {
        Self {
            observed_variance: ScoringMoments::from_games(games).compute_variance(),
            adjusted_variance: luck_model.map(|model| model.compute_adjusted_variance(games)),
        }
    }

    /// Returns the observed net rating of `results`, with its sampling interval.
    pub fn estimate_net(self, results: &LuckAdjustedTotals) -> Estimate {
        self.observed_variance
            .attach_interval(results.totals.compute_net_rating(), &results.totals)
    }

    /// Returns the luck-adjusted net rating of `results`, with its sampling interval, or NaN if
    /// there is no luck model.
    pub fn estimate_luck_adjusted_net(self, results: &LuckAdjustedTotals) -> Estimate {
        match self.adjusted_variance {
            Some(variance) => {
                variance.attach_interval(results.compute_adjusted_net_rating(), &results.totals)
            }
            None => Estimate::from_exact_value(f64::NAN),
        }
    }
}
