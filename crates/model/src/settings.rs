//! The settings of the batch models. `config/models.toml` has the defaults.

use serde::{Deserialize, Serialize};

use crate::error::{ModelSettingError, validate_setting};

/// The settings of every batch model, with one field for each TOML table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BatchModelSettings {
    /// The sampler settings that `hier` and `poisson` share.
    pub sampling: SamplingSettings,
    /// The settings of `rosenbaum`.
    pub rosenbaum: RosenbaumSettings,
    /// The settings of `ridge`.
    pub ridge: RidgeSettings,
    /// The priors of `hier`.
    pub hier: HierSettings,
    /// The priors of `poisson`.
    pub poisson: PoissonSettings,
}

impl BatchModelSettings {
    /// Rejects values with which a model could not run or would not terminate.
    ///
    /// # Errors
    ///
    /// Returns [`ModelSettingError`] for the first setting that is outside its valid range.
    pub fn validate(&self) -> Result<(), ModelSettingError> {
        self.sampling.validate()?;
        self.ridge.validate()?;
        self.hier.validate()?;
        self.poisson.validate()
    }
}

/// The chain lengths and convergence thresholds of a sampler.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SamplingSettings {
    /// The number of independent chains.
    pub chains: usize,
    /// The number of draws discarded from the start of each chain.
    pub warmup: usize,
    /// The number of draws per chain before the first convergence check.
    pub draws: usize,
    /// The number of draws per chain at which an unconverged fit fails.
    #[serde(rename = "most_draws")]
    pub max_draws: usize,
    /// The exclusive upper bound on every parameter's R-hat.
    pub r_hat: f64,
    /// The exclusive lower bound on every parameter's bulk and tail effective sample sizes.
    pub ess: f64,
}

impl SamplingSettings {
    fn validate(&self) -> Result<(), ModelSettingError> {
        let is_within_limit = |count: usize| count <= 100_000;
        validate_setting("sampling.chains", self.chains, "from 2 to 64", |count| {
            (2..=64).contains(&count)
        })?;
        validate_setting(
            "sampling.warmup",
            self.warmup,
            "at most 100000",
            is_within_limit,
        )?;
        validate_setting(
            "sampling.draws",
            self.draws,
            "from 8 to sampling.most_draws",
            |count| (8..=self.max_draws).contains(&count),
        )?;
        validate_setting(
            "sampling.most_draws",
            self.max_draws,
            "at most 100000",
            is_within_limit,
        )?;
        validate_setting("sampling.r_hat", self.r_hat, "above 1", |r_hat| r_hat > 1.0)?;
        validate_setting("sampling.ess", self.ess, "at least 0", |ess| ess >= 0.0)
    }
}

/// The settings of Rosenbaum's model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RosenbaumSettings {
    /// Players with fewer minutes than this are merged into one reference player.
    pub reference_minutes: f64,
    /// Whether to use Winston's form: margin per regulation game instead of per 100 possessions.
    pub per_minute: bool,
}

/// The settings of ridge regression.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RidgeSettings {
    /// The candidate penalties. A single value disables cross-validation.
    pub penalties: Vec<f64>,
    /// The number of cross-validation folds. Games are assigned to folds round-robin.
    pub folds: usize,
}

impl RidgeSettings {
    fn validate(&self) -> Result<(), ModelSettingError> {
        validate_setting(
            "ridge.penalties",
            &self.penalties,
            "one or more positive numbers",
            |penalties| !penalties.is_empty() && are_positive(penalties),
        )?;
        validate_setting("ridge.folds", self.folds, "from 2 to 100", |count| {
            (2..=100).contains(&count)
        })
    }
}

/// The bounds of the flat priors of Parker's hierarchical model, in points per possession.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HierSettings {
    /// The upper bound on σo and σd, the standard deviations of the player effects.
    #[serde(rename = "most_player_sd")]
    pub max_player_sd: f64,
    /// The bounds on σy, the standard deviation of one observation.
    pub noise_sd: ParameterBounds,
}

impl HierSettings {
    fn validate(&self) -> Result<(), ModelSettingError> {
        validate_setting(
            "hier.most_player_sd",
            self.max_player_sd,
            "finite and above 0.000001",
            |sd| is_positive_interval([1e-6, sd]),
        )?;
        validate_setting(
            "hier.noise_sd",
            self.noise_sd.into(),
            "[low, high] with 0 < low < high",
            is_positive_interval,
        )
    }
}

/// The priors of Niemi's Poisson model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoissonSettings {
    /// The bounds on αθ and αδ. Without an upper bound the posterior is improper.
    pub alpha: ParameterBounds,
    /// The home and away points per minute, H and A, or empty to use the games' means.
    pub rates: Vec<f64>,
}

impl PoissonSettings {
    fn validate(&self) -> Result<(), ModelSettingError> {
        validate_setting(
            "poisson.alpha",
            self.alpha.into(),
            "[low, high] with 0 < low < high <= 1e9",
            |bounds| is_positive_interval(bounds) && self.alpha.high <= 1e9,
        )?;
        validate_setting(
            "poisson.rates",
            &self.rates,
            "empty, or the positive home and away rates [H, A]",
            |rates| matches!(rates.len(), 0 | 2) && are_positive(rates),
        )
    }
}

/// The inclusive bounds of a parameter, serialized as `[low, high]`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct ParameterBounds {
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

impl ParameterBounds {
    /// Returns the bounds of the parameter's natural logarithm.
    pub(crate) fn to_log_scale(self) -> Self {
        Self {
            low: self.low.ln(),
            high: self.high.ln(),
        }
    }
}

impl From<[f64; 2]> for ParameterBounds {
    fn from([low, high]: [f64; 2]) -> Self {
        Self { low, high }
    }
}

impl From<ParameterBounds> for [f64; 2] {
    fn from(bounds: ParameterBounds) -> Self {
        [bounds.low, bounds.high]
    }
}

fn are_positive(values: &[f64]) -> bool {
    values.iter().all(|&value| value.is_finite() && value > 0.0)
}

fn is_positive_interval([low, high]: [f64; 2]) -> bool {
    are_positive(&[low, high]) && low < high
}
