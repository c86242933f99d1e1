//! Inclusive ranges of seasons.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{error::ParseValueError, season::Season, string_serde::impl_string_conversions};

/// An inclusive range of one league's seasons, written `2022-23` or `2016-17..2022-23`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SeasonRange {
    /// The earliest season in the range.
    pub first: Season,
    /// The latest season in the range.
    pub last: Season,
}

impl SeasonRange {
    /// Creates a range that contains only `season`.
    pub fn from_season(season: Season) -> Self {
        Self {
            first: season,
            last: season,
        }
    }

    /// Iterates over the seasons in ascending order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Season> + Clone {
        (self.first.0..=self.last.0).map(move |year| Season(year, self.first.1))
    }

    /// Returns whether `season` is of the same league and within the range.
    pub fn contains(self, season: Season) -> bool {
        season.1 == self.first.1 && (self.first..=self.last).contains(&season)
    }
}

impl FromStr for SeasonRange {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<Self, ParseValueError> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let first: Season = first.parse()?;
        let last = first.1.validate_season(last.parse()?)?;
        if first > last {
            return Err(ParseValueError::ReversedRange {
                value: text.into(),
                suggestion: format!("{last}..{first}"),
            });
        }
        Ok(Self { first, last })
    }
}

impl fmt::Display for SeasonRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            self.first.fmt(f)
        } else {
            write!(f, "{}..{}", self.first, self.last)
        }
    }
}

impl_string_conversions!(SeasonRange);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_swapped_bounds_for_reversed_range() {
        let error = "2022-23..2020-21".parse::<SeasonRange>().unwrap_err();
        assert!(error.to_string().contains("2020-21..2022-23"));
    }
}
