//! The data of one season that the pages spanning all seasons need. It is cached.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{PlayerId, Season, Team};
use serde::{Deserialize, Serialize};

use super::{
    convergence::ConvergenceSummary, game_row::GameListRow, player_season_stats::PlayerSeasonStats,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SeasonSummary {
    pub season: Season,
    /// Every stored game, in reverse chronological order.
    pub games: Vec<GameListRow>,
    /// Every player in `games`, with the team of their last game.
    pub last_teams: BTreeMap<PlayerId, Team>,
    /// The names in the play-by-play that are not substrings of the player's current name.
    pub former_names: BTreeMap<PlayerId, BTreeSet<String>>,
    /// Empty unless the season is rated.
    pub player_stats: BTreeMap<PlayerId, PlayerSeasonStats>,
    pub teams_with_pages: BTreeSet<Team>,
    pub sampled_fits: Vec<ConvergenceSummary>,
}
