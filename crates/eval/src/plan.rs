//! The specification of an evaluation.

use std::{error::Error, num::NonZeroU16, str::FromStr};

use onfloor_core::{Date, Game, ParseValueError, Season, SeasonRange, calendar::GameTimeKey};
use onfloor_model::{DataRequirements, Model, NamedOnlineModel, RosterMode};
use serde::{Deserialize, Serialize};

use crate::{
    betting_lines::BettingLines, external_ratings::ExternalRatings, protocol::Protocol,
    split_date::SplitDate,
};

/// A function that returns [undated](ExternalRatings::undated) ratings computed from the games
/// before a cutoff.
pub type RatingFunction =
    dyn Fn(GameTimeKey) -> Result<ExternalRatings, Box<dyn Error + Send + Sync>> + Send + Sync;

/// The source of a candidate's ratings or predictions.
pub enum CandidateSource {
    /// A model that is fitted to each fold.
    Model(Box<dyn Model>),
    /// An online model that predicts each game itself, under [`Protocol::Daily`] only.
    Online(NamedOnlineModel),
    /// A table of external ratings.
    External(ExternalRatings),
    /// A caller's function, which is called for each fold.
    Custom(Box<RatingFunction>),
    /// Betting lines, under [`Protocol::Daily`] only.
    Lines(BettingLines),
}

/// The factor by which a candidate's ratings are multiplied.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RatingScale {
    /// The least-squares factor for team net ratings in earlier seasons, or 1 if there are none.
    Earlier,
    /// A constant factor.
    #[serde(untagged)]
    Fixed(f64),
}

impl FromStr for RatingScale {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<RatingScale, ParseValueError> {
        match text.parse::<f64>() {
            Ok(factor) if factor.is_finite() => Ok(RatingScale::Fixed(factor)),
            _ if text == "earlier" => Ok(RatingScale::Earlier),
            _ => Err(ParseValueError::InvalidFormat {
                value: text.into(),
                expected: "a scale; give a number, or `earlier`",
            }),
        }
    }
}

/// A model, a table of ratings or a set of betting lines under evaluation.
pub struct Candidate {
    /// The name in the output tables.
    pub name: String,
    /// The source of the ratings or predictions.
    pub source: CandidateSource,
    /// The factor applied to the ratings.
    pub scale: RatingScale,
    /// Whether the ratings of players with few possessions are used, even if the fit does not
    /// declare them valid.
    pub rates_all_players: bool,
}

impl Candidate {
    fn data_requirements(&self) -> DataRequirements {
        let mut requirements = match &self.source {
            CandidateSource::Model(model) => model.requirements(),
            CandidateSource::Online(model) => model.factory.data_requirements(),
            _ => DataRequirements::default(),
        };
        requirements.earlier_seasons |= self.scale == RatingScale::Earlier;
        requirements
    }
}

/// The options of [`Protocol::Daily`].
pub struct DailyOptions {
    /// The model whose projected minutes, pace, covariates and margin distribution are used for
    /// every candidate that is not [`CandidateSource::Online`]. An online candidate that is a clone
    /// of it reuses its predictions.
    pub reference_model: NamedOnlineModel,
    /// The roster information provided to each prediction.
    pub roster_mode: RosterMode,
    /// The number of days between the fits of a batch or custom model.
    pub refit_interval_days: NonZeroU16,
}

/// The candidates, seasons and protocol of an evaluation.
pub struct EvaluationPlan {
    /// The candidates, in output order.
    pub candidates: Vec<Candidate>,
    /// The predicted seasons.
    pub seasons: SeasonRange,
    /// The first predicted date. Earlier games are still available for training.
    pub start_date: Option<Date>,
    /// The protocol.
    pub protocol: Protocol,
    /// The options that [`Protocol::Daily`] requires, and `None` under any other protocol.
    pub daily: Option<DailyOptions>,
    /// If set, each season is fitted up to and including this date, and its remainder is predicted.
    pub split: Option<SplitDate>,
    /// Whether players with few possessions get the replacement rating for every candidate.
    pub replacement_for_all: bool,
    /// Whether to compute the outcome of each lineup too.
    pub by_lineup: bool,
    /// The seed of the fits.
    pub seed: u64,
}

impl EvaluationPlan {
    /// Returns the union of the data requirements of the candidates and the reference model.
    pub fn data_requirements(&self) -> DataRequirements {
        let reference = self
            .daily
            .as_ref()
            .map(|daily| daily.reference_model.factory.data_requirements());
        self.candidates
            .iter()
            .map(Candidate::data_requirements)
            .fold(reference.unwrap_or_default(), DataRequirements::union)
    }

    /// Returns whether `game` is on or after `start_date`, which is true if either date is absent.
    pub fn is_in_date_range(&self, game: &Game) -> bool {
        self.start_date
            .zip(game.header.date)
            .is_none_or(|(start_date, date)| date >= start_date)
    }

    /// Returns whether the evaluation reads the games of `season`.
    pub fn reads_season(&self, season: Season) -> bool {
        let first_training_season = SeasonRange::from_season(self.seasons.first.previous());
        self.seasons.contains(season)
            || self
                .data_requirements()
                .includes_season(first_training_season, season)
    }
}
