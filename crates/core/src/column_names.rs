//! The names of the columns of people's tables, from `config/columns.toml` and the settings.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Serialize};

use crate::builtin::include_config;

/// What a column contains. It displays as its key in the settings section `[columns]`.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "config/columns.toml documents each role")]
pub enum ColumnRole {
    GameId,
    Date,
    StartTimeUtc,
    Season,
    SeasonStartYear,
    SeasonEndYear,
    SeasonType,
    HomeTeam,
    AwayTeam,
    HomePoints,
    AwayPoints,
    GameStatus,
    Matchup,
    Team,
    PlayerId,
    Player,
    FirstName,
    LastName,
    Minutes,
    PlusMinus,
    BirthDate,
    Age,
    HeightInches,
    Height,
    DraftYear,
    DraftPick,
    Net,
    Offense,
    Defense,
    PointsAllowed,
    HomeSpread,
    AwaySpread,
    Spread,
    SpreadTeam,
    Favorite,
    HomeMoneyline,
    AwayMoneyline,
    Total,
    Opponent,
    Side,
    Bookmaker,
    Market,
}

type NamesByRole = BTreeMap<ColumnRole, Vec<String>>;

#[derive(Deserialize)]
struct ColumnsFile {
    columns: NamesByRole,
}

#[expect(
    clippy::expect_used,
    reason = "the file is built in, and the tests parse it"
)]
static KNOWN_NAMES: LazyLock<NamesByRole> = LazyLock::new(|| {
    let file: ColumnsFile =
        toml::from_str(include_config!("columns.toml")).expect("config/columns.toml is malformed");
    file.columns
});

impl ColumnRole {
    /// Returns the built-in names of a column with this role, in order of preference.
    pub fn get_known_names(self) -> &'static [String] {
        KNOWN_NAMES.get(&self).map_or(&[], Vec::as_slice)
    }
}

/// The section `[columns]`, reduced to the roles whose names differ from the built-in ones.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "NamesByRole")]
pub struct ColumnNames(NamesByRole);

impl From<NamesByRole> for ColumnNames {
    fn from(mut names_by_role: NamesByRole) -> Self {
        names_by_role.retain(|role, names| names != role.get_known_names());
        Self(names_by_role)
    }
}

impl ColumnNames {
    /// Returns whether only the built-in names apply.
    pub fn is_default(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the names that the settings give to a column with `role`.
    pub fn get_custom_names(&self, role: ColumnRole) -> &[String] {
        self.0.get(&role).map_or(&[], Vec::as_slice)
    }

    /// Iterates over the names that the settings give to any role.
    pub fn iter_custom_names(&self) -> impl Iterator<Item = &String> {
        self.0.values().flatten()
    }
}
