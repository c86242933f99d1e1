//! The section `[publish]`. Its serialized form is part of the published manifest, so the names and
//! the order of the fields are fixed.

use std::path::PathBuf;

use onfloor_core::SeasonRange;
use onfloor_eval::{Protocol, RatingScale};
use onfloor_model::RosterMode;
use serde::{Deserialize, Serialize};

/// The settings of the published tables and the site. `config/publish.toml` has the defaults.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PublishSettings {
    /// The seed of every fit.
    pub seed: u64,
    /// The default output directory.
    #[serde(rename = "folder")]
    pub output_directory: PathBuf,
    /// The minimum coverage of a season that is published.
    pub coverage_floor: f64,
    /// The models whose ratings are published.
    pub models: Vec<String>,
    /// The credit for the play-by-play data.
    pub source: String,
    /// The maximum number of rows in the Markdown form of a table.
    pub markdown_rows: usize,
    /// The model whose season ratings the site shows.
    pub site_model: String,
    /// The model comparisons.
    pub comparisons: Vec<ComparisonSettings>,
}

/// One published comparison of models.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ComparisonSettings {
    /// The name of its table.
    pub name: TableName,
    /// The title of its table.
    pub title: String,
    /// The evaluation protocol.
    pub protocol: Protocol,
    /// The seasons to predict, if not all.
    pub seasons: Option<SeasonRange>,
    /// The built-in models to compare.
    pub models: Vec<String>,
    /// The candidate that differences are relative to.
    pub baseline: String,
    /// Whether every candidate uses replacement level for players with few possessions.
    #[serde(default)]
    pub replacement_for_all: bool,
    /// A note that is printed with the table.
    #[serde(default)]
    pub note: String,
    /// The external ratings to compare.
    #[serde(default)]
    pub ratings: Vec<ExternalRatingsSettings>,
    /// The roster information that the protocol `daily` provides.
    pub rosters: Option<RosterMode>,
    /// The betting lines to compare.
    pub lines: Option<BettingLinesSettings>,
}

/// A file of betting lines in a comparison.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BettingLinesSettings {
    /// The path, relative to the directory of external ratings.
    pub file: PathBuf,
    /// The credit for the data.
    pub source: String,
}

/// A file of external ratings in a comparison.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExternalRatingsSettings {
    /// The candidate's name in the table.
    pub name: String,
    /// The path, relative to the directory of external ratings.
    pub file: PathBuf,
    /// The factor that the ratings are multiplied by.
    pub scale: RatingScale,
    /// Whether the ratings are also used for players with few possessions.
    #[serde(default, rename = "rates_everyone")]
    pub rates_all_players: bool,
    /// The credit for the data.
    pub source: String,
}

/// The name of a published table, which is also a safe file name.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct TableName(pub String);

/// A table name that is empty or is not a safe file name.
#[derive(Debug, thiserror::Error)]
#[error("the name `{name}` may have only letters, digits, _ and -")]
pub struct InvalidTableName {
    name: String,
}

impl TryFrom<String> for TableName {
    type Error = InvalidTableName;

    fn try_from(name: String) -> Result<Self, InvalidTableName> {
        let is_allowed =
            |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
        if !name.is_empty() && name.chars().all(is_allowed) {
            Ok(Self(name))
        } else {
            Err(InvalidTableName { name })
        }
    }
}
