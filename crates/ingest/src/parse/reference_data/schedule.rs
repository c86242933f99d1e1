//! Schedules and game lists: tables with one row for each game.

use onfloor_core::{ColumnRole, Diagnostic, HomeAway, OfficialGame, Severity, Side};
use onfloor_io::{ColumnIndex, ParseError, TableHeader, TableRow};

use super::{
    game_rows::{GameRowParser, GameRows, find_date_column},
    stat_columns::merge_team_points,
    team_columns::TeamColumns,
};
use crate::parse::{
    error::ContentError,
    parsed_file::ParsedFile,
    table_parser::{ParseContext, TableParser, create_value_error},
};

/// The league's `gameStatus` of a finished game. 1 means scheduled, and 2 means in progress.
pub(in crate::parse) const FINAL_STATUS: u8 = 3;
/// The prefixes of a finished game's status in words.
const FINAL_STATUS_TEXTS: [&str; 7] = [
    "final",
    "f/",
    "status_final",
    "complete",
    "closed",
    "finished",
    "played",
];
/// Parts of the statuses of a game that has a score but is not finished.
const UNFINISHED_STATUS_TEXTS: [&str; 9] = [
    "q", "half", "ot", "progress", "live", ":", "suspend", "postpon", "ppd",
];
/// The parts of a column name that suggest a score.
const SCORE_WORDS: [&str; 5] = ["score", "pts", "points", "result", "final"];
/// The maximum number of unread columns that a message lists.
const MAX_LISTED_COLUMNS: usize = 8;

struct ScheduleParser {
    teams: TeamColumns,
    score: HomeAway<ColumnIndex>,
    status: ColumnIndex,
    /// What the table has in no known column, although it may have it in another.
    unread_content: Vec<(Severity, ContentError)>,
}

/// Returns the parser for a schedule, or `None` if `header` has neither dates nor teams.
pub(in crate::parse) fn detect_parser<'a>(
    header: &TableHeader,
    context: ParseContext<'a>,
) -> Option<Box<dyn TableParser + 'a>> {
    let find_role = |role| header.find_role(context.columns, role);
    let teams = TeamColumns::new(header, context.columns);
    let has_teams = teams.has_venue() || teams.matchup.is_present();
    if !find_date_column(header, context).column.is_present() && !has_teams {
        return None;
    }
    let mut parser = ScheduleParser {
        teams,
        score: HomeAway {
            home: find_role(ColumnRole::HomePoints),
            away: find_role(ColumnRole::AwayPoints),
        },
        status: find_role(ColumnRole::GameStatus),
        unread_content: Vec::new(),
    };
    parser.find_unread_content(header, has_teams);
    Some(Box::new(GameRows::new(header, context, parser)))
}

/// Records the result of `game`, whose teams must already be set. It was played only if `score` is
/// a possible final score and the status is not known to be unfinished: a cancelled game has the
/// final status and 0-0, and a game in progress has a score.
pub(in crate::parse) fn merge_result(
    game: &mut OfficialGame,
    score: HomeAway<Option<u16>>,
    is_unfinished: bool,
) {
    let is_final = !is_unfinished
        && score
            .transpose()
            .is_some_and(|HomeAway { home, away }| home.min(away) > 0 && home != away);
    game.played = Some(is_final);
    if let Some(venue) = game.venue.filter(|_| is_final) {
        for side in Side::BOTH {
            merge_team_points(game, venue[side], score[side]);
        }
    }
}

impl ScheduleParser {
    fn has_scores(&self) -> bool {
        self.score.home.is_present() && self.score.away.is_present()
    }

    fn find_unread_content(&mut self, header: &TableHeader, has_teams: bool) {
        let unread_names: Vec<&str> = header.iter_unread_names().collect();
        let mut score_names = unread_names.clone();
        score_names.retain(|name| {
            SCORE_WORDS
                .iter()
                .any(|word| name.to_lowercase().contains(word))
        });
        let has_scores = self.has_scores();
        let mut report = |severity, content, roles, names: &[&str]| {
            let listed_names = names.iter().take(MAX_LISTED_COLUMNS);
            let cause = ContentError::UnreadScheduleColumns {
                content,
                roles,
                unread_columns: listed_names.map(|&name| name.into()).collect(),
            };
            if !names.is_empty() {
                self.unread_content.push((severity, cause));
            }
        };
        if !has_teams {
            let roles = [ColumnRole::HomeTeam, ColumnRole::AwayTeam];
            report(Severity::Warning, "teams", roles, &unread_names);
        }
        if !has_scores {
            let roles = [ColumnRole::HomePoints, ColumnRole::AwayPoints];
            // A schedule of future games has no scores to read.
            if score_names.is_empty() {
                report(
                    Severity::Note,
                    "scores, if it has any,",
                    roles,
                    &unread_names,
                );
            } else {
                report(Severity::Warning, "scores", roles, &score_names);
            }
        }
    }

    /// Returns whether the status in `row` shows an unfinished game. An unknown status is an error
    /// only if the game `has_points`, because it is unfinished otherwise.
    fn is_unfinished(&self, row: &TableRow<'_>, has_points: bool) -> Result<bool, ParseError> {
        let status = row.text(self.status).to_ascii_lowercase();
        if status.is_empty()
            || FINAL_STATUS_TEXTS
                .iter()
                .any(|text| status.starts_with(text))
        {
            return Ok(false);
        }
        if let Ok(Some(code)) = row.parse_integer::<u8>(self.status) {
            return Ok(code != FINAL_STATUS);
        }
        if has_points
            && !UNFINISHED_STATUS_TEXTS
                .iter()
                .any(|text| status.contains(text))
        {
            let expected = "a status such as 3 or `Final`, or 2 or `In Progress`";
            return Err(create_value_error(row, self.status, expected));
        }
        Ok(true)
    }
}

impl GameRowParser for ScheduleParser {
    fn merge_row(
        &mut self,
        row: &TableRow<'_>,
        game: &mut OfficialGame,
    ) -> Result<bool, ParseError> {
        let mut listed = OfficialGame {
            played: None,
            ..OfficialGame::new(game.id.clone())
        };
        listed.venue = match self.teams.parse_venue(row, game.id.season(), true) {
            // Exhibitions have guests and All-Star teams, which no table lists.
            Err(_) if !game.id.season_type().is_competitive() => None,
            venue => venue?.or(game.venue),
        };
        let score = HomeAway {
            home: row.parse_integer(self.score.home)?,
            away: row.parse_integer(self.score.away)?,
        };
        let is_unfinished = self.is_unfinished(row, score.home.is_some_and(|points| points > 0))?;
        if self.has_scores() || is_unfinished {
            merge_result(&mut listed, score, is_unfinished);
        }
        // A postponed game can also be listed on its original day.
        let is_used = listed.is_played() || !game.is_played();
        if is_used {
            *game = listed;
        }
        Ok(is_used)
    }

    fn finish(self, games: Vec<OfficialGame>, file: &str) -> Result<ParsedFile, ParseError> {
        let warnings = self.unread_content.into_iter().map(|(severity, cause)| {
            Diagnostic::new(
                severity,
                ParseError::from(cause).with_file(file).to_string(),
            )
        });
        Ok(ParsedFile {
            official: games,
            warnings: warnings.collect(),
            ..ParsedFile::default()
        })
    }
}
