//! The seasons, season type and dates that a request applies to.

use onfloor_core::{Date, GameId, Season, SeasonRange, SeasonType};

/// The season types that a [`Selection`] includes.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum SeasonTypeFilter {
    /// The regular season.
    #[default]
    Regular,
    /// The playoffs.
    Playoffs,
    /// Every competitive game, including the play-in and the Cup final, but no exhibition game.
    All,
}

impl SeasonTypeFilter {
    pub(crate) fn matches_game(self, game_id: &GameId) -> bool {
        match self {
            Self::Regular => game_id.season_type() == SeasonType::Regular,
            Self::Playoffs => game_id.season_type() == SeasonType::Playoffs,
            Self::All => game_id.season_type().is_competitive(),
        }
    }
}

/// The games that a request applies to. Each command defines the default of a field that is `None`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    /// The seasons. The default is every season since `from` if that is set. Otherwise it is the
    /// latest season or, for careers, on/off splits, the audit and stored tables, every season.
    pub seasons: Option<SeasonRange>,
    /// The season types. The default is the regular season, except that
    /// [`Store::read_table`](crate::Store::read_table) defaults to every game.
    pub season_type: Option<SeasonTypeFilter>,
    /// The first date, inclusive.
    pub from: Option<Date>,
    /// The last date, inclusive. The result equals that of a store that ends on this date.
    pub to: Option<Date>,
}

impl Selection {
    /// Selects the regular-season games of `seasons`.
    pub fn from_seasons(seasons: SeasonRange) -> Self {
        Self {
            seasons: Some(seasons),
            ..Self::default()
        }
    }

    /// Returns a copy of `self` that selects `season_type`.
    pub fn with_season_type(self, season_type: SeasonTypeFilter) -> Self {
        Self {
            season_type: Some(season_type),
            ..self
        }
    }

    /// Returns `season_type`, or the regular season if it is not set.
    pub fn season_type_filter(&self) -> SeasonTypeFilter {
        self.season_type.unwrap_or_default()
    }

    fn contains_date(&self, date: Date) -> bool {
        self.from.is_none_or(|from| date >= from) && self.to.is_none_or(|to| date <= to)
    }

    /// Returns whether the date range overlaps the dates on which `season` can have games.
    pub(crate) fn overlaps_season(&self, season: Season) -> bool {
        let dates = season.league().get_date_range(season);
        self.from.is_none_or(|from| from <= *dates.end())
            && self.to.is_none_or(|to| to >= *dates.start())
    }

    /// Returns whether a game has the selected season type and is within the date range, or `None`
    /// if that depends on a `date` that is unknown.
    pub(crate) fn matches_game(&self, game_id: &GameId, date: Option<Date>) -> Option<bool> {
        if !self.season_type_filter().matches_game(game_id) {
            return Some(false);
        }
        self.matches_date(game_id, date)
    }

    /// Returns whether a game of any season type is within the date range, or `None` if that
    /// depends on a `date` that is unknown.
    pub(crate) fn matches_date(&self, game_id: &GameId, date: Option<Date>) -> Option<bool> {
        if let Some(date) = date {
            return Some(self.contains_date(date));
        }
        let (earliest, latest) = game_id
            .league()
            .get_date_range(game_id.season())
            .into_inner();
        if self.from.is_some_and(|from| latest < from) || self.to.is_some_and(|to| earliest > to) {
            return Some(false);
        }
        (self.contains_date(earliest) && self.contains_date(latest)).then_some(true)
    }

    /// Describes the selected games of `seasons`, such as `2022-23 playoffs to 2023-05-01`.
    pub(crate) fn describe_games(&self, seasons: SeasonRange) -> String {
        let season_type = match self.season_type_filter() {
            SeasonTypeFilter::Regular => "",
            SeasonTypeFilter::Playoffs => " playoffs",
            SeasonTypeFilter::All => ", all games",
        };
        let from = self
            .from
            .map_or_else(String::new, |date| format!(" from {date}"));
        let to = self
            .to
            .map_or_else(String::new, |date| format!(" to {date}"));
        format!("{seasons}{season_type}{from}{to}")
    }
}
