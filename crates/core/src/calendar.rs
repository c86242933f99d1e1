//! The chronological order of games, and the progress of a season.

use std::collections::BTreeMap;

use jiff::civil::Date;

use crate::{
    game::Game, game_header::GameHeader, game_id::GameId, home_away::Side, season::Season,
    season_type::SeasonType, team::Team,
};

/// A sort key that orders games in time. An undated game sorts last within its stage of the
/// season, so that its result is never available before it was played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameTimeKey {
    season: Season,
    /// 1 for the play-in tournament, 2 for the playoffs, and 0 otherwise.
    stage: u8,
    is_undated: bool,
    date: Option<Date>,
}

impl GameTimeKey {
    /// Creates the key of the game `game_id`, played on `date`.
    pub fn new(game_id: &GameId, date: Option<Date>) -> Self {
        let stage = match game_id.season_type() {
            SeasonType::PlayIn => 1,
            SeasonType::Playoffs => 2,
            _ => 0,
        };
        Self {
            season: game_id.season(),
            stage,
            is_undated: date.is_none(),
            date,
        }
    }

    /// Creates the key of `game`.
    pub fn from_game(game: &Game) -> Self {
        Self::new(&game.header.id, game.header.date)
    }

    /// Creates a key that sorts before every game of `season`.
    pub fn from_season_start(season: Season) -> Self {
        Self {
            season,
            stage: 0,
            is_undated: false,
            date: None,
        }
    }

    /// Returns the season of the key.
    pub fn season(self) -> Season {
        self.season
    }
}

/// Returns the key that sorts games chronologically. Ties are broken by game id, which follows the
/// original schedule.
pub fn get_chronological_key(header: &GameHeader) -> (GameTimeKey, &GameId) {
    (GameTimeKey::new(&header.id, header.date), &header.id)
}

/// Groups `games` by date, in chronological order. Each undated game forms its own group.
pub fn group_by_day<'a>(games: &[&'a Game]) -> Vec<Vec<&'a Game>> {
    let mut games = games.to_vec();
    games.sort_by_key(|game| get_chronological_key(&game.header));
    let is_same_day = |left: &&Game, right: &&Game| {
        left.header.date.is_some()
            && left.header.date == right.header.date
            && left.season() == right.season()
    };
    games.chunk_by(is_same_day).map(Vec::from).collect()
}

/// Returns whether `games`, which are of one season, reach its end: the deciding game of the
/// finals or, if `games` has no postseason game, the end of the regular season.
pub fn is_season_complete(games: &[&Game]) -> bool {
    let headers = games.iter().map(|game| &game.header);
    let Some(last_game) = headers
        .clone()
        .max_by_key(|&header| get_chronological_key(header))
    else {
        return false;
    };
    if last_game.id.season_type().is_postseason() {
        return has_champion(games, last_game);
    }
    let mut game_counts = BTreeMap::<Team, u16>::new();
    for header in headers.filter(|header| header.id.season_type() == SeasonType::Regular) {
        for side in Side::BOTH {
            *game_counts.entry(header.teams[side]).or_default() += 1;
        }
    }
    let games_per_team = last_game
        .id
        .league()
        .get_games_per_team(last_game.id.season());
    let finished_team_count = game_counts
        .values()
        .filter(|&&count| count >= games_per_team)
        .count();
    // A quarter of the teams suffices, because a store may be missing a few games.
    finished_team_count > 0 && 4 * finished_team_count >= game_counts.len()
}

/// Returns whether `last_game`, the latest of `games`, decided the finals.
fn has_champion(games: &[&Game], last_game: &GameHeader) -> bool {
    let league = last_game.id.league();
    let mut playoff_games: Vec<&GameHeader> = games
        .iter()
        .map(|game| &game.header)
        .filter(|header| header.id.season_type() == SeasonType::Playoffs)
        .collect();
    playoff_games.sort_by_key(|&header| get_chronological_key(header));
    let is_final_round = match last_game.id.playoff_round() {
        Some(round) => round == league.playoff_rounds,
        // If the id has no round, this is the final round when exactly one team won its last game.
        None => {
            let mut has_won_last_game = BTreeMap::new();
            for header in &playoff_games {
                let (winner, loser) = get_winner_and_loser(header);
                has_won_last_game.insert(winner, true);
                has_won_last_game.insert(loser, false);
            }
            has_won_last_game
                .values()
                .filter(|&&has_won| has_won)
                .count()
                == 1
        }
    };
    let last_result = get_winner_and_loser(last_game);
    let series_win_count = playoff_games
        .iter()
        .filter(|header| get_winner_and_loser(header) == last_result)
        .count();
    is_final_round && series_win_count >= usize::from(league.finals_wins)
}

fn get_winner_and_loser(header: &GameHeader) -> (Team, Team) {
    if header.score.home > header.score.away {
        (header.teams.home, header.teams.away)
    } else {
        (header.teams.away, header.teams.home)
    }
}

/// Returns whether `games` has fewer than three quarters as many games of `season` as of the
/// previous season, which is too few to rate teams.
pub fn is_season_sparse(games: &[&Game], season: Season) -> bool {
    let count_games = |season| games.iter().filter(|game| game.season() == season).count();
    4 * count_games(season) < 3 * count_games(season.previous())
}

/// Returns the number of days from `start` to `end`, which is negative if `end` is earlier.
pub fn count_days_between(start: Date, end: Date) -> i64 {
    end.duration_since(start).as_hours() / 24
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game_header::AuditStatus, home_away::HomeAway, play_by_play::Feed};

    /// Creates a 1997-98 playoff game, whose id does not encode its round.
    fn create_playoff_game(game_number: usize, winner: &str, loser: &str) -> Game {
        let header = GameHeader {
            id: format!("00497{game_number:05}").parse().unwrap(),
            date: None,
            teams: HomeAway {
                home: winner.parse().unwrap(),
                away: loser.parse().unwrap(),
            },
            score: HomeAway { home: 90, away: 80 },
            periods: 4,
            seconds: 2880.0,
            status: AuditStatus::Accepted,
            reason: String::new(),
            finding_codes: Vec::new(),
            periods_dropped: 0,
            seconds_lost: 0.0,
            points_lost: 0,
            feed: Feed::V2,
            source: Default::default(),
            repair_level: Default::default(),
            finished: true,
            events_hash: String::new(),
            evidence_hash: String::new(),
        };
        Game {
            header,
            stints: Vec::new(),
            possessions: Vec::new(),
            players: Vec::new(),
            plays: Vec::new(),
        }
    }

    #[test]
    fn season_without_round_digits_is_complete_when_one_team_remains() {
        let results = [
            [("UTA", "LAL"), ("CHI", "IND")].repeat(4),
            vec![("UTA", "CHI")],
            [("CHI", "UTA")].repeat(4),
        ]
        .concat();
        let games: Vec<Game> = (1..)
            .zip(results)
            .map(|(game_number, (winner, loser))| create_playoff_game(game_number, winner, loser))
            .collect();
        let games: Vec<&Game> = games.iter().collect();
        for game_count in 1..=games.len() {
            assert_eq!(
                is_season_complete(&games[..game_count]),
                game_count == games.len()
            );
        }
    }
}
