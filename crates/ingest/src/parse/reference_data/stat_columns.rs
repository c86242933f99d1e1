//! Box score statistics in table columns.

use onfloor_core::{BoxScoreLine, OfficialGame, OfficialTeam, Stat, Team};
use onfloor_io::{ColumnIndex, ParseError, TableRow};

/// Returns the `|`-separated names of `stat` in game logs and in v3 and CDN box scores.
pub(in crate::parse) fn get_stat_aliases(stat: Stat) -> &'static str {
    match stat {
        Stat::Points => "PTS|points",
        Stat::Fgm => "FGM|fieldGoalsMade",
        Stat::Fga => "FGA|fieldGoalsAttempted",
        Stat::Fg3m => "FG3M|threePointersMade",
        Stat::Fg3a => "FG3A|threePointersAttempted",
        Stat::Ftm => "FTM|freeThrowsMade",
        Stat::Fta => "FTA|freeThrowsAttempted",
        Stat::Oreb => "OREB|reboundsOffensive",
        Stat::Dreb => "DREB|reboundsDefensive",
        Stat::Tov => "TOV|TO|turnoversTotal|turnovers",
        Stat::Ast => "AST|assists",
        Stat::Stl => "STL|steals",
        Stat::Blk => "BLK|blocks",
        Stat::Pf => "PF|foulsPersonal",
    }
}

pub(in crate::parse) fn parse_stat_cells(
    row: &TableRow<'_>,
    columns: &BoxScoreLine<ColumnIndex>,
) -> Result<BoxScoreLine<Option<u16>>, ParseError> {
    let mut box_score = BoxScoreLine::default();
    for &stat in Stat::ALL {
        box_score[stat] = row.parse_integer(columns[stat])?;
    }
    Ok(box_score)
}

/// Merges a box score that has only `points` into the totals of `team` in `game`.
pub(in crate::parse) fn merge_team_points(
    game: &mut OfficialGame,
    team: Team,
    points: Option<u16>,
) {
    let mut box_score = BoxScoreLine::default();
    box_score[Stat::Points] = points;
    game.merge_team(OfficialTeam { team, box_score });
}
