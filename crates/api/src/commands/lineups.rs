//! The command `lineups`: the totals and shrunken estimates of player combinations.

use onfloor_core::Team;
use onfloor_render::RecordBatch;
use onfloor_stats::{CombinationQuery, LineupFilter, LineupRanking, rank_combinations};

use crate::{
    breakdown::Breakdown,
    error::{RequestError, Result},
    fitting::Fitting,
    lineup_context::{LINEUP_SIZE, LineupContext},
    resolved_selection::to_refs,
    store::Store,
    tables::lineups::{build_lineups_table, describe_lineup_filter},
    user_tables::UserTable,
};

/// The request of [`Store::rank_lineups`]. Each player is a name or an id.
#[derive(Debug, Clone)]
pub struct LineupsRequest {
    /// The games, and the model whose player ratings are the prior of each estimate.
    pub fitting: Fitting,
    /// External ratings that replace the model's.
    pub ratings: Option<UserTable>,
    /// The number of players in a combination, up to 5. With 0, each team has one row.
    pub size: u8,
    /// The only team to list.
    pub team: Option<Team>,
    /// The players who must all be on the floor.
    pub on: Vec<String>,
    /// The players who must all be off the floor. For a traded player, only the time with that team
    /// counts.
    pub off: Vec<String>,
    /// The possessions to total, and their groups. The ratings are fitted to all possessions.
    pub breakdown: Breakdown,
    /// The minimum playing time of a listed combination.
    pub min_minutes: f64,
    /// The sort key.
    pub sort: LineupRanking,
    /// The maximum number of rows.
    pub top: Option<usize>,
}

impl From<Fitting> for LineupsRequest {
    /// Requests every five-player lineup, sorted by its estimate.
    fn from(fitting: Fitting) -> Self {
        Self {
            fitting,
            ratings: None,
            size: LINEUP_SIZE as u8,
            team: None,
            on: Vec::new(),
            off: Vec::new(),
            breakdown: Breakdown::default(),
            min_minutes: 0.0,
            sort: LineupRanking::Estimate,
            top: None,
        }
    }
}

impl Store {
    /// Ranks combinations of players, with their totals and their shrunken estimates.
    ///
    /// # Errors
    /// Fails if `request` is invalid, the store or the ratings cannot be read, the fit fails, a
    /// team or player is not found, or no possession matches.
    pub fn rank_lineups(&self, request: &LineupsRequest) -> Result<RecordBatch> {
        if usize::from(request.size) > LINEUP_SIZE {
            return Err(RequestError::LineupTooLarge { size: request.size }.into());
        }
        let breakdown = &request.breakdown;
        let context = LineupContext::load(
            self,
            &request.fitting,
            request.ratings.as_ref(),
            request.team,
            breakdown,
        )?;
        let query = CombinationQuery {
            filter: LineupFilter {
                team: request.team,
                on: context.find_players(&request.on)?,
                off: context.find_players(&request.off)?,
                against: Vec::new(),
            },
            size: request.size.into(),
            min_minutes: request.min_minutes,
            ranking: request.sort,
            limit: request.top.unwrap_or(usize::MAX),
        };
        let games = to_refs(&context.games);
        let groups = breakdown.build_groups(&games, &context.resolved)?;
        let (models, games_by_group) = rayon::join(
            || context.build_lineup_models(&self.settings().lineups),
            || {
                let team_games = query.filter.select_team_games(&games);
                Vec::from_iter(groups.iter().map(|group| group.filter_games(&team_games)))
            },
        );
        let models_with_games: Vec<_> = groups
            .iter()
            .map(|group| &models[context.find_fit_index(group.season)])
            .zip(&games_by_group)
            .collect();
        let combinations = rank_combinations(&models_with_games, &query);
        if combinations.is_empty()
            && games_by_group
                .iter()
                .all(|games| query.filter.compute_totals(games).seconds == 0.0)
        {
            let subject = describe_lineup_filter(&query.filter, &context.players);
            return Err(breakdown.create_empty_error(&context.resolved, subject));
        }
        let caption = format!(
            "{}. Points per 100 possessions: offense is scored and defense allowed. `estimate` is \
             the net rating against average opponents,\nwith a 95% interval: it starts from \
             `prior`, the players' ratings ({}), and moves toward the record.",
            breakdown.describe_possessions(&context.resolved),
            context.describe_fits()
        );
        let table = build_lineups_table(caption, &combinations, &context.players);
        let row_groups: Vec<_> = combinations
            .iter()
            .map(|combination| &groups[combination.group_index])
            .collect();
        Ok(breakdown.prepend_key_columns(&table, &row_groups))
    }
}
