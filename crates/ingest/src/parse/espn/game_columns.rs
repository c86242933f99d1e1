//! Identifies the game of an ESPN row by its date and teams, which the league's logs also contain.

use onfloor_core::{GameId, HomeAway, LeagueId, Season, SeasonType, Side, Team};
use onfloor_io::{ColumnIndex, DateColumn, ParseError, TableHeader, TableRow};

use crate::parse::error::ContentError;

/// The `type_abbreviation` of a Cup final in a schedule.
const CUP_FINAL_TYPE: &str = "CC";

struct TeamNameColumns {
    location: ColumnIndex,
    nickname: ColumnIndex,
}

impl TeamNameColumns {
    fn new(header: &TableHeader, location: &str, nickname: &str) -> Result<Self, ParseError> {
        Ok(TeamNameColumns {
            location: header.require_column(location)?,
            nickname: header.require_column(nickname)?,
        })
    }

    fn has_name(&self, row: &TableRow<'_>, name: &str) -> bool {
        let location = row.text(self.location);
        let nickname = row.text(self.nickname);
        let remainder = name
            .split_at_checked(location.len())
            .filter(|(prefix, _)| prefix.eq_ignore_ascii_case(location))
            .map(|(_, remainder)| remainder.trim_start());
        remainder == Some("") || remainder.unwrap_or(name).eq_ignore_ascii_case(nickname)
    }

    fn format_name(&self, row: &TableRow<'_>) -> String {
        let location = row.text(self.location);
        let nickname = row.text(self.nickname);
        if location == nickname {
            location.into()
        } else {
            format!("{location} {nickname}")
        }
    }
}

pub(super) struct EspnGameColumns {
    season: ColumnIndex,
    season_type: ColumnIndex,
    date: ColumnIndex,
    /// The row's own team in a box score, and otherwise the home team.
    team_name: TeamNameColumns,
    opponent_name: TeamNameColumns,
    /// Present only in box scores.
    side: ColumnIndex,
    /// Present only in schedules.
    competition_type: ColumnIndex,
}

impl EspnGameColumns {
    pub fn new(header: &TableHeader) -> Result<Self, ParseError> {
        let side = header.find_column("home_away|team_home_away");
        let [team_name, opponent_name] = if side.is_present() {
            [
                TeamNameColumns::new(header, "team_location", "team_name")?,
                TeamNameColumns::new(header, "opponent_team_location", "opponent_team_name")?,
            ]
        } else if header.has_column("home_display_name") {
            [
                TeamNameColumns::new(header, "home_display_name", "home_display_name")?,
                TeamNameColumns::new(header, "away_display_name", "away_display_name")?,
            ]
        } else {
            [
                TeamNameColumns::new(header, "home_team_name", "home_team_mascot")?,
                TeamNameColumns::new(header, "away_team_name", "away_team_mascot")?,
            ]
        };
        Ok(EspnGameColumns {
            season: header.require_column("season")?,
            season_type: header.require_column("season_type")?,
            date: header.require_column("game_date")?,
            team_name,
            opponent_name,
            side,
            competition_type: if header.has_column("status_type_name") {
                header.find_column("type_abbreviation")
            } else {
                ColumnIndex::default()
            },
        })
    }

    /// Returns the side of a box score row's team, or `Home` for any other row.
    pub fn parse_side(&self, row: &TableRow<'_>) -> Side {
        if row.text(self.side).eq_ignore_ascii_case("away") {
            Side::Away
        } else {
            Side::Home
        }
    }

    /// Returns the full team names. Abbreviations are ambiguous between leagues and colleges.
    pub fn format_team_names(&self, row: &TableRow<'_>) -> HomeAway<String> {
        let row_side = self.parse_side(row);
        HomeAway::from_fn(|side| {
            if side == row_side {
                self.team_name.format_name(row)
            } else {
                self.opponent_name.format_name(row)
            }
        })
    }

    /// Returns whether `name` is the location, nickname or full name of either team, in any case.
    pub fn is_team_name(&self, row: &TableRow<'_>, name: &str) -> bool {
        [&self.team_name, &self.opponent_name]
            .iter()
            .any(|columns| columns.has_name(row, name))
    }

    /// Returns the season and the teams, or `None` if no supported league has both teams.
    pub fn parse_season_and_teams(
        &self,
        row: &TableRow<'_>,
    ) -> Result<Option<(Season, HomeAway<Team>)>, ParseError> {
        let end_year: i16 = row.require_value(self.season, row.parse_integer(self.season))?;
        if !(1947..2046).contains(&end_year) {
            let cause = ContentError::InvalidSeasonYear { end_year };
            return Err(row.create_error(self.season, cause));
        }
        let names = self.format_team_names(row);
        Ok(LeagueId::iter().find_map(|league| {
            let start_year = end_year - i16::from(league.current_rules().spans_two_years);
            let season = Season(start_year, league);
            let teams = HomeAway::from_fn(|side| season.find_team_by_name(&names[side]));
            Some((season, teams.transpose()?))
        }))
    }

    pub fn parse_game_id(&self, row: &TableRow<'_>) -> Result<GameId, ParseError> {
        let (season, teams) =
            row.require_value(self.team_name.location, self.parse_season_and_teams(row))?;
        let date = row.require_value(self.date, DateColumn::parse_single(row, self.date))?;
        let type_code = row.require_value(self.season_type, row.parse_integer(self.season_type))?;
        let season_type = match type_code {
            1 => SeasonType::Preseason,
            2 if season.league().cup_finals.contains(&date) => SeasonType::CupFinal,
            2 if row.text(self.competition_type) == CUP_FINAL_TYPE => SeasonType::CupFinal,
            2 => SeasonType::Regular,
            3 => SeasonType::Playoffs,
            5 => SeasonType::PlayIn,
            season_type => {
                let cause = ContentError::InvalidSeasonType { season_type };
                return Err(row.create_error(self.season_type, cause));
            }
        };
        GameId::from_date_and_teams(date, teams, season, season_type)
            .map_err(|cause| row.create_error(self.date, cause))
    }
}
