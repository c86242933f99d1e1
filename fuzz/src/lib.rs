//! The invariants that every solved game must satisfy, however corrupt its input.

use std::{collections::BTreeSet, sync::LazyLock};

use onfloor_core::{
    AuditStatus, Game, OfficialGame, PlayByPlay, RepairLevel, Side, SourceFile, Stint,
};
use onfloor_ingest::{CountingRules, InputLimits, PlayerNameIndex, SolveInputs};

static RULES: LazyLock<CountingRules> = LazyLock::new(|| {
    let mut config: toml::Table = toml::from_str(include_str!("../../config/rules.toml")).unwrap();
    config.remove("rules").unwrap().try_into().unwrap()
});

/// Solves and audits `play_by_play`.
///
/// # Panics
///
/// Panics if the resulting game violates an invariant.
pub fn solve_and_check(play_by_play: PlayByPlay, official: Option<&OfficialGame>) {
    // A low step limit keeps the fuzzer fast, and also exercises reaching the limit.
    let limits = InputLimits {
        lineup_search_steps: 20_000,
        ..InputLimits::default()
    };
    let inputs = SolveInputs {
        rules: &RULES,
        limits: &limits,
        official,
        minutes_tolerance: Default::default(),
        name_index: &PlayerNameIndex::default(),
        corrections: &[],
        repair_level: RepairLevel::Full,
    };
    let game = onfloor_stints::audit_game(play_by_play, SourceFile::default(), &inputs).game;
    for stint in &game.stints {
        assert_valid_stint(stint);
    }
    if game.header.status <= AuditStatus::Repaired {
        assert_totals_match_header(&game);
    }
}

fn assert_valid_stint(stint: &Stint) {
    let player_ids = BTreeSet::from_iter(stint.players.home.iter().chain(&stint.players.away));
    assert!(stint.seconds() > 0.0, "{stint:?}");
    assert_eq!(player_ids.len(), 10, "{stint:?}");
    assert!(player_ids.iter().all(|id| id.0 != 0), "{stint:?}");
}

fn assert_totals_match_header(game: &Game) {
    let stint_seconds: f64 = game.stints.iter().map(Stint::seconds).sum();
    assert!((stint_seconds - game.header.seconds).abs() < 1e-6);
    for side in Side::BOTH {
        let possession_points: u16 = game
            .possessions
            .iter()
            .filter(|possession| possession.offense == side)
            .map(|possession| u16::from(possession.points))
            .sum();
        let stint_points: u16 = game.stints.iter().map(|stint| stint.points(side)).sum();
        assert_eq!(possession_points, game.header.score[side]);
        assert_eq!(stint_points, game.header.score[side]);
    }
}
