//! Reference data never makes a game worse, and its disagreements are reported.

use std::{collections::BTreeMap, fmt::Write};

use onfloor_core::{AuditStatus, EventKind, Game, PlayerId, Side, Stat, Stint};
use onfloor_sim::{SimulatedGame, feeds, reference_data, simulate_seasons};
use onfloor_stints::Coverage;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use crate::support::{MemoryFile, audit_files, simulate_game};

/// Converts a playing time in seconds to the text of a log's `MIN` column.
type MinutesFormat = fn(i32) -> String;

/// Each format, with the largest time that the log moves between two teammates.
const LOG_FORMATS: [(MinutesFormat, i32); 6] = [
    (|seconds| format!("{}:{:02}", seconds / 60, seconds % 60), 0),
    (|seconds| ((seconds + 30) / 60).to_string(), 0),
    (|seconds| ((seconds + 30) / 60).to_string(), 20),
    (|seconds| ((seconds + 30) / 60).to_string(), 60),
    (|seconds| (seconds / 60).to_string(), 0),
    (|seconds| ((seconds + 60) / 120 * 2).to_string(), 0),
];

fn sum_true_seconds(game: &SimulatedGame, side: Side) -> Vec<(PlayerId, i32)> {
    let mut seconds = BTreeMap::new();
    for stint in &game.stints {
        for id in stint.players[side] {
            *seconds.entry(id).or_default() += i32::from(stint.seconds);
        }
    }
    seconds.into_iter().collect()
}

fn create_log(
    games: &[SimulatedGame],
    (format_minutes, max_shift): (MinutesFormat, i32),
    rng: &mut ChaCha8Rng,
) -> MemoryFile {
    let mut csv = String::from("GAME_ID,TEAM_ABBREVIATION,PLAYER_ID,MIN\n");
    for game in games {
        for side in Side::BOTH {
            let mut times = sum_true_seconds(game, side);
            for pair in times.chunks_exact_mut(2) {
                let shift = rng.random_range(0..=max_shift).min(pair[0].1);
                pair[0].1 -= shift;
                pair[1].1 += shift;
            }
            let game_id = &game.play_by_play.id;
            let team = game.play_by_play.teams[side];
            for (id, seconds) in times {
                writeln!(csv, "{game_id},{team},{id},{}", format_minutes(seconds)).unwrap();
            }
        }
    }
    MemoryFile::new("log.csv", csv)
}

fn audit_games(games: &[SimulatedGame], log: Option<MemoryFile>) -> Vec<Game> {
    let plays = MemoryFile::new("plays.csv", feeds::to_v2_csv(games).unwrap());
    let files = Vec::from_iter([plays].into_iter().chain(log));
    let audited = audit_files(&files, &[]);
    audited.into_iter().map(|audited| audited.game).collect()
}

fn remove_random_substitution(game: &mut SimulatedGame, rng: &mut ChaCha8Rng) {
    let events = &mut game.play_by_play.events;
    let indices: Vec<usize> = (0..events.len())
        .filter(|&index| events[index].kind == EventKind::Substitution)
        .collect();
    events.remove(indices[rng.random_range(0..indices.len())]);
}

#[track_caller]
fn assert_not_worse(before: &Game, after: &Game, has_feed_error: bool) {
    let context = format!("{:?}\n{:?}", before.header, after.header);
    for stint in &before.stints {
        let is_retained = |other: &Stint| {
            other.period == stint.period
                && (has_feed_error || (other.start, other.players) == (stint.start, stint.players))
        };
        assert!(after.stints.iter().any(is_retained), "{context}");
    }
    // Minutes can reveal and repair an error that the plays hide.
    let worst_status = if has_feed_error {
        before.header.status.max(AuditStatus::Repaired)
    } else {
        before.header.status
    };
    assert!(after.header.status <= worst_status, "{context}");
}

#[test]
fn correct_or_coarse_minutes_never_lower_status() {
    for seed in 1..=2 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut games = simulate_seasons(seed, 1, 4, 14).remove(0).games;
        let has_feed_error = |index: usize| index % 4 == 1;
        for (index, game) in games.iter_mut().enumerate() {
            if has_feed_error(index) {
                remove_random_substitution(game, rng);
            }
        }
        let baseline = audit_games(&games, None);
        for format in LOG_FORMATS {
            // A season, a few games, and single games.
            for range in [0..games.len(), 2..6, 0..1, 1..2] {
                let subset = &games[range.clone()];
                let audited = audit_games(subset, Some(create_log(subset, format, rng)));
                for (index, after) in range.zip(&audited) {
                    assert_not_worse(&baseline[index], after, has_feed_error(index));
                }
            }
        }
    }
}

#[test]
fn wide_box_score_difference_is_reported_without_changing_status() {
    let games = [simulate_game()];
    let players = audit_games(&games, None).remove(0).players;
    let audit_with_extra_turnovers = |player_count: usize| {
        let play_by_play = &games[0].play_by_play;
        let mut csv = String::from("GAME_ID,TEAM_ABBREVIATION,PLAYER_ID,MIN,TOV\n");
        for (index, player) in players.iter().enumerate() {
            let team = play_by_play.teams[player.side];
            let minutes = (player.seconds / 60.0).round();
            let turnovers = player.box_score[Stat::Tov] + u16::from(index < player_count);
            let ids = format!("{},{team},{}", play_by_play.id, player.id);
            writeln!(csv, "{ids},{minutes},{turnovers}").unwrap();
        }
        let log = MemoryFile::new("log.csv", csv);
        audit_games(&games, Some(log)).remove(0).header
    };
    assert_eq!(audit_with_extra_turnovers(2).reason, "");
    let header = audit_with_extra_turnovers(12);
    assert_eq!(header.status, AuditStatus::Accepted);
    assert!(
        header.reason.contains("box score: tov by 12 ("),
        "{header:?}"
    );
}

#[test]
fn plus_minus_agreement_of_all_games_includes_partial_game() {
    let mut games = [simulate_game()];
    let log = MemoryFile::new(
        "log.csv",
        reference_data::to_player_log_csv(&games).unwrap(),
    );
    // The gap drops the period, and the scoring plays still sum to the final score.
    for event in &mut games[0].play_by_play.events {
        if event.period == 2 {
            event.clock.0 /= 2;
        }
    }
    let game = audit_games(&games, Some(log)).remove(0);
    let coverage = Coverage::from_games(&[&game], []);
    assert_eq!(game.header.periods_dropped, 1);
    assert_eq!(coverage.plus_minus.compared_count, 0);
    assert_eq!(coverage.plus_minus_all.compared_count, game.players.len());
    assert!(coverage.plus_minus_all.match_count < game.players.len());
}
