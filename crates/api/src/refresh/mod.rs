//! The commands `fetch` and `refresh`. They execute the [`SeasonPlan`](onfloor_fetch::SeasonPlan)
//! of each season, and `refresh` ingests the files that changed.

mod commands;
mod raw_cleanup;
mod request;
mod response_validation;
mod source_fallback;

pub use request::FetchRequest;
