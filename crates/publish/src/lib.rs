//! Generates the published tables, their manifest and the static site from a store.
//!
//! [`publish`] regenerates or checks them. [`run_demo`] sends a simulated league through every
//! stage, and [`write_demo_inputs`] writes only that league's input files:
//!
//! ```
//! use onfloor_api::Store;
//! use onfloor_publish::{DemoRequest, PublishRequest, publish, write_demo_inputs};
//!
//! let directory = tempfile::tempdir()?;
//! let store = Store::new(directory.path().join("store"))?;
//! let output_directory = directory.path().join("league");
//! let demo_request = DemoRequest { output_directory, season_count: 1, seed: 1 };
//! write_demo_inputs(&store, &demo_request)?;
//! store.ingest(&[directory.path().join("league/raw")].into())?.into_result()?;
//!
//! let request = PublishRequest {
//!     table_prefixes: vec!["coverage".into()],
//!     ..PublishRequest::new(directory.path().join("published"))
//! };
//! assert_eq!(publish(&store, &request)?.into_result()?.table_count, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coverage_floor;
mod data_loss;
mod demo;
mod error;
mod manifest;
mod output;
mod pipeline;
mod report;
mod request;
mod results;
mod season_hashes;
mod site;
mod tables;

pub use data_loss::{DataLoss, InputShortfall};
pub use demo::{DemoReport, DemoRequest, run_demo, write_demo_inputs};
pub use error::PublishError;
pub use pipeline::{PendingPublication, prepare_publication, publish};
pub use report::{PublishReport, SiteReport};
pub use request::PublishRequest;
