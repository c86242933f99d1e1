//! Classical adjusted plus-minus: least squares per possession, with a home effect and no
//! intercept.

use onfloor_core::{HomeAway, Side};

use crate::{
    design::DesignMatrix,
    error::ModelError,
    fit::{Fit, SummaryStatistic},
    fit_options::FitOptions,
    gaussian::GaussianSolution,
    linalg::dot,
    model::{Model, ModelCapabilities},
    scoring::ScoringFunction,
    training_data::TrainingData,
    venue_moments::VenueMoments,
};

/// The model `apm`.
pub(super) struct ApmModel;

impl Model for ApmModel {
    fn capabilities(&self) -> ModelCapabilities {
        ModelCapabilities {
            per_possession: true,
            intervals: true,
            chains: false,
            accepts_prior: false,
        }
    }

    fn fit(&self, data: TrainingData<'_>, options: FitOptions) -> Result<Fit, ModelError> {
        let design = DesignMatrix::from_target(data.games, options.target, data.filter)?;
        let moments = VenueMoments::new(&design, design.rows.iter())?;
        let VenueMoments {
            totals,
            column_counts,
            ..
        } = &moments;

        // The home effect is an extra column after the players' columns.
        let home_column = design.column_count();
        let mut gram = design.compute_gram();
        gram.resize_with(home_column + 1, home_column + 1, |row, column| {
            column_counts
                .home
                .get(row.min(column))
                .copied()
                .unwrap_or(totals.home.count)
        });
        let mut rhs = design.sum_by_column(design.rows.iter().map(|row| (row, row.stats.sum)));
        rhs.push(totals.home.sum);

        let mut solution = GaussianSolution::solve_minimum_norm(&gram, &rhs)?;
        let rank = solution.rank() as f64;
        let residual_sum_of_squares =
            totals.home.sum_of_squares + totals.away.sum_of_squares - dot(&solution.mean, &rhs);
        let residual_sd = solution
            .apply_residual_variance(residual_sum_of_squares, moments.observation_count() - rank)?;

        let player_count = design.players.len();
        let weights: Vec<f64> = (0..home_column)
            .map(|column| {
                Side::BOTH
                    .iter()
                    .map(|&side| column_counts[side][column])
                    .sum()
            })
            .collect();
        let offense_mean = solution.center_coefficients(0, &weights[..player_count]);
        let defense_mean = solution.center_coefficients(player_count, &weights[player_count..]);
        // The base rate absorbs the subtracted means: five players per phase, per 100.
        let away = 500.0 * (offense_mean + defense_mean);
        let home = away + 100.0 * solution.mean[home_column];
        let scoring = ScoringFunction::Additive {
            base: HomeAway { home, away },
        };
        let mut fit = solution.build_fit(&design, scoring, options);

        let unidentified_count = fit
            .ratings
            .iter()
            .filter(|rating| rating.net.is_none())
            .count();
        if unidentified_count == player_count {
            return Err(ModelError::NoIdentifiableRatings { player_count });
        }
        if unidentified_count > 0 {
            fit.add_note(format!(
                "the ratings of {unidentified_count} of {player_count} players are not \
                 identifiable from these games, and are left blank"
            ));
        }
        if let Some(home_edge) = solution.estimate_contrast(&[(home_column, 100.0)]) {
            fit.statistics
                .push(SummaryStatistic::new("home_edge", home_edge));
        }
        fit.statistics.extend([
            SummaryStatistic::from_exact_value("sigma_y", residual_sd),
            SummaryStatistic::from_exact_value("rank", rank),
        ]);
        Ok(fit)
    }
}
