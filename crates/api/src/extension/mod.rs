//! The interface for crates that build on a [`Store`](crate::Store), such as `onfloor-publish`.
//!
//! Commands return finished tables. An extension needs the values behind them (games, fits and
//! predictions) and the store's cache, and this module is its only access to those.

mod evaluation;
mod store;
mod view;

pub use evaluation::{PreparedEvaluation, build_pooled_score_table};
pub use onfloor_stints::{Coverage, Projection};
pub use store::{ConvergenceThresholds, ExtensionStore, StoreInventory};
pub use view::{AuditedSeasons, StoreView};

pub use crate::{
    cache::{CacheEntry, collect_game_fingerprints},
    fit_description::describe_fit,
    settings::{
        BettingLinesSettings, ComparisonSettings, ExternalRatingsSettings, InvalidTableName,
        PublishSettings, TableName,
    },
    tables::{
        audit::build_coverage_table, evaluation::build_score_table, predictions::PredictionRow,
        ratings::build_ratings_table, shots::describe_corner_coverage,
    },
    teams::collect_teams,
};
