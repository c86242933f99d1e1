//! Rosenbaum's adjusted plus-minus: one net effect per player, fitted to stint margins.

use faer::Mat;
use onfloor_core::{Game, HomeAway, Side};

use crate::{
    design::DesignMatrix,
    error::ModelError,
    estimate::Estimate,
    fit::{Fit, SummaryStatistic},
    fit_options::FitOptions,
    gaussian::GaussianSolution,
    linalg::dot,
    model::{Model, ModelCapabilities},
    rating::PlayerRating,
    scoring::{RatingUnit, ScoringFunction},
    settings::RosenbaumSettings,
    sufficient_stats::{StintObservations, SufficientStats, aggregate_target},
    target::RatingTarget,
    training_data::TrainingData,
};

/// The index of the coefficient that all players below `reference_minutes` share. The other
/// players' coefficients follow it, and the home advantage is last.
const REFERENCE_INDEX: usize = 0;

impl Model for RosenbaumSettings {
    fn capabilities(&self) -> ModelCapabilities {
        ModelCapabilities {
            per_possession: false,
            intervals: true,
            chains: false,
            accepts_prior: false,
        }
    }

    fn fit(&self, data: TrainingData<'_>, options: FitOptions) -> Result<Fit, ModelError> {
        let design =
            DesignMatrix::new(data.games, |game| aggregate_margins(game, self.per_minute))?;
        let reference_minutes = self.reference_minutes;
        let mut qualified_count = 0;
        let mut coefficient_indices = Vec::with_capacity(design.players.len());
        for (_, exposure) in &design.players {
            if exposure.seconds / 60.0 >= reference_minutes {
                qualified_count += 1;
                coefficient_indices.push(qualified_count);
            } else {
                coefficient_indices.push(REFERENCE_INDEX);
            }
        }
        if qualified_count < 2 {
            return Err(ModelError::TooFewQualifiedPlayers {
                qualified_count,
                reference_minutes,
            });
        }
        let home_index = qualified_count + 1;
        let solution = solve_net_effects(&design, &coefficient_indices, home_index)?;

        let mut ratings = Vec::with_capacity(design.players.len());
        let mut net_contrasts = Vec::with_capacity(design.players.len());
        for (&(id, exposure), &index) in design.players.iter().zip(&coefficient_indices) {
            let contrast = [(index, 1.0)];
            ratings.push(PlayerRating {
                net: solution.estimate_contrast(&contrast),
                ..PlayerRating::from_net(
                    id,
                    exposure,
                    Estimate::from_exact_value(solution.mean[index]),
                )
            });
            net_contrasts.push(contrast);
        }
        let unit = if self.per_minute {
            RatingUnit::PerMinutes(data.league().compute_regulation_minutes())
        } else {
            RatingUnit::PerHundred(RatingTarget::Points)
        };
        let scoring = ScoringFunction::Margin {
            home_edge: solution.mean[home_index],
        };
        let mut fit = Fit::new(unit, scoring, ratings);
        solution.add_joint_uncertainty(&mut fit, &net_contrasts, options);
        for (name, index) in [
            ("home_edge", home_index),
            ("reference_player", REFERENCE_INDEX),
        ] {
            if let Some(estimate) = solution.estimate_contrast(&[(index, 1.0)]) {
                fit.statistics.push(SummaryStatistic::new(name, estimate));
            }
        }
        let merged_count = design.players.len() - qualified_count;
        if merged_count > 0 {
            fit.add_note(format!(
                "{merged_count} players with fewer than {reference_minutes} minutes \
                 (rosenbaum.reference_minutes) share the reference player's rating"
            ));
        }
        Ok(fit)
    }
}

/// Records each stint's home margin as one weighted observation of the home side: per regulation
/// game and weighted by minutes if `per_minute`, or else per 100 possessions and weighted by
/// possessions.
fn aggregate_margins(game: &Game, per_minute: bool) -> StintObservations {
    let stint_points = aggregate_target(game, RatingTarget::Points);
    let observations = game.stints.iter().zip(stint_points).map(|(stint, points)| {
        let (scaled_margin, weight) = if per_minute {
            let margin = f64::from(stint.margin(Side::Home));
            (
                game.header.id.league().compute_regulation_minutes() * margin,
                stint.seconds() / 60.0,
            )
        } else {
            let margin = points.home.sum - points.away.sum;
            (
                100.0 * margin,
                (points.home.count + points.away.count) / 2.0,
            )
        };
        let mut stats = HomeAway::default();
        if weight > 0.0 {
            stats.home = SufficientStats::from_weighted_values(&[(scaled_margin / weight, weight)]);
        }
        stats
    });
    observations.collect()
}

/// Solves the weighted least-squares problem, with the players' coefficients centered on their
/// weighted mean. `coefficient_indices` maps each player of `design` to a coefficient.
fn solve_net_effects(
    design: &DesignMatrix,
    coefficient_indices: &[usize],
    home_index: usize,
) -> Result<GaussianSolution, ModelError> {
    // The home side is on offense in every row, so home players count +1 and away players -1.
    let map_column = |column: usize| {
        let index = coefficient_indices[column % coefficient_indices.len()];
        (index, design.get_phase(column).sign())
    };
    let sum_rows = |get_value: fn(&SufficientStats) -> f64| -> f64 {
        design.rows.iter().map(|row| get_value(&row.stats)).sum()
    };
    let design_gram = design.compute_gram();
    let column_weights = design.sum_by_column(design.rows.iter().map(|row| (row, row.stats.count)));
    let column_sums = design.sum_by_column(design.rows.iter().map(|row| (row, row.stats.sum)));

    let mut gram = Mat::zeros(home_index + 1, home_index + 1);
    let mut rhs = vec![0.0; home_index + 1];
    let mut coefficient_weights = vec![0.0; home_index];
    gram[(home_index, home_index)] = sum_rows(|stats| stats.count);
    rhs[home_index] = sum_rows(|stats| stats.sum);
    for column in 0..design.column_count() {
        let (index, sign) = map_column(column);
        for (other_column, entry) in design_gram.col_as_slice(column).iter().enumerate() {
            let (other_index, other_sign) = map_column(other_column);
            gram[(other_index, index)] += sign * other_sign * entry;
        }
        // The solver reads only the lower triangle.
        gram[(home_index, index)] += sign * column_weights[column];
        rhs[index] += sign * column_sums[column];
        coefficient_weights[index] += column_weights[column];
    }

    let mut solution = GaussianSolution::solve_minimum_norm(&gram, &rhs)?;
    let residual_sum_of_squares =
        sum_rows(|stats| stats.sum_of_squares) - dot(&solution.mean, &rhs);
    let degrees_of_freedom = design.rows.len() as f64 - solution.rank() as f64;
    solution.apply_residual_variance(residual_sum_of_squares, degrees_of_freedom)?;
    solution.center_coefficients(0, &coefficient_weights);
    Ok(solution)
}
