//! Runs an online model up to each requested game, and predicts it.

use std::collections::BTreeSet;

use onfloor_core::{
    AuditStatus, Date, Game, HomeAway, OffenseDefense, PlayerRegistry, SeasonRange, Severity, Team,
    calendar,
};
use onfloor_eval::REPLACEMENT_RATING;
use onfloor_io::pluralize;
use onfloor_model::{GameContext, Matchup, NamedOnlineModel, OnlineDriver, RosterMode};
use onfloor_stints::Projection;

use super::{
    absences::AbsentPlayers,
    report::PredictionReport,
    request::PredictRequest,
    schedule::{GameStatus, ScheduledGame, merge_schedule},
};
use crate::{
    error::{ForecastError, Result},
    online_models::load_season_games,
    registry::is_team_model,
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    selection::{SeasonTypeFilter, Selection},
    store::Store,
    suggestion::Suggestion,
    tables::predictions::PredictionRow,
    user_tables::UserTable,
};

impl Store {
    /// Predicts the requested games with an online model, each from earlier days only.
    ///
    /// # Errors
    ///
    /// Fails if `request` is invalid, the store has no such games, teams or players, or the
    /// external ratings cannot be used.
    pub fn predict_games(&self, request: &PredictRequest) -> Result<PredictionReport> {
        let teams = request.validate_teams()?;
        let model = match &request.model {
            Some(name) => self.settings().models.create_online_model(name)?,
            None => self.create_default_online_model(),
        };
        if is_team_model(model.name)
            && let Some(field) = request.find_player_field()
        {
            return Err(ForecastError::PlayersNotModeled {
                model: model.name,
                field,
            }
            .into());
        }
        let day_before_game = teams
            .and(request.date)
            .and_then(|date| date.yesterday().ok());
        let history = Selection {
            to: request
                .selection
                .to
                .into_iter()
                .chain(day_before_game)
                .min(),
            season_type: Some(SeasonTypeFilter::All),
            ..Selection::default()
        };
        let selection = ResolvedSelection::resolve(self, &history, DefaultSeasons::Latest)?
            .with_season_type(SeasonTypeFilter::Regular);
        let league = selection.league();
        let players = selection.load_players()?;
        let headers = selection.load_all_season_types(
            |season| request.reads_season(season, league),
            Projection::HEADERS,
        )?;

        let _task = self.observer.begin_task("predicting");
        selection.warn_about_missing_games(&headers)?;
        let predictor = GamePredictor {
            store: self,
            model: &model,
            selection: &selection,
            request,
            training_headers: headers
                .iter()
                .filter(|game| game.header.status != AuditStatus::Rejected)
                .collect(),
            players: &players,
        };
        let (mut games, mut description) = match teams {
            Some(teams) => predictor.predict_hypothetical_game(teams)?,
            None => predictor.predict_scheduled_games(&headers)?,
        };
        if let Some(table) = &request.ratings {
            predictor.apply_external_ratings(table, &mut games)?;
            description += &format!(", with the ratings of {table}");
        }
        Ok(PredictionReport {
            games,
            model_name: model.name,
            description,
            players,
            league,
        })
    }
}

/// The inputs of one `predict` command.
struct GamePredictor<'a> {
    store: &'a Store,
    model: &'a NamedOnlineModel,
    selection: &'a ResolvedSelection,
    request: &'a PredictRequest,
    /// The headers of the games that the model may be updated with.
    training_headers: Vec<&'a Game>,
    players: &'a PlayerRegistry,
}

impl GamePredictor<'_> {
    /// Returns the predictions of the requested games, and their description. `headers` lists all
    /// stored games, including rejected ones.
    fn predict_scheduled_games(&self, headers: &[Game]) -> Result<(Vec<PredictionRow>, String)> {
        let GamePredictor {
            store,
            model,
            selection,
            request,
            players,
            ..
        } = *self;
        let official_games =
            selection.load_schedule(|season| request.reads_season(season, selection.league()))?;
        let schedule = merge_schedule(headers, &official_games, request.selection.to);
        let (requested_games, games_description) = request.select_games(&schedule)?;
        let seasons = SeasonRange {
            first: requested_games[0].id.season(),
            last: requested_games[requested_games.len() - 1].id.season(),
        };
        let mut games = selection.load_all_season_types(
            |season| seasons.contains(season),
            Projection::ALL_EXCEPT_PLAYS,
        )?;
        games.retain(|game| game.header.status != AuditStatus::Rejected);
        self.check_rosters(&requested_games, &games)?;
        self.warn_about_undated_games(&games);

        let mut state = store.load_online_model(
            model,
            selection,
            &self.training_headers,
            seasons.first,
            players,
        )?;
        let teams = requested_games
            .iter()
            .flat_map(|game| [game.teams.home, game.teams.away])
            .collect();
        let mut absences =
            AbsentPlayers::resolve(&request.absent_players, players, &*state, &games, &teams)?;
        let mut driver = OnlineDriver::new(&mut *state, &to_refs(&games));
        let last_stored_date = headers.iter().filter_map(|game| game.header.date).max();
        let mut rows = Vec::new();
        let mut unseen_teams = BTreeSet::new();
        for game in schedule
            .iter()
            .filter(|game| game.id.season() >= seasons.first)
        {
            let Some(next_requested) = requested_games.get(rows.len()) else {
                break;
            };
            driver.advance_to(game.to_time_key());
            if game.id == next_requested.id {
                let active_teams = driver.model().list_teams();
                let teams = [game.teams.home, game.teams.away].into_iter();
                unseen_teams.extend(teams.filter(|team| !active_teams.contains(team)));
                let matchup = game.build_matchup(&games, request.rosters);
                rows.push(absences.predict_game(driver.model(), Some(game.id), matchup));
            }
            // The games that the store has yet to receive affect the teams' days of rest.
            if matches!(game.status, GameStatus::Missing | GameStatus::Upcoming)
                && Some(game.date) >= last_stored_date
            {
                driver.record_scheduled_game(game.teams, game.date);
            }
        }
        if !unseen_teams.is_empty() {
            let codes: Vec<&str> = unseen_teams.iter().map(Team::as_str).collect();
            let note = format!(
                "a team is rated as average until the store has a game of it: {}",
                codes.join(", ")
            );
            store.log(Severity::Note, note);
        }
        let description = format!(
            "{} of {games_description}, from earlier days alone{}{}",
            model.name,
            self.format_roster_clause(),
            absences.format_clause(players)?
        );
        Ok((rows, description))
    }

    /// Predicts a game between `teams` after all stored games, and returns it with a description.
    fn predict_hypothetical_game(
        &self,
        teams: HomeAway<Team>,
    ) -> Result<(Vec<PredictionRow>, String)> {
        let GamePredictor {
            store,
            model,
            selection,
            request,
            players,
            ..
        } = *self;
        let last_game = self.training_headers.last();
        let last_season = last_game.ok_or(ForecastError::NoEarlierGames)?.season();
        let mut state = store.load_online_model(
            model,
            selection,
            &self.training_headers,
            last_season,
            players,
        )?;
        let games = load_season_games(model, selection, last_season)?;
        let games = to_refs(&games);
        OnlineDriver::new(&mut *state, &games).update_all();
        if calendar::is_season_complete(&games) {
            state.advance_to_season(last_season.next());
        }

        let active_teams = state.list_teams();
        let requested_teams = [teams.home, teams.away];
        if let Some(&team) = requested_teams
            .iter()
            .find(|team| !active_teams.contains(team))
        {
            let codes = active_teams.iter().map(Team::as_str);
            let suggestion = Suggestion::find_closest(team.as_str(), codes);
            return Err(ForecastError::UnknownTeam {
                team,
                active_teams,
                suggestion,
            }
            .into());
        }
        let mut absences = AbsentPlayers::resolve(
            &request.absent_players,
            players,
            &*state,
            &[],
            &requested_teams.into(),
        )?;
        // As in the playoffs, late-season incentives to lose or to rest players do not apply.
        let season = state.season();
        let context = GameContext {
            season,
            date: request.date,
            is_regular_season: false,
            is_neutral: request.neutral,
        };
        let row = absences.predict_game(&*state, None, Matchup::new(teams, context));

        let last_date = games.iter().filter_map(|game| game.header.date).max();
        let date_clause = last_date.map_or_else(String::new, |date| format!(" after {date}"));
        let site_clause = if request.neutral {
            ", at a neutral site"
        } else {
            ""
        };
        let description = format!(
            "{}{date_clause}, for {season}{}{site_clause}{}",
            model.name,
            self.format_roster_clause(),
            absences.format_clause(players)?
        );
        Ok((vec![row], description))
    }

    fn format_roster_clause(&self) -> &'static str {
        match self.request.rosters {
            _ if is_team_model(self.model.name) => "",
            RosterMode::Last => ", with each team's last roster",
            RosterMode::Played => ", told who played",
        }
    }

    /// Replaces the model's player ratings in `rows` with those of `table` that precede each game's
    /// date or season.
    fn apply_external_ratings(&self, table: &UserTable, rows: &mut [PredictionRow]) -> Result<()> {
        let last_stored_season = self
            .training_headers
            .last()
            .map_or(self.selection.seasons.last, |game| game.season());
        let clamp_season = |row: Option<&PredictionRow>| {
            row.map_or(last_stored_season, |row| {
                row.matchup.context.season.min(last_stored_season)
            })
        };
        let selection = self.selection.with_seasons(SeasonRange {
            first: clamp_season(rows.first()),
            last: clamp_season(rows.last()),
        });
        let table_ratings = self
            .store
            .read_current_ratings(table, &selection, self.players)?;
        let cutoff_date = self
            .find_end_date()
            .and_then(|date| date.tomorrow().ok())
            .unwrap_or(Date::MAX);
        let game_minutes = self.selection.league().compute_regulation_minutes();
        for day in rows.chunk_by_mut(|a, b| a.matchup.context.date == b.matchup.context.date) {
            let GameContext { season, date, .. } = day[0].matchup.context;
            let date = date.map_or(cutoff_date, |date| date.min(cutoff_date));
            let ratings = table_ratings.select_as_of(season.previous(), date)?;
            for PredictionRow { prediction, .. } in day {
                // Before the first game there are 0 possessions, and ratings have no effect.
                let possessions = prediction
                    .rotations()
                    .map_or(0.0, |rotations| rotations.possessions);
                let pace = possessions.max(1.0) / game_minutes;
                let factor = table_ratings.external.unit.compute_per_hundred_factor(pace);
                *prediction = prediction.with_player_ratings(|player| {
                    match player.player_id.and_then(|id| ratings.get(&id)) {
                        Some(rating) => rating.map(|effect| factor * effect),
                        None => OffenseDefense::from_net(REPLACEMENT_RATING),
                    }
                });
            }
        }
        Ok(())
    }

    /// Returns the last visible date, if the request's end date or seasons truncate the store.
    fn find_end_date(&self) -> Option<Date> {
        let seasons = self.request.selection.seasons;
        let season_end_date = seasons
            .filter(|seasons| seasons.last < self.selection.seasons.last)
            .map(|seasons| {
                self.training_headers
                    .iter()
                    .filter(|game| game.season() == seasons.last)
                    .filter_map(|game| game.header.date)
                    .max()
                    .unwrap_or(*self.selection.league().get_date_range(seasons.last).end())
            });
        self.selection
            .selection
            .to
            .into_iter()
            .chain(season_end_date)
            .min()
    }

    /// Under [`RosterMode::Played`], fails if none of `requested_games` is in `games`, and logs a
    /// note if only some are.
    fn check_rosters(&self, requested_games: &[&ScheduledGame<'_>], games: &[Game]) -> Result<()> {
        if self.request.rosters != RosterMode::Played {
            return Ok(());
        }
        let missing_count = requested_games
            .iter()
            .filter(|game| game.find_stored_game(games).is_none())
            .count();
        if missing_count == requested_games.len() {
            return Err(ForecastError::NoPlayedRosters.into());
        }
        if missing_count > 0 {
            let note = format!(
                "the active players of {} are not in the store, so the last rosters are used",
                pluralize(missing_count, "game")
            );
            self.store.log(Severity::Note, note);
        }
        Ok(())
    }

    fn warn_about_undated_games(&self, games: &[Game]) {
        let undated_count = games
            .iter()
            .filter(|game| game.header.date.is_none() && self.selection.matches_season_type(game))
            .count();
        if undated_count > 0 {
            let warning = format!(
                "with no date, {} cannot be predicted or used in chronological order; ingest a \
                 game log or game list",
                pluralize(undated_count, "game")
            );
            self.store.log(Severity::Warning, warning);
        }
    }
}
