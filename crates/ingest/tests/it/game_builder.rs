//! Builds small games in the v2 format.
//!
//! A row is `CLOCK KIND [PLAYER]...`. `H1` to `H9` and `A1` to `A9` are players, and `H` and `A`
//! the teams.

use onfloor_core::{PlayByPlay, PlayerId};
use onfloor_ingest::SolvedGame;

use crate::support::{SolveOptions, parse_bytes, solve_game};

/// Rows that put all ten starters on the floor and affect nothing else.
pub const ALL_STARTERS: &str =
    "11:50 act H1 H2 H3; 11:49 act H4 H5; 11:48 act A1 A2 A3; 11:47 act A4 A5";

pub struct TestGameBuilder {
    pub id: &'static str,
    /// The first period's rows, with `;` between them. The starters play all of the other three.
    pub first_period_rows: String,
    /// Official minutes that differ from the default: 48 for starters, and none for other players.
    pub minutes: Option<&'static [(&'static str, &'static str)]>,
}

pub fn parse_player_id(label: &str) -> PlayerId {
    PlayerId(label[1..].parse::<i64>().unwrap() + if label.starts_with('H') { 100 } else { 200 })
}

fn get_event_codes(kind: &str) -> (u8, u8, &'static str) {
    match kind {
        "make" => (1, 1, "Layup (2 PTS)"),
        "three" => (1, 1, "3PT Jump Shot (3 PTS)"),
        "miss" => (2, 1, "MISS Layup"),
        "ft1/1" => (3, 10, "Free Throw (1 PTS)"),
        "ft1/2" => (3, 11, "Free Throw (1 PTS)"),
        "ft2/2" => (3, 12, "Free Throw (2 PTS)"),
        "miss1/2" => (3, 11, "MISS Free Throw"),
        "unmarked2/2" => (3, 12, "Free Throw 2 of 2"),
        "technical_ft" => (3, 16, "Free Throw Technical (1 PTS)"),
        "flagrant_ft" => (3, 20, "Free Throw Flagrant (1 PTS)"),
        "rebound" => (4, 0, "REBOUND"),
        "placeholder" => (4, 1, "Rebound"),
        "turnover" => (5, 1, "Turnover (P1.T1)"),
        "shot_clock" => (5, 11, "Turnover: Shot Clock"),
        "foul" => (6, 2, "S.FOUL"),
        "take_foul" => (6, 31, "Transition Take Foul"),
        "flagrant" => (6, 14, "FLAGRANT.FOUL"),
        "technical" => (6, 11, "T.FOUL"),
        "act" => (7, 5, "Violation"),
        "sub" => (8, 0, "SUB"),
        "timeout" => (9, 1, "Timeout"),
        "jump" => (10, 0, "Jump Ball"),
        "ejection" => (11, 4, "Ejection"),
        "start" => (12, 0, "Start"),
        "end" => (13, 0, "End"),
        "replay" => (18, 0, "Instant Replay"),
        other => panic!("no kind {other}"),
    }
}

impl TestGameBuilder {
    pub fn new(first_period_rows: &str) -> TestGameBuilder {
        TestGameBuilder {
            id: "0022100001",
            first_period_rows: first_period_rows.into(),
            minutes: None,
        }
    }

    pub fn with_all_starters(rest: &str) -> TestGameBuilder {
        TestGameBuilder::new(&format!("{ALL_STARTERS}; {rest}"))
    }

    pub fn with_minutes(self, minutes: &'static [(&'static str, &'static str)]) -> TestGameBuilder {
        TestGameBuilder {
            minutes: Some(minutes),
            ..self
        }
    }

    pub fn to_csv(&self) -> String {
        let slots: String = (1..=3)
            .map(|n| format!(",PERSON{n}TYPE,PLAYER{n}_ID,PLAYER{n}_TEAM_ABBREVIATION"))
            .collect();
        let mut csv = format!(
            "GAME_ID,EVENTNUM,EVENTMSGTYPE,EVENTMSGACTIONTYPE,PERIOD,PCTIMESTRING,\
             HOMEDESCRIPTION,VISITORDESCRIPTION{slots}\n"
        );
        let scoreless_rows = format!("{ALL_STARTERS}; 6:00 miss A1; 5:59 rebound H1");
        let winning_rows = format!("{ALL_STARTERS}; 6:00 three H1; 5:00 three H1; 4:00 three H1");
        // Event numbers run backwards, to detect code that sorts by them.
        let mut number = 1000;
        for (period, rows) in (1..).zip([
            &self.first_period_rows,
            &scoreless_rows,
            &scoreless_rows,
            &winning_rows,
        ]) {
            for row in rows.split(';').chain(["0:00 end"]) {
                let words: Vec<&str> = row.split_whitespace().collect();
                let (kind, action, text) = get_event_codes(words[1]);
                let format_slot = |index: usize| match words.get(2 + index).copied() {
                    None => "0,0,".into(),
                    Some("H") => "2,1610612701,".into(),
                    Some("A") => "3,1610612702,".into(),
                    Some(label) if label.starts_with('H') => {
                        format!("4,{},HOM", parse_player_id(label))
                    }
                    Some(label) if label.starts_with('A') => {
                        format!("5,{},AWY", parse_player_id(label))
                    }
                    Some(other) => format!("0,{other},"),
                };
                let texts = if words.get(2).is_some_and(|label| label.starts_with('A')) {
                    format!(",{text}")
                } else {
                    format!("{text},")
                };
                number -= 1;
                let texts = if words.len() > 2 { &texts } else { "," };
                csv += &format!(
                    "{},{number},{kind},{action},{period},{},{texts},{},{},{}\n",
                    self.id,
                    words[0],
                    format_slot(0),
                    format_slot(1),
                    format_slot(2)
                );
            }
        }
        csv
    }

    fn to_log_csv(&self, minutes: &[(&str, &str)]) -> String {
        let mut all_minutes = std::collections::BTreeMap::from_iter(
            ["H", "A"]
                .iter()
                .flat_map(|side| (1..=5).map(move |n| (format!("{side}{n}"), "48"))),
        );
        all_minutes.extend(
            minutes
                .iter()
                .map(|&(label, minutes)| (label.into(), minutes)),
        );
        let row = |(label, minutes): (String, &str)| {
            format!(
                "{},{},{},{minutes}\n",
                self.id,
                parse_player_id(&label),
                if label.starts_with('H') { "HOM" } else { "AWY" }
            )
        };
        "GAME_ID,PLAYER_ID,TEAM_ABBREVIATION,MIN\n".to_owned()
            + &all_minutes.into_iter().map(row).collect::<String>()
    }

    pub fn parse_plays(&self) -> PlayByPlay {
        parse_bytes("plays.csv", self.to_csv())
            .unwrap()
            .games
            .remove(0)
            .0
    }

    pub fn solve_game(&self) -> SolvedGame {
        self.solve_with_options(SolveOptions::default())
    }

    /// Solves the game with `options`, and with its own minutes as the reference data.
    pub fn solve_with_options(&self, options: SolveOptions) -> SolvedGame {
        let official = self.minutes.map(|minutes| {
            parse_bytes("log.csv", self.to_log_csv(minutes))
                .unwrap()
                .official
                .remove(0)
        });
        solve_game(
            &self.parse_plays(),
            &SolveOptions {
                official,
                ..options
            },
        )
    }
}
