//! Creation and modification of simulated seasons.

use std::fmt::Debug;

use onfloor_core::{Date, Game, Season, Side};
use onfloor_sim::{SimulatedGame, SimulatedPlayer, SimulatedSeason, Simulation};

pub fn simulate_wnba_season(
    year: &str,
    team_count: usize,
    games_per_team: usize,
) -> SimulatedSeason {
    Simulation::new(3, year.parse().unwrap(), team_count).simulate_season(games_per_team)
}

/// Returns a copy of `seasons` without the games after `end_date`.
pub fn truncate_seasons(seasons: &[SimulatedSeason], end_date: Date) -> Vec<SimulatedSeason> {
    let mut seasons = seasons.to_vec();
    for season in &mut seasons {
        season
            .games
            .retain(|game| game.play_by_play.date <= Some(end_date));
    }
    seasons
}

/// Converts the home team's two-point shots to three-point shots, and returns the points added.
///
/// Lineups and possessions do not change. A game that would end in a tie is not modified.
pub fn inflate_home_score(game: &mut SimulatedGame) -> i32 {
    let mut modified = game.play_by_play.clone();
    for event in &mut modified.events {
        event.score = None;
        event.value += u8::from(event.side == Some(Side::Home) && event.value == 2);
    }
    let original_score = game.play_by_play.sum_points();
    let modified_score = modified.sum_points();
    if modified_score.home == modified_score.away {
        return 0;
    }
    game.play_by_play = modified;
    i32::from(modified_score.home - original_score.home)
}

/// Returns the period, end time and lineups of each stint of `game`.
pub fn collect_lineup_intervals(game: &Game) -> Vec<impl PartialEq + Debug + use<>> {
    game.stints
        .iter()
        .map(|stint| (stint.period, stint.end, stint.players))
        .collect()
}

/// Concatenates one line, formatted by `format_line`, for each player in each of `seasons`.
pub fn format_player_lines(
    seasons: &[SimulatedSeason],
    format_line: impl Fn(Season, &SimulatedPlayer) -> String,
) -> String {
    let mut text = String::new();
    for season in seasons {
        for player in &season.players {
            text += &format_line(season.season, player);
            text.push('\n');
        }
    }
    text
}
