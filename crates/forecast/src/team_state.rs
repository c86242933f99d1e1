//! The state of each player and team, and the assignment of players to teams.

use std::collections::BTreeMap;

use onfloor_core::{OffenseDefense, Phase, PlayerId, Season, Team};
use onfloor_model::LastAppearance;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    features::{CareerStats, FeatureVector, SeasonBio, add_scaled},
    game_covariates::TeamForm,
    kalman_filter::{KalmanFilter, ResidualMarginal},
    minutes::{AvailabilityClass, PlayingTime},
};

/// The filter index of the team's own residual: the effect of coaching and tactics on any lineup.
pub(crate) const TEAM_FILTER_INDEX: usize = 0;
/// A player who has missed this many whole seasons is removed from the state.
const INACTIVE_SEASON_LIMIT: i16 = 4;

/// Returns the filter index of the player at `player_index` in [`TeamState::players`].
pub(crate) fn to_filter_index(player_index: usize) -> usize {
    player_index + 1
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PlayerState {
    pub id: PlayerId,
    pub bio: SeasonBio,
    pub career: CareerStats,
    pub playing_time: PlayingTime,
    /// The features computed from `bio` and `career`.
    pub features: FeatureVector,
    /// The rating vectors at the start of the season.
    pub season_start_vectors: OffenseDefense<FeatureVector>,
    /// `None` before the player's first game.
    pub last_appearance: Option<LastAppearance>,
}

/// A player who is not in any [`TeamState`], with the marginals of the player's residuals.
pub(crate) struct UnattachedPlayer {
    pub state: PlayerState,
    pub residuals: OffenseDefense<ResidualMarginal>,
}

/// The players whose last game was for one team, or a single free agent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TeamState {
    pub players: Vec<PlayerState>,
    /// The filters of the team's residual, followed by the residuals of `players`.
    pub filters: OffenseDefense<KalmanFilter>,
    pub form: TeamForm,
}

impl TeamState {
    fn new(team_prior: ResidualMarginal) -> TeamState {
        TeamState {
            players: Vec::new(),
            filters: OffenseDefense::from_fn(|_| KalmanFilter::new(team_prior)),
            form: TeamForm::default(),
        }
    }

    pub fn find_index(&self, id: PlayerId) -> Option<usize> {
        self.players.iter().position(|player| player.id == id)
    }

    /// Returns the availability class of `player` for this team's next game.
    pub fn classify_availability(&self, player: &PlayerState) -> AvailabilityClass {
        player
            .playing_time
            .classify_availability(self.form.game_count == 0)
    }

    /// Returns the features plus the residual of the player at `index`, without the team's.
    pub fn compute_individual_vectors(&self, index: usize) -> OffenseDefense<FeatureVector> {
        OffenseDefense::from_fn(|phase| {
            let mut vector = self.players[index].features;
            add_scaled(
                &mut vector,
                1.0,
                self.filters[phase].get_mean(to_filter_index(index)),
            );
            vector
        })
    }

    /// Adds one fifth of the team's residual to a player's individual `vectors`.
    pub fn add_team_residual(
        &self,
        mut vectors: OffenseDefense<FeatureVector>,
    ) -> OffenseDefense<FeatureVector> {
        for phase in Phase::BOTH {
            add_scaled(
                &mut vectors[phase],
                0.2,
                self.filters[phase].get_mean(TEAM_FILTER_INDEX),
            );
        }
        vectors
    }

    /// Returns the complete rating vectors of the player at `index`.
    pub fn compute_vectors(&self, index: usize) -> OffenseDefense<FeatureVector> {
        self.add_team_residual(self.compute_individual_vectors(index))
    }

    /// Returns the covariance of the ratings of the players at `first_index` and `second_index`,
    /// each including one fifth of the team's residual.
    pub fn compute_covariance(
        &self,
        first_index: usize,
        second_index: usize,
    ) -> OffenseDefense<f64> {
        let i = to_filter_index(first_index);
        let j = to_filter_index(second_index);
        let team = TEAM_FILTER_INDEX;
        OffenseDefense::from_fn(|phase| {
            let covariance = self.filters[phase].covariance();
            covariance[(i, j)]
                + 0.2 * (covariance[(i, team)] + covariance[(j, team)])
                + 0.04 * covariance[(team, team)]
        })
    }

    fn add_player(&mut self, player: UnattachedPlayer) {
        self.players.push(player.state);
        for phase in Phase::BOTH {
            self.filters[phase].push(player.residuals[phase]);
        }
    }

    fn remove_player(&mut self, index: usize) -> UnattachedPlayer {
        UnattachedPlayer {
            state: self.players.remove(index),
            residuals: OffenseDefense::from_fn(|phase| {
                self.filters[phase].remove(to_filter_index(index))
            }),
        }
    }
}

/// The key of a [`TeamState`]. A player who has missed a whole season gets a separate state, which
/// keeps the teams' filters small.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum RosterKey {
    Team(Team),
    FreeAgent(PlayerId),
}

impl RosterKey {
    pub fn team(self) -> Option<Team> {
        match self {
            RosterKey::Team(team) => Some(team),
            RosterKey::FreeAgent(_) => None,
        }
    }
}

/// Every [`TeamState`], indexed by key and by player.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct RosterTable {
    states: BTreeMap<RosterKey, TeamState>,
    keys_by_player: FxHashMap<PlayerId, RosterKey>,
    /// The state of a team before its first game.
    initial_state: TeamState,
}

impl RosterTable {
    pub fn new(team_prior: ResidualMarginal) -> RosterTable {
        RosterTable {
            states: BTreeMap::new(),
            keys_by_player: FxHashMap::default(),
            initial_state: TeamState::new(team_prior),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (RosterKey, &TeamState)> {
        self.states.iter().map(|(&key, state)| (key, state))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut TeamState> {
        self.states.values_mut()
    }

    /// Returns the state of `team`, which is the initial state before its first game.
    pub fn get_team(&self, team: Team) -> &TeamState {
        self.states
            .get(&RosterKey::Team(team))
            .unwrap_or(&self.initial_state)
    }

    pub fn get_or_insert(&mut self, key: RosterKey) -> &mut TeamState {
        self.states
            .entry(key)
            .or_insert_with(|| self.initial_state.clone())
    }

    /// Returns the key and state that contain player `id`, and the player's index in that state.
    pub fn find_player(&self, id: PlayerId) -> Option<(RosterKey, &TeamState, usize)> {
        let key = *self.keys_by_player.get(&id)?;
        let state = self.states.get(&key)?;
        Some((key, state, state.find_index(id)?))
    }

    pub fn find_team(&self, id: PlayerId) -> Option<Team> {
        self.keys_by_player.get(&id)?.team()
    }

    fn remove_player(&mut self, id: PlayerId) -> Option<UnattachedPlayer> {
        let (key, _, index) = self.find_player(id)?;
        let player = self.get_or_insert(key).remove_player(index);
        self.keys_by_player.remove(&id);
        if key == RosterKey::FreeAgent(id) {
            self.states.remove(&key);
        }
        Some(player)
    }

    fn insert_player(&mut self, key: RosterKey, player: UnattachedPlayer) {
        self.keys_by_player.insert(player.state.id, key);
        self.get_or_insert(key).add_player(player);
    }

    /// Moves player `id` and the individual residual to `team`. `newcomer` is inserted instead if
    /// the player is not in the table.
    pub fn transfer_player(&mut self, id: PlayerId, team: Team, newcomer: UnattachedPlayer) {
        let player = self.remove_player(id).unwrap_or(newcomer);
        self.insert_player(RosterKey::Team(team), player);
    }

    pub fn insert_free_agent(&mut self, player: UnattachedPlayer) {
        self.insert_player(RosterKey::FreeAgent(player.state.id), player);
    }

    /// Makes free agents of the players with no game in the season before `season`, removes those
    /// who reach [`INACTIVE_SEASON_LIMIT`], and removes teams that are left without players.
    pub fn release_inactive_players(&mut self, season: Season) {
        let count_missed_seasons = |player: &PlayerState| {
            player
                .last_appearance
                .map_or(0, |appearance| season.0 - appearance.season.0 - 1)
        };
        let inactive_players: Vec<_> = self
            .states
            .values()
            .flat_map(|state| &state.players)
            .map(|player| (player.id, count_missed_seasons(player)))
            .filter(|&(_, missed_seasons)| missed_seasons > 0)
            .collect();
        for (id, missed_seasons) in inactive_players {
            if let Some(player) = self.remove_player(id)
                && missed_seasons < INACTIVE_SEASON_LIMIT
            {
                self.insert_free_agent(player);
            }
        }
        self.states.retain(|_, state| !state.players.is_empty());
    }
}
