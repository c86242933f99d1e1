//! The on/off report of the command `player`: a team with given players on the floor and off it.

use std::collections::BTreeSet;

use onfloor_core::{Game, PlayerId, PlayerRegistry, Season, Severity};
use onfloor_render::RecordBatch;
use onfloor_stats::{NetRatingNoise, ShootingLuckModel, TeamGames};
use rustc_hash::FxHashSet;

use super::career::CareerRequest;
use crate::{
    breakdown::Breakdown,
    error::{DataError, RequestError, Result},
    group_key::GroupKey,
    name_search::{ensure_distinct, find_player, find_players_in_games},
    resolved_selection::{DefaultSeasons, ResolvedSelection, to_refs},
    selection::Selection,
    store::Store,
    tables::on_off::{build_on_off_rows, build_on_off_table, build_team_splits},
};

const MAX_PLAYER_COUNT: usize = 5;

/// The request of [`Store::compute_on_off`].
#[derive(Debug, Clone, Default)]
pub struct OnOffRequest {
    /// One to five teammates, each a name or an id. The first one determines the teams.
    pub players: Vec<String>,
    /// The games. The default is every season.
    pub selection: Selection,
    /// Whether to count only the games in which all of `players` appeared.
    pub all_played: bool,
    /// The possessions to count, and their groups. The result is always grouped by season.
    pub breakdown: Breakdown,
}

impl OnOffRequest {
    /// Returns whether the request has teammates, `all_played`, a filter or a group key.
    pub fn has_filters(&self) -> bool {
        self.players.len() > 1 || self.all_played || !self.breakdown.is_default()
    }

    /// Returns the request for the career of the same player.
    ///
    /// # Errors
    /// Fails if `players` is empty or the request [has filters](Self::has_filters).
    pub fn to_career_request(&self) -> Result<CareerRequest> {
        match self.players.first() {
            Some(player) if !self.has_filters() => Ok(CareerRequest {
                player: player.clone(),
                selection: self.selection,
            }),
            _ => Err(RequestError::FilteredCareer.into()),
        }
    }
}

fn collect_seasons(team_games: &TeamGames<'_>) -> BTreeSet<Season> {
    team_games.iter().map(|(game, _)| game.season()).collect()
}

/// Lists the `seasons` in which `team_games` has no game, or returns `None` if there are none.
fn format_absent_seasons(seasons: &BTreeSet<Season>, team_games: &TeamGames<'_>) -> Option<String> {
    let absent: Vec<String> = seasons
        .difference(&collect_seasons(team_games))
        .map(Season::to_string)
        .collect();
    (!absent.is_empty()).then(|| absent.join(", "))
}

/// Finds the player of the first query, and the players of the others among his teammates.
fn find_teammates(
    queries: &[String],
    players: &PlayerRegistry,
    games: &[&Game],
    resolved: &ResolvedSelection,
) -> Result<Vec<PlayerId>> {
    let (first_query, teammate_queries) = queries.split_at(1);
    let mut ids = find_players_in_games(players, first_query, games)?;
    if teammate_queries.is_empty() {
        return Ok(ids);
    }
    let teammate_ids: FxHashSet<PlayerId> = TeamGames::new(games, &ids)
        .filter_by_tenure(&ids)
        .iter()
        .flat_map(|(game, side)| game.collect_player_ids(side))
        .collect();
    for query in teammate_queries {
        let id = find_player(players, query, |id| teammate_ids.contains(&id)).map_err(|error| {
            find_player(players, query, |_| true).map_or(error, |id| DataError::NotOnTeam {
                player: players.get_display_name(id),
                first_player: players.get_display_name(ids[0]),
                selection: resolved.format_description(),
            })
        })?;
        ensure_distinct(&ids, id, players)?;
        ids.push(id);
    }
    Ok(ids)
}

impl Store {
    /// Computes a team's statistics for each combination of the players being on and off the floor,
    /// by season and pooled.
    ///
    /// # Errors
    /// Fails if `request` is invalid, the store cannot be read, a player is not found, the players
    /// were never teammates, or no possession matches.
    pub fn compute_on_off(&self, request: &OnOffRequest) -> Result<RecordBatch> {
        let player_count = request.players.len();
        if !(1..=MAX_PLAYER_COUNT).contains(&player_count) {
            return Err(RequestError::InvalidOnOffPlayerCount { player_count }.into());
        }
        let mut breakdown = request.breakdown.clone();
        breakdown.group_by.retain(|&key| key != GroupKey::Season);
        let resolved =
            breakdown.resolve_selection(self, &request.selection, DefaultSeasons::All)?;
        // A store that is not yet migrated has no plays, and so no luck adjustment.
        let has_plays = resolved.has_plays()?;
        let mut projection = breakdown.get_projection();
        projection.plays |= has_plays;
        let (players, games) = resolved.load_players_and_games(projection)?;
        let games = to_refs(&games);

        let select_games = || -> Result<_> {
            let ids = find_teammates(&request.players, &players, &games, &resolved)?;
            let team_games =
                self.select_shared_games(&ids, request.all_played, &games, &players, &resolved)?;
            Ok((ids, team_games))
        };
        let estimate_noise = || {
            let luck_model = ShootingLuckModel::new(&games);
            let noise = NetRatingNoise::from_games(&games, has_plays.then_some(&luck_model));
            (luck_model, noise)
        };
        let (selected, (luck_model, noise)) = rayon::join(select_games, estimate_noise);
        let (ids, team_games) = selected?;
        let groups = breakdown.build_groups(&games, &resolved)?;
        let mut splits = Vec::new();
        for (group_index, group) in groups.iter().enumerate() {
            let totals = group
                .filter_games(&team_games)
                .compute_on_off(&ids, |game, side| {
                    luck_model.compute_stint_totals(game, side)
                });
            splits.extend(build_team_splits(group_index, totals));
        }
        if splits.is_empty() {
            let subject = format!(" of {}'s teams", players.get_display_name(ids[0]));
            return Err(breakdown.create_empty_error(&resolved, subject));
        }
        splits.sort_by_key(|split| (split.season.is_none(), split.season, split.team));

        let mut description = breakdown.describe_possessions(&resolved);
        if request.all_played {
            description += ", in games that all of them played";
        }
        let rows = build_on_off_rows(&splits);
        let table = build_on_off_table(&description, &ids, &rows, noise, &players);
        let row_groups: Vec<_> = rows
            .iter()
            .map(|row| &groups[row.split.group_index])
            .collect();
        Ok(breakdown.prepend_key_columns(&table, &row_groups))
    }

    /// Selects the games in which `ids` were teammates, and logs the seasons that this excludes.
    /// With `all_played`, each of them must also have appeared in the game.
    fn select_shared_games<'g>(
        &self,
        ids: &[PlayerId],
        all_played: bool,
        games: &[&'g Game],
        players: &PlayerRegistry,
        resolved: &ResolvedSelection,
    ) -> Result<TeamGames<'g>> {
        let is_empty = |team_games: &TeamGames<'_>| team_games.iter().next().is_none();
        let all_games = TeamGames::new(games, ids);
        let shared_games = all_games.filter_by_tenure(ids);
        if ids
            .iter()
            .any(|&id| is_empty(&shared_games.filter_by_appearance(&[id])))
        {
            return Err(DataError::NeverTeammates {
                players: players.join_names(ids),
                selection: resolved.format_description(),
            }
            .into());
        }
        let first_player_seasons = collect_seasons(&all_games.filter_by_tenure(&ids[..1]));
        if let Some(seasons) = format_absent_seasons(&first_player_seasons, &shared_games) {
            let teammate = match *ids {
                [_, teammate_id] => players.get_display_name(teammate_id),
                _ => "a team-mate".into(),
            };
            self.log(
                Severity::Note,
                format!("{teammate} was with another team in {seasons}, which is excluded"),
            );
        }
        if !all_played {
            return Ok(shared_games);
        }
        let played_games = shared_games.filter_by_appearance(ids);
        if is_empty(&played_games) {
            return Err(DataError::NoCommonGame {
                players: players.join_names(ids),
                selection: resolved.format_description(),
            }
            .into());
        }
        if let Some(seasons) = format_absent_seasons(&collect_seasons(&shared_games), &played_games)
        {
            self.log(
                Severity::Note,
                format!("there is no game of {seasons} that all of them played"),
            );
        }
        Ok(played_games)
    }
}
