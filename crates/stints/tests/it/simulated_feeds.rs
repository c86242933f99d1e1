//! The stints built from each feed equal the simulator's true stints.

use onfloor_core::{
    AuditStatus, Event, EventKind, EventSubtype, Game, HomeAway, LineupSource, Side, Stint,
};
use onfloor_sim::{SimulatedGame, TrueStint, feeds, reference_data, simulate_seasons};
use onfloor_stints::Coverage;

use crate::support::{MemoryFile, audit_files, round_trip_games};

fn build_games(files: &[MemoryFile]) -> Vec<Game> {
    round_trip_games(&audit_files(files, &[]))
}

/// Creates a JSON file named after `game`. A response without a game id takes it from that name.
fn create_json_file(game: &SimulatedGame, json: impl ToString) -> MemoryFile {
    MemoryFile::new(format!("{}.json", game.play_by_play.id), json.to_string())
}

fn create_box_score_file(game: &SimulatedGame) -> MemoryFile {
    create_json_file(game, reference_data::to_box_score_response(game))
}

fn to_true_stint(stint: &Stint) -> TrueStint {
    TrueStint {
        period: stint.period,
        seconds: stint.seconds() as u16,
        players: stint.players,
        points: HomeAway::from_fn(|side| stint.points(side)),
    }
}

/// Asserts that every period of `games` that was not dropped has the stints of `simulated_games`.
#[track_caller]
fn assert_true_stints(games: &[Game], simulated_games: &[SimulatedGame]) {
    assert_eq!(games.len(), simulated_games.len());
    for (game, simulated) in games.iter().zip(simulated_games) {
        let header = &game.header;
        let mut expected_stints = simulated.stints.clone();
        expected_stints.retain(|expected| {
            game.stints
                .iter()
                .any(|stint| stint.period == expected.period)
        });
        let actual_stints = Vec::from_iter(game.stints.iter().map(to_true_stint));
        assert_eq!(actual_stints, expected_stints, "{}", header.id);
        assert_eq!(
            header.status == AuditStatus::Accepted,
            header.periods_dropped == 0,
            "{header:?}"
        );
        for side in Side::BOTH {
            let possession_points: u16 = game
                .possessions
                .iter()
                .filter(|possession| possession.offense == side)
                .map(|possession| u16::from(possession.points))
                .sum();
            let stint_points: u16 = game.stints.iter().map(|stint| stint.points(side)).sum();
            assert_eq!(possession_points, stint_points);
        }
    }
}

/// Returns the fraction of `games` that have no dropped period.
fn compute_resolved_fraction(games: &[Game]) -> f64 {
    let resolved_count = games
        .iter()
        .filter(|game| game.header.periods_dropped == 0)
        .count();
    resolved_count as f64 / games.len() as f64
}

#[test]
fn v2_feed_recovers_true_stints_with_and_without_player_log() {
    for seed in 1..=4 {
        let simulated_games = simulate_seasons(seed, 1, 10, 40).remove(0).games;
        let has_event_pair = |predicate: fn(&[Event]) -> bool| {
            simulated_games
                .iter()
                .any(|game| game.play_by_play.events.windows(2).any(predicate))
        };
        assert!(has_event_pair(|pair| pair[0].period > 4));
        assert!(has_event_pair(
            |pair| pair[0].subtype == EventSubtype::Technical
        ));
        assert!(has_event_pair(|pair| {
            pair[0].kind == EventKind::Substitution && pair[1].kind == EventKind::FreeThrow
        }));

        let mut files = vec![MemoryFile::new(
            "plays.csv",
            feeds::to_v2_csv(&simulated_games).unwrap(),
        )];
        let games = build_games(&files);
        assert_true_stints(&games, &simulated_games);
        assert!(compute_resolved_fraction(&games) > 0.9);

        files.push(MemoryFile::new(
            "log.csv",
            reference_data::to_player_log_csv(&simulated_games).unwrap(),
        ));
        let games = build_games(&files);
        assert_true_stints(&games, &simulated_games);
        assert_eq!(compute_resolved_fraction(&games), 1.0);
        let coverage = Coverage::from_games(&Vec::from_iter(&games), []);
        assert_eq!(coverage.plus_minus.to_percent(), 100.0);
    }
}

#[test]
fn v3_feed_recovers_true_stints_from_player_names() {
    for seed in 1..=4 {
        let simulated_games = simulate_seasons(seed, 1, 6, 30).remove(0).games;
        let mut files: Vec<MemoryFile> = simulated_games
            .iter()
            .map(|game| create_json_file(game, &feeds::to_v3_response(game)["game"]["actions"]))
            .collect();
        let games = build_games(&files);
        assert_true_stints(&games, &simulated_games);
        assert!(compute_resolved_fraction(&games) > 0.9);

        files.extend(simulated_games.iter().map(create_box_score_file));
        let games = build_games(&files);
        assert_true_stints(&games, &simulated_games);
        assert_eq!(compute_resolved_fraction(&games), 1.0);
    }
}

#[test]
fn cdn_feed_recovers_true_stints_with_and_without_period_start_substitutions() {
    let simulated_games = simulate_seasons(5, 1, 6, 30).remove(0).games;
    for has_period_start_substitutions in [true, false] {
        let mut files = Vec::new();
        for game in &simulated_games {
            let mut response = feeds::to_cdn_response(game);
            if !has_period_start_substitutions {
                let actions = response["game"]["actions"].as_array_mut().unwrap();
                actions.retain(|action| action["qualifiers"][0] != "startperiod");
            }
            files.push(create_json_file(game, response));
            files.push(create_box_score_file(game));
        }
        let games = build_games(&files);
        assert_true_stints(&games, &simulated_games);
        assert_eq!(compute_resolved_fraction(&games), 1.0);
        let mut stints = games.iter().flat_map(|game| &game.stints);
        let are_all_logged = stints.all(|stint| stint.lineup_source == LineupSource::Logged);
        assert_eq!(are_all_logged, has_period_start_substitutions);
    }
}
