//! Rejects tables whose values are not net ratings.

use std::collections::BTreeMap;

use onfloor_core::{Date, League, OffenseDefense, PlayerId, Season};
use onfloor_eval::ExternalRatings;

/// No rating in points per 100 possessions approaches this, so a larger value has lost its decimal
/// separator.
pub(super) const MAX_RATING: f64 = 1000.0;
/// Rounding each value to one decimal can make `net` differ from `offense + defense` by this much.
const NET_TOLERANCE: f64 = 0.16;
/// The best players rate about this high, so the median magnitude of a league cannot exceed it.
const MAX_MEDIAN_MAGNITUDE: f64 = 10.0;
/// A season with fewer rows than this may list only stars.
const SHORT_LIST_ROW_COUNT: usize = 20;
/// The factor on [`MAX_MEDIAN_MAGNITUDE`] for such a season.
const SHORT_LIST_FACTOR: f64 = 3.0;

/// The number of rows from which the players show which season a year stands for.
const MIN_ROWS_FOR_SEASON_CHECK: usize = 200;

/// The reason that a table of ratings is invalid.
#[derive(Debug, thiserror::Error)]
pub(super) enum RatingsTableError {
    #[error(
        "the column net is missing, and so is offense or defense; name the column of ratings in \
         the setting columns.net"
    )]
    MissingRatingColumn,
    #[error(
        "the table has several metrics ({}); name the column to read in the setting columns.net",
        columns.join(", ")
    )]
    SeveralMetrics { columns: Vec<String> },
    #[error(
        "the sign of {column} is unknown without a net rating; name the column in the setting \
         columns.defense if higher is better, or in columns.points_allowed if lower is better"
    )]
    UnknownDefenseSign { column: String },
    #[error(
        "{year} is not a season of this league; did you mean {} or {season_from_start}? Set \
         columns.season_end_year={column} for the first, or columns.season_start_year={column} for \
         the second",
        season_from_start.previous()
    )]
    AmbiguousYear {
        year: i16,
        season_from_start: Season,
        column: String,
    },
    #[error(
        "the years in {column} are usually those in which seasons end, but these players fit the \
         seasons that start in them; set columns.season_start_year={column} or \
         columns.season_end_year={column}"
    )]
    YearsFitNextSeason { column: String },
    #[error(
        "the column season is missing, and so is date; one must state when each rating applies. \
         Name the column, or the season or day of the whole table, in the setting columns.season \
         or columns.date"
    )]
    MissingTimeColumn,
    #[error("{value} is too large to be a rating (the maximum is {MAX_RATING})")]
    RatingTooLarge { value: f64 },
    #[error(
        "net is not offense + defense ({net} is not {offense} + {defense}); higher must be better \
         for both, unless the setting columns.points_allowed names the defense"
    )]
    InconsistentNet {
        net: f64,
        offense: f64,
        defense: f64,
    },
    #[error(
        "half of the values for {season} are {median:.0} or more from zero, so they cannot be net \
         ratings; give what each player adds per 100 possessions, with an average player near 0"
    )]
    MedianTooLarge { season: Season, median: f64 },
    #[error("these are {unit}; give points per 100 possessions")]
    UnsupportedUnit { unit: String },
    #[error("these are {unit}, and those above are {previous_unit}; give one unit")]
    MixedUnits { unit: String, previous_unit: String },
    #[error("{player} has two ratings for {date}; keep one row for each date")]
    DuplicateDate { player: String, date: Date },
    #[error(
        "{player} has two ratings for {season}; keep one row for each season, or give a date \
         instead of the season"
    )]
    DuplicateSeason { player: String, season: Season },
    #[error("{player} has two ratings for {season}; keep one row for each player")]
    DuplicatePlayer { player: String, season: Season },
}

/// Returns whether only rounding separates `offense + defense` from `net`.
pub(super) fn is_sum(offense: f64, defense: f64, net: f64) -> bool {
    (offense + defense - net).abs() <= NET_TOLERANCE
}

/// Adjusts `offense` and `defense` equally so that they sum to `net`, if only rounding separates
/// them from it.
pub(super) fn reconcile_with_net(
    offense: f64,
    defense: f64,
    net: Option<f64>,
) -> Result<OffenseDefense<f64>, RatingsTableError> {
    if let Some(net) = net
        && !is_sum(offense, defense, net)
    {
        return Err(RatingsTableError::InconsistentNet {
            net,
            offense,
            defense,
        });
    }
    let residual = net.map_or(0.0, |net| net - offense - defense);
    Ok(OffenseDefense {
        offense: offense + residual / 2.0,
        defense: defense + residual / 2.0,
    })
}

/// Fails if the `ratings` of a season, multiplied by `scale`, are too large to be net ratings. This
/// detects points scored per 100 possessions, ranks and PER. Undated rows are of `default_season`.
pub(super) fn validate_magnitudes(
    ratings: &ExternalRatings,
    league: &League,
    default_season: Option<Season>,
    scale: f64,
) -> Result<(), RatingsTableError> {
    let by_season = ratings
        .by_season
        .iter()
        .map(|(&(season, _), effects)| (season, effects));
    let by_date = ratings
        .by_date
        .iter()
        .map(|(&(_, date), effects)| (league.get_season_for_date(date), effects));
    let undated = ratings
        .undated
        .values()
        .filter_map(|effects| Some((default_season?, effects)));
    let mut magnitudes_by_season = BTreeMap::<Season, Vec<f64>>::new();
    for (season, effects) in by_season.chain(by_date).chain(undated) {
        let magnitude = effects
            .net()
            .abs()
            .max(effects.offense.abs())
            .max(effects.defense.abs());
        magnitudes_by_season
            .entry(season)
            .or_default()
            .push(scale.abs() * magnitude);
    }
    for (season, mut magnitudes) in magnitudes_by_season {
        magnitudes.sort_by(f64::total_cmp);
        let median = magnitudes[magnitudes.len() / 2];
        let factor = if magnitudes.len() < SHORT_LIST_ROW_COUNT {
            SHORT_LIST_FACTOR
        } else {
            1.0
        };
        if median > factor * MAX_MEDIAN_MAGNITUDE {
            return Err(RatingsTableError::MedianTooLarge { season, median });
        }
    }
    Ok(())
}

/// Fails if the years in `column` were taken for end years, as the table's metric writes them, but
/// the players are those of the following seasons. Such ratings would have seen the games that
/// they predict.
///
/// Nearly all of a season's rated players played in it, and about 80% of them in the season before.
pub(super) fn validate_end_years(
    ratings: &ExternalRatings,
    column: Option<&String>,
    has_played: &dyn Fn(Season, PlayerId) -> bool,
) -> Result<(), RatingsTableError> {
    let Some(column) = column else { return Ok(()) };
    let mut counts_by_season = BTreeMap::<Season, [usize; 3]>::new();
    for &(season, id) in ratings.by_season.keys() {
        let [row_count, own_count, next_count] = counts_by_season.entry(season).or_default();
        *row_count += 1;
        *own_count += usize::from(has_played(season, id));
        *next_count += usize::from(has_played(season.next(), id));
    }
    let fits_next_season = |&[row_count, own_count, next_count]: &[usize; 3]| {
        let compute_share = |count| count as f64 / row_count as f64;
        row_count >= MIN_ROWS_FOR_SEASON_CHECK
            && compute_share(next_count) > 0.97
            && (0.5..0.9).contains(&compute_share(own_count))
    };
    if counts_by_season.values().any(fits_next_season) {
        let column = column.clone();
        return Err(RatingsTableError::YearsFitNextSeason { column });
    }
    Ok(())
}
