use onfloor_core::{Game, PlayerId, Season};
use onfloor_sim::{SimulatedGame, simulate_seasons};
use onfloor_stats::{LineupFilter, StintTotals, TeamGames};

const PLAYER: PlayerId = PlayerId(1);
const TEAMMATE: PlayerId = PlayerId(2);

/// Builds two seasons of six games between AAA, at home, and BBB.
///
/// Each argument has one character per game: `A` or `B` puts the player in that team's first
/// stint, and `.` omits the player.
fn build_games(player_teams: &str, teammate_teams: &str) -> Vec<Game> {
    let mut games: Vec<Game> = simulate_seasons(1, 2, 2, 6)
        .iter()
        .flat_map(|season| &season.games)
        .map(SimulatedGame::to_true_game)
        .collect();
    let assignments = [(PLAYER, player_teams), (TEAMMATE, teammate_teams)];
    for (game_index, game) in games.iter_mut().enumerate() {
        game.header.teams.home = "AAA".parse().unwrap();
        game.header.teams.away = "BBB".parse().unwrap();
        for (slot, (id, teams)) in assignments.into_iter().enumerate() {
            match teams.as_bytes()[game_index] {
                b'A' => game.stints[0].players.home[slot] = id,
                b'B' => game.stints[0].players.away[slot] = id,
                _ => {}
            }
        }
    }
    games
}

fn sum_seconds(games: &[Game]) -> f64 {
    games.iter().map(|game| game.header.seconds).sum()
}

#[test]
fn off_court_time_of_traded_player_is_limited_to_tenure() {
    let games = build_games(".A..B.......", "............");
    let game_refs = Vec::from_iter(&games);
    let splits = TeamGames::new(&game_refs, &[PLAYER])
        .filter_by_tenure(&[PLAYER])
        .compute_on_off(&[PLAYER], StintTotals::compute_by_stint);
    let first_season = TeamGames::new(&game_refs[..6], &[PLAYER]);
    for (team, tenure_games, played_game) in [
        ("AAA", &games[..2], &games[1]),
        ("BBB", &games[4..6], &games[4]),
    ] {
        let team = team.parse().unwrap();
        let split = &splits[&(Season::new_nba(2020), team)];
        let off_totals = split.iter_combinations().last().unwrap().sum;
        let expected_seconds = sum_seconds(tenure_games) - played_game.stints[0].seconds();
        assert_eq!(off_totals.seconds, expected_seconds);

        let filter = LineupFilter {
            team: Some(team),
            off: vec![PLAYER],
            ..LineupFilter::default()
        };
        assert_eq!(filter.compute_totals(&first_season), *off_totals);
    }
}

#[test]
fn teammate_absent_for_a_season_counts_as_off_unless_on_another_team() {
    let compute_first_season_off_share = |teammate_teams: &str| {
        let games = build_games("AAAAAAAAAAAA", teammate_teams);
        let first_season = &games[..6];
        let players = [PLAYER, TEAMMATE];
        let splits = TeamGames::new(&Vec::from_iter(first_season), &players)
            .filter_by_tenure(&players)
            .compute_on_off(&players, StintTotals::compute_by_stint);
        let off_seconds: f64 = splits
            .values()
            .flat_map(|split| split.iter_combinations())
            .filter(|combination| !combination.on[1])
            .map(|combination| combination.sum.seconds)
            .sum();
        off_seconds / sum_seconds(first_season)
    };
    assert_eq!(compute_first_season_off_share("......AAAAAA"), 1.0);
    assert_eq!(compute_first_season_off_share("..B...AAAAAA"), 0.0);
}
