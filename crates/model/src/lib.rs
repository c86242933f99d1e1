//! Player rating models behind one interface, on one sparse design matrix. This crate does no I/O.
//!
//! A [`Model`] turns [`TrainingData`] into a [`Fit`]. [`BATCH_MODELS`] lists the built-in models
//! that are fitted to all of their games at once. An [`OnlineModel`] is instead updated one day at
//! a time, by an [`OnlineDriver`].
//!
//! ```
//! use onfloor_core::{PlayerRegistry, SeasonRange};
//! use onfloor_model::{FitOptions, Model, RidgeSettings, TrainingData};
//!
//! let season = onfloor_sim::simulate_seasons(1, 1, 4, 30).remove(0);
//! let games: Vec<_> = season.games.iter().map(|game| game.to_true_game()).collect();
//! let games: Vec<_> = games.iter().collect();
//! let seasons = SeasonRange::from_season(games[0].season());
//! let players = PlayerRegistry::default();
//!
//! let compute_squared_norm = |penalty: f64| {
//!     let ridge = RidgeSettings { penalties: vec![penalty], folds: 5 };
//!     let data = TrainingData::select(ridge.requirements(), seasons, &games, &players);
//!     let fit = ridge.fit(data, FitOptions::new(1)).unwrap();
//!     fit.ratings.iter().map(|rating| rating.effects.net().powi(2)).sum::<f64>()
//! };
//! // A larger penalty shrinks the ratings toward zero.
//! assert!(compute_squared_norm(10_000.0) < compute_squared_norm(100.0) / 4.0);
//! ```

mod covariance;
mod design;
mod error;
mod estimate;
mod exposure;
mod fit;
mod fit_options;
mod gaussian;
mod joint_draws;
mod linalg;
mod model;
mod models;
mod note_serde;
mod online;
mod rating;
mod rng;
mod sampling;
mod scoring;
mod settings;
mod sufficient_stats;
mod target;
mod training_data;
mod venue_moments;

pub use covariance::RatingCovariance;
pub use design::{DesignMatrix, DesignRow};
pub use error::{ModelError, ModelSettingError, validate_setting};
pub use estimate::{Estimate, Z90, Z95};
pub use exposure::Exposure;
pub use fit::{Fit, ParameterTrace, SummaryStatistic};
pub use fit_options::{FitOptions, UncertaintyOutput};
pub use joint_draws::{GAUSSIAN_DRAW_COUNT, JointDraws, sample_multivariate_normal};
pub use linalg::dot;
pub use model::{Model, ModelCapabilities};
pub use models::BATCH_MODELS;
pub use online::{
    EloSettings, GameContext, GamePrediction, MarginDistribution, Matchup, NamedOnlineModel,
    OnlineCheckpoint, OnlineDriver, OnlineModel, OnlineModelFactory, PlayerProjection,
    PredictedDay, RosterMode, RotationProjection, TeamStrengths,
};
pub use rating::{LastAppearance, PlayerRating, RatingComponent, RatingLookup, UnseenPlayerPrior};
pub use rng::create_rng;
pub use sampling::{ConvergenceDiagnostics, PosteriorDraws};
pub use scoring::{RatingUnit, ScoringFunction};
pub use settings::{
    BatchModelSettings, HierSettings, ParameterBounds, PoissonSettings, RidgeSettings,
    RosenbaumSettings, SamplingSettings,
};
pub use sufficient_stats::SufficientStats;
pub use target::RatingTarget;
pub use training_data::{
    DataRequirements, PriorMeans, TrainingData, TrainingFilter, TrainingGames,
};
