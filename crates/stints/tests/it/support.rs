//! Parses and audits input files in memory.

use std::collections::{BTreeMap, BTreeSet};

use onfloor_core::{Game, GameId, OfficialGame, Player, PlayerRegistry, RepairLevel};
use onfloor_ingest::{
    Correction, CountingRules, InputLimits, MinutesTolerance, PlayerNameIndex, SolveInputs,
    extract_roster_entries, parse_reader,
};
use onfloor_io::RecordBatch;
use onfloor_sim::{SimulatedGame, simulate_seasons};
use onfloor_stints::{AuditedGame, Projection, audit_game, tables};

/// The projection that loads every table.
pub const FULL_PROJECTION: Projection = Projection {
    plays: true,
    ..Projection::ALL_EXCEPT_PLAYS
};

/// The name and content of an input file.
pub struct MemoryFile {
    name: String,
    content: Vec<u8>,
}

impl MemoryFile {
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            content: content.into(),
        }
    }
}

pub fn simulate_game() -> SimulatedGame {
    simulate_seasons(3, 1, 2, 1).remove(0).games.remove(0)
}

fn load_default_rules() -> CountingRules {
    let mut config: toml::Table =
        toml::from_str(include_str!("../../../../config/rules.toml")).unwrap();
    config.remove("rules").unwrap().try_into().unwrap()
}

/// Parses `files`, and audits their games with their reference data and `corrections`, as one
/// season. The result is sorted by game id.
pub fn audit_files(files: &[MemoryFile], corrections: &[Correction]) -> Vec<AuditedGame> {
    let rules = load_default_rules();
    let limits = InputLimits::default();
    let mut games = Vec::new();
    let mut official_games = BTreeMap::<GameId, OfficialGame>::new();
    let mut rosters = BTreeSet::new();
    for MemoryFile { name, content } in files {
        let parsed = parse_reader(name, content.as_slice(), &limits).unwrap();
        assert!(parsed.errors.is_empty(), "{:?}", parsed.errors);
        for record in parsed.official {
            official_games
                .entry(record.id.clone())
                .or_insert_with(|| OfficialGame::new(record.id.clone()))
                .merge(record);
        }
        rosters.extend(parsed.rosters.into_iter().map(|(_, entry)| entry));
        for (play_by_play, _) in &parsed.games {
            rosters.extend(extract_roster_entries(play_by_play));
        }
        games.extend(parsed.games);
    }
    games.sort_by_key(|(play_by_play, _)| play_by_play.id.clone());

    let mut players = PlayerRegistry::default();
    for entry in &rosters {
        players.merge_player(Player::new(entry.id, &entry.name));
    }
    let name_index = PlayerNameIndex::new(&rosters, &players, &[]);
    let audit_games = |minutes_tolerance| {
        Vec::from_iter(games.iter().cloned().map(|(play_by_play, source)| {
            let inputs = SolveInputs {
                rules: &rules,
                limits: &limits,
                official: official_games.get(&play_by_play.id),
                minutes_tolerance,
                name_index: &name_index,
                corrections,
                repair_level: RepairLevel::Full,
            };
            audit_game(play_by_play, source, &inputs)
        }))
    };
    let collect_errors =
        |audited: &[AuditedGame]| Vec::from_iter(audited.iter().map(|game| game.minutes_error));
    let audited = audit_games(MinutesTolerance::default());
    let errors = collect_errors(&audited);
    let tolerance = MinutesTolerance::from_errors(errors.iter().flatten().copied());
    if tolerance == MinutesTolerance::default() {
        return audited;
    }
    let audited = audit_games(tolerance);
    assert_eq!(collect_errors(&audited), errors);
    audited
}

pub fn encode_table(table: &RecordBatch) -> Vec<u8> {
    tables::encode_parquet(table).unwrap()
}

/// Encodes `audited` as Parquet tables, and reads every part of the games back.
pub fn round_trip_games(audited: &[AuditedGame]) -> Vec<Game> {
    let mut games = tables::read_games(encode_table(&tables::build_games_table(audited))).unwrap();
    let stints = encode_table(&tables::build_stints_table(audited));
    tables::read_stints(stints, FULL_PROJECTION, &mut games).unwrap();
    let possessions = encode_table(&tables::build_possessions_table(audited));
    tables::read_possessions(possessions, FULL_PROJECTION, &mut games).unwrap();
    let play_index = encode_table(&tables::build_play_index_table(audited));
    tables::read_play_index(play_index, &mut games).unwrap();
    let player_games = encode_table(&tables::build_player_games_table(audited));
    tables::read_player_games(player_games, &mut games).unwrap();
    games
}
