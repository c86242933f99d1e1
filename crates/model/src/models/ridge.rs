//! Ridge regression per possession. The intercept and the home effect are not penalized.

use onfloor_core::{HomeAway, Side};
use rayon::prelude::*;

use crate::{
    design::{DesignMatrix, DesignRow},
    error::ModelError,
    fit::{Fit, SummaryStatistic},
    fit_options::FitOptions,
    gaussian::GaussianSolution,
    linalg::{dot, solve_shifted_systems},
    model::{Model, ModelCapabilities},
    scoring::ScoringFunction,
    settings::RidgeSettings,
    training_data::TrainingData,
    venue_moments::VenueMoments,
};

/// A row's column indices and observation count, in narrow types to reduce memory traffic.
type CompactRow = ([u16; 10], f32);

impl Model for RidgeSettings {
    fn capabilities(&self) -> ModelCapabilities {
        ModelCapabilities {
            per_possession: true,
            intervals: true,
            chains: false,
            accepts_prior: true,
        }
    }

    fn fit(&self, data: TrainingData<'_>, options: FitOptions) -> Result<Fit, ModelError> {
        let design = DesignMatrix::from_target(data.games, options.target, data.filter)?;
        let prior_means = design.convert_prior(data.prior);
        let design = design.subtract_prior(&prior_means);
        let mut penalties = self.penalties.clone();
        penalties.sort_by(f64::total_cmp);
        let penalty_index = if penalties.len() == 1 {
            0
        } else {
            select_penalty(&design, &penalties, self.folds)?
        };
        let penalty = penalties[penalty_index];

        let moments = VenueMoments::new(&design, design.rows.iter())?;
        let mut precision = moments.compute_centered_gram(&design);
        for entry in precision.diagonal_mut().column_vector_mut().iter_mut() {
            *entry += penalty;
        }
        // The intervals are those of the Bayesian model whose prior precision is the penalty.
        let mut solution = GaussianSolution::solve_posterior(&precision, &moments.rhs)?;
        let residual_sum_of_squares =
            moments.compute_centered_sum_of_squares() - dot(&solution.mean, &moments.rhs);
        let residual_sd = solution
            .apply_residual_variance(residual_sum_of_squares, moments.degrees_of_freedom())?;

        let base =
            HomeAway::from_fn(|side| 100.0 * moments.compute_intercept(side, &solution.mean));
        for (effect, prior_mean) in solution.mean.iter_mut().zip(prior_means) {
            *effect += prior_mean;
        }
        let mut fit = solution.build_fit(&design, ScoringFunction::Additive { base }, options);
        fit.statistics = vec![
            SummaryStatistic::from_exact_value("penalty", penalty),
            SummaryStatistic::from_exact_value("home_edge", fit.home_edge()),
            SummaryStatistic::from_exact_value("sigma_y", residual_sd),
        ];
        if penalties.len() > 1 && (penalty_index == 0 || penalty_index == penalties.len() - 1) {
            fit.add_note(format!(
                "cross-validation selected the penalty {penalty}, at the boundary of \
                 ridge.penalties, so these games determine it poorly"
            ));
        }
        Ok(fit)
    }
}

/// Returns the index of the entry of `penalties` with the lowest cross-validated squared error.
/// `penalties` must be ascending.
fn select_penalty(
    design: &DesignMatrix,
    penalties: &[f64],
    fold_count: usize,
) -> Result<usize, ModelError> {
    let rows_by_game: Vec<&[DesignRow]> = design
        .rows
        .chunk_by(|left, right| left.game_index == right.game_index)
        .collect();
    if rows_by_game.len() < fold_count {
        return Err(ModelError::TooFewGamesForFolds {
            game_count: rows_by_game.len(),
            fold_count,
        });
    }
    let losses_by_fold: Vec<Vec<f64>> = (0..fold_count)
        .into_par_iter()
        .map(|fold_index| {
            let select_rows = |is_holdout: bool| {
                rows_by_game
                    .iter()
                    .enumerate()
                    .filter(move |(index, _)| (index % fold_count == fold_index) == is_holdout)
                    .flat_map(|(_, &rows)| rows)
            };
            compute_holdout_losses(design, select_rows(false), select_rows(true), penalties)
        })
        .collect::<Result<_, _>>()?;
    let sum_losses = |index: usize| {
        losses_by_fold
            .iter()
            .map(|losses| losses[index])
            .sum::<f64>()
    };
    Ok((0..penalties.len())
        .min_by(|&left, &right| sum_losses(left).total_cmp(&sum_losses(right)))
        .unwrap_or(0))
}

/// Fits `training_rows` with each of `penalties`, and computes the squared error on
/// `holdout_rows`. The error omits Σy², which is the same for every penalty.
fn compute_holdout_losses<'a>(
    design: &DesignMatrix,
    training_rows: impl Iterator<Item = &'a DesignRow> + Clone,
    holdout_rows: impl Iterator<Item = &'a DesignRow> + Clone,
    penalties: &[f64],
) -> Result<Vec<f64>, ModelError> {
    let moments = VenueMoments::new(design, training_rows.clone())?;
    let compact_rows: Vec<CompactRow> = training_rows
        .map(|row| {
            let columns = design
                .compute_column_indices(row)
                .map(|column| column as u16);
            (columns, row.stats.count as f32)
        })
        .collect();
    let solutions = solve_shifted_systems(
        |vector| multiply_centered_gram(&compact_rows, &moments, vector),
        &moments.rhs,
        penalties,
    );
    let losses = solutions.iter().map(|effects| {
        let intercepts = HomeAway::from_fn(|side| moments.compute_intercept(side, effects));
        let row_losses = holdout_rows.clone().map(|row| {
            let prediction = intercepts[row.side] + design.sum_effects(row, effects);
            prediction * (row.stats.count * prediction - 2.0 * row.stats.sum)
        });
        row_losses.sum::<f64>()
    });
    Ok(losses.collect())
}

/// Multiplies the venue-centered Gram matrix of `rows` by `vector`, without forming the matrix.
fn multiply_centered_gram(rows: &[CompactRow], moments: &VenueMoments, vector: &[f64]) -> Vec<f64> {
    let mut product = vec![0.0; vector.len()];
    for (columns, count) in rows {
        let row_sum: f64 = columns
            .iter()
            .map(|&column| vector[usize::from(column)])
            .sum();
        let weighted_sum = f64::from(*count) * row_sum;
        for &column in columns {
            product[usize::from(column)] += weighted_sum;
        }
    }
    for side in Side::BOTH {
        let counts = &moments.column_counts[side];
        let mean = dot(counts, vector) / moments.totals[side].count;
        for (entry, count) in product.iter_mut().zip(counts) {
            *entry -= mean * count;
        }
    }
    product
}
