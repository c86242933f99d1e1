//! The command `shots`: the shots that a team takes and allows, by zone.

use std::collections::BTreeMap;

use onfloor_core::Team;
use onfloor_render::RecordBatch;
use onfloor_stats::{LineupFilter, ShotProfile, TeamGames};
use onfloor_stints::Projection;

use crate::{
    breakdown::Breakdown,
    error::Result,
    name_search::find_players_in_games,
    resolved_selection::{DefaultSeasons, to_refs},
    selection::Selection,
    store::Store,
    tables::{
        lineups::describe_lineup_filter,
        shots::{TeamShotProfile, build_shot_rows, build_shots_table},
    },
    teams::require_team,
};

/// The request of [`Store::compute_shot_profiles`]. Each player is a name or an id.
#[derive(Debug, Clone, Default)]
pub struct ShotsRequest {
    /// The games. The default is the latest season.
    pub selection: Selection,
    /// The only team to list.
    pub team: Option<Team>,
    /// The players who must all be on the floor.
    pub on: Vec<String>,
    /// The players who must all be off the floor.
    pub off: Vec<String>,
    /// A player whose teams are listed twice: with the player on the floor, and off it.
    pub player: Option<String>,
    /// The possessions to count, and their groups.
    pub breakdown: Breakdown,
}

impl Store {
    /// Computes the share, accuracy and assisted share of each team's shots by zone, on offense and
    /// on defense.
    ///
    /// # Errors
    /// Fails if the store cannot be read, a team or player is not found, the breakdown is invalid,
    /// or no possession matches.
    pub fn compute_shot_profiles(&self, request: &ShotsRequest) -> Result<RecordBatch> {
        let breakdown = &request.breakdown;
        let resolved =
            breakdown.resolve_selection(self, &request.selection, DefaultSeasons::Latest)?;
        let (players, games) = resolved.load_players_and_games(Projection {
            plays: true,
            ..breakdown.get_projection()
        })?;
        let games = to_refs(&games);
        if let Some(team) = request.team {
            require_team(team, &games, &resolved)?;
        }
        let queries = [&request.on[..], &request.off, request.player.as_slice()].concat();
        let ids = find_players_in_games(&players, &queries, &games)?;
        let (on_ids, off_and_player_ids) = ids.split_at(request.on.len());
        let (off_ids, player_ids) = off_and_player_ids.split_at(request.off.len());
        let filter = LineupFilter {
            team: request.team,
            on: on_ids.into(),
            off: off_ids.into(),
            against: Vec::new(),
        };

        let mut team_games = TeamGames::new(&games, off_and_player_ids);
        let filters = if player_ids.is_empty() {
            vec![(None, filter.clone())]
        } else {
            team_games = team_games.filter_by_tenure(player_ids);
            let on_filter = LineupFilter {
                on: [on_ids, player_ids].concat(),
                ..filter.clone()
            };
            let off_filter = LineupFilter {
                off: off_and_player_ids.into(),
                ..filter.clone()
            };
            vec![(Some(true), on_filter), (Some(false), off_filter)]
        };
        let groups = breakdown.build_groups(&games, &resolved)?;
        let mut profiles = BTreeMap::new();
        for (group_index, group) in groups.iter().enumerate() {
            let group_games = group.filter_games(&team_games);
            for (filter_index, &(is_player_on, ref filter)) in filters.iter().enumerate() {
                for (team, shots) in filter.sum_by_team(&group_games, ShotProfile::compute_by_stint)
                {
                    let profile = TeamShotProfile {
                        group_index,
                        team,
                        is_player_on,
                        shots,
                    };
                    profiles.insert((team, group_index, filter_index), profile);
                }
            }
        }
        let profiles: Vec<_> = profiles.into_values().collect();
        let rows = build_shot_rows(&profiles);
        let subject = describe_lineup_filter(&filter, &players);
        if rows.is_empty() {
            return Err(breakdown.create_empty_error(&resolved, subject));
        }
        let player_clause = player_ids.first().map_or_else(String::new, |&id| {
            format!(", with {} on and off", players.get_display_name(id))
        });
        let possessions = breakdown.describe_possessions(&resolved);
        let table = build_shots_table(
            &format!("Shots{subject}{player_clause} in {possessions}"),
            &rows,
        );
        let row_groups: Vec<_> = rows
            .iter()
            .map(|row| &groups[row.profile.group_index])
            .collect();
        Ok(breakdown.prepend_key_columns(&table, &row_groups))
    }
}
