//! Model-independent statistics of the training games.

use std::collections::BTreeMap;

use onfloor_core::{Game, HomeAway, PlayerId, Side, Stint, Team};
use onfloor_model::Exposure;
use rustc_hash::FxHashMap;

/// The home advantage applied to every candidate under protocol `all`, in points per game.
pub const HOME_EDGE: f64 = 2.4;

pub(crate) struct TrainingStats {
    exposures: FxHashMap<PlayerId, Exposure>,
    /// The previous season's exposures, if the training games start in the predicted season.
    previous_exposures: FxHashMap<PlayerId, Exposure>,
    /// Points per 100 possessions at home and away.
    pub scoring_rates: HomeAway<f64>,
    /// One team's possessions per minute.
    pub pace: f64,
    /// The variance of a game's margin around the teams' strengths, per possession of one team.
    pub noise_variance: f64,
}

impl TrainingStats {
    pub fn new(games: &[&Game], previous_season_games: &[&Game]) -> TrainingStats {
        let possessions_per_game = count_team_possessions(games) / games.len() as f64;
        TrainingStats {
            exposures: Exposure::compute_by_player(games),
            previous_exposures: Exposure::compute_by_player(previous_season_games),
            scoring_rates: compute_scoring_rates(games),
            pace: compute_pace(games),
            noise_variance: compute_margin_variance(games) / possessions_per_game,
        }
    }

    /// Returns the mean of the home and away points per 100 possessions.
    pub fn compute_mean_scoring_rate(&self) -> f64 {
        (self.scoring_rates.home + self.scoring_rates.away) / 2.0
    }

    pub fn has_played_both_phases(&self, id: PlayerId) -> bool {
        self.exposures
            .get(&id)
            .is_some_and(|exposure| exposure.offense > 0 && exposure.defense > 0)
    }

    /// Counts the offensive possessions of player `id` since the start of the previous season.
    pub fn count_possessions(&self, id: PlayerId) -> u32 {
        [&self.exposures, &self.previous_exposures]
            .iter()
            .filter_map(|exposures| exposures.get(&id))
            .map(|exposure| exposure.offense)
            .sum()
    }
}

fn iter_stints<'a>(games: &[&'a Game]) -> impl Iterator<Item = &'a Stint> {
    games.iter().flat_map(|game| &game.stints)
}

/// Returns the mean of the home and the away possession totals of `games`.
fn count_team_possessions(games: &[&Game]) -> f64 {
    iter_stints(games)
        .map(|stint| f64::from(stint.possessions.home) + f64::from(stint.possessions.away))
        .sum::<f64>()
        / 2.0
}

/// Returns one team's possessions per minute in `games`.
pub fn compute_pace(games: &[&Game]) -> f64 {
    count_team_possessions(games) / iter_stints(games).map(Stint::seconds).sum::<f64>() * 60.0
}

/// Returns the points per 100 possessions at home and away in `games`.
pub fn compute_scoring_rates(games: &[&Game]) -> HomeAway<f64> {
    HomeAway::from_fn(|side| {
        let points: f64 = iter_stints(games)
            .map(|stint| f64::from(stint.points(side)))
            .sum();
        let possessions: f64 = iter_stints(games)
            .map(|stint| f64::from(stint.possessions[side]))
            .sum();
        100.0 * points / possessions
    })
}

/// Returns the variance of the margins after subtracting [`HOME_EDGE`] and the teams' mean margins.
fn compute_margin_variance(games: &[&Game]) -> f64 {
    let compute_neutral_margin = |game: &Game| {
        let margins = game
            .stints
            .iter()
            .map(|stint| f64::from(stint.margin(Side::Home)));
        margins.sum::<f64>() - HOME_EDGE
    };
    let mut margins = BTreeMap::<Team, Vec<f64>>::new();
    for game in games {
        let margin = compute_neutral_margin(game);
        for side in Side::BOTH {
            margins
                .entry(game.header.teams[side])
                .or_default()
                .push(side.sign() * margin);
        }
    }
    let compute_mean_margin =
        |team| margins[&team].iter().sum::<f64>() / margins[&team].len() as f64;
    let squared_residuals = games.iter().map(|game| {
        let strengths = game.header.teams.map(compute_mean_margin);
        (compute_neutral_margin(game) - strengths.home + strengths.away).powi(2)
    });
    squared_residuals.sum::<f64>() / games.len().saturating_sub(margins.len()).max(1) as f64
}
