//! The [`Model`] implementation of `poisson`.

use onfloor_core::{Game, HomeAway, Side};
use rand_distr::{Distribution, Gamma};
use rayon::prelude::*;

use super::{
    approximation::fit_approximation,
    chains::{HYPERPARAMETER_NAMES, PoissonChainGroup},
    likelihood::PoissonLikelihood,
    proposal::{ProposalGenerator, convert_alpha_prior},
};
use crate::{
    design::{DesignMatrix, DesignRow},
    error::ModelError,
    fit::{Fit, SummaryStatistic},
    fit_options::FitOptions,
    model::{Model, ModelCapabilities},
    sampling::{
        chain_group::LANE_COUNT,
        dispersion::{PredictiveMoments, check_dispersion},
        runner::{SamplerOutput, run_chains},
        summary::{add_new_player_traces, build_fit},
    },
    scoring::{RatingUnit, ScoringFunction},
    settings::{PoissonSettings, SamplingSettings},
    sufficient_stats::{StintObservations, SufficientStats, aggregate_stints},
    training_data::TrainingData,
};

/// The model `poisson`.
pub(crate) struct PoissonModel {
    pub priors: PoissonSettings,
    pub sampling: SamplingSettings,
}

impl PoissonModel {
    /// Returns H and A from `poisson.rates`, or else the mean points per minute in `design`.
    fn resolve_base_rates(&self, design: &DesignMatrix) -> Result<HomeAway<f64>, ModelError> {
        let rates = HomeAway::from_fn(|side| {
            if let Some(&rate) = self.priors.rates.get(usize::from(side == Side::Away)) {
                return rate;
            }
            let rows = design.rows.iter().filter(|row| row.side == side);
            let points: f64 = rows.clone().map(|row| row.stats.sum).sum();
            let minutes: f64 = rows.map(|row| row.stats.count).sum();
            points / minutes
        });
        if rates.home > 0.0 && rates.away > 0.0 {
            Ok(rates)
        } else {
            Err(ModelError::NonPositiveScoringRate {
                home_rate: rates.home,
                away_rate: rates.away,
            })
        }
    }

    fn sample_posterior(
        &self,
        likelihood: &PoissonLikelihood<'_>,
        points_per_game: f64,
        seed: u64,
        heartbeat: &(dyn Fn() + Sync),
    ) -> Result<SamplerOutput, ModelError> {
        let design = likelihood.design;
        let prior = convert_alpha_prior(self.priors.alpha);
        let mut generators: Vec<_> = (0..self.sampling.chains.div_ceil(LANE_COUNT))
            .map(|group_index| {
                ProposalGenerator::new(design.players.len(), prior, seed, group_index)
            })
            .collect();
        let approximation = fit_approximation(likelihood, &mut generators)?;
        let groups = generators
            .into_par_iter()
            .map(|generator| {
                PoissonChainGroup::new(likelihood, &approximation, generator, points_per_game)
            })
            .collect();
        run_chains(
            groups,
            &HYPERPARAMETER_NAMES,
            design,
            &self.sampling,
            heartbeat,
        )
    }
}

impl Model for PoissonModel {
    fn capabilities(&self) -> ModelCapabilities {
        ModelCapabilities {
            per_possession: false,
            intervals: true,
            chains: true,
            accepts_prior: false,
        }
    }

    fn fit(&self, data: TrainingData<'_>, options: FitOptions) -> Result<Fit, ModelError> {
        let design = DesignMatrix::new(data.games, aggregate_minutes_and_points)?;
        let base = self.resolve_base_rates(&design)?;
        let game_minutes = data.league().compute_regulation_minutes();
        let points_per_game = game_minutes / 2.0 * (base.home + base.away);
        let likelihood = PoissonLikelihood::new(&design, base);
        let output =
            self.sample_posterior(&likelihood, points_per_game, options.seed, data.heartbeat)?;

        let unit = RatingUnit::PerMinutes(game_minutes);
        let scoring = ScoringFunction::Multiplicative {
            base,
            points_per_game,
        };
        let mut fit = build_fit(&output, &design, unit, scoring, options.uncertainty);
        let max_alpha = self.priors.alpha.high;
        for (name, (alpha, _)) in HYPERPARAMETER_NAMES.iter().zip(&output.summaries) {
            if alpha.high > max_alpha / 10.0 {
                fit.add_note(format!(
                    "these games do not determine {name}: its posterior extends toward the upper \
                     bound {max_alpha} of poisson.alpha, so the ratings mostly reflect the prior"
                ));
            }
        }
        let home_edge = fit.home_edge();
        fit.statistics.extend([
            SummaryStatistic::from_exact_value("H", base.home),
            SummaryStatistic::from_exact_value("A", base.away),
            SummaryStatistic::from_exact_value("G", points_per_game),
            SummaryStatistic::from_exact_value("home_edge", home_edge),
        ]);
        let draws = output.draws;
        add_new_player_traces(&mut fit, &draws, options.seed, |phase, alpha, rng| {
            let factor = Gamma::new(alpha, 1.0 / alpha).map_or(1.0, |prior| prior.sample(rng));
            phase.sign() * points_per_game * (factor - 1.0)
        });
        let dispersion_statistics = check_dispersion(&design, &draws, |row, parameters| {
            predict_row(&design, row, parameters, base, points_per_game)
        });
        fit.statistics.extend(dispersion_statistics);
        fit.draws = Some(draws);
        Ok(fit)
    }
}

/// Uses each stint's minutes as the row's count and its points as the row's sum.
fn aggregate_minutes_and_points(game: &Game) -> StintObservations {
    aggregate_stints(game, |stint, side| SufficientStats {
        count: stint.seconds() / 60.0,
        sum: stint.points(side).into(),
        sum_of_squares: 0.0,
    })
}

/// Computes the predictive moments of the points of `row` under one draw of the `parameters`.
fn predict_row(
    design: &DesignMatrix,
    row: &DesignRow,
    parameters: &[f64],
    base_rates: HomeAway<f64>,
    points_per_game: f64,
) -> PredictiveMoments {
    let ratings = &parameters[HYPERPARAMETER_NAMES.len()..];
    let factor_product: f64 = design
        .compute_column_indices(row)
        .into_iter()
        .map(|column| 1.0 + design.get_phase(column).sign() * ratings[column] / points_per_game)
        .product();
    let mean = base_rates[row.side] * row.stats.count * factor_product;
    PredictiveMoments {
        mean,
        variance: mean,
        squared_error_variance: mean + 2.0 * mean * mean,
    }
}
