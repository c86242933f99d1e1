//! The season or the day to which each row of a table of ratings applies.

use onfloor_core::{ColumnNames, ColumnRole, Date, League, Season};
use onfloor_io::{ColumnIndex, DateCandidates, DateColumn, ParseError, TableHeader, TableRow};

use super::ratings_validation::RatingsTableError;

/// The longest range of seasons that one rating can cover, as in `2013-16`.
const MAX_WINDOW_YEARS: i16 = 40;

/// The key of a table's ratings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TimeKey {
    /// The row's season.
    Season,
    /// The row's date.
    Date,
    /// One season for the whole table.
    FixedSeason(Season),
    /// One day for the whole table.
    FixedDate(Date),
    /// None: the ratings are current, and their names are matched in this season.
    Current(Season),
}

pub(super) struct TimeColumns {
    pub key: TimeKey,
    pub dates: DateColumn,
    season: ColumnIndex,
    season_name: String,
    end_year: ColumnIndex,
    start_year: ColumnIndex,
    /// Whether the table's metric writes a season as its end year.
    writes_end_years: bool,
    /// The first season that was read on that assumption.
    pub first_assumed_season: Option<Season>,
    /// Whether a rating can cover several seasons, and so belongs to the last.
    allows_windows: bool,
}

impl TimeColumns {
    /// `current_season` is set if the table needs neither a season nor a date. `metric_years` is
    /// set for a public metric, and tells whether that writes end years.
    pub fn new(
        header: &TableHeader,
        columns: &ColumnNames,
        prefers_dates: bool,
        current_season: Option<Season>,
        metric_years: Option<bool>,
    ) -> Result<Self, RatingsTableError> {
        let find_role = |role| header.find_role(columns, role);
        let date = find_role(ColumnRole::Date);
        let season = find_role(ColumnRole::Season);
        let end_year = find_role(ColumnRole::SeasonEndYear);
        let start_year = find_role(ColumnRole::SeasonStartYear);
        let has_season = [season, end_year, start_year]
            .into_iter()
            .any(ColumnIndex::is_present);
        let key = if date.is_present() && (prefers_dates || !has_season) {
            TimeKey::Date
        } else if has_season {
            TimeKey::Season
        } else {
            let iter_values = |role| columns.get_custom_names(role).iter();
            let fixed_date = iter_values(ColumnRole::Date).find_map(|text| text.parse().ok());
            let fixed_season = iter_values(ColumnRole::Season).find_map(|text| text.parse().ok());
            current_season
                .map(TimeKey::Current)
                .or(fixed_date.map(TimeKey::FixedDate))
                .or(fixed_season.map(TimeKey::FixedSeason))
                .ok_or(RatingsTableError::MissingTimeColumn)?
        };
        Ok(Self {
            key,
            dates: DateColumn::new(date),
            season,
            season_name: header.get_name(season).unwrap_or_default().into(),
            end_year,
            start_year,
            writes_end_years: metric_years == Some(true),
            first_assumed_season: None,
            allows_windows: metric_years.is_some(),
        })
    }

    /// Returns the name of the column of seasons.
    pub fn get_season_name(&self) -> &str {
        &self.season_name
    }

    /// Parses the season of `row`, and its date if it has one.
    pub fn parse_row(
        &mut self,
        row: &TableRow<'_>,
        league: &League,
    ) -> Result<(Season, Option<DateCandidates>), ParseError> {
        let date = self.dates.parse_cell(row);
        Ok(match self.key {
            TimeKey::Date => {
                let date = row.require_value(self.dates.column, date)?;
                (
                    league.get_season_for_date(date.get_approximate_date()),
                    Some(date),
                )
            }
            // The date only orders a player's rows within the season.
            TimeKey::Season => (self.parse_season(row, league)?, date.ok().flatten()),
            TimeKey::FixedDate(date) => (league.get_season_for_date(date), None),
            TimeKey::Current(season) => (season, None),
            TimeKey::FixedSeason(season) => (
                league.id.validate_season(season).map_err(ParseError::new)?,
                None,
            ),
        })
    }

    fn parse_season(&mut self, row: &TableRow<'_>, league: &League) -> Result<Season, ParseError> {
        let span = i16::from(league.spans_two_years);
        // The end comes first, because a rating of several seasons can have both.
        let year_columns = [
            (self.season, None),
            (self.end_year, Some(span)),
            (self.start_year, Some(0)),
        ];
        let mut unexplained_year = None;
        for (column, years_after_start) in year_columns {
            if row.text(column).is_empty() {
                continue;
            }
            let season = match row.text(column).parse::<Season>() {
                Ok(season) => season,
                Err(cause) => parse_window(row.text(column), league, self.allows_windows)
                    .ok_or_else(|| row.create_error(column, cause))?,
            };
            match (league.id.validate_season(season), years_after_start) {
                (Ok(season), _) => return Ok(season),
                (Err(cause), _) if span == 0 => return Err(row.create_error(column, cause)),
                (Err(_), Some(years)) => return Ok(Season(season.0 - years, league.id)),
                (Err(_), None) => unexplained_year = Some(season.0),
            }
        }
        let year = row.require_value(self.season, Ok(unexplained_year))?;
        let season_from_start = Season(year, league.id);
        if !self.writes_end_years {
            let cause = RatingsTableError::AmbiguousYear {
                year,
                season_from_start,
                column: self.season_name.clone(),
            };
            return Err(row.create_error(self.season, cause));
        }
        self.first_assumed_season
            .get_or_insert(season_from_start.previous());
        Ok(season_from_start.previous())
    }
}

/// Parses `21-22` or, if `allows_several`, a range such as `2013-16`, and returns its last season.
fn parse_window(text: &str, league: &League, allows_several: bool) -> Option<Season> {
    let (start, end) = text.split_once(['-', '–', '/'])?;
    let expand_year = |digits: &str| match digits.trim().parse::<i16>().ok()? {
        year @ 0..46 => Some(2000 + year),
        year @ 46..100 => Some(1900 + year),
        year => (1946..2200).contains(&year).then_some(year),
    };
    let end_year = expand_year(end)?;
    let max_years = if allows_several { MAX_WINDOW_YEARS } else { 1 };
    let is_valid = (1..=max_years).contains(&(end_year - expand_year(start)?))
        && (allows_several || league.spans_two_years);
    is_valid.then(|| Season(end_year - i16::from(league.spans_two_years), league.id))
}
