//! The date that splits a season into training and test games.

use std::str::FromStr;

use onfloor_core::{Date, League, ParseValueError, Season};

/// The last training date of each season, parsed from `01-15` or `2023-01-15`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SplitDate {
    year: Option<i16>,
    month: i8,
    day: i8,
}

impl FromStr for SplitDate {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<SplitDate, ParseValueError> {
        // 2000 is a leap year, so `02-29` parses.
        let date = text
            .parse()
            .or_else(|_| format!("2000-{text}").parse::<Date>())
            .map_err(|_| ParseValueError::InvalidFormat {
                value: text.into(),
                expected: "a day such as 01-15 or 2023-01-15",
            })?;
        Ok(SplitDate {
            year: (text.len() > "01-15".len()).then(|| date.year()),
            month: date.month(),
            day: date.day(),
        })
    }
}

impl SplitDate {
    /// Returns whether the date can fall in `season`, which is always true without a year.
    pub(crate) fn is_in_season(self, league: &League, season: Season) -> bool {
        self.year
            .is_none_or(|year| year == league.get_calendar_year(season, self.month))
    }

    /// Returns whether this date in `season` is strictly before `date`.
    pub(crate) fn is_before(self, date: Date, league: &League, season: Season) -> bool {
        (
            league.get_calendar_year(season, self.month),
            self.month,
            self.day,
        ) < (date.year(), date.month(), date.day())
    }
}
