//! Player ratings that were computed outside onfloor.

use std::collections::BTreeMap;

use onfloor_core::{Date, HomeAway, OffenseDefense, PlayerId, Season};
use onfloor_model::{
    Estimate, Exposure, Fit, PlayerRating, PriorMeans, RatingTarget, RatingUnit, ScoringFunction,
};

/// A table of external ratings. Only one of `by_season`, `by_date` and `undated` has rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ExternalRatings {
    /// Ratings keyed by the season whose games they were computed from.
    pub by_season: BTreeMap<(Season, PlayerId), OffenseDefense<f64>>,
    /// Ratings keyed by the date after which they are valid.
    pub by_date: BTreeMap<(PlayerId, Date), OffenseDefense<f64>>,
    /// Ratings with neither a season nor a date, such as a prior.
    pub undated: PriorMeans,
    /// Whether offense and defense were rated separately, as opposed to halves of a net rating.
    pub has_phases: bool,
    /// The unit of the ratings. Those in `by_date` are always per 100 possessions.
    pub unit: RatingUnit,
}

impl ExternalRatings {
    /// Iterates over the ratings of `season`, in order of player id.
    pub fn iter_season(
        &self,
        season: Season,
    ) -> impl Iterator<Item = (PlayerId, OffenseDefense<f64>)> {
        self.by_season
            .range((season, PlayerId(i64::MIN))..=(season, PlayerId(i64::MAX)))
            .map(|(&(_, id), &effects)| (id, effects))
    }

    /// Returns the latest rating of player `id` dated before `date`. A rating dated `date` may
    /// depend on that day's games.
    pub fn find_rating_before(&self, date: Date, id: PlayerId) -> Option<OffenseDefense<f64>> {
        self.by_date
            .range((id, Date::MIN)..(id, date))
            .next_back()
            .map(|(_, &effects)| effects)
    }

    /// Iterates over each player's latest rating dated before `date`.
    fn iter_before(&self, date: Date) -> impl Iterator<Item = (PlayerId, OffenseDefense<f64>)> {
        let mut ids: Vec<PlayerId> = self.by_date.keys().map(|&(id, _)| id).collect();
        ids.dedup();
        ids.into_iter()
            .filter_map(move |id| Some((id, self.find_rating_before(date, id)?)))
    }

    /// Returns the last season with ratings, up to and including `max_season`.
    pub fn find_last_season(&self, max_season: Season) -> Option<Season> {
        self.by_season
            .range(..=(max_season, PlayerId(i64::MAX)))
            .next_back()
            .map(|(&(season, _), _)| season)
    }

    /// Returns the ratings of `season`, the latest before `date`, or the undated ones, whichever
    /// kind the table has.
    pub fn select_ratings(&self, season: Option<Season>, date: Option<Date>) -> PriorMeans {
        let by_season = season
            .into_iter()
            .flat_map(|season| self.iter_season(season));
        let by_date = date.into_iter().flat_map(|date| self.iter_before(date));
        by_season
            .chain(by_date)
            .chain(self.undated.clone())
            .collect()
    }

    /// Converts `ratings` from `unit` to points per 100 possessions. `pace` is one team's
    /// possessions per minute.
    pub fn convert_to_per_100(&self, ratings: PriorMeans, pace: f64) -> PriorMeans {
        let factor = self.unit.compute_per_hundred_factor(pace);
        ratings
            .into_iter()
            .map(|(id, effects)| (id, effects.map(|effect| factor * effect)))
            .collect()
    }

    /// Wraps `ratings`, in points per 100 possessions, in a fit whose league scoring rates at home
    /// and away are `base_rates`.
    pub fn to_fit(&self, ratings: PriorMeans, base_rates: HomeAway<f64>) -> Fit {
        let ratings = ratings
            .into_iter()
            .map(|(id, effects)| {
                let net = Estimate::from_exact_value(effects.net());
                PlayerRating::new(
                    id,
                    Exposure::default(),
                    effects.map(Estimate::from_exact_value),
                    net,
                )
            })
            .collect();
        let scoring = if self.has_phases {
            ScoringFunction::Additive { base: base_rates }
        } else {
            ScoringFunction::Margin {
                home_edge: base_rates.home - base_rates.away,
            }
        };
        Fit::new(
            RatingUnit::PerHundred(RatingTarget::Points),
            scoring,
            ratings,
        )
    }
}
