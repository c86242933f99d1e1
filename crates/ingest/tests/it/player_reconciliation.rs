//! Players whose ids differ between a game's plays and its official record.

use onfloor_core::{
    EventKind, Feed, OfficialGame, OfficialMinutes, OfficialPlayer, Participant, PlayByPlay,
    PlayerId, PlayerRegistry, RepairLevel, Side, Stat,
};
use onfloor_ingest::{
    CountingRules, InputLimits, PlayerNameIndex, RosterEntry, SolveInputs, SolvedGame,
    extract_roster_entries,
};

use crate::{
    game_builder::{TestGameBuilder, parse_player_id},
    support::{describe_first_period, get_max_severity, has_finding, load_default_rules},
};

const EXPECTED_PERIOD: [&str; 2] = ["240s 12345 v 12345 0-0", "480s 12367 v 12345 6-0"];

/// A game in which H6 and H7 play the last eight minutes of the first period, and its box score.
struct Scenario {
    game: PlayByPlay,
    official: OfficialGame,
    official_names: Vec<(i64, &'static str)>,
}

impl Scenario {
    fn new() -> Self {
        Self::from_rows("7:00 make H6; 6:00 make H6; 5:00 make H7")
    }

    fn from_rows(rows: &str) -> Self {
        let rows = format!("8:00 sub H4 H6; 8:00 sub H5 H7; {rows}");
        let game = TestGameBuilder::with_all_starters(&rows).parse_plays();
        let mut official = OfficialGame::new(game.id.clone());
        for label in "H1 H2 H3 H4 H5 H6 H7 A1 A2 A3 A4 A5".split(' ') {
            let (minutes, points, makes) = match label {
                "H1" => (48.0, 9, 3),
                "H4" | "H5" => (40.0, 0, 0),
                "H6" => (8.0, 4, 2),
                "H7" => (8.0, 2, 1),
                _ => (48.0, 0, 0),
            };
            let mut line = OfficialPlayer {
                id: parse_player_id(label),
                team: Some(if label.starts_with('H') {
                    game.teams.home
                } else {
                    game.teams.away
                }),
                minutes: Some(OfficialMinutes::new(60.0 * minutes, false)),
                ..OfficialPlayer::default()
            };
            line.box_score[Stat::Points] = Some(points);
            line.box_score[Stat::Fgm] = Some(makes);
            official.merge_player(line);
        }
        Self {
            game,
            official,
            official_names: Vec::new(),
        }
    }

    fn edit_line(&mut self, id: i64, edit: impl FnOnce(&mut OfficialPlayer)) {
        let lines = &mut self.official.players;
        edit(lines.iter_mut().find(|line| line.id.0 == id).unwrap());
        lines.sort_by_key(|line| line.id);
    }

    fn change_line_id(&mut self, id: i64, new_id: i64, name: &'static str) {
        self.edit_line(id, |line| line.id = PlayerId(new_id));
        self.official_names.push((new_id, name));
    }

    fn remove_counts(&mut self) {
        for line in &mut self.official.players {
            line.box_score = Default::default();
        }
    }

    fn set_play_name(&mut self, id: i64, name: &str) {
        let mut participants = self.game.participants.iter_mut();
        participants
            .find(|player| player.id == Some(PlayerId(id)))
            .unwrap()
            .name = name.into();
    }

    fn solve_game(&self) -> SolvedGame {
        let mut rosters = Vec::from_iter(extract_roster_entries(&self.game));
        rosters.extend(self.official_names.iter().map(|&(id, name)| RosterEntry {
            season: self.game.id.season(),
            team: self.game.teams.home,
            id: PlayerId(id),
            name: name.into(),
            text_name: "".into(),
        }));
        let inputs = SolveInputs {
            rules: &CountingRules {
                max_event_gap_seconds: 720.0,
                ..load_default_rules()
            },
            limits: &InputLimits::default(),
            official: Some(&self.official),
            name_index: &PlayerNameIndex::new(&rosters, &PlayerRegistry::default(), &[]),
            corrections: &[],
            minutes_tolerance: Default::default(),
            repair_level: RepairLevel::Full,
        };
        let solved = onfloor_ingest::solve_game(&self.game, &inputs);
        assert_eq!(get_max_severity(&solved), None, "{:?}", solved.findings);
        assert_eq!(describe_first_period(&solved), EXPECTED_PERIOD);
        solved
    }
}

/// Returns the points of `id` in the plays and in the official record.
fn get_points(solved: &SolvedGame, id: i64) -> (u8, Option<u16>) {
    let is_player = |index: u8| solved.participants[usize::from(index)].id == Some(PlayerId(id));
    let plays = solved
        .plays
        .iter()
        .filter(|play| play.event.players[0].is_some_and(is_player));
    let line = solved.official.as_ref().unwrap().get_player(PlayerId(id));
    (
        plays.map(|play| play.event.points()).sum(),
        line.and_then(|line| line.box_score[Stat::Points]),
    )
}

#[test]
fn players_with_two_league_ids_take_official_ids() {
    let mut scenario = Scenario::new();
    scenario.set_play_name(106, "Birch, Bo (");
    scenario.change_line_id(106, 906, "Al Ash");
    scenario.change_line_id(107, 907, "Cy Dun");
    let solved = scenario.solve_game();
    assert_eq!(get_points(&solved, 906), (4, Some(4)));
    assert_eq!(get_points(&solved, 907), (2, Some(2)));
    assert!(has_finding(&solved, "player 106 is player 906"));
}

#[test]
fn entering_name_that_matches_both_ids_is_one_player() {
    for rows in [
        "7:00 make H6; 6:00 make H6; 5:00 make H7",
        "7:00 make H7; 6:00 make H7; 5:00 make H7; 4:00 act H6",
    ] {
        let mut scenario = Scenario::from_rows(rows);
        if rows.contains("act") {
            scenario.remove_counts();
        }
        scenario.set_play_name(106, "A. Ash");
        scenario.change_line_id(106, 906, "Al Ash");
        let game = &mut scenario.game;
        game.feed = Feed::V3;
        let substitution = game
            .events
            .iter_mut()
            .find(|event| event.kind == EventKind::Substitution);
        substitution.unwrap().players[1] = Some(game.participants.len() as u8);
        game.participants.push(Participant {
            id: None,
            espn_id: None,
            name: "Ash".into(),
            side: Some(Side::Home),
        });
        assert!(
            has_finding(&scenario.solve_game(), "player 106 is player 906"),
            "{rows}"
        );
    }
}

#[test]
fn line_without_playing_time_does_not_hide_second_id() {
    let mut scenario = Scenario::new();
    scenario.change_line_id(106, 906, "Al Ash");
    scenario.official.merge_player(OfficialPlayer {
        id: PlayerId(106),
        team: Some(scenario.game.teams.home),
        minutes: Some(OfficialMinutes::new(0.0, false)),
        ..OfficialPlayer::default()
    });
    assert_eq!(get_points(&scenario.solve_game(), 906), (4, Some(4)));
}

#[test]
fn only_remaining_pair_is_matched_without_counts() {
    let mut scenario = Scenario::new();
    scenario.remove_counts();
    scenario.change_line_id(106, 906, "");
    assert_eq!(get_points(&scenario.solve_game(), 906), (4, None));
}

#[test]
fn indistinguishable_players_are_reported_and_keep_their_lineups() {
    let mut scenario = Scenario::new();
    scenario.remove_counts();
    scenario.change_line_id(106, 906, "");
    scenario.change_line_id(107, 907, "");
    let solved = scenario.solve_game();
    assert_eq!(get_points(&solved, 106), (4, None));
    assert!(has_finding(&solved, "were ignored: 906, 907"));
}

#[test]
fn line_with_other_counts_is_not_matched() {
    let mut scenario = Scenario::new();
    scenario.edit_line(106, |line| line.box_score[Stat::Points] = Some(11));
    scenario.change_line_id(106, 906, "");
    let solved = scenario.solve_game();
    assert_eq!(get_points(&solved, 106), (4, None));
    assert!(has_finding(&solved, "were ignored: 906"));
}

#[test]
fn player_without_line_is_reported() {
    let mut scenario = Scenario::new();
    scenario.official.players.retain(|line| line.id.0 != 106);
    assert!(has_finding(
        &scenario.solve_game(),
        "no official line matches the plays of player 106"
    ));
}

#[test]
fn record_with_unrelated_ids_never_replaces_league_ids() {
    let mut scenario = Scenario::new();
    for line in &mut scenario.official.players {
        line.id.0 += 5000;
    }
    assert_eq!(get_points(&scenario.solve_game(), 106), (4, Some(4)));
}

#[test]
fn two_ids_within_plays_are_merged() {
    let mut scenario = Scenario::from_rows("7:00 make H6; 6:00 make H8; 5:00 make H7");
    scenario.set_play_name(106, "Al Ash");
    scenario.set_play_name(108, "Al Ash");
    assert_eq!(get_points(&scenario.solve_game(), 106), (4, Some(4)));
}

#[test]
fn two_ids_within_official_record_are_merged() {
    let mut scenario = Scenario::new();
    let line = scenario.official.get_player(PlayerId(106)).unwrap().clone();
    scenario.official.merge_player(OfficialPlayer {
        id: PlayerId(906),
        ..line
    });
    let solved = scenario.solve_game();
    assert_eq!(get_points(&solved, 106), (4, Some(4)));
    assert_eq!(get_points(&solved, 906), (0, None));
}

fn create_espn_namesake_scenario() -> Scenario {
    let mut scenario = Scenario::new();
    scenario.set_play_name(106, "J. Ash");
    scenario.set_play_name(107, "J. Ash");
    scenario.change_line_id(106, -2, "Jalen Ash");
    scenario.change_line_id(107, -1, "Jaylin Ash");
    scenario
}

#[test]
fn counts_distinguish_namesakes_in_espn_box_score() {
    let solved = create_espn_namesake_scenario().solve_game();
    assert_eq!(get_points(&solved, 106), (4, Some(4)));
    assert_eq!(get_points(&solved, 107), (2, Some(2)));
    assert_eq!(solved.findings, []);
}

#[test]
fn ambiguous_namesakes_leave_other_lines_in_use() {
    let mut scenario = create_espn_namesake_scenario();
    for id in [-1, -2] {
        scenario.edit_line(id, |line| line.box_score = Default::default());
    }
    let solved = scenario.solve_game();
    assert_eq!(get_points(&solved, 101), (9, Some(9)));
    assert_eq!(get_points(&solved, 106), (4, None));
    assert!(has_finding(&solved, "-2 (Jalen Ash), -1 (Jaylin Ash)"));
}

/// Returns a game in which the plays and every line but that of H6 have ESPN's ids.
fn create_espn_plays_scenario() -> Scenario {
    let mut scenario = Scenario::new();
    scenario.game.feed = Feed::Espn;
    for participant in &mut scenario.game.participants {
        participant.espn_id = participant.id.take().map(|id| id.0);
    }
    for line in &mut scenario.official.players {
        if line.id.0 != 106 {
            line.id.0 = -line.id.0;
        }
    }
    scenario.official.players.sort_by_key(|line| line.id);
    scenario
}

#[test]
fn espn_plays_take_league_ids_from_log() {
    let solved = create_espn_plays_scenario().solve_game();
    assert_eq!(get_points(&solved, 106), (4, Some(4)));
}

#[test]
fn espn_player_is_named_as_in_box_score() {
    let mut scenario = create_espn_plays_scenario();
    for participant in &mut scenario.game.participants {
        participant.name = "Cy Dun".into();
    }
    scenario.official_names.push((-107, "Cy Elder Dun"));
    let participants = scenario.solve_game().participants;
    let player = participants
        .iter()
        .find(|participant| participant.id == Some(PlayerId(-107)));
    assert_eq!(player.unwrap().name, "Cy Elder Dun");
}
