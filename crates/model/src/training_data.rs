//! The input of a fit, and the rule that selects a model's training games for every command.

use std::{collections::BTreeMap, fmt};

use onfloor_core::{
    Game, League, LeagueId, OffenseDefense, PlayerId, PlayerRegistry, Season, SeasonRange,
    calendar, group_by_season,
};

/// The data that a model needs in addition to the stints and possessions of the requested seasons.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DataRequirements {
    /// Whether it needs the seasons before the requested one. Such a model forecasts ratings
    /// instead of pooling seasons.
    pub earlier_seasons: bool,
    /// Whether it needs every competitive game, whichever season type is requested.
    pub all_season_types: bool,
    /// Whether it needs the players' box scores.
    pub box_scores: bool,
    /// Whether it needs the players' ages and draft picks.
    pub bios: bool,
}

impl DataRequirements {
    /// Returns the requirements that satisfy both `self` and `other`.
    pub fn union(self, other: Self) -> Self {
        Self {
            earlier_seasons: self.earlier_seasons || other.earlier_seasons,
            all_season_types: self.all_season_types || other.all_season_types,
            box_scores: self.box_scores || other.box_scores,
            bios: self.bios || other.bios,
        }
    }

    /// Returns whether a fit of the `requested` seasons is trained on `season`.
    ///
    /// With `earlier_seasons`, a single requested season is the end of the history, and a range of
    /// several seasons is the whole history.
    pub fn includes_season(self, requested: SeasonRange, season: Season) -> bool {
        let has_open_start = self.earlier_seasons && requested.first == requested.last;
        season <= requested.last && (has_open_start || season >= requested.first)
    }
}

/// The games that are available for training, sorted by season and then by id.
#[derive(Clone, Copy)]
pub struct TrainingGames<'a> {
    /// The games of the requested season type.
    pub selected: &'a [&'a Game],
    /// The `selected` games, plus the other competitive games if any model requires them.
    pub all_types: &'a [&'a Game],
}

impl<'a> TrainingGames<'a> {
    /// Returns the games for a model with `requirements`.
    pub fn select_games(self, requirements: DataRequirements) -> &'a [&'a Game] {
        if requirements.all_season_types {
            self.all_types
        } else {
            self.selected
        }
    }
}

/// Selects the possessions that a model is fitted to.
///
/// Its `Display` output is a caption suffix, such as `, in the clutch, at home`.
pub trait TrainingFilter: fmt::Display + fmt::Debug + Sync {
    /// Returns a copy of `game` with only the selected possessions.
    fn filter_game(&self, game: &Game) -> Game;

    /// Returns a cache key that differs between any two filters that select differently.
    fn to_cache_key(&self) -> String;
}

/// The prior mean of each player's offensive and defensive rating.
pub type PriorMeans = BTreeMap<PlayerId, OffenseDefense<f64>>;

/// The input of one fit.
#[derive(Clone, Copy)]
pub struct TrainingData<'a> {
    /// The training games, sorted by season and then by id.
    pub games: &'a [&'a Game],
    /// The players' ages and draft picks, where known.
    pub players: &'a PlayerRegistry,
    /// The season to forecast: the one in progress, or else the next. Only models that require
    /// earlier seasons read it.
    pub horizon: Season,
    /// The prior means, for a model that [accepts them](crate::ModelCapabilities::accepts_prior).
    /// A missing player has a prior mean of zero.
    pub prior: Option<&'a PriorMeans>,
    /// The possession filter, or `None` for all possessions. Only
    /// [per-possession](crate::ModelCapabilities::per_possession) models read it.
    pub filter: Option<&'a dyn TrainingFilter>,
    /// A callback that long fits invoke periodically.
    pub heartbeat: &'a (dyn Fn() + Sync),
}

impl<'a> TrainingData<'a> {
    /// Selects from `available_games` the input of a fit of the `requested` seasons.
    ///
    /// `available_games` must be sorted by season. The result has no prior and no filter.
    pub fn select(
        requirements: DataRequirements,
        requested: SeasonRange,
        available_games: &'a [&'a Game],
        players: &'a PlayerRegistry,
    ) -> Self {
        let end = available_games.partition_point(|game| game.season() <= requested.last);
        let start = available_games[..end]
            .partition_point(|game| !requirements.includes_season(requested, game.season()));
        let games = &available_games[start..end];
        let horizon = match group_by_season(games).last() {
            Some((season, games)) if calendar::is_season_complete(games) => season.next(),
            Some((season, _)) => season,
            None => requested.last,
        };
        Self {
            games,
            players,
            horizon,
            prior: None,
            filter: None,
            heartbeat: &|| (),
        }
    }

    /// Returns the league of the training games, or the NBA if there are none.
    pub fn league(&self) -> &'static League {
        self.games
            .first()
            .map_or(LeagueId::NBA.current_rules(), |game| {
                game.header.id.league()
            })
    }

    /// Returns the games of the latest season.
    pub fn get_last_season_games(&self) -> &'a [&'a Game] {
        group_by_season(self.games)
            .last()
            .map_or(&[], |(_, games)| games)
    }

    /// Returns the games of each season in the latest run of consecutive seasons.
    pub(crate) fn collect_consecutive_seasons(&self) -> Vec<&'a [&'a Game]> {
        let consecutive_games = self
            .games
            .chunk_by(|earlier, later| later.season() <= earlier.season().next())
            .next_back()
            .unwrap_or_default();
        group_by_season(consecutive_games)
            .map(|(_, games)| games)
            .collect()
    }
}
