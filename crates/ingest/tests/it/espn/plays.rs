use onfloor_core::{EventKind, PlayByPlay};
use onfloor_ingest::is_finished;

use super::support::{describe_rows, parse_csv, parse_rows, to_csv};

/// Asserts the event of each row, which is given without its time.
#[track_caller]
fn assert_events(cases: &[(&str, &str)]) {
    for (row, expected) in cases {
        assert_eq!(
            describe_rows(&format!("1 5:00|{row}")),
            [*expected],
            "{row}"
        );
    }
}

#[test]
fn steal_is_read_with_ids_in_either_order() {
    for text in [
        "Ann Lane Bad Pass. Stolen by Eve Moss.",
        "Ann Lane  bad pass (Eve Moss steals)",
        "Ann Lane  lost ball turnover Eve Moss",
        "nan",
    ] {
        for ids in ["1|12", "12|1"] {
            let row = format!("Bad Pass Turnover|{text}|9|{ids}");
            assert_events(&[(&row, "turnover ordinary Home 1 12 -")]);
        }
    }
}

#[test]
fn block_is_read_in_both_wordings() {
    let expected = "shot ordinary Home 1 - 12";
    assert_events(&[
        (
            "JumpShot|Ann Lane's 15 ft Jumper blocked by Eve Moss.|9|1|12",
            expected,
        ),
        (
            "Layup Shot|Eve Moss blocks Ann Lane 's 4-foot layup|9|1|12",
            expected,
        ),
        (
            "Layup Shot|Eve Moss blocks Ann Lane's layup|9|12|1",
            expected,
        ),
    ]);
}

#[test]
fn description_overrides_type() {
    assert_events(&[
        (
            "JumpShot|Ann Lane  bad pass (Eve Moss steals)|9|1|12",
            "turnover ordinary Home 1 12 -",
        ),
        (
            "TipShot|Ann Lane  travelling|9|1",
            "turnover ordinary Home 1 - -",
        ),
        (
            "ShootingFoul|Ann Lane  lost ball turnover Eve Moss|9|1|12",
            "turnover ordinary Home 1 12 -",
        ),
        (
            "Hook Shot|Ann Lane loose ball foul  (Eve Moss draws the foul )|9|1|12",
            "foul loose_ball Home 1 12 -",
        ),
        (
            "JumpShot|Ann Lane personal foul (Dot Hardaway draws the foul)|9|1|11",
            "foul ordinary Home 1 11 -",
        ),
        (
            "Foul Turnover|Ann Lane Foul. Dot Hardaway gains possession.|9|1|11",
            "foul ordinary Home 1 11 -",
        ),
        (
            "Free Throw 1 of 2|shot clock turnover|9",
            "turnover dead_ball Home - - -",
        ),
        (
            "Free Throw 1 of 2|Ann Lane technical foul(1st technical foul)|9|1",
            "foul technical Home 1 - -",
        ),
        (
            "DelayTech Foul|Ann Lane makes free throw 1 of 1|9|1",
            "free_throw ordinary Home 1 - -",
        ),
        (
            "Offensive Rebound|Ann Lane makes layup|9|1",
            "shot ordinary Home 1 - -",
        ),
    ]);
}

#[test]
fn type_decides_if_description_is_inconclusive() {
    assert_events(&[
        ("Shooting Block|Ann Lane|9|1", "foul shooting Home 1 - -"),
        ("PersonalBlock||9|1", "foul ordinary Home 1 - -"),
        ("PersonalTake||9|1", "foul ordinary Home 1 - -"),
        (
            "Offensive Charge|Ann Lane  (Eve Moss draws the foul )|9|1|12",
            "foul offensive Home 1 12 -",
        ),
        (
            "Foul Turnover|Ann Lane Foul|9|1",
            "turnover ordinary Home 1 - -",
        ),
        (
            "Lane Violation Turnover|Ann Lane Lane Violation|9|1",
            "turnover ordinary Home 1 - -",
        ),
        (
            "No Turnover|Ann Lane turnover|9|1",
            "other ordinary Home - - -",
        ),
        (
            "Free Throw 1 of 3|Ann Lane makes |9|1",
            "free_throw ordinary Home 1 - -",
        ),
        (
            "Free Throw 1 of 3|Ann Lane  |9|1",
            "other ordinary Home - - -",
        ),
    ]);
}

#[test]
fn jump_ball_is_tip_or_violation_by_player_count() {
    assert_events(&[
        (
            "Jump Ball|Ann Lane vs. Eve Moss|9|12|1",
            "jump_ball ordinary Home 12 1 -",
        ),
        ("Jump Ball||9|1|12", "jump_ball ordinary Home 1 12 -"),
        (
            "Jump Ball|Ann Lane jump ball violation|9|1",
            "violation ordinary Home 1 - -",
        ),
        (
            "Jumpball Violation|Ann Lane Jump Ball|9|1",
            "violation ordinary Home 1 - -",
        ),
    ]);
}

#[test]
fn unspecified_foul_and_turnover_are_resolved_together() {
    let charge = "1 5:00|Foul Turnover|Ann Lane Foul. Eve Moss gains possession.|9|1|12
        1 5:00|Foul Turnover|Ann Lane Foul|9|1";
    assert_eq!(
        describe_rows(charge),
        ["foul offensive Home 1 12 -", "turnover ordinary Home 1 - -"]
    );
    for (foul, expected_kind) in [
        ("offensive", EventKind::Turnover),
        ("personal", EventKind::Other),
    ] {
        let rows = format!(
            "1 5:00|TipShot|Ann Lane {foul} foul (Eve Moss draws the foul)|9|1|12
            1 5:00|LayupShot|Ann Lane  turnover|9|1"
        );
        assert_eq!(parse_rows(2012, &rows).events[1].kind, expected_kind);
    }
}

#[test]
fn name_overrides_wrong_or_missing_id_and_team() {
    let expected = "free_throw ordinary Home 1 - -";
    assert_events(&[
        (
            "Free Throw - 1 of 1|Ann Lane makes free throw 1 of 1|9|12",
            expected,
        ),
        (
            "Free Throw - 1 of 1|Ann Lane makes free throw 1 of 1|9",
            expected,
        ),
        (
            "Free Throw - 1 of 1|Ann Lane makes free throw 1 of 1|14|1",
            expected,
        ),
    ]);
}

#[test]
fn id_of_teammate_overrides_name_unless_she_is_on_bench() {
    let turnover = "1 5:00|Traveling|Ann Lane traveling|9|2";
    assert_eq!(describe_rows(turnover), ["turnover ordinary Home 2 - -"]);
    let exit = "1 6:00|Substitution|Fay Hill enters the game for Bea de Vos|9|4|2";
    let events = describe_rows(&format!("{exit}\n{turnover}"));
    assert_eq!(events[1], "turnover ordinary Home 1 - -");
}

#[test]
fn team_and_coach_ids_make_no_player() {
    let team_rebound = "rebound ordinary Home - - -";
    assert_events(&[
        (
            "Defensive Rebound|Liberty defensive team rebound|9|1211",
            team_rebound,
        ),
        (
            "Defensive Rebound|New York Defensive Rebound.|9|1211",
            team_rebound,
        ),
        (
            "Shot Clock Turnover|shot clock turnover|9|1211",
            "turnover dead_ball Home - - -",
        ),
        (
            "Technical Foul|Max Coach technical foul|9|77",
            "foul technical Home - - -",
        ),
    ]);
}

#[test]
fn name_loses_full_stop_of_sentence_only() {
    let game = parse_rows(
        2012,
        "1 5:00|Substitution|Ann Lane enters the game for Fay Hill.|9|1|4
        1 4:00|JumpShot|Ann Lane made Jumper. Assisted by Gil Ray Jr..|9|1|5
        1 3:00|Substitution|Bea de Vos enters the game for Han Ode B.|9|2|6",
    );
    let names = game.participants.iter().map(|player| player.name.as_str());
    assert_eq!(
        Vec::from_iter(names.skip(5)),
        ["Fay Hill", "Gil Ray Jr.", "Han Ode B."]
    );
    assert_eq!(game.participants[2].name, "Cat Zed B.");
}

#[test]
fn missed_shot_has_value_by_label_or_by_line_of_season() {
    for (season, row, expected_value) in [
        (2012, "JumpShot|Ann Lane missed Three Point Jumper.|9|1", 3),
        (2012, "Jump Pullup|Ann Lane  misses 21- foot|9|1", 3),
        (
            2019,
            "Pullup Jump Shot|Ann Lane misses 21-foot pullup|9|1",
            2,
        ),
        (
            2019,
            "Pullup Jump Shot|Ann Lane misses pullup|9|1||||19|29",
            3,
        ),
        (
            2019,
            "Pullup Jump Shot|Ann Lane misses pullup|9|1||||19|19",
            2,
        ),
        (
            2019,
            "Pullup Jump Shot|Ann Lane misses 22-foot pullup|9|1||||2|1",
            3,
        ),
        (
            2019,
            "Pullup Jump Shot|Ann Lane misses 22-foot pullup|9|1||||25|22",
            2,
        ),
        (2019, "Jump Shot|Ann Lane misses 23-foot jumper|9|1", 2),
        (2019, "Layup Shot|Ann Lane misses layup|9|1||||25|80", 2),
    ] {
        let game = parse_rows(season, &format!("1 5:00|{row}"));
        assert_eq!(game.events[0].value, expected_value, "{row}");
    }
}

#[test]
fn heave_counts_only_if_made() {
    assert_events(&[
        (
            "Heave Jump Shot|Ann Lane misses heave jump shot|9|1",
            "other ordinary Home - - -",
        ),
        (
            "Heave Jump Shot|Ann Lane makes 60-foot heave jump shot|9|1",
            "shot ordinary Home 1 - -",
        ),
    ]);
}

#[test]
fn shot_without_text_is_discarded_only_at_end_of_period() {
    for (clock, expected_kind) in [("5:00", EventKind::Shot), ("0:0.0", EventKind::Other)] {
        let rows = format!(
            "1 {clock}|Jump Shot|Ann Lane misses|9|1
            4 0:00|Layup Shot|Ann Lane makes layup|9|1"
        );
        let game = parse_csv(&to_csv(2019, &rows).replace("Ann Lane misses", "nan"));
        assert_eq!(game.events[0].kind, expected_kind);
    }
}

#[test]
fn game_without_end_markers_is_finished_only_if_decided() {
    let parse_ending = |first_row: &str, clock: &str, home_score: u16| -> PlayByPlay {
        let last_row = format!("4 {clock}|Layup Shot|Ann Lane makes layup|9|1||{home_score}|70");
        parse_csv(&to_csv(2012, &format!("{first_row}\n{last_row}")))
    };
    let timeout = "1 1:00|Full Timeout|";
    assert!(is_finished(&parse_ending(timeout, "0:14", 74)));
    assert!(!is_finished(&parse_ending(timeout, "0:14", 73)));
    assert!(!is_finished(&parse_ending(timeout, "0:45", 74)));
    assert!(!is_finished(&parse_ending(
        "1 0:00|End Period|",
        "0:14",
        74
    )));
}

#[test]
fn any_prefix_of_description_is_parsed() {
    for text in [
        "Éva Ñ's 3 ft Layup blocked by Zoë Ø.",
        "Zoë blocks Éva 's 3- foot jumper",
        "Éva 3 second turnover (Zoë steals). é gains possession",
        "Éva enters the game for  é.",
    ] {
        let rows = text.char_indices().flat_map(|(offset, _)| {
            let (prefix, suffix) = text.split_at(offset);
            [prefix, suffix].map(|part| format!("1 5:00|Jump Shot|{part}|9|1|12"))
        });
        let rows = Vec::from_iter(rows);
        assert_eq!(parse_rows(2012, &rows.join("\n")).events.len(), rows.len());
    }
}
