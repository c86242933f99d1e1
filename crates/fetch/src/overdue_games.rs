//! Detects a source that has stopped updating. Its logs and plays then agree with each other, and
//! only the schedule shows that games should have followed.

use std::collections::BTreeMap;

use onfloor_core::{Date, GameId, OfficialGame, SeasonType, Side};

/// The archives add a night's games on the next afternoon, in UTC.
const OVERDUE_AFTER_HOURS: i64 = 48;

/// Returns the date and id of each game in `games` that should have a result by `today` and has
/// none, sorted. A game that precedes the latest result was postponed or cancelled instead.
pub(crate) fn list_overdue_games(
    games: &BTreeMap<GameId, OfficialGame>,
    today: Date,
) -> Vec<(Date, &GameId)> {
    let competitive_games = games
        .values()
        .filter(|game| game.id.season_type().is_competitive());
    let played_games = competitive_games.clone().filter(|game| game.is_played());
    let last_played_date = played_games.filter_map(|game| game.date).max();
    let mut overdue_games: Vec<_> = competitive_games
        .filter_map(|game| {
            let date = game.date?;
            let is_overdue = Some(date) > last_played_date
                && today.duration_since(date).as_hours() >= OVERDUE_AFTER_HOURS
                && is_required(game, games);
            is_overdue.then_some((date, &game.id))
        })
        .collect();
    overdue_games.sort();
    overdue_games
}

/// Returns whether `game` has its teams, and is not part of a decided playoff series. A schedule
/// lists every possible game of a series, so a majority of those decides it.
fn is_required(game: &OfficialGame, games: &BTreeMap<GameId, OfficialGame>) -> bool {
    let Some(teams) = game.venue else {
        return false;
    };
    let is_playoff_game = |game: &OfficialGame| game.id.season_type() == SeasonType::Playoffs;
    if !is_playoff_game(game) {
        return true;
    }
    let series: Vec<_> = games
        .values()
        .filter(|other| is_playoff_game(other) && other.collect_teams() == game.collect_teams())
        .collect();
    Side::BOTH.into_iter().all(|side| {
        let scores = series.iter().filter_map(|other| other.get_score(teams));
        let win_count = scores
            .filter(|score| score[side] > score[side.opposite()])
            .count();
        2 * win_count <= series.len()
    })
}

#[cfg(test)]
mod tests {
    use onfloor_core::{BoxScoreLine, HomeAway, OfficialTeam, Stat};

    use super::*;

    /// Lists the overdue days of June for one game a day from 1 June, given each game's winner:
    /// `H` for the home team, `A` for the away team, or `-` if there is no result.
    fn list_overdue_days(id_prefix: &str, winners: &str, today: i8) -> Vec<i8> {
        let teams = HomeAway {
            home: "BOS",
            away: "DAL",
        }
        .map(|team| team.parse().unwrap());
        let mut games = BTreeMap::new();
        for (day, winner) in (1..).zip(winners.chars()) {
            let mut game = OfficialGame::new(format!("{id_prefix}{day}").parse().unwrap());
            game.date = Some(Date::constant(2024, 6, day));
            game.venue = Some(teams);
            game.played = Some(winner != '-');
            for (side, letter) in [(Side::Home, 'H'), (Side::Away, 'A')] {
                let mut box_score = BoxScoreLine::default();
                box_score[Stat::Points] =
                    game.is_played().then_some(90 + u16::from(winner == letter));
                game.merge_team(OfficialTeam {
                    team: teams[side],
                    box_score,
                });
            }
            games.insert(game.id.clone(), game);
        }
        let overdue_games = list_overdue_games(&games, Date::constant(2024, 6, today));
        overdue_games.iter().map(|(date, _)| date.day()).collect()
    }

    #[test]
    fn excludes_postponed_recent_and_exhibition_games() {
        assert_eq!(list_overdue_days("002230000", "H-A----", 7), [4, 5]);
        assert_eq!(list_overdue_days("002230000", "---", 30), [1, 2, 3]);
        assert!(list_overdue_days("001230000", "---", 30).is_empty());
    }

    #[test]
    fn excludes_games_of_decided_series() {
        assert!(list_overdue_days("004230040", "HHHAH--", 30).is_empty());
        assert_eq!(list_overdue_days("004230040", "HHHAA--", 30), [6, 7]);
    }
}
