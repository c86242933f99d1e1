//! Online models, which are updated after each day of games and predict the next day's.
//!
//! A model implements [`OnlineModel`] for its state and [`OnlineModelFactory`] for its settings.
//! [`OnlineDriver`] runs it over the days, and every factory is also a [`Model`](crate::Model).

mod batch_adapter;
mod driver;
mod elo;
mod matchup;
mod prediction;
mod traits;

pub use driver::{OnlineDriver, PredictedDay};
pub use elo::EloSettings;
pub use matchup::{GameContext, Matchup, RosterMode};
pub use prediction::{
    GamePrediction, MarginDistribution, PlayerProjection, RotationProjection, TeamStrengths,
};
pub use traits::{NamedOnlineModel, OnlineCheckpoint, OnlineModel, OnlineModelFactory};
