//! League rules, loaded from the built-in copy of `config/leagues.toml`.

use std::{fmt, str::FromStr, sync::LazyLock};

use jiff::civil::Date;
use serde::Deserialize;
use toml::Table;

use crate::{builtin::include_config, clock::Clock, error::ParseValueError, team::Team};

/// Identifies a league by its index in `config/leagues.toml`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LeagueId(u8);

/// A league's game and season format during one era: a range of years without a rule change.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct League {
    /// The league's id.
    #[serde(skip)]
    pub id: LeagueId,
    /// The league's display name, such as `NBA`.
    pub name: String,
    /// The start year of the era's first season.
    #[serde(default, rename = "from")]
    era_start_year: i16,
    /// The first two digits of the league's game ids.
    pub id_prefix: u8,
    /// The third digit of the game id of a Cup final.
    pub(crate) cup_digit: u8,
    /// The dates of the Cup finals.
    pub cup_finals: Vec<Date>,
    /// The start year of the earliest season that has play-by-play data.
    pub(crate) first_year: i16,
    /// The month in which a season starts, from 1 to 12.
    pub opening_month: i8,
    /// Whether a season spans two calendar years and is named after both.
    pub spans_two_years: bool,
    /// The number of regulation periods.
    pub periods: u8,
    /// The length of a regulation period, in seconds.
    pub period_seconds: u16,
    /// The length of an overtime period, in seconds.
    pub overtime_seconds: u16,
    /// The radius of the three-point arc, in inches.
    three_point_arc_inches: u16,
    /// The number of regular-season games per team in this era.
    pub games_per_team: u16,
    /// The number of regular-season games per team in a full-length season of any era.
    pub standard_games_per_team: u16,
    /// The number of playoff rounds.
    pub playoff_rounds: u8,
    /// The number of wins that decide the final round.
    pub finals_wins: u16,
    /// The number of picks in a draft.
    pub draft_picks: u16,
    #[serde(rename = "high_altitude")]
    high_altitude_teams: Vec<Team>,
}

const LEAGUES_TOML: &str = include_config!("leagues.toml");

/// The eras of each league in chronological order, indexed by [`LeagueId`].
#[expect(
    clippy::expect_used,
    reason = "the file is built in, and every test parses it"
)]
static ERAS_BY_LEAGUE: LazyLock<Vec<Vec<League>>> =
    LazyLock::new(|| parse_leagues(LEAGUES_TOML).expect("config/leagues.toml is malformed"));

#[derive(Deserialize)]
struct LeaguesFile {
    league: Vec<LeagueDefinition>,
}

/// One `[[league]]` table: the initial rules, and the keys that each later era overrides.
#[derive(Deserialize)]
struct LeagueDefinition {
    changes: Vec<Table>,
    #[serde(flatten)]
    rules: Table,
}

impl LeagueDefinition {
    fn into_eras(mut self, id: LeagueId) -> Result<Vec<League>, toml::de::Error> {
        let mut eras = Vec::new();
        for overrides in std::iter::once(Table::new()).chain(self.changes) {
            self.rules.extend(overrides);
            eras.push(League {
                id,
                ..self.rules.clone().try_into()?
            });
        }
        Ok(eras)
    }
}

fn parse_leagues(text: &str) -> Result<Vec<Vec<League>>, toml::de::Error> {
    toml::from_str::<LeaguesFile>(text)?
        .league
        .into_iter()
        .zip(0..)
        .map(|(definition, index)| definition.into_eras(LeagueId(index)))
        .collect()
}

impl LeagueId {
    /// The NBA, which is the default league of an empty store.
    pub const NBA: Self = Self(0);

    /// Iterates over all leagues.
    pub fn iter() -> impl Iterator<Item = Self> {
        (0..ERAS_BY_LEAGUE.len() as u8).map(Self)
    }

    /// Returns the rules of the season that starts in `start_year`.
    pub fn get_rules_for_year(self, start_year: i16) -> &'static League {
        let eras = &ERAS_BY_LEAGUE[usize::from(self.0)];
        eras.iter()
            .rfind(|era| era.era_start_year <= start_year)
            .unwrap_or(&eras[0])
    }

    /// Returns the rules of the league's latest era.
    pub fn current_rules(self) -> &'static League {
        self.get_rules_for_year(i16::MAX)
    }
}

impl fmt::Display for LeagueId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.current_rules().name)
    }
}

impl FromStr for LeagueId {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<Self, ParseValueError> {
        Self::iter()
            .find(|league| league.current_rules().name.eq_ignore_ascii_case(text))
            .ok_or_else(|| ParseValueError::UnknownLeague {
                value: text.into(),
                league_names: Self::iter()
                    .map(|league| league.to_string().to_lowercase())
                    .collect(),
            })
    }
}

impl League {
    /// Returns the clock at the start of `period`.
    pub fn get_period_start_clock(&self, period: u8) -> Clock {
        let seconds = if period <= self.periods {
            self.period_seconds
        } else {
            self.overtime_seconds
        };
        Clock::from_seconds(seconds.into())
    }

    /// Returns the length in seconds of a game with `period_count` periods.
    pub fn compute_game_seconds(&self, period_count: u8) -> f64 {
        (1..=period_count)
            .map(|period| self.get_period_start_clock(period).seconds())
            .sum()
    }

    /// Returns the length in minutes of a game without overtime. Per-minute statistics are scaled
    /// to this length.
    pub fn compute_regulation_minutes(&self) -> f64 {
        f64::from(self.periods) * f64::from(self.period_seconds) / 60.0
    }

    /// Returns the radius of the three-point arc, in feet.
    pub fn compute_three_point_arc_feet(&self) -> f64 {
        f64::from(self.three_point_arc_inches) / 12.0
    }

    /// Formats `period` as `Q1` to `Q4` (`H1` and `H2` for halves), then `OT1`, `OT2` and so on.
    pub fn format_period(&self, period: u8) -> String {
        if period <= self.periods {
            let prefix = if self.periods == 2 { "H" } else { "Q" };
            format!("{prefix}{period}")
        } else {
            format!("OT{}", period - self.periods)
        }
    }

    /// Returns whether the home arena of `team` is at high altitude.
    pub fn is_high_altitude(&self, team: Team) -> bool {
        self.high_altitude_teams.contains(&team)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wnba_changes_from_halves_to_quarters_in_2006() {
        let wnba: LeagueId = "wnba".parse().unwrap();
        for (year, expected_label) in [(2005, "H2"), (2006, "Q2")] {
            let rules = wnba.get_rules_for_year(year);
            assert_eq!(rules.format_period(2), expected_label);
            assert_eq!(rules.compute_regulation_minutes(), 40.0);
        }
    }

    #[test]
    fn derives_nba_game_length_and_period_labels() {
        let nba = LeagueId::NBA.current_rules();
        assert_eq!(nba.compute_regulation_minutes(), 48.0);
        assert_eq!(nba.compute_game_seconds(6), 3480.0);
        assert_eq!(
            [4, 5].map(|period| nba.format_period(period)),
            ["Q4", "OT1"]
        );
    }
}
