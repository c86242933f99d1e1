//! Team identifiers.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{error::ParseValueError, string_serde::impl_string_conversions};

/// A team, identified by its upper-case tricode, such as `BOS`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Team([u8; 3]);

impl Team {
    /// Returns the tricode.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl FromStr for Team {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<Self, ParseValueError> {
        match <[u8; 3]>::try_from(text.as_bytes()) {
            Ok(tricode) if tricode.iter().all(u8::is_ascii_alphanumeric) => {
                Ok(Self(tricode.map(|byte| byte.to_ascii_uppercase())))
            }
            _ => Err(ParseValueError::InvalidFormat {
                value: text.into(),
                expected: "a team's three-letter code such as BOS",
            }),
        }
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl_string_conversions!(Team);
