//! Game identifiers, which encode the league, the season and the season type.

use std::{fmt, str::FromStr};

use compact_str::{CompactString, format_compact};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{
    error::ParseValueError,
    home_away::HomeAway,
    league::{League, LeagueId},
    season::Season,
    season_type::SeasonType,
    string_serde::impl_string_conversions,
    team::Team,
};

/// The league's ten-digit game id, or a synthetic id `YYYYMMDD.AWYHOM` if that is unknown.
///
/// Outside the NBA's regular season, a synthetic id ends with the first five digits that the
/// league's id would have, as in `20240717.ATLMIN.10224`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct GameId {
    text: CompactString,
    season: Season,
    season_type: SeasonType,
}

impl GameId {
    /// Creates the synthetic id of the game between `teams` on `date`.
    ///
    /// # Errors
    ///
    /// Returns [`ParseValueError::InvalidFormat`] if the year of `date` is outside `1947..2200`,
    /// or if the league of `season` has no id digit for `season_type`.
    pub fn from_date_and_teams(
        date: Date,
        teams: HomeAway<Team>,
        season: Season,
        season_type: SeasonType,
    ) -> Result<Self, ParseValueError> {
        let base_id: Self =
            format!("{}.{}{}", date.strftime("%Y%m%d"), teams.away, teams.home).parse()?;
        if base_id.season == season && base_id.season_type == season_type {
            return Ok(base_id);
        }
        let league = season.league();
        let type_digit = (1..=league.cup_digit)
            .find(|&digit| decode_season_type(digit, league) == Some(season_type))
            .unwrap_or(0);
        format!(
            "{base_id}.{:02}{type_digit}{:02}",
            league.id_prefix,
            season.0 % 100
        )
        .parse()
    }

    /// Returns the id in its stored form.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns the league rules in effect for this game.
    pub fn league(&self) -> &'static League {
        self.season.league()
    }

    /// Returns the season encoded in the id.
    pub fn season(&self) -> Season {
        self.season
    }

    /// Returns the season type encoded in the id.
    pub fn season_type(&self) -> SeasonType {
        self.season_type
    }

    /// Returns the playoff round, which ids have encoded in their eighth digit since 2001-02.
    pub fn playoff_round(&self) -> Option<u8> {
        if self.season_type != SeasonType::Playoffs || self.text.len() != 10 {
            return None;
        }
        self.text.get(7..8)?.parse().ok().filter(|&round| round > 0)
    }

    /// Returns the date and teams of a synthetic id, or `None` for a league id.
    pub fn parse_date_and_teams(&self) -> Option<(Date, HomeAway<Team>)> {
        split_synthetic_id(&self.text)
    }

    fn parse_synthetic_id(text: &str, date: Date) -> Result<Self, ParseValueError> {
        let (season, season_type) = match text.splitn(3, '.').nth(2) {
            None => (
                LeagueId::NBA.current_rules().get_season_for_date(date),
                SeasonType::Regular,
            ),
            Some(prefix)
                if prefix.len() == 5 && prefix.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                let numeric_id = Self::parse_numeric_id(&format!("{prefix}00000"))
                    .map_err(|_| create_format_error(text))?;
                (numeric_id.season, numeric_id.season_type)
            }
            Some(_) => return Err(create_format_error(text)),
        };
        Ok(Self {
            text: text.to_ascii_uppercase().into(),
            season,
            season_type,
        })
    }

    fn parse_numeric_id(text: &str) -> Result<Self, ParseValueError> {
        let digits = match text.split_once(['.', ',']) {
            Some((digits, fraction)) if fraction.bytes().all(|byte| byte == b'0') => digits,
            _ => text,
        };
        let number: u64 = digits
            .parse()
            .ok()
            .filter(|&number| number < 10_000_000_000)
            .ok_or_else(|| create_format_error(text))?;
        let prefix = (number / 100_000_000) as u8;
        let Some(league) =
            LeagueId::iter().find(|league| league.current_rules().id_prefix == prefix)
        else {
            let league = match prefix {
                13..17 => "Summer League",
                20 => "G League",
                _ => return Err(create_format_error(text)),
            };
            return Err(ParseValueError::UnsupportedLeague {
                game_id: number,
                league,
            });
        };
        let type_digit = (number / 10_000_000 % 10) as u8;
        let season_type = decode_season_type(type_digit, league.current_rules())
            .ok_or_else(|| create_format_error(text))?;
        let two_digit_year = (number / 100_000 % 100) as i16;
        let century = if two_digit_year >= 46 { 1900 } else { 2000 };
        Ok(Self {
            text: format_compact!("{number:010}"),
            season: Season(century + two_digit_year, league),
            season_type,
        })
    }
}

fn create_format_error(text: &str) -> ParseValueError {
    ParseValueError::InvalidFormat {
        value: text.into(),
        expected: "a game id such as 0022200001",
    }
}

/// Maps the third digit of a game id to its season type.
fn decode_season_type(digit: u8, league: &League) -> Option<SeasonType> {
    match digit {
        _ if digit == league.cup_digit => Some(SeasonType::CupFinal),
        1 => Some(SeasonType::Preseason),
        2 => Some(SeasonType::Regular),
        3 => Some(SeasonType::AllStar),
        4 => Some(SeasonType::Playoffs),
        5 => Some(SeasonType::PlayIn),
        _ => None,
    }
}

fn split_synthetic_id(text: &str) -> Option<(Date, HomeAway<Team>)> {
    let (date, teams) = text.split_once('.').filter(|(date, _)| date.len() == 8)?;
    let date = Date::strptime("%Y%m%d", date)
        .ok()
        .filter(|date| (1947..2200).contains(&date.year()))?;
    let (away, home) = teams.split('.').next()?.split_at_checked(3)?;
    let teams = HomeAway {
        home: home.parse().ok()?,
        away: away.parse().ok()?,
    };
    Some((date, teams))
}

impl FromStr for GameId {
    type Err = ParseValueError;

    /// Parses a league id or a synthetic id. Restores the leading zeros that spreadsheets drop,
    /// and ignores the trailing `.0` that data frames add.
    fn from_str(text: &str) -> Result<Self, ParseValueError> {
        match split_synthetic_id(text) {
            Some((date, _)) => Self::parse_synthetic_id(text, date),
            None => Self::parse_numeric_id(text),
        }
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl_string_conversions!(GameId);

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_season(game_id: &str) -> Season {
        game_id.parse::<GameId>().unwrap().season()
    }

    #[test]
    fn accepts_wnba_id_and_names_unsupported_league() {
        assert_eq!(parse_season("1022300001").to_string(), "2023");
        let error = "2022300001".parse::<GameId>().unwrap_err();
        assert!(error.to_string().contains("G League"));
    }

    #[test]
    fn parses_float_and_lower_case_ids_but_not_scientific_notation() {
        assert_eq!(parse_season("29600001.0"), Season::new_nba(1996));
        assert_eq!(parse_season("20100102.denuta"), Season::new_nba(2009));
        assert!("2.22E+07".parse::<GameId>().is_err());
    }
}
