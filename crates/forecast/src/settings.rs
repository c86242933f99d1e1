//! The forecast's settings.

use onfloor_model::{ModelSettingError, validate_setting};
use serde::{Deserialize, Serialize};

/// An additive component of a forecast rating.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum ForecastComponent {
    /// Box-score rates.
    BoxScore,
    /// Minutes per game and sample size.
    Role,
    /// Years below and above the peak ages.
    Age,
    /// Newcomer status and draft pick.
    Draft,
    /// The on-court results that the features do not explain.
    PlusMinus,
}

impl ForecastComponent {
    pub(crate) const ALL: [ForecastComponent; 5] = [
        Self::BoxScore,
        Self::Role,
        Self::Age,
        Self::Draft,
        Self::PlusMinus,
    ];
}

/// The settings of the `forecast` model. `config/models.toml` has the defaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForecastSettings {
    /// The decay factor of a plus-minus residual over one season of games.
    pub memory: f64,
    /// The decay factor of a box score's weight over one season of games.
    pub box_memory: f64,
    /// The length of the off-season for both decays, as a fraction of a season.
    pub off_season: f64,
    /// The prior weight of the league average in a player's box-score rates, in minutes.
    pub box_minutes: f64,
    /// The precision of the prior on a player's offensive residual, in possessions.
    pub penalty: f64,
    /// The weight of a garbage-time possession.
    pub garbage_time: f64,
    /// The regression weight of a prediction from season-start ratings, relative to a prediction
    /// from the previous day's ratings.
    pub season_ahead: f64,
    /// The components to exclude, for ablation.
    #[serde(rename = "without")]
    pub excluded_components: Vec<ForecastComponent>,
}

impl ForecastSettings {
    /// Checks that every setting is within its range.
    ///
    /// # Errors
    ///
    /// Returns the first setting that is out of range.
    pub fn validate(&self) -> Result<(), ModelSettingError> {
        for (key, value) in [
            ("forecast.memory", self.memory),
            ("forecast.box_memory", self.box_memory),
            ("forecast.garbage_time", self.garbage_time),
        ] {
            validate_setting(key, value, "from 0 to 1", |value| {
                (0.0..=1.0).contains(&value)
            })?;
        }
        for (key, value) in [
            ("forecast.box_minutes", self.box_minutes),
            ("forecast.penalty", self.penalty),
        ] {
            validate_setting(key, value, "at least 1 and below 1e12", |value| {
                (1.0..1e12).contains(&value)
            })?;
        }
        for (key, value) in [
            ("forecast.off_season", self.off_season),
            ("forecast.season_ahead", self.season_ahead),
        ] {
            validate_setting(key, value, "from 0 to 10", |value| {
                (0.0..=10.0).contains(&value)
            })?;
        }
        Ok(())
    }
}
