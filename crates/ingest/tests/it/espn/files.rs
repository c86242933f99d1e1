use onfloor_core::{EventKind, HomeAway};
use serde_json::{Value, json};

use crate::support::parse_bytes;

#[test]
fn schedule_has_games_between_two_teams_of_league() {
    let csv = "\
game_id,date,game_date,season,season_type,type_abbreviation,status_type_name,\
home_display_name,away_display_name,home_score,away_score
401,2023-10-25T02:00Z,2023-10-24,2024,2,STD,STATUS_FINAL,LA Clippers,Utah Jazz,101,99
402,2023-12-11T01:00Z,2023-12-10,2024,2,CC,STATUS_SCHEDULED,Miami Heat,Utah Jazz,0,0
403,2024-01-18T02:00Z,2024-01-17,2024,2,STD,STATUS_POSTPONED,Utah Jazz,Miami Heat,0,0
404,2024-02-19T01:00Z,2024-02-18,2024,2,ALLSTAR,STATUS_FINAL,East All-Stars,West All-Stars,9,8
405,2024-04-01T01:00Z,2024-03-31,2024,2,STD,STATUS_IN_PROGRESS,Utah Jazz,Miami Heat,50,40
406,2024-04-21T01:00Z,2024-04-20,2024,3,RD16,STATUS_SCHEDULED,Utah Jazz,TBD,0,0
";
    let parsed = parse_bytes("schedule.csv", csv).unwrap();
    assert!(parsed.errors.is_empty());
    assert_eq!(parsed.warnings.len(), 2);
    let games = parsed.official.iter().map(|game| {
        let score = game.get_score(game.venue.unwrap());
        (game.id.as_str(), game.played, score)
    });
    assert_eq!(
        Vec::from_iter(games),
        [
            (
                "20231024.UTALAC",
                Some(true),
                Some(HomeAway {
                    home: 101,
                    away: 99
                })
            ),
            ("20231210.UTAMIA.00623", Some(false), None),
            ("20240331.MIAUTA", Some(false), None),
        ]
    );
}

#[test]
fn invalid_box_score_row_is_skipped_unless_majority_is_invalid() {
    let header = "game_id,season,season_type,game_date,home_away,team_location,team_name,\
        opponent_team_location,opponent_team_name,team_score,opponent_team_score,\
        athlete_id,minutes";
    let parse_ids = |ids: [&str; 3]| {
        let game_cells = "401,2012,2,2012-06-01,home,New York,Liberty,Seattle,Storm,80,70";
        let rows = ids.map(|id| format!("{game_cells},{id},30"));
        parse_bytes("box.csv", format!("{header}\n{}", rows.join("\n")))
    };
    let parsed = parse_ids(["1", "", "3"]).unwrap();
    assert_eq!(parsed.official[0].players.len(), 2);
    assert!(parsed.warnings[0].to_string().contains("line 3"));
    assert!(parse_ids(["a", "b", "3"]).is_err());
}

#[test]
fn box_score_row_with_wrong_cell_count_invalidates_only_its_game() {
    let csv = "\
game_id,season,season_type,game_date,home_away,team_location,team_name,\
opponent_team_location,opponent_team_name,team_score,opponent_team_score,athlete_id,minutes
401,2012,2,2012-06-01,home,New York,Liberty,Seattle,Storm,80,70,1,30
401,2012,2,2012-06-01,home,New,York,Liberty,Seattle,Storm,80,70,2,30
Exported on Friday
402,2012,2,2012-06-03,home,New York,Liberty,Seattle,Storm,60,70,1,30
";
    let parsed = parse_bytes("box.csv", csv).unwrap();
    let ids = Vec::from_iter(parsed.official.iter().map(|game| game.id.as_str()));
    assert_eq!(ids, ["20120603.SEANYL.10212"]);
    assert_eq!((parsed.errors.len(), parsed.warnings.len()), (1, 1));
    assert!(parsed.errors[0].to_string().contains("line 3"));
}

fn create_summary(play: &Value) -> Value {
    let competitors = json!([
        {"id": "9", "homeAway": "home", "team": {"location": "New York", "name": "Liberty"}},
        {"id": "14", "homeAway": "away", "team": {"location": "Seattle", "name": "Storm"}},
    ]);
    let header = json!({
        "id": "401",
        "season": {"year": 2024, "type": 2},
        "competitions": [{"date": "2024-06-02T00:30Z", "competitors": competitors}],
    });
    json!({"header": header, "plays": [play]})
}

#[test]
fn summary_is_read_with_nested_or_flat_keys_and_in_cdn_wrapper() {
    let nested = create_summary(&json!({
        "type": {"text": "Layup Shot"}, "text": "Ann Lane makes layup", "team": {"id": "9"},
        "period": {"number": 4}, "clock": {"displayValue": "0.0"},
        "participants": [{"athlete": {"id": "1"}}],
    }));
    let flat = create_summary(&json!({
        "type.text": "Layup Shot", "text": "Ann Lane makes layup", "team.id": "9",
        "period.number": 4, "clock.displayValue": "0.0", "participants.0.athlete.id": "1",
    }));
    let wrapped = json!({"gameId": 401, "gamepackageJSON": nested});
    for document in [nested, flat, wrapped] {
        let parsed = parse_bytes("game.json", document.to_string()).unwrap();
        let game = &parsed.games[0].0;
        assert_eq!(game.id.as_str(), "20240601.SEANYL.10224");
        assert_eq!(game.events[0].kind, EventKind::Shot);
        assert_eq!(game.participants[0].espn_id, Some(1));
    }
}
