//! The games that can be predicted: those in the store, and those in an official schedule.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet},
};

use onfloor_core::{Date, Game, GameId, HomeAway, OfficialGame, Team, calendar::GameTimeKey};
use onfloor_model::{GameContext, Matchup, RosterMode};

/// The codes that schedules give a team until a pairing is decided.
const PLACEHOLDER_TRICODES: [&str; 2] = ["TBD", "TBA"];

/// The state of a game, relative to the last day on which any game was played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GameStatus {
    /// The store has its plays.
    Stored,
    /// It was played, or is presumed so because its day has come, and it is not stored.
    Missing,
    /// It is dated on that day and listed as unplayed: it was postponed, or had not yet ended.
    Unfinished,
    /// It is dated after that day.
    Upcoming,
}

/// A played or upcoming game with a known date and known teams.
pub(super) struct ScheduledGame<'a> {
    pub id: &'a GameId,
    pub date: Date,
    pub teams: HomeAway<Team>,
    pub status: GameStatus,
}

/// Merges the competitive games of `stored` and `official` in chronological order. Results after
/// `end_date` are unknown. An unplayed game that is dated before the last played one was canceled
/// or postponed, and is omitted.
pub(super) fn merge_schedule<'a>(
    stored: &'a [Game],
    official: &'a [OfficialGame],
    end_date: Option<Date>,
) -> Vec<ScheduledGame<'a>> {
    let last_played_date = find_last_played_date(stored, official, end_date);
    let official_games = official.iter().filter_map(|game| {
        let (date, teams) = game.date.zip(game.venue)?;
        if [teams.home, teams.away]
            .iter()
            .any(|team| PLACEHOLDER_TRICODES.contains(&team.as_str()))
        {
            return None;
        }
        let status = match (Some(date).cmp(&last_played_date), game.played) {
            (Ordering::Greater, _) => GameStatus::Upcoming,
            (Ordering::Equal, Some(false)) => GameStatus::Unfinished,
            (Ordering::Less, Some(false)) => return None,
            _ => GameStatus::Missing,
        };
        Some(ScheduledGame {
            id: &game.id,
            date,
            teams,
            status,
        })
    });
    let stored_games = stored.iter().filter_map(|Game { header, .. }| {
        Some(ScheduledGame {
            id: &header.id,
            date: header.date?,
            teams: header.teams,
            status: GameStatus::Stored,
        })
    });
    let games_by_id: BTreeMap<_, _> = official_games
        .chain(stored_games)
        .map(|game| (game.id, game))
        .collect();
    let mut schedule: Vec<_> = games_by_id
        .into_values()
        .filter(|game| game.id.season_type().is_competitive())
        .collect();
    schedule.sort_by_key(ScheduledGame::to_time_key);
    schedule
}

/// Returns the last day up to `end_date` on which any game was played, stored or not.
///
/// If the list of games ends with several days of results that the store lacks, it is a past
/// season that is being ingested day by day, and this returns the last stored day.
fn find_last_played_date(
    stored: &[Game],
    official: &[OfficialGame],
    end_date: Option<Date>,
) -> Option<Date> {
    let last_stored_date = stored.iter().filter_map(|game| game.header.date).max();
    let competitive_games = official
        .iter()
        .filter(|game| game.id.season_type().is_competitive());
    let missing_dates: BTreeSet<Date> = competitive_games
        .clone()
        .filter(|game| game.is_played() && game.date > last_stored_date)
        .filter_map(|game| game.date)
        .filter(|&date| end_date.is_none_or(|end_date| date <= end_date))
        .collect();
    let last_missing_date = missing_dates.last().copied();
    let last_listed_date = competitive_games.filter_map(|game| game.date).max();
    if missing_dates.len() > 1 && last_missing_date == last_listed_date {
        return last_stored_date;
    }
    last_missing_date.or(last_stored_date)
}

impl ScheduledGame<'_> {
    pub fn to_time_key(&self) -> GameTimeKey {
        GameTimeKey::new(self.id, Some(self.date))
    }

    /// Finds this game in `games`, which are sorted by season and id.
    pub fn find_stored_game<'g>(&self, games: &'g [Game]) -> Option<&'g Game> {
        let key = (self.id.season(), self.id);
        let index = games.binary_search_by_key(&key, |game| (game.season(), &game.header.id));
        games.get(index.ok()?)
    }

    /// Builds the matchup. `roster_mode` applies only if the game is in `games`.
    pub fn build_matchup(&self, games: &[Game], roster_mode: RosterMode) -> Matchup {
        match self.find_stored_game(games) {
            Some(game) => Matchup::from_game(game, roster_mode),
            None => Matchup::new(self.teams, GameContext::new(self.id, Some(self.date))),
        }
    }
}
