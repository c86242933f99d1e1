//! The covariance and the joint draws of the net ratings. Only teammates' ratings are correlated,
//! and offense is independent of defense.

use faer::Mat;
use onfloor_model::{
    GAUSSIAN_DRAW_COUNT, JointDraws, PlayerRating, RatingCovariance, create_rng,
    sample_multivariate_normal,
};

use crate::team_state::{RosterTable, TeamState};

/// The standard deviation of one possession's points, times 100. The filters' variances are in
/// units of its square.
pub(crate) const POSSESSION_SD: f64 = 115.0;

/// Returns the index in `ratings`, which is sorted by id, of each player of `team_state`.
fn find_rating_indices(team_state: &TeamState, ratings: &[PlayerRating]) -> Vec<usize> {
    team_state
        .players
        .iter()
        .map(|player| ratings.partition_point(|rating| rating.id < player.id))
        .collect()
}

pub(crate) fn build_covariance(
    rosters: &RosterTable,
    ratings: &[PlayerRating],
) -> RatingCovariance {
    let mut covariance = RatingCovariance::default();
    for (_, team_state) in rosters.iter() {
        covariance.add_group(&find_rating_indices(team_state, ratings), |i, j| {
            POSSESSION_SD.powi(2) * team_state.compute_covariance(i, j).net()
        });
    }
    covariance
}

/// Samples the net ratings. Returns no draws if a team's covariance cannot be factorized.
pub(crate) fn sample_joint_draws(
    rosters: &RosterTable,
    ratings: &[PlayerRating],
    seed: u64,
) -> JointDraws {
    let draw_count = GAUSSIAN_DRAW_COUNT;
    let mut net = vec![0.0; draw_count * ratings.len()];
    let mut rng = create_rng(seed, 0);
    for (_, team_state) in rosters.iter() {
        let size = team_state.players.len();
        let covariance = Mat::from_fn(size, size, |i, j| team_state.compute_covariance(i, j).net());
        let indices = find_rating_indices(team_state, ratings);
        let means: Vec<f64> = indices
            .iter()
            .map(|&index| ratings[index].effects.net())
            .collect();
        let Some(draws) = sample_multivariate_normal(
            &means,
            covariance.as_ref(),
            POSSESSION_SD,
            draw_count,
            &mut rng,
        ) else {
            return JointDraws::default();
        };
        for (index, player_draws) in indices.into_iter().zip(draws.chunks(draw_count)) {
            net[index * draw_count..][..draw_count].copy_from_slice(player_draws);
        }
    }
    JointDraws { draw_count, net }
}
