//! Layered settings: the built-in files of `config/`, then the caller's files, then assignments.

mod layers;
mod publish;
mod sources;
mod typed;

pub use publish::{
    BettingLinesSettings, ComparisonSettings, ExternalRatingsSettings, InvalidTableName,
    PublishSettings, TableName,
};
pub(crate) use sources::{
    BUILT_IN_CORRECTIONS, BUILT_IN_METRICS, parse_built_in_toml, read_toml_file,
};
pub use typed::Settings;
