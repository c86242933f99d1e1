//! The teams of a set of games.

use std::collections::BTreeSet;

use onfloor_core::{Game, Side, Team};

use crate::{
    error::{DataError, Result},
    resolved_selection::ResolvedSelection,
    suggestion::Suggestion,
};

/// Collects the teams that play in `games`.
pub fn collect_teams(games: &[&Game]) -> BTreeSet<Team> {
    games
        .iter()
        .flat_map(|game| Side::BOTH.map(|side| game.header.teams[side]))
        .collect()
}

/// Fails unless `team` plays in one of `games`, which are the games of `resolved`.
pub(crate) fn require_team(
    team: Team,
    games: &[&Game],
    resolved: &ResolvedSelection,
) -> Result<()> {
    let teams = collect_teams(games);
    if teams.contains(&team) {
        return Ok(());
    }
    Err(DataError::TeamNotFound {
        team,
        selection: resolved.format_description(),
        suggestion: Suggestion::find_closest(team.as_str(), teams.iter().map(Team::as_str)),
    }
    .into())
}
