//! The request of the `predict` command.

use onfloor_core::{Date, FieldRef, HomeAway, League, Season, SeasonRange, Team, calendar};
use onfloor_model::RosterMode;

use super::schedule::{GameStatus, ScheduledGame};
use crate::{error::ForecastError, selection::Selection, user_tables::UserTable};

/// The games to predict. Without a date, teams, seasons or start date, it selects the first
/// scheduled day after the last on which a game was played.
#[derive(Debug, Clone, Default)]
pub struct PredictRequest {
    /// The name of the online model; by default `forecast`.
    pub model: Option<String>,
    /// The seasons or date range to predict. With `date` or two teams, only its end date is used:
    /// later games are ignored.
    pub selection: Selection,
    /// The date whose games, of any season type, are predicted. With two teams, their game's date.
    pub date: Option<Date>,
    /// The home team of a hypothetical game. It requires `away`.
    pub home: Option<Team>,
    /// The away team of a hypothetical game. It requires `home`.
    pub away: Option<Team>,
    /// Whether the hypothetical game is at a neutral site.
    pub neutral: bool,
    /// The roster information provided to each prediction.
    pub rosters: RosterMode,
    /// The names or ids of players who do not play.
    pub absent_players: Vec<String>,
    /// External ratings that replace the model's. The model still projects minutes and covariates.
    pub ratings: Option<UserTable>,
}

impl PredictRequest {
    /// Validates the combination of fields, and returns the teams of the hypothetical game, if any.
    pub(super) fn validate_teams(&self) -> Result<Option<HomeAway<Team>>, ForecastError> {
        let Selection { seasons, from, .. } = self.selection;
        let teams = HomeAway {
            home: self.home,
            away: self.away,
        }
        .transpose();
        match teams {
            None if self.home.or(self.away).is_some() => Err(ForecastError::IncompleteMatchup),
            None if self.neutral => Err(ForecastError::NeutralWithoutTeams),
            Some(HomeAway { home, away }) if home == away => {
                Err(ForecastError::IdenticalTeams { team: home })
            }
            Some(_) if self.rosters == RosterMode::Played => {
                Err(ForecastError::PlayedRostersWithTeams)
            }
            Some(_) if from.is_some() => Err(ForecastError::StartDateWithTeams),
            _ if self.date.is_some() && (seasons.is_some() || from.is_some()) => {
                Err(ForecastError::DateWithRange)
            }
            _ => Ok(teams),
        }
    }

    /// Returns the first field that is set and that requires a model of players.
    pub(super) fn find_player_field(&self) -> Option<FieldRef> {
        if self.rosters == RosterMode::Played {
            Some(FieldRef::with_value("rosters", self.rosters))
        } else if !self.absent_players.is_empty() {
            Some(FieldRef::new("out"))
        } else {
            self.ratings.as_ref().map(|_| FieldRef::new("ratings"))
        }
    }

    /// Returns whether `season` is no later than the last season that the request can select.
    pub(super) fn reads_season(&self, season: Season, league: &League) -> bool {
        self.selection
            .seasons
            .is_none_or(|seasons| season <= seasons.last)
            && self
                .date
                .is_none_or(|date| *league.get_date_range(season).start() <= date)
    }

    /// Returns the requested games of `schedule`, at least one, and their description.
    pub(super) fn select_games<'a>(
        &self,
        schedule: &'a [ScheduledGame<'a>],
    ) -> Result<(Vec<&'a ScheduledGame<'a>>, String), ForecastError> {
        if self.selection.seasons.is_none() && self.selection.from.is_none() {
            self.select_day(schedule)
        } else {
            self.select_range(schedule)
        }
    }

    fn select_day<'a>(
        &self,
        schedule: &'a [ScheduledGame<'a>],
    ) -> Result<(Vec<&'a ScheduledGame<'a>>, String), ForecastError> {
        let next_date = schedule
            .iter()
            .find(|game| game.status == GameStatus::Upcoming)
            .map(|game| game.date);
        let date = self
            .date
            .or(next_date)
            .ok_or(ForecastError::NoUpcomingGames)?;
        let games: Vec<_> = schedule.iter().filter(|game| game.date == date).collect();
        if !games.is_empty() {
            return Ok((games, date.to_string()));
        }
        let dates = schedule.iter().map(|game| game.date);
        match dates.min_by_key(|&other| calendar::count_days_between(date, other).abs()) {
            Some(nearest_date) => Err(ForecastError::NoGameOnDate { date, nearest_date }),
            None => Err(ForecastError::NoDatedGamesUntil { date }),
        }
    }

    fn select_range<'a>(
        &self,
        schedule: &'a [ScheduledGame<'a>],
    ) -> Result<(Vec<&'a ScheduledGame<'a>>, String), ForecastError> {
        let selection = &self.selection;
        let is_selected = |game: &&ScheduledGame<'_>| {
            selection
                .seasons
                .is_none_or(|seasons| seasons.contains(game.id.season()))
                && selection.matches_game(game.id, Some(game.date)) == Some(true)
        };
        let games: Vec<_> = schedule.iter().filter(is_selected).collect();
        let Some((first, last)) = games.first().zip(games.last()) else {
            let selection = match selection.seasons {
                Some(seasons) => selection.describe_games(seasons),
                None => "the selected dates".into(),
            };
            return Err(ForecastError::NoDatedGames { selection });
        };
        let description = selection.describe_games(SeasonRange {
            first: first.id.season(),
            last: last.id.season(),
        });
        Ok((games, description))
    }
}
