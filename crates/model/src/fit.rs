//! The output of every model.

use onfloor_core::{Diagnostic, PlayerId, Season, Severity};
use serde::{Deserialize, Serialize};

use crate::{
    covariance::RatingCovariance,
    estimate::Estimate,
    joint_draws::JointDraws,
    rating::{PlayerRating, RatingComponent, RatingLookup, UnseenPlayerPrior},
    sampling::{ConvergenceDiagnostics, PosteriorDraws},
    scoring::{RatingUnit, ScoringFunction},
};

/// A named scalar estimate, such as a hyperparameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SummaryStatistic {
    /// The statistic's name, such as `home_edge`.
    pub name: String,
    /// The statistic's value. Its standard deviation is 0 for a count or a constant.
    pub estimate: Estimate,
}

impl SummaryStatistic {
    /// Creates a statistic with uncertainty.
    pub fn new(name: impl Into<String>, estimate: Estimate) -> Self {
        Self {
            name: name.into(),
            estimate,
        }
    }

    /// Creates a statistic without uncertainty, such as a count or a constant.
    pub fn from_exact_value(name: impl Into<String>, value: f64) -> Self {
        Self::new(name, Estimate::from_exact_value(value))
    }
}

/// The draws of a quantity other than a rated player's rating.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ParameterTrace {
    /// The name of the quantity's [`SummaryStatistic`].
    pub name: String,
    /// The draws of each chain.
    pub chains: Vec<Vec<f64>>,
}

/// A fitted model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// The unit of the ratings.
    pub unit: RatingUnit,
    /// The season that the ratings forecast, or `None` if they describe the training games.
    pub target_season: Option<Season>,
    /// The function from ratings to expected points.
    pub scoring: ScoringFunction,
    /// The ratings, sorted by player id.
    pub ratings: Vec<PlayerRating>,
    /// Whether the ratings are also valid for players with few possessions.
    pub rates_all_players: bool,
    /// The expected ratings of players who appear in no training game, if the model has any.
    pub unseen_prior: Option<UnseenPlayerPrior>,
    /// The terms that sum to the ratings, if the model has such a decomposition.
    pub components: Vec<RatingComponent>,
    /// The hyperparameters, the home advantage and the results of model checks.
    pub statistics: Vec<SummaryStatistic>,
    /// Caveats for readers of the ratings. Serialization preserves only their text, so add them
    /// with [`Fit::add_note`].
    #[serde(with = "crate::note_serde")]
    pub notes: Vec<Diagnostic>,
    /// The summary and convergence diagnostics of each sampled parameter.
    pub diagnostics: Vec<(SummaryStatistic, ConvergenceDiagnostics)>,
    /// The draws of the hyperparameters and of a new player's ratings.
    pub traces: Vec<ParameterTrace>,
    /// The covariance of the net ratings, or empty unless requested. It is large, and is not
    /// serialized.
    #[serde(skip)]
    pub covariance: RatingCovariance,
    /// The joint draws of the net ratings, or empty unless requested. They are not serialized.
    #[serde(skip)]
    pub joint_draws: JointDraws,
    /// Every draw of a sampled model. They are not serialized.
    #[serde(skip)]
    pub draws: Option<PosteriorDraws>,
}

impl Fit {
    /// Creates a fit that has only `ratings`, which must be sorted by player id.
    pub fn new(unit: RatingUnit, scoring: ScoringFunction, ratings: Vec<PlayerRating>) -> Self {
        Self {
            unit,
            target_season: None,
            scoring,
            ratings,
            rates_all_players: false,
            unseen_prior: None,
            components: Vec::new(),
            statistics: Vec::new(),
            notes: Vec::new(),
            diagnostics: Vec::new(),
            traces: Vec::new(),
            covariance: RatingCovariance::default(),
            joint_draws: JointDraws::default(),
            draws: None,
        }
    }

    /// Appends `text` to [`Fit::notes`].
    pub fn add_note(&mut self, text: String) {
        self.notes.push(Diagnostic::new(Severity::Note, text));
    }

    /// Finds the index of the player `id` in [`Fit::ratings`].
    pub fn find_index(&self, id: PlayerId) -> Option<usize> {
        self.ratings
            .binary_search_by_key(&id, |rating| rating.id)
            .ok()
    }

    /// Finds the rating of the player `id`.
    pub fn find_rating(&self, id: PlayerId) -> Option<&PlayerRating> {
        self.find_index(id).map(|index| &self.ratings[index])
    }

    /// Looks up the effects of the player `id`, falling back to [`Fit::unseen_prior`].
    pub fn lookup_rating(&self, id: PlayerId) -> RatingLookup {
        match (self.find_rating(id), &self.unseen_prior) {
            (Some(rating), _) => RatingLookup::Rated(rating.effects),
            (None, Some(prior)) => RatingLookup::Unseen {
                effects: prior.get_effects(id),
                net_sd: prior.net_sd,
            },
            (None, None) => RatingLookup::Unrated,
        }
    }

    /// Finds the entry of [`Fit::statistics`] called `name`.
    pub fn find_statistic(&self, name: &str) -> Option<Estimate> {
        self.statistics
            .iter()
            .find(|statistic| statistic.name == name)
            .map(|statistic| statistic.estimate)
    }

    /// Finds the maximum R-hat and the minimum effective sample size over all parameters, or
    /// returns `None` if the model is not sampled.
    pub fn find_worst_diagnostics(&self) -> Option<(f64, f64)> {
        self.diagnostics
            .iter()
            .map(|(_, diagnostics)| (diagnostics.r_hat, diagnostics.min_ess()))
            .reduce(|(max_r_hat, min_ess), (r_hat, ess)| (max_r_hat.max(r_hat), min_ess.min(ess)))
    }

    /// Converts `weights` by player id to weights by index in [`Fit::ratings`], omitting players
    /// without a rating.
    pub fn to_index_weights(
        &self,
        weights: impl IntoIterator<Item = (PlayerId, f64)>,
    ) -> Vec<(usize, f64)> {
        weights
            .into_iter()
            .filter_map(|(id, weight)| Some((self.find_index(id)?, weight)))
            .collect()
    }

    /// Computes draws of the sum of net ratings weighted by `weights`, omitting players without a
    /// rating. The result is empty if [`Fit::joint_draws`] is.
    pub fn combine_draws(&self, weights: impl IntoIterator<Item = (PlayerId, f64)>) -> Vec<f64> {
        let mut sums = vec![0.0; self.joint_draws.draw_count];
        for (index, weight) in self.to_index_weights(weights) {
            let draws = &self.joint_draws.net[index * sums.len()..];
            for (sum, &draw) in sums.iter_mut().zip(draws) {
                *sum += weight * f64::from(draw);
            }
        }
        sums
    }

    /// Computes the fraction of joint draws in which `first` has a higher net rating than
    /// `second`. A tie counts as one half. Returns `None` if either player has no draws.
    pub fn compute_superiority_probability(
        &self,
        first: PlayerId,
        second: PlayerId,
    ) -> Option<f64> {
        let draw_count = self.joint_draws.draw_count;
        let get_draws = |id| {
            self.joint_draws
                .net
                .chunks(draw_count.max(1))
                .nth(self.find_index(id)?)
        };
        let doubled_wins: u32 = get_draws(first)?
            .iter()
            .zip(get_draws(second)?)
            .map(|(first, second)| u32::from(first > second) + u32::from(first >= second))
            .sum();
        Some(f64::from(doubled_wins) / (2 * draw_count) as f64)
    }

    /// Computes the mean net rating, weighting each player by possessions played.
    pub fn compute_league_mean(&self) -> f64 {
        let get_weight =
            |rating: &PlayerRating| f64::from(rating.exposure.offense + rating.exposure.defense);
        let weighted_sum: f64 = self
            .ratings
            .iter()
            .map(|rating| get_weight(rating) * rating.effects.net())
            .sum();
        weighted_sum / self.ratings.iter().map(get_weight).sum::<f64>().max(1.0)
    }

    /// Returns the home team's advantage in margin, in [`Fit::unit`].
    pub fn home_edge(&self) -> f64 {
        match (self.scoring, self.unit) {
            (ScoringFunction::Multiplicative { base, .. }, RatingUnit::PerMinutes(minutes)) => {
                minutes * (base.home - base.away)
            }
            (
                ScoringFunction::Additive { base } | ScoringFunction::Multiplicative { base, .. },
                _,
            ) => base.home - base.away,
            (ScoringFunction::Margin { home_edge }, _) => home_edge,
        }
    }
}
