//! The nested box scores of the v3 endpoint, the CDN and nba.com pages.

use onfloor_core::{
    BoxScoreLine, GameId, HomeAway, OfficialGame, OfficialPlayer, OfficialTeam, PlayerId, Team,
};
use onfloor_io::ParseError;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    RosterEntry,
    parse::{
        parsed_file::ParsedFile,
        reference_data::{
            minutes::parse_minutes, stat_columns::get_stat_aliases, validation::validate_games,
        },
    },
};

#[derive(Deserialize, Default)]
struct BoxScoreStatistics(Option<Map<String, Value>>);

impl BoxScoreStatistics {
    /// Returns the value of the first of the `|`-separated `aliases` that is present.
    fn get_value(&self, aliases: &str) -> Option<&Value> {
        aliases.split('|').find_map(|key| self.0.as_ref()?.get(key))
    }

    fn to_box_score(&self) -> BoxScoreLine<Option<u16>> {
        BoxScoreLine::from_fn(|stat| Some(self.get_value(get_stat_aliases(stat))?.as_f64()? as u16))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BoxScorePlayer {
    person_id: i64,
    #[serde(default)]
    first_name: String,
    #[serde(default)]
    family_name: String,
    /// `"1"` or `"0"`. Only the CDN has this field.
    starter: Option<String>,
    /// In v3 only starters have a position, except in older games, which list the starters first.
    position: Option<String>,
    #[serde(default)]
    statistics: BoxScoreStatistics,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::parse) struct BoxScoreTeam {
    team_tricode: Team,
    #[serde(default)]
    players: Vec<BoxScorePlayer>,
    #[serde(default)]
    statistics: BoxScoreStatistics,
}

/// Converts the box score of one game. `start_time` is an ISO 8601 timestamp in Eastern Time.
pub(in crate::parse) fn parse_box_score(
    game_id: &str,
    start_time: Option<&str>,
    home: BoxScoreTeam,
    away: BoxScoreTeam,
) -> Result<ParsedFile, ParseError> {
    let mut game = OfficialGame::new(game_id.parse::<GameId>().map_err(ParseError::new)?);
    game.date = start_time.and_then(|time| time.get(..10)?.parse().ok());
    game.venue = Some(HomeAway {
        home: home.team_tricode,
        away: away.team_tricode,
    });
    let mut rosters = Vec::new();
    for box_score in [home, away] {
        let team = box_score.team_tricode;
        game.merge_team(OfficialTeam {
            team,
            box_score: box_score.statistics.to_box_score(),
        });
        let position_count = box_score
            .players
            .iter()
            .filter_map(|player| player.position.as_ref())
            .filter(|position| !position.is_empty())
            .count();
        for (index, player) in box_score.players.into_iter().enumerate() {
            let inferred_starter = player.position.map(|position| {
                if position_count > 5 {
                    index < 5
                } else {
                    !position.is_empty()
                }
            });
            let id = PlayerId(player.person_id);
            let statistics = &player.statistics;
            game.merge_player(OfficialPlayer {
                id,
                team: Some(team),
                starter: player.starter.map(|flag| flag == "1").or(inferred_starter),
                minutes: statistics
                    .get_value("minutes")
                    .and_then(Value::as_str)
                    .and_then(|text| parse_minutes(if text.is_empty() { "0:00" } else { text })),
                plus_minus: statistics
                    .get_value("plusMinusPoints")
                    .and_then(Value::as_f64)
                    .map(|margin| margin as i16),
                box_score: statistics.to_box_score(),
            });
            let name = format!("{} {}", player.first_name, player.family_name);
            let entry = RosterEntry::new(game.id.season(), team, id, name.trim());
            rosters.push((game.id.clone(), entry));
        }
    }
    validate_games(vec![game], rosters)
}
