//! The table of one fit's player ratings.

use std::collections::BTreeMap;

use onfloor_core::{PlayerId, Season, Team};
use onfloor_model::{Estimate, Fit};
use serde::Serialize;

use super::{
    context::SiteContext,
    percentiles::{round_minutes, select_qualifying_minutes},
};

#[derive(Serialize)]
struct LeaderboardRow {
    id: PlayerId,
    name: String,
    teams: Vec<Team>,
    age: Option<f64>,
    game_count: u32,
    minutes: f64,
    net: Option<Estimate>,
    offense: Option<Estimate>,
    defense: Option<Estimate>,
}

/// The argument of the template macro `render_leaderboard`.
#[derive(Serialize)]
pub struct Leaderboard {
    rows: Vec<LeaderboardRow>,
    has_offense_defense: bool,
    qualifying_minutes: u32,
}

impl Leaderboard {
    /// Lists the players of `fit` by descending net rating. A player who is not in
    /// `teams_by_player` is listed with the team of their last game.
    pub fn new(
        context: &SiteContext<'_>,
        fit: &Fit,
        season: Season,
        teams_by_player: &BTreeMap<PlayerId, Vec<Team>>,
    ) -> Self {
        let league = context.view.league();
        let age_season = fit.target_season.unwrap_or(season);
        let mut rows: Vec<LeaderboardRow> = fit
            .ratings
            .iter()
            .filter(|rating| rating.is_listed())
            .map(|rating| LeaderboardRow {
                id: rating.id,
                name: context.players.get_display_name(rating.id),
                teams: teams_by_player
                    .get(&rating.id)
                    .cloned()
                    .unwrap_or_else(|| rating.team().into_iter().collect()),
                age: context
                    .players
                    .get(rating.id)
                    .and_then(|player| player.compute_season_age(league, age_season))
                    .map(f64::floor),
                game_count: rating.exposure.game_count,
                minutes: round_minutes(rating),
                net: rating.net,
                offense: rating.offense,
                defense: rating.defense,
            })
            .collect();
        let get_sort_key = |row: &LeaderboardRow| row.net.map_or(f64::NEG_INFINITY, |net| net.mean);
        rows.sort_by(|a, b| get_sort_key(b).total_cmp(&get_sort_key(a)));
        Self {
            has_offense_defense: rows.iter().any(|row| row.offense.is_some()),
            qualifying_minutes: select_qualifying_minutes(rows.iter().map(|row| row.minutes)),
            rows,
        }
    }
}
