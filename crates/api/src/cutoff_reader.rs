//! A store reader that hides every game from a cutoff on.

use std::collections::BTreeSet;

use onfloor_core::{Game, OfficialGame, Season, calendar::GameTimeKey};
use onfloor_stints::Projection;
use onfloor_store::StoreReader;

use crate::error::Result;

/// Reads the games that a [`Store`](crate::Store) handle may access. The handle that is passed to
/// a caller's own model has a cutoff, so that the model cannot read the games that it predicts.
#[derive(Clone)]
pub struct CutoffReader {
    /// The underlying reader, which ignores the cutoff.
    pub store_reader: StoreReader,
    /// The exclusive upper bound of the visible games.
    pub cutoff: Option<GameTimeKey>,
}

impl CutoffReader {
    /// Returns whether `time` is before the cutoff.
    pub fn is_visible(&self, time: GameTimeKey) -> bool {
        self.cutoff.is_none_or(|cutoff| time < cutoff)
    }

    /// Returns whether `season` starts before the cutoff.
    pub fn has_season_started(&self, season: Season) -> bool {
        self.is_visible(GameTimeKey::from_season_start(season))
    }

    /// Lists the stored seasons that start before the cutoff.
    pub fn list_seasons(&self) -> BTreeSet<Season> {
        let mut seasons = self.store_reader.list_seasons();
        seasons.retain(|&season| self.has_season_started(season));
        seasons
    }

    /// Loads the visible games of the seasons that pass `season_filter`.
    pub fn load_games(
        &self,
        season_filter: impl Fn(Season) -> bool,
        projection: Projection,
    ) -> Result<Vec<Game>> {
        let mut games = self.store_reader.load_games(
            |season| season_filter(season) && self.has_season_started(season),
            projection,
        )?;
        games.retain(|game| self.is_visible(GameTimeKey::from_game(game)));
        Ok(games)
    }

    /// Loads the official records of the visible games of the seasons that pass `season_filter`.
    pub fn load_schedule(
        &self,
        season_filter: impl Fn(Season) -> bool,
    ) -> Result<Vec<OfficialGame>> {
        let mut games = self
            .store_reader
            .load_schedule(|season| season_filter(season) && self.has_season_started(season))?;
        games.retain(|game| self.is_visible(GameTimeKey::new(&game.id, game.date)));
        Ok(games)
    }
}
