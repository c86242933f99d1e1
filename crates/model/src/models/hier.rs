//! Parker's hierarchical model: the points of a possession are normally distributed around the sum
//! of ten normally distributed player effects.

use onfloor_core::{HomeAway, Phase, Side};
use rand_distr::{Distribution, StandardNormal};

use crate::{
    design::{DesignMatrix, DesignRow},
    error::ModelError,
    fit::Fit,
    fit_options::FitOptions,
    model::{Model, ModelCapabilities},
    sampling::{
        block_gibbs::{BlockGibbsSampler, GibbsState, LogSdPrior},
        chain_group::{ChainGroup, LANE_COUNT, LaneRngs, LaneValues, create_lane_rngs},
        dispersion::{PredictiveMoments, check_dispersion},
        runner::run_chains,
        slice::sample_slice,
        summary::{add_new_player_traces, build_fit},
    },
    scoring::{RatingUnit, ScoringFunction},
    settings::{HierSettings, ParameterBounds, SamplingSettings},
    training_data::TrainingData,
    venue_moments::VenueMoments,
};

/// `intercept` is b0 and `home_edge` is b1. All except `sigma_y` are per 100, like the ratings.
const HYPERPARAMETER_NAMES: [&str; 5] = [
    "sigma_offense",
    "sigma_defense",
    "sigma_y",
    "intercept",
    "home_edge",
];
/// Replaces the lower bound 0 on σo and σd. The flat prior has negligible mass below it.
const MIN_PLAYER_SD: f64 = 1e-12;

/// The model `hier`.
pub(super) struct HierModel {
    pub priors: HierSettings,
    pub sampling: SamplingSettings,
}

impl Model for HierModel {
    fn capabilities(&self) -> ModelCapabilities {
        ModelCapabilities {
            per_possession: true,
            intervals: true,
            chains: true,
            accepts_prior: true,
        }
    }

    fn fit(&self, data: TrainingData<'_>, options: FitOptions) -> Result<Fit, ModelError> {
        let design = DesignMatrix::from_target(data.games, options.target, data.filter)?;
        let prior_means = design.convert_prior(data.prior);
        let moments = VenueMoments::new(&design, design.subtract_prior(&prior_means).rows.iter())?;
        let sampler = BlockGibbsSampler::new(
            moments.compute_centered_gram(&design).as_ref(),
            &moments.rhs,
        )?;
        let sum_of_squares = moments.compute_centered_sum_of_squares();
        if sum_of_squares <= 0.0 {
            return Err(ModelError::ConstantObservations {
                observation_count: moments.observation_count(),
            });
        }

        let max_sd = self.priors.max_player_sd;
        let initial_bounds = ParameterBounds::from([1e-3 * max_sd, max_sd]).to_log_scale();
        let initial_variance = sum_of_squares / moments.degrees_of_freedom();
        let player_count = design.players.len();
        let groups = (0..self.sampling.chains.div_ceil(LANE_COUNT))
            .map(|group_index| {
                let mut rngs = create_lane_rngs(options.seed, group_index);
                let state =
                    GibbsState::new(player_count, initial_bounds, initial_variance, &mut rngs);
                HierChainGroup {
                    sampler: &sampler,
                    moments: &moments,
                    priors: &self.priors,
                    prior_means: &prior_means,
                    state,
                    rngs,
                }
            })
            .collect();
        let output = run_chains(
            groups,
            &HYPERPARAMETER_NAMES,
            &design,
            &self.sampling,
            data.heartbeat,
        )?;

        let [offense_sd, defense_sd, _, intercept, home_edge] =
            std::array::from_fn(|index| output.summaries[index].0);
        let base = HomeAway {
            home: intercept.mean + home_edge.mean,
            away: intercept.mean,
        };
        let unit = RatingUnit::PerHundred(options.target);
        let scoring = ScoringFunction::Additive { base };
        let mut fit = build_fit(&output, &design, unit, scoring, options.uncertainty);
        if [offense_sd, defense_sd]
            .iter()
            .any(|sd| sd.low < sd.high / 10.0)
        {
            fit.add_note(
                "the 95% interval of sigma_offense or sigma_defense spans more than a factor \
                 of 10: these games determine the spread of the ratings poorly"
                    .to_owned(),
            );
        }
        add_new_player_traces(&mut fit, &output.draws, options.seed, |_, sd, rng| {
            sd * Distribution::<f64>::sample(&StandardNormal, rng)
        });
        let dispersion_statistics = check_dispersion(&design, &output.draws, |row, parameters| {
            predict_row(&design, row, parameters)
        });
        fit.statistics.extend(dispersion_statistics);
        fit.draws = Some(output.draws);
        Ok(fit)
    }
}

/// Computes the predictive moments of the sum of `row` under one draw of the `parameters`.
fn predict_row(design: &DesignMatrix, row: &DesignRow, parameters: &[f64]) -> PredictiveMoments {
    let [_, _, noise_sd, intercept, home_edge] = std::array::from_fn(|index| parameters[index]);
    let ratings = &parameters[HYPERPARAMETER_NAMES.len()..];
    let effect_sum: f64 = design
        .compute_column_indices(row)
        .into_iter()
        .map(|column| design.get_phase(column).sign() * ratings[column])
        .sum();
    let home_effect = if row.side == Side::Home {
        home_edge
    } else {
        0.0
    };
    let rate = intercept + home_effect + effect_sum;
    let variance = row.stats.count * noise_sd * noise_sd;
    PredictiveMoments {
        mean: row.stats.count * rate / 100.0,
        variance,
        squared_error_variance: 2.0 * variance * variance,
    }
}

/// A group of Gibbs chains for [`HierModel`].
struct HierChainGroup<'a> {
    sampler: &'a BlockGibbsSampler,
    moments: &'a VenueMoments,
    priors: &'a HierSettings,
    /// The prior mean of each effect. `state` holds the deviations from these.
    prior_means: &'a [f64],
    state: GibbsState,
    rngs: LaneRngs,
}

impl HierChainGroup<'_> {
    /// Samples σy for the chain `lane`, given the `log_likelihood` of its effects.
    fn sample_noise_sd(&mut self, lane: usize, log_likelihood: f64) -> f64 {
        // With residual sum of squares RSS and ν degrees of freedom, log σy has the log-density
        // −ν · log σy − RSS / 2σy².
        let degrees_of_freedom = self.moments.degrees_of_freedom();
        let residual_sum_of_squares =
            self.moments.compute_centered_sum_of_squares() - 2.0 * log_likelihood;
        let log_density = |log_sd: f64| {
            -degrees_of_freedom * log_sd - 0.5 * residual_sum_of_squares * (-2.0 * log_sd).exp()
        };
        let bounds = self.priors.noise_sd.to_log_scale();
        let current = (0.5 * self.state.noise_variance[lane].ln()).clamp(bounds.low, bounds.high);
        let step_width = 3.0 / degrees_of_freedom.sqrt();
        let rng = &mut self.rngs[lane];
        sample_slice(current, step_width, bounds, log_density, rng).exp()
    }

    /// Samples the home and away intercepts per 100 for the chain `lane`.
    fn sample_intercepts(
        &mut self,
        lane: usize,
        effects: &[LaneValues],
        noise_sd: f64,
    ) -> HomeAway<f64> {
        let lane_effects: Vec<f64> = effects.iter().map(|effect| effect[lane]).collect();
        HomeAway::from_fn(|side| {
            let noise: f64 = StandardNormal.sample(&mut self.rngs[lane]);
            let mean = self.moments.compute_intercept(side, &lane_effects);
            100.0 * (mean + noise * noise_sd / self.moments.totals[side].count.sqrt())
        })
    }
}

impl ChainGroup for HierChainGroup<'_> {
    /// b0 and b1 are integrated out of the other steps, and are sampled last.
    fn sample_next(&mut self, output: &mut [LaneValues]) {
        let sd_bounds = ParameterBounds::from([MIN_PLAYER_SD, self.priors.max_player_sd]);
        // A prior that is flat in σ has slope 1 in log σ.
        let prior = LogSdPrior {
            bounds: sd_bounds.to_log_scale(),
            slope: 1.0,
        };
        let Self {
            sampler,
            state,
            rngs,
            ..
        } = self;
        sampler.sample_phase(Phase::Offense, state, prior, rngs);
        let log_likelihoods = sampler.sample_phase(Phase::Defense, state, prior, rngs);
        let effects = sampler.compute_effects(state);

        let (hyperparameters, ratings) = output.split_at_mut(HYPERPARAMETER_NAMES.len());
        for (lane, log_likelihood) in log_likelihoods.into_iter().enumerate() {
            let noise_sd = self.sample_noise_sd(lane, log_likelihood);
            self.state.noise_variance[lane] = noise_sd * noise_sd;
            let HomeAway { home, away } = self.sample_intercepts(lane, &effects, noise_sd);
            let player_sd = self.state.log_sd.map(|log_sd| 100.0 * log_sd[lane].exp());
            let values = [
                player_sd.offense,
                player_sd.defense,
                noise_sd,
                away,
                home - away,
            ];
            for (hyperparameter, value) in hyperparameters.iter_mut().zip(values) {
                hyperparameter[lane] = value;
            }
        }
        let player_count = effects.len() / 2;
        for (column, (rating, effect)) in ratings.iter_mut().zip(&effects).enumerate() {
            let scale = if column < player_count { 100.0 } else { -100.0 };
            *rating = effect.map(|effect| (effect + self.prior_means[column]) * scale);
        }
    }
}
