//! The on-disk store: snapshots, transactions, provenance, rebuilds, verification and migration.
//!
//! A store is a directory of Hive-partitioned Parquet tables. [`StoreUpdate`] adds and removes
//! input files, and rebuilds the tables that depend on them. [`StoreReader`] loads the tables.
//!
//! ```
//! use onfloor_core::PlayerId;
//! use onfloor_store::{ImportRequest, SolveSettings, StoreReader, StoreUpdate, StoreWriter};
//! # let mut config: toml::Table = toml::from_str(include_str!("../../../config/rules.toml"))?;
//! # let rules = config.remove("rules").unwrap().try_into()?;
//!
//! let directory = tempfile::tempdir()?;
//! let store_directory = directory.path().join("store");
//! let input_path = directory.path().join("players.csv");
//! std::fs::write(&input_path, "player_id,player\n203999,Nikola Jokić\n")?;
//!
//! let settings = SolveSettings::new(rules);
//! let writer = StoreWriter::open(&store_directory, || {})?;
//! let mut update = StoreUpdate::open(&writer, &settings)?;
//! update.import_files(&ImportRequest::new(vec![input_path]), &|_, _| {})?;
//! assert!(update.finish()?.errors.is_empty());
//!
//! let players = StoreReader::open(&store_directory)?.load_players()?;
//! assert_eq!(players.get_display_name(PlayerId(203_999)), "Nikola Jokić");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contributions;
mod error;
mod format_1;
mod layout;
mod provenance;
mod settings;
mod solve_context;
mod storage;
mod update;

pub use contributions::InputContribution;
pub use error::StoreError;
pub use provenance::InputFile;
pub use settings::{RuleOverrides, SolveSettings};
pub use solve_context::SolveContext;
pub use storage::{CheckLevel, IntegrityProblem, IntegrityProblemKind, StoreReader, StoreWriter};
pub use update::{
    GameChange, ImportRequest, ProgressCallback, RemovalTarget, StoreUpdate, UpdateReport,
    describe_league_mismatch,
};
