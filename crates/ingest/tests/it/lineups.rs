//! One test for each kind of feed error found in real games.

use std::cmp::Reverse;

use onfloor_core::{Clock, LineupSource, RepairLevel, Severity};
use onfloor_ingest::{Correction, CorrectionField, InputLimits, MinutesTolerance, SolvedGame};

use crate::{
    game_builder::{ALL_STARTERS, TestGameBuilder, parse_player_id},
    support::{
        SolveOptions, describe_first_period, get_error_message, get_lineup_source,
        get_max_severity, has_finding, list_resolved_periods, load_default_rules, parse_bytes,
        solve_game,
    },
};

const FOUR_HOME_STARTERS: &str =
    "11:50 act H1 H2 H3; 11:49 act H4; 11:48 act A1 A2 A3; 11:47 act A4 A5";

#[test]
fn missing_starter_is_resolved_only_by_minutes() {
    let game = TestGameBuilder::new(FOUR_HOME_STARTERS).solve_game();
    assert_eq!(
        (get_max_severity(&game), list_resolved_periods(&game)),
        (Some(Severity::Warning), vec![2, 3, 4])
    );
    assert!(has_finding(&game, "only 4 of HOM's starters"));

    // H7 has no row in the whole game, and so no name either.
    let game = TestGameBuilder::new(FOUR_HOME_STARTERS)
        .with_minutes(&[("H5", "36"), ("H7", "12")])
        .solve_game();
    assert_eq!(describe_first_period(&game), ["720s 12347 v 12345 0-0"]);
    assert_eq!(
        (
            get_max_severity(&game),
            get_lineup_source(&game, 1),
            get_lineup_source(&game, 2)
        ),
        (None, LineupSource::Minutes, LineupSource::Inferred)
    );
}

#[test]
fn ambiguous_minutes_drop_period() {
    let rows = format!("{ALL_STARTERS}; 7:00 timeout H; 6:50 timeout A; 6:00 act H6");
    let game = TestGameBuilder::new(&rows)
        .with_minutes(&[("H5", "43"), ("H6", "5")])
        .solve_game();
    assert_eq!(get_max_severity(&game), Some(Severity::Warning));
}

#[test]
fn missing_starter_with_mismatched_minutes_is_rejected() {
    let game = TestGameBuilder::new(FOUR_HOME_STARTERS)
        .with_minutes(&[("H5", "36"), ("H7", "20")])
        .solve_game();
    assert_eq!(list_resolved_periods(&game), [2, 3, 4]);
}

#[test]
fn free_throws_belong_to_lineup_at_foul() {
    let game = TestGameBuilder::with_all_starters(
        "7:00 foul A1 H1; 7:00 ft1/2 H1; 7:00 sub A1 A6; 7:00 sub H2 H6; 7:00 ft2/2 H1",
    )
    .solve_game();
    assert_eq!(
        describe_first_period(&game),
        ["300s 12345 v 12345 2-0", "420s 13456 v 23456 0-0"]
    );
}

#[test]
fn same_clock_points_follow_season_rule() {
    let builder = TestGameBuilder::with_all_starters(
        "7:00 sub H2 H6; 7:00 technical A1; 7:00 technical_ft H1",
    );
    assert_eq!(
        describe_first_period(&builder.solve_game()),
        ["300s 12345 v 12345 1-0", "420s 13456 v 12345 0-0"]
    );
    let builder = TestGameBuilder {
        id: "0022400001",
        ..builder
    };
    assert_eq!(
        describe_first_period(&builder.solve_game()),
        ["300s 12345 v 12345 0-0", "420s 13456 v 12345 1-0"]
    );
}

#[test]
fn second_foul_on_same_clock_belongs_to_new_lineup() {
    let rows = "7:00 foul A1 H1; 7:00 ft1/2 H1; 7:00 sub H2 H6; 7:00 ft2/2 H1; \
                7:00 foul H3 A2; 7:00 ft1/2 A2; 7:00 ft2/2 A2";
    assert_eq!(
        describe_first_period(&TestGameBuilder::with_all_starters(rows).solve_game()),
        ["300s 12345 v 12345 2-0", "420s 13456 v 12345 0-2"]
    );
}

#[test]
fn foul_logged_after_free_throws_is_matched() {
    let rows = "7:00 ft1/2 H1; 7:00 sub H2 H6; 7:00 ft2/2 H1; 7:00 foul A1 H1";
    assert_eq!(
        describe_first_period(&TestGameBuilder::with_all_starters(rows).solve_game()),
        ["300s 12345 v 12345 2-0", "420s 13456 v 12345 0-0"]
    );
}

#[test]
fn player_on_both_teams_drops_period() {
    let game = TestGameBuilder::with_all_starters("7:00 sub H2 H6; 6:00 sub A2 H6").solve_game();
    assert_eq!(list_resolved_periods(&game), [2, 3, 4]);
    assert!(has_finding(&game, "on both teams"));
}

#[test]
fn same_clock_substitutions_resolve_in_any_order() {
    let game = TestGameBuilder::with_all_starters("7:00 sub H6 H7; 7:00 sub H5 H6; 6:00 make H7")
        .solve_game();
    assert_eq!(
        (get_max_severity(&game), describe_first_period(&game)),
        (
            None,
            vec![
                "300s 12345 v 12345 0-0".into(),
                "420s 12347 v 12345 2-0".into()
            ]
        )
    );
}

#[test]
fn out_of_order_row_is_sorted_by_clock() {
    let game = TestGameBuilder::with_all_starters("6:00 make H6; 7:00 sub H5 H6").solve_game();
    assert_eq!(
        describe_first_period(&game),
        ["300s 12345 v 12345 0-0", "420s 12346 v 12345 2-0"]
    );
    assert!(has_finding(&game, "out of time order"));
}

#[test]
fn spurious_substitution_is_removed() {
    let game = TestGameBuilder::with_all_starters("7:00 sub H5 H6; 6:00 make H5; 3:00 make H5")
        .with_minutes(&[])
        .solve_game();
    assert_eq!(
        (get_max_severity(&game), describe_first_period(&game)),
        (
            Some(Severity::Repair),
            vec!["720s 12345 v 12345 4-0".into()]
        )
    );
}

#[test]
fn missing_substitution_requires_minutes() {
    let rows = "8:00 timeout H; 4:00 timeout A; 3:00 make H6; 2:00 make H6";
    assert_eq!(
        get_max_severity(&TestGameBuilder::with_all_starters(rows).solve_game()),
        Some(Severity::Warning)
    );
    let game = TestGameBuilder::with_all_starters(rows)
        .with_minutes(&[("H2", "40"), ("H6", "8")])
        .solve_game();
    assert_eq!(
        describe_first_period(&game),
        ["240s 12345 v 12345 0-0", "480s 13456 v 12345 4-0"]
    );
}

#[test]
fn minutes_reveal_missing_substitution() {
    let game = TestGameBuilder::with_all_starters("8:00 timeout H; 1:00 miss A1")
        .with_minutes(&[("H2", "40:00"), ("H6", "8:00")])
        .solve_game();
    // In each of the other periods the ball is never dead at 8:00.
    assert_eq!(
        describe_first_period(&game),
        ["240s 12345 v 12345 0-0", "480s 13456 v 12345 0-0"]
    );
    assert_eq!(get_lineup_source(&game, 1), LineupSource::Minutes);
}

#[test]
fn minutes_within_season_tolerance_do_not_change_period() {
    let builder = TestGameBuilder::with_all_starters("7:00 sub H5 H6; 6:00 timeout H")
        .with_minutes(&[("H5", "42"), ("H6", "6")]);
    let repaired = builder.solve_game();
    assert_eq!(
        describe_first_period(&repaired),
        ["360s 12345 v 12345 0-0", "360s 12346 v 12345 0-0"]
    );
    assert_eq!(repaired.minutes_error, Some(30));

    let game = builder.solve_with_options(SolveOptions {
        minutes_tolerance: MinutesTolerance::from_errors(repaired.minutes_error),
        ..SolveOptions::default()
    });
    assert_eq!(
        describe_first_period(&game),
        ["300s 12345 v 12345 0-0", "420s 12346 v 12345 0-0"]
    );
    assert_eq!((game.minutes_error, game.findings), (Some(30), vec![]));
}

#[test]
fn minutes_with_several_repairs_are_reported_and_drop_no_period() {
    let game = TestGameBuilder::with_all_starters("7:00 sub H5 H6; 4:10 timeout H; 3:50 timeout A")
        .with_minutes(&[("H5", "44"), ("H6", "4")])
        .solve_game();
    assert_eq!(
        describe_first_period(&game),
        ["300s 12345 v 12345 0-0", "420s 12346 v 12345 0-0"]
    );
    assert_eq!(get_max_severity(&game), None);
    assert!(has_finding(&game, "disagree with the official minutes"));
}

#[test]
fn wnba_attributes_same_clock_points_to_lineup_at_stoppage() {
    let rules = load_default_rules();
    let uses_foul_row = |season: &str| rules.is_attributed_by_foul_row(season.parse().unwrap());
    assert_eq!(
        ["2017", "2025", "2026", "2017-18", "2023-24", "2025-26"].map(uses_foul_row),
        [false, false, false, true, false, true]
    );
}

/// Solves a game whose first period has `rows` and a stoppage every 10 seconds.
fn solve_with_many_stoppages(
    rows: &str,
    minutes: &'static [(&'static str, &'static str)],
    lineup_search_steps: u64,
) -> SolvedGame {
    let stoppages = (1..70).map(|tens| format!("{}:{}0 timeout A", tens / 6, tens % 6));
    let mut rows = Vec::from_iter(rows.split("; ").map(String::from).chain(stoppages));
    rows.sort_by_key(|row| Reverse(row.split(' ').next().unwrap().parse::<Clock>().unwrap()));
    let limits = InputLimits {
        lineup_search_steps,
        ..InputLimits::default()
    };
    TestGameBuilder::with_all_starters(&rows.join("; "))
        .with_minutes(minutes)
        .solve_with_options(SolveOptions {
            limits,
            ..SolveOptions::default()
        })
}

#[test]
fn two_errors_are_repaired_in_few_steps() {
    // H1 and H2 each return without a logged substitution.
    let rows =
        "10:00 sub H1 H6; 9:38 act H6; 9:02 act H1; 5:00 sub H2 H7; 4:38 act H7; 4:02 act H2";
    let minutes = &[
        ("H1", "47:20"),
        ("H6", "0:40"),
        ("H2", "47:30"),
        ("H7", "0:30"),
    ];
    let game = solve_with_many_stoppages(rows, minutes, 10_000);
    assert_eq!(
        get_max_severity(&game),
        Some(Severity::Repair),
        "{:?}",
        game.findings
    );
    assert_eq!(
        describe_first_period(&game),
        [
            "120s 12345 v 12345 0-0",
            "40s 23456 v 12345 0-0",
            "260s 12345 v 12345 0-0",
            "30s 13457 v 12345 0-0",
            "270s 12345 v 12345 0-0"
        ]
    );
}

#[test]
fn period_with_too_many_errors_is_dropped_in_few_steps() {
    let rows = "10:00 sub H1 H6; 10:00 sub H2 H7; 10:00 sub H3 H8; \
                5:00 sub H1 H6; 5:00 sub H2 H7; 5:00 sub H3 H8";
    let game = solve_with_many_stoppages(rows, &[], 10);
    assert_eq!(list_resolved_periods(&game), [2, 3, 4]);
    assert!(has_finding(&game, "contradict each other at 5:00"));
}

#[test]
fn misattributed_play_is_repaired() {
    let game = TestGameBuilder::with_all_starters(&format!(
        "9:00 miss H6; 8:58 rebound A1; {}",
        ALL_STARTERS.replace("11:", "5:")
    ))
    .with_minutes(&[])
    .solve_game();
    assert_eq!(
        (get_max_severity(&game), describe_first_period(&game)),
        (
            Some(Severity::Repair),
            vec!["720s 12345 v 12345 0-0".into()]
        )
    );
}

#[test]
fn technical_before_period_start_does_not_constrain_lineup() {
    let game = TestGameBuilder::new(&format!(
        "12:00 technical A7; 12:00 technical_ft H8; 12:00 start; {ALL_STARTERS}"
    ))
    .solve_game();
    assert_eq!(
        (get_max_severity(&game), describe_first_period(&game)),
        (None, vec!["720s 12345 v 12345 1-0".into()])
    );
}

#[test]
fn unnamed_entering_player_is_inferred_from_plays() {
    let game = TestGameBuilder::with_all_starters("7:00 sub H5; 6:00 make H7").solve_game();
    assert_eq!(
        describe_first_period(&game),
        ["300s 12345 v 12345 0-0", "420s 12347 v 12345 2-0"]
    );
}

#[test]
fn replay_id_and_teamless_turnover_add_no_participant() {
    let game = TestGameBuilder::with_all_starters("7:00 replay 657; 6:00 turnover").solve_game();
    assert_eq!(
        (get_max_severity(&game), game.participants.len()),
        (None, 10)
    );
}

#[test]
fn substitute_scoring_at_buzzer_gets_zero_length_segment() {
    let game = TestGameBuilder::with_all_starters("0:00 sub H5 H6; 0:00 make H6").solve_game();
    assert_eq!(
        describe_first_period(&game),
        ["720s 12345 v 12345 0-0", "0s 12346 v 12345 2-0"]
    );
}

#[test]
fn bench_technicals_and_ejections_do_not_constrain_lineup() {
    let game = TestGameBuilder::with_all_starters(
        "7:00 technical H8; 7:00 technical H8; 7:00 ejection H8; 7:00 technical_ft A1",
    )
    .solve_game();
    assert_eq!(
        (get_max_severity(&game), describe_first_period(&game)),
        (None, vec!["720s 12345 v 12345 0-1".into()])
    );
}

#[test]
fn duplicate_rows_count_once_and_unmarked_free_throw_is_missed() {
    let builder = TestGameBuilder::with_all_starters(
        "8:00 make H1; 7:00 foul A1 H1; 7:00 ft1/2 H1; 7:00 unmarked2/2 H1",
    );
    let duplicated_csv: String = builder
        .to_csv()
        .lines()
        .flat_map(|line| [line, "\n", line, "\n"])
        .collect();
    let game = solve_game(
        &parse_bytes("plays.csv", duplicated_csv).unwrap().games[0].0,
        &SolveOptions::default(),
    );
    assert_eq!(describe_first_period(&game), ["720s 12345 v 12345 3-0"]);
}

#[test]
fn correction_applies_only_to_expected_value() {
    let solve_with_correction = |expected: &str, repair_level| {
        let correction = Correction {
            game: "0022100001".parse().unwrap(),
            event: 999,
            field: CorrectionField::OnFloor,
            expected: expected.into(),
            value: parse_player_id("H5").to_string(),
            reason: "video".into(),
        };
        solve_game(
            &TestGameBuilder::new(FOUR_HOME_STARTERS).parse_plays(),
            &SolveOptions {
                corrections: vec![correction],
                repair_level,
                ..SolveOptions::default()
            },
        )
    };
    let game = solve_with_correction("11:50", RepairLevel::Full);
    assert_eq!(
        (get_max_severity(&game), get_lineup_source(&game, 1)),
        (Some(Severity::Repair), LineupSource::Corrected)
    );
    assert_eq!(
        list_resolved_periods(&solve_with_correction("11:50", RepairLevel::NoCorrections)),
        [2, 3, 4]
    );
    assert!(has_finding(
        &solve_with_correction("11:51", RepairLevel::Full),
        "no longer applies: the feed now has `11:50`"
    ));
}

#[test]
fn step_limit_drops_only_its_period_and_is_named() {
    let limits = InputLimits {
        lineup_search_steps: 2,
        ..InputLimits::default()
    };
    let game = solve_game(
        &TestGameBuilder::with_all_starters("7:00 make H6").parse_plays(),
        &SolveOptions {
            limits,
            ..SolveOptions::default()
        },
    );
    assert!(
        list_resolved_periods(&game) == [2, 3, 4]
            && has_finding(&game, "limits.lineup_search_steps")
    );
}

/// Builds a Basketball Geek file in which each period cycles through the made `shots`: team, x and
/// y.
fn build_geek_csv(shots: &[(&str, u8, u8)], home_lineup: &str) -> String {
    let mut csv = "a1,a2,a3,a4,a5,h1,h2,h3,h4,h5,period,time,team,etype,num,outof,\
         player,points,reason,result,type,x,y\n"
        .to_owned();
    for (period, (minute, (team, x, y))) in (1..=4).flat_map(|period| {
        (0..12)
            .rev()
            .zip(shots.iter().cycle())
            .map(move |shot| (period, shot))
    }) {
        let shooter = if *team == "HOM" { "Fay Moss" } else { "Al Ash" };
        csv += &format!(
            "Al Ash,Bo Birch,Cy Dun,Di Elder,Ed Fern,{home_lineup},{period},{minute}:10,\
             {team},shot,,,{shooter},2,,made,jump,{x},{y}\n"
        );
    }
    csv
}

#[test]
fn basketball_geek_threes_are_restored() {
    // The second of the home team's shots is just inside the line.
    let csv = build_geek_csv(
        &[("HOM", 25, 31), ("HOM", 4, 5), ("AWY", 25, 15)],
        "Fay Moss,Gil Pike,Hal Rush,Ike Sedge,Jo Vale",
    );
    let solve_home_points = |csv: &str, repair_level| {
        let game = solve_game(
            &parse_bytes("20061101.AWYHOM.csv", csv).unwrap().games[0].0,
            &SolveOptions {
                repair_level,
                ..SolveOptions::default()
            },
        );
        let home_plays = game
            .plays
            .iter()
            .filter(|play| play.event.side == Some(onfloor_core::Side::Home));
        (
            get_max_severity(&game),
            home_plays.map(|play| play.event.points()).sum::<u8>(),
        )
    };
    assert_eq!(solve_home_points(&csv, RepairLevel::NoRepairs), (None, 64));
    assert_eq!(
        solve_home_points(&csv.replace('\n', "\r"), RepairLevel::Full),
        (Some(Severity::Repair), 80)
    );
    for (from, to, cause) in [
        (",HOM,", ",HMO,", "`HMO` is not one of the teams"),
        ("made", "good", "`good` is not `made`"),
    ] {
        let error = get_error_message(parse_bytes("20061101.AWYHOM.csv", csv.replace(from, to)));
        assert!(error.contains("line 2") && error.contains(cause), "{error}");
    }
}

#[test]
fn correction_removes_basket_or_reports_error() {
    let solve_with_correction = |field, expected: &str, value: &str| {
        let correction = Correction {
            game: "0022100001".parse().unwrap(),
            event: 995,
            field,
            expected: expected.into(),
            value: value.into(),
            reason: "video".into(),
        };
        solve_game(
            &TestGameBuilder::with_all_starters("9:00 make H1").parse_plays(),
            &SolveOptions {
                corrections: vec![correction],
                ..SolveOptions::default()
            },
        )
    };
    assert_eq!(
        describe_first_period(&solve_with_correction(
            CorrectionField::Kind,
            "shot",
            "other"
        )),
        ["720s 12345 v 12345 0-0"]
    );
    let late = solve_with_correction(CorrectionField::Clock, "9:00", "19:00");
    assert!(has_finding(&late, "period 1 is shorter than 19:00"));
    assert_eq!(describe_first_period(&late), ["720s 12345 v 12345 2-0"]);
    assert!(has_finding(
        &solve_with_correction(CorrectionField::Substitution, "9:00", "106"),
        "ENTERS for LEAVES"
    ));
}
