//! Team Elo ratings with a margin-of-victory multiplier.
//!
//! Ratings are relative to the league mean. With d = home rating + home advantage − away rating,
//! S = 1 for a home win and 0 for a loss, and d_w = d from the winner's perspective:
//!
//! ```text
//! P(home win) = 1 / (1 + 10^(−d / 400))
//! multiplier  = (|margin| + 3)^0.8 / (7.5 + 0.006 d_w)
//! change      = K × multiplier × (S − P(home win))
//! ```
//!
//! The home team gains `change` and the away team loses it. The term in d_w offsets the larger
//! margins of favorites, which would otherwise inflate their ratings.

use std::{collections::BTreeMap, f64::consts::LN_10};

use onfloor_core::{Game, HomeAway, PlayerRegistry, Season, Side, Team};
use serde::{Deserialize, Serialize};

use super::{
    matchup::{Matchup, RosterMode},
    prediction::{GamePrediction, MarginDistribution, TeamStrengths},
    traits::{OnlineModel, OnlineModelFactory},
};
use crate::{
    Fit, FitOptions, ModelSettingError, RatingUnit, ScoringFunction, SummaryStatistic,
    validate_setting,
};

/// The rating difference at which the odds of winning are 10 to 1.
const LOGISTIC_SCALE: f64 = 400.0;
/// The lower bound of the multiplier's denominator, which would be zero at d_w = −1250.
const MIN_MULTIPLIER_DENOMINATOR: f64 = 1.0;

/// The settings of the `elo` model. `config/models.toml` has the defaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EloSettings {
    /// The step size K, in Elo points.
    pub k_factor: f64,
    /// The Elo points added to the home team's rating, except at a neutral site.
    pub home_advantage: f64,
    /// The fraction of a rating's distance from the mean that is retained between seasons.
    pub season_carryover: f64,
    /// The Elo points that correspond to one point of predicted margin.
    pub elo_per_point: f64,
    /// The standard deviation of the actual margin around the prediction, in points.
    pub margin_sd: f64,
}

impl EloSettings {
    /// Checks that every setting is within its range.
    ///
    /// # Errors
    ///
    /// Returns the first setting that is out of range.
    pub fn validate(&self) -> Result<(), ModelSettingError> {
        for (key, value) in [
            ("elo.k_factor", self.k_factor),
            ("elo.home_advantage", self.home_advantage),
        ] {
            validate_setting(key, value, "from 0 to 1000", |value| {
                (0.0..=1000.0).contains(&value)
            })?;
        }
        for (key, value) in [
            ("elo.elo_per_point", self.elo_per_point),
            ("elo.margin_sd", self.margin_sd),
        ] {
            validate_setting(key, value, "from 1 to 1000", |value| {
                (1.0..=1000.0).contains(&value)
            })?;
        }
        validate_setting(
            "elo.season_carryover",
            self.season_carryover,
            "from 0 to 1",
            |value| (0.0..=1.0).contains(&value),
        )
    }
}

impl OnlineModelFactory for EloSettings {
    fn create_model<'a>(
        &'a self,
        first_season: Season,
        _players: &'a PlayerRegistry,
    ) -> Box<dyn OnlineModel + 'a> {
        Box::new(EloModel {
            settings: self,
            season: first_season,
            teams: BTreeMap::new(),
        })
    }
}

#[derive(Clone)]
struct TeamElo {
    rating: f64,
    last_season: Season,
}

#[derive(Clone)]
struct EloModel<'a> {
    settings: &'a EloSettings,
    season: Season,
    teams: BTreeMap<Team, TeamElo>,
}

impl EloModel<'_> {
    /// Returns the rating of `team` in points of margin, which is 0 before its first game.
    fn compute_strength(&self, team: Team) -> f64 {
        let rating = self.teams.get(&team).map_or(0.0, |state| state.rating);
        rating / self.settings.elo_per_point
    }

    /// Returns the Elo points that the home team gains from `game`, or `None` if the game is
    /// unfinished or tied.
    fn compute_rating_change(&self, game: &Game) -> Option<f64> {
        let header = &game.header;
        let margin = f64::from(header.score.home) - f64::from(header.score.away);
        if !header.finished || margin == 0.0 {
            return None;
        }
        let prediction = self.predict_game(&Matchup::from_game(game, RosterMode::Last));
        let winner_difference = margin.signum() * prediction.margin() * self.settings.elo_per_point;
        let denominator = (7.5 + 0.006 * winner_difference).max(MIN_MULTIPLIER_DENOMINATOR);
        let multiplier = (margin.abs() + 3.0).powf(0.8) / denominator;
        let residual = f64::from(margin > 0.0) - prediction.compute_home_win_probability();
        Some(self.settings.k_factor * multiplier * residual)
    }
}

impl OnlineModel for EloModel<'_> {
    fn season(&self) -> Season {
        self.season
    }

    fn advance_to_season(&mut self, season: Season) {
        if season <= self.season {
            return;
        }
        let elapsed_seasons = i32::from(season.0 - self.season.0);
        let decay_factor = self.settings.season_carryover.powi(elapsed_seasons);
        for state in self.teams.values_mut() {
            state.rating *= decay_factor;
        }
        self.season = season;
    }

    fn update_day(&mut self, games: &[&Game]) {
        // All changes use the ratings from before the day, so the order of `games` is irrelevant.
        let changes: Vec<(HomeAway<Team>, f64)> = games
            .iter()
            .filter_map(|game| Some((game.header.teams, self.compute_rating_change(game)?)))
            .collect();
        for (teams, change) in changes {
            for side in Side::BOTH {
                let state = self.teams.entry(teams[side]).or_insert(TeamElo {
                    rating: 0.0,
                    last_season: self.season,
                });
                state.rating += side.sign() * change;
                state.last_season = self.season;
            }
        }
    }

    fn predict_game(&self, matchup: &Matchup) -> GamePrediction {
        let settings = self.settings;
        let home_advantage = settings.home_advantage * f64::from(!matchup.context.is_neutral);
        GamePrediction {
            strengths: TeamStrengths::Teams(matchup.teams.map(|team| self.compute_strength(team))),
            covariate_effect: home_advantage / settings.elo_per_point,
            distribution: MarginDistribution {
                margin_sd: settings.margin_sd,
                log_odds_per_point: LN_10 / LOGISTIC_SCALE * settings.elo_per_point,
            },
        }
    }

    /// The fit has no player ratings. Each team's rating, in points of margin, is the statistic
    /// named by the team's code.
    fn snapshot(&self, _latest_games: &[&Game], horizon: Season, _options: FitOptions) -> Fit {
        let mut advanced = self.clone();
        advanced.advance_to_season(horizon);
        let statistics = advanced
            .list_teams()
            .into_iter()
            .map(|team| {
                SummaryStatistic::from_exact_value(team.as_str(), advanced.compute_strength(team))
            })
            .collect();
        let unit = RatingUnit::PerMinutes(advanced.season.league().compute_regulation_minutes());
        let home_edge = self.settings.home_advantage / self.settings.elo_per_point;
        Fit {
            target_season: Some(advanced.season),
            statistics,
            ..Fit::new(unit, ScoringFunction::Margin { home_edge }, Vec::new())
        }
    }

    fn list_teams(&self) -> Vec<Team> {
        self.teams
            .iter()
            .filter(|(_, state)| state.last_season >= self.season.previous())
            .map(|(&team, _)| team)
            .collect()
    }
}
