//! Loads the games, schedule and players of a resolved selection.

use std::collections::{BTreeMap, btree_map::Entry};

use onfloor_core::{
    AuditStatus, Date, Diagnostic, Game, OfficialGame, PlayerRegistry, Season, SeasonType,
    Severity, calendar,
};
use onfloor_model::DataRequirements;
use onfloor_stints::Projection;

use super::state::ResolvedSelection;
use crate::{
    cutoff_reader::CutoffReader,
    error::{DataError, Result},
    selection::{SeasonTypeFilter, Selection},
};

/// Borrows each of `games`, which is the form that the lower crates take.
pub fn to_refs(games: &[Game]) -> Vec<&Game> {
    games.iter().collect()
}

/// Loads the games that match the season type and dates of `selection`, including rejected ones,
/// from the seasons that pass `season_filter`.
pub(super) fn load_matching_games(
    reader: &CutoffReader,
    selection: &Selection,
    season_filter: impl Fn(Season) -> bool,
    projection: Projection,
) -> Result<Vec<Game>> {
    let candidates = reader.load_games(
        |season| season_filter(season) && selection.overlaps_season(season),
        projection,
    )?;
    let mut games = Vec::new();
    for game in candidates {
        match selection.matches_game(&game.header.id, game.header.date) {
            Some(true) => games.push(game),
            Some(false) => {}
            None => {
                return Err(DataError::UndatedGame {
                    game_id: game.header.id,
                }
                .into());
            }
        }
    }
    Ok(games)
}

impl ResolvedSelection {
    /// Returns whether the store has the table that [`Projection::plays`] loads.
    pub(crate) fn has_plays(&self) -> Result<bool> {
        Ok(self.reader.store_reader.has_play_index())
    }

    /// Loads the selected games that have stints.
    pub(crate) fn load_games(&self, projection: Projection) -> Result<Vec<Game>> {
        self.load_games_in_seasons(|season| self.seasons.contains(season), projection)
    }

    /// Loads the games of the selected season type and dates that have stints, from the seasons
    /// that pass `season_filter`.
    pub(crate) fn load_games_in_seasons(
        &self,
        season_filter: impl Fn(Season) -> bool,
        projection: Projection,
    ) -> Result<Vec<Game>> {
        let games = load_matching_games(&self.reader, &self.selection, season_filter, projection)?;
        self.remove_rejected_games(games)
    }

    /// Loads the selected games, including rejected ones.
    pub(crate) fn load_games_with_rejected(&self, projection: Projection) -> Result<Vec<Game>> {
        let season_filter = |season| self.seasons.contains(season);
        load_matching_games(&self.reader, &self.selection, season_filter, projection)
    }

    /// Loads the games that a model with `requirements` trains on, from the seasons that pass
    /// `season_filter`. They include other season types if the model needs those.
    pub(crate) fn load_training_games(
        &self,
        requirements: DataRequirements,
        season_filter: impl Fn(Season) -> bool,
        projection: Projection,
    ) -> Result<Vec<Game>> {
        if requirements.all_season_types {
            self.remove_rejected_games(self.load_all_season_types(season_filter, projection)?)
        } else {
            self.load_games_in_seasons(season_filter, projection)
        }
    }

    /// Loads the competitive games of every season type within the selected dates, including
    /// rejected ones, from the seasons that pass `season_filter`.
    pub(crate) fn load_all_season_types(
        &self,
        season_filter: impl Fn(Season) -> bool,
        projection: Projection,
    ) -> Result<Vec<Game>> {
        let selection = self.selection.with_season_type(SeasonTypeFilter::All);
        let candidates = self.reader.load_games(
            |season| season_filter(season) && selection.overlaps_season(season),
            projection,
        )?;
        let mut games = Vec::new();
        let mut includes_undated_by_season = BTreeMap::new();
        for game in candidates {
            let game_id = &game.header.id;
            let is_selected = match selection.matches_game(game_id, game.header.date) {
                Some(is_selected) => is_selected,
                None if self.matches_season_type(&game)
                    || game_id.season_type() == SeasonType::Regular =>
                {
                    return Err(DataError::UndatedGame {
                        game_id: game.header.id,
                    }
                    .into());
                }
                // Playoff games often have no date. They count once their season has ended.
                None => match includes_undated_by_season.entry(game.season()) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        *entry.insert(self.includes_undated_games(game.season())?)
                    }
                },
            };
            if is_selected {
                games.push(game);
            }
        }
        Ok(games)
    }

    /// Loads the official records of the selected games, stored or not, without box scores.
    pub(crate) fn load_scheduled_games(&self) -> Result<Vec<OfficialGame>> {
        let mut games = self.load_schedule(|season| self.seasons.contains(season))?;
        games.retain(|game| self.selection.matches_game(&game.id, game.date) == Some(true));
        Ok(games)
    }

    /// Loads the official records of the seasons that pass `season_filter`, regardless of the
    /// selected season type and dates.
    pub(crate) fn load_schedule(
        &self,
        season_filter: impl Fn(Season) -> bool,
    ) -> Result<Vec<OfficialGame>> {
        self.reader.load_schedule(season_filter)
    }

    /// Loads every player in the store.
    pub(crate) fn load_players(&self) -> Result<PlayerRegistry> {
        Ok(self.reader.store_reader.load_players()?)
    }

    /// Loads the players and the selected games that have stints, in parallel.
    pub(crate) fn load_players_and_games(
        &self,
        projection: Projection,
    ) -> Result<(PlayerRegistry, Vec<Game>)> {
        let (players, games) = rayon::join(|| self.load_players(), || self.load_games(projection));
        Ok((players?, games?))
    }

    /// Finds the date of the last selected game, if any game of the last season has a date.
    pub(crate) fn find_last_date(&self) -> Result<Option<Date>> {
        let is_last_season = |season| season == self.seasons.last;
        let games = load_matching_games(
            &self.reader,
            &self.selection,
            is_last_season,
            Projection::HEADERS,
        )?;
        Ok(games.iter().filter_map(|game| game.header.date).max())
    }

    /// Returns whether the selected dates certainly contain the undated playoff games of `season`:
    /// they start by its last dated game, and extend to the eve of the next season. If they end
    /// between the dated games of the two seasons, it logs that those games are excluded.
    fn includes_undated_games(&self, season: Season) -> Result<bool> {
        let games = self.reader.load_games(
            |stored_season| stored_season == season || stored_season == season.next(),
            Projection::HEADERS,
        )?;
        let iter_dates = |season| {
            games
                .iter()
                .filter(move |game| game.season() == season)
                .filter_map(|game| game.header.date)
        };
        let last_date = iter_dates(season).max();
        let Selection { from, to, .. } = self.selection;
        let includes_start = from.is_none_or(|from| last_date.is_some_and(|last| from <= last));
        let includes_end = to.is_none_or(|to| {
            to >= *self.league().get_date_range(season).end()
                || iter_dates(season.next()).any(|date| calendar::count_days_between(to, date) <= 1)
        });
        if !includes_end && to > last_date {
            let message = format!(
                "the playoffs of {season} have no dates, and are excluded; ingest their game log"
            );
            self.observer.log(&Diagnostic::new(Severity::Note, message));
        }
        Ok(includes_start && includes_end)
    }

    /// Warns about missing games, removes the rejected ones, and fails if none remains.
    fn remove_rejected_games(&self, mut games: Vec<Game>) -> Result<Vec<Game>> {
        self.warn_about_missing_games(&games)?;
        games.retain(|game| game.header.status != AuditStatus::Rejected);
        if games.is_empty() {
            let selection = self.format_description();
            return Err(DataError::AllGamesRejected { selection }.into());
        }
        Ok(games)
    }
}
