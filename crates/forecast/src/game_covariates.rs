//! The covariates of a game's margin: venue, rest, absences and late-season incentives.

use onfloor_core::{Date, HomeAway, League, Team, calendar::count_days_between};
use onfloor_model::GameContext;
use serde::{Deserialize, Serialize};

use crate::{ewma::Ewma, regression::NormalPrior};

/// The name of each covariate, and the prior on its effect on a team's margin.
pub(crate) const COVARIATES: [(&str, NormalPrior); 8] = [
    ("home", NormalPrior::new(2.4, 2.9)),
    ("home_at_altitude", NormalPrior::new(0.0, 0.65)),
    ("played_yesterday", NormalPrior::new(-1.5, 0.65)),
    ("games_in_five_days", NormalPrior::new(0.0, 0.65)),
    ("returning_players", NormalPrior::new(0.0, 0.65)),
    ("patchy_players", NormalPrior::new(0.0, 1.3)),
    ("late_and_losing", NormalPrior::new(0.0, 6.5)),
    ("late_and_safe", NormalPrior::new(0.0, 13.0)),
];
/// The index of `home` in [`COVARIATES`].
pub(crate) const HOME_COVARIATE: usize = 0;

pub(crate) type CovariateVector = [f64; COVARIATES.len()];

/// The window of `games_in_five_days`.
const WORKLOAD_WINDOW_DAYS: i64 = 5;
/// The weight of the prior that a team wins half of its games, in games.
const RECORD_PRIOR_GAMES: f64 = 10.0;
/// The wins minus losses per game above which a team is assumed to qualify for the playoffs.
const PLAYOFF_RECORD_THRESHOLD: f64 = 0.15;
/// The half-life of a team's pace, in the team's games.
const PACE_HALF_LIFE: f64 = 12.0;
/// The weight of the league's pace in a team's pace, in games.
const PACE_PRIOR_GAMES: f64 = 3.0;
/// The decay factor of a team's pace between seasons, when coaches and players change.
const PACE_OFF_SEASON_DECAY: f64 = 0.15;

/// A team's schedule, record and pace in the current season.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct TeamForm {
    recent_dates: Vec<Date>,
    pub game_count: u32,
    wins_minus_losses: f64,
    /// Possessions per game above the league average.
    pace_offset: Ewma,
}

impl TeamForm {
    pub fn add_game_date(&mut self, date: Date) {
        self.recent_dates
            .retain(|&earlier| count_days_between(earlier, date) < WORKLOAD_WINDOW_DAYS);
        self.recent_dates.push(date);
    }

    pub fn add_result(&mut self, margin: f64) {
        self.game_count += 1;
        self.wins_minus_losses += margin.signum();
    }

    /// Updates the pace with `residual`, a game's actual minus predicted possessions.
    pub fn add_pace_residual(&mut self, residual: f64) {
        let offset = self.estimate_pace_offset() + residual;
        self.pace_offset.push(offset, PACE_HALF_LIFE);
    }

    pub fn estimate_pace_offset(&self) -> f64 {
        self.pace_offset.shrink_mean(0.0, PACE_PRIOR_GAMES)
    }

    pub fn start_season(&mut self) {
        self.pace_offset.apply_decay(PACE_OFF_SEASON_DECAY);
        *self = TeamForm {
            pace_offset: self.pace_offset,
            ..TeamForm::default()
        };
    }

    /// Counts the games in the `window_days` before `date`, or returns 0 if `date` is `None`.
    fn count_recent_games(&self, window_days: i64, date: Option<Date>) -> f64 {
        let is_in_window = |&&earlier: &&Date| {
            date.is_some_and(|date| (1..=window_days).contains(&count_days_between(earlier, date)))
        };
        self.recent_dates.iter().filter(is_in_window).count() as f64
    }
}

/// One team's inputs to the covariates of a game.
pub(crate) struct TeamContext<'a> {
    pub team: Team,
    pub form: &'a TeamForm,
    /// The total share of the players who missed the team's previous game.
    pub returning_share: f64,
    /// The share-weighted sum of the players' recent rates of returning from an absence.
    pub intermittent_share: f64,
}

impl TeamContext<'_> {
    fn to_covariates(
        &self,
        is_at_home: bool,
        context: GameContext,
        league: &League,
    ) -> CovariateVector {
        let form = self.form;
        let game_count = f64::from(form.game_count);
        let record = form.wins_minus_losses / (game_count + RECORD_PRIOR_GAMES);
        let season_length = f64::from(league.get_games_per_team(context.season));
        let season_progress =
            (game_count / season_length).min(1.0) * f64::from(context.is_regular_season);
        [
            is_at_home.into(),
            (is_at_home && league.is_high_altitude(self.team)).into(),
            form.count_recent_games(1, context.date),
            form.count_recent_games(WORKLOAD_WINDOW_DAYS, context.date),
            self.returning_share,
            self.intermittent_share,
            // Losing teams decline over the last months; winning teams rest only in the last weeks.
            (-record).max(0.0) * season_progress.powi(3),
            (record - PLAYOFF_RECORD_THRESHOLD).max(0.0) * season_progress.powi(8),
        ]
    }
}

/// Returns the home team's covariates minus the away team's.
pub(crate) fn compute_covariates(
    teams: &HomeAway<TeamContext<'_>>,
    context: GameContext,
    league: &League,
) -> CovariateVector {
    let home = teams
        .home
        .to_covariates(!context.is_neutral, context, league);
    let away = teams.away.to_covariates(false, context, league);
    std::array::from_fn(|index| home[index] - away[index])
}
