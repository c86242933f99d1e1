//! The trait that every rating model implements.

use rayon::prelude::*;

use crate::{
    error::ModelError,
    fit::Fit,
    fit_options::FitOptions,
    training_data::{DataRequirements, TrainingData},
};

/// The features that a model supports, so that callers can reject a request before fitting.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ModelCapabilities {
    /// Whether it models single possessions, and so supports every
    /// [`RatingTarget`](crate::RatingTarget) and [`TrainingData::filter`].
    pub per_possession: bool,
    /// Whether it produces intervals and joint draws of the net ratings.
    pub intervals: bool,
    /// Whether it produces Markov chains and their convergence diagnostics.
    pub chains: bool,
    /// Whether it shrinks ratings toward [`TrainingData::prior`].
    pub accepts_prior: bool,
}

/// A method of rating players.
///
/// ```
/// use onfloor_core::{PlayerRegistry, SeasonRange};
/// use onfloor_model::{
///     Estimate, Exposure, Fit, FitOptions, Model, ModelError, PlayerRating, RatingUnit,
///     ScoringFunction, TrainingData,
/// };
///
/// /// Rates each player by minutes per game.
/// struct MinutesModel;
///
/// impl Model for MinutesModel {
///     fn fit(&self, data: TrainingData<'_>, _: FitOptions) -> Result<Fit, ModelError> {
///         if data.games.is_empty() {
///             return Err(ModelError::NoGames);
///         }
///         let mut ratings = Vec::new();
///         for (id, exposure) in Exposure::compute_by_player(data.games) {
///             let minutes = exposure.seconds / 60.0 / f64::from(exposure.game_count);
///             let net = Estimate::from_exact_value((minutes - 24.0) / 6.0);
///             ratings.push(PlayerRating::from_net(id, exposure, net));
///         }
///         ratings.sort_by_key(|rating| rating.id);
///         let scoring = ScoringFunction::Margin { home_edge: 0.0 };
///         Ok(Fit::new(RatingUnit::default(), scoring, ratings))
///     }
/// }
///
/// let game = onfloor_sim::simulate_seasons(1, 1, 2, 1)[0].games[0].to_true_game();
/// let games = [&game];
/// let players = PlayerRegistry::default();
/// let seasons = SeasonRange::from_season(game.season());
/// let data = TrainingData::select(MinutesModel.requirements(), seasons, &games, &players);
/// let empty_data = TrainingData { games: &[], ..data };
///
/// // The provided `fit_many` returns one result for each dataset, in order.
/// let fits = MinutesModel.fit_many(&[data, empty_data], FitOptions::new(1));
/// let starter = game.stints[0].players.home[0];
/// assert_eq!(fits[0].as_ref().unwrap().find_rating(starter).unwrap().exposure.game_count, 1);
/// assert_eq!(fits[1], Err(ModelError::NoGames));
/// ```
pub trait Model: Sync + Send {
    /// Fits the model. The result depends on `data` and `options`, never on the thread count.
    ///
    /// # Errors
    ///
    /// Returns [`ModelError`] if `data` cannot support the model or a sampler does not converge.
    fn fit(&self, data: TrainingData<'_>, options: FitOptions) -> Result<Fit, ModelError>;

    /// Fits the model to each of `datasets`. A model can override this to share work between fits.
    ///
    /// With more than one dataset, [`Fit::draws`] is dropped to save memory.
    ///
    /// # Errors
    ///
    /// Each result fails as [`Model::fit`] does, independently of the others.
    fn fit_many(
        &self,
        datasets: &[TrainingData<'_>],
        options: FitOptions,
    ) -> Vec<Result<Fit, ModelError>> {
        datasets
            .par_iter()
            .with_max_len(1)
            .map(|&data| {
                let mut fit = self.fit(data, options)?;
                if datasets.len() > 1 {
                    fit.draws = None;
                }
                Ok(fit)
            })
            .collect()
    }

    /// Returns the data that the model needs. By default, a model pools the stints and
    /// possessions of the requested seasons.
    fn requirements(&self) -> DataRequirements {
        DataRequirements::default()
    }

    /// Returns the features that the model supports. By default, a model only produces point
    /// estimates of ratings in points.
    fn capabilities(&self) -> ModelCapabilities {
        ModelCapabilities::default()
    }
}
