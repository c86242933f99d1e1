//! The paths and response bodies of each data source for the season 2020-21.

use onfloor_core::Side;
use onfloor_sim::{SimulatedGame, build_tarball, feeds, reference_data};
use serde_json::{Value, json};

use crate::support::MockServer;

pub const TEAM_LOG_PATH: &str = "leaguegamelog/2021/regular-season.json";
pub const PLAYER_LOG_PATH: &str = "leaguegamelog/2021/regular-season_p.json";
pub const BIOS_PATH: &str = "leaguedashplayerbiostats/2021/regular-season_totals.json";
pub const TARBALL_PATH: &str = "nbastats_2020.tar.xz";
pub const SCHEDULE_PATH: &str = "scheduleleaguev2/2021.json";
pub const CDN_SCHEDULE_PATH: &str = "static/json/staticData/scheduleLeagueV2_1.json";
const STATS_TEAM_LOG_PATH: &str = "stats/leaguegamelog?Counter=0&DateFrom=&DateTo=&Direction=ASC\
    &LeagueID=00&PlayerOrTeam=T&Season=2020-21&SeasonType=Regular+Season&Sorter=DATE";

const GAME_STATUS_IN_PROGRESS: u8 = 2;
const GAME_STATUS_FINAL: u8 = 3;

pub fn format_cdn_plays_path(game: &SimulatedGame) -> String {
    let game_id = &game.play_by_play.id;
    format!("static/json/liveData/playbyplay/playbyplay_{game_id}.json")
}

pub fn format_archive_plays_path(game: &SimulatedGame) -> String {
    format!("playbyplayv3/2021/{}.json", game.play_by_play.id)
}

/// Serves `games` from every source. Only the first `completed_count` are listed as final.
pub fn serve_all_sources(server: &MockServer, games: &[SimulatedGame], completed_count: usize) {
    let completed_games = &games[..completed_count];
    server.serve_body(CDN_SCHEDULE_PATH, build_schedule(games, completed_count));

    let mut log_rows = Vec::new();
    for SimulatedGame { play_by_play, .. } in completed_games {
        let date = play_by_play.date.unwrap().to_string();
        let matchup = format!(
            "{} vs. {}",
            play_by_play.teams.home, play_by_play.teams.away
        );
        log_rows.push(json!([play_by_play.id, date, matchup]));
    }
    let team_log = json!({
        "resultSets": [{ "headers": ["GAME_ID", "GAME_DATE", "MATCHUP"], "rowSet": log_rows }],
    });
    server.serve_body(STATS_TEAM_LOG_PATH, team_log.to_string());
    server.serve_body(TEAM_LOG_PATH, team_log.to_string());
    server.serve_body(
        PLAYER_LOG_PATH,
        reference_data::to_player_log_csv(completed_games).unwrap(),
    );

    // The tarball lags one game behind the per-game files, as the real one can.
    let plays_csv = feeds::to_v2_csv(&games[..completed_count - 1]).unwrap();
    let tarball = build_tarball(&[("nbastats_2020.csv", &plays_csv)]).unwrap();
    server.serve_body(TARBALL_PATH, tarball);
    for game in games {
        serve_game(server, game);
    }
}

/// Serves `games` from every source, with the archive in its mid-season layout.
///
/// The archive has no tarball yet, and its `Season` parameters are bare years. Its logs list only
/// regular-season games, so they omit the Cup final and play-in games.
pub fn serve_midseason_sources(
    server: &MockServer,
    games: &[SimulatedGame],
    completed_count: usize,
) {
    serve_all_sources(server, games, completed_count);
    server.serve_status(TARBALL_PATH, 404);
    let mut regular_games = games[..completed_count].to_vec();
    regular_games.retain(|game| game.play_by_play.id.as_str().starts_with("002"));

    let mut log_rows = Vec::new();
    for SimulatedGame { play_by_play, .. } in &regular_games {
        let date = play_by_play.date.unwrap().to_string();
        let teams = play_by_play.teams;
        let score = play_by_play.sum_points();
        for (side, separator) in [(Side::Home, "vs."), (Side::Away, "@")] {
            let matchup = format!("{} {separator} {}", teams[side], teams[side.opposite()]);
            log_rows.push(json!([play_by_play.id, date, matchup, score[side]]));
        }
    }
    let team_log = build_archive_response(&["GAME_ID", "GAME_DATE", "MATCHUP", "PTS"], &log_rows);
    server.serve_body(TEAM_LOG_PATH, team_log);
    server.serve_body(
        PLAYER_LOG_PATH,
        reference_data::to_player_log_csv(&regular_games).unwrap(),
    );

    let bio_row = json!([games[0].play_by_play.participants[0].id, 25.0]);
    server.serve_body(
        BIOS_PATH,
        build_archive_response(&["PLAYER_ID", "AGE"], &[bio_row]),
    );
    server.serve_body(SCHEDULE_PATH, build_schedule(games, completed_count));
    for game in games {
        server.serve_body(
            &format!("boxscoretraditionalv3/2021/{}.json", game.play_by_play.id),
            reference_data::to_box_score_response(game).to_string(),
        );
    }
}

/// Serves the plays and box score of `game` at each source's per-game paths.
fn serve_game(server: &MockServer, game: &SimulatedGame) {
    let game_id = &game.play_by_play.id;
    let v3_plays = feeds::to_v3_response(game);
    let box_score = reference_data::to_box_score_response(game);
    server.serve_body(&format_archive_plays_path(game), v3_plays.to_string());

    server.serve_body(
        &format_cdn_plays_path(game),
        feeds::to_cdn_response(game).to_string(),
    );
    server.serve_body(
        &format!("static/json/liveData/boxscore/boxscore_{game_id}.json"),
        box_score.to_string(),
    );

    server.serve_body(
        &format!("stats/playbyplayv3?EndPeriod=0&GameID={game_id}&StartPeriod=0"),
        v3_plays.to_string(),
    );
    let stats_box_score_path = format!(
        "stats/boxscoretraditionalv3?EndPeriod=0&EndRange=0&GameID={game_id}\
         &RangeType=0&StartPeriod=0&StartRange=0"
    );
    server.serve_body(&stats_box_score_path, box_score.to_string());

    let page_data = json!({
        "props": { "pageProps": { "game": box_score["game"], "playByPlay": v3_plays["game"] } },
    });
    let page = format!(
        "<!doctype html><body><div></div>\
         <script id=\"__NEXT_DATA__\" type=\"application/json\">{page_data}</script></body>"
    );
    let teams = game.play_by_play.teams;
    let page_path = format!("game/{}-vs-{}-{game_id}", teams.away, teams.home);
    server.serve_body(&page_path.to_lowercase(), page);
}

/// Builds a schedule in which only the first `completed_count` of `games` are final.
pub fn build_schedule(games: &[SimulatedGame], completed_count: usize) -> String {
    let mut game_dates = Vec::new();
    for (index, SimulatedGame { play_by_play, .. }) in games.iter().enumerate() {
        let score = play_by_play.sum_points();
        let [home_team, away_team] = Side::BOTH
            .map(|side| json!({ "teamTricode": play_by_play.teams[side], "score": score[side] }));
        let status = if index < completed_count {
            GAME_STATUS_FINAL
        } else {
            GAME_STATUS_IN_PROGRESS
        };
        game_dates.push(json!({
            "games": [{
                "gameId": play_by_play.id,
                "gameStatus": status,
                "gameDateEst": play_by_play.date.unwrap().to_string(),
                "homeTeam": home_team,
                "awayTeam": away_team,
            }],
        }));
    }
    json!({ "leagueSchedule": { "gameDates": game_dates } }).to_string()
}

fn build_archive_response(headers: &[&str], rows: &[Value]) -> String {
    let response = json!({
        "parameters": { "Season": "2020" },
        "resultSets": [{ "headers": headers, "rowSet": rows }],
    });
    response.to_string()
}
