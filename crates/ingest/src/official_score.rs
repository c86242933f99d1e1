//! Finds the final score that a game's plays must reach.

use onfloor_core::{HomeAway, OfficialGame, PlayByPlay, Side, Stat, Team};

use crate::get_feed_capabilities;

/// Returns the final score of `game` in `official`.
///
/// A feed that can omit a basket may omit it from its running score too. So without team totals,
/// the score of such a feed is the sum of the player lines, if none appears to be missing.
pub fn find_official_score(game: &PlayByPlay, official: &OfficialGame) -> Option<HomeAway<u16>> {
    let team_totals = official.get_score(game.teams);
    if team_totals.is_some() || !get_feed_capabilities(game.feed).can_omit_rows {
        return team_totals;
    }
    let score = game
        .teams
        .map(|team| sum_player_points(official, team))
        .transpose()?;
    // Rounded minutes can hide a missing line, so a sum below both of the feed's is not used.
    let play_points = game.sum_points();
    let running_score = game.find_max_score().unwrap_or(play_points);
    Side::BOTH
        .into_iter()
        .all(|side| score[side] >= play_points[side].min(running_score[side]))
        .then_some(score)
}

/// Sums the points of the players of `team`, if their minutes cover the game.
fn sum_player_points(official: &OfficialGame, team: Team) -> Option<u16> {
    if !official.has_complete_minutes(team) {
        return None;
    }
    official
        .players
        .iter()
        .filter(|player| player.team == Some(team))
        .try_fold(0_u16, |total, player| {
            let has_played = player.minutes.is_some_and(|minutes| minutes.has_played());
            let points = player.box_score[Stat::Points].or((!has_played).then_some(0))?;
            total.checked_add(points)
        })
}
