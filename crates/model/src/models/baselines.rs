//! Baseline ratings from box scores and on/off splits, for comparison with the other models.

use onfloor_core::{Game, HomeAway, PlayerId, Side, Stat, Stint, Team, TeamTenures};
use rustc_hash::FxHashMap;

use crate::{
    error::ModelError,
    estimate::Estimate,
    exposure::Exposure,
    fit::{Fit, SummaryStatistic},
    fit_options::FitOptions,
    model::Model,
    rating::{PlayerRating, UnseenPlayerPrior},
    scoring::{RatingUnit, ScoringFunction},
    target::RatingTarget,
    training_data::{DataRequirements, TrainingData},
};

/// The offensive possessions below which a player's rate is too noisy for estimating the scale.
const MIN_SCALE_POSSESSIONS: u32 = 500;

/// A model that multiplies a simple per-player statistic by one fitted scale.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BaselineModel {
    Zero,
    OnOff,
    Efficiency,
    WinScore,
    GameScore,
}

/// Each player's statistic per 100 possessions, centered on the league mean, and exposure.
type UnscaledRatings = FxHashMap<PlayerId, (f64, Exposure)>;

impl BaselineModel {
    /// Returns the weight of `stat`. Efficiency's misses are expanded to attempts minus makes.
    fn get_weight(self, stat: Stat) -> f64 {
        let [efficiency, win_score, game_score] = match stat {
            Stat::Points | Stat::Stl => [1.0, 1.0, 1.0],
            Stat::Fgm => [1.0, 0.0, 0.4],
            Stat::Fga => [-1.0, -1.0, -0.7],
            Stat::Ftm => [1.0, 0.0, 0.4],
            Stat::Fta => [-1.0, -0.5, -0.4],
            Stat::Oreb => [1.0, 1.0, 0.7],
            Stat::Dreb => [1.0, 1.0, 0.3],
            Stat::Ast | Stat::Blk => [1.0, 0.5, 0.7],
            Stat::Tov => [-1.0, -1.0, -1.0],
            Stat::Pf => [0.0, -0.5, -0.4],
            Stat::Fg3m | Stat::Fg3a => [0.0; 3],
        };
        match self {
            Self::Efficiency => efficiency,
            Self::WinScore => win_score,
            Self::GameScore => game_score,
            Self::Zero | Self::OnOff => 0.0,
        }
    }

    fn compute_unscaled_ratings(self, games: &[&Game]) -> UnscaledRatings {
        let exposures = Exposure::compute_by_player(games);
        let mut totals = if self == Self::OnOff {
            sum_on_off_differences(games)
        } else {
            FxHashMap::default()
        };
        for player in games.iter().flat_map(|game| &game.players) {
            let score: f64 = Stat::ALL
                .iter()
                .map(|&stat| self.get_weight(stat) * f64::from(player.box_score[stat]))
                .sum();
            *totals.entry(player.id).or_default() += 100.0 * score;
        }
        let count_possessions =
            |exposure: &Exposure| f64::from(exposure.offense + exposure.defense).max(1.0) / 2.0;
        let get_total = |id| totals.get(id).copied().unwrap_or(0.0);
        let league_mean = exposures.keys().map(get_total).sum::<f64>()
            / exposures.values().map(count_possessions).sum::<f64>();
        exposures
            .iter()
            .map(|(id, exposure)| {
                let rate = get_total(id) / count_possessions(exposure);
                (*id, (rate - league_mean, *exposure))
            })
            .collect()
    }
}

impl Model for BaselineModel {
    fn requirements(&self) -> DataRequirements {
        DataRequirements {
            earlier_seasons: *self != Self::Zero,
            box_scores: !matches!(self, Self::Zero | Self::OnOff),
            ..DataRequirements::default()
        }
    }

    fn fit(&self, data: TrainingData<'_>, _: FitOptions) -> Result<Fit, ModelError> {
        let is_zero = *self == Self::Zero;
        let seasons = if is_zero {
            vec![data.games]
        } else {
            data.collect_consecutive_seasons()
        };
        let ratings_by_season: Vec<UnscaledRatings> = seasons
            .iter()
            .map(|games| self.compute_unscaled_ratings(games))
            .collect();
        let game_count = seasons.last().map_or(0, |games| games.len());
        let latest_ratings = ratings_by_season
            .last()
            .filter(|ratings| !ratings.is_empty())
            .ok_or(ModelError::NoStints { game_count })?;
        let scale = if is_zero {
            0.0
        } else {
            estimate_scale(&ratings_by_season, &seasons)?
        };

        let mut ratings: Vec<PlayerRating> = latest_ratings
            .iter()
            .map(|(&id, &(rating, exposure))| {
                PlayerRating::from_net(id, exposure, Estimate::from_exact_value(scale * rating))
            })
            .collect();
        ratings.sort_unstable_by_key(|rating| rating.id);
        let unit = RatingUnit::PerHundred(RatingTarget::Points);
        Ok(Fit {
            rates_all_players: is_zero,
            unseen_prior: is_zero.then(UnseenPlayerPrior::default),
            statistics: vec![SummaryStatistic::from_exact_value("scale", scale)],
            ..Fit::new(unit, ScoringFunction::Margin { home_edge: 0.0 }, ratings)
        })
    }
}

/// Estimates the slope Σxy / Σx² of game margins y on the margins x that the previous season's
/// unscaled ratings predict. A single season is regressed on its own ratings.
fn estimate_scale(
    ratings_by_season: &[UnscaledRatings],
    seasons: &[&[&Game]],
) -> Result<f64, ModelError> {
    let target_seasons = if seasons.len() > 1 {
        &seasons[1..]
    } else {
        seasons
    };
    let mut sum_of_products = 0.0;
    let mut sum_of_squares = 0.0;
    for (ratings, &games) in ratings_by_season.iter().zip(target_seasons) {
        for game in games {
            let mut predicted_margin = 0.0;
            let mut actual_margin = 0.0;
            for stint in &game.stints {
                predicted_margin += predict_home_margin(ratings, stint);
                actual_margin += f64::from(stint.margin(Side::Home));
            }
            sum_of_products += predicted_margin * actual_margin;
            sum_of_squares += predicted_margin * predicted_margin;
        }
    }
    if sum_of_squares == 0.0 {
        return Err(ModelError::UndeterminedScale {
            min_possessions: MIN_SCALE_POSSESSIONS,
        });
    }
    Ok(sum_of_products / sum_of_squares)
}

/// Predicts the home margin of `stint`. Players below [`MIN_SCALE_POSSESSIONS`] count as 0.
fn predict_home_margin(ratings: &UnscaledRatings, stint: &Stint) -> f64 {
    let find_qualified_rating = |id: &PlayerId| {
        let &(rating, exposure) = ratings.get(id)?;
        (exposure.offense >= MIN_SCALE_POSSESSIONS).then_some(rating)
    };
    let HomeAway { home, away } = stint
        .players
        .map(|lineup| lineup.iter().filter_map(find_qualified_rating).sum::<f64>());
    (home - away) * f64::from(stint.possessions.home + stint.possessions.away) / 200.0
}

/// A point margin, and the possessions per team over which it accumulated.
#[derive(Clone, Copy, Default)]
struct MarginTotals {
    margin: f64,
    possessions: f64,
}

impl MarginTotals {
    fn add_stint(&mut self, stint: &Stint, side: Side) {
        self.margin += f64::from(stint.margin(side));
        self.possessions += f64::from(stint.possessions.home + stint.possessions.away) / 2.0;
    }
}

/// Sums, over each player's teams, the on/off difference in net rating times the possessions
/// played. Off-court time counts only during the player's tenure with the team.
fn sum_on_off_differences(games: &[&Game]) -> FxHashMap<PlayerId, f64> {
    let mut games_by_team = FxHashMap::<Team, Vec<(&Game, MarginTotals)>>::default();
    let mut on_court_totals = FxHashMap::<(Team, PlayerId), MarginTotals>::default();
    for &game in games {
        for side in Side::BOTH {
            let team = game.header.teams[side];
            let mut game_totals = MarginTotals::default();
            for stint in &game.stints {
                game_totals.add_stint(stint, side);
                for id in stint.players[side] {
                    on_court_totals
                        .entry((team, id))
                        .or_default()
                        .add_stint(stint, side);
                }
            }
            games_by_team
                .entry(team)
                .or_default()
                .push((game, game_totals));
        }
    }

    let tenures = TeamTenures::from_games(games, |_| true);
    let mut differences = FxHashMap::default();
    for (&(team, id), on_court) in &on_court_totals {
        let mut off_margin = -on_court.margin;
        let mut off_possessions = -on_court.possessions;
        for (game, game_totals) in &games_by_team[&team] {
            if !tenures.is_off_roster(id, team, game) {
                off_margin += game_totals.margin;
                off_possessions += game_totals.possessions;
            }
        }
        if off_possessions > 0.0 {
            *differences.entry(id).or_default() +=
                100.0 * (on_court.margin - on_court.possessions * off_margin / off_possessions);
        }
    }
    differences
}
