//! The summary statistics and notes of a forecast fit.

use onfloor_core::{Diagnostic, Phase, Player, Severity};
use onfloor_model::{Estimate, PlayerRating, RosterMode, SummaryStatistic};

use crate::{
    features::FEATURES,
    forecaster::Forecaster,
    game_covariates::{COVARIATES, HOME_COVARIATE},
    weights::PLUS_MINUS_COLUMNS,
};

/// The label, draft pick and age of each example newcomer whose rating is reported.
const EXAMPLE_NEWCOMERS: [(&str, Option<u16>, i16); 3] = [
    ("pick_1", Some(1), 20),
    ("pick_30", Some(30), 22),
    ("undrafted", None, 23),
];

impl Forecaster<'_> {
    /// Returns the home margin between equal teams when all other covariates are zero.
    pub(crate) fn estimate_home_edge(&self) -> f64 {
        self.state.weights.covariate_weights()[HOME_COVARIATE]
            + self
                .get_calibration(RosterMode::Played)
                .estimate_home_drift()
    }

    /// Lists the fitted weights, and the net ratings of [`EXAMPLE_NEWCOMERS`] with the standard
    /// deviation `newcomer_sd`.
    pub(crate) fn build_statistics(&self, newcomer_sd: f64) -> Vec<SummaryStatistic> {
        let weights = &self.state.weights;
        let distribution = self
            .get_calibration(RosterMode::Last)
            .estimate_distribution();
        let mut statistics = vec![
            SummaryStatistic::from_exact_value("home_edge", self.estimate_home_edge()),
            SummaryStatistic::from_exact_value("margin_sd", distribution.margin_sd),
        ];
        for (index, &weight) in weights.covariate_weights().iter().enumerate() {
            if index != HOME_COVARIATE {
                statistics.push(SummaryStatistic::from_exact_value(
                    COVARIATES[index].0,
                    weight,
                ));
            }
        }
        for phase in Phase::BOTH {
            let names = FEATURES
                .iter()
                .map(|feature| feature.name)
                .chain(PLUS_MINUS_COLUMNS.map(|(name, _)| name));
            for (name, &weight) in names.zip(weights.get_vector_weights(phase)) {
                statistics.push(SummaryStatistic::from_exact_value(
                    format!("{phase}_{name}"),
                    weight,
                ));
            }
        }
        for (label, draft_pick, age) in EXAMPLE_NEWCOMERS {
            let player = Player {
                draft_pick,
                birth_year: Some(self.state.season.0 - age),
                ..Player::default()
            };
            let net = Estimate::from_normal(self.rate_newcomer(Some(&player)).net(), newcomer_sd);
            statistics.push(SummaryStatistic::new(
                format!("newcomer_{label}_aged_{age}"),
                net,
            ));
        }
        statistics
    }

    /// Lists the missing inputs that make `ratings` less accurate.
    pub(crate) fn build_notes(
        &self,
        has_previous_season: bool,
        ratings: &[PlayerRating],
    ) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        if !has_previous_season {
            notes.push(Diagnostic::new(
                Severity::Note,
                "the season before the last is not among the training games, so the forecast is \
                 less accurate; it performs best with several consecutive seasons",
            ));
        }
        let has_age = |rating: &PlayerRating| {
            let player = self.players.get(rating.id);
            player.is_some_and(|player| {
                player
                    .compute_season_age(self.league, self.state.season)
                    .is_some()
            })
        };
        if !ratings.iter().any(has_age) {
            notes.push(Diagnostic::new(
                Severity::Note,
                "no ages or draft picks are known; ingest a player list for a better forecast",
            ));
        }
        notes
    }
}
