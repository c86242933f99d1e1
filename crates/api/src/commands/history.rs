//! The `history` command: the forecast's player ratings after each day.

use std::collections::BTreeMap;

use onfloor_core::{Date, Game, PlayerId, PlayerRegistry};
use onfloor_model::{NamedOnlineModel, OnlineDriver, OnlineModel};
use onfloor_render::RecordBatch;
use onfloor_stints::Projection;
use rustc_hash::FxHashSet;

use crate::{
    error::{ForecastError, Result},
    name_search::find_player,
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    selection::Selection,
    store::Store,
    tables::history::{DailyRating, RatingChange, build_change_table, build_history_table},
};

/// The players and days of a rating history.
#[derive(Debug, Clone, Default)]
pub struct HistoryRequest {
    /// The games whose dates are reported. A rating uses all games up to its date, selected or not.
    pub selection: Selection,
    /// Player names or ids. If empty, everyone who played in that season or the previous one.
    pub players: Vec<String>,
}

/// The inputs needed to run an online model to the end of a selection.
struct HistoryInputs {
    model: NamedOnlineModel,
    selection: ResolvedSelection,
    /// The headers of all games up to the end of the selection.
    headers: Vec<Game>,
    /// The games of the selected seasons.
    games: Vec<Game>,
    players: PlayerRegistry,
}

impl HistoryInputs {
    fn load(store: &Store, request: &HistoryRequest) -> Result<HistoryInputs> {
        let model = store.create_default_online_model();
        let requirements = model.factory.data_requirements();
        let selection =
            ResolvedSelection::resolve(store, &request.selection, DefaultSeasons::Latest)?;
        let seasons = selection.seasons;
        let history = selection.without_start_date();
        let headers = history.load_training_games(
            requirements,
            |season| season <= seasons.last,
            Projection::HEADERS,
        )?;
        let games = history.load_training_games(
            requirements,
            |season| seasons.contains(season),
            Projection::ALL_EXCEPT_PLAYS,
        )?;
        let players = selection.load_players()?;
        let is_reportable =
            |game: &Game| selection.matches_season_type(game) && game.header.date.is_some();
        if !games.iter().any(is_reportable) {
            return Err(ForecastError::NoDatedGames {
                selection: selection.format_description(),
            }
            .into());
        }
        Ok(HistoryInputs {
            model,
            selection,
            headers,
            games,
            players,
        })
    }

    /// Resolves `queries` among the players of the selected seasons, and then among those who are
    /// on a team in `state`.
    fn find_players(&self, queries: &[String], state: &dyn OnlineModel) -> Result<Vec<PlayerId>> {
        let box_scores = self.games.iter().flat_map(|game| &game.players);
        let season_players: FxHashSet<PlayerId> = box_scores.map(|player| player.id).collect();
        let has_played = |id| season_players.contains(&id);
        let is_active = |id| has_played(id) || state.find_team(id).is_some();
        let mut ids = Vec::new();
        for query in queries {
            ids.push(
                find_player(&self.players, query, has_played)
                    .or_else(|_| find_player(&self.players, query, is_active))?,
            );
        }
        Ok(ids)
    }

    /// Calls `visit` after each selected day, with its games and the ratings of the players who
    /// match `queries`, or of all players if `queries` is empty.
    fn visit_days(
        &self,
        store: &Store,
        queries: &[String],
        mut visit: impl FnMut(&[&Game], Vec<DailyRating>),
    ) -> Result<()> {
        let _task = store.observer.begin_task("rating each day");
        let mut state = store.load_online_model(
            &self.model,
            &self.selection.without_start_date(),
            &to_refs(&self.headers),
            self.selection.seasons.first,
            &self.players,
        )?;
        let player_ids = self.find_players(queries, &*state)?;
        let is_requested = |id| player_ids.is_empty() || player_ids.contains(&id);
        let mut driver = OnlineDriver::new(&mut *state, &to_refs(&self.games));
        while let Some(games) = driver.update_next_day() {
            if let Some(date) = self.find_selected_date(&games) {
                let ratings = driver.model().compute_ratings(&is_requested);
                visit(
                    &games,
                    ratings
                        .iter()
                        .filter_map(|rating| DailyRating::new(date, rating))
                        .collect(),
                );
            }
        }
        Ok(())
    }

    /// Returns the date of one day's `games`, if any of them is selected.
    fn find_selected_date(&self, games: &[&Game]) -> Option<Date> {
        let ResolvedSelection {
            selection, seasons, ..
        } = &self.selection;
        let is_selected = |game: &&Game| {
            seasons.contains(game.season())
                && selection.matches_game(&game.header.id, game.header.date) == Some(true)
        };
        games[0]
            .header
            .date
            .filter(|_| games.iter().any(is_selected))
    }
}

impl Store {
    /// Returns each player's rating after every selected day, sorted by date and player id.
    ///
    /// # Errors
    ///
    /// Fails if the store cannot be read, no selected game has a date, or a player is not found.
    pub fn compute_rating_history(&self, request: &HistoryRequest) -> Result<RecordBatch> {
        let inputs = HistoryInputs::load(self, request)?;
        let mut rows = Vec::new();
        inputs.visit_days(self, &request.players, |_, ratings| rows.extend(ratings))?;
        Ok(build_history_table(
            &inputs.selection.format_description(),
            &rows,
            &inputs.players,
        ))
    }

    /// Returns the change in rating from the first selected day to the last, in descending order,
    /// of every player who played in between. `limit` keeps that many rows at each extreme.
    ///
    /// # Errors
    ///
    /// Fails if the store cannot be read, no selected game has a date, or a player is not found.
    pub fn compute_rating_changes(
        &self,
        request: &HistoryRequest,
        limit: Option<usize>,
    ) -> Result<RecordBatch> {
        let inputs = HistoryInputs::load(self, request)?;
        let mut changes = BTreeMap::<PlayerId, RatingChange>::new();
        inputs.visit_days(self, &request.players, |games, ratings| {
            for player in games.iter().flat_map(|game| &game.players) {
                if player.seconds > 0.0
                    && let Some(change) = changes.get_mut(&player.id)
                {
                    change.game_count += 1;
                }
            }
            for rating in ratings {
                let initial = RatingChange {
                    first: rating,
                    last: rating,
                    game_count: 0,
                };
                changes.entry(rating.player_id).or_insert(initial).last = rating;
            }
        })?;
        let mut changes: Vec<RatingChange> = changes
            .into_values()
            .filter(|change| change.game_count > 0)
            .collect();
        changes.sort_by(|a, b| b.compute_net_change().total_cmp(&a.compute_net_change()));
        if let Some(limit) = limit
            && limit < changes.len().div_ceil(2)
        {
            changes.drain(limit..changes.len() - limit);
        }
        Ok(build_change_table(
            &inputs.selection.format_description(),
            &changes,
            &inputs.players,
        ))
    }
}
