//! The league's schedule of a season, from the CDN or from `scheduleleaguev2`.

use onfloor_core::{Diagnostic, HomeAway, OfficialGame, Severity};
use onfloor_io::{ParseError, SkippedRows};
use serde::Deserialize;

use crate::parse::{
    parsed_file::ParsedFile,
    reference_data::{
        schedule::{FINAL_STATUS, merge_result},
        team_columns::is_undecided,
    },
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::parse) struct CdnSchedule {
    game_dates: Vec<CdnScheduleDay>,
}

#[derive(Deserialize)]
struct CdnScheduleDay {
    games: Vec<CdnScheduleGame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CdnScheduleGame {
    game_id: Option<String>,
    game_status: Option<u8>,
    game_date_est: Option<String>,
    home_team: Option<CdnScheduleTeam>,
    away_team: Option<CdnScheduleTeam>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct CdnScheduleTeam {
    /// Blank or `TBD` until the Cup or playoff pairing is decided.
    team_tricode: Option<String>,
    score: Option<u16>,
}

pub(in crate::parse) fn parse_schedule(
    schedule: CdnSchedule,
    file: &str,
) -> Result<ParsedFile, ParseError> {
    let mut parsed = ParsedFile::default();
    let mut skipped_games = SkippedRows::default();
    // Older schedules list exhibitions that have no result under placeholder ids.
    let mut severity = Severity::Note;
    for scheduled in schedule.game_dates.into_iter().flat_map(|day| day.games) {
        let is_final = scheduled.game_status == Some(FINAL_STATUS);
        match convert_game(scheduled) {
            Ok(game) => parsed.official.push(game),
            Err(error) => {
                skipped_games.record_error(error);
                if is_final {
                    severity = Severity::Warning;
                }
            }
        }
    }
    if let Some(warning) = skipped_games.finish(parsed.official.len())? {
        let message = warning.with_file(file).to_string();
        parsed.warnings.push(Diagnostic::new(severity, message));
    }
    Ok(parsed)
}

fn convert_game(scheduled: CdnScheduleGame) -> Result<OfficialGame, ParseError> {
    let id_text = scheduled.game_id.unwrap_or_default();
    let mut game = OfficialGame::new(id_text.parse().map_err(ParseError::new)?);
    let teams = HomeAway {
        home: scheduled.home_team.unwrap_or_default(),
        away: scheduled.away_team.unwrap_or_default(),
    };
    // Despite its `Z`, this is midnight in Eastern Time.
    game.date = scheduled
        .game_date_est
        .and_then(|time| time.get(..10)?.parse().ok());
    game.venue = HomeAway::from_fn(|side| {
        let tricode = teams[side].team_tricode.as_ref()?;
        tricode.parse().ok().filter(|_| !is_undecided(tricode))
    })
    .transpose();
    let is_unfinished = scheduled
        .game_status
        .is_some_and(|status| status != FINAL_STATUS);
    merge_result(&mut game, teams.map(|team| team.score), is_unfinished);
    Ok(game)
}
