//! Builds Arrow tables with display metadata, and renders them as text, CSV, JSON, Markdown, HTML
//! and SVG charts.
//!
//! ```
//! use onfloor_render::{Format, TableBuilder, render};
//!
//! let rows = [("=1+1", 2.5), ("Jokić", f64::NAN)];
//! let table = TableBuilder::new(&rows)
//!     .column("player", |row| row.0)
//!     .column("net", |row| row.1)
//!     .build();
//! // Text that a spreadsheet would evaluate as a formula is escaped, and NaN is a missing value.
//! assert_eq!(render(&table, Format::Csv), "player,net\n'=1+1,2.5\nJokić,\n");
//! ```

mod builder;
pub mod charts;
pub mod column;
mod format;
pub mod metadata;
pub mod transform;

pub use arrow_array::RecordBatch;
pub use builder::TableBuilder;
pub use format::{Format, render, render_html, render_rounded_csv, render_wide};
pub use onfloor_io::{Cell, date_from_epoch_days};
