//! Seasons, and their mapping to calendar dates.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{
    error::ParseValueError,
    league::{League, LeagueId},
    string_serde::impl_string_conversions,
};

/// A season, identified by its start year and its league.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Season(pub i16, pub LeagueId);

impl Season {
    /// Creates the NBA season that starts in `start_year`.
    pub const fn new_nba(start_year: i16) -> Self {
        Self(start_year, LeagueId::NBA)
    }

    /// Returns the league rules in effect during this season.
    pub fn league(self) -> &'static League {
        self.1.get_rules_for_year(self.0)
    }

    /// Returns the calendar year in which this season ends.
    pub fn end_year(self) -> i16 {
        self.0 + i16::from(self.league().spans_two_years)
    }

    /// Returns the preceding season of the same league.
    pub fn previous(self) -> Self {
        Self(self.0 - 1, self.1)
    }

    /// Returns the following season of the same league.
    pub fn next(self) -> Self {
        Self(self.0 + 1, self.1)
    }
}

impl FromStr for Season {
    type Err = ParseValueError;

    /// Parses `2022-23`, `2022-2023` or `2022/23` as an NBA season, and a single year as a season
    /// of the league whose seasons fit in one calendar year. A single year is never an NBA season,
    /// because providers disagree on whether it is the start year or the end year.
    fn from_str(text: &str) -> Result<Self, ParseValueError> {
        // A data frame may store a year as a float.
        let mut years = text
            .trim()
            .trim_end_matches(".0")
            .splitn(2, ['-', '/', '–', '_'])
            .map(|digits| digits.parse::<i16>().ok());
        let start_year = years
            .next()
            .flatten()
            .filter(|year| (1946..=2200).contains(year))
            .ok_or_else(|| ParseValueError::InvalidFormat {
                value: text.into(),
                expected: "a season such as 2022-23, or 2024 for the WNBA",
            })?;
        let league = match years.next() {
            Some(end_year) => end_year
                .filter(|&year| year == start_year + 1 || year == (start_year + 1) % 100)
                .map(|_| LeagueId::NBA),
            None => LeagueId::iter().find(|league| !league.current_rules().spans_two_years),
        };
        league
            .map(|league| Self(start_year, league))
            .ok_or_else(|| ParseValueError::InvalidSeasonEnd {
                value: text.into(),
                suggestion: Self::new_nba(start_year).to_string(),
            })
    }
}

impl fmt::Display for Season {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.league().spans_two_years {
            write!(f, "{}-{:02}", self.0, (self.0 + 1) % 100)
        } else {
            write!(f, "{}", self.0)
        }
    }
}

impl_string_conversions!(Season);

impl LeagueId {
    /// Returns `season` if it belongs to this league.
    ///
    /// # Errors
    ///
    /// Returns [`ParseValueError::SeasonNotInLeague`] if `season` belongs to another league.
    pub fn validate_season(self, season: Season) -> Result<Season, ParseValueError> {
        if season.1 == self {
            return Ok(season);
        }
        let same_year_season = Season(season.0, self);
        let mut suggestions = Vec::new();
        if self.current_rules().spans_two_years {
            suggestions.push(same_year_season.previous().to_string());
        }
        suggestions.push(same_year_season.to_string());
        Err(ParseValueError::SeasonNotInLeague {
            season: season.to_string(),
            league: self.to_string(),
            suggestions,
        })
    }
}

impl League {
    /// Returns the earliest season that has play-by-play data.
    pub fn first_season(&self) -> Season {
        Season(self.first_year, self.id)
    }

    /// Returns the number of regular-season games that each team plays in `season`.
    pub fn get_games_per_team(&self, season: Season) -> u16 {
        self.id.get_rules_for_year(season.0).games_per_team
    }

    /// Returns the season in progress on `date` or, in the off-season, the latest finished one.
    pub fn get_season_for_date(&self, date: Date) -> Season {
        Season(
            date.year() - i16::from(date.month() < self.opening_month),
            self.id,
        )
    }

    /// Returns the calendar year in which `month` of `season` falls.
    pub fn get_calendar_year(&self, season: Season, month: i8) -> i16 {
        season.0 + i16::from(month < self.opening_month)
    }

    /// Returns the dates on which a game of `season` can be played. The range includes the opening
    /// month of the next season, because the NBA's 2019-20 season ended in that month.
    pub fn get_date_range(&self, season: Season) -> RangeInclusive<Date> {
        let get_first_date =
            |season: Season| Date::new(season.0, self.opening_month, 1).unwrap_or(Date::MAX);
        get_first_date(season)..=get_first_date(season.next()).last_of_month()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_season_that_spans_two_centuries() {
        assert_eq!("1999-00".parse(), Ok(Season::new_nba(1999)));
    }

    #[test]
    fn suggests_season_for_invalid_end_year() {
        let error = "2022-24".parse::<Season>().unwrap_err();
        assert!(error.to_string().contains("2022-23?"));
    }

    #[test]
    fn rejects_season_of_other_league_with_suggestions() {
        let error = LeagueId::NBA
            .validate_season("2023".parse().unwrap())
            .unwrap_err();
        assert!(error.to_string().contains("2022-23 or 2023-24"));

        let wnba: LeagueId = "wnba".parse().unwrap();
        let error = wnba.validate_season(Season::new_nba(2023)).unwrap_err();
        assert!(error.to_string().ends_with("2023?"));
    }

    #[test]
    fn supports_shortened_and_delayed_nba_seasons() {
        let nba = LeagueId::NBA.current_rules();
        assert_eq!(nba.get_games_per_team(Season::new_nba(2011)), 66);
        let dates = nba.get_date_range(Season::new_nba(2019));
        assert!(dates.contains(&Date::constant(2020, 10, 11)));
    }
}
