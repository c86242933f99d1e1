//! The teams in a row of a schedule or a log.

use onfloor_core::{ColumnNames, ColumnRole, HomeAway, Season, Team};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

use crate::parse::{error::ContentError, table_parser::create_value_error};

/// Returns whether `text` stands for a team or a date that is not decided yet.
pub(in crate::parse) fn is_undecided(text: &str) -> bool {
    ["", "0", "tbd", "tba", "tbc"]
        .iter()
        .any(|placeholder| placeholder.eq_ignore_ascii_case(text))
}

pub(super) struct TeamColumns {
    pub team: ColumnIndex,
    pub matchup: ColumnIndex,
    venue: HomeAway<ColumnIndex>,
    /// Whether the table comes from the league, whose tricodes are those of its plays.
    has_league_codes: bool,
}

impl TeamColumns {
    pub fn new(header: &TableHeader, columns: &ColumnNames) -> Self {
        let find_role = |role| header.find_role(columns, role);
        TeamColumns {
            team: find_role(ColumnRole::Team),
            matchup: find_role(ColumnRole::Matchup),
            venue: HomeAway {
                home: find_role(ColumnRole::HomeTeam),
                away: find_role(ColumnRole::AwayTeam),
            },
            has_league_codes: header.has_column("TEAM_ID|home_team_slug"),
        }
    }

    /// Returns whether the table has columns for both the home team and the away team.
    pub fn has_venue(&self) -> bool {
        self.venue.home.is_present() && self.venue.away.is_present()
    }

    /// Returns the team that `row` is about: that of its column, or the first of its matchup.
    pub fn parse_team(
        &self,
        row: &TableRow<'_>,
        season: Season,
    ) -> Result<Option<Team>, ParseError> {
        match (row.text(self.team), self.split_matchup(row)?) {
            ("", Some((team, ..))) => self.resolve_team(row, self.matchup, team, season),
            (team, _) => self.resolve_team(row, self.team, team, season),
        }
    }

    /// Returns the home and away teams of `row`, or `None` unless both are decided.
    ///
    /// In a log, `PHI @ BOS` does not determine them, because both teams' rows have that form at a
    /// neutral site. It does if the row `is_whole_game`.
    pub fn parse_venue(
        &self,
        row: &TableRow<'_>,
        season: Season,
        is_whole_game: bool,
    ) -> Result<Option<HomeAway<Team>>, ParseError> {
        let cells = if self.has_venue() {
            self.venue.map(|column| (column, row.text(column)))
        } else {
            let texts = match self.split_matchup(row)? {
                Some((home, true, away)) => HomeAway { home, away },
                Some((away, false, home)) if is_whole_game => HomeAway { home, away },
                _ => return Ok(None),
            };
            texts.map(|text| (self.matchup, text))
        };
        let resolve_cell = |(column, text)| self.resolve_team(row, column, text, season);
        match (resolve_cell(cells.home)?, resolve_cell(cells.away)?) {
            (Some(team), Some(away)) if team == away => {
                Err(row.create_error(cells.away.0, ContentError::IdenticalTeams { team }))
            }
            (home, away) => Ok(HomeAway { home, away }.transpose()),
        }
    }

    /// Splits the matchup into its first team, whether that is at home, and its second team.
    fn split_matchup<'a>(
        &self,
        row: &TableRow<'a>,
    ) -> Result<Option<(&'a str, bool, &'a str)>, ParseError> {
        let text = row.text(self.matchup);
        if is_undecided(text) {
            return Ok(None);
        }
        let lowercase = text.to_ascii_lowercase();
        let separators = [
            (" vs. ", true),
            (" vs ", true),
            (" v ", true),
            ("@", false),
            (" at ", false),
        ];
        for (separator, is_home) in separators {
            if let Some(start) = lowercase.find(separator) {
                let second_team = text[start + separator.len()..].trim();
                return Ok(Some((text[..start].trim(), is_home, second_team)));
            }
        }
        let expected = "a matchup such as `BOS vs. PHI` or `PHI @ BOS`";
        Err(create_value_error(row, self.matchup, expected))
    }

    /// Converts `text`, from `column`, to the league's tricode. A tricode that is not in the table
    /// of teams is retained, because it may be a guest's or a new team's.
    fn resolve_team(
        &self,
        row: &TableRow<'_>,
        column: ColumnIndex,
        text: &str,
        season: Season,
    ) -> Result<Option<Team>, ParseError> {
        if is_undecided(text) {
            return Ok(None);
        }
        let tricode = text.parse::<Team>().ok();
        tricode
            .filter(|_| self.has_league_codes)
            .or_else(|| season.find_team(text))
            .or(tricode)
            .map(Some)
            .ok_or_else(|| {
                let text = text.into();
                let expected = "the code or name of one team, such as BOS or Boston Celtics";
                row.create_error(column, ContentError::UnexpectedValue { text, expected })
            })
    }
}
