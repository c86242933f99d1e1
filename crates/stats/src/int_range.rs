//! Inclusive integer ranges for filters on periods and leads.

use std::{fmt, str::FromStr};

use onfloor_core::ParseValueError;

/// An inclusive range of integers, written as `4`, `-5..5`, `10..` or `..-10`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct IntRange {
    /// The lower bound, or `i16::MIN` if there is none.
    pub low: i16,
    /// The upper bound, or `i16::MAX` if there is none.
    pub high: i16,
}

impl IntRange {
    /// Creates the range from `low` to `high`, inclusive.
    pub const fn new(low: i16, high: i16) -> Self {
        Self { low, high }
    }

    /// Returns whether `value` is in the range.
    pub fn contains(self, value: i16) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Returns the intersection of `self` and `other`, or `None` if it is empty.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let intersection = Self::new(self.low.max(other.low), self.high.min(other.high));
        (intersection.low <= intersection.high).then_some(intersection)
    }
}

impl FromStr for IntRange {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<Self, ParseValueError> {
        let parse_bound = |digits: &str, default: i16| match digits.trim() {
            "" => Some(default),
            digits => digits.parse().ok(),
        };
        let bounds = match text.split_once("..") {
            Some((low, high)) => parse_bound(low, i16::MIN).zip(parse_bound(high, i16::MAX)),
            None => text.trim().parse().ok().map(|value| (value, value)),
        };
        match bounds {
            Some((low, high)) if low <= high => Ok(Self { low, high }),
            Some((low, high)) => Err(ParseValueError::ReversedRange {
                value: text.to_owned(),
                suggestion: format!("{high}..{low}"),
            }),
            None => Err(ParseValueError::InvalidFormat {
                value: text.to_owned(),
                expected: "an integer or a range such as 1..3 or 5..",
            }),
        }
    }
}

/// Formats the range for a caption, such as `-5 to 5` or `10 or more`.
impl fmt::Display for IntRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.low, self.high) {
            (low, high) if low == high => write!(formatter, "{low}"),
            (low, i16::MAX) => write!(formatter, "{low} or more"),
            (i16::MIN, high) => write!(formatter, "{high} or less"),
            (low, high) => write!(formatter, "{low} to {high}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_closed_and_open_ranges() {
        let labels = ["4", "-5..5", "+10..", " .. -10"]
            .map(|text| text.parse::<IntRange>().unwrap().to_string());
        assert_eq!(labels, ["4", "-5 to 5", "10 or more", "-10 or less"]);
    }

    #[test]
    fn reversed_range_error_suggests_swapped_bounds() {
        let error = "5..1".parse::<IntRange>().unwrap_err();
        assert!(error.to_string().ends_with("1..5?"), "{error}");
    }

    #[test]
    fn rejects_malformed_and_overflowing_ranges() {
        for text in ["", "1-3", "1.5", "99999"] {
            assert!(text.parse::<IntRange>().is_err(), "{text:?}");
        }
    }
}
