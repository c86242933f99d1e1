//! The table of a fit's player ratings.

use onfloor_core::{League, Phase, PlayerRegistry, Season};
use onfloor_model::{Estimate, Fit, PlayerRating};
use onfloor_render::{RecordBatch, TableBuilder};

/// The value that a table of ratings is sorted by, highest first.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum RatingSortKey {
    /// The net rating.
    #[default]
    Net,
    /// The lower bound of the net rating's 95% interval, as in Niemi's paper.
    NetLow,
    /// The offensive rating.
    Offense,
    /// The defensive rating.
    Defense,
}

impl RatingSortKey {
    /// Returns a key that is lower for a better `rating`. It is rounded, so that equal ratings stay
    /// in the order of their ids regardless of their last bits.
    fn compute_rank_key(self, rating: &PlayerRating) -> Option<i64> {
        let value = match self {
            Self::Net => rating.net?.mean,
            Self::NetLow => rating.net?.low,
            Self::Offense => rating.offense?.mean,
            Self::Defense => rating.defense?.mean,
        };
        Some((-1e6 * value).round() as i64)
    }
}

/// The players that a table of ratings lists, and their order.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Listing {
    /// The sort key.
    pub sort: RatingSortKey,
    /// The minimum number of offensive possessions of a listed player.
    pub min_possessions: u32,
    /// The minimum playing time of a listed player.
    pub min_minutes: f64,
    /// The maximum number of rows.
    pub top: Option<usize>,
}

impl Listing {
    /// Returns whether `sort` is offense or defense.
    pub fn needs_offense_defense(self) -> bool {
        matches!(self.sort, RatingSortKey::Offense | RatingSortKey::Defense)
    }

    fn includes_player(self, rating: &PlayerRating) -> bool {
        rating.is_listed()
            && rating.exposure.offense >= self.min_possessions
            && rating.exposure.seconds >= 60.0 * self.min_minutes
    }
}

/// Returns `estimate` if it has an interval, and `None` if it is exact.
pub(super) fn get_interval(estimate: Option<Estimate>) -> Option<Estimate> {
    estimate.filter(|estimate| estimate.sd > 0.0)
}

/// Builds the table of the players in `fit` that `listing` selects, best first. The caption starts
/// with `description`. Ages are as of the fit's target season, or else of `last_season`.
pub fn build_ratings_table(
    description: &str,
    fit: &Fit,
    players: &PlayerRegistry,
    league: &League,
    last_season: Season,
    listing: Listing,
) -> RecordBatch {
    let compute_key = |rating: &PlayerRating| listing.sort.compute_rank_key(rating);
    let mut rows: Vec<&PlayerRating> = fit
        .ratings
        .iter()
        .filter(|rating| listing.includes_player(rating))
        .collect();
    rows.sort_by_key(|rating| compute_key(rating).unwrap_or(i64::MAX));
    let sorted_keys: Vec<i64> = rows
        .iter()
        .filter_map(|rating| compute_key(rating))
        .collect();
    let count_better_players = |rating: &PlayerRating| {
        compute_key(rating).map(|key| sorted_keys.partition_point(|&other| other < key))
    };
    rows.truncate(listing.top.unwrap_or(usize::MAX));
    let caption = format!(
        "{description}, in {}. Higher is better in every column; intervals are 95%.",
        fit.unit.label()
    );
    let mut table = TableBuilder::with_caption(caption, &rows);
    table
        .column("player_id", |rating| rating.id)
        .column("player", |rating| players.get_display_name(rating.id))
        .column("offense", |rating| {
            rating.offense.map(|offense| offense.mean)
        })
        .column("defense", |rating| {
            rating.defense.map(|defense| defense.mean)
        })
        .column("net", |rating| rating.net.map(|net| net.mean))
        .column("net_low", |rating| {
            get_interval(rating.net).map(|net| net.low)
        })
        .column("net_high", |rating| {
            get_interval(rating.net).map(|net| net.high)
        })
        .column("possessions", |rating| rating.exposure.offense)
        .column("minutes", |rating| rating.exposure.seconds / 60.0)
        .decimals(0)
        .column("net_sd", |rating| {
            get_interval(rating.net).map(|net| net.sd)
        })
        .hide_by_default();
    for phase in Phase::BOTH {
        let get_estimate = |rating: &PlayerRating| get_interval(rating.get_estimate(phase));
        table
            .column(format!("{phase}_low"), |rating| {
                Some(get_estimate(rating)?.low)
            })
            .hide_by_default()
            .column(format!("{phase}_high"), |rating| {
                Some(get_estimate(rating)?.high)
            })
            .hide_by_default()
            .column(format!("{phase}_sd"), |rating| {
                Some(get_estimate(rating)?.sd)
            })
            .hide_by_default();
    }
    table.column("unit", |_| fit.unit.label()).hide_by_default();
    if fit.target_season.is_some() {
        table
            .column("last_played", |rating| rating.last_appearance?.date)
            .column("last_season", |rating| Some(rating.last_appearance?.season))
            .hide_by_default();
    }
    let age_season = fit.target_season.unwrap_or(last_season);
    table
        .column("team", |rating| rating.team())
        .column("age", |rating| {
            Some(
                players
                    .get(rating.id)?
                    .compute_season_age(league, age_season)? as u8,
            )
        })
        .column("games", |rating| rating.exposure.game_count)
        .column("rank", |rating| {
            count_better_players(rating).map(|count| count as u32 + 1)
        })
        // The percentage of the listed players who are no better than this one.
        .column("percentile", |rating| {
            count_better_players(rating)
                .map(|count| 100.0 * (1.0 - count as f64 / sorted_keys.len() as f64))
        })
        .decimals(0)
        .build()
}
