use super::support::describe_rows;

const ENTRY: &str = "Substitution|Fay Hill enters the game for |9|4";
const EXIT: &str = "Substitution|enters the game for Ann Lane|9|1";
const CHANGE: &str = "Substitution|Fay Hill enters the game for Ann Lane|9|4|1";
const REBOUND: &str = "Defensive Rebound|Fay Hill defensive rebound|9|4";

/// Returns the substitutions of `rows`, each as its subtype, and its leaving and entering players.
fn list_substitutions(rows: &[(&str, &str)]) -> Vec<String> {
    let rows = Vec::from_iter(rows.iter().map(|(time, row)| format!("{time}|{row}")));
    describe_rows(&rows.join("\n"))
        .iter()
        .filter_map(|event| event.strip_prefix("substitution ")?.strip_suffix(" -"))
        .map(|event| event.replace(" Home", ""))
        .collect()
}

#[test]
fn halves_and_repeats_on_one_clock_are_one_substitution() {
    for rows in [
        [ENTRY, EXIT],
        [EXIT, ENTRY],
        [ENTRY, CHANGE],
        [CHANGE, EXIT],
        [CHANGE, CHANGE],
    ] {
        let substitutions = list_substitutions(&rows.map(|row| ("1 5:00", row)));
        assert_eq!(substitutions, ["ordinary 1 4"], "{rows:?}");
    }
}

#[test]
fn substitution_repeated_after_its_reversal_is_retained() {
    let reversal = "Substitution|Ann Lane enters the game for Fay Hill|9|1|4";
    let rows = [CHANGE, reversal, CHANGE].map(|row| ("1 5:00", row));
    assert_eq!(list_substitutions(&rows).len(), 3);
}

#[test]
fn unpaired_half_has_one_player() {
    assert_eq!(list_substitutions(&[("1 5:00", EXIT)]), ["ordinary 1 -"]);
    let entry_then_play = [("1 5:00", ENTRY), ("1 4:00", REBOUND)];
    assert_eq!(list_substitutions(&entry_then_play), ["ordinary - 4"]);
    assert!(list_substitutions(&[("1 5:00", ENTRY)]).is_empty());
}

#[test]
fn player_of_row_without_text_enters_only_if_she_plays_on() {
    let row = ("1 5:00", "Substitution|nan|9|4");
    assert_eq!(list_substitutions(&[row]), ["ordinary 4 -"]);
    assert_eq!(
        list_substitutions(&[row, ("1 4:00", REBOUND)]),
        ["ordinary - 4"]
    );
}

#[test]
fn only_id_belongs_to_player_with_that_name() {
    let row = "Substitution|Ivy New enters the game for Ann Lane|9|1";
    assert_eq!(
        list_substitutions(&[("1 5:00", row)]),
        ["ordinary 1 Ivy New"]
    );
}

#[test]
fn changes_between_periods_are_marked_if_game_logs_several_breaks() {
    assert_eq!(list_substitutions(&[("2 10:00", CHANGE)]), ["ordinary 1 4"]);
    let rows = [
        ("2 10:00", CHANGE),
        ("3 10:00", CHANGE),
        ("4 10:00", REBOUND),
        ("4 10:00", CHANGE),
    ];
    assert_eq!(
        list_substitutions(&rows),
        ["between_periods 1 4", "between_periods 1 4", "ordinary 1 4"]
    );
}

#[test]
fn substitution_that_both_players_contradict_is_discarded() {
    let play = ("1 5:00", "Defensive Rebound|Ann Lane defensive rebound|9|1");
    let rows = [("1 5:00", CHANGE), play, ("1 4:00", CHANGE)];
    assert_eq!(list_substitutions(&rows), ["ordinary 1 4"]);
    assert_eq!(list_substitutions(&rows[..2]), ["ordinary 1 4"]);
    assert_eq!(list_substitutions(&[rows[0], rows[2]]).len(), 2);
}

#[test]
fn only_unexplained_exit_at_next_break_gives_entering_player() {
    let first_break = (
        "2 10:00",
        "Substitution|Ann Lane enters the game for Fay Hill|9|1|4",
    );
    let second_break = ("3 10:00", CHANGE);
    let exit = ("1 0:05", EXIT);
    assert_eq!(
        list_substitutions(&[exit, first_break, second_break])[0],
        "ordinary 1 4"
    );

    let other_entrant = (
        "2 10:00",
        "Substitution|Gia Ray enters the game for Ivy New|9|5|6",
    );
    let other_exit = ("1 0:03", "Substitution|enters the game for Bea de Vos|9|2");
    for rows in [
        [exit, first_break, other_entrant, second_break],
        [exit, other_exit, first_break, second_break],
        [("1 2:00", REBOUND), exit, first_break, second_break],
    ] {
        assert_eq!(list_substitutions(&rows)[0], "ordinary 1 -", "{rows:?}");
    }
}
