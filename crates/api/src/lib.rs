//! onfloor as a library.
//!
//! A [`Store`] has one method for each command. It takes a typed request, and returns Arrow record
//! batches or a result that builds them. The library prints nothing: an [`Observer`] receives the
//! progress and the diagnostics. Crates that need the values behind the tables use [`extension`].
//!
//! `examples/evaluate.rs` ingests, fits and evaluates. This example rates the players of a
//! simulated season:
//!
//! ```
//! use onfloor_api::{Fitting, IngestRequest, Listing, Store};
//!
//! # let mut simulation = onfloor_sim::Simulation::new(1, onfloor_api::Season::new_nba(2020), 6);
//! # let play_by_play_csv = onfloor_sim::feeds::to_v2_csv(&simulation.simulate_season(20).games)?;
//! let directory = tempfile::tempdir()?;
//! let store = Store::new(directory.path())?;
//! let request = IngestRequest {
//!     tables: vec![play_by_play_csv.into()],
//!     ..IngestRequest::default()
//! };
//! store.ingest(&request)?.into_result()?;
//!
//! let fit = store.fit(&Fitting::new("ridge").into())?;
//! let top_ten = fit.ratings(Listing { top: Some(10), ..Listing::default() });
//! assert_eq!(top_ten.num_rows(), 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod breakdown;
mod cache;
mod commands;
mod configured_model;
mod cutoff_reader;
mod enum_parsing;
mod error;
pub mod extension;
mod fit_cache;
mod fit_description;
mod fitting;
mod group;
mod group_key;
mod lineup_context;
mod name_search;
mod observer;
mod online_models;
mod refresh;
mod registry;
mod resolved_selection;
mod rule_settings;
mod selection;
mod settings;
mod sql;
mod store;
mod store_access;
mod suggestion;
mod tables;
mod teams;
mod user_tables;

pub use breakdown::Breakdown;
pub use cache::set_program_path;
pub use commands::{
    audit::AuditReport,
    career::CareerRequest,
    charts,
    design::ExportedDesign,
    evaluate::{
        evaluation::Evaluation,
        report::EvalReport,
        request::{CustomModel, DEFAULT_REFIT_INTERVAL_DAYS, EvalRequest},
    },
    fit::{FitRequest, FitResult},
    history::HistoryRequest,
    ingest::IngestRequest,
    lineups::LineupsRequest,
    matchup::MatchupRequest,
    on_off::OnOffRequest,
    predict::{PredictionReport, request::PredictRequest},
    shots::ShotsRequest,
    sql::{SqlEngine, TableFiles},
};
pub use enum_parsing::{parse_enum, swap_separators};
pub use error::{
    CheckError, DataError, Error, ErrorKind, EvalRequestError, ExtensionError, ForecastError,
    PartialResult, RegistryError, RequestError, Result, SettingsError, SettingsOrigin, SqlError,
    UserTableError,
};
pub use fitting::{DEFAULT_SEED, Fitting};
pub use group_key::GroupKey;
pub use name_search::split_names;
pub use observer::{Observer, ProgressTask};
pub use onfloor_core::{
    CommandRef, Date, Diagnostic, FieldRef, FieldValue, GameId, LeagueId, Message, MessageSyntax,
    PossessionStart, RepairLevel, Season, SeasonRange, Severity, Side, Team,
};
pub use onfloor_eval::{Protocol, RatingScale, SplitDate};
pub use onfloor_fetch::FetchSource;
pub use onfloor_io::pluralize;
pub use onfloor_model::{RatingTarget, RosterMode};
pub use onfloor_render::{Format, RecordBatch, charts::Chart, render, render_html, render_wide};
pub use onfloor_stats::{IntRange, LineupRanking, PossessionFilter};
pub use refresh::FetchRequest;
pub use registry::{MODELS, TEAM_MODELS};
pub use selection::{SeasonTypeFilter, Selection};
pub use settings::Settings;
pub use store::Store;
pub use suggestion::Suggestion;
pub use tables::ratings::{Listing, RatingSortKey};
pub use user_tables::UserTable;
