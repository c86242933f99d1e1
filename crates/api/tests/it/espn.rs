//! ESPN's play-by-play feed, and the mapping of its ids to the league's.

use onfloor_core::{EventKind, EventSubtype, HomeAway, Side};
use onfloor_sim::{SimulatedGame, feeds, reference_data};

use crate::support::{ApiSandbox, collect_lineup_intervals, simulate_wnba_season};

const CSV_HEADER: &str = "game_id,season,season_type,game_date,\
    home_team_id,home_team_name,home_team_mascot,away_team_id,away_team_name,away_team_mascot,\
    period_number,clock_display_value,type_text,text,team_id,shooting_play,scoring_play,\
    score_value,athlete_id_1,athlete_id_2,home_score,away_score\n";

/// A player's ESPN id is this offset plus the player's index in the game's participants.
const PLAYER_ID_OFFSET: u16 = 500;

/// Simulates a game between two real teams, because the parser identifies teams by name.
fn simulate_game() -> SimulatedGame {
    let mut game = simulate_wnba_season("2024", 2, 1).games.remove(0);
    let team_codes = HomeAway {
        home: "NYL",
        away: "LVA",
    };
    game.play_by_play.teams = team_codes.map(|code| code.parse().unwrap());
    game
}

/// Serializes `game` in the CSV layout of the wehoop package.
fn to_espn_csv(game: &SimulatedGame) -> String {
    let play_by_play = &game.play_by_play;
    let date = play_by_play.date.unwrap();
    let get_name = |index: Option<u8>| {
        index.map_or("", |index| {
            &play_by_play.participants[usize::from(index)].name
        })
    };
    let format_id = |index: Option<u8>| {
        index.map_or(String::new(), |index| {
            (PLAYER_ID_OFFSET + u16::from(index)).to_string()
        })
    };
    let mut csv = CSV_HEADER.to_owned();
    let mut score = HomeAway::<u16>::default();
    for event in &play_by_play.events {
        if event.subtype == EventSubtype::BetweenPeriods {
            continue;
        }
        let [first, second, _] = event.players;
        let (type_text, description, player_indices) = match event.kind {
            EventKind::Substitution => (
                "Substitution".into(),
                format!(
                    "{} enters the game for {}",
                    get_name(second),
                    get_name(first)
                ),
                [second, first],
            ),
            EventKind::Shot => (
                "Jump Shot".into(),
                format!(
                    "{} {} jumper",
                    get_name(first),
                    if event.made { "makes" } else { "misses" }
                ),
                [first, second.filter(|_| event.made)],
            ),
            EventKind::FreeThrow => (
                format!("Free Throw - {} of {}", event.attempt, event.attempts),
                String::new(),
                [first, None],
            ),
            EventKind::PeriodEnd => ("End Period".into(), String::new(), [None; 2]),
            EventKind::Foul => (
                format!("{} Foul", event.subtype),
                String::new(),
                [first, None],
            ),
            EventKind::Rebound | EventKind::Turnover => {
                (event.kind.to_string(), String::new(), [first, None])
            }
            _ => continue,
        };
        let [first_id, second_id] = player_indices.map(format_id);
        let team_id = match event.side {
            Some(Side::Home) => "9",
            Some(Side::Away) => "17",
            None => "",
        };
        let points = event.points();
        if let Some(side) = event.side {
            score[side] += u16::from(points);
        }
        csv += &format!(
            "401,2024,2,{date},9,New York,Liberty,17,Las Vegas,Aces,\
             {period},{clock},{type_text},{description},{team_id},{is_shot},{is_made},\
             {points},{first_id},{second_id},{home_score},{away_score}\n",
            period = event.period,
            clock = event.clock,
            is_shot = matches!(event.kind, EventKind::Shot | EventKind::FreeThrow),
            is_made = event.made,
            home_score = score.home,
            away_score = score.away,
        );
    }
    csv
}

/// Serializes the player log of one game, with a column for each player's points.
fn to_log_csv_with_points(games: &[SimulatedGame; 1]) -> String {
    let play_by_play = &games[0].play_by_play;
    let sum_points = |player_id: &str| -> u16 {
        let events = play_by_play.events.iter().filter(|event| {
            let participant =
                event.players[0].map(|index| &play_by_play.participants[usize::from(index)]);
            participant
                .and_then(|participant| participant.id)
                .is_some_and(|id| id.to_string() == player_id)
        });
        events.map(|event| u16::from(event.points())).sum()
    };
    let log = String::from_utf8(reference_data::to_player_log_csv(games).unwrap()).unwrap();
    let (header, rows) = log.split_once('\n').unwrap();
    let id_column = header
        .split(',')
        .position(|name| name == "PLAYER_ID")
        .unwrap();
    let mut csv = format!("{header},PTS\n");
    for row in rows.lines() {
        let points = sum_points(row.split(',').nth(id_column).unwrap());
        csv += &format!("{row},{points}\n");
    }
    csv
}

#[test]
fn league_ids_apply_in_any_ingest_order_and_revert_without_log() {
    let games = [simulate_game()];
    let game = &games[0];
    let mut events = game.play_by_play.events.iter();
    let player_index = events.find_map(|event| event.players[0]).unwrap();
    let name = game.play_by_play.participants[usize::from(player_index)]
        .name
        .as_str();
    // This player's surname differs between the feeds, so only elimination can identify her.
    let espn_csv = to_espn_csv(game).replace(name, &format!("{name}-Tyus"));
    for ingest_order in [["espn.csv", "log.csv"], ["log.csv", "espn.csv"]] {
        let sandbox = ApiSandbox::new();
        sandbox.write_file("espn.csv", &espn_csv);
        let log_path = sandbox.write_file(
            "log.csv",
            reference_data::to_player_log_csv(&games).unwrap(),
        );
        for path in ingest_order {
            sandbox.ingest_path(path);
        }
        let stored_games = sandbox.load_games();
        assert_eq!(stored_games.len(), 1);
        assert_eq!(stored_games[0].header.id, game.play_by_play.id);
        assert_eq!(
            collect_lineup_intervals(&stored_games[0]),
            collect_lineup_intervals(&game.to_true_game())
        );

        sandbox.open_store().forget_inputs(&[log_path]).unwrap();
        let unmapped_game = &sandbox.load_games()[0];
        assert!(unmapped_game.header.id.as_str().ends_with(".LVANYL.10224"));
        assert!(
            unmapped_game
                .players
                .iter()
                .all(|player| player.id.is_espn_id())
        );

        sandbox.write_file("v2.csv", feeds::to_v2_csv(&games).unwrap());
        sandbox.ingest_path("v2.csv");
        assert_eq!(sandbox.load_games().len(), 1);
    }
}

#[test]
fn box_score_lines_distinguish_players_with_duplicate_name() {
    let games = [simulate_game()];
    let game = &games[0];
    let starters = game.to_true_game().stints[0].players.home;
    let find_name = |player_id| {
        let mut participants = game.play_by_play.participants.iter();
        let participant = participants.find(|participant| participant.id == Some(player_id));
        participant.unwrap().name.as_str()
    };
    let espn_csv = to_espn_csv(game).replace(find_name(starters[0]), find_name(starters[1]));
    let sandbox = ApiSandbox::new();
    sandbox.write_file("in/espn.csv", espn_csv);
    sandbox.write_file(
        "in/log.csv",
        reference_data::to_player_log_csv(&games).unwrap(),
    );
    sandbox.ingest_path("in");
    let lineup = sandbox.load_games()[0].stints[0].players.home;
    assert_eq!(lineup.iter().filter(|id| id.is_espn_id()).count(), 2);

    sandbox.write_file("in/log.csv", to_log_csv_with_points(&games));
    sandbox.ingest_path("in");
    assert_eq!(sandbox.load_games()[0].stints[0].players.home, starters);
}

#[test]
fn rejects_college_game_and_names_team() {
    let sandbox = ApiSandbox::new();
    let college_csv = to_espn_csv(&simulate_game()).replace("Las Vegas,Aces", "Iowa,Hawkeyes");
    let path = sandbox.write_file("college.csv", college_csv);
    let result = sandbox.open_store().ingest(&[path].into()).unwrap();
    assert!(result.error.is_some());
    sandbox.assert_logged(&["Iowa Hawkeyes", "college"]);
}
