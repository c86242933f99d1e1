//! The command `matchup`, and the command `compare` for two lineups.

use onfloor_core::{PlayerId, Team};
use onfloor_model::Estimate;
use onfloor_render::RecordBatch;
use onfloor_stats::{LineupFilter, TeamGames};

use crate::{
    breakdown::Breakdown,
    error::{DataError, RequestError, Result},
    fitting::Fitting,
    lineup_context::{LINEUP_SIZE, LineupContext},
    resolved_selection::to_refs,
    store::Store,
    tables::lineups::{MatchupRow, build_matchup_table},
    user_tables::UserTable,
};

/// The request of [`Store::compare_lineups`] and [`Store::predict_matchup`]. Each side has one to
/// five players, each a name or an id.
#[derive(Debug, Clone)]
pub struct MatchupRequest {
    /// The games and the model.
    pub fitting: Fitting,
    /// External ratings that replace the model's.
    pub ratings: Option<UserTable>,
    /// The side whose margin is estimated.
    pub first: Vec<String>,
    /// The opposing side.
    pub second: Vec<String>,
}

impl MatchupRequest {
    /// Validates the size of each side, and loads the games and the fit.
    fn load_context(&self, store: &Store, team: Option<Team>) -> Result<LineupContext> {
        for player_count in [self.first.len(), self.second.len()] {
            if !(1..=LINEUP_SIZE).contains(&player_count) {
                return Err(RequestError::InvalidSideSize { player_count }.into());
            }
        }
        LineupContext::load(
            store,
            &self.fitting,
            self.ratings.as_ref(),
            team,
            &Breakdown::default(),
        )
    }
}

impl Store {
    /// Computes the probability that the first combination of players is better than the second,
    /// each with its actual teammates. With `team`, only that team's stints count.
    ///
    /// # Errors
    /// Fails if `request` is invalid, the store or the ratings cannot be read, the fit fails, a
    /// team or player is not found, or a side of fewer than five never shared the floor.
    pub fn compare_lineups(
        &self,
        request: &MatchupRequest,
        team: Option<Team>,
    ) -> Result<RecordBatch> {
        let context = request.load_context(self, team)?;
        let first = context.find_players(&request.first)?;
        let second = context.find_players(&request.second)?;
        let team_games = TeamGames::new(&to_refs(&context.games), &[]);
        let model = &context.build_lineup_models(&self.settings().lineups)[0];
        let compute_strength = |ids: &[PlayerId]| {
            let filter = LineupFilter {
                team,
                on: ids.into(),
                ..LineupFilter::default()
            };
            let (strength, totals) = model.compute_filtered_strength(&team_games, &filter);
            if totals.seconds == 0.0 && ids.len() < LINEUP_SIZE {
                let players = context.players.join_names(ids);
                return Err(DataError::NoCommonStint { players });
            }
            Ok(strength)
        };
        let margin =
            model.estimate_net(&compute_strength(&first)?.subtract(&compute_strength(&second)?));
        let caption = format!(
            "The first unit's net rating less the second's, per 100 possessions, and the \
             probability that it is the better ({}).",
            context.describe_fits()
        );
        let row = MatchupRow {
            first,
            second,
            margin,
            head_to_head: None,
        };
        Ok(build_matchup_table(caption, &row, &context.players))
    }

    /// Estimates the margin between two sides of the same size. The first side is at home if
    /// `is_first_at_home`, and otherwise the site is neutral.
    ///
    /// # Errors
    /// Fails if `request` is invalid, the store or the ratings cannot be read, the fit fails, a
    /// player is not found, or the sides differ in size or share a player.
    pub fn predict_matchup(
        &self,
        request: &MatchupRequest,
        is_first_at_home: bool,
    ) -> Result<RecordBatch> {
        let context = request.load_context(self, None)?;
        if let Some(home) = context.find_team(&request.first)
            && let Some(away) = context.find_team(&request.second)
        {
            return Err(RequestError::TeamsInMatchup { home, away }.into());
        }
        let first = context.find_players(&request.first)?;
        let second = context.find_players(&request.second)?;
        if first.len() != second.len() {
            return Err(RequestError::UnequalSides {
                first_count: first.len(),
                second_count: second.len(),
            }
            .into());
        }
        if let Some(&id) = first.iter().find(|id| second.contains(id)) {
            let player = context.players.get_display_name(id);
            return Err(RequestError::PlayerOnBothSides { player }.into());
        }
        let team_games = TeamGames::new(&to_refs(&context.games), &[]);
        let model = &context.build_lineup_models(&self.settings().lineups)[0];
        let first_strength = model.compute_players_strength(&team_games, &first);
        let second_strength = model.compute_players_strength(&team_games, &second);
        let difference = model.estimate_net(&first_strength.subtract(&second_strength));
        let home_advantage = if is_first_at_home {
            model.home_edge
        } else {
            0.0
        };
        let margin = Estimate::from_normal(difference.mean + home_advantage, difference.sd);
        let filter = LineupFilter {
            on: first.clone(),
            against: second.clone(),
            ..LineupFilter::default()
        };
        let venue = if is_first_at_home {
            "at home"
        } else {
            "at a neutral site"
        };
        let caption = format!(
            "The first side's expected margin per 100 possessions {venue}, with a 95% interval \
             ({}), all else being equal.\n`probability` is that this margin is positive. From \
             `minutes` on: what happened when they met in {}.",
            context.describe_fits(),
            context.resolved.format_description()
        );
        let row = MatchupRow {
            first,
            second,
            margin,
            head_to_head: Some(filter.compute_totals(&team_games)),
        };
        Ok(build_matchup_table(caption, &row, &context.players))
    }
}
