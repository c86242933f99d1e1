//! Predicts a game from projected playing time, ratings and covariates.

use onfloor_core::{HomeAway, OffenseDefense, PlayerId, Side, Team};
use onfloor_model::{
    GamePrediction, Matchup, PlayerProjection, RosterMode, RotationProjection, TeamStrengths, dot,
};

use crate::{
    features::FeatureVector,
    forecaster::Forecaster,
    game_covariates::{CovariateVector, TeamContext, compute_covariates},
    minutes::{ShareCandidate, SharePredictors, allocate_shares},
    team_state::{PlayerState, RosterKey},
};

/// The pregame values of a player who may appear in a game.
pub(crate) struct PregamePlayer {
    pub id: PlayerId,
    pub vectors: OffenseDefense<FeatureVector>,
    /// The rating of `vectors`.
    pub rating: OffenseDefense<f64>,
    pub share_predictors: SharePredictors,
    play_probability: f64,
    pub share: f64,
    has_missed_last_game: bool,
    return_rate: f64,
}

/// A prediction, with the inputs that the update step reuses.
pub(crate) struct DetailedPrediction {
    pub players: HomeAway<Vec<PregamePlayer>>,
    pub covariates: CovariateVector,
    /// One team's predicted possessions in regulation time.
    pub possessions: f64,
    pub prediction: GamePrediction,
}

impl Forecaster<'_> {
    pub(crate) fn predict_with_inputs(&self, matchup: &Matchup) -> DetailedPrediction {
        let players = HomeAway::from_fn(|side| self.project_players(matchup, side));
        let teams = HomeAway::from_fn(|side| {
            let sum_by_share = |get_value: fn(&PregamePlayer) -> f64| {
                players[side]
                    .iter()
                    .map(|player| player.share * get_value(player))
                    .sum()
            };
            TeamContext {
                team: matchup.teams[side],
                form: &self.state.rosters.get_team(matchup.teams[side]).form,
                returning_share: sum_by_share(|player| player.has_missed_last_game.into()),
                intermittent_share: sum_by_share(|player| player.return_rate),
            }
        });
        let covariates = compute_covariates(&teams, matchup.context, self.league);
        let calibration = self.get_calibration(match matchup.active_players {
            Some(_) => RosterMode::Played,
            None => RosterMode::Last,
        });
        let averages = &self.state.league_averages;
        let possessions = averages.get_pace()
            + teams.home.form.estimate_pace_offset()
            + teams.away.form.estimate_pace_offset();
        let rotations = RotationProjection {
            players: HomeAway::from_fn(|side| {
                self.build_rotation(&players[side], matchup.teams[side])
            }),
            possessions,
            relative_length: averages.get_relative_length(),
            scoring_rate: averages.get_scoring_rate(),
        };
        let prediction = GamePrediction {
            strengths: TeamStrengths::Players(rotations),
            covariate_effect: dot(&covariates, self.state.weights.covariate_weights())
                + calibration.estimate_home_drift() * f64::from(!matchup.context.is_neutral),
            distribution: calibration.estimate_distribution(),
        };
        DetailedPrediction {
            players,
            covariates,
            possessions,
            prediction,
        }
    }

    /// Projects the shares of the active players of `side` if `matchup` lists them, and otherwise
    /// of the team's whole roster.
    fn project_players(&self, matchup: &Matchup, side: Side) -> Vec<PregamePlayer> {
        let team = matchup.teams[side];
        let team_state = self.state.rosters.get_team(team);
        let minutes = &self.state.minutes;
        let project_player = |player: &PlayerState, individual_vectors, is_new_to_team| {
            let vectors = team_state.add_team_residual(individual_vectors);
            PregamePlayer {
                id: player.id,
                vectors,
                rating: self.rate_vectors(vectors),
                share_predictors: player.playing_time.compute_predictors(is_new_to_team),
                play_probability: match matchup.active_players {
                    Some(_) => 1.0,
                    None => {
                        minutes.predict_play_probability(team_state.classify_availability(player))
                    }
                },
                share: 0.0,
                has_missed_last_game: player.playing_time.missed_games > 0,
                return_rate: player.playing_time.estimate_return_rate(),
            }
        };
        let project_active_player = |&id: &PlayerId| match self.state.rosters.find_player(id) {
            Some((key, last_team_state, index)) => project_player(
                &last_team_state.players[index],
                last_team_state.compute_individual_vectors(index),
                key != RosterKey::Team(team),
            ),
            None => {
                let newcomer = self.create_newcomer(id).state;
                project_player(&newcomer, newcomer.season_start_vectors, true)
            }
        };
        let mut players: Vec<PregamePlayer> = match &matchup.active_players {
            Some(ids) => ids[side].iter().map(project_active_player).collect(),
            None => team_state
                .players
                .iter()
                .enumerate()
                .map(|(index, player)| {
                    project_player(player, team_state.compute_individual_vectors(index), false)
                })
                .collect(),
        };
        players.retain(|player| !matchup.absent_players.contains(&player.id));

        let candidates: Vec<_> = players
            .iter()
            .map(|player| ShareCandidate {
                play_probability: player.play_probability,
                base_share: minutes.predict_base_share(&player.share_predictors),
            })
            .collect();
        for (player, share) in players.iter_mut().zip(allocate_shares(&candidates)) {
            player.share = share;
        }
        players
    }

    fn build_rotation(&self, players: &[PregamePlayer], team: Team) -> Vec<PlayerProjection> {
        let mut rotation: Vec<_> = players
            .iter()
            .map(|player| PlayerProjection {
                player_id: Some(player.id),
                play_probability: player.play_probability,
                share: player.share,
                rating: player.rating,
            })
            .collect();
        let unallocated_share = 5.0 - rotation.iter().map(|player| player.share).sum::<f64>();
        // A team with no games is rated as average. Any other fills the time with newcomers.
        if unallocated_share > 1e-9 && !self.state.rosters.get_team(team).players.is_empty() {
            rotation.push(PlayerProjection {
                player_id: None,
                play_probability: 1.0,
                share: unallocated_share,
                rating: self.rate_newcomer(None),
            });
        }
        rotation
    }
}
