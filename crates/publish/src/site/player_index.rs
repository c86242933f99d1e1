//! The list of every player in the stored games.

use std::collections::BTreeMap;

use onfloor_core::{PlayerId, PlayerRegistry, Season, Team};
use serde::Serialize;

use super::season_summary::SeasonSummary;

#[derive(Serialize)]
pub struct PlayerIndexEntry {
    pub id: PlayerId,
    pub name: String,
    pub last_team: Team,
    pub first_season: Season,
    pub last_season: Season,
    /// The total over the rated regular seasons.
    minutes: f64,
}

/// Returns an entry for each player in `summaries`, by descending minutes.
pub fn build_player_index(
    players: &PlayerRegistry,
    summaries: &[SeasonSummary],
) -> Vec<PlayerIndexEntry> {
    let mut entries = BTreeMap::new();
    for summary in summaries {
        for (&id, &team) in &summary.last_teams {
            let entry = entries.entry(id).or_insert_with(|| PlayerIndexEntry {
                id,
                name: players.get_display_name(id),
                last_team: team,
                first_season: summary.season,
                last_season: summary.season,
                minutes: 0.0,
            });
            entry.last_team = team;
            entry.last_season = summary.season;
            if let Some(stats) = summary.player_stats.get(&id) {
                entry.minutes += stats
                    .tenures
                    .iter()
                    .map(|tenure| tenure.minutes)
                    .sum::<f64>();
            }
        }
    }
    let mut entries: Vec<PlayerIndexEntry> = entries.into_values().collect();
    entries.sort_by(|a, b| b.minutes.total_cmp(&a.minutes));
    entries
}
