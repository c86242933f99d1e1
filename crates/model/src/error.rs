//! Errors from fitting a model and from validating its settings.

use std::fmt::Debug;

/// The reason that a model could not be fitted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// The training data has no games.
    #[error("too little data: there are no training games")]
    NoGames,
    /// No stint of the training games has an observation.
    #[error("too little data: the training games ({game_count}) have no stints")]
    NoStints {
        /// The number of training games.
        game_count: usize,
    },
    /// The training filter rejects every possession.
    #[error("no possession of the training games ({game_count}) matches the filter: {filter}")]
    NoMatchingPossessions {
        /// The number of training games.
        game_count: usize,
        /// The description of the filter.
        filter: String,
    },
    /// The dense Gram matrix would be too large.
    #[error("the training games have {player_count} players, above the limit of {max_players}")]
    TooManyPlayers {
        /// The number of players with a stint.
        player_count: usize,
        /// The maximum number of players in one fit.
        max_players: usize,
    },
    /// The home or away mean cannot be estimated.
    #[error(
        "too little data: {home_count} home and {away_count} away observations, \
         but each side needs at least 2"
    )]
    TooFewObservations {
        /// The number of observations with the home team on offense.
        home_count: f64,
        /// The number of observations with the away team on offense.
        away_count: f64,
    },
    /// The residual variance cannot be estimated.
    #[error(
        "too little data: {degrees_of_freedom} residual degrees of freedom, because there are \
         no more observations than effects; try the model `ridge` or `hier`"
    )]
    NoDegreesOfFreedom {
        /// The number of observations minus the number of estimated effects.
        degrees_of_freedom: f64,
    },
    /// A Cholesky or eigenvalue decomposition failed.
    #[error("too little data: the {dimension} normal equations have no stable solution")]
    DecompositionFailed {
        /// The number of rows of the matrix.
        dimension: usize,
    },
    /// No player's rating is estimable by least squares.
    #[error(
        "too little data: least squares cannot identify the rating of any of the \
         {player_count} players; try the model `hier`"
    )]
    NoIdentifiableRatings {
        /// The number of players with a stint.
        player_count: usize,
    },
    /// Cross-validation would have an empty fold.
    #[error(
        "too little data: cross-validation needs {fold_count} games (ridge.folds), but found \
         {game_count}; set ridge.penalties to a single value"
    )]
    TooFewGamesForFolds {
        /// The number of games with an observation.
        game_count: usize,
        /// The value of `ridge.folds`.
        fold_count: usize,
    },
    /// Nearly every player would be merged into `rosenbaum`'s reference player.
    #[error(
        "too little data: at least 2 players need {reference_minutes} minutes \
         (rosenbaum.reference_minutes), but found {qualified_count}"
    )]
    TooFewQualifiedPlayers {
        /// The number of players with at least `reference_minutes`.
        qualified_count: usize,
        /// The value of `rosenbaum.reference_minutes`.
        reference_minutes: f64,
    },
    /// A baseline's scale cannot be estimated.
    #[error(
        "too little data: no player has the {min_possessions} offensive possessions needed to \
         estimate the scale of the ratings"
    )]
    UndeterminedScale {
        /// The offensive possessions that a player needs to contribute to the scale.
        min_possessions: u32,
    },
    /// The observations have zero variance.
    #[error("too little data: all {observation_count} observations have the same outcome")]
    ConstantObservations {
        /// The number of observations.
        observation_count: f64,
    },
    /// One side has no points, so the Poisson model has no base rate.
    #[error(
        "too little data: both scoring rates must be positive, but points per minute are \
         {home_rate} at home and {away_rate} away"
    )]
    NonPositiveScoringRate {
        /// The home teams' points per minute.
        home_rate: f64,
        /// The away teams' points per minute.
        away_rate: f64,
    },
    /// The convergence checks still fail at the maximum chain length.
    #[error(
        "no convergence after {chain_length} draws per chain (maximum R-hat {max_r_hat:.3}, \
         minimum ESS {min_ess:.0} for {parameter}); fit more games, or raise sampling.most_draws"
    )]
    NotConverged {
        /// The number of draws in each chain.
        chain_length: usize,
        /// The maximum R-hat over all parameters.
        max_r_hat: f64,
        /// The minimum bulk or tail effective sample size over all parameters.
        min_ess: f64,
        /// The name of the parameter with `min_ess`.
        parameter: String,
    },
}

/// A model setting whose value is outside its valid range.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{key} must be {expected}, but is {value}")]
pub struct ModelSettingError {
    /// The setting's key, such as `sampling.chains`.
    pub key: &'static str,
    /// The rejected value.
    pub value: String,
    /// The valid values, such as `from 2 to 64`.
    pub expected: &'static str,
}

/// Checks the `value` of the setting `key` with `is_valid`, which `expected` describes.
///
/// # Errors
///
/// Returns [`ModelSettingError`] if `is_valid` rejects `value`.
pub fn validate_setting<T: Debug + Copy>(
    key: &'static str,
    value: T,
    expected: &'static str,
    is_valid: impl FnOnce(T) -> bool,
) -> Result<(), ModelSettingError> {
    if is_valid(value) {
        return Ok(());
    }
    Err(ModelSettingError {
        key,
        value: format!("{value:?}"),
        expected,
    })
}
