use onfloor_core::Side;

use crate::game_builder::TestGameBuilder;

/// Formats each possession of the first period as its side and points.
fn describe_possessions(rows: &str) -> String {
    let game = TestGameBuilder::with_all_starters(rows).solve_game();
    let first = game
        .possessions
        .iter()
        .filter(|possession| game.plays[possession.deciding_play].event.period == 1);
    first
        .map(|possession| {
            format!(
                "{}{}",
                if possession.offense == Side::Home {
                    "H"
                } else {
                    "A"
                },
                possession.points
            )
        })
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn possession_boundaries_match_event_types() {
    for (kind, rows, expected) in [
        ("a basket", "9:00 make H1", "H2 A0"),
        (
            "an and-one",
            "9:00 make H1; 9:00 foul A1 H1; 9:00 ft1/1 H1",
            "H3 A0",
        ),
        (
            "an offensive rebound",
            "9:00 miss H1; 8:59 rebound H2; 8:58 make H2",
            "H2 A0",
        ),
        (
            "a defensive rebound",
            "9:00 miss H1; 8:59 rebound A; 8:50 turnover A1",
            "H0 A0 H0",
        ),
        (
            "a placeholder",
            "9:00 foul A1 H1; 9:00 miss1/2 H1; 9:00 placeholder A; 9:00 ft2/2 H1",
            "H1 A0",
        ),
        (
            "a shot-clock violation",
            "9:00 miss H1; 8:59 rebound A; 8:59 shot_clock H",
            "H0 A0",
        ),
        (
            "a held ball lost",
            "9:00 make A1; 8:50 jump H1 A1 A2; 8:40 make A1",
            "A2 H0 A2 H0",
        ),
        (
            "a held ball logged twice",
            "9:00 make A1; 8:50 jump H1 A1 A2; 8:50 turnover H1; 8:40 make A1",
            "A2 H0 A2 H0",
        ),
        (
            "a flagrant",
            "9:00 flagrant A1 H1; 9:00 flagrant_ft H1; 8:50 make H2",
            "H3 A0",
        ),
        (
            "a take foul",
            "9:00 take_foul A1 H1; 9:00 ft1/1 H1; 8:50 three H2",
            "H4 A0",
        ),
        (
            "a technical shot by the defence",
            "9:00 make H1; 8:59 technical A1; 8:59 technical_ft H1; 8:40 make A1",
            "H3 A2 H0",
        ),
        (
            "the ball twice running",
            "9:00 make H1; 8:30 make H2",
            "H2 H2 A0",
        ),
        (
            "a rebound logged late",
            "9:00 miss H1; 8:58 make H2; 8:58 rebound H2",
            "H2 A0",
        ),
        (
            "a scoreless heave",
            "0:02 make H1; 0:00 miss A1; 0:00 rebound H",
            "H2",
        ),
        (
            "a heave that goes in",
            "0:02 make H1; 0:00 three A1",
            "H2 A3",
        ),
    ] {
        assert_eq!(describe_possessions(rows), expected, "{kind}");
    }
}

#[test]
fn possession_spanning_substitution_belongs_to_final_lineup() {
    let game = TestGameBuilder::with_all_starters(
        "9:00 make A1; 8:50 timeout H; 8:50 sub H5 H6; 8:40 make H1",
    )
    .solve_game();
    let home = game
        .possessions
        .iter()
        .find(|possession| possession.offense == Side::Home)
        .unwrap();
    assert_eq!(
        (
            game.segments.len(),
            game.play_segments[home.opening_play],
            game.play_segments[home.deciding_play]
        ),
        (5, Some(0), Some(1))
    );
}
