//! Cluster-robust intervals for a mean over team-seasons or games.
//!
//! A model's error on a team is correlated across that team's games and consecutive seasons, and
//! errors within a season are correlated too. With residuals r around the mean of n values, and L
//! ordered pairs (i, j) that share a cluster, including i = j:
//!
//! ```text
//! V = Σ rᵢrⱼ over those pairs / (n² − L)
//! ```
//!
//! Subtracting L corrects for estimating the mean. With singleton clusters this is s²/n, and with G
//! clusters of equal size it yields the standard factor G / (G − 1).

use std::collections::BTreeMap;

use onfloor_core::{HomeAway, Season, Team};
use onfloor_model::Estimate;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The season and teams of one value. A team-season has the same team on both sides.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ClusterKey {
    pub season: Season,
    pub teams: HomeAway<Team>,
}

/// The indices of the values in each cluster.
struct Clustering(Vec<Vec<usize>>);

impl Clustering {
    fn new<K: Ord>(members: impl Iterator<Item = (usize, K)>) -> Clustering {
        let mut clusters = BTreeMap::<K, Vec<usize>>::new();
        for (index, key) in members {
            clusters.entry(key).or_default().push(index);
        }
        Clustering(clusters.into_values().collect())
    }

    /// Returns Σ xᵢxⱼ over the ordered pairs of `values` that share a cluster.
    fn sum_products(&self, values: &[f64]) -> f64 {
        self.0
            .iter()
            .map(|cluster| {
                cluster
                    .iter()
                    .map(|&index| values[index])
                    .sum::<f64>()
                    .powi(2)
            })
            .sum()
    }

    fn degrees_of_freedom(&self) -> f64 {
        self.0.len().saturating_sub(1).max(1) as f64
    }
}

/// Returns V, where `sum_products` sums xᵢxⱼ over the pairs that share a cluster. It is 0 if all
/// pairs do.
fn compute_variance(residuals: &[f64], sum_products: impl Fn(&[f64]) -> f64) -> f64 {
    let clustered_pair_count = sum_products(&vec![1.0; residuals.len()]);
    let independent_pair_count = (residuals.len() as f64).powi(2) - clustered_pair_count;
    if independent_pair_count > 0.0 {
        sum_products(residuals) / independent_pair_count
    } else {
        0.0
    }
}

/// Estimates means of values that are clustered by team and by season.
pub(crate) struct ClusteredMeanEstimator {
    teams: Clustering,
    /// The games between the same two teams, whose pairs `teams` counts twice.
    matchups: Clustering,
    seasons: Clustering,
}

impl ClusteredMeanEstimator {
    pub fn new(keys: &[ClusterKey]) -> ClusteredMeanEstimator {
        let teams = keys.iter().map(|key| key.teams).enumerate();
        let games = teams.clone().filter(|(_, teams)| teams.home != teams.away);
        let home_teams = teams.map(|(index, teams)| (index, teams.home));
        let away_teams = games.clone().map(|(index, teams)| (index, teams.away));
        let matchups =
            games.map(|(index, HomeAway { home, away })| (index, (home.min(away), home.max(away))));
        ClusteredMeanEstimator {
            teams: Clustering::new(home_teams.chain(away_teams)),
            matchups: Clustering::new(matchups),
            seasons: Clustering::new(keys.iter().map(|key| key.season).enumerate()),
        }
    }

    /// Returns the mean of `values`, one for each key, with its 95% interval.
    pub fn estimate_mean(&self, values: &[f64]) -> Estimate {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let residuals: Vec<f64> = values.iter().map(|value| value - mean).collect();

        // Variances from few clusters are noisy, so neither clustering may narrow the interval.
        let independent_variance = compute_variance(&residuals, |values| {
            values.iter().map(|value| value.powi(2)).sum()
        });
        let team_variance = compute_variance(&residuals, |values| {
            self.teams.sum_products(values) - self.matchups.sum_products(values)
        })
        .max(independent_variance);
        let season_variance =
            (compute_variance(&residuals, |values| self.seasons.sum_products(values))
                - independent_variance)
                .max(0.0);
        let variance = team_variance + season_variance;

        // Satterthwaite's approximation for a sum of two estimated variances.
        let degrees_of_freedom = variance.powi(2)
            / (team_variance.powi(2) / self.teams.degrees_of_freedom()
                + season_variance.powi(2) / self.seasons.degrees_of_freedom());
        let quantile = StudentsT::new(0.0, 1.0, degrees_of_freedom)
            .map_or(0.0, |distribution| distribution.inverse_cdf(0.975));
        let sd = variance.sqrt();
        Estimate {
            mean,
            sd,
            low: mean - sd * quantile,
            high: mean + sd * quantile,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Estimates the mean of the same three team values, repeated in each of `years`.
    fn estimate_repeated_mean(years: &[i16]) -> Estimate {
        let mut keys = Vec::new();
        for &year in years {
            keys.extend(["AAA", "BBB", "CCC"].map(|team| ClusterKey {
                season: Season::new_nba(year),
                teams: HomeAway::from_fn(|_| team.parse().unwrap()),
            }));
        }
        ClusteredMeanEstimator::new(&keys).estimate_mean(&[1.0, 2.0, 6.0].repeat(years.len()))
    }

    #[test]
    fn duplicated_season_does_not_narrow_interval() {
        // Student's interval: the sample variance is 7, and t for 2 degrees of freedom is 4.3027.
        let expected_high = 3.0 + 4.3027 * (7.0_f64 / 3.0).sqrt();
        for years in [&[2020][..], &[2020, 2021]] {
            let estimate = estimate_repeated_mean(years);
            assert!((estimate.high - expected_high).abs() < 1e-3, "{estimate:?}");
        }
    }
}
