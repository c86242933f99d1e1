//! The game clock.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::error::ParseValueError;

/// The time remaining in a period, in tenths of a second. A later instant has a smaller value.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Clock(pub u16);

impl Clock {
    /// Creates a clock from `seconds`, rounded to the nearest tenth.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 10.0).round() as u16)
    }

    /// Returns the time remaining in seconds.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    /// Parses a game clock or a playing time into seconds.
    ///
    /// Accepts `11:31`, `0:03.4` and `PT11M31.00S`, and the forms that a spreadsheet saves after
    /// reading the value as a time of day: `11:31:00` for `11:31`, and `12:45:00 AM` for `0:45`.
    pub fn parse_seconds(text: &str) -> Option<f64> {
        match text.strip_prefix("PT").or_else(|| text.strip_prefix("pt")) {
            Some(duration) => parse_iso_duration(duration),
            None => parse_colon_duration(text),
        }
    }
}

fn parse_integer_field(digits: &str) -> Option<f64> {
    digits.parse::<u16>().ok().map(f64::from)
}

fn parse_seconds_field(digits: &str) -> Option<f64> {
    parse_integer_field(digits)
        .or_else(|| digits.parse().ok())
        .filter(|seconds| (0.0..=60.0).contains(seconds))
}

/// Parses an ISO 8601 duration without its `PT` prefix, such as `11M31.00S`.
fn parse_iso_duration(duration: &str) -> Option<f64> {
    let (minutes, seconds) = duration.split_once(['M', 'm'])?;
    let seconds = match seconds.trim_end_matches(['S', 's']) {
        "" => 0.0,
        digits => parse_seconds_field(digits)?,
    };
    Some(parse_integer_field(minutes)? * 60.0 + seconds)
}

fn parse_colon_duration(text: &str) -> Option<f64> {
    let (minutes, remainder) = text.split_once(':')?;
    // Some box scores write minutes as `39.000000:20`.
    let minutes = minutes
        .split_once('.')
        .map_or(minutes, |(integer_part, _)| integer_part);
    let minutes = parse_integer_field(minutes)?;
    let (remainder, minutes) = match remainder.split_once(' ') {
        None => (remainder, minutes),
        Some((remainder, "AM" | "am")) => (remainder, minutes % 12.0),
        Some((remainder, "PM" | "pm")) => (remainder, minutes % 12.0 + 12.0),
        Some(_) => return None,
    };
    let seconds = match remainder.split_once(':') {
        None => remainder,
        Some((seconds, "00")) => seconds,
        Some(_) => return None,
    };
    Some(minutes * 60.0 + parse_seconds_field(seconds)?)
}

impl FromStr for Clock {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<Self, ParseValueError> {
        Self::parse_seconds(text)
            .filter(|&seconds| seconds <= 3600.0)
            .map(Self::from_seconds)
            .ok_or_else(|| ParseValueError::InvalidFormat {
                value: text.into(),
                expected: "a game clock such as 11:31 or PT11M31.00S",
            })
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:02}", self.0 / 600, self.0 % 600 / 10)?;
        if !self.0.is_multiple_of(10) {
            write!(f, ".{}", self.0 % 10)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_every_supported_format() {
        for (text, expected_tenths) in [
            ("11:31", 6910),
            ("PT00M03.40S", 34),
            ("11:31:00", 6910),
            ("12:45:00 AM", 450),
            ("12:00:00 PM", 7200),
        ] {
            assert_eq!(text.parse(), Ok(Clock(expected_tenths)), "{text}");
        }
    }

    #[test]
    fn rejects_malformed_clocks() {
        for text in ["00:11:31", "0.4798", "11:75", "1:NaN", ""] {
            assert!(text.parse::<Clock>().is_err(), "{text}");
        }
    }
}
